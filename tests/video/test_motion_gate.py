"""A still table is only glanced at."""

import cv2
import numpy as np
import pytest

from tests.video.samples import captured, number_in, numbered
from vision_ref.live.watchdog import SLOW, Watchdog
from vision_ref.sim.clips import case_clip
from vision_ref.video.captures import Capture
from vision_ref.video.frame import Frame
from vision_ref.video.motion_gate import MotionGate

WHOLE = np.s_[:, :]


def dozing(region=WHOLE):
    doze = MotionGate()
    doze.region = region
    return doze


@pytest.mark.parametrize("coding", ["jpeg", "yuv420p"])
def test_a_still_table_gives_few_frames_and_a_shot_gives_all_of_its_own(coding):
    clip = case_clip("pot", size_px=(640, 360))
    still, shot = clip.picture(), clip.shots[0]
    filmed = [(index / 30, still) for index in range(-450, 0)] + [(frame.t_s, frame.image) for frame in clip.frames()]
    sifted = list(dozing().sift(captured(filmed, coding), Capture.unpacked))
    passed_s = [frame.t_s for frame, _ in sifted]
    assert 25 < sum(-5 <= t_s < 0 for t_s in passed_s) < 35
    assert {t_s for t_s, _ in filmed if shot.start_s - 0.5 < t_s < shot.end_s} <= set(passed_s)
    assert [one.t_s for frame, dozed in sifted for one in dozed or [frame]] == [t_s for t_s, _ in filmed]


@pytest.mark.parametrize("first", range(400, 411))
def test_the_first_frame_of_a_stir_is_not_lost_between_glances(first):
    filmed = ((index / 60, numbered(max(0, index - first + 1))) for index in range(420))
    numbers = [number_in(frame.image) for frame, _ in dozing().sift(captured(filmed), Capture.unpacked)]
    assert [number for number in numbers if number] == list(range(1, 421 - first))


def test_people_beside_the_table_do_not_wake_it_and_with_no_region_it_never_sleeps():
    def passed(region):
        images = (np.full((96, 160, 3), 90, np.uint8) for _ in range(600))
        filmed = (
            (i / 30, cv2.rectangle(image, (0, 0), (30, 96), [i * 70 % 255] * 3, -1)) for i, image in enumerate(images)
        )
        return len(list(dozing(region).sift(captured(filmed), Capture.unpacked)))

    assert passed(np.s_[:, 48:]) < 300
    assert passed(WHOLE) == passed(None) == 600


@pytest.mark.parametrize("coding", ["jpeg", "yuv420p", "yuvj422p", "nv12", "bgr24"])
@pytest.mark.parametrize("size_px", [(160, 96), (322, 182)])
def test_a_compacted_capture_keeps_its_size_and_its_colours(coding, size_px):
    image = numbered(37, size_px)
    [capture] = captured([(0.0, image)], coding)
    kept = capture.compacted().unpacked().image
    assert number_in(kept) == 37
    assert np.median(np.abs(kept.astype(int) - image)) <= 2


@pytest.mark.parametrize(("skipped", "problem"), [(29, None), (0, SLOW)])
def test_skipped_frames_count_towards_the_cameras_rate(skipped, problem):
    rng, watchdog = np.random.default_rng(0), Watchdog()
    for second in range(5):
        frame = Frame(second + 1.0, rng.integers(255, size=(240, 320, 3), dtype=np.uint8))
        found = watchdog.problem(frame, [second + (index + 1) / 30 for index in range(skipped)])
    assert found == problem
