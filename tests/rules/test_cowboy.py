"""Cowboy pool's phases, innings and settings."""

import pytest

from tests.rules.playing import check

ELEVEN = "hit 3, hit 1, hit 5, pot 1 head-left, pot 3 foot-left, pot 5 side-left"
CAROM, DOUBLE_CAROM, ROUND = "hit 1, hit 3", "hit 1, hit 3, hit 5", "hit 1, cushion 1 / hit 1, cushion 1"
AT_88 = " / ".join([ELEVEN] * 8)
AT_90 = f"{AT_88} / {DOUBLE_CAROM}"
AT_100 = " / ".join([AT_90, *[DOUBLE_CAROM] * 5])
BANKED_100 = f"{AT_100} / {ROUND}"
IN_OFF = "hit 1, pot cue head-left"

CASES = {
    "the opening is from the kitchen": ("", {"in_hand": "kitchen", "must_place": True}),
    "the opening must hit the 3": ("hit 1, hit 3", {"fouls": ["opening"], "waiting_for": "opening", "points": [0, 0]}),
    "the opponent opens": ("hit 1 / choose open", {"turn": 1, "in_hand": "kitchen"}),
    "and must hit the 3 too": ("hit 1 / choose open / hit 5", {"fouls": ["opening"], "turn": 0}),
    "or says so in other words": ("hit 1 / choose play", {"turn": 1, "waiting_for": None}),
    "or has it replayed": ("hit 1 / choose replay / hit 3, pot 3 foot-left", {"turn": 0, "points": [3, 0]}),
    "a scratch off the 3 is an ordinary foul": ("hit 3, pot cue foot-left / hit 1", {"verdict": "legal"}),
    "a carom": ("hit 3, hit 1", {"points": [1, 0], "turn": 0}),
    "on all three": ("hit 3, hit 1, hit 5", {"points": [2, 0]}),
    "one ball twice is none": ("hit 3, cushion cue, hit 3", {"points": [0, 0], "turn": 1}),
    "a ball potted by another": ("hit 3, pot 5 side-left", {"points": [5, 0]}),
    "a miss banks": ("hit 3, hit 1 / hit 1", {"verdict": "legal", "points": [1, 0], "turn": 1}),
    "no contact wipes": ("hit 3, hit 1 / miss", {"fouls": ["no-contact"], "points": [0, 0], "in_hand": None}),
    "the white off wipes": (f"{ELEVEN} / hit 1, off cue", {"points": [0, 0], "in_hand": "kitchen", "must_place": True}),
    "a ball off is no foul and no score": ("hit 3, off 3", {"verdict": "legal", "points": [0, 0], "turn": 1}),
    "its carom still counts": ("hit 3, hit 5, off 5 / hit 5, hit 1", {"points": [2, 0]}),
    "passing 90": (f"{AT_88} / hit 3, pot 3 foot-left", {"fouls": ["overshoot"], "points": [0, 0], "turn": 1}),
    "90 by a pot": (f"{AT_88} / {CAROM} / hit 1, pot 1 head-left", {"points": [90, 0], "turn": 0}),
    "after 90 a pot is nothing": (
        f"{AT_90} / hit 5, pot 5 side-left",
        {"verdict": "legal", "points": [90, 0], "turn": 1},
    ),
    "but its carom counts": (f"{AT_90} / {ELEVEN}", {"points": [92, 0], "turn": 0}),
    "passing 100": (
        " / ".join([AT_90, ROUND, CAROM, *[DOUBLE_CAROM] * 5]),
        {"fouls": ["overshoot"], "points": [90, 0]},
    ),
    "a wiped inning turns the phase back": (
        f"{AT_88} / {ROUND} / {DOUBLE_CAROM} / miss / hit 1 / hit 1, pot 1 head-left",
        {"points": [89, 0]},
    ),
    "at 100 the 3 is a foul": (f"{BANKED_100} / hit 1, hit 3", {"fouls": ["last-point"], "points": [100, 0]}),
    "and so is going in off it": (f"{AT_100} / hit 3, pot cue head-left", {"fouls": ["scratch", "last-point"]}),
    "the 1 alone is a miss": (f"{AT_100} / hit 1", {"verdict": "legal", "points": [100, 0], "turn": 1}),
    "straight in is a scratch": (f"{AT_100} / pot cue head-left", {"fouls": ["no-contact", "scratch"]}),
    "in off the 1": (f"{BANKED_100} / {IN_OFF}", {"verdict": "legal", "winner": 0, "points": [101, 0]}),
    "a called foul wipes": (f"{ELEVEN} / foul touched", {"points": [0, 0], "turn": 1}),
    "the waiting player's foul does not": (f"{ELEVEN} / foul other 1", {"points": [11, 0], "turn": 0}),
    "three fouls are nothing": ("hit 3 / miss / hit 1 / miss / hit 1 / miss", {"winner": None}),
}


@pytest.mark.parametrize(("script", "expected"), CASES.values(), ids=CASES)
def test_reading(script, expected):
    check("cowboy", script, **expected)


@pytest.mark.parametrize(
    ("settings", "script", "expected"),
    [
        ("players=3", "hit 3 / hit 1 / hit 5, pot 5 side-left / hit 1", {"turn": 0, "points": [0, 0, 5]}),
        ("players=3", "hit 3 / concede / hit 1 / hit 1", {"turn": 2, "winner": None}),
        ("players=3", "hit 3, hit 1 / concede 2 / concede 1", {"winner": 0}),
        ("pot-after-90=foul", f"{AT_90} / {ELEVEN}", {"fouls": ["late-pot"]}),
        ("call-pocket=yes", f"{AT_100} / call head-left / {IN_OFF}", {"winner": 0}),
        (
            "call-pocket=yes",
            f"{AT_100} / call foot-left / {IN_OFF}",
            {"fouls": ["called-pocket"], "in_hand": "kitchen"},
        ),
        ("call-pocket=yes", f"{AT_100} / {IN_OFF}", {"verdict": "review", "winner": None}),
        ("cushion=yes", "cushion cue, hit 3", {"fouls": ["cushion"]}),
        ("cushion=yes", "hit 3, hit 1 / hit 1, cushion 1", {"verdict": "legal", "points": [1, 0]}),
        ("three-fouls=yes", "hit 3 / miss / hit 1 / miss / hit 1 / miss", {"winner": 0}),
        ("three-fouls=yes", "hit 3 / miss / hit 1 / miss / hit 1 / hit 1 / hit 1 / miss", {"winner": None}),
    ],
)
def test_setting(settings, script, expected):
    check("cowboy", script, settings, **expected)
