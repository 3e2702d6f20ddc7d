"""Cushion contacts: turns at which a ball's approach to a cushion becomes a retreat."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from vision_ref.domain.events import Event, EventKind
from vision_ref.domain.plane import dot, heading
from vision_ref.domain.table import Table
from vision_ref.shots.contacts import Contact
from vision_ref.shots.course import Bend, Course
from vision_ref.shots.pieces import Piece
from vision_ref.shots.scene import Scene

# Calibration error, and the give of the rubber.
_WALL_ERROR_MM = 16.0
_FAINTEST_MM_S = 40.0
_JAW_KICK_MM_S = 120.0


class Wall(NamedTuple):
    """The line that a ball's centre is on when it touches a cushion."""

    point: complex
    inwards: complex

    def clearance_mm(self, place: complex) -> float:
        return dot(place - self.point, self.inwards)

    def mirrored(self, place: complex) -> complex:
        """The shortest way to a place by this cushion is the straight one to this image of it."""
        return place - 2 * self.clearance_mm(place) * self.inwards

    def retreat_mm_s(self, piece: Piece, t_s: float) -> float:
        return dot(piece.velocity_at(t_s), self.inwards)

    def reached_s(self, piece: Piece, near_s: float) -> float:
        return near_s - self.clearance_mm(piece.at(near_s)) / self.retreat_mm_s(piece, near_s)


class _Hit(NamedTuple):
    t_s: float
    place: complex
    # None for a jaw.
    wall: Wall | None


class _Knock(NamedTuple):
    t_s: float
    push: complex


@lru_cache(maxsize=1)
def walls(table: Table, ball_mm: float) -> tuple[Wall, ...]:
    near = complex(ball_mm, ball_mm) / 2
    far = complex(table.length_mm, table.width_mm) - near
    return Wall(near, 1), Wall(near, 1j), Wall(far, -1), Wall(far, -1j)


def find_cushions(scene: Scene, contacts: list[Contact]) -> list[Event]:
    events: list[Event] = []
    for course in scene.movers:
        found = [hit for turn in course.turns for hit in _at_turn(scene, course, turn, contacts)]
        found += [hit for hit in _soft_rebounds(scene, course) if all(abs(hit.t_s - h.t_s) > 0.15 for h in found)]
        kept: list[_Hit] = []
        for hit in sorted(found, key=lambda hit: hit.wall is None):
            twins = [other for other in kept if abs(other.t_s - hit.t_s) < 1.2 * scene.frame_s]
            if not any(hit.wall in (None, other.wall) for other in twins):
                kept.append(hit)
        events += [_event(scene, course, hit.t_s, hit.place) for hit in kept]
    return events


def _at_turn(scene: Scene, course: Course, turn: Bend, contacts: list[Contact]) -> list[_Hit]:
    knocks = [
        _Knock(contact.t_s, _push(scene, course, turn, contact))
        for contact in contacts
        if course.ball in contact.balls and turn.spans(contact.t_s, scene.slack_s)
    ]
    if course is scene.white and turn is course.turns[0] and not (turn.simple and not knocks):
        knocks.insert(0, _Knock(turn.opens_s, 0j))
    hits = [hit for wall in walls(scene.table, scene.ball_mm) for hit in _hits(scene, wall, turn, knocks)]
    return [_Hit(turn.t_s, turn.place, None)] if not hits and not knocks and _off_a_jaw(scene, turn) else hits


def _push(scene: Scene, course: Course, turn: Bend, contact: Contact) -> complex:
    """The direction in which a contact pushed a ball that was at rest; 0 if that is not known."""
    other = scene.courses[min(contact.balls - {course.ball})]
    theirs = other.turn_at(contact.t_s, scene.slack_s)
    if not turn.before.still or theirs is None or theirs.before.still:
        return 0j
    return heading(turn.before.origin - theirs.before.at(contact.t_s))


def _soft_rebounds(scene: Scene, course: Course) -> Iterator[_Hit]:
    """A slow rebound can pass for one curved piece, whose apex is at the cushion."""
    for piece in course.pieces:
        for wall in walls(scene.table, scene.ball_mm):
            coming, going = (wall.retreat_mm_s(piece, t_s) for t_s in (piece.start_s, piece.end_s))
            if coming < -_FAINTEST_MM_S / 2 and going > _FAINTEST_MM_S / 4 and going - coming > 1.5 * _FAINTEST_MM_S:
                t_s = piece.start_s + (piece.end_s - piece.start_s) * coming / (coming - going)
                if wall.clearance_mm(piece.at(t_s)) < _WALL_ERROR_MM / 2:
                    yield _Hit(t_s, piece.at(t_s), wall)


