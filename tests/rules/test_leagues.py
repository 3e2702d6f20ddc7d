"""The four league books, row by row."""

import pytest

from tests.rules.playing import check, play, pots
from vision_ref.domain.errors import InputError

OPEN = [None, None]
FOUR = "hit 1, cushion 2, cushion 3, cushion 4, cushion 5"
THREE_PAST = "cross 2, cross 3, cross 4"
POTTING = "hit 1, pot 1 foot-left, cross 2, cross 3"  # a fair break in every book; player 0 goes on
SOLIDS = f"{POTTING} / {pots(2)}"
ON_BLACK = f"{SOLIDS} / {pots(3, 4, 5, 6, 7)}"
LAST_WITH_BLACK = f"{ON_BLACK}, pot 8 foot-left"
IN_HAND = {"verdict": "foul", "turn": 1, "in_hand": "anywhere", "visits": 1, "free_shot": False}
FREE_SHOT = {"verdict": "foul", "turn": 1, "in_hand": "baulk", "visits": 1, "free_shot": True}

WPA_8 = {
    "four to a cushion": (FOUR, {"verdict": "legal", "turn": 1, "waiting_for": None}),
    "three is too few": ("hit 1, cushion 2, cushion 3, cushion 4", {"waiting_for": "break", "turn": 1}),
    "take the table": ("hit 1 / choose take table", {"turn": 1, "in_hand": None}),
    "re-break": ("hit 1 / choose re-break", {"turn": 1, "in_hand": "kitchen", "must_place": True}),
    "have it re-broken": ("hit 1 / choose pass", {"turn": 0, "must_place": True}),
    "a scratch on the break": (f"{FOUR}, pot cue side-left", {"fouls": ["3.1"], "in_hand": "kitchen", "turn": 1}),
    "another foul on the break": (f"{FOUR}, off 9", {"in_hand": "kitchen", "must_place": False}),
    "saying so changes nothing": (f"{FOUR}, off 9 / choose as it lies", {"turn": 1, "waiting_for": None}),
    "the 8 on the break": ("hit 1, pot 8 side-left", {"verdict": "legal", "turn": 0, "waiting_for": "break"}),
    "spotted": (f"hit 1, pot 8 side-left / choose spot / {pots(1)}", {"winner": None, "turn": 0}),
    "or broken again": ("hit 1, pot 8 side-left / choose rerack", {"turn": 0, "must_place": True}),
    "on a foul the opponent chooses": (
        "hit 1, pot 8 side-left, pot cue side-left / choose spot",
        {"turn": 1, "in_hand": "kitchen", "winner": None},
    ),
    "the 8 off on the break is spotted": (f"{FOUR}, off 8", {"verdict": "foul", "winner": None}),
    "a pot decides": (SOLIDS, {"groups": ["solid", "stripe"]}),
    "the called ball decides": (
        f"{POTTING} / call 9 foot-left / {pots(2)}, pot 9 foot-left",
        {"groups": ["stripe", "solid"], "turn": 0},
    ),
    "a call binds": (f"{POTTING} / call 2 foot-left / {pots(2)}", {"verdict": "legal", "groups": OPEN, "turn": 1}),
    "for one stroke": (f"{POTTING} / call 2 side-left / {pots(2, 3)}", {"turn": 0}),
    "a safety": (f"{SOLIDS} / safety / {pots(3)}", {"verdict": "legal", "turn": 1}),
    "the 8 first on an open table": (f"{POTTING} / hit 8, cushion 8", IN_HAND | {"fouls": ["3.2"]}),
    "a cleared group may be claimed": (
        "hit 1, " + ", ".join(f"pot {ball} side-left" for ball in range(1, 8)) + f" / {pots(8)}",
        {"winner": 0},
    ),
    "the wrong ball": (f"{SOLIDS} / hit 9, cushion 9", IN_HAND | {"fouls": ["3.2"]}),
    "a cushion before is not after": (f"{SOLIDS} / cushion cue, hit 3", IN_HAND | {"fouls": ["3.3"]}),
    "playing away is no hit": (f"{SOLIDS} / touching 3 / cushion cue", {"verdict": "foul"}),
    "a frozen ball may be played into": (f"{SOLIDS} / touching 3 / hit 3, cushion 3", {"verdict": "legal"}),
    "an opponent's ball": (f"{SOLIDS} / hit 3, pot 9 side-left", {"verdict": "legal", "turn": 1, "in_hand": None}),
    "a ball off stays off": (f"{SOLIDS} / {pots(3, 4, 5, 6)} / hit 7, off 7 / miss / {pots(8)}", {"winner": 0}),
    "the 8 wins uncalled": (f"{ON_BLACK} / {pots(8)}", {"winner": 0}),
    "the 8 early": (LAST_WITH_BLACK, {"fouls": ["4.8"], "winner": 1}),
    "the 8 on a foul": (f"{ON_BLACK} / {pots(8)}, pot cue foot-left", {"winner": 1}),
    "the 8 in another pocket": (f"{ON_BLACK} / call 8 foot-left / {pots(8)}", {"winner": 1}),
    "the 8 on a safety": (f"{ON_BLACK} / safety / {pots(8)}", {"winner": 1}),
    "the 8 off": (f"{SOLIDS} / hit 3, off 8", {"winner": 1}),
    "a scratch on the 8 is no loss": (f"{ON_BLACK} / hit 8, pot cue foot-left", IN_HAND | {"winner": None}),
    "a ball that drops is put back": (f"{SOLIDS} / drop 3 side-left / {pots(3)}", {"verdict": "legal"}),
}
WPA_9 = {
    "the 1 first": (f"hit 2, {FOUR}, {THREE_PAST}", IN_HAND | {"fouls": ["3.2"]}),
    "four to a cushion": (f"hit 1, cushion 2, {THREE_PAST}", IN_HAND | {"fouls": ["5.3b"]}),
    "three past the string": (f"{FOUR}, cross 2, cross 3", {"verdict": "legal", "waiting_for": "break", "turn": 1}),
    "a ball counts once": ("hit 1, cross 1, pot 1 head-left, cross 2", {"waiting_for": "break"}),
    "handed back": (f"{FOUR} / choose hand back / push-out / miss", {"shooter": 0, "verdict": "legal"}),
    "the 9 on a fair break": (f"{POTTING}, pot 9 side-left", {"winner": 0}),
    "the 9 on a short break": ("hit 1, pot 9 side-left / choose accept / hit 1, pot 9 side-left", {"winner": 1}),
    "the 9 on a foul": (f"{POTTING} / hit 3, pot 9 side-left / hit 2, pot 9 side-left", {"winner": 1}),
    "the 9 off": (f"{POTTING} / hit 2, off 9, off 2 / hit 3, pot 9 side-left", {"winner": 1}),
    "any pot goes on": (f"{POTTING} / hit 2, pot 8 side-left", {"verdict": "legal", "turn": 0}),
    "the 8 comes after the 7": (f"{POTTING} / {pots(2, 3, 4, 5, 6, 7)} / hit 9, cushion 9", {"fouls": ["3.2"]}),
    "no cushion": (f"{POTTING} / hit 2", IN_HAND | {"fouls": ["3.3"]}),
    "a push-out": (f"{POTTING} / push-out / miss", {"verdict": "legal", "waiting_for": "push-out", "turn": 1}),
    "passed back": (f"{POTTING} / push-out / {pots(9)} / choose pass", {"turn": 0, "winner": None}),
    "or played": (f"{FOUR}, {THREE_PAST} / push-out / miss / choose play", {"turn": 0}),
    "by oneself": (f"{FOUR}, {THREE_PAST} / push-out / miss / choose me", {"turn": 0, "waiting_for": None}),
    "a foul called on the winning 9": (
        "hit 1, pot 9 side-left, cross 2, cross 3 / foul 3.7",
        {"winner": None, "turn": 1},
    ),
    "a scratch on it": (f"{POTTING} / push-out / pot cue side-left", IN_HAND | {"waiting_for": None}),
    "a warning at two": (
        f"{POTTING} / miss / hit 2, cushion 2 / miss",
        {"note": "Warning: that is two fouls running, and a third loses."},
    ),
    "three fouls": (f"{POTTING} / miss / miss / miss / miss / foul 3.4", {"winner": 1}),
    "not running": (f"{POTTING} / miss / miss / miss / miss / {pots(2)} / miss", {"winner": None}),
}
BLACKBALL = {
    "two past the middle": ("hit 1, cross 2, cross 8", {"verdict": "legal", "turn": 1}),
    "one is a foul": ("hit 1, cross 2, cross cue", FREE_SHOT | {"fouls": ["4b"], "waiting_for": "break"}),
    "a re-rack": ("hit 1 / choose re-rack / hit 1, cross 2, cross 3", {"turn": 1, "free_shot": False}),
    "an in-off on the break": (f"{POTTING}, pot cue side-left", FREE_SHOT | {"must_place": True, "groups": OPEN}),
    "the black on the break": (
        "hit 1, pot 8 side-left, pot cue side-left",
        {"turn": 0, "winner": None, "must_place": True},
    ),
    "the break decides nothing": (POTTING, {"groups": OPEN, "turn": 0}),
    "nor a free shot": (f"{POTTING} / miss / {pots(9)}", {"groups": OPEN, "turn": 1}),
    "nor two colours": (f"{SOLIDS}, pot 9 side-left", {"groups": OPEN, "turn": 0}),
    "nor a foul": (f"{SOLIDS}, pot cue side-left", {"groups": OPEN}),
    "the colour potted": (f"{POTTING} / hit 2, pot 9 side-left", {"groups": ["stripe", "solid"]}),
    "no cushion": (f"{SOLIDS} / hit 3", FREE_SHOT | {"fouls": ["5d"]}),
    "out of a snooker": (f"{SOLIDS} / snookered / cushion cue, hit 3", {"verdict": "legal"}),
    "away from a touching ball": (f"{SOLIDS} / touching 3 / cushion cue", {"verdict": "legal"}),
    "a combination": (f"{SOLIDS} / {pots(3)}, pot 9 side-left", {"verdict": "legal", "turn": 0}),
    "an opponent's ball alone": (f"{SOLIDS} / hit 3, pot 9 side-left", FREE_SHOT | {"fouls": ["5c"]}),
    "a free shot may pot it": (f"{SOLIDS} / miss / {pots(3)}", {"verdict": "legal", "turn": 1}),
    "then one visit": (f"{SOLIDS} / miss / {pots(3)} / hit 9, cushion 9", {"turn": 0}),
    "a ball off is spotted": (f"{SOLIDS} / hit 3, off 8 / hit 8, cushion 8", {"verdict": "legal", "winner": None}),
    "the black early": (f"{SOLIDS} / hit 3, pot 8 side-left", {"winner": 1}),
    "the black on a foul": (f"{ON_BLACK} / {pots(8)}, off cue", {"winner": 1}),
    "the last ball with the black": (LAST_WITH_BLACK, {"winner": 0}),
    "the black with an opponent's ball": (f"{ON_BLACK} / {pots(8)}, pot 9 side-left", {"winner": 0}),
}
INTERNATIONAL = {
    "three points": (POTTING, {"verdict": "legal", "turn": 0, "groups": OPEN}),
    "two are too few": ("hit 1, pot 1 side-left, cross 2", {"waiting_for": "break", "turn": 1}),
    "the opponent breaks": (f"hit 1, pot 1 side-left / choose break / {POTTING}", {"turn": 1}),
    "or the same player": ("hit 1 / choose 0", {"turn": 0, "in_hand": "baulk"}),
    "an in-off on the break": (f"{POTTING}, pot cue side-left", IN_HAND | {"in_hand": "baulk", "fouls": ["4j"]}),
    "the white off on the break": (f"{POTTING}, off cue", IN_HAND),
    "the black alone on the break": ("hit 1, pot 8 side-left, cross 2, cross 3", {"turn": 1, "winner": None}),
    "with a colour": (f"{POTTING}, pot 8 side-left / hit 2, pot 8 side-left", {"shooter": 0, "winner": 1}),
    "both colours": (f"{POTTING} / hit 9, pot 2 side-left, pot 9 side-left", {"groups": ["stripe", "solid"]}),
    "no cushion": (f"{SOLIDS} / hit 3", IN_HAND | {"fouls": ["6p"]}),
    "a combination": (f"{SOLIDS} / {pots(3)}, pot 9 side-left", {"verdict": "legal", "turn": 0}),
    "an opponent's ball alone": (f"{SOLIDS} / hit 3, pot 9 side-left", {"verdict": "legal", "turn": 1}),
    "a ball off is spotted": (f"{SOLIDS} / hit 3, off 3 / miss / {pots(3)}", {"verdict": "legal"}),
    "the black needs its own stroke": (LAST_WITH_BLACK, {"winner": 1}),
    "the black": (f"{ON_BLACK} / {pots(8)}", {"winner": 0}),
    "the black on a foul": (f"{ON_BLACK} / hit 9, pot 8 side-left", {"winner": 1}),
    "a clause that the list lacks": (f"{SOLIDS} / foul 6k", IN_HAND),
}
BOOKS = {"wpa-8": WPA_8, "wpa-9": WPA_9, "blackball": BLACKBALL, "international": INTERNATIONAL}


@pytest.mark.parametrize(("rules", "case"), [(rules, case) for rules, cases in BOOKS.items() for case in cases])
def test_reading(rules, case):
    script, expected = BOOKS[rules][case]
    check(rules, script, **expected)


def test_required_calls():
    check("wpa-8", SOLIDS, "calls=required", groups=OPEN, turn=1)


def test_nine_ball_without_its_tournament_rules():
    check("wpa-9", FOUR, "three-ball=no", waiting_for=None)
    check("wpa-9", " / ".join(["miss"] * 6), "three-fouls=no", winner=None)


@pytest.mark.parametrize("script", ["", f"{POTTING} / {pots(2)}", "miss", f"{FOUR} / choose accept"])
def test_a_push_out_only_follows_a_fair_break(script):
    with pytest.raises(InputError, match="push-out"):
        play("wpa-9", f"{script} / push-out")
