"""Pub 8-ball, clause by clause."""

import pytest

from tests.rules.playing import check, play, pots, result
from vision_ref.domain.errors import InputError

DRY = "hit 1, cushion 2, cushion 9"
SOLIDS = "hit 1, pot 1 foot-left"  # player 0 is on solids and at the table
FREE = f"{SOLIDS} / miss"  # player 1 is on stripes, with a free shot
ON_BLACK = f"{SOLIDS} / {pots(2, 3, 4, 5, 6, 7)}"
BOTH_ON_BLACK = f"{ON_BLACK} / hit 8 / {pots(9, 10, 11, 12, 13, 14, 15)}"  # player 1 is at the table
OPEN = [None, None]
PENALTY = {"verdict": "foul", "turn": 1, "visits": 2, "free_shot": True, "in_hand": "d", "winner": None}

CASES = {
    "4c the break is from the D": ("", {"turn": 0, "in_hand": "d", "must_place": True}),
    "4c two group balls to a cushion": (DRY, {"verdict": "legal", "turn": 1, "in_hand": None}),
    "4c one ball twice is not two": ("hit 1, cushion 2, cushion 2", {"fouls": ["5p"]}),
    "4c the black is no group ball": ("hit 1, cushion 2, cushion 8", {"fouls": ["5p"]}),
    "4c the white potted is no pot": ("hit 1, pot cue side-left", {"fouls": ["5a", "5p"], "free_shot": False}),
    "4c a miss is a foul break": ("miss", {"fouls": ["5c", "5p"], "turn": 1, "must_place": True}),
    "4c a visit follows a dry re-break": (f"hit 1 / {DRY}", {"turn": 1, "visits": 1}),
    "4c and only one": (f"hit 1 / {DRY} / hit 2", {"turn": 0}),
    "4c only one after a pot too": (f"hit 1 / {SOLIDS} / hit 2", {"turn": 0, "groups": ["stripe", "solid"]}),
    "4c a second foul break goes back": (f"hit 1 / hit 1 / {DRY}", {"turn": 0, "visits": 1}),
    "4c a foul on the re-break is an ordinary one": (f"hit 1 / {DRY}, pot cue side-left", {"turn": 0, "visits": 2}),
    "4c a foul break called late": (f"{DRY} / foul 5p", {"shooter": 0, "turn": 1, "visits": 1, "must_place": True}),
    "4g a foul called on the winning break": ("hit 1, pot 8 side-left / foul 5n", {"fouls": ["5n"], "winner": 1}),
    "7b a foul called on the winning black": (
        f"{ON_BLACK} / call side-left / {pots(8)} / foul 5q 0",
        {"fouls": ["5q"], "winner": 1, "points": [7, 10], "frames": [0, 1]},
    ),
    "4d a spot is a solid": (f"{SOLIDS}, pot 9 side-left / choose spot", {"groups": ["solid", "stripe"]}),
    "4d both groups ask": ("hit 1, pot 1 foot-left, pot 9 side-left", {"waiting_for": "group", "groups": OPEN}),
    "4d both groups later": (
        f"{DRY} / hit 1, pot 1 foot-left, pot 9 side-left / choose spots",
        {"turn": 1, "groups": ["stripe", "solid"], "waiting_for": None},
    ),
    "4d the next hit chooses": ("hit 1, pot 1 foot-left, pot 9 side-left / hit 10", {"groups": ["stripe", "solid"]}),
    "4d hit one, pot the other": (
        f"{DRY} / hit 1, pot 9 side-left",
        {"verdict": "legal", "groups": ["solid", "stripe"]},
    ),
    "4e open until a pot": (f"{DRY} / hit 1 / hit 9", {"verdict": "legal", "groups": OPEN, "turn": 1}),
    "4e a free shot's pot decides": (f"{DRY} / miss / hit 8, pot 9 side-left", {"groups": ["stripe", "solid"]}),
    "4f one group on a foul break": ("hit 1, pot 9 side-left, off cue", PENALTY | {"groups": ["stripe", "solid"]}),
    "4f both leave it open": ("hit 1, pot 1 side-left, pot 9 side-left, off 3", {"groups": OPEN, "waiting_for": None}),
    "4f later fouls decide nothing": (f"{DRY} / hit 1, pot 1 side-left, pot cue foot-left", {"groups": OPEN}),
    "4g the black alone": ("hit 1, pot 8 side-left", {"verdict": "legal", "winner": 0, "points": [10, 0]}),
    "4g with any foul": ("hit 1, pot 8 side-left, off 3", {"fouls": ["5g"], "winner": 1}),
    "4h a pot keeps the table": (f"{SOLIDS} / {pots(2)}", {"turn": 0, "points": [2, 0]}),
    "4h no cushion is needed": (f"{SOLIDS} / hit 2", {"verdict": "legal", "turn": 1, "visits": 1}),
    "4i a combination": (f"{SOLIDS} / hit 2, hit 9, pot 3 side-left", {"verdict": "legal", "turn": 0}),
    "5a": (f"{SOLIDS} / hit 2, pot cue head-left", PENALTY | {"fouls": ["5a"], "must_place": True}),
    "5b": (f"{SOLIDS} / hit 9, hit 2", PENALTY | {"fouls": ["5b"], "must_place": False}),
    "5b on the black": (f"{ON_BLACK} / hit 9", {"fouls": ["5b"]}),
    "5c": (f"{SOLIDS} / cushion cue", PENALTY | {"fouls": ["5c"]}),
    "5e": (f"{SOLIDS} / hit 8", PENALTY | {"fouls": ["5e"]}),
    "5e on an open table": (f"{DRY} / hit 8", {"fouls": ["5e"]}),
    "5e in a position set by hand": ("balls 1 9 8 / turn 0 solid / hit 8", {"fouls": ["5e"]}),
    "5f": (f"{SOLIDS} / hit 2, pot 2 side-left, pot 9 side-left", PENALTY | {"fouls": ["5f"], "points": [2, 1]}),
    "5g the white": (f"{SOLIDS} / hit 2, off cue", PENALTY | {"fouls": ["5g"], "must_place": True}),
    "5g a ball comes back": (f"{SOLIDS} / hit 2, off 2 / hit 2", {"verdict": "legal", "points": [1, 0]}),
    "5g the black is no loss": (f"{ON_BLACK} / hit 8, off 8", PENALTY | {"fouls": ["5g"]}),
    "5k names the player": (f"{SOLIDS} / foul 5k 1", {"shooter": 1, "turn": 0, "visits": 2, "free_shot": True}),
    "5l within a stroke": (f"{SOLIDS} / hit 9, foul 5l", {"fouls": ["5b", "5l"]}),
    "5o another pocket": (
        f"{ON_BLACK} / call foot-left / {pots(8)}",
        {"fouls": ["5o"], "winner": 1, "points": [7, 10]},
    ),
    "5o none on record": (f"{ON_BLACK} / {pots(8)}", {"verdict": "review", "waiting_for": "nomination"}),
    "5o it was spoken": (f"{ON_BLACK} / {pots(8)} / choose yes", {"verdict": "legal", "winner": 0}),
    "5o the pocket named late": (f"{ON_BLACK} / {pots(8)} / call side-left", {"winner": 0}),
    "5o another named late": (f"{ON_BLACK} / {pots(8)} / choose foot-left", {"winner": 1}),
    "5o none was made": (f"{ON_BLACK} / {pots(8)} / choose no", {"fouls": ["5o"], "winner": 1}),
    "5o called by the referee": (f"{ON_BLACK} / {pots(8)} / foul 5o", {"fouls": ["5o"], "winner": 1}),
    "5o unanswered at the rack": (f"{ON_BLACK} / {pots(8)} / rack", {"verdict": "review", "frames": [1, 0]}),
    "5o is the player's own": (f"{ON_BLACK} / hit 8 / call side-left / hit 9 / {pots(8)}", {"verdict": "review"}),
    "5r": (f"{SOLIDS} / touching 2 / hit 2", PENALTY | {"fouls": ["5r"]}),
    "6a in hand for one stroke": (f"{FREE} / hit 9", {"in_hand": None, "free_shot": False}),
    "6b any ball is on": (f"{FREE} / hit 8", {"verdict": "legal", "turn": 1, "visits": 1}),
    "6b for the first stroke only": (f"{FREE} / {pots(2)} / hit 3", {"fouls": ["5b"], "turn": 0}),
    "6b it must hit a ball": (f"{FREE} / miss", {"fouls": ["5c"], "turn": 0, "visits": 2}),
    "6b the second miss ends it": (f"{FREE} / hit 9 / {pots(9)} / hit 10", {"turn": 0, "visits": 1}),
    "6b not the black": (f"{FREE} / {pots(8)}", {"fouls": ["7a"], "winner": 0}),
    "6d two visits on the black": (f"{ON_BLACK} / hit 8 / miss / hit 8", {"turn": 0, "visits": 1}),
    "6d a free shot may win": (
        f"{ON_BLACK} / hit 8 / miss / call side-left / hit 9, pot 9 foot-left, pot 8 side-left",
        {"winner": 0},
    ),
    "6e": (f"{BOTH_ON_BLACK} / hit 8, off 8", {"winner": 0, "points": [10, 7]}),
    "6e a called foul": (f"{BOTH_ON_BLACK} / foul 5h", {"winner": 0}),
    "6e from the stroke's start": (
        f"{ON_BLACK} / hit 8 / {pots(9, 10, 11, 12, 13, 14)} / hit 15, pot 15 side-left, pot cue head-left",
        {"winner": None, "turn": 0, "visits": 2},
    ),
    "7a": (f"{SOLIDS} / hit 2, pot 8 side-left", {"fouls": ["7a"], "winner": 1, "points": [1, 10]}),
    "7a with the last ball": (f"{SOLIDS} / {pots(2, 3, 4, 5, 6, 7)}, pot 8 foot-left", {"winner": 1}),
    "7a on an open table": (f"{DRY} / hit 2, pot 2 side-left, pot 8 side-left", {"winner": 0, "points": [10, 0]}),
    "7b": (f"{ON_BLACK} / {pots(8)}, pot cue foot-left", {"fouls": ["5a", "7b"], "winner": 1}),
    "7b any foul": (f"{ON_BLACK} / call side-left / {pots(8)}, pot 9 foot-left", {"fouls": ["5f"], "winner": 1}),
    "7c": (f"{SOLIDS} / foul 7c", {"winner": 1}),
    "7d": ("hit 1, pot 8 side-left, pot 1 side-left", {"fouls": ["7d"], "winner": 1, "points": [0, 10]}),
    "7d the white too": ("hit 1, pot 8 side-left, pot cue side-left", {"fouls": ["5a", "7d"], "winner": 1}),
    "8c asks": (f"{SOLIDS} / hit 2 / drop 2 side-left", {"waiting_for": "control"}),
    "8c the shooter's pot": (f"{SOLIDS} / hit 2 / drop 2 side-left / choose 0", {"turn": 0, "points": [2, 0]}),
    "8c the incoming player's foul": (
        f"{SOLIDS} / hit 2 / drop 2 side-left / choose 1",
        {"shooter": 1, "fouls": ["5f"], "turn": 0, "visits": 2},
    ),
    "8c gives a visit back": (f"{FREE} / hit 9 / drop 9 side-left / choose 1", {"turn": 1, "visits": 2}),
    "8c keeps a free shot": (f"{FREE} / drop 9 side-left / choose 1", {"free_shot": True, "points": [1, 1]}),
    "8c decides groups": (f"{DRY} / drop 9 side-left / choose 1", {"turn": 1, "groups": ["solid", "stripe"]}),
    "8c the black": (f"{SOLIDS} / hit 2 / drop 8 side-left / choose 1", {"fouls": ["7a"], "winner": 0}),
    "8c the black when on it": (f"{ON_BLACK} / call side-left / drop 8 side-left / choose 0", {"winner": 0}),
    "8c the white": (f"{SOLIDS} / drop cue side-left / choose 0", PENALTY | {"must_place": True}),
    "8c unanswered is no foul": (f"{SOLIDS} / hit 2 / drop 9 side-left / hit 10", {"shooter": 1, "verdict": "legal"}),
    "8e deemed played": (f"{SOLIDS} / touching 2 / hit 9", {"verdict": "legal"}),
    "8e the opponent's ball": (f"{SOLIDS} / touching 9 / miss", {"fouls": ["5c"]}),
    "8e away from it to an own ball": (f"{SOLIDS} / touching 9 / hit 2", {"verdict": "legal"}),
    "8e an open table": (f"{DRY} / touching 9 / miss", {"verdict": "legal"}),
    "8e not the black": (f"{DRY} / touching 8 / miss", {"fouls": ["5c"]}),
    "8e a free shot": (f"{FREE} / touching 8 / miss", {"verdict": "legal", "visits": 1}),
    "8e lasts one stroke": (f"{DRY} / touching 9 / miss / miss", {"fouls": ["5c"]}),
    "8f changed": (f"{ON_BLACK} / call foot-left / call 8 side-left / {pots(8)}", {"winner": 0}),
    "8f stands": (f"{ON_BLACK} / call side-left / hit 8 / hit 9 / {pots(8)}", {"verdict": "legal", "winner": 0}),
    "9": (f"hit 1 / {SOLIDS} / stalemate", {"turn": 0, "groups": OPEN, "visits": 1, "frames": [0, 0]}),
}


