"""Cutting a ball's measured path into smooth pieces. Places are complex numbers, x + iy in millimetres."""

import math
from dataclasses import dataclass
from itertools import accumulate
from operator import add, mul

import numpy as np

from vision_ref.arrays import Floats, Places

# Longer runs are cut anyway; a cut with no change of velocity is harmless.
_LONGEST = 12
# What a piece of one, two, or more samples costs, in squared standard errors.
_PIECE_COST = (12.0, 19.0, 21.0)
# A sliding ball's path bends at about 2 m/s2 and a rolling one's far less, which steadies short fits.
_BEND_MM_S2 = 1500.0
_UNEVEN_S = 0.006
# Errors have tails heavier than a normal's, so that one bad measurement cannot make a call sure.
TAILS = 5.0


@dataclass(frozen=True)
class Noise:
    """Of a measured place, and of a frame's stated time."""

    place_mm: float
    time_s: float

    @property
    def doubt(self) -> float:
        """A factor on errors of place. Uneven times mark converted footage, whose blended frames bend paths too."""
        return 1 + min(self.time_s / _UNEVEN_S, 1.5) ** 2


@dataclass(frozen=True, slots=True)
class Piece:
    """Uniform acceleration from `start_s` to `end_s`, and uniform velocity beyond them."""

    start_s: float
    end_s: float
    origin: complex
    velocity: complex = 0j
    acceleration: complex = 0j
    samples: int = 1
    still: bool = False

    def velocity_at(self, t_s: float) -> complex:
        return self.velocity + self.acceleration * self._within_s(t_s)

    def at(self, t_s: float) -> complex:
        within_s, elapsed_s = self._within_s(t_s), t_s - self.start_s
        return self.origin + self.velocity * elapsed_s + self.acceleration * (within_s * (elapsed_s - within_s / 2))

    def _within_s(self, t_s: float) -> float:
        # Asked for tens of thousands of times in a break, where min and max take twice as long.
        return 0.0 if t_s < self.start_s else (t_s if t_s < self.end_s else self.end_s) - self.start_s


def bell(errors: Floats) -> Floats:
    """The odds of being out by so many standard errors, against not being out at all."""
    return np.asarray((1 + errors**2 / TAILS) ** (-(TAILS + 1) / 2))


def measure_noise(runs: list[tuple[Floats, Places]]) -> Noise:
    """From how far each sample lies off the line between its neighbours: across it, and along it."""
    across, along, speeds = [np.zeros(0)], [np.zeros(0)], [np.zeros(0)]
    for times, places in runs:
        chord, span = places[2:] - places[:-2], times[2:] - times[:-2]
        off = places[1:-1] - places[:-2] - chord * (times[1:-1] - times[:-2]) / span
        moving = np.abs(chord) > 4
        off = off[moving] * np.conj(chord[moving]) / np.abs(chord[moving])
        across.append(np.abs(off.imag))
        along.append(np.abs(off.real))
        speeds.append((np.abs(chord) / span)[moving])
    across_mm, along_mm, speed = map(np.concatenate, (across, along, speeds))
    if len(speed) < 8:
        return Noise(1.2, 0.003)
    # For three equal errors the 70th percentile of this offset is 1.27 standard errors.
    place_mm = max(float(np.percentile(across_mm, 70)) / 1.1, 0.45)
    fast = speed > np.percentile(speed, 40)
    excess_s = np.sqrt(np.maximum(along_mm[fast] ** 2 - (1.3 * place_mm) ** 2, 0)) / speed[fast]
    return Noise(place_mm, max(float(np.percentile(excess_s, 75)) / 1.2, 0.0004))


def without_glitches(times: Floats, places: Places, noise: Noise) -> tuple[Floats, Places]:
    """Drops each sample that jumps off a path that is the same before and after it."""
    keep = np.ones(len(times), bool)
    if len(times) >= 5:
        velocity = np.diff(places) / np.diff(times)
        span = times[3:-1] - times[1:-3]
        across = (places[3:-1] - places[1:-3]) / span
        off_mm = np.abs(places[2:-2] - places[1:-3] - across * (times[2:-2] - times[1:-3]))
        bend_mm = np.maximum(np.abs(velocity[:-3] - across), np.abs(velocity[3:] - across)) * span / 2
        keep[2:-2] = off_mm < 2 * bend_mm + 4 * (noise.place_mm + noise.time_s * np.abs(across))
    return times[keep], places[keep]


def cut(times: Floats, places: Places, noise: Noise) -> list[Piece]:
    """The cheapest way to cover the samples with pieces, by dynamic programming."""
    if len(times) == 0:
        return []
    across, along = _weights(times, places, noise)
    return _fit(times, places, across, along, _cheapest_bounds(_costs(times, places, across, along)))


