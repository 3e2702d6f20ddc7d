import pytest

from vision_ref.domain.errors import InputError
from vision_ref.domain.events import EventKind
from vision_ref.sim.clips import case_clip, sequence_clip
from vision_ref.sim.kit import AMERICAN, COWBOY, ENGLISH


def events(shot, kind):
    return [event for event in shot.events if event.kind is kind]


def gone(shot):
    return [(event.kind, *event.balls) for event in shot.events if event.kind in ("pot", "off_table")]


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("case", "first_hit", "leaves"),
    [
        ("pot", "red-1", [("pot", "red-1")]),
        ("wrong-ball", "yellow-1", []),
        ("in-off", "red-1", [("pot", "cue")]),
        ("miss", None, []),
        ("kick", "red-1", []),
        ("rattle", "red-1", []),
        ("off-table", "red-1", [("off_table", "red-1")]),
        ("hidden", "red-1", [("pot", "red-1")]),
    ],
)
def test_plain_cases_are_what_their_names_say(case, first_hit, leaves, seed):
    (truth,) = case_clip(case, seed).truths
    assert (truth.shot.first_hit.ball, gone(truth.shot)) == (first_hit, leaves)
    assert len(truth.shot.after) == len(truth.shot.before) - len(leaves)
    assert truth.margin_mm > 10


@pytest.mark.parametrize("kit", [ENGLISH, AMERICAN, COWBOY])
def test_close_cases_are_close(kit):
    split, near_miss, graze = (case_clip(case, 3, kit).truths[0] for case in ("split", "near-miss", "graze"))
    assert split.margin_mm < 15
    assert len({e.balls for e in events(split.shot, EventKind.CONTACT) if e.balls[0] == "cue"}) >= 2
    assert 0 < near_miss.margin_mm < 6
    assert graze.shot.events[0].kind is EventKind.CONTACT
    assert 0 < graze.kicks_mm_s[0] < 250


def test_a_kick_meets_a_cushion_first_and_a_rattle_both_jaws():
    first = case_clip("kick").shots[0].events[0]
    assert (first.kind, first.balls) == (EventKind.CUSHION, ("cue",))
    assert sum(event.jaw and event.balls == ("red-1",) for event in case_clip("rattle").shots[0].events) >= 2


def test_a_jump_passes_over_the_ball_in_its_way():
    clip = case_clip("jump")
    (shot,) = clip.shots
    x_mm, y_mm, height_mm = clip.script.centre_mm("cue", shot.start_s + 0.12)
    assert (x_mm, y_mm) == pytest.approx(clip.script.centre_mm("yellow-1", 0)[:2], abs=1)
    assert height_mm > ENGLISH.ball_mm + ENGLISH.white_mm / 2
    assert shot.first_hit.ball == "red-1"


def test_a_sequence_is_continuous_and_a_potted_white_is_put_back_in_the_d():
    first, second, third = sequence_clip(["pot red-1", "in-off red-2", "miss"]).shots
    assert first.after == second.before
    assert first.end_s < second.start_s < second.end_s < third.start_s
    white = next(ball for ball in third.before if ball.id == "cue")
    assert white.x_mm < ENGLISH.table.baulk_mm
    assert abs(complex(*white.position_mm) - complex(*ENGLISH.table.spot_mm(0.2))) < 150


def test_handling_moves_balls_with_no_shot():
    clip = case_clip("handling")
    assert clip.shots == ()
    assert len(set(clip.balls_at(0)) - set(clip.balls_at(clip.duration_s))) == 2


def test_a_seed_fixes_the_shot():
    assert case_clip("break", 5).shots == case_clip("break", 5).shots != case_clip("break", 6).shots


def test_an_unknown_case_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match="near-miss"):
        case_clip("masse")
