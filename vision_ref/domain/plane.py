"""Geometry on the cloth. Places and velocities are complex numbers, x + iy, in millimetres and seconds."""

import math
from typing import NamedTuple


class Collision(NamedTuple):
    after_s: float
    # From the striker's centre to the struck ball's, and the speed that is handed over that way.
    normal: complex
    kick_mm_s: float


def dot(one: complex, other: complex) -> float:
    return one.real * other.real + one.imag * other.imag


def heading(velocity: complex) -> complex:
    return velocity / abs(velocity) if velocity else 1 + 0j


def collision(offset: complex, closing: complex, duration_s: float, ball_mm: float) -> Collision | None:
    """`offset` runs from the striker to the other ball, and `closing` is the striker's velocity relative to it."""
    speed = abs(closing)
    if not speed:
        return None
    relative = offset / heading(closing)
    if relative.real <= 0 or abs(relative.imag) >= ball_mm:
        return None
    after_s = max(relative.real - math.sqrt(ball_mm**2 - relative.imag**2), 0.0) / speed
    if after_s > duration_s:
        return None
    normal = heading(offset - closing * after_s)
    return Collision(after_s, normal, dot(closing, normal))
