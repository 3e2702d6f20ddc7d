"""Where a ball should be a moment later, by the simplest physics."""

import math

from vision_ref.domain.plane import heading
from vision_ref.domain.table import Table

# Shares of its speed that a ball keeps across and along a cushion.
_REBOUND, _ALONG = 0.75, 0.88
_ROLLING_MM_S2 = 110.0


def rolled(velocity: complex, duration_s: float) -> complex:
    """How far a rolling ball gets."""
    speed = abs(velocity)
    duration_s = min(duration_s, speed / _ROLLING_MM_S2)
    return heading(velocity) * (speed - _ROLLING_MM_S2 * duration_s / 2) * duration_s


def rebounded(place: complex, step: complex, table: Table, ball_mm: float) -> complex:
    """The end of a step that the cushions turn back. Pockets are not considered."""
    low = ball_mm / 2
    x, y, dx, dy = place.real, place.imag, step.real, step.imag
    for _ in range(4):
        share_x = ((table.length_mm - low if dx > 0 else low) - x) / dx if dx else math.inf
        share_y = ((table.width_mm - low if dy > 0 else low) - y) / dy if dy else math.inf
        share = max(min(share_x, share_y), 0.0)
        if share >= 1:
            break
        x, y, dx, dy = x + share * dx, y + share * dy, (1 - share) * dx, (1 - share) * dy
        dx, dy = (-_REBOUND * dx, _ALONG * dy) if share_x < share_y else (_ALONG * dx, -_REBOUND * dy)
    return complex(x + dx, y + dy)
