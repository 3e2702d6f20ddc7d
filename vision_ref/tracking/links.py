"""What it costs to say that one run goes on as another. Each way of getting there has a cause, or is dear."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vision_ref.arrays import Floats, Places
from vision_ref.tracking.runs import Run, TimedDetection
from vision_ref.tracking.stage import Stage

# One knock in the gap, any number of them, and a hand that carries the ball.
_ONE_KNOCK, _ANY_KNOCKS, _CARRIED = 1.0, 3.0, 6.0
# A knock that nothing was near enough to give: where the place was out of sight, and where it was in plain view.
_HIDDEN_CAUSE, _NO_CAUSE = 2.0, 6.0
# A ball that is going to bounce out of a pocket does so within this time; later it is a hand that brings it back.
BOUNCE_OUT_S, _BOUNCE_OUT = 0.7, 4.0
_LONGEST_CARRY_S = 10.0
HAND_CROWDING = 0.2
# What is assumed of a lone detection, and the least that is assumed of any knock.
_LONE_MM_S, _SLOWEST_MM_S, _BREAK_MM_S = 1500.0, 300.0, 8000.0
# A ball this fast is missed half as often again for its blur.
_BLURRED_MM_S = 2500.0
_SLICES = (np.arange(6) + 0.5) / 6
# Each run keeps this many of its best ways on and ways in, if they cost less than the second.
_KEPT, _DEAREST = 5, 26.0


class Link(NamedTuple):
    source: int
    target: int
    cost: float
    # The part of the cost that is for want of a cause. The white has one more: the cue.
    causeless: float


def surprise(errors: Floats) -> Floats:
    """Of a miss by so many standard errors. The tails are heavy, so one bad measurement settles nothing."""
    return np.asarray(3 * np.log1p(np.abs(errors) ** 2 / 5))


def unseen_cost(clear_s: Floats, speed_mm_s: Floats | float = 0.0) -> Floats:
    """Of going unseen for so long on clear cloth. Misses come in bursts, so each further one costs less."""
    return np.asarray(3 * np.log1p(30 * clear_s / (1 + (speed_mm_s / _BLURRED_MM_S) ** 2)))


@dataclass(frozen=True)
class Tips:
    """One end of each run. A lone detection has no `velocity`, which is then 0 and not `measured`."""

    t_s: Floats
    place: Places
    velocity: Places
    measured: NDArray[np.bool_]
    error_mm: Floats

    @classmethod
    def of(cls, samples: Sequence[TimedDetection], velocities: Sequence[complex | None]) -> "Tips":
        columns = [
            (s.t_s, s.place, v or 0j, v is not None, s.detection.error_mm)
            for s, v in zip(samples, velocities, strict=False)
        ]
        return cls(*map(np.array, zip(*columns, strict=True)))

    def __getitem__(self, rows: NDArray[np.intp]) -> "Tips":
        return Tips(self.t_s[rows], self.place[rows], self.velocity[rows], self.measured[rows], self.error_mm[rows])

    @cached_property
    def speed_mm_s(self) -> Floats:
        return np.where(self.measured, np.abs(self.velocity), _LONE_MM_S)


class Junctions:
    """The ends of a segment's runs, and what was going on around each. `paces` are velocities for lone ones."""

    def __init__(self, runs: Sequence[Run], stage: Stage, paces: dict[Run, complex]) -> None:
        sight, bed, pockets = stage.sight, stage.bed, stage.pockets
        self.sight, self.bed, self.ball_mm = sight, bed, bed.ball_mm
        self.heads = Tips.of([run.first for run in runs], [run.velocity_in for run in runs])
        self.tails = tails = Tips.of([run.last for run in runs], [paces.get(run, run.velocity_out) for run in runs])
        self.has_left = np.array([pockets.left_at(run.samples) is not None for run in runs])
        self.in_a_mouth = np.array([pockets.mouth_at(run.last.place) is not None for run in runs])
        just_after_s = tails.t_s + sight.step_s / 2
        self.clearness = sight.clearness(just_after_s + sight.step_s, tails.place + tails.velocity * sight.step_s)
        self.is_hidden = self.clearness < 0.2
        self.depth_mm = np.array([pockets.depth_mm(run.last.place) for run in runs])
        self.is_taken = self._has_a_hand(tails, tails.t_s + 2 * sight.step_s)
        self.is_blind = sight.watched_s(tails.t_s, tails.t_s + 0.2) < 0.07
        # The fastest that anything near was going as each run ended. A knock breaks the other ball's run too.
        near_mm_s = np.maximum(self._neighbours_mm_s(self.heads), self._neighbours_mm_s(tails))
        at_a_cushion = np.abs(bed.rebounded(tails.place, 0.1 * tails.velocity) - tails.place - 0.1 * tails.velocity) > 0
        has_cause = (near_mm_s > 0) | at_a_cushion | ~tails.measured | (self.in_a_mouth & (tails.velocity != 0))
        self.causeless = np.where(has_cause, 0, np.where(self._may_be_met_unseen(), _HIDDEN_CAUSE, _NO_CAUSE))
        self.pace_mm_s = np.maximum(np.maximum(near_mm_s, tails.speed_mm_s), _SLOWEST_MM_S)
        # A lone detection may be of a ball as fast as any that was seen just before.
        apart_s = tails.t_s[:, None] - tails.t_s
        lately_mm_s = (np.abs(tails.velocity) * ((apart_s > -0.15) & (apart_s < 0.4))).max(1)
        self.top_mm_s = np.maximum(self.pace_mm_s, lately_mm_s * ~tails.measured)

    def links(self, enterable: NDArray[np.bool_]) -> list[Link]:
        sources, targets = np.nonzero((self.tails.t_s[:, None] < self.heads.t_s) & enterable)
        out, into = self.tails[sources], self.heads[targets]
        gap_s, causeless = into.t_s - out.t_s, self.causeless[sources]
        knee, knocked = self._knocked_once(out, into, gap_s)
        knocked = np.minimum(knocked, self._knocked_about(out, into, gap_s, self.pace_mm_s[sources]))
        knocked = np.minimum(knocked, 0.5 + self._knocked_about(out, into, gap_s, self.top_mm_s[sources]))
        knocked = np.minimum(
            knocked, np.where(out.measured, np.inf, 2 + self._knocked_about(out, into, gap_s, _BREAK_MM_S))
        )
        rolled = self._rolled(out, into, gap_s)
        held = self.is_taken[sources] & self._has_a_hand(self.heads, self.heads.t_s - 2 * self.sight.step_s)[targets]
        carried = _CARRIED + np.log1p(np.abs(into.place - out.place) / self.ball_mm) / 2
        carried = np.where(held & (gap_s < _LONGEST_CARRY_S) & ~self.has_left[sources], carried, np.inf)
        leaving = self._leaving(sources, gap_s)
        free = np.minimum(rolled, knocked + causeless) + leaving
        likely = np.flatnonzero(np.minimum(free, carried) < _DEAREST)
        unseen = self._unseen(out[likely], knee[likely], into[likely])
        costs = np.minimum(free[likely] + unseen, carried[likely])
        cued = np.minimum(knocked[likely] + leaving[likely] + unseen, costs)
        sources, targets = sources[likely], targets[likely]
        # Across a blind spell a ball's looks say more than its way does, and they are weighed later.
        kept = (_ranks(sources, cued) < _KEPT) | (_ranks(targets, cued) < _KEPT) | self.is_blind[sources]
        columns = sources, targets, costs, costs - cued
        return [
            Link(*row) for row in zip(*(column[kept & (cued < _DEAREST)].tolist() for column in columns), strict=False)
        ]

    def spread_cost(self, along_mm: Floats, across_mm: Floats) -> Floats:
        """A vague forecast fits anything, and so says little for what it fits."""
        return np.asarray(np.log1p(along_mm * across_mm / (0.3 * self.ball_mm) ** 2))

    def _leaving(self, sources: NDArray[np.intp], gap_s: Floats) -> Floats:
        back = np.where(gap_s < BOUNCE_OUT_S, _BOUNCE_OUT * self.in_a_mouth[sources], np.inf)
        return np.where(self.has_left[sources], back, 0)

    def _rolled(self, out: Tips, into: Tips, gap_s: Floats) -> Floats:
        """It lay still or rolled on, by way of any cushions. A lone detection is sought back along the other's way."""
        start, end = np.where(out.measured, out.place, into.place), np.where(out.measured, into.place, out.place)
        velocity = np.where(out.measured, out.velocity, -into.velocity)
        step = self.bed.rolled(velocity, gap_s)
        forecast = self.bed.rebounded(start, step)
        slack_mm = (
            self._slack_mm(out)
            + 0.3 * np.abs(forecast - start - step)
            + 400 * np.minimum(gap_s, 0.3) ** 2 * (velocity != 0)
        )
        along_mm, across_mm = slack_mm + 0.25 * np.abs(step), slack_mm + 0.05 * np.abs(step)
        miss = (end - forecast) * np.exp(-1j * np.angle(step))
        onward = (self.bed.rebounded(start, self.bed.rolled(velocity, gap_s + 0.02)) - forecast) / 0.02
        turn = surprise(np.abs(into.velocity - onward) / (0.3 * np.abs(velocity) + 150))
        cost = surprise(np.hypot(miss.real / along_mm, miss.imag / across_mm)) + self.spread_cost(along_mm, across_mm)
        return np.asarray(cost + np.where(out.measured & into.measured, np.minimum(turn, 5), 1))

    def _knocked_once(self, out: Tips, into: Tips, gap_s: Floats) -> tuple[Places, Floats]:
        """Its way in meets its way out: the place, and the cost."""
        kick, apart = into.velocity - out.velocity, into.place - out.place
        before_s = np.clip(((into.velocity * gap_s - apart) * kick.conj()).real / (np.abs(kick) ** 2 + 1), 0, gap_s)
        coming, going = out.velocity * before_s, into.velocity * (gap_s - before_s)
        spread_mm = self._slack_mm(out) + 0.15 * (np.abs(coming) + np.abs(going))
        cost = (
            _ONE_KNOCK + surprise(np.abs(apart - coming - going) / spread_mm) + self.spread_cost(spread_mm, spread_mm)
        )
        knee = np.where(out.velocity == 0, np.where(going == 0, out.place, into.place - going), out.place + coming)
        return knee, np.where(out.measured & into.measured, cost, np.inf)

    def _knocked_about(self, out: Tips, into: Tips, gap_s: Floats, pace_mm_s: Floats | float) -> Floats:
        """It may be anywhere that the speeds about it allow."""
        reach_mm = np.minimum(np.maximum(pace_mm_s, into.speed_mm_s) * gap_s, self.bed.table.width_mm)
        spread_mm = 0.7 * reach_mm + self._slack_mm(out)
        knocks = np.where(out.measured & into.measured, _ANY_KNOCKS, _ONE_KNOCK)
        missed = 1.5 * surprise(np.abs(into.place - out.place) / spread_mm)
        return np.asarray(knocks + missed + 0.8 * self.spread_cost(spread_mm, spread_mm))

    def _slack_mm(self, tips: Tips) -> Floats:
        """A hand or a cue over part of a ball shifts its measured centre."""
        return np.asarray(tips.error_mm + 0.1 * self.ball_mm)

    def _unseen(self, out: Tips, knee: Places, into: Tips) -> Floats:
        """The lesser of two ways across the gap: by the knee at an even pace, and by lying at either end meanwhile."""
        edges_s = out.t_s[:, None] + (into.t_s - out.t_s)[:, None] * np.linspace(0, 1, len(_SLICES) + 1)
        watched_s = self.sight.watched_s(edges_s[:, :-1], edges_s[:, 1:])
        times_s = (edges_s[:, :-1] + edges_s[:, 1:]) / 2
        start, bend, end = out.place[:, None], knee[:, None], into.place[:, None]
        share = np.abs(bend - start) / (np.abs(bend - start) + np.abs(end - bend) + 1e-6)
        first, second = _SLICES / (share + 1e-9), (_SLICES - share) / (1 - share + 1e-9)
        way = np.where(first < 1, start + (bend - start) * first, bend + (end - bend) * second)
        clear = self.sight.clearness(times_s, way)
        for tips, place in (out, start), (into, end):
            lying = np.where(tips.speed_mm_s[:, None] < _SLOWEST_MM_S / 3, self.sight.clearness(times_s, place), 1)
            clear = np.minimum(clear, lying)
        return unseen_cost((clear * watched_s).sum(1), np.abs(into.place - out.place) / (into.t_s - out.t_s))

    def _has_a_hand(self, tips: Tips, beyond_s: Floats) -> NDArray[np.bool_]:
        crowding = np.maximum(self.sight.crowding(tips.t_s, tips.place), self.sight.crowding(beyond_s, tips.place))
        return np.asarray(crowding > HAND_CROWDING)

    def _may_be_met_unseen(self) -> NDArray[np.bool_]:
        """The camera was blind, or it was hidden while another ball went out of sight or turned within reach of it."""
        tails, heads = self.tails, self.heads
        reach_mm = np.where(self.is_hidden, np.abs(self.bed.rolled(tails.velocity, np.array(np.inf))), 0)
        reach_mm += 0.1 * tails.speed_mm_s
        near = np.abs(tails.place[:, None] - tails.place) < 1.5 * self.ball_mm + reach_mm
        near &= (reach_mm > 0) & (tails.t_s < self.sight.now_s) & (tails.t_s[:, None] < tails.t_s + 1)
        comes_out = (np.abs(tails.place[:, None] - heads.place) < 8 * self.ball_mm) & (tails.t_s[:, None] < heads.t_s)
        np.fill_diagonal(near, False)
        return np.asarray(self.is_blind | (self.is_hidden & (near | comes_out & (heads.velocity != 0)).any(1)))

    def _neighbours_mm_s(self, others: Tips) -> Floats:
        tails = self.tails
        speeds_mm_s, apart_s = np.maximum(tails.speed_mm_s[:, None], others.speed_mm_s), tails.t_s[:, None] - others.t_s
        window_s = 0.04 + 2 * self.sight.step_s
        near = np.abs(tails.place[:, None] - others.place) < 1.5 * self.ball_mm + speeds_mm_s * window_s
        near &= (np.abs(apart_s) < window_s) & (others.t_s > self.sight.times_s[0]) & (others.t_s < self.sight.now_s)
        np.fill_diagonal(near, False)
        return np.asarray((near * speeds_mm_s).max(1))


def _ranks(groups: NDArray[np.intp], costs: Floats) -> NDArray[np.intp]:
    """Of each cost among those of its group, from 0."""
    order = np.lexsort((costs, groups))
    ranks = np.empty(len(order), np.intp)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
