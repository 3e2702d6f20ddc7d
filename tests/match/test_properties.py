"""Random matches in every rule set."""

import contextlib
import json
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.match.seeing import TABLE, shot, spread
from tests.support.offline import rule_video
from vision_ref.domain.balls import SNOOKER_COLOURS
from vision_ref.domain.errors import InputError
from vision_ref.domain.observations import Dropped, Racked, Unseen
from vision_ref.domain.shots import Concern, ConcernKind, Shot
from vision_ref.domain.table import Pocket
from vision_ref.match.config import make_config
from vision_ref.match.entries import AddShot, CorrectShot, Overrule, StrikeOut, ToPlay, Undo, Uphold
from vision_ref.match.match import Match
from vision_ref.match.scoring.plays import Choose, Rack, Stroke
from vision_ref.match.text.notation import FORMS, read_play, write_match, write_play
from vision_ref.match.text.script import judge_script
from vision_ref.match.text.sheet import player_sheets, shot_rows
from vision_ref.match.text.views import scoreboard_document
from vision_ref.rules.catalogue import GAMES
from vision_ref.store.schema.changes import change_document, config_document, read_change, read_config

POCKETS = list(Pocket)
every_game = pytest.mark.parametrize("rules", GAMES)
seeds = given(st.integers(0, 2**32).map(Random))


def any_config(rules, rng):
    game = GAMES[rules]
    house = [
        f"{s.name}={rng.choice(s.choices or [s.limits[0], s.limits[0] + 1])}"
        for s in game.settings
        if rng.random() < 0.3
    ]
    return make_config(rules, house, rng.choice(game.ball_sets), race_to=rng.choice([None, 2]))


def any_stroke(match, rng, balls=None):
    """Mostly fair, so that frames get to their ends."""
    frame = match.history.frame
    balls = list(balls or frame.balls or match.config.game.object_balls)
    on = [ball for ball in balls if ball in frame.balls and match.config.game.is_on(frame, ball)]
    first = rng.choice(on if on and rng.random() < 0.85 else balls)
    events = [
        f"hit {first}",
        *(f"{rng.choice(['cushion', 'cross', 'hit'])} {rng.choice(balls)}" for _ in range(rng.randrange(9))),
    ]
    leaving = {first} if rng.random() < 0.6 else set()
    leaving |= {rng.choice([*balls, "cue"]) for _ in range(2) if rng.random() < 0.15}
    events += [f"pot {ball} {rng.choice(POCKETS)}" if rng.random() < 0.9 else f"off {ball}" for ball in sorted(leaving)]
    return "miss" if rng.random() < 0.04 else ", ".join(events)


def any_entry(match, rng):
    game = match.config.game
    if match.question and rng.random() < 0.7:
        return Choose(rng.choice(match.question.options).word)
    if match.history.frame.winner is not None:
        return Rack()
    ball, pocket = rng.choice(game.object_balls), rng.choice(POCKETS)
    foul = rng.choice([clause.id for clause in game.clauses if clause.is_foul] or ["other"])
    entries = [
        f"call {pocket}",
        f"touching {ball}",
        f"frozen {ball}",
        f"free-ball {ball}",
        f"foul {foul}",
        f"foul {foul} 1",
        f"drop {ball} {pocket}",
        "turn 1",
    ]
    if game.name == "snooker":
        entries += [f"call {rng.choice(SNOOKER_COLOURS)}", f"on {rng.choice(['red', 'colour', 'blue'])}", "points 9 2"]
        entries += [f"choose {word}" for word in ("again", "replace", "replace", "forfeit")]
    entries += ["push-out", "safety", "snookered", "foul-snooker"]
    entries += [rng.choice(["stalemate", "concede", "rack", f"drop cue {pocket}"])]
    return read_play(rng.choice(entries) if rng.random() < 0.25 else any_stroke(match, rng))


def any_correction(match, rng):
    number, stroke = rng.randint(1, len(match.records) + 1), read_play(any_stroke(match, rng))
    fouls = rng.choice([(), (match.config.game.general_foul,)])
    changes = [Overrule(number, fouls), Uphold(number), StrikeOut(number), CorrectShot(number, stroke)]
    return rng.choice([*changes, AddShot(number, stroke), Undo(), ToPlay(rng.randrange(2)), Uphold(len(match.records))])


