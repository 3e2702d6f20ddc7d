"""Most of what moves is not a shot."""

from dataclasses import replace

import numpy as np
import pytest

from tests.tracking.reading import exits, only, read, shots_in, without
from vision_ref.domain.observations import Contacted, Racked, Settled, Unseen
from vision_ref.domain.scans import Cover, Grid, Patch
from vision_ref.domain.shots import ConcernKind, Shot
from vision_ref.sim.clips import case_clip, film
from vision_ref.sim.faults import ALL_FAULTS
from vision_ref.sim.games import club_frames, league_frames
from vision_ref.sim.kit import AMERICAN, ENGLISH
from vision_ref.sim.physics import CueStroke
from vision_ref.sim.script import Script

LAYOUT = {"cue": (400, 457), "red-1": (700, 457), "black": (1400, 200)}


@pytest.mark.parametrize(("seed", "kit"), [(9002, ENGLISH), (9011, AMERICAN)])
def test_sliding_a_full_triangle_is_no_shot_and_makes_no_ball_the_white(seed, kit):
    clip = club_frames(seed, kit).clip(seed)
    seen = read(clip, clip.scans(0, clip.shots[0].start_s - 0.5))
    assert not only(Shot, seen)
    assert {ball.id for ball in only(Racked | Settled, seen)[-1].balls} == set(kit.balls.ids)


@pytest.mark.parametrize("seed", range(4))
def test_a_rack_that_is_slid_to_its_spot_hides_no_shot(seed):
    clip = club_frames(seed).clip(seed)
    seen = read(clip, clip.scans(0, clip.shots[0].start_s - 0.5), in_hand=True)
    assert only(Racked, seen) and not only(Unseen, seen)


def test_nudging_the_white_with_the_cue_is_no_shot():
    script = Script(ENGLISH, LAYOUT)
    outcome = script.shoot(CueStroke(1.0, 140, top=1))
    assert outcome.after["cue"][1] > 500
    assert not shots_in(film(script))


def rolled_up(speed_mm_s):
    script = Script(ENGLISH, LAYOUT | {"red-1": (462, 457)})
    script.shoot(CueStroke(0, speed_mm_s))
    return read(film(script))


def test_rolling_the_white_up_to_a_ball_is_a_shot_and_the_gentlest_is_not_passed_over():
    assert [shot.first_hit.ball for shot in only(Shot, rolled_up(240))] == ["red-1"]
    assert only(Shot | Unseen, rolled_up(200))


@pytest.mark.parametrize("speed_mm_s", [480, 560])
def test_a_ball_that_is_rolled_up_to_the_white_and_stops_is_no_shot(speed_mm_s):
    script = Script(ENGLISH, LAYOUT | {"red-1": (1200, 457)})
    script.wait(1)
    script.roll("red-1", (1200, 457), CueStroke(np.pi, speed_mm_s, top=1))
    assert not shots_in(film(script))


def test_a_stroke_before_the_balls_have_stopped_is_a_new_shot_and_says_so():
    script = Script(ENGLISH, LAYOUT)
    first = script.shoot(CueStroke(0, 1500, top=-0.2))
    script.duration_s = first.end_s - 2.4
    second = script.shoot(CueStroke(-1.8, 500))
    one, two = shots_in(film(script))
    assert not one.finished and not one.concerns
    assert two.start_s == pytest.approx(second.start_s, abs=0.05)
    assert [concern.kind for concern in two.concerns] == [ConcernKind.BALLS_MOVING]


def test_untidy_frames_give_the_same_shot_and_early_word_of_its_hit():
    clip = case_clip("pot", seed=2).viewed(uneven=0.3, doubled=0.1, dropped=0.05)
    seen = read(clip)
    (word,), (shot,) = only(Contacted, seen), only(Shot, seen)
    assert word.first_hit.ball == shot.first_hit.ball and shot.first_hit.sure
    assert exits(shot) == exits(clip.shots[0])


