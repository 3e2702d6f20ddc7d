"""From a draft shot, which has paths and pots, to the whole story."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from vision_ref.domain.balls import CUE
from vision_ref.domain.events import Event, EventKind, Line
from vision_ref.domain.evidence import Blind, Evidence
from vision_ref.domain.observations import Contacted
from vision_ref.domain.shots import BallPath, Concern, ConcernKind, FirstHit, PathPoint, Shot
from vision_ref.domain.table import Table
from vision_ref.shots.concerns import find_concerns
from vision_ref.shots.contacts import Contact, find_contacts
from vision_ref.shots.cushions import brushes, find_cushions
from vision_ref.shots.first_hit import judge_first_hit
from vision_ref.shots.scene import Scene, build_scene
from vision_ref.shots.speed import speed_off_the_cue
from vision_ref.shots.unwatched import (
    slow_to_return,
    unseen_contacts,
    unseen_rebounds,
    while_moving,
)

# Keeps a settled order in the list of events when the times cannot show it.
_INSTANT_S = 0.0002
_SAME_PLACE_MM = 10.0
# A slow ball's line, run backwards, can put an event long before the stroke that caused it.
_EARLIEST_S = 0.1
_SAME_CONTACT_S = 0.04


def interpret(evidence: Evidence, table: Table, ball_mm: float) -> Shot:
    draft = evidence.draft
    exits_s = {event.balls[0]: event.t_s for event in draft.events}
    scene = build_scene(tuple(_on_the_bed(path, exits_s) for path in draft.paths), table, ball_mm)
    draft = replace(draft, concerns=draft.concerns + tuple(slow_to_return(scene, evidence.blind)))
    scene, contacts, cushions = _explained(scene)
    contacts = [replace(one, t_s=max(one.t_s, draft.start_s - _EARLIEST_S)) for one in contacts]
    hit = judge_first_hit(scene, contacts, [event.t_s for event in cushions if event.balls == (CUE,)], draft.is_break)
    contacts = _led_by(hit, contacts)
    hit_s = contacts[0].t_s if contacts else math.inf
    watched = all(gap.start_s >= hit_s for gap in while_moving(scene, scene.white))
    lost = (c for c in draft.concerns if c.kind is ConcernKind.UNACCOUNTED and c.ball != CUE)
    if any(_unsettles(concern, hit, hit_s, watched) for concern in lost):
        hit = replace(hit, sure=False, candidates=())
    doubts = [] if draft.is_break else list(unseen_contacts(scene, contacts))
    # On a break each cushion counts. Otherwise one that was not seen matters only if there is no other.
    since = [event for event in (*cushions, *draft.events) if event.t_s > hit_s and event.sure]
    if (contacts or not hit.sure) and (draft.is_break or not since):
        seen = {event.balls for event in since}
        doubts += [
            event for event in unseen_rebounds(scene, hit_s if contacts else draft.start_s) if event.balls not in seen
        ]
        cushions += () if draft.is_break else brushes(scene, hit_s)
    events = [
        *map(_contact_event, contacts),
        *doubts,
        *cushions,
        *_exits(draft, contacts),
        *(_crossings(draft, table, ball_mm) if draft.is_break else ()),
    ]
    events.sort(key=lambda event: event.t_s)
    start_s = _strike_s(scene, draft.start_s)
    return replace(
        draft,
        start_s=min([start_s, *(event.t_s - _INSTANT_S for event in events[:1])]),
        first_hit=hit,
        speed_mm_s=speed_off_the_cue(next(path for path in draft.paths if path.ball == CUE), start_s, events),
        events=tuple(events),
        concerns=(*draft.concerns, *find_concerns(scene, hit)),
        paths=tuple(_with_events(scene, path, events) for path in draft.paths if scene.courses[path.ball].moved),
        unseen=_what_was_missed(draft, evidence.blind, watched or hit.sure, doubts),
    )


def _unsettles(lost: Concern, hit: FirstHit, hit_s: float, watched: bool) -> bool:
    """A ball that is unaccounted for may have been hit first. Nor does its going prove that it was."""
    if hit.ball is None:
        return True
    return lost.t_s < hit_s if lost.ball is None else lost.ball == hit.ball and not watched


def _what_was_missed(draft: Shot, blind: tuple[Blind, ...], hit_was_seen: bool, doubts: list[Event]) -> str:
    if spell := next((spell for spell in blind if spell.end_s > draft.start_s), None):
        return f"The camera missed {spell.end_s - spell.start_s:.1f} s of the shot. {spell.why}"
    if not hit_was_seen:
        return "The white was out of sight when it may have hit a ball."
    if any(concern.kind is ConcernKind.UNACCOUNTED for concern in draft.concerns):
        return "A ball went out of sight and was not seen again."
    if not all(event.sure for event in draft.events):
        return "A ball was not seen to drop."
    return "A ball was out of sight for part of its way." if doubts else ""


def early_word(opening: Evidence, table: Table, ball_mm: float) -> Contacted | None:
    """The first hit of a shot that is still rolling, if it is so plain that nothing later could change the call."""
    shot = interpret(opening, table, ball_mm)
    hit = shot.first_hit
    plain = hit.sure and hit.ball in _sent_off(shot) and len(hit.candidates) == 1 and not shot.concerns
    return Contacted(shot.start_s, shot.before, hit, shot.aliases) if plain else None


def _sent_off(shot: Shot) -> set[str]:
    """The white may yet go on to hit one, if a ball that it passed has stayed where it was."""
    ends = {path.ball: [(point.x_mm, point.y_mm) for point in (path.points[0], path.points[-1])] for path in shot.paths}
    return {ball for ball in ends if math.dist(*ends[ball]) > _SAME_PLACE_MM}


def _explained(scene: Scene, retries: int = 1) -> tuple[Scene, list[Contact], list[Event]]:
    contacts = find_contacts(scene)
    cushions = list(find_cushions(scene, contacts))
    events: list[Contact | Event] = [*contacts, *cushions]
    looser = scene.loosened({ball: [event.t_s for event in events if ball in event.balls] for ball in scene.courses})
    return _explained(looser, retries - 1) if retries and looser is not scene else (scene, contacts, cushions)


def _exits(draft: Shot, contacts: list[Contact]) -> Iterator[Event]:
    """An object ball that nothing was seen to hit may have been taken away by a hand."""
    struck = {CUE}.union(*(contact.balls for contact in contacts))
    for event in draft.events:
        yield event if draft.is_break or event.balls[0] in struck else replace(event, sure=False)


def _on_the_bed(path: BallPath, exits_s: dict[str, float]) -> BallPath:
    """What a ball does inside a pocket is no part of the shot."""
    last_s, points = exits_s.get(path.ball, math.inf) + 0.04, [path.points[0]]
    for point in path.points[1:]:
        # A ball too fast to follow may be seen next in the pocket, and that alone shows that it left.
        is_home = math.hypot(points[-1].x_mm - points[0].x_mm, points[-1].y_mm - points[0].y_mm) < _SAME_PLACE_MM
        if points[-1].t_s + 0.001 < point.t_s and (point.t_s <= last_s or is_home):
            points.append(point)
    return BallPath(path.ball, tuple(points))


def _strike_s(scene: Scene, guess_s: float) -> float:
    turn = scene.stroke
    return float(turn.t_s) if turn and -_EARLIEST_S < turn.t_s - guess_s < 0.3 else guess_s


def _led_by(hit: FirstHit, contacts: list[Contact]) -> list[Contact]:
    """Nothing else can have been hit before the white's first contact, so such times are errors of measurement."""
    if hit.ball is None:
        return []
    led = Contact(hit.candidates[0].t_s or 0.0, frozenset((CUE, hit.ball)), 1.0)
    rest = (c for c in contacts if c.t_s > led.t_s + (_SAME_CONTACT_S if c.balls == led.balls else -_EARLIEST_S))
    return [led, *(replace(contact, t_s=max(contact.t_s, led.t_s + _INSTANT_S)) for contact in rest)]


