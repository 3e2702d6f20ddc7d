"""Every stroke that a shot's unsure events and unsure first hit allow."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product, takewhile

from vision_ref.domain.balls import CUE
from vision_ref.domain.events import Event, EventKind, Line
from vision_ref.domain.shots import Candidate, ConcernKind, FirstHit, Shot
from vision_ref.domain.table import Table
from vision_ref.match.inference.ball_names import Tally, sort_of
from vision_ref.match.inference.placement import find, object_balls
from vision_ref.rules.frame import FrameState
from vision_ref.rules.game import Game
from vision_ref.rules.stroke import LEAVING, Stroke, hit

# An unsure event is reported because it is likelier than not; a doubt raised here is less likely than that.
UNSURE_CHANCE = 0.6
DOUBT_CHANCE = 0.2
# What the camera lists as a candidate is never out of the question, but one this unlikely is no reason to ask.
LEAST_CHANCE = 0.02
# Each doubt doubles the work, so beyond this many the rest stand or fall together.
MOST_DOUBTS = 5
# Contacts closer in time than this are simultaneous, and the shooter has the benefit.
SAME_INSTANT_S = 1e-5


@dataclass(frozen=True, slots=True)
class Possibility:
    stroke: Stroke
    chance: float
    # False if it needs the camera to have been wrong.
    seen: bool = True


def possible_strokes(game: Game, frame: FrameState, shot: Shot, tally: Tally, table: Table) -> list[Possibility]:
    """The likeliest comes first."""
    seen = [*sorted(_seen_events(shot), key=lambda event: event.t_s), *_unseen_events(game, frame, shot, table)]
    events = [event for event in tally.renamed(map(_white_first, seen)) if _matters(game, frame, event)]
    doubts = _doubts(events)
    chances, found = [weight_of(doubt[0].chance, UNSURE_CHANCE) for doubt in doubts], []
    for candidate, kept in product(
        _candidates(game, frame, shot, tally, events), product((True, False), repeat=len(doubts))
    ):
        dropped = {event for doubt, keep in zip(doubts, kept, strict=True) if not keep for event in doubt}
        chance = math.prod(one if keep else 1 - one for one, keep in zip(chances, kept, strict=True)) * candidate.chance
        stroke = stroke_with(candidate, [event for event in events if event not in dropped])
        found.append(Possibility(stroke, chance, seen=candidate.chance > LEAST_CHANCE))
    return sorted(found, key=lambda possibility: -possibility.chance)


def weight_of(chance: float | None, otherwise: float) -> float:
    """The camera's own chance of something that it is unsure of, if it gave one."""
    return otherwise if chance is None else min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE)


def could_be_anything(first: FirstHit) -> bool:
    return not first.sure and len(first.candidates) < 2


def stroke_with(first: Candidate, events: Sequence[Event]) -> Stroke:
    """The stroke in which `first` is hit first."""
    if first.ball is None:
        return tidy([event for event in events if event.balls == (CUE,)])
    start_s = math.inf if first.t_s is None else first.t_s
    lead = list(takewhile(lambda e: e.balls == (CUE,) and e.kind is EventKind.CUSHION and e.t_s < start_s, events))
    if first.t_s is None and not any(event.kind is EventKind.CONTACT for event in events):
        lead = []
    return Stroke((*tidy(lead).events, *tidy([hit(first.ball), *events[len(lead) :]]).events))


def tidy(events: Sequence[Event]) -> Stroke:
    """The events as they would be typed: untimed, each once, and none for a ball that has gone."""
    kept: dict[Event, None] = {}
    gone: set[str] = set()
    for event in events:
        if event.balls[-1] not in gone or event.kind is EventKind.CROSS:
            kept[Event(event.kind, 0.0, event.balls, event.pocket)] = None
        if event.kind in LEAVING:
            gone.add(event.balls[-1])
    return Stroke(tuple(kept))


def _white_first(event: Event) -> Event:
    return replace(event, balls=event.balls[::-1]) if event.balls[-1] == CUE else event