def brushes(scene: Scene, after_s: float) -> Iterator[Event]:
    """Balls that came to a cushion too gently to show a rebound, or could have got there and back between pictures."""
    reach_mm = 3 + 2 * scene.noise.place_mm
    for course, wall in product(scene.movers, walls(scene.table, scene.ball_mm)):
        times_s, places = scene.sightings[course.ball]
        gaps_mm = [wall.clearance_mm(place) for place in places.tolist()]
        for t_s, next_s, before, nearest, after in zip(
            times_s[1:], [*times_s[2:], math.inf], gaps_mm, gaps_mm[1:], [*gaps_mm[2:], gaps_mm[-1]], strict=False
        ):
            if (
                next_s > after_s
                and min(before, after) >= nearest
                and max(before, after) - nearest > max(nearest - reach_mm, 0)
            ):
                t_s = max(t_s, after_s + scene.slack_s)
                yield _event(scene, course, t_s, course.at(t_s), sure=False)
                break


def _event(scene: Scene, course: Course, t_s: float, place: complex, sure: bool = True) -> Event:
    return Event(EventKind.CUSHION, float(t_s), (course.ball,), jaw=scene.is_in_the_jaws(place), sure=sure)


def _hits(scene: Scene, wall: Wall, turn: Bend, knocks: list[_Knock]) -> Iterator[_Hit]:
    if turn.after is None:
        return
    before, after = turn.before, turn.after
    coming, going = wall.retreat_mm_s(before, turn.opens_s), wall.retreat_mm_s(after, turn.closes_s)
    if not knocks:
        error_mm_s = turn.kick_error_mm_s
        if coming < -max(_FAINTEST_MM_S / 2, error_mm_s) and going > max(-0.3 * coming - error_mm_s, 0):
            yield from _rebound(scene, wall, turn, after, going - coming)
        return
    first, last, reach_mm = knocks[0], knocks[-1], 2.5 + 2 * scene.noise.place_mm
    reached_mm = reach_mm * (going > 0) + 2 * scene.noise.time_s * coming
    if coming < -_FAINTEST_MM_S and wall.clearance_mm(before.at(first.t_s)) < reached_mm:
        t_s = max(min(wall.reached_s(before, turn.opens_s), first.t_s - 0.0005), turn.opens_s - scene.slack_s)
        yield _Hit(t_s, before.at(t_s), wall)
    elif going > _FAINTEST_MM_S and _came_off(wall, turn, after, last, reach_mm):
        t_s = min(max(wall.reached_s(after, turn.closes_s), last.t_s + 0.0005), turn.closes_s + scene.slack_s)
        yield _Hit(t_s, after.at(t_s), wall)


def _came_off(wall: Wall, turn: Bend, after: Piece, knock: _Knock, reach_mm: float) -> bool:
    """Is a ball that leaves the cushion after a knock rebounding from it?"""
    outwards = -dot(knock.push, wall.inwards)
    clearance_mm = min(wall.clearance_mm(place) for place in (after.at(knock.t_s), *(p.origin for p in turn.loose)))
    # Pushed towards the cushion and now going away: nothing else turns it round.
    return clearance_mm < (_WALL_ERROR_MM if outwards > 0.3 else reach_mm) and outwards > -0.02


def _rebound(scene: Scene, wall: Wall, turn: Bend, after: Piece, kick_mm_s: float) -> Iterator[_Hit]:
    middle_s = (turn.opens_s + turn.closes_s) / 2
    t_s = middle_s + dot(turn.before.at(middle_s) - after.at(middle_s), wall.inwards) / kick_mm_s
    t_s = min(max(t_s, turn.opens_s - scene.slack_s), turn.closes_s + scene.slack_s)
    place = (turn.before.at(t_s) + after.at(t_s)) / 2
    unseen_s = turn.closes_s - turn.opens_s
    # A faint turn could be a measuring error anywhere, so it has to be nearer the cushion to count.
    allowed_mm = _WALL_ERROR_MM * min(0.4 + kick_mm_s / 500, 1) + kick_mm_s * (scene.noise.time_s + 0.1 * unseen_s)
    if wall.clearance_mm(place) < allowed_mm:
        yield _Hit(t_s, place, wall)


def _off_a_jaw(scene: Scene, turn: Bend) -> bool:
    in_the_jaws = scene.is_in_the_jaws(turn.place) and scene.inset_mm(turn.place) < 0.7 * scene.ball_mm
    if not in_the_jaws or turn.after is None or turn.before.still or not turn.is_real:
        return False
    # A pocket's dark behind a passing ball jolts its measured centre, but no jaw speeds a ball up.
    slowed = abs(turn.after.velocity) < abs(turn.after.velocity - turn.kick)
    return slowed and abs(turn.kick) > _JAW_KICK_MM_S
