"""A still table is only glanced at."""

import numpy as np

from vision_ref.app.vigil import STALLED, Vigil
from vision_ref.sim.clips import case_clip
from vision_ref.video.doze import Doze
from vision_ref.video.frame import Frame

WHOLE = np.s_[:, :]


def dozing(region=WHOLE):
    doze = Doze()
    doze.region = region
    return doze


def test_a_still_table_gives_few_frames_and_a_shot_gives_all_of_its_own():
    clip, doze = case_clip("pot", size_px=(640, 360)), dozing()
    still = clip.picture()[..., 1]
    passed = [index for index in range(-300, 0) if doze.wants(index / 30, still)]
    assert 60 < len(passed) < 100
    assert len(passed) + len(doze.skipped_s()) == 300
    wanted = {frame.t_s: doze.wants(frame.t_s, frame.image[..., 1]) for frame in clip.frames()}
    assert all(wanted[t_s] for t_s in wanted if clip.shots[0].start_s - 0.5 < t_s < clip.shots[0].end_s)


def test_people_beside_the_table_do_not_wake_it_and_with_no_region_it_never_sleeps():
    rng, beside, awake = np.random.default_rng(0), dozing(np.s_[:, 100:]), dozing(None)
    grey = np.full((200, 400), 90, np.uint8)
    for index in range(300):
        grey[:, :100] = rng.integers(255)
        beside.wants(index / 30, grey)
        assert awake.wants(index / 30, grey)
    assert len(beside.skipped_s()) > 200


def test_skipped_frames_are_no_stall_but_a_gap_among_them_is():
    rng, vigil = np.random.default_rng(0), Vigil()

    def admits(t_s, skipped_s):
        return vigil.admits(Frame(t_s, rng.integers(255, size=(240, 320, 3), dtype=np.uint8)), skipped_s)

    assert admits(0.0, [])
    assert all(admits(second + 1.0, [second + index / 30 for index in range(1, 30)]) for second in range(4))
    assert not admits(5.0, [4.03, 4.06, 4.9, 4.95])
    assert vigil.problem == STALLED
