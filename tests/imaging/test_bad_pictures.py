"""What is done about frames that are lost, stuck, damaged or badly lit."""

import gc
import weakref
from functools import cache

import pytest

from tests.imaging.watching import watch
from tests.tracking.reading import exits, only
from vision_ref.analysis.pipeline import Pipeline
from vision_ref.analysis.setup import Setup
from vision_ref.domain.observations import Sight, Unseen
from vision_ref.domain.shots import Shot
from vision_ref.imaging.lighting import BLANK, GREY
from vision_ref.sim.clips import sequence_clip
from vision_ref.sim.faults import FAULTS, Fault, with_faults
from vision_ref.video.frame import Frame


@cache
def two_pots():
    clip = sequence_clip(["pot red-1", "pot red-2"], seed=2, size_px=(800, 450))
    return clip, list(clip.frames())


def spoilt(fault, until_s=99.0):
    clip, frames = two_pots()
    return watch(clip, with_faults((frame for frame in frames if frame.t_s < until_s), [fault]))


@pytest.mark.parametrize("kind", FAULTS)
def test_a_fault_over_the_first_contact_leaves_the_hit_and_the_pot_right(kind):
    truth = two_pots()[0].shots[0]
    start_s = truth.events[0].t_s - 0.08
    brief = kind in ("gap", "freeze", "black")
    seen = spoilt(Fault(kind, start_s, start_s + (0.25 if brief else 1.5)), truth.end_s + 1)
    (shot,) = only(Shot, seen)
    assert (shot.first_hit.ball.partition("-")[0], shot.first_hit.sure) == ("red", True)
    assert exits(shot) == exits(truth)
    assert not only(Unseen, seen)


def test_pictures_are_let_go_of_as_soon_as_the_balls_are_found_afresh(request):
    gc.disable()
    request.addfinalizer(gc.enable)
    clip, frames = two_pots()
    pipeline = Pipeline(Setup(), clip.calibration)
    for frame in frames[:9]:
        pipeline.feed(frame)
    pipeline.feed(last := Frame(frames[9].t_s, frames[9].image.copy()))
    picture = weakref.ref(last.image)
    del last
    for frame in frames[100:103]:
        pipeline.feed(frame)
    assert picture() is None


def test_a_shot_in_the_dark_is_reported_as_unseen_and_the_next_is_followed():
    first, second = two_pots()[0].shots
    seen = spoilt(Fault("black", first.start_s - 0.3, max(first.end_s, first.start_s + 2.5)))
    (unseen,) = only(Unseen, seen)
    assert unseen.start_s < first.start_s and first.end_s <= unseen.end_s < second.start_s
    assert (unseen.why, len(unseen.before) - len(unseen.after)) == (BLANK, 1)
    assert [sight.problem for sight in only(Sight, seen)] == [BLANK, None]
    assert [exits(shot) for shot in only(Shot, seen)] == [exits(second)]


def test_a_camera_with_no_colour_is_named_as_the_problem():
    seen = spoilt(Fault("grey", 0.01, 99), until_s=10)
    assert only(Sight, seen)[-1].problem == GREY
