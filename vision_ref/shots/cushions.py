"""Cushion contacts: turns at which a ball's approach to a cushion becomes a retreat."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from vision_ref.domain.events import Event, EventKind
from vision_ref.domain.plane import dot
from vision_ref.domain.table import Table
from vision_ref.shots.contacts import Contact
from vision_ref.shots.course import Bend, Course
from vision_ref.shots.pieces import Piece
from vision_ref.shots.scene import Scene

# Calibration error, and the give of the rubber.
_WALL_ERROR_MM = 16.0
_FAINTEST_MM_S = 40.0
_JAW_KICK_MM_S = 120.0
# In diameters between centres.
BESIDE = 1.3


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


class _Knock(NamedTuple):
    t_s: float
    place: complex
    stride_mm: float


class _Approach(NamedTuple):
    """A ball near a cushion, and how far it may have gone before it was next seen."""

    t_s: float
    until_s: float
    gap_mm: float
    stride_mm: float


@lru_cache(maxsize=1)
def walls(table: Table, ball_mm: float) -> tuple[Wall, ...]:
    near = complex(ball_mm, ball_mm) / 2
    far = complex(table.length_mm, table.width_mm) - near
    return Wall(near, 1), Wall(near, 1j), Wall(far, -1), Wall(far, -1j)


def find_cushions(scene: Scene, contacts: list[Contact]) -> Iterator[Event]:
    for course in scene.movers:
        own_s = [contact.t_s for contact in contacts if course.ball in contact.balls]
        found = [hit for turn in course.turns for hit in _at_turn(scene, course, turn, own_s)]
        found += [hit for hit in _soft_rebounds(scene, course) if all(abs(hit.t_s - h.t_s) > 0.1 for h in found)]
        yield from (_event(scene, course, *hit) for hit in found)


def _at_turn(scene: Scene, course: Course, turn: Bend, contacts_s: list[float]) -> list[_Hit]:
    if turn.after is None:
        return []
    knocks_s = [t_s for t_s in contacts_s if turn.spans(t_s, scene.slack_s)]
    if turn is next(iter(scene.white.turns), None) and not turn.simple:
        knocks_s.insert(0, turn.opens_s)
    each = walls(scene.table, scene.ball_mm)
    if knocks_s:
        return [hit for wall in each for hit in _beside_a_knock(scene, wall, turn, turn.after, knocks_s)]
    hits = [hit for wall in each for hit in _rebound(scene, wall, turn, turn.after)]
    return hits or [_Hit(turn.t_s, turn.place)] * _is_off_a_jaw(scene, turn, turn.after)


def _soft_rebounds(scene: Scene, course: Course) -> Iterator[_Hit]:
    """A slow rebound can pass for one curved piece, whose apex is at the cushion."""
    for piece in course.pieces:
        for wall in walls(scene.table, scene.ball_mm):
            coming, going = (wall.retreat_mm_s(piece, t_s) for t_s in (piece.start_s, piece.end_s))
            if coming < -_FAINTEST_MM_S / 2 and going > _FAINTEST_MM_S / 4 and going - coming > 1.5 * _FAINTEST_MM_S:
                t_s = piece.start_s + (piece.end_s - piece.start_s) * coming / (coming - going)
                if wall.clearance_mm(piece.at(t_s)) < _WALL_ERROR_MM / 2:
                    yield _Hit(t_s, piece.at(t_s))


def brushes(scene: Scene, hit_s: float) -> Iterator[Event]:
    """Balls that came to a cushion too gently to show a rebound, or could have got there and back between pictures."""
    reach_mm = 3 + 2 * scene.noise.place_mm
    knocked = [(course, list(_knocks(scene, course))) for course in scene.courses.values()]
    for (course, knocks), wall in product(knocked, walls(scene.table, scene.ball_mm)):
        # A ball that comes straight back can hide the first hit, and a second kiss is then taken for it.
        since_s = hit_s if course is scene.white else min([hit_s, *(knock.t_s for knock in knocks)])
        sent = (_Approach(t_s, t_s + scene.frame_s, wall.clearance_mm(at), stride_mm) for t_s, at, stride_mm in knocks)
        for near in chain(_dips(scene, course, wall) if course.moved else (), sent):
            if near.until_s > since_s and near.stride_mm > max(near.gap_mm - reach_mm, 0):
                t_s = max(near.t_s, (hit_s if hit_s < math.inf else since_s) + scene.slack_s)
                yield _event(scene, course, t_s, course.at(t_s), sure=False)
                break


def _dips(scene: Scene, course: Course, wall: Wall) -> Iterator[_Approach]:
    times_s, places = scene.sightings[course.ball]
    seen = [(t_s, wall.clearance_mm(place)) for t_s, place in zip(times_s.tolist(), places.tolist(), strict=True)]
    seen.append((seen[-1][0] + scene.frame_s, seen[-1][1]))
    for (last_s, before), (t_s, nearest), (next_s, after) in zip(seen, seen[1:], seen[2:], strict=False):
        if min(before, after) >= nearest:
            speed_mm_s = max((before - nearest) / (t_s - last_s), (after - nearest) / (next_s - t_s))
            yield _Approach(t_s, next_s, nearest, speed_mm_s * max(t_s - last_s, next_s - t_s))


def _knocks(scene: Scene, course: Course) -> Iterator[_Knock]:
    """Where another ball turned beside it. It may have left as fast as that one came, and been slowed again unseen."""
    for turn in (turn for mover in scene.movers if mover is not course for turn in mover.turns):
        if abs(turn.place - (place := course.at(turn.t_s))) < BESIDE * scene.ball_mm:
            yield _Knock(turn.t_s, place, abs(turn.before.velocity_at(turn.opens_s)) * scene.frame_s)


def _event(scene: Scene, course: Course, t_s: float, place: complex, sure: bool = True) -> Event:
    return Event(EventKind.CUSHION, float(t_s), (course.ball,), jaw=scene.is_in_the_jaws(place), sure=sure)


def _beside_a_knock(scene: Scene, wall: Wall, turn: Bend, after: Piece, knocks_s: list[float]) -> Iterator[_Hit]:
    """It had reached the cushion before the first knock, or was leaving it after the last."""
    before, reach_mm = turn.before, 2.5 + 2 * scene.noise.place_mm
    coming, going = wall.retreat_mm_s(before, turn.opens_s), wall.retreat_mm_s(after, turn.closes_s)
    reached_mm = reach_mm * (going > 0) + 2 * scene.noise.time_s * coming
    left = (after.at(knocks_s[-1]), *(piece.origin for piece in turn.loose))
    if coming < -_FAINTEST_MM_S and wall.clearance_mm(before.at(knocks_s[0])) < reached_mm:
        t_s = max(min(wall.reached_s(before, turn.opens_s), knocks_s[0] - 0.0005), turn.opens_s - scene.slack_s)
        yield _Hit(t_s, before.at(t_s))
    elif going > _FAINTEST_MM_S and min(map(wall.clearance_mm, left)) < reach_mm:
        t_s = min(max(wall.reached_s(after, turn.closes_s), knocks_s[-1] + 0.0005), turn.closes_s + scene.slack_s)
        yield _Hit(t_s, after.at(t_s))


def _rebound(scene: Scene, wall: Wall, turn: Bend, after: Piece) -> Iterator[_Hit]:
    coming, going = wall.retreat_mm_s(turn.before, turn.opens_s), wall.retreat_mm_s(after, turn.closes_s)
    if coming >= -max(_FAINTEST_MM_S / 2, turn.kick_error_mm_s) or going <= max(
        -0.3 * coming - turn.kick_error_mm_s, 0
    ):
        return
    middle_s, kick_mm_s = (turn.opens_s + turn.closes_s) / 2, going - coming
    t_s = middle_s + dot(turn.before.at(middle_s) - after.at(middle_s), wall.inwards) / kick_mm_s
    t_s = min(max(t_s, turn.opens_s - scene.slack_s), turn.closes_s + scene.slack_s)
    place = (turn.before.at(t_s) + after.at(t_s)) / 2
    unseen_s = turn.closes_s - turn.opens_s
    # A faint turn could be a measuring error anywhere, so it has to be nearer the cushion to count.
    allowed_mm = _WALL_ERROR_MM * min(0.4 + kick_mm_s / 500, 1) + kick_mm_s * (scene.noise.time_s + 0.1 * unseen_s)
    if wall.clearance_mm(place) < allowed_mm:
        yield _Hit(t_s, place)


def _is_off_a_jaw(scene: Scene, turn: Bend, after: Piece) -> bool:
    # A pocket's dark behind a passing ball jolts its measured centre, but no jaw speeds a ball up.
    is_slowed = abs(after.velocity) < abs(after.velocity - turn.kick)
    is_sharp = abs(turn.kick) > max(_JAW_KICK_MM_S, 3 * turn.kick_error_mm_s * turn.simple)
    return (
        is_slowed and is_sharp and scene.inset_mm(turn.place) < 0.7 * scene.ball_mm and scene.is_in_the_jaws(turn.place)
    )
