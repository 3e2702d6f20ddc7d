"""One ball's path through a segment, as rests and the moves between them."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, pairwise
from operator import attrgetter

import numpy as np

from vision_ref.arrays import Floats, Places
from vision_ref.domain.segments import Known
from vision_ref.tracking.endings import Ending, Fate
from vision_ref.tracking.runs import REST_S, Run, TimedDetection, is_a_rest
from vision_ref.tracking.stage import Stage

# In diameters: the most that a hand over part of a ball shifts its measured centre.
WAVER = 0.6
# A cue covers a sixteenth or two of the ring around a ball; a hand covers more.
FREE_CROWDING = 0.13
# A poorly seen ball never rests, for its measured centre wanders by this many errors. But it gets nowhere in this long.
_WANDER, _NOWHERE_S = 4.0, 0.8
# A cue over a ball hardly shows as cover, but costs it this much of its score.
_CLEAN_SCORE = 0.94
_FALLING_S = 0.1
# In diameters between centres: how near another ball must be measured to pass to have touched this one.
_REACH = 1.3


@dataclass(frozen=True)
class Rest:
    """From one sample to another, by their indices."""

    place: complex
    first: int
    last: int


@dataclass(frozen=True, eq=False)
class Move:
    """`to` is None if the ball was not seen at rest again."""

    trail: "Trail"
    home: Rest
    to: Rest | None

    @cached_property
    def samples(self) -> list[TimedDetection]:
        """From its last at home to its first at rest."""
        return self.trail.samples[self.home.last : self.to.first + 1 if self.to else None]

    @property
    def start_s(self) -> float:
        return self.samples[0].t_s

    @cached_property
    def seen_going_s(self) -> float:
        """When it was first seen to have left. With no sight of that, just after its last."""
        away_mm = np.abs(self.places - self.home.place)
        # Whatever comes to hide a ball shifts its centre first.
        is_veiled = (np.diff(self.times_s) > 2 * REST_S) & (away_mm[:-1] < WAVER * self.trail.stage.ball_mm / 2)
        is_away = away_mm > 2 * self.samples[0].detection.error_mm
        is_away[: np.flatnonzero(is_veiled).max(initial=-1) + 1] = False
        times_s = np.append(self.times_s[is_away], self.times_s[-1] + self.trail.stage.sight.step_s * (self.to is None))
        return float(times_s[0])

    @property
    def end_s(self) -> float:
        return self.samples[-1].t_s if self.to else max(self.samples[-1].t_s, self.trail.ending.t_s)

    @cached_property
    def times_s(self) -> Floats:
        return np.array([sample.t_s for sample in self.samples])

    @cached_property
    def places(self) -> Places:
        return np.array([sample.place for sample in self.samples])

    @cached_property
    def steps_mm(self) -> Floats:
        return np.abs(np.diff(self.places))

    @cached_property
    def speeds_mm_s(self) -> Floats:
        return np.asarray(self.steps_mm / np.diff(self.times_s))

    @cached_property
    def watched_mm_s(self) -> Floats:
        return np.asarray(self.watched_mm / np.diff(self.times_s))

    @cached_property
    def watched_mm(self) -> Floats:
        """Its steps, with 0 for those across a gap."""
        return np.asarray(self.steps_mm * (np.diff(self.times_s) < 3.5 * self.trail.stage.sight.step_s))

    @cached_property
    def crowding(self) -> Floats:
        return self.trail.stage.sight.crowding(self.times_s, self.places)

    @cached_property
    def free_mm(self) -> float:
        """How far it was seen to go with nothing on it."""
        return float(self.watched_mm[self.crowding[1:] <= FREE_CROWDING].sum())

    @property
    def is_left_over(self) -> bool:
        """It began in the last segment. A ball that is slow to get going, and then runs far, was struck anew."""
        start_s = self.trail.stage.start_s
        is_anew = self.seen_going_s > start_s + 2 * REST_S and self.free_mm > 4 * self.trail.stage.ball_mm
        return self.trail.ball.rolling and self.start_s < start_s + REST_S and not is_anew

    @property
    def is_at_first_sight(self) -> bool:
        """It may have begun before the camera's first picture."""
        return self.trail.stage.segment.opens and self.start_s < self.trail.stage.start_s + 2 * REST_S

    def passes(self, place: complex, start_s: float, end_s: float) -> bool:
        """Whether it may have touched a ball that lay there. Out of sight it may have strayed from the straight way."""
        ending, ball_mm = self.trail.ending, self.trail.stage.ball_mm
        times_s, places = self.times_s, self.places
        if self.to is None:
            times_s, places = np.append(times_s, max(ending.t_s, times_s[-1]) + 0.1), np.append(places, ending.place)
        steps_mm, away_mm = np.abs(np.diff(places)), np.abs(places - place)
        slack_mm = steps_mm + np.minimum(4 * steps_mm, 8 * ball_mm) * (np.diff(times_s) > 0.15)
        near = away_mm[:-1] + away_mm[1:] < 2 * _REACH * ball_mm + steps_mm + slack_mm
        return bool((near & (times_s[1:] >= start_s) & (times_s[:-1] <= end_s)).any())


