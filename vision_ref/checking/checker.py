"""Balls are conserved, none jumps, gains energy or passes through another, and one that is down is not seen lying."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from vision_ref.domain.balls import CUE, Ball, are_twins
from vision_ref.domain.events import EventKind
from vision_ref.domain.scans import Colour, Detection, Scan
from vision_ref.domain.segments import Segment
from vision_ref.domain.shots import ConcernKind, Shot
from vision_ref.domain.table import Table

_PLAIN_SCORE = 0.85
# Two sightings of one ball are nearer in colour than this many levels.
_UNLIKE = 80.0
# Speeds are taken over this long, and spin and uneven frame times may then still raise one by this factor.
_SPAN_S, _GAIN, _SLACK_MM_S = 0.1, 2.5, 400.0
_STILL_MM_S, _SOFTEST_MM_S, _LONG_SPAN_S = 25.0, 200.0, 0.5
# A white ball's look fits the white better than any other by these log odds.
_PLAINLY, _FETCHED_S = 2.0, 2.5


@dataclass(frozen=True)
class Objection:
    """What is said of this ball from this time on cannot be right. With no ball, it was more than one shot."""

    ball: str | None
    t_s: float
    why: str


def objections(shot: Shot, segment: Segment, table: Table, ball_mm: float) -> list[Objection]:
    """In a break, paths change balls as a matter of course, and only the count is held to."""
    paths = {path.ball: [(p.t_s, complex(p.x_mm, p.y_mm)) for p in path.points if p.seen] for path in shot.paths}
    was = _colours(shot.before, _lying(segment, shot.start_s - _SPAN_S), ball_mm)
    lying = _lying(segment, shot.end_s + _SPAN_S)
    found = [
        *_miscounted(shot),
        *_still_lying(shot, segment, was, lying, table, ball_mm),
        *_white_seen(shot, segment, table, ball_mm),
    ]
    if not shot.is_break:
        found += [
            *_changed_looks(
                shot, was, _colours(shot.after, lying, ball_mm) | _last_colours(shot, segment, table, ball_mm)
            ),
            *_leaps(paths, ball_mm),
            *_restarts(shot, paths),
            *_halts(shot, paths),
            *_ghosts(shot, paths, ball_mm),
        ]
    return found


def _gone(shot: Shot) -> dict[str, float]:
    return {e.balls[0]: e.t_s for e in shot.events if e.kind in (EventKind.POT, EventKind.OFF_TABLE)}


def _miscounted(shot: Shot) -> Iterator[Objection]:
    before, ended = [ball.id for ball in shot.before], [*(ball.id for ball in shot.after), *_gone(shot)]
    owned_up = {concern.ball for concern in shot.concerns if concern.kind is ConcernKind.UNACCOUNTED}
    for ball in sorted({*before, *ended} - owned_up):
        if before.count(ball) != ended.count(ball):
            yield Objection(ball, shot.start_s, "The balls before and after the shot do not add up.")


def _lying(segment: Segment, t_s: float) -> list[Detection]:
    """The plain detections that lay still, in the first picture in colour from this time."""
    scans = [scan for scan in segment.scans if not (scan.fault or scan.colourless)] or [Scan(t_s)]
    scan = next((scan for scan in scans if scan.t_s >= t_s), scans[-1])
    earlier = next((one for one in reversed(scans) if one.t_s <= scan.t_s - _SPAN_S), scans[0]).detections
    plain = (one for one in scan.detections if one.score > _PLAIN_SCORE)
    return [one for one in plain if any(abs(one.place - was.place) < 2 * one.error_mm for was in earlier)]


def _colours(balls: tuple[Ball, ...], seen: list[Detection], ball_mm: float) -> dict[str, Colour]:
    return {b.id: one.colour for b in balls for one in seen if abs(one.place - complex(*b.position_mm)) < ball_mm / 4}


def _last_colours(shot: Shot, segment: Segment, table: Table, ball_mm: float) -> dict[str, Colour]:
    """Of the balls that left the table, before a pocket shaded them."""
    gone = [path for path in shot.paths if path.ball in _gone(shot)]
    colours = {one.place: one.colour for scan in segment.scans if gone for one in scan.detections}
    places = ((path.ball, complex(point.x_mm, point.y_mm)) for path in gone for point in path.points)
    return {ball: colours[place] for ball, place in places if place in colours and _is_up(place, table, ball_mm)}


def _still_lying(
    shot: Shot, segment: Segment, was: dict[str, Colour], lying: list[Detection], table: Table, ball_mm: float
) -> Iterator[Objection]:
    """A spare ball that nobody plays with lay there from the start."""
    known = [complex(*ball.position_mm) for ball in shot.after] + [k.place for k in segment.before if not k.id]
    for one in lying if shot.finished else ():
        if _is_up(one.place, table, ball_mm) and all(abs(one.place - place) > ball_mm / 2 for place in known):
            like = (ball for ball in _gone(shot) if math.dist(was.get(ball, one.colour), one.colour) < _UNLIKE)
            yield from (Objection(b, shot.start_s, "A ball that seemed to drop is still lying there.") for b in like)


def _white_seen(shot: Shot, segment: Segment, table: Table, ball_mm: float) -> Iterator[Objection]:
    """A white that is down is not seen rolling on. It takes a hand longer than this to bring it back."""
    gone_s = _gone(shot).get(CUE, math.inf)
    scans = (scan for scan in segment.scans if gone_s + 2 * _SPAN_S < scan.t_s < gone_s + _FETCHED_S)
    whites = {
        one.place
        for scan in scans
        for one in scan.detections
        if one.score > _PLAIN_SCORE and max(one.look[1:], default=math.inf) + _PLAINLY < max(one.look[:1], default=0)
    }
    stood = [known.place for known in segment.before]
    if any(
        _is_up(place, table, ball_mm) and min((abs(place - was) for was in stood), default=math.inf) > ball_mm
        for place in whites
    ):
        yield Objection(CUE, gone_s - 1, "The white seemed to drop, but a white ball is still on the table.")


def _is_up(place: complex, table: Table, ball_mm: float) -> bool:
    point = place.real, place.imag
    return table.inset_mm(point) > 0.3 * ball_mm and table.nearest_pocket(point)[1] > 2 * ball_mm


def _changed_looks(shot: Shot, was: dict[str, Colour], now: dict[str, Colour]) -> Iterator[Objection]:
    """A ball that ends up with the colour of another, which has lost its own, has been swapped with it."""
    changes = {
        path.ball: math.dist(was[path.ball], now[path.ball])
        for path in shot.paths
        if path.ball in was and path.ball in now
    }
    changed = [ball for ball, change in changes.items() if change > _UNLIKE]
    for ball, other in product(changed, was.keys() & {*changed, *_gone(shot)}):
        if math.dist(was[other], now[ball]) < changes[ball] / 3 and not are_twins(ball, other):
            yield from (Objection(one, shot.start_s, "Two balls may have been mixed up.") for one in (ball, other))


def _leaps(paths: dict[str, list[tuple[float, complex]]], ball_mm: float) -> Iterator[Objection]:
    """Once the cue has left the white, no ball goes much faster than the fastest before it."""
    steps = sorted(
        (start_s, end_s, ball, abs(end - start))
        for ball, points in paths.items()
        for (start_s, start), (end_s, end) in pairwise(points)
    )
    struck_s = next((end_s for _, end_s, _, gone_mm in steps if gone_mm > ball_mm / 10), math.inf)
    speeds = [(end_s, gone_mm / max(end_s - start_s, 1e-3)) for start_s, end_s, _, gone_mm in steps]
    for start_s, end_s, ball, gone_mm in (
        step for step in steps if step[0] > struck_s + _SPAN_S and step[3] > ball_mm / 2
    ):
        lately = [speed for t_s, speed in speeds if start_s - 3 * _SPAN_S < t_s <= start_s]
        if lately and gone_mm > (_GAIN * max(lately) + _SLACK_MM_S) * (end_s - start_s) + ball_mm / 2:
            yield Objection(ball, start_s, "A ball seemed to jump from one place to another.")


def _restarts(shot: Shot, paths: dict[str, list[tuple[float, complex]]]) -> Iterator[Objection]:
    """Only a stroke gives the balls energy. Speeds are taken over a long step, since a poorly seen ball trembles."""
    times_s = np.arange(shot.start_s, shot.end_s + _LONG_SPAN_S, _LONG_SPAN_S)
    seen = (np.array(points).T for points in paths.values() if points)
    steps = [np.diff(np.interp(times_s, seen_s.real, places)) for seen_s, places in seen]
    speeds_mm_s = np.linalg.norm(np.atleast_2d(steps), axis=0) / _LONG_SPAN_S
    has_begun = np.cumsum(speeds_mm_s > _SOFTEST_MM_S) > 0
    lately_mm_s = np.maximum(speeds_mm_s[:-3], speeds_mm_s[1:-2])
    for index in np.flatnonzero(has_begun[1:-2] & (speeds_mm_s[3:] > _GAIN * lately_mm_s + _SOFTEST_MM_S)):
        yield Objection(None, float(times_s[index + 3]), "The balls stopped, and then moved again.")


def _halts(shot: Shot, paths: dict[str, list[tuple[float, complex]]]) -> Iterator[Objection]:
    """A ball that nothing touches slows down before it stops."""
    for ball in paths.keys() - {concern.ball for concern in shot.concerns} - _gone(shot).keys():
        steps = [(b, abs(end - start) / (b - a + 1e-6)) for (a, start), (b, end) in pairwise(paths[ball])]
        t_s, speed_mm_s = max((step for step in steps if step[1] > 2 * _STILL_MM_S), default=(0.0, 0.0))
        is_touched = any(ball in event.balls and abs(event.t_s - t_s) < 2 * _SPAN_S for event in shot.events)
        if speed_mm_s > _SLACK_MM_S and t_s < paths[ball][-1][0] - _SPAN_S and not is_touched:
            yield Objection(ball, t_s - _SPAN_S, "A ball seemed to stop dead.")


def _ghosts(shot: Shot, paths: dict[str, list[tuple[float, complex]]], ball_mm: float) -> Iterator[Objection]:
    """A white that is said to have jumped may pass over a ball."""
    has_jumped = any(concern.kind is ConcernKind.JUMP for concern in shot.concerns)
    still = [complex(*ball.position_mm) for ball in shot.after if ball.id not in paths]
    for ball in paths.keys() - ({CUE} if has_jumped else set()):
        inside = [t_s for t_s, place in paths[ball] if any(abs(place - other) < ball_mm / 2 for other in still)]
        yield from (Objection(ball, t_s, "A ball seemed to pass through another.") for t_s in inside[:1])