def test_a_stop_shot_that_is_over_in_two_frames_is_a_shot():
    script = Script(ENGLISH, {"cue": (914, 330), "red-1": (914, 160), "black": (1400, 500)})
    script.shoot(CueStroke(-np.pi / 2, 3000, top=-0.1))
    clip = film(script, fps=15)
    (shot,) = shots_in(clip)
    assert shot.first_hit.ball == "red-1"
    assert exits(shot) == exits(clip.shots[0]) == [("red", "side-left")]


@pytest.mark.parametrize(("gap_mm", "direction"), [(1, -0.6), (12, -2.5), (30, -1.0), (8, -1.5)])
def test_a_white_played_into_the_cushion_beside_it_is_a_shot_though_it_hits_nothing(gap_mm, direction):
    script = Script(ENGLISH, {"cue": (500, 24 + gap_mm), "red-1": (1700, 100), "black": (1700, 200)})
    script.shoot(CueStroke(direction, 1100))
    (shot,) = shots_in(film(script))
    assert (shot.first_hit.ball, shot.first_hit.sure) == (None, True)


@pytest.mark.parametrize("late_s", [0.12, 0.3, 0.8])
def test_a_shot_that_was_under_way_in_the_first_picture_is_unseen(late_s):
    script = Script(ENGLISH, LAYOUT | {"red-1": (520, 500), "yellow-1": (1300, 330)})
    script.shoot(CueStroke(0, 1800))
    clip = film(script)
    seen = read(clip, clip.scans(clip.shots[0].start_s + late_s))
    assert only(Unseen, seen) and not only(Shot | Contacted, seen)


def test_a_shot_that_is_struck_just_after_the_first_picture_is_read():
    script = Script(ENGLISH, LAYOUT)
    script.shoot(CueStroke(0, 1800))
    clip = film(script)
    (shot,) = shots_in(clip, clip.scans(clip.shots[0].start_s - 0.12))
    assert shot.first_hit.ball == "red-1"


def played_at_a_touching_yellow(top):
    script = Script(ENGLISH, {"cue": (700, 457), "yellow-1": (751, 457), "black": (1400, 200)})
    script.shoot(CueStroke(0, 700, top=top))
    return read(film(script))


def test_a_white_that_stops_at_a_touching_ball_and_then_rolls_on_has_hit_it():
    seen = played_at_a_touching_yellow(top=0.6)
    assert [shot.first_hit.ball for shot in only(Shot, seen)] == ["yellow-1"] and not only(Unseen, seen)


def test_the_ball_that_leaves_a_white_stopped_dead_is_not_taken_for_a_white_that_missed():
    seen = played_at_a_touching_yellow(top=0.25)
    assert [shot.first_hit.ball for shot in only(Shot, seen)] == ["yellow-1"] and not only(Unseen, seen)


def test_a_white_in_hand_that_is_cued_and_hits_nothing_is_a_shot():
    script = Script(ENGLISH, LAYOUT)
    script.shoot(CueStroke(0.9, 700))
    (shot,) = only(Shot, read(film(script), in_hand=True))
    assert (shot.first_hit.ball, shot.first_hit.sure) == (None, True)


def test_a_white_in_hand_that_is_bowled_by_an_arm_that_passes_for_a_cue_is_no_shot():
    clip = league_frames(72014, ENGLISH).clip(72014).spoiled(72014, ALL_FAULTS, 12)
    shots = only(Shot, read(clip, clip.scans(0, 37.5), in_hand=True))
    assert "rolled-back" in [habit for t_s, habit in clip.script.habits if t_s < 34]
    assert [shot.start_s for shot in shots] == pytest.approx([shot.start_s for shot in clip.shots[:2]], abs=0.1)


def test_no_early_word_is_given_of_a_ball_that_the_white_only_passes_while_a_cue_shifts_another():
    clip = league_frames(71036, ENGLISH).clip(71036).spoiled(71036, ALL_FAULTS, 12)
    words = only(Contacted, read(clip, clip.scans(0, 31.5)))
    assert {word.first_hit.ball.partition("-")[0] for word in words} == {"red"}