@pytest.mark.parametrize(("script", "expected"), CASES.values(), ids=CASES)
def test_clause(script, expected):
    check("pub", script, **expected)


@pytest.mark.parametrize("clause", [*(f"5{letter}" for letter in "abcdefghijklmnopqr"), "1", "10", "other"])
def test_a_person_can_enter_every_foul(clause):
    check("pub", f"{SOLIDS} / foul {clause}", fouls=[clause], must_place=clause == "5a", **PENALTY)


@pytest.mark.parametrize(
    ("setting", "script", "expected"),
    [
        ("foul-break=two-visits", f"hit 1 / {SOLIDS}", {"turn": 1, "visits": 2}),
        ("foul-break=break-only", f"hit 1 / {DRY}", {"turn": 0}),
        ("foul-pots=never", f"{SOLIDS}, off cue", {"groups": OPEN}),
        ("foul-pots=always", f"{DRY} / {SOLIDS}, off cue", {"groups": ["stripe", "solid"]}),
        ("ball-off=black-loses", f"{SOLIDS} / hit 2, off 8", {"winner": 1}),
        ("ball-off=no-foul", f"{SOLIDS} / hit 2, off 2", {"verdict": "legal", "turn": 1}),
        ("nominate=no", f"{ON_BLACK} / call foot-left / {pots(8)}", {"winner": 0}),
        ("two-visits=no-carry", f"{FREE} / {pots(9)}", {"turn": 1, "visits": 1}),
        ("two-visits=one-visit", FREE, {"turn": 1, "visits": 1}),
        ("free-shot=no", f"{FREE} / hit 2", {"fouls": ["5b"]}),
        ("foul-on-black=two-visits", f"{BOTH_ON_BLACK} / miss", {"winner": None, "visits": 2}),
    ],
)
def test_each_house_rule_changes_the_default(setting, script, expected):
    check("pub", script, setting, **expected)
    usual = result(play("pub", script))
    assert {name: usual[name] for name in expected} != expected


def test_a_foul_is_told_in_a_players_words():
    match = play("pub", "hit red-1, pot red-1 foot-left / hit yellow-1")
    assert match.records[-1].ruling.fouls[0].text == "Hit a yellow before a red"


def test_no_stroke_follows_a_black_that_awaits_its_nomination():
    with pytest.raises(InputError, match="line 9: The frame has ended"):
        play("pub", f"{ON_BLACK} / {pots(8)} / hit 9")
