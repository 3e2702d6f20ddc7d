"""What a ball or a cushion does to a ball that hits it: an impulse along the normal, and friction across it."""

import math

import numpy as np

from vision_ref.domain.plane import dot
from vision_ref.sim.kit import Kit
from vision_ref.sim.motion import Motion

_CUSHION_FRICTION = 0.2
# Rubber gives back less of a hard blow: this much of its restitution goes for each mm/s.
_CUSHION_FADE = 2e-5
# Bodies part at least this fast, or a spinning ball leaning on another would bounce without end.
_PARTING_MM_S = 2.0
# Balls this close together take a hard blow as one pack.
PACKED_MM = 0.3
# Phenolic resin, in grams, millimetres and seconds: two balls stay in touch for about 0.2 ms.
_STIFFNESS, _SQUASH_STEP_S = 1.6e10, 4e-6


def hit_ball(
    kit: Kit, normal: complex, first: Motion, first_g: float, second: Motion, second_g: float
) -> tuple[Motion, Motion]:
    """`normal` points from the first to the second. Friction, and so throw, is greatest when they rub slowly."""
    rubbing_mm_s = abs(_rubbing(normal, first, second))
    friction = 0.01 + 0.108 * math.exp(-rubbing_mm_s / 920)
    return _collide(normal, first, second, second_g / (first_g + second_g), kit.ball_restitution, friction)


def hit_cushion(kit: Kit, normal: complex, ball: Motion) -> Motion:
    """`normal` points into the cushion."""
    restitution = kit.cushion_restitution - _CUSHION_FADE * dot(ball.velocity, normal)
    return _collide(normal, ball, Motion(), 1.0, restitution, _CUSHION_FRICTION)[0]


def _rubbing(normal: complex, first: Motion, second: Motion) -> complex:
    """How the first surface slips over the second: sideways (real) and downwards (imaginary)."""
    sideways = dot(first.velocity - second.velocity, normal * 1j) + first.side + second.side
    return complex(sideways, dot(first.roll + second.roll, normal))


def _collide(
    normal: complex, first: Motion, second: Motion, share: float, restitution: float, friction: float
) -> tuple[Motion, Motion]:
    """The first takes `share` of the change in their relative velocity, and the second the rest."""
    closing = dot(first.velocity - second.velocity, normal)
    push = closing + max(restitution * closing, _PARTING_MM_S)
    slip = _rubbing(normal, first, second)
    # An impulse of 2/7 of the slip stops it; friction can do no more than that.
    grip = slip * min(friction * push / abs(slip), 2 / 7) if slip else 0j
    kick = normal * complex(push, grip.real)

    def after(motion: Motion, part: float, sign: int) -> Motion:
        twist = 2.5 * part * grip
        return Motion(motion.velocity + sign * part * kick, motion.roll - twist.imag * normal, motion.side - twist.real)

    return after(first, share, -1), after(second, 1 - share, 1)


def burst(
    kit: Kit, balls: list[str], places: list[complex], velocities: list[complex]
) -> tuple[list[complex], list[tuple[int, int, float]]]:
    """The velocities after the first ball drives into a tight pack, and each pair that pressed, with its kick.

    Collisions two at a time would send all the speed down the pack's edges. Really the balls squash together
    for a few ten-thousandths of a second, so this follows their elastic (Hertz) forces until all have parted.
    """
    at, speed = np.array(places), np.array(velocities)
    radii, masses = np.array([kit.radius_mm(b) for b in balls]), np.array([kit.mass_g(b) for b in balls])
    first, second = np.triu_indices(len(balls), 1)
    gaps = abs(at[second] - at[first]) - radii[first] - radii[second]
    first, second, gaps = first[gaps < PACKED_MM], second[gaps < PACKED_MM], gaps[gaps < PACKED_MM]
    # One row for each pair: how its balls' movements open its gap.
    opening = np.zeros((len(gaps), len(balls)), complex)
    normals = (at[second] - at[first]) / abs(at[second] - at[first])
    opening[range(len(gaps)), second], opening[range(len(gaps)), first] = normals, -normals
    impulses = np.zeros(len(gaps))
    while True:
        rates = (opening.conj() @ speed).real
        gaps = gaps + rates * _SQUASH_STEP_S
        if gaps.min() >= 0:
            break
        pushes = _STIFFNESS * _SQUASH_STEP_S * np.maximum(-gaps, 0) ** 1.5
        pushes[rates > 0] *= kit.ball_restitution**2
        speed = speed + pushes @ opening / masses
        impulses += pushes
    kicks = impulses / np.minimum(masses[first], masses[second])
    pressed = zip(first.tolist(), second.tolist(), kicks.tolist(), strict=True)
    return speed.tolist(), [pair for pair in pressed if pair[2] > 0]
