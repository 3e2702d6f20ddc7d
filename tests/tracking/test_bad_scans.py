"""A picture that is lost or stuck may leave a shot in doubt. It never makes a sure call wrong, or a second shot."""

import math
from dataclasses import replace
from functools import cache

import pytest

from tests.shots.drafts import staged
from tests.support.arms import reading
from tests.tracking.reading import exits, only, read, without
from vision_ref.domain.observations import Unseen
from vision_ref.domain.shots import ConcernKind, Shot
from vision_ref.imaging.lighting import BLANK
from vision_ref.sim.clips import case_clip, film, sequence_clip
from vision_ref.sim.faults import Fault
from vision_ref.sim.kit import ENGLISH
from vision_ref.sim.physics import CueStroke
from vision_ref.sim.script import Script
from vision_ref.tracking import explain
from vision_ref.tracking.belief import FROZEN


@cache
def two_pots():
    return sequence_clip(["pot red-1", "pot red-2"], seed=2)


def stalled(seed, fps, after_s, lasts_s):
    clip = case_clip("pot", seed, fps=fps)
    start_s = clip.shots[0].start_s + after_s
    return replace(clip, faults=(Fault("stall", start_s, start_s + lasts_s),))


@pytest.mark.parametrize(("seed", "fps"), [(0, 30), (1, 30), (2, 120)])
@pytest.mark.parametrize("after_s", [0.1, 0.5, 0.9])
def test_a_picture_that_freezes_in_a_shot_leaves_one_shot_and_its_pot(seed, fps, after_s):
    clip = stalled(seed, fps, after_s, 1.5)
    (shot,) = shots = only(Shot, read(clip))
    assert reading(clip, shots) != "wrong" and FROZEN in shot.unseen
    assert [kind for kind, _ in exits(shot)] == ["red"]


def test_a_frozen_picture_whose_balls_are_measured_again_is_still_frozen():
    clip = stalled(0, 30, 0.3, 1.5)
    (fault,) = clip.faults

    def recoded(scan):
        noisy = tuple(replace(one, place=one.place + 0.3 * (round(scan.t_s * 10) % 2)) for one in scan.detections)
        return replace(scan, detections=noisy) if fault.start_s < scan.t_s < fault.end_s else scan

    (shot,) = only(Shot, read(clip, map(recoded, clip.scans())))
    assert FROZEN in shot.unseen and exits(shot) == exits(clip.shots[0])


@pytest.mark.parametrize(("late_s", "is_doubted"), [(0.2, False), (0.6, True)])
def test_a_ball_that_is_found_late_after_a_freeze_may_have_been_brought_by_hand(late_s, is_doubted):
    script = Script(ENGLISH, {"cue": (400, 457), "red-1": (700, 440), "black": (1400, 200)})
    start_s = script.shoot(CueStroke(0, 1500)).start_s + 0.5
    script.wait(2)
    clip = replace(film(script), faults=(Fault("stall", start_s, start_s + 1),))

    def is_missed(t_s, place):
        red = next(ball for ball in clip.balls_at(t_s) if ball.id == "red-1")
        return start_s + 1 <= t_s < start_s + 1 + late_s and abs(place - complex(*red.position_mm)) < 30

    (shot,) = only(Shot, read(clip, without(clip.scans(), is_missed)))
    assert any(concern.kind is ConcernKind.UNACCOUNTED for concern in shot.concerns) == is_doubted


def test_a_freeze_that_could_hide_a_whole_shot_is_unseen():
    clip = stalled(0, 30, 0.2, 2.6)
    clip.script.wait(2)
    seen = read(clip)
    assert [unseen.why for unseen in only(Unseen, seen)] == [FROZEN] and not only(Shot, seen)


def test_a_freeze_that_hides_the_end_of_one_shot_and_a_quick_next_stroke_is_unseen():
    script = Script(ENGLISH, {"cue": (400, 457), "red-1": (700, 440), "black": (1400, 200)})
    stopped_s = script.shoot(CueStroke(0, 800)).end_s
    assert script.hurry(0.4)
    script.shoot(CueStroke(2.6, 600))
    seen = read(replace(film(script), faults=(Fault("stall", stopped_s - 0.6, stopped_s + 0.9),)))
    assert [unseen.why for unseen in only(Unseen, seen)] == [FROZEN] and not only(Shot, seen)


def test_a_ball_that_is_rolling_when_a_file_goes_dark_for_good_is_unaccounted_for():
    start_s = two_pots().shots[0].events[0].t_s + 0.15
    clip = replace(two_pots(), faults=(Fault("black", start_s, 99),))
    (shot,) = only(Shot, read(clip, clip.scans(0, start_s + 0.8)))
    assert (ConcernKind.UNACCOUNTED, shot.first_hit.ball) in [(one.kind, one.ball) for one in shot.concerns]
    assert BLANK in shot.unseen and not shot.finished


def test_a_fault_in_reading_one_shot_costs_that_shot_alone(monkeypatch, caplog):
    clip = two_pots()
    first, second = clip.shots
    interpret = explain.interpret

    def failing_once(evidence, *table):
        if evidence.draft.start_s < first.end_s:
            raise ValueError("an empty path")
        return interpret(evidence, *table)

    monkeypatch.setattr(explain, "interpret", failing_once)
    seen = read(clip)
    (unseen,) = only(Unseen, seen)
    assert first.start_s - 1 < unseen.start_s < first.start_s and first.end_s < unseen.end_s < second.start_s
    assert [exits(shot) for shot in only(Shot, seen)] == [exits(second)]
    assert len(caplog.records) == 1


@pytest.mark.parametrize(("second", "is_known"), [("red-2", False), ("yellow-1", True)])
def test_a_plant_in_a_blind_spell_pots_either_of_two_like_balls(second, is_known):
    layout = {"cue": (650, 650), "red-1": (500, 500), second: (350, 350), "black": (1400, 300)}
    clip = staged(layout, CueStroke(math.radians(225), 1800))
    plant_s = next(e.t_s for e in clip.shots[0].events if set(e.balls) == {"red-1", second})
    (shot,) = only(Shot, read(replace(clip, faults=(Fault("gap", plant_s - 0.03, plant_s + 0.3),))))
    assert exits(shot) == exits(clip.shots[0])
    assert [event.sure for event in shot.events if event.pocket] == [is_known]
    assert any(concern.kind is ConcernKind.SWAPPED for concern in shot.concerns) != is_known


@pytest.mark.parametrize("seed", range(3))
def test_the_white_is_known_again_after_a_break_in_the_dark(seed):
    clip = case_clip("break", seed)
    truth = clip.shots[0]
    (shot,) = only(Shot, read(replace(clip, faults=(Fault("black", truth.events[0].t_s, truth.events[0].t_s + 1.1),))))
    found, true = ([ball.position_mm for ball in one.after if ball.id == "cue"] for one in (shot, truth))
    assert found == [pytest.approx(place, abs=10) for place in true]
