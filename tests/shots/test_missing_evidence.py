"""Taking evidence away may turn a call into a review, and never turns a fair shot into a foul."""

import cmath
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from tests.shots.drafts import measured, staged
from vision_ref.domain.events import EventKind
from vision_ref.domain.evidence import Blind, Evidence
from vision_ref.domain.shots import Concern, ConcernKind
from vision_ref.match.config import make_config
from vision_ref.match.match import Match
from vision_ref.match.scoring.plays import Layout, Turn
from vision_ref.shots.interpret import interpret
from vision_ref.sim.clips import case_clip
from vision_ref.sim.kit import ENGLISH
from vision_ref.sim.physics import CueStroke


@cache
def seen(case, seed):
    clip = case_clip(case, seed)
    return clip.shots[0], measured(clip, seed=seed)


def without(draft, is_lost):
    """The first point of a path is where the ball stood, which is known from before the shot."""
    paths = [
        replace(path, points=(path.points[0], *(p for p in path.points[1:] if not is_lost(path.ball, p))))
        for path in draft.paths
    ]
    return replace(draft, paths=tuple(paths))


def losing_frames(truth, draft, rng):
    start_s = rng.uniform(truth.start_s - 0.1, rng.choice([truth.events[0].t_s, truth.end_s - 0.1]))
    spell = Blind(start_s, min(start_s + rng.uniform(0.1, 1.5), truth.end_s), "Frames were lost.")
    return Evidence(without(draft, lambda _, point: spell.start_s < point.t_s < spell.end_s), (spell,))


def losing_a_region(truth, draft, rng):
    event = rng.choice(truth.events)
    path = next(path for path in draft.paths if path.ball == event.balls[0])
    at, radius_mm = min(path.points, key=lambda point: abs(point.t_s - event.t_s)), rng.uniform(60, 350)
    return Evidence(without(draft, lambda _, p: abs(complex(p.x_mm - at.x_mm, p.y_mm - at.y_mm)) < radius_mm))


def losing_a_ball(truth, draft, rng):
    lost, from_s = rng.choice(truth.paths).ball, rng.uniform(truth.start_s - 0.1, truth.end_s)
    until_s = rng.uniform(from_s, truth.end_s + 0.5)
    return Evidence(without(draft, lambda ball, point: ball == lost and from_s < point.t_s < until_s))


def verdict(truth, shot):
    """Under a book that wants a cushion after the contact, for a player who is on the ball that was really hit."""
    hit = next(ball for ball in truth.before if ball.id == truth.first_hit.ball)
    match = Match(make_config("blackball"))
    match = match.enter(Layout(tuple(ball.id for ball in truth.before if ball.id != "cue")))
    return match.enter(Turn(0, group=hit.kind)).observe(shot, ENGLISH.table).records[-1].ruling.verdict


def read(evidence):
    return interpret(evidence, ENGLISH.table, ENGLISH.ball_mm)


@pytest.mark.parametrize("lose", [losing_frames, losing_a_region, losing_a_ball])
@pytest.mark.parametrize("case", ["pot", "play", "kick", "graze", "near-miss", "split"])
def test_a_fair_shot_is_never_a_foul_for_want_of_evidence(case, lose):
    rng, verdicts = Random(case), []
    for truth, draft in (seen(case, seed) for seed in range(4)):
        if verdict(truth, truth) == "legal":
            for shot in (read(lose(truth, draft, rng)) for _ in range(6)):
                assert not shot.first_hit.sure or shot.first_hit.ball == truth.first_hit.ball
                verdicts.append(verdict(truth, shot))
    assert "legal" in verdicts
    assert "foul" not in verdicts


def blind_for(clip, start_s, end_s):
    draft = without(measured(clip), lambda _, point: start_s < point.t_s < end_s)
    return read(Evidence(draft, (Blind(start_s, end_s, "Frames were lost."),)))


def test_the_only_ball_that_moved_while_the_camera_was_blind_was_hit_first():
    clip = staged({"cue": (400, 457), "red-1": (700, 470), "yellow-1": (760, 300)}, CueStroke(0.0, 900))
    shot = blind_for(clip, clip.shots[0].start_s - 0.05, clip.shots[0].start_s + 0.8)
    assert (shot.first_hit.ball, shot.first_hit.sure) == ("red-1", True)
    assert shot.unseen.startswith("The camera missed 0.")


def test_a_hit_that_was_not_seen_is_not_sure_on_the_word_of_a_ball_that_is_unaccounted_for():
    clip = staged({"cue": (400, 457), "red-1": (700, 470), "yellow-1": (760, 300)}, CueStroke(0.0, 900))
    start_s = clip.shots[0].start_s
    draft = without(measured(clip), lambda _, point: start_s - 0.05 < point.t_s < start_s + 0.8)
    assert read(Evidence(draft)).first_hit.sure
    lost = replace(draft, concerns=(Concern(ConcernKind.UNACCOUNTED, draft.end_s, "red-1"),))
    assert not read(Evidence(lost)).first_hit.sure


def test_a_rebound_out_of_sight_is_not_taken_for_no_cushion():
    clip = staged({"cue": (1400, 457), "red-1": (1700, 457), "black": (300, 200)}, CueStroke(0.0, 600))
    (rebound_s,) = (event.t_s for event in clip.shots[0].events if event.kind is EventKind.CUSHION)
    draft = without(measured(clip), lambda ball, point: ball == "red-1" and point.t_s > rebound_s - 0.15)
    shot = read(Evidence(draft))
    assert [event.sure for event in shot.events if event.kind is EventKind.CUSHION] == [False]
    assert verdict(clip.shots[0], shot) == "review"


def played_at_a_cushion(gaps_mm, speeds_mm_s, shots):
    """The true and the read verdicts, by a camera that drops some pictures, of a red hit towards a side cushion."""
    rng = Random(1)
    for seed in range(shots):
        red, way = complex(500, ENGLISH.ball_mm / 2 + rng.uniform(*gaps_mm)), cmath.rect(1, -rng.uniform(0.8, 1.57))
        white = red - 250 * way
        layout = {"cue": (white.real, white.imag), "red-1": (red.real, red.imag), "black": (1400, 700)}
        clip = staged(layout, CueStroke(cmath.phase(way) + rng.uniform(-0.08, 0.08), rng.uniform(*speeds_mm_s)))
        if (truth := clip.shots[0]).first_hit.ball:
            draft = measured(clip.viewed(dropped=0.15), noise_px=0.4, seed=seed)
            yield verdict(truth, truth), verdict(truth, read(Evidence(draft)))


def test_a_ball_that_is_knocked_on_to_a_cushion_and_straight_back_is_no_foul():
    fair = [read for true, read in played_at_a_cushion((2, 16), (450, 1400), 120) if true == "legal"]
    assert "foul" not in fair and fair.count("legal") > 60


def test_a_ball_that_stops_well_short_of_the_cushion_is_still_a_foul():
    fouls = [read for true, read in played_at_a_cushion((200, 260), (380, 460), 20) if true == "foul"]
    assert len(fouls) > 10 and fouls.count("foul") >= 0.9 * len(fouls)
