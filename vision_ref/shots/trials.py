"""Many versions of a shot, drawn within the errors of measurement and played through one stride of the white."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vision_ref.arrays import Floats, Places
from vision_ref.shots.cushions import walls
from vision_ref.shots.pieces import TAILS, bell
from vision_ref.shots.scene import Scene
from vision_ref.shots.strides import Stride

TRIALS = 4000
# A version keeps its errors from stride to stride. The last rows are two for each ball.
_DRAWS = np.random.default_rng(0).standard_t(TAILS, (8 + 2 * 24, TRIALS))
_TURN, _ASIDE, _SIZE, _WHITE, _NOSE, _GRIP, _SIDE, _ = _DRAWS[:8]
_RESTS = _DRAWS[8::2] + 1j * _DRAWS[9::2]
_EACH = np.arange(TRIALS)
# By the golden angle, so that any part of them is evenly spread. They stand in for a line less sure than the second.
_ALL_ROUND, _WIDEST_SPREAD = np.exp(1j * np.pi * (3 - 5**0.5) * _EACH), 0.5
# Friction throws a ball up to 5 degrees off the line of centres.
_THROW = 0.05
_HANDED_OVER = 0.96
# An English white may be 47.6 mm and 94 g among balls of 50.8 mm and 116 g.
_ENGLISH_MM, _SMALL_WHITE_MM, _LIGHT_WHITE = 50.8, 47.6, 94 / 116
_NOSE_ERROR_MM, _MOST_REBOUNDS = 3.0, 2
# Where nothing shows the white's line: players aim at a ball far more often than at a cushion.
_KICK_ODDS = 0.1


class Departure(NamedTuple):
    """How a ball left. `velocity` is 0 if it met something else before that could be measured."""

    velocity: complex
    error_mm_s: float
    # The odds of a version that does not reach it. It may have been hit a moment later, or by another ball.
    unreached: float


@dataclass(frozen=True)
class Meetings:
    """For each version: the first ball in the white's way, by its row in `rests`, and where and how they meet."""

    stride: Stride
    rests: Places
    touch_mm: Floats
    mass: Floats
    row: NDArray[np.intp]
    place: Places
    direction: Places
    # It is infinite if there is no such ball.
    run_mm: Floats
    odds: Floats

    @cached_property
    def weight(self) -> Floats:
        """Nothing, where the white would have had no time to get there and on to its next sighting."""
        return self.odds * (self.run_mm + self.stride.way_mm(self.place) < self.stride.reach_mm)

    @property
    def fullness(self) -> Floats:
        """The share of the white's speed that is along the line of centres."""
        return np.asarray(np.cos(np.angle((self.rests[self.row, _EACH] - self.place) / self.direction)))

    @property
    def is_in_the_way(self) -> NDArray[np.bool_]:
        """Whether the white was next seen beyond that place."""
        beyond_mm = (((self.stride.end or self.stride.start) - self.place) / self.direction).real
        return np.asarray((beyond_mm > 0) & (self.weight > 0))

    def fit(self, departures: Sequence[Departure]) -> Floats:
        """How well the balls then leave as they were seen to. The one hit first takes the larger share of the speed."""
        leaves = np.zeros_like(self.rests)
        leaves[self.row, _EACH], velocity = self._collide(self.place, self.direction, self.row)
        onward = np.exp(1j * np.angle(velocity))
        runs_mm = _runs_mm(self.place, onward, self.rests, self.touch_mm)
        runs_mm[self.row, _EACH] = np.inf
        second, is_reached = runs_mm.argmin(0), np.isfinite(runs_mm.min(0))
        place = self.place + onward * np.nan_to_num(runs_mm.min(0), posinf=0)
        leaves[second, _EACH] += self._collide(place, velocity, second)[0] * is_reached
        seen, errors_mm_s, unreached = (np.array(column)[:, None] for column in zip(*departures, strict=True))
        vague, is_struck = errors_mm_s / (np.abs(seen) + 1), np.abs(leaves) > 1e-6
        astray = np.angle(seen * leaves.conj()) * (seen != 0)
        weight = np.where(is_struck, bell(astray / np.hypot(_THROW, 0.5 * vague)), unreached).prod(0)
        # Each of the two implies a speed for the white. These must agree, and agree with its own if that is known.
        implied = np.where(is_struck & (seen != 0), np.log((np.abs(seen) + 1) / (np.abs(leaves) + 1e-6)), np.nan)
        pair, vagues = implied[[self.row, second], _EACH], vague[[self.row, second], 0]
        pair[1, ~is_reached] = np.nan
        weight *= np.nan_to_num(bell((pair[0] - pair[1]) / np.sqrt(0.13**2 + (vagues**2).sum(0))), nan=0.3)
        own = np.log(self.stride.speed_mm_s or np.nan)
        return np.asarray(weight * np.nan_to_num(bell((pair - own) / np.hypot(0.2, vagues)), nan=0.3).prod(0))

    def _collide(self, white: Places, velocity: Places, row: NDArray[np.intp]) -> tuple[Places, Places]:
        """The struck ball's velocity and the white's."""
        normal = np.exp(1j * np.angle(self.rests[row, _EACH] - white))
        impulse = normal * (velocity * normal.conj()).real * 2 * _HANDED_OVER / (1 + self.mass)
        return impulse * self.mass, velocity - impulse