def test_a_shot_from_hand_whose_white_is_never_seen_is_not_passed_over():
    script = Script(ENGLISH, LAYOUT)
    script.shoot(CueStroke(0, 700, top=-0.1))
    scans = without(film(script).scans(), lambda _, at: at.real < 690)
    assert only(Unseen, read(film(script), scans, in_hand=True))


def test_a_white_that_is_next_seen_near_its_place_was_struck_before_the_far_ball_rolled():
    layout, stroke = {"cue": (1400, 457), "red-1": (200, 499)}, CueStroke(np.pi, 4000)
    trial = Script(ENGLISH, layout)
    later_mm = trial.centre_mm("cue", trial.shoot(stroke).start_s + 1.45)[:2]
    script = Script(ENGLISH, layout | {"black": later_mm})
    strike_s = script.shoot(stroke).start_s
    clip = film(script)

    def without_the_white(scan):
        white = complex(*script.centre_mm("cue", scan.t_s)[:2])
        return next(without([scan], lambda t_s, at: 0 < t_s - strike_s < 1.2 and abs(at - white) < 40))

    (shot,) = shots_in(clip, map(without_the_white, clip.scans()))
    assert shot.start_s == pytest.approx(strike_s, abs=0.35)


def test_a_slow_white_with_the_cue_still_behind_it_in_the_first_picture_is_no_new_shot():
    script = Script(ENGLISH, LAYOUT)
    script.shoot(CueStroke(0.9, 350))
    clip = film(script)
    assert not shots_in(clip, clip.scans(clip.shots[0].start_s + 0.1))


@pytest.mark.parametrize("seed", range(3))
def test_a_white_in_hand_that_is_rolled_back_while_frames_are_lost_is_no_shot(seed):
    clip = case_clip("rolled-back", seed)
    (first, second), rolled_s = clip.shots, next(t_s for t_s, habit in clip.script.habits if habit == "rolled-back")
    scans = (scan for scan in clip.scans(first.end_s + 0.3) if not 0.5 < scan.t_s - rolled_s < 1.0)
    starts_s = [shot.start_s for shot in only(Shot, read(clip, scans, in_hand=True))]
    assert starts_s == pytest.approx([second.start_s], abs=0.1)


def test_a_white_that_comes_straight_back_off_the_cushion_past_the_cue_is_a_shot():
    script = Script(ENGLISH, LAYOUT | {"cue": (500, 130)})
    script.shoot(CueStroke(-np.pi / 2 + 0.03, 1500))
    assert [(shot.first_hit.ball, shot.first_hit.sure) for shot in shots_in(film(script))] == [(None, True)]


def test_a_hit_on_a_ball_that_is_never_seen_is_not_a_sure_miss():
    script = Script(ENGLISH, LAYOUT | {"red-1": (1100, 490)})
    script.shoot(CueStroke(0, 1500))
    clip = film(script)

    def is_the_red(t_s, at):
        return abs(at - clip.script.leg("red-1", t_s).position(t_s)) < 30

    (seen,), (unseen,) = shots_in(clip), shots_in(clip, without(clip.scans(), is_the_red))
    assert (seen.first_hit.ball, seen.first_hit.sure, unseen.first_hit.sure) == ("red-1", True, False)


def test_a_white_that_is_carried_unseen_under_an_arm_that_stays_is_known_when_it_is_played():
    script = Script(ENGLISH, LAYOUT | {"cue": (1600, 750)})
    script.wait(1)
    taken_s = script.duration_s
    script.place("cue", LAYOUT["cue"])
    script.shoot(CueStroke(0, 500), hiding=(1600, 750))
    clip, placed_s = film(script), script.played[0].outcome.start_s - 1
    scans = without(
        clip.scans(), lambda t_s, at: taken_s < t_s < placed_s and abs(at - (700 + 457j)) > 30 < abs(at - (1400 + 200j))
    )
    assert [shot.first_hit.ball for shot in only(Shot, read(clip, scans, in_hand=True))] == ["red-1"]


