"""Dice pool: its charts, its odds and its terminal."""

import json
from random import Random

import pytest

from vision_ref.domain.errors import InputError
from vision_ref.rules.dice.game import TOTALS, DiceGame, DiceRules, result_of
from vision_ref.rules.dice.match import DiceMatch, Roll
from vision_ref.rules.dice.odds import exact_odds, simulated_odds

PLAIN = DiceRules()


def rolled(match, *totals):
    for total in totals:
        match = match.roll(Roll(total))
    return match


@pytest.mark.parametrize(
    ("rules", "game", "chart"),
    [
        (PLAIN, DiceGame((7, 7), 0), "fmmmmpppppw"),
        (PLAIN, DiceGame((7, 7), 0, False), "fmmmmpppppp"),
        (PLAIN, DiceGame((7, 7), 0, False, True), "fmmpppppppp"),
        (PLAIN, DiceGame((0, 7), 0, False), "lmmmmmwwwww"),
        (PLAIN, DiceGame((0, 7), 0, False, True), "lmmmwwwwwww"),
        (DiceRules(handicapped=0), DiceGame((7, 7), 0), "fmmmmpppppw"),
        (DiceRules(handicapped=0), DiceGame((7, 7), 0, False), "fmmmmmppppp"),
        (DiceRules(call_pocket=True), DiceGame((0, 7), 0, False, True), "lmmwwwwwwww"),
    ],
)
def test_chart(rules, game, chart):
    assert "".join(result_of(rules, game, total, "odd")[0] for total in TOTALS) == chart


def test_the_exact_odds(cli):
    assert json.loads(cli("dice", "odds", "--json").stdout) == {
        "format": 1,
        "breaker_wins": 0.549773,
        "rolls": 20.622179,
        "ends_on_foul": 0.059852,
        "perfect_run": 0.009576,
        "balls_per_visit": 1.112725,
        "balls_per_visit_endless": 1.4,
        "call_pocket_breaker_wins": 0.553974,
        "handicapped_wins_breaking": 0.314246,
        "handicapped_wins_not_breaking": 0.225837,
        "nine_ball_breaker_wins": 0.513973,
    }


@pytest.mark.parametrize("rules", [PLAIN, DiceRules(nine_ball=True, call_pocket=True, handicapped=1)])
def test_simulation_agrees_within_four_standard_errors(rules):
    games = 10_000
    exact, found = exact_odds(rules), simulated_odds(rules, games, Random(1))
    for name in ("breaker_wins", "ends_on_foul"):
        share = getattr(exact, name)
        assert getattr(found, name) == pytest.approx(share, abs=4 * (share * (1 - share) / games) ** 0.5)
    assert found.rolls == pytest.approx(exact.rolls, rel=0.02)


def test_the_first_to_pot_chooses_and_the_break_ball_counts():
    state = rolled(DiceMatch(PLAIN), 3).roll(Roll(7, group="stripes")).document()
    assert state["groups"] == ["solid", "stripe"]
    assert [len(balls) for balls in state["balls_left"]] == [7, 6]


def test_partners_take_a_visit_each():
    match, rollers = DiceMatch(PLAIN, (("A", "B"), ("C", "D"))), []
    for total in (7, 3, 3, 3, 3, 3):
        rollers.append(match.document()["at_table"])
        match = rolled(match, total)
    assert "".join(rollers) == "AACBDA"


def test_the_break_changes_sides_until_the_match_is_won():
    match = rolled(DiceMatch(PLAIN, best_of=3), 12, 12, 12)
    assert (match.document()["frames"], match.document()["match_winner"]) == ([2, 1], 0)
    assert DiceMatch(PLAIN, best_of=3, rolls=match.rolls).document() == match.document()
    with pytest.raises(InputError, match="over"):
        rolled(match, 7)


def test_real_dice_are_typed_in_and_a_slip_is_asked_again(cli):
    typed = "13\n3 4\nstripes\n" + "7\n" * 6 + "even\n2\n"
    played = cli("dice", "play", "Ann", "Bob", "--real-dice", "--call-pocket", "--no-toss", stdin=typed)
    assert "Type the total" in played.stdout
    assert "Ann  stripes x x x x x x x   games 0, fouls on the 8 1" in played.stdout
    assert played.stdout.endswith("The match goes to Bob, 1-0.\n")


def test_a_seed_repeats_a_match_against_the_computer(cli):
    first, second = (cli("dice", "play", "Ann", "--seed", 5, "--best-of", 3, stdin="\n" * 500).stdout for _ in range(2))
    assert first == second
    assert "Computer rolls" in first
    assert "The match goes to" in first