def _matters(game: Game, frame: FrameState, event: Event) -> bool:
    if event.kind is EventKind.CROSS:
        return frame.breaking and game.break_line is not None and event.line in (None, game.break_line)
    if event.kind is EventKind.CONTACT:
        return event.balls[0] == CUE != event.balls[-1]
    return event.kind is not EventKind.POT or event.pocket is not None


def _seen_events(shot: Shot) -> Iterator[Event]:
    """Which of two like balls went down is nothing to the rules."""
    swapped = {(concern.ball,) for concern in shot.concerns if concern.kind is ConcernKind.SWAPPED}
    return (replace(e, sure=True) if e.kind in LEAVING and e.balls in swapped else e for e in shot.events)


def _unseen_events(game: Game, frame: FrameState, shot: Shot, table: Table) -> Iterator[Event]:
    """A break is too busy to follow whole, but where the balls stopped tells what they did, or may have."""
    if not shot.finished:
        yield Event(EventKind.CUSHION, shot.end_s, (CUE,), sure=False)
    if not (frame.breaking and game.is_racked):
        return
    line_mm = table.kitchen_mm if game.break_line is Line.HEAD_STRING else table.length_mm / 2
    line_mm -= game.ball_set.ball_mm / 2 * game.break_line_takes_whole_ball
    for ball in object_balls(shot.after):
        start = find(shot.before, ball.id)
        if start and ball.x_mm < line_mm < start.x_mm:
            yield Event(EventKind.CROSS, shot.end_s, (ball.id,))
        if start and (not shot.finished or math.dist(start.position_mm, ball.position_mm) > table.width_mm / 2):
            yield Event(EventKind.CUSHION, shot.end_s, (ball.id,), sure=False)
        if not shot.finished:
            yield Event(EventKind.CROSS, shot.end_s, (ball.id,), sure=False)


def _doubts(events: Sequence[Event]) -> list[list[Event]]:
    """Cushions and crossings only ever help the shooter, so all or none of them covers every case between."""
    unsure = [event for event in events if not event.sure]
    helpful = [event for event in unsure if event.kind in (EventKind.CUSHION, EventKind.CROSS)]
    others = sorted((event for event in unsure if event not in helpful), key=lambda event: event.kind not in LEAVING)
    doubts = [helpful, *([event] for event in others[:MOST_DOUBTS]), others[MOST_DOUBTS:]]
    return [doubt for doubt in doubts if doubt]


def _candidates(game: Game, frame: FrameState, shot: Shot, tally: Tally, events: Sequence[Event]) -> list[Candidate]:
    first = shot.first_hit
    named = [c for c in first.candidates if c.ball is None or c.ball in tally.names]
    named = [replace(c, ball=c.ball and tally.names[c.ball]) for c in named if c.ball != CUE]
    placed = first.ball is None or (first.ball in tally.names and first.ball != CUE)
    ball = tally.names[first.ball] if first.ball and placed else None
    if first.sure and placed and (ball or shot.finished):
        return [Candidate(_kindest(game, frame, ball, events), 1.0)]
    if not first.sure and len(named) >= 2:
        return [replace(c, chance=max(c.chance, LEAST_CHANCE)) for c in named]
    if frame.breaking and game.is_racked and ball:
        # In a rack the front ball shields the others.
        return [Candidate(ball, 1.0)]
    moved = any(event.sure and CUE not in event.balls for event in events)
    # One ball stands for its group: the one that took part, if any did.
    active = [*frame.balls, *(ball for event in events for ball in event.balls if ball != CUE), *filter(None, [ball])]
    others = [*{sort_of(game, other) or other: other for other in active}.values(), *[None] * (not moved)]
    return [Candidate(other, UNSURE_CHANCE if ball and other == ball else DOUBT_CHANCE) for other in others]


def _kindest(game: Game, frame: FrameState, ball: str | None, events: Sequence[Event]) -> str | None:
    contacts = [event for event in events if event.kind is EventKind.CONTACT and event.sure]
    at_s = next((event.t_s for event in contacts if event.balls[1] == ball), None)
    if ball is None or at_s is None or game.is_on(frame, ball):
        return ball
    together = (event.balls[1] for event in contacts if abs(event.t_s - at_s) < SAME_INSTANT_S)
    return next((other for other in together if game.is_on(frame, other)), ball)