def meetings_in(stride: Stride, scene: Scene, rests: Places, numbers: NDArray[np.intp]) -> Meetings:
    """With the balls that lie at `rests`. Their `numbers` choose the errors of those."""
    is_small = (abs(scene.ball_mm - _ENGLISH_MM) < 0.5) & (_WHITE > 0)
    touch_mm = np.where(is_small, (scene.ball_mm + _SMALL_WHITE_MM) / 2, scene.ball_mm) + 0.3 * _SIZE
    rests = rests[:, None] + max(scene.noise.place_mm, 0.6) * scene.noise.doubt * _RESTS[numbers % len(_RESTS)]
    ways = (
        _ALL_ROUND if one.spread > _WIDEST_SPREAD else one.direction * np.exp(1j * one.spread * _TURN)
        for one in stride.lines
    )
    direction, is_wide = (
        np.where(stride.lines[0].chance > _EACH / TRIALS, *ways),
        stride.lines[0].spread > _WIDEST_SPREAD,
    )
    place = stride.start + 1j * direction * stride.error_mm * _ASIDE
    row, run_mm, odds, is_free = np.zeros(TRIALS, np.intp), np.zeros(TRIALS), np.ones(TRIALS), np.ones(TRIALS, bool)
    for _ in range(_MOST_REBOUNDS + 1):
        runs_mm = _runs_mm(place, direction, rests, touch_mm)
        wall_mm, rebound = _rebounds(scene, place, direction)
        step_mm = np.minimum(runs_mm.min(0), wall_mm) * is_free
        row = np.where(is_free, runs_mm.argmin(0), row)
        is_free &= wall_mm < runs_mm.min(0)
        place, run_mm = place + direction * step_mm, run_mm + step_mm
        direction, odds = np.where(is_free, rebound, direction), odds * _KICK_ODDS ** (is_free & is_wide)
        if not (run_mm[is_free] < stride.reach_mm).any():
            break
    run_mm[is_free] = np.inf
    return Meetings(stride, rests, touch_mm, np.where(is_small, _LIGHT_WHITE, 1.0), row, place, direction, run_mm, odds)


def _runs_mm(start: Places, direction: Places, rests: Places, touch_mm: Floats) -> Floats:
    offset = (rests - start) * direction.conj()
    room = touch_mm**2 - offset.imag**2
    return np.where((room > 0) & (offset.real > 0), np.maximum(offset.real - np.sqrt(np.abs(room)), 0), np.inf)


def _rebounds(scene: Scene, start: Places, direction: Places) -> tuple[Floats, Places]:
    """How far it is to a cushion, and the way on from there. Grip and side spin change that by the more, the fuller."""
    points, inwards = (np.array(column)[:, None] for column in zip(*walls(scene.table, scene.ball_mm), strict=True))
    clearance_mm = np.maximum(((start - points) * inwards.conj()).real + _NOSE_ERROR_MM * _NOSE, 0)
    closing = -(direction * inwards.conj()).real
    runs_mm = np.where(closing > 0, clearance_mm / np.maximum(closing, 1e-9), np.inf)
    inwards = inwards[runs_mm.argmin(0), 0]
    way = direction * inwards.conj()
    rebound = -way.real * np.exp(0.15 * _GRIP) + 1j * (way.imag + 0.15 * way.real * _SIDE)
    return runs_mm.min(0), inwards * np.exp(1j * np.angle(rebound))