def any_observation(match, rng):
    """From a camera that loses balls, invents them and doubts itself."""
    every = match.config.balls.ids[1:]
    if rng.random() < 0.1:
        return rng.choice([Racked(0.0, ()), Dropped(0.0, rng.choice(every), rng.choice(POCKETS))])
    up = match.history.frame.balls
    ids = [ball for ball in every if rng.random() < (0.95 if ball in up else 0.04)] or [every[0]]
    if rng.random() < 0.12:
        after = spread(match, ids, (rng.uniform(50, 900), 457.0))[rng.randrange(2) :]
        return Unseen(0.0, rng.uniform(1, 30), "Dark", *(rng.choice([x, x, ()]) for x in (spread(match), after)))
    return shot(
        match,
        any_stroke(match, rng, ids),
        ids=ids,
        between=rng.sample([*ids, None], 2)[: rng.randrange(3)] if rng.random() < 0.2 else None,
        unsure=[rng.randrange(12) for _ in range(rng.randrange(3))],
        concerns=(Concern(rng.choice(list(ConcernKind)), 1.0, rng.choice([*ids, "cue", None])),) * (rng.random() < 0.2),
        is_break=rng.random() < (0.9 if match.history.frame.breaking else 0.03),
        finished=rng.random() < 0.95,
    )


def as_it_stands(match):
    """The count of turns matters only for which partner is up."""
    standing = match.history.standing
    up = [match.history.person_up(standing, side) for side in range(len(match.config.sides))]
    return replace(standing, turns_taken=()), up


def check_sound(match):
    history, game = match.history, match.config.game
    for index, step in enumerate(match.steps):
        before, after = history.standing_before(index).frame, step.standing.frame
        assert len(set(after.balls)) == len(after.balls)
        assert set(after.balls) <= set(game.object_balls)
        assert after.winner is not None or after.question or set(game.always_up) <= set(after.balls)
        if isinstance(step.play, Stroke):
            assert before.winner is None
            left = {*step.play.potted, *step.play.off} - {*after.to_spot, *after.spot_later}
            assert after.breaking or {*after.balls, *after.spot_later} == {*before.balls, *before.spot_later} - left
    assert as_it_stands(judge_script(match.config, write_match(match))) == as_it_stands(match)
    stored = json.loads(json.dumps([config_document(match.config), *map(change_document, match.records)]))
    restored = Match.restore(read_config(stored[0]), map(read_change, stored[1:]))
    assert (restored.steps, restored.rivals) == (match.steps, match.rivals)
    assert json.dumps(scoreboard_document(restored)) == json.dumps(scoreboard_document(match))
    assert sum(sheet.fouls for sheet in player_sheets(match)) == sum(bool(row["fouls"]) for row in shot_rows(match))


@every_game
@settings(max_examples=12)
@seeds
def test_typed_matches(rules, rng):
    match = Match(any_config(rules, rng))
    for _ in range(60):
        with contextlib.suppress(InputError):
            match = match.enter(any_entry(match, rng))
    check_sound(match)


@every_game
@settings(max_examples=5)
@seeds
def test_a_bad_camera_and_a_busy_console(rules, rng):
    match = Match(any_config(rules, rng))
    for _ in range(40):
        if rng.random() < 0.7:
            match = match.observe(any_observation(match, rng), TABLE)
            continue
        with contextlib.suppress(InputError):
            match = match.enter(rng.choice([any_entry, any_correction])(match, rng))
    check_sound(match.finish())


@every_game
@settings(max_examples=4)
@seeds
def test_a_recording_gets_an_answer_for_each_shot(rules, rng):
    match, seen = Match(any_config(rules, rng)), []
    for _ in range(15):
        seen.append(any_observation(match, rng))
        match = match.observe(seen[-1], TABLE)
    assert len(rule_video(match.config, seen, TABLE)) == sum(isinstance(each, Shot) for each in seen)


WORDS = [*FORMS, "1", "8", "cue", "red-1", "foot-left", "match", "two-visits", "red", "overruled", ",", "#", "-"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=5).map(" ".join))
def test_a_line_is_refused_or_reads_back_as_written(line):
    with contextlib.suppress(InputError):
        written = write_play(read_play(line))
        assert write_play(read_play(written)) == written
