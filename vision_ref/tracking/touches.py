"""Changes in a ball's motion whose cause is not a fair stroke, another ball or a cushion."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from vision_ref.domain.balls import CUE
from vision_ref.domain.plane import heading
from vision_ref.domain.segments import Known
from vision_ref.domain.shots import PUT_BACK_MM, Concern, ConcernKind
from vision_ref.domain.table import Point
from vision_ref.tracking.trails import Move, Trail, visitors

# So many balls that stir together were not touched: the table or the camera was.
_BUMPED, _TOGETHER_S = 3, 0.3
# In diameters between centres.
_AGAINST = 1.15
# A cue that lies across a ball shifts its measured centre by less than this. The white has the cue behind it instead.
_UNDER_A_CUE_MM = 8.0
# A ball that ends up nearer than this to its place was only measured wrongly.
_LEAST_MM = 3.5
# A cue crowds a ball by less than this. A hand hides a ball before it grips it, and is there this long afterwards.
_HAND_CROWDING, _GRIP_S = 0.15, 0.2
# The share of a carried ball's way in which the hand is seen on it.
_GRIPPED = 0.7


def touches_in(moves: Sequence[Move], trails: list[Trail]) -> Iterator[Concern]:
    """`moves` are those of a segment that were no stroke. A touch has no second place until its ball is seen there."""
    unstruck = [
        move
        for move in moves
        if any(move.trail.is_clean[: move.home.last + 1]) and not (_was_rolling_out(move) or _was_hit(move, trails))
    ]
    for move in unstruck:
        is_seen = move.to and any(move.trail.is_clean[move.to.first : move.to.last + 1])
        places = [move.home.place, *([move.to.place] if move.to and is_seen else [])]
        is_bumped = sum(abs(other.start_s - move.start_s) < _TOGETHER_S for other in unstruck) >= _BUMPED
        if all(abs(to - places[0]) > _least_mm(move) for to in places[1:]) and not is_bumped:
            yield Concern(_cause(move), move.start_s, move.trail.id or None, places_mm=tuple(map(_point, places)))


def touches_before(t_s: float, trails: list[Trail]) -> Iterator[Concern]:
    """Between shots. A knuckle may pass for a ball, and moves with its hand."""
    known = (trail for trail in trails if trail.id and trail.ball.proven)
    moves = [move for trail in known for move in trail.moves if move.seen_going_s < t_s and not move.is_left_over]
    return touches_in([move for move in moves if not move.is_at_first_sight], trails)


def lasting(touches: Iterable[Concern], balls: Sequence[Known]) -> tuple[Concern, ...]:
    """One for each ball, from where it first lay to where it lies among `balls`, unless it has been put back."""
    lying = {ball.id: _point(ball.place) for ball in balls if ball.exact and not ball.rolling}
    kept = []
    for first in {touch.ball: touch for touch in reversed(list(touches))}.values():
        home, *was = first.places_mm
        now = [lying[first.ball]] if first.ball in lying else was
        back_mm = max(min([PUT_BACK_MM, *(math.dist(home, place) / 2 for place in was)]), _LEAST_MM)
        kept += [replace(first, places_mm=(home, *now))] * all(math.dist(home, place) > back_mm for place in now)
    return tuple(reversed(kept))


def placed(touches: Iterable[Concern]) -> tuple[Concern, ...]:
    """Only these are raised. A ball that has not been seen again may be under an arm, or on its way back."""
    return tuple(touch for touch in touches if touch.places_mm[1:])


def is_held(move: Move) -> bool:
    """Whether a hand was on the ball as it left, or went all the way with it."""
    times_s = np.linspace(move.start_s, min(move.seen_going_s + _GRIP_S, move.start_s + 2.5 * _GRIP_S), 6)
    crowding = np.sort(move.trail.stage.sight.crowding(times_s, np.full(6, move.home.place)))
    gripped_mm = move.watched_mm.sum() - move.free_mm
    return bool(
        crowding[3:].mean() > _HAND_CROWDING or gripped_mm > _GRIPPED * move.steps_mm.sum() + move.trail.stage.ball_mm
    )


def _was_rolling_out(move: Move) -> bool:
    """The last few millimetres of a roll are slow enough to pass for a rest."""
    return move.trail.ball.rolling and move.home.first == 0


def _was_hit(move: Move, trails: list[Trail]) -> bool:
    """Or a ball that it lay against was, which passes the blow on and may not stir."""
    places = {trail: trail.lay_at(move.start_s) for trail in trails} | {move.trail: move.home.place}
    reach_mm, times_s = _AGAINST * move.trail.stage.ball_mm, (move.start_s - 0.15, move.seen_going_s + 0.2)
    pack = (trail for trail in places if abs(places[trail] - move.home.place) < reach_mm)
    return any(one is not move for trail in pack for one in visitors(trail, places[trail], trails, *times_s))


def _cause(move: Move) -> ConcernKind:
    """A cue is thin, so it reaches a ball without crowding it."""
    is_cue = _is_reached(move) and not is_held(move)
    return (ConcernKind.FEATHERED if move.trail.id == CUE else ConcernKind.CUED) if is_cue else ConcernKind.BALL_MOVED


def _is_reached(move: Move) -> bool:
    """The very tip of a cue may be too thin to show, but then its shaft lies behind the ball."""
    return move.trail.stage.sight.is_reached(move.start_s, move.home.place) or _has_a_cue_behind(move)


def _has_a_cue_behind(move: Move) -> bool:
    """A short move shows its direction only roughly."""
    sight, home = move.trail.stage.sight, move.home.place
    ways = heading((move.to.place if move.to else move.places[-1]) - home) * np.exp([0, -0.25j, 0.25j])
    return any(sight.cue_behind(move.start_s + lag_s, home, way) > 0.5 for lag_s in (0, 0.05) for way in ways.tolist())


def _least_mm(move: Move) -> float:
    """A coarse picture shows less. A ball may settle by itself, and one that left its place bare was put back."""
    sight, home = move.trail.stage.sight, move.home.place
    times_s = np.linspace(move.start_s, move.end_s, 12)
    is_addressed = move.trail.id == CUE and _has_a_cue_behind(move)
    is_nudged = _is_reached(move) and sight.clearness(times_s, np.full(12, home)).max() < 0.8
    return max(
        4 * move.samples[0].detection.error_mm - 4,
        PUT_BACK_MM * (not is_nudged),
        _UNDER_A_CUE_MM * (not is_addressed),
    )


def _point(place: complex) -> Point:
    return round(place.real, 1), round(place.imag, 1)