def _cheapest_bounds(costs: Floats) -> list[int]:
    """Where each piece starts, and where the last ends. Lists are quicker than arrays for so few choices at a time."""
    ends = np.arange(len(costs))[:, None]
    # [last sample, start]: the longest piece first. Those that start before the path are ruled out by `best`.
    by_end = costs[np.maximum(ends - np.arange(_LONGEST)[::-1], 0), np.arange(_LONGEST)[::-1]].tolist()
    best, lengths = [math.inf] * (_LONGEST - 1) + [0.0], []
    for row in by_end:
        totals = list(map(add, best[-_LONGEST:], row))
        best.append(min(totals))
        lengths.append(_LONGEST - totals.index(best[-1]))
    bounds = [len(costs)]
    while bounds[-1]:
        bounds.append(bounds[-1] - lengths[bounds[-1] - 1])
    return bounds[::-1]


def _weights(times: Floats, places: Places, noise: Noise) -> tuple[Floats, Floats]:
    steps = np.abs(np.diff(places)) / np.diff(times) if len(times) > 1 else np.zeros(1)
    speed = np.maximum(np.r_[steps[0], steps], np.r_[steps, steps[-1]])[: len(times)]
    # The centre of a blurred streak is less certain than that of a sharp ball.
    across = noise.place_mm**2 + (0.0003 * speed) ** 2
    return 1 / across, 1 / (across + (noise.time_s * speed) ** 2)


def _costs(times: Floats, places: Places, across: Floats, along: Floats) -> Floats:
    """[start, length - 1]: the misfit of one piece over those samples, plus its price."""
    index = np.minimum(np.arange(len(times))[:, None] + np.arange(_LONGEST), len(times) - 1)
    elapsed, offsets = times[index] - times[:, None], places[index] - places[:, None]
    direction = np.exp(-1j * np.angle(offsets))
    costs = _misfit(elapsed, offsets, along[index], direction) + _misfit(
        elapsed, offsets, across[index], 1j * direction
    )
    costs[:, :2] = _PIECE_COST[:2]
    costs[:, 2:] += _PIECE_COST[2]
    return costs


def _misfit(elapsed: Floats, offsets: Places, weights: Floats, turn: Places) -> Floats:
    """Weighted least squares of a parabola through Re(offsets * turn), for every run at once."""
    moments = list(accumulate([weights, *[elapsed] * 4], mul))
    s0, s1, s2, s3, s4 = (np.cumsum(moment, 1) for moment in moments)
    b0, b1, b2 = ((np.cumsum(moment * offsets, 1) * turn).real for moment in moments[:3])
    total = (np.cumsum(weights * np.abs(offsets) ** 2, 1) + (np.cumsum(weights * offsets**2, 1) * turn**2).real) / 2
    s11, s12, s22 = s2 - s1**2 / s0 + 1e-12, s3 - s1 * s2 / s0, s4 - s2**2 / s0 + (2 / _BEND_MM_S2) ** 2
    c1, c2 = b1 - s1 * b0 / s0, b2 - s2 * b0 / s0
    explained = b0**2 / s0 + c1**2 / s11 + (c2 - s12 * c1 / s11) ** 2 / (s22 - s12**2 / s11)
    return np.asarray(total - explained)


def _fit(times: Floats, places: Places, across: Floats, along: Floats, bounds: list[int]) -> list[Piece]:
    """Weighted least squares along and across each piece's chord, for every piece at once."""
    starts, counts = np.array(bounds[:-1]), np.diff(bounds)
    lasts = starts + counts - 1
    direction = np.exp(1j * np.angle(places[lasts] - places[starts]))
    turned, elapsed = places / np.repeat(direction, counts), times - np.repeat(times[starts], counts)
    terms = np.stack([np.ones(len(times)), elapsed, elapsed**2 / 2], 1)
    # A lone sample says nothing of velocity, so it is given none.
    prior = np.diag([0, 0, _BEND_MM_S2**-2]) + np.diag([0, 1, 0]) * (counts == 1)[:, None, None]

    def solved(values: Floats, weights: Floats) -> Floats:
        weighted = (terms * weights[:, None])[:, :, None]
        normal = np.add.reduceat(weighted * terms[:, None], starts) + prior
        return np.asarray(np.linalg.solve(normal, np.add.reduceat(weighted * values[:, None, None], starts))[..., 0])

    motions = (solved(turned.real, along) + 1j * solved(turned.imag, across)) * direction[:, None]
    columns = times[starts], times[lasts], *motions.T, counts
    return [Piece(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
