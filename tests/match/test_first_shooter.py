"""A video that starts in the middle of a frame, with and without a word on what its first shooter was on."""

import pytest

from tests.match.seeing import TABLE, shot
from tests.support.offline import rule_video
from vision_ref.domain.errors import InputError
from vision_ref.match.config import make_config
from vision_ref.match.inference.first_shooter import read_on
from vision_ref.match.match import Match

UP = ["red-1", "red-2", "yellow-1", "yellow-2", "black"]


def rulings(on, *lines, rules="pub", up=UP, **options):
    config = make_config(rules)
    words = [read_on(config, on), *[read_on(config, None)] * len(lines)]
    shots = [shot(Match(config), line, ids=up, on=word, **options) for line, word in zip(lines, words, strict=False)]
    return rule_video(config, shots, TABLE)


@pytest.mark.parametrize(
    ("on", "line", "up", "verdict"),
    [
        ("yellow", "hit yellow-1", UP, "legal"),
        (" Reds", "hit yellow-1", UP, "foul"),
        ("red-2", "hit yellow-1", UP, "foul"),
        ("open", "hit yellow-1", UP, "legal"),
        ("open", "hit black", UP, "foul"),
        ("black", "hit black", UP[1:], "legal"),
        ("black", "hit yellow-1", UP[2:], "foul"),
    ],
)
def test_a_persons_word_settles_the_first_shot(on, line, up, verdict):
    assert rulings(on, line, up=up)[0]["verdict"] == verdict


def test_the_word_holds_for_the_shots_that_follow():
    first, second = rulings("yellow", "hit yellow-1", "hit yellow-2")
    assert (first["state"]["groups"], second["shooter"], second["verdict"]) == (["yellow", "red"], 1, "foul")


@pytest.mark.parametrize(("on", "verdict"), [("3", "review"), ("5", "legal"), (None, "legal")])
def test_in_nine_ball_the_lowest_ball_may_be_out_of_sight(on, verdict):
    assert rulings(on, "hit 5, cushion 5", rules="wpa-9", up=["5", "9"])[0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("line", "up", "words"),
    [
        ("hit yellow-1", UP, "Hit a yellow first: fair if on yellows, a foul if on reds."),
        ("hit red-1, pot red-1 foot-left", UP, "Hit a red first: fair if on reds, a foul if on yellows."),
        ("hit yellow-1", UP[2:], "Hit a yellow first: fair if on yellows, a foul if on the black."),
        ("hit black", UP, "Hit the black first: fair if it was a free shot, a foul if on reds or on yellows."),
    ],
)
def test_with_no_word_the_answer_is_what_follows_in_each_case(line, up, words):
    [ruling] = rulings(None, line, up=up)
    assert (ruling["verdict"], ruling["note"]) == ("review", f"{words} Nobody has said which.")


def test_later_play_does_not_make_it_plainly_fair():
    first, *_, last = rulings(None, *["hit yellow-1", "hit red-1"] * 4)
    assert (first["verdict"], last["verdict"]) == ("review", "legal")


def test_what_holds_in_every_case_is_called():
    assert rulings(None, "hit red-1, pot cue foot-left")[0]["verdict"] == "foul"


@pytest.mark.parametrize("on", [None, "red"])
def test_a_break_needs_no_word(on):
    [ruling] = rulings(on, "hit yellow-1, pot yellow-2 foot-left", up=make_config().game.object_balls, is_break=True)
    assert ruling["verdict"] == "legal" and ruling["state"]["groups"][0] != "red"


@pytest.mark.parametrize(("rules", "on"), [("pub", "stripe"), ("pub", ""), ("wpa-9", "red"), ("wpa-9", "12")])
def test_what_nobody_can_be_on_is_refused(rules, on):
    with pytest.raises(InputError, match="give"):
        read_on(make_config(rules), on)


COLOURS = ["yellow", "green", "brown", "blue", "pink", "black"]


@pytest.mark.parametrize(
    ("on", "up", "verdict"),
    [
        ("red", ["red-1", *COLOURS], "foul"),
        ("colour", ["red-1", *COLOURS], "legal"),
        ("blue", ["red-1", *COLOURS], "foul"),
        ("pink", COLOURS[3:], "legal"),
        ("blue", COLOURS[3:], "foul"),
    ],
)
def test_at_snooker_the_word_is_a_red_a_colour_or_its_name(on, up, verdict):
    assert rulings(on, "hit pink", rules="snooker", up=up)[0]["verdict"] == verdict


def test_at_snooker_a_red_is_fair_only_if_one_was_due():
    [ruling] = rulings(None, "hit red-1", rules="snooker", up=["red-1", *COLOURS])
    assert ruling["note"].startswith("Hit a red first: fair if on a red, a foul if on a colour.")