class Trail:
    def __init__(self, ball: Known, runs: list[Run], ending: Ending, stage: Stage) -> None:
        self.ball, self.runs, self.ending, self.stage = ball, runs, ending, stage
        # It is empty for a ball that the set has no room for.
        self.id = ball.id or ""
        # What a ball does inside a pocket is no part of its path.
        until_s = ending.t_s + _FALLING_S if ending.seen else math.inf
        seen = [sample for run in runs for sample in run.samples if sample.t_s <= until_s]
        self.first_s, self.seen_s = seen[0].t_s, seen[-1].t_s
        self.samples, self.is_clean = _without_half_hidden(ball, seen, stage)
        self.stands = self._stands()
        self.moves = self._moves()

    @property
    def is_on_the_table(self) -> bool:
        return self.ending.fate in (Fate.IN_SIGHT, Fate.HIDDEN)

    @property
    def open_move(self) -> Move | None:
        return next((move for move in self.moves[-1:] if move.to is None), None)

    def index_at(self, t_s: float) -> int:
        return max(bisect_right(self.samples, t_s, key=attrgetter("t_s")) - 1, 0)

    def move_at(self, t_s: float) -> Move | None:
        """The one that it is in the middle of."""
        return next((m for m in self.moves if m.seen_going_s <= t_s and (m.to is None or t_s < m.end_s)), None)

    def lay_at(self, t_s: float) -> complex:
        """Where it lay for longest in the rest that it then had, or its last place if it was on the move."""
        index = self.index_at(t_s)
        if self.move_at(t_s):
            return self.samples[index].place
        home = next((move.to for move in reversed(self.moves) if move.to and move.to.first <= index), self.stands[0])
        same = [one for one in self.stands if home.first <= one.first <= index and self._is_at(one, home)]
        longest = max(same, key=lambda one: min(one.last, index) - one.first, default=home)
        return _mean_place(self.samples[longest.first : max(min(longest.last, index), longest.first) + 1])

    def _is_at(self, stand: Rest, home: Rest) -> bool:
        return abs(stand.place - home.place) <= 2 * max(self.samples[at].error_mm for at in (home.last, stand.last))

    def _stands(self) -> list[Rest]:
        """Each spell in which it stayed within the error. Unless it was rolling, it starts on one however brief."""
        samples, bounds = self.samples, [0]
        for index, sample in enumerate(samples):
            if abs(sample.place - samples[bounds[-1]].place) > sample.detection.error_mm:
                bounds.append(index)
        spells = [(a, b - 1) for a, b in pairwise([*bounds, len(samples)])]
        stands = [(a, b) for a, b in spells if not a or is_a_rest(samples[a], samples[b])]
        lately = self.index_at(self.seen_s - _NOWHERE_S)
        wander_mm = _WANDER * samples[-1].detection.error_mm
        if lately > stands[-1][1] and all(abs(s.place - samples[-1].place) < wander_mm for s in samples[lately:]):
            stands.append((lately, len(samples) - 1))
        return [Rest(_mean_place(samples[a : b + 1]), a, b) for a, b in stands]

    def _moves(self) -> list[Move]:
        moves, home = [], self.stands[0]
        for stand in self.stands[1:]:
            is_move = self._has_gone(home, stand.last) or not self._is_at(stand, home)
            moves += [Move(self, home, stand)] * is_move
            home = stand if is_move else replace(home, last=stand.last)
        last, end = self.samples[-1], len(self.samples) - 1
        is_creeping = self.ending.fate is Fate.IN_SIGHT and not self._is_at(Rest(last.place, end, end), self.stands[-1])
        return moves + [Move(self, home, None)] * (is_creeping or self._has_gone(home, end) or not self.is_on_the_table)

    def _has_gone(self, home: Rest, until: int) -> bool:
        reach_mm = WAVER * self.stage.ball_mm
        return any(
            abs(s.place - home.place) > reach_mm + s.detection.error_mm for s in self.samples[home.last : until + 1]
        )


def _without_half_hidden(
    ball: Known, seen: list[TimedDetection], stage: Stage
) -> tuple[list[TimedDetection], list[bool]]:
    """Leaves out the samples that something over the ball has shifted from where it is seen clear, before or after.

    With each that is left goes whether it was clear. They start with where the ball was left, unless that shows.
    """
    left = TimedDetection(seen[0].t_s - 1e-3, replace(seen[0].detection, place=ball.place, score=0.0, look=()))
    samples = [left, *seen]
    times_s, places = np.array([s.t_s for s in samples]), np.array([s.place for s in samples])
    scores, errors_mm = np.array([(s.detection.score, s.detection.error_mm) for s in samples]).T
    clean = (scores > _CLEAN_SCORE) & (stage.sight.crowding(times_s, places) < FREE_CROWDING)
    clean[0] = ball.exact and not clean[1]
    order = np.arange(len(samples))
    earlier = np.maximum.accumulate(np.where(clean, order, -1))
    later = np.minimum.accumulate(np.where(clean, order, len(order))[::-1])[::-1]
    # The index past either end is of a place that is near nothing.
    shifts_mm = np.abs(np.append(places, np.inf)[np.array([earlier, later])] - places).min(0)
    kept = clean | (shifts_mm <= errors_mm) | (shifts_mm > WAVER * stage.ball_mm)
    kept[0] = clean[0]
    return list(compress(samples, kept)), clean[kept].tolist()


def _mean_place(samples: list[TimedDetection]) -> complex:
    """Of the later ones, since in the first it may still have been creeping."""
    later = samples[len(samples) // 3 :]
    return sum((sample.place for sample in later), 0j) / len(later)


def visitors(trail: Trail, place: complex, trails: list[Trail], start_s: float, end_s: float = math.inf) -> list[Move]:
    """The moves of other balls that may have touched this one as it lay there."""
    return [
        move for other in trails if other is not trail for move in other.moves if move.passes(place, start_s, end_s)
    ]