def test_an_empty_table_is_only_a_layout_with_no_balls():
    script = Script(ENGLISH, {})
    script.wait(1)
    assert [(type(seen), seen.balls) for seen in read(film(script))] == [(Settled, ())]


def test_balls_that_slide_together_beside_a_white_that_goes_out_of_sight_are_no_shot():
    script = Script(ENGLISH, LAYOUT)
    strike_s = script.shoot(CueStroke(0.9, 700)).start_s
    clip = film(script)
    (ball,) = (one for one in next(clip.scans()).detections if abs(one.place - (700 + 457j)) < 5)

    def with_a_pack(scan):
        shift = 130 * min(max(scan.t_s - strike_s, 0), 1)
        pack = (replace(ball, place=451 + 457j + 51 * index + shift) for index in range(5))
        others = (
            one for one in scan.detections if abs(one.place - (1400 + 200j)) < 9 or (not shift and one.place.real < 420)
        )
        return replace(scan, detections=(*others, *pack))

    assert not shots_in(clip, map(with_a_pack, clip.scans()))


def test_a_stroke_that_is_hidden_for_a_second_is_timed_from_how_fast_the_white_comes_out():
    script = Script(ENGLISH, LAYOUT | {"cue": (150, 457), "red-1": (1300, 470)})
    start_s = script.shoot(CueStroke(0, 1000, top=1)).start_s
    clip = film(script)
    (shot,) = shots_in(
        clip,
        without(
            clip.scans(),
            lambda t_s, at: t_s > start_s - 0.5 and at.real < 1050 and abs(at.imag - 457) < 50 and t_s < start_s + 1.5,
        ),
    )
    assert shot.start_s == pytest.approx(start_s, abs=0.3)


@pytest.mark.parametrize("wait_s", [0.0, 0.15, 0.3, 0.45])
def test_a_white_that_is_hidden_for_its_whole_way_is_timed_from_the_ball_that_it_hits(wait_s):
    script = Script(ENGLISH, LAYOUT | {"red-1": (780, 457)})
    script.wait(wait_s)
    stroke = script.shoot(CueStroke(0, 450, top=1))
    script.wait(1)
    clip, hidden_s = film(script), (stroke.start_s - 0.3, stroke.end_s)

    def covered(scan):
        if not hidden_s[0] < scan.t_s < hidden_s[1]:
            return scan
        grid = Grid.of(ENGLISH.table, ENGLISH.ball_mm)
        patches = np.frombuffer(scan.cover.patches, np.uint8).reshape(grid.rows, grid.columns).copy()
        patches[:, : round((770 - grid.origin.real) / grid.cell_mm)] = Patch.SHADED
        seen = tuple(one for one in scan.detections if one.colour[0] < 150)
        return replace(scan, detections=seen, cover=Cover.of(patches.tobytes()))

    (shot,) = shots_in(clip, map(covered, clip.scans()))
    assert shot.start_s == pytest.approx(stroke.start_s, abs=0.4)


@pytest.mark.parametrize("late_s", [0.0, 0.03, 0.06])
def test_a_ball_that_leaves_before_the_white_seems_to_is_part_of_its_shot(late_s):
    script = Script(ENGLISH, {"cue": (914, 557), "red-1": (914, 300), "black": (1400, 200)})
    script.shoot(CueStroke(-np.pi / 2, 1800))
    script.wait(2)
    clip = film(script)
    (truth,), scans = clip.shots, list(clip.scans())
    at_home = min(scans[0].detections, key=lambda one: abs(one.place - (914 + 557j)))

    def with_the_white_at_home(scan):
        others = (one for one in scan.detections if not (abs(one.place.real - 914) < 30 and one.place.imag > 330))
        return replace(scan, detections=(at_home, *others)) if scan.t_s < truth.events[0].t_s + late_s else scan

    (shot,) = only(Shot, read(clip, map(with_the_white_at_home, scans)))
    assert exits(shot) == exits(truth) == [("red", "side-left")]
