"""Recognising a rack."""

from collections.abc import Sequence

from vision_ref.domain.balls import CUE, Ball, Kind
from vision_ref.domain.table import Table

# Nine-ball has the smallest rack; one of its balls may be missed.
_FEWEST = 8
_FEWEST_REDS = 5
_TOUCHING_SHARE = 1.25


def rack_centre_share(balls: Sequence[Ball], table: Table, ball_mm: float) -> float | None:
    """How far down the table a rack stands, as a share of the length; None if the balls are not racked."""
    # Only snooker's colours have their kinds for names, and only its reds are racked.
    is_snooker = any(ball.id == ball.kind and ball.kind not in (Kind.CUE, Kind.BLACK) for ball in balls)
    places = [complex(*b.position_mm) for b in balls if (b.kind is Kind.RED if is_snooker else b.id != CUE)]
    fewest = _FEWEST_REDS if is_snooker else _FEWEST
    packed = _packed(places, ball_mm)
    if len(packed) < fewest - 1 or len(places) < fewest:
        return None
    centre = sum(packed) / len(packed)
    strangers = sum(abs(place - centre) > 3.2 * ball_mm for place in places)
    share = centre.real / table.length_mm
    on_the_spot = abs(centre.imag - table.width_mm / 2) < 1.5 * ball_mm and 0.17 < abs(share - 0.5) < 0.38
    return share if on_the_spot and strangers <= 1 else None


def is_packed(places: Sequence[complex], ball_mm: float) -> bool:
    """Whether enough of these touch to make the smallest rack of any game."""
    return len(_packed(places, ball_mm)) >= _FEWEST_REDS - 1


def _packed(places: Sequence[complex], ball_mm: float) -> list[complex]:
    return [p for p in places if sum(abs(p - other) < _TOUCHING_SHARE * ball_mm for other in places) > 2]
