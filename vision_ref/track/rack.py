"""Recognising a rack."""

from collections.abc import Sequence

from vision_ref.domain.balls import CUE, Ball
from vision_ref.domain.table import Table

# Nine-ball has the smallest rack; one of its balls may be missed.
_FEWEST = 8
_TOUCHING_SHARE = 1.25


def rack_centre_share(balls: Sequence[Ball], table: Table, ball_mm: float) -> float | None:
    """How far down the table a rack stands, as a share of the length; None if the balls are not racked."""
    places = [complex(*ball.position_mm) for ball in balls if ball.id != CUE]
    packed = [p for p in places if sum(abs(p - other) < _TOUCHING_SHARE * ball_mm for other in places) > 2]
    if len(packed) < _FEWEST - 1 or len(places) < _FEWEST:
        return None
    centre = sum(packed) / len(packed)
    strangers = sum(abs(place - centre) > 3.2 * ball_mm for place in places)
    share = centre.real / table.length_mm
    on_the_spot = abs(centre.imag - table.width_mm / 2) < 1.5 * ball_mm and 0.17 < abs(share - 0.5) < 0.38
    return share if on_the_spot and strangers <= 1 else None