def _contact_event(contact: Contact) -> Event:
    return Event(
        EventKind.CONTACT, float(contact.t_s), tuple(sorted(contact.balls, key=lambda ball: (ball != CUE, ball)))
    )


def _crossings(draft: Shot, table: Table, ball_mm: float) -> Iterator[Event]:
    """The books that name the middle line want the whole ball past it."""
    for path in (path for path in draft.paths if path.ball != CUE):
        for line, x_mm in ((Line.MIDDLE, (table.length_mm - ball_mm) / 2), (Line.HEAD_STRING, table.kitchen_mm)):
            for one, other in pairwise(path.points):
                if one.x_mm >= x_mm > other.x_mm:
                    t_s = one.t_s + (other.t_s - one.t_s) * (one.x_mm - x_mm) / (one.x_mm - other.x_mm)
                    yield Event(EventKind.CROSS, t_s, (path.ball,), line=line)
                    break


def _with_events(scene: Scene, path: BallPath, events: list[Event]) -> BallPath:
    """Adds the inferred place of the ball at each of its events, so that a drawn path turns where the ball did."""
    points = list(path.points)
    for event in (event for event in events if path.ball in event.balls):
        if event.pocket is None:
            place = scene.courses[path.ball].at(event.t_s)
            points.append(PathPoint(event.t_s, place.real, place.imag, seen=False))
        elif event.t_s >= path.points[-1].t_s:
            points.append(PathPoint(event.t_s + 0.05, *scene.table.pocket_mm(event.pocket), seen=False))
    return BallPath(path.ball, tuple(sorted(points, key=lambda point: point.t_s)))
