"""Pots against their lookalikes, and balls that must keep their names."""

import math
from dataclasses import replace

import pytest

from tests.tracking.reading import exits, only, read, shots_in, without
from vision_ref.domain.observations import Dropped, Unseen
from vision_ref.domain.scans import Detection
from vision_ref.domain.shots import ConcernKind, Shot
from vision_ref.sim.clips import case_clip, film
from vision_ref.sim.kit import ENGLISH
from vision_ref.sim.physics import CueStroke
from vision_ref.sim.script import Script


@pytest.mark.parametrize("case", ["pot", "in-off", "rattle", "hidden", "off-table", "break"])
def test_the_balls_that_leave_are_the_true_ones_and_mostly_with_no_doubt(case):
    clips = [case_clip(case, seed) for seed in range(3)]
    pairs = [(shot, truth) for clip in clips for shot, truth in zip(shots_in(clip), clip.shots, strict=True)]
    for shot, truth in pairs:
        assert exits(shot) == exits(truth) and shot.is_break == truth.is_break
        assert sorted(ball.kind for ball in shot.after) == sorted(ball.kind for ball in truth.after)
    assert sum(bool(shot.concerns) for shot, _ in pairs) <= 1


def test_two_balls_into_one_pocket():
    script = Script(ENGLISH, {"cue": (400, 400), "red-1": (200, 200), "black": (1200, 500)})
    script.shoot(CueStroke(-3 * math.pi / 4, 1500, top=1))
    (shot,) = shots_in(film(script))
    assert exits(shot) == [("cue", "head-left"), ("red", "head-left")]


def test_a_ball_potted_under_an_arm_is_called_when_the_arm_has_gone():
    script = Script(ENGLISH, {"cue": (914, 700), "red-1": (914, 400), "black": (1400, 500)})
    script.shoot(CueStroke(-math.pi / 2, 1100), hiding=(914, 40))
    clip = film(script)
    (shot,) = shots_in(clip)
    assert exits(shot) == exits(clip.shots[0]) == [("red", "side-left")]


def test_a_stop_shot_between_two_reds_keeps_their_ids():
    script = Script(ENGLISH, {"cue": (400, 457), "red-1": (600, 457), "red-2": (800, 461)})
    script.shoot(CueStroke(0, 1300))
    clip = film(script)
    (shot,) = shots_in(clip)
    began, ended = ({ball.id: ball.position_mm for ball in balls} for balls in (shot.before, shot.after))
    for true_before, true_after in zip(clip.shots[0].before, clip.shots[0].after, strict=True):
        ours = min(began, key=lambda ball: math.dist(began[ball], true_before.position_mm))
        assert ended[ours] == pytest.approx(true_after.position_mm, abs=4)


def test_a_ball_that_runs_along_the_rail_and_returns_is_in_play():
    script = Script(ENGLISH, {"cue": (400, 457), "red-1": (500, 250), "black": (1400, 500)})
    script.drift("cue", [(0.1, (490, 298))])
    script.wait(-1.0)
    script.drift("red-1", [(0.15, (560, -70)), (0.5, (700, -70)), (0.3, (740, 60)), (0.6, (760, 120))])
    (shot,) = shots_in(film(script))
    assert exits(shot) == []
    assert "red" in {ball.kind for ball in shot.after}


def test_a_hanging_ball_that_drops_later_is_reported_as_a_drop():
    script = Script(ENGLISH, {"cue": (900, 457), "red-1": (22, 22), "black": (1400, 500)})
    script.drift("red-1", [(0.3, (8, 8)), (0.15, (-20, -20))], drops=True)
    seen = read(film(script))
    assert [(drop.ball, drop.pocket) for drop in only(Dropped, seen)] == [("red-1", "head-left")]
    assert not only(Shot, seen)


