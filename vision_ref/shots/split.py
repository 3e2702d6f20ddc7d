"""Which of two balls the white met first, when both left between the same frames.

Many versions of the shot are drawn within the errors of measurement. Each is played through, and weighed by how
well the two balls then leave as they were seen to. The ball hit first takes the larger share of the white's speed.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision_ref.arrays import Floats, Places

# One wrong call in five hundred close ones is the most that a sure call may risk.
SURE = 0.995
_TRIALS = 4000
# Friction throws a ball up to 5 degrees off the line of centres.
_THROW = 0.05
_HANDED_OVER = 0.96
# An English white may be 47.6 mm and 94 g among balls of 50.8 mm and 116 g.
_ENGLISH_MM, _SMALL_WHITE_MM, _LIGHT_WHITE = 50.8, 47.6, 94 / 116
# Tails heavier than a bell's, so that one bad measurement cannot make a call sure.
_TAILS = 5.0


@dataclass(frozen=True)
class Approach:
    """The white's line just before its first contact."""

    t_s: float
    place: complex
    direction: complex
    speed_mm_s: float
    error_mm: float
    # It came straight off a cushion, and was not seen on this line.
    off_a_cushion: bool = False


@dataclass(frozen=True)
class Target:
    """`velocity` is None if the ball met something else before its departure could be measured."""

    rest: complex
    velocity: complex | None
    velocity_error_mm_s: float


def chance_of_first(approach: Approach, one: Target, other: Target, ball_mm: float, place_mm: float) -> float:
    """The chance that `one` was hit before `other`."""
    random = np.random.default_rng(0)
    small = (abs(ball_mm - _ENGLISH_MM) < 0.5) & (random.random(_TRIALS) < 0.5)
    reach = np.where(small, (ball_mm + _SMALL_WHITE_MM) / 2, ball_mm) + random.normal(0, 0.4, _TRIALS)
    mass = np.where(small, _LIGHT_WHITE, 1.0)
    line = 1j * approach.error_mm * random.standard_t(_TAILS, _TRIALS) - 4 * ball_mm
    errors = place_mm * random.standard_t(_TAILS, (2, 2, _TRIALS))
    rests: Places = (np.array([[one.rest], [other.rest]]) - approach.place) / approach.direction
    rests = rests + errors[:, 0] + 1j * errors[:, 1]
    forward = np.ones(_TRIALS, complex)
    runs = [_run_mm(line, forward, rest, reach) for rest in rests]
    one_first = runs[0] < runs[1]
    hit = np.isfinite(np.minimum(*runs))
    if not hit.any():
        return 0.5
    first, second = np.where(one_first, rests[0], rests[1]), np.where(one_first, rests[1], rests[0])
    white = line + np.where(hit, np.minimum(*runs), 0)
    leads, velocity = _collide(white, forward, first, mass)
    onward = velocity / np.maximum(np.abs(velocity), 1e-9)
    run = _run_mm(white, onward, second, reach)
    reached = np.isfinite(run)
    follows = _collide(white + onward * np.where(reached, run, 0), velocity, second, mass)[0] * reached
    weight = hit * _fit(approach, one, np.where(one_first, leads, follows), other, np.where(one_first, follows, leads))
    return float((weight[one_first].sum() + 1e-30) / (weight.sum() + 2e-30))


def _run_mm(start: Places, direction: Places, rest: Places, reach: Floats) -> Floats:
    offset = (rest - start) / direction
    room = reach**2 - offset.imag**2
    return np.where((room > 0) & (offset.real > 0), np.maximum(offset.real - np.sqrt(np.abs(room)), 0), np.inf)


def _collide(white: Places, velocity: Places, rest: Places, mass: Floats) -> tuple[Places, Places]:
    """The struck ball's velocity and the white's."""
    normal = (rest - white) / np.abs(rest - white)
    impulse = normal * (velocity * np.conj(normal)).real * 2 * _HANDED_OVER / (1 + mass)
    return impulse * mass, velocity - impulse


def _fit(approach: Approach, one: Target, one_leaves: Places, other: Target, other_leaves: Places) -> Floats:
    weight = np.ones(_TRIALS)
    shares = []
    for target, leaves in ((one, one_leaves), (other, other_leaves)):
        struck: NDArray[np.bool_] = np.abs(leaves) > 1e-6
        if target.velocity is None:
            weight *= np.where(struck, 1.0, 0.1)
            continue
        vague = target.velocity_error_mm_s / abs(target.velocity)
        angle = np.angle(target.velocity / approach.direction * np.conj(leaves))
        # A ball that this version does not reach may have been hit a moment later, or by the other ball.
        weight *= np.where(struck, _bell(angle / np.hypot(_THROW, 0.5 * vague)), 0.003)
        shares.append((np.log(abs(target.velocity) / np.maximum(np.abs(leaves), 1e-6)), vague, struck))
    if len(shares) == 2:
        (first, first_vague, first_struck), (second, second_vague, second_struck) = shares
        error = np.sqrt(0.13**2 + first_vague**2 + second_vague**2)
        weight *= np.where(first_struck & second_struck, _bell((first - second) / error), 0.3)
    for share, vague, struck in shares if approach.speed_mm_s else ():
        weight *= np.where(struck, _bell((share - np.log(approach.speed_mm_s)) / np.hypot(0.2, vague)), 0.3)
    return weight


def _bell(errors: Floats) -> Floats:
    return np.asarray((1 + errors**2 / _TAILS) ** (-(_TAILS + 1) / 2))
