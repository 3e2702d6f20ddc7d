"""A ball's course: smooth pieces, and the turns between them where something must have happened."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from vision_ref.arrays import Floats, Places
from vision_ref.domain.balls import CUE
from vision_ref.domain.plane import dot
from vision_ref.shots.pieces import Noise, Piece, cut, without_glitches

# A hand or cue over part of a resting ball can shift its measured centre this far.
_JITTER_MM = 14.0
# The cue's tip shifts the white's by up to this, just before the strike.
_ADDRESSED_MM = 6.0
_SETTLED_S = 0.12


@dataclass(frozen=True)
class Bend:
    """The gap between two pieces, with any lone samples in it. `after` is None where the ball was last seen."""

    before: Piece
    after: Piece | None
    loose: tuple[Piece, ...]
    t_s: float
    place: complex
    kick: complex
    kick_error_mm_s: float
    # The pieces meet in one point, so one event can explain the turn.
    simple: bool
    opens_s: float
    closes_s: float

    @cached_property
    def is_real(self) -> bool:
        return self.before.still or not self.simple or abs(self.kick) > 3 * self.kick_error_mm_s

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return (self.before, self.after) if self.after else (self.before,)

    def spans(self, t_s: float, slack_s: float = 0.0) -> bool:
        return self.opens_s - slack_s <= t_s <= self.closes_s + slack_s

    def overlaps(self, start_s: float, end_s: float) -> bool:
        return max(self.opens_s, start_s) <= min(self.closes_s, end_s)


@dataclass(frozen=True, eq=False)
class Course:
    ball: str
    rest: complex
    # Its lasting shift, with the whole picture's wobble taken out.
    shift_mm: float
    seen_until_s: float
    pieces: tuple[Piece, ...]
    turns: tuple[Bend, ...] = ()

    @property
    def moved(self) -> bool:
        return bool(self.turns)

    @property
    def stayed_s(self) -> float:
        """When it was last seen where it began."""
        return self.pieces[0].end_s

    @property
    def open_turns(self) -> list[Bend]:
        """Its last, if it was not seen to stop."""
        return [turn for turn in self.turns[-1:] if turn.after is None]

    @cached_property
    def _starts(self) -> list[float]:
        return [piece.start_s for piece in self.pieces]

    @cached_property
    def real_turns(self) -> list[Bend]:
        return [turn for turn in self.turns if turn.is_real]

    def piece_at(self, t_s: float) -> Piece:
        return self.pieces[max(bisect_right(self._starts, t_s) - 1, 0)]

    def options(self, t_s: float, slack_s: float) -> list[Piece]:
        """The pieces that may say where the ball was: inside a turn, either of them."""
        turns = (turn for turn in self.turns if turn.spans(t_s, slack_s))
        return [piece for turn in turns for piece in turn.pieces] or [self.piece_at(t_s)]

    def at(self, t_s: float) -> complex:
        """Between two pieces it goes by the place of their turn, or else by the lone samples there."""
        index = max(bisect_right(self._starts, t_s) - 1, 0)
        before = self.pieces[index]
        if t_s <= before.end_s or index + 1 == len(self.pieces):
            return before.at(t_s)
        turn, after = self.turns[index], self.pieces[index + 1]
        if turn.simple:
            return (before if t_s < turn.t_s else after).at(t_s)
        stops = (*turn.loose, after)
        times_s = [before.end_s, *(stop.start_s for stop in stops)]
        return complex(np.interp(t_s, times_s, [before.at(before.end_s), *(stop.origin for stop in stops)]))


def final_place(times: Floats, places: Places) -> complex:
    last = places[times >= times[-1] - _SETTLED_S]
    return complex(np.median(last.real), np.median(last.imag))


def trace(ball: str, times: Floats, places: Places, wobble: complex, noise: Noise, frame_s: float) -> Course:
    """The first sample is where the ball stood before the strike."""
    rest, final, stamps = complex(places[0]), final_place(times, places), times.tolist()
    least_mm = max(3 * noise.place_mm, 1.8)
    shift_mm = min(abs(final - rest - wobble), abs(final - rest))
    away = np.abs(places - rest)
    if shift_mm < least_mm and (away > _JITTER_MM).sum() < 3 and away[-1] < _JITTER_MM:
        return Course(ball, rest, shift_mm, stamps[-1], (Piece(stamps[0], stamps[-1], rest, still=True),))
    gone = int(np.argmax(away > _JITTER_MM)) if away.max() > _JITTER_MM else len(away)
    home_mm = max(least_mm, _ADDRESSED_MM) if ball == CUE else least_mm
    first = _departure(times, away[:gone], min(home_mm, 0.5 * away.max()))
    settled = np.abs(places - final) <= least_mm
    last = max(int(np.flatnonzero(~settled).max(initial=-1)) + 1, first)
    stops = last < len(times) and times[-1] - times[last] >= _SETTLED_S
    pieces = [Piece(stamps[0], stamps[first - 1], rest, still=True)]
    moving = slice(first, last if stops else None)
    pieces += cut(*without_glitches(times[moving], places[moving], noise), noise)
    if stops:
        pieces.append(Piece(stamps[last], stamps[-1], final, still=True))
    course = Course(ball, rest, max(shift_mm, float(away[-1]) * (not stops)), stamps[-1], ())
    return _joined(course, pieces, noise, frame_s)


def loosened(course: Course, doubtful: set[Piece], noise: Noise, frame_s: float) -> Course:
    """The same course with these two-sample pieces taken as lone samples: an event may lie between the two."""
    pieces = [piece for piece in course.pieces if piece not in doubtful]
    pieces += [loose for turn in course.turns for loose in turn.loose]
    pieces += [Piece(t_s, t_s, piece.at(t_s)) for piece in doubtful for t_s in (piece.start_s, piece.end_s)]
    return _joined(course, sorted(pieces, key=lambda piece: piece.start_s), noise, frame_s)


def _joined(course: Course, pieces: list[Piece], noise: Noise, frame_s: float) -> Course:
    solid = [piece for piece in pieces if piece.still or piece.samples > 1]
    lone = [piece for piece in pieces if not piece.still and piece.samples == 1]
    turns = [_turn(before, after, lone, noise, frame_s) for before, after in pairwise(solid)]
    if len(pieces) == 1 or not pieces[-1].still:
        turns.append(_turn(solid[-1], None, lone, noise, frame_s))
    return replace(course, pieces=tuple(solid), turns=tuple(turns))


def _departure(times: Floats, away_mm: Floats, least_mm: float) -> int:
    """The first sample of its move. One knocked against a cushion may pass through its rest again on the way out."""
    home = np.flatnonzero(away_mm <= least_mm)
    last = int(home[-1])
    out = np.flatnonzero((away_mm[:last] > 2.5 * least_mm) & (times[:last] > times[last] - 0.09))
    return int(home[home < out[0]][-1]) + 1 if len(out) and last < len(away_mm) - 1 else last + 1


def velocity_error_mm_s(piece: Piece, noise: Noise) -> float:
    """At either end of the piece."""
    if piece.still:
        return 0.0
    duration_s = max(piece.end_s - piece.start_s, 0.008)
    spread_mm = math.hypot(noise.place_mm, 0.6 * noise.time_s * abs(piece.velocity))
    return 10 + spread_mm * min(2 + 0.5 * piece.samples, 10) / math.sqrt(piece.samples) / duration_s


def _turn(before: Piece, after: Piece | None, lone: list[Piece], noise: Noise, frame_s: float) -> Bend:
    end_s = after.start_s if after else math.inf
    loose = tuple(piece for piece in lone if before.end_s < piece.start_s < end_s)
    incoming = before.velocity_at(before.end_s)
    if after is None:
        t_s, last_s = before.end_s + frame_s / 2, (before, *loose)[-1].end_s
        return Bend(before, None, loose, t_s, before.at(t_s), 0j, 0.0, False, before.end_s, last_s + 1.5 * frame_s)
    kick = after.velocity - incoming
    middle_s = (before.end_s + after.start_s) / 2
    # A slow start stays within the noise of its rest for a while, and a slow stop likewise.
    slack_s = 0.6 * frame_s + 2 * noise.time_s + min(3 * noise.place_mm / (abs(kick) + 1), 0.08)
    t_s = middle_s + dot(before.at(middle_s) - after.at(middle_s), kick) / (abs(kick) ** 2 + 1e-6)
    t_s = min(max(t_s, before.end_s - slack_s), after.start_s + slack_s)
    speed = max(abs(incoming), abs(after.velocity))
    error = math.hypot(velocity_error_mm_s(before, noise), velocity_error_mm_s(after, noise))
    allowed_mm = 2 + 3 * noise.place_mm + speed * (2.5 * noise.time_s + 0.001) + error * (after.start_s - before.end_s)
    misses = [abs(before.at(t_s) - after.at(t_s))]
    misses += [abs(p.origin - (before if p.start_s < t_s else after).at(p.start_s)) / 2 for p in loose]
    place = before.origin if before.still else (before.at(t_s) + after.at(t_s)) / 2
    opens_s, closes_s = min(before.end_s, t_s), max(after.start_s, t_s)
    return Bend(before, after, loose, t_s, place, kick, error, max(misses) < allowed_mm, opens_s, closes_s)