def test_a_ball_that_flies_over_a_pocket_is_off_the_table():
    script = Script(ENGLISH, {"cue": (1300, 385), "red-1": (1500, 585), "black": (400, 500)})
    script.drift("cue", [(0.2, (1465, 550))])
    script.wait(-1.0)
    script.drift("red-1", [(0.4, (2200, 1285))], drops=True)
    (shot,) = shots_in(film(script))
    assert exits(shot) == [("red", "off")]


def test_a_ball_that_is_lost_from_sight_as_it_comes_to_hang_and_then_shows_again_is_not_potted():
    script = Script(ENGLISH, {"cue": (400, 400), "red-1": (200, 200), "black": (1400, 500)})
    end_s = script.shoot(CueStroke(-3 * math.pi / 4, 718)).end_s
    # The black keeps the shot going.
    script.wait(-2.5)
    script.drift("black", [(4.5, (900, 700))])
    clip = film(script)
    (shot,) = shots_in(clip, without(clip.scans(), lambda t_s, at: abs(at) < 90 and -0.3 < t_s - end_s < 1.8))
    assert (exits(shot), len(shot.after)) == ([], 3)


def test_a_ball_that_vanishes_in_mid_table_is_unaccounted_for_and_not_potted():
    script = Script(ENGLISH, {"cue": (400, 457), "red-1": (700, 457), "black": (400, 100)})
    script.shoot(CueStroke(0, 950))
    script.wait(1)
    clip = film(script)
    (shot,) = shots_in(clip, without(clip.scans(), lambda _, at: at.real > 900))
    assert exits(shot) == []
    assert [(concern.kind, concern.ball) for concern in shot.concerns] == [(ConcernKind.UNACCOUNTED, "red-1")]


def test_a_blurred_ball_that_is_seen_only_twice_on_its_way_is_surely_potted():
    script = Script(ENGLISH, {"cue": (900, 900 - 20), "red-1": (720, 704), "black": (1400, 500)})
    script.shoot(CueStroke(math.atan2(-176, -180), 6500, top=-0.3))
    clip = film(script, fps=25)
    (shot,) = shots_in(clip)
    assert ("red", "head-left") in exits(shot) == exits(clip.shots[0])
    assert shot.first_hit.sure and all(event.sure for event in shot.events if event.pocket)


def test_a_white_that_knocks_in_a_ball_that_was_taken_to_be_down_has_not_surely_missed():
    script = Script(ENGLISH, {"cue": (914, 500), "red-1": (914, 0), "black": (1400, 500)})
    script.shoot(CueStroke(-math.pi / 2, 900, top=-0.5))
    (shot,) = shots_in(film(script))
    assert len(shot.before) == 2
    assert (shot.first_hit.sure, [one.kind for one in shot.concerns]) == (False, [ConcernKind.UNACCOUNTED])


def test_a_white_that_runs_in_from_the_jaws_with_no_cue_in_sight_is_unseen_and_no_late_drop():
    script = Script(ENGLISH, {"cue": (50, 50), "black": (1400, 500)})
    script.wait(1)
    script.drift("cue", [(0.15, (-20, -20))], drops=True)
    seen = read(film(script))
    assert only(Unseen, seen) and not only(Dropped, seen)


def test_two_knuckles_that_go_off_together_during_a_shot_are_not_potted():
    clip = case_clip("wrong-ball", 1)
    leave_s, length_mm = clip.shots[0].start_s + 0.5, clip.kit.table.length_mm
    look = (math.log(0.1),) * len(clip.kit.balls.ids)

    def with_knuckles(scan):
        gone_mm = 900 * max(scan.t_s - leave_s, 0)
        places = [complex(length_mm / 2 + aside_mm, 330 - gone_mm) for aside_mm in (-20, 25)] * (gone_mm < 330)
        knuckles = (Detection(place, 2.0, 0.8, (135, 127, 161), look=look) for place in places)
        return replace(scan, detections=(*scan.detections, *knuckles))

    (shot,) = shots_in(clip, map(with_knuckles, clip.scans()))
    assert exits(shot) == exits(clip.shots[0]) and len(shot.before) == len(clip.shots[0].before)
