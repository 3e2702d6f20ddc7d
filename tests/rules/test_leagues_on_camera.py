"""The league books with a camera, which hears nothing that the players say."""

from dataclasses import replace

import pytest

from tests.match.seeing import TABLE, ball, see, shot, spread
from tests.rules.playing import play, pots, result
from tests.support.offline import rule_video
from vision_ref.cli.options import make_setup
from vision_ref.domain.balls import BallSet
from vision_ref.domain.observations import Contacted
from vision_ref.domain.shots import Concern, ConcernKind, FirstHit

AFTER_A_FOUL = f"{pots(1)} / choose solids / miss"


def told(match, *names):
    return tuple(result(match)[name] for name in names)


@pytest.mark.parametrize(("first", "groups"), [(2, ["solid", "stripe"]), (9, ["stripe", "solid"])])
def test_an_unheard_colour_is_the_one_played(first, groups):
    assert told(see(play("world", pots(1)), pots(first)), "verdict", "groups") == ("legal", groups)


def test_an_unsure_first_hit_does_not_choose_a_colour_against_the_pot():
    match = see(play("world", pots(1)), "hit 9, pot 2 side-left", between=["9", "2"])
    assert told(match, "verdict", "groups") == ("review", ["solid", "stripe"])


def test_a_colour_unheard_is_not_added_to_a_foul():
    assert told(see(play("world", pots(1)), "miss"), "verdict", "fouls") == ("foul", ["G2"])


def test_the_wrong_ball_after_a_foul_may_be_a_free_ball():
    match = play("world", AFTER_A_FOUL)
    assert told(see(match, pots(2)), "verdict", "turn", "visits") == ("review", 1, 2)
    assert told(see(match, f"{pots(2)}, pot 3 side-left"), "verdict") == ("foul",)
    assert told(see(see(match, pots(9)), pots(2)), "verdict") == ("foul",)


def test_the_buzzer_waits_for_a_possible_free_ball():
    def early(match):
        return match.early_foul(Contacted(1.0, spread(match), FirstHit("2", sure=True)), TABLE)

    assert early(play("world", AFTER_A_FOUL)) is None
    assert early(play("world", f"{AFTER_A_FOUL} / {pots(9)}")).rule == "G2"


def test_the_cushion_that_a_frozen_ball_reached_is_a_review():
    match = play("apa-8", f"{pots(1)} / frozen 2")
    assert told(see(match, "hit 2, cushion 2"), "verdict") == ("review",)
    assert told(see(match, "hit 2"), "verdict") == ("foul",)


def test_a_miss_after_the_break_may_be_a_push_out():
    match = play("wpa-10", pots(1))
    assert told(see(match, "miss"), "verdict", "turn") == ("review", 1)
    assert told(see(see(match, pots(2)), "miss"), "verdict") == ("foul",)


@pytest.mark.parametrize(("rules", "balls"), [("apa-8", range(1, 9)), ("wpa-10", range(1, 11))])
def test_a_recorded_clearance_wins_with_nothing_called(rules, balls):
    match, shots = play(rules, ""), []
    for number in balls:
        shots.append(shot(match, pots(number), is_break=not shots))
        match = match.observe(shots[-1], TABLE)
    rulings = rule_video(match.config, shots, TABLE)
    assert not any(ruling["fouls"] for ruling in rulings)
    assert rulings[-1]["state"]["winner"] == 0


def test_a_book_with_no_foul_for_playing_too_soon():
    too_soon = (Concern(ConcernKind.BALLS_MOVING, 1.0, "3"),)
    assert told(see(play("apa-8", pots(1)), pots(2), concerns=too_soon), "verdict") == ("legal",)


@pytest.mark.parametrize("rules", ["blackball", "international"])
@pytest.mark.parametrize(("past_mm", "fair"), [(20, False), (30, True)])
def test_the_whole_ball_passes_the_middle_line(rules, past_mm, fair):
    match = play(rules, "")
    before = spread(match)
    rolled = [ball(each.id, TABLE.length_mm / 2 - past_mm, each.y_mm) for each in before[1:4]]
    seen = replace(shot(match, "hit red-1", is_break=True), after=(before[0], *rolled, *before[4:]))
    assert (result(match.observe(seen, TABLE))["waiting_for"] is None) is fair


@pytest.mark.parametrize(
    ("rules", "table", "balls"),
    [
        ("apa-8", None, BallSet.NUMBERED),
        ("wpa-10", "english-7ft", BallSet.NUMBERED),
        ("world", None, BallSet.RED_YELLOW),
        ("world", "us-7ft", BallSet.NUMBERED),
    ],
)
def test_the_rules_choose_the_ball_set(rules, table, balls):
    assert make_setup(table, None, None, None, None, rules=rules).balls is balls
