"""A quick guess at where each ball is now, for the drawing. No call depends on it."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision_ref.domain.scans import Scan
from vision_ref.domain.segments import Known
from vision_ref.tracking.likeness import colour_cost

_LEAST_SCORE = 0.6
# Going this far costs as much as a slightly wrong colour, and a pairing that costs more than the second is none.
_STRIDE_MM, _DEAREST = 100.0, 6.5
_BLURRED_MM_S = 3000.0


def guessed(places: dict[str, complex], known: Sequence[Known], scan: Scan, patterned: bool) -> dict[str, complex]:
    """`places` moved on to this scan. A ball that is not seen stays where it was."""
    seen = {one.place: one for one in scan.detections if one.score > _LEAST_SCORE}
    colours = {ball.id: ball.colour for ball in known}
    lost = [ball for ball, place in places.items() if seen.pop(place, None) is None]
    if not (lost and seen):
        return places
    costs = [
        [
            min(abs(place - places[ball]) / _STRIDE_MM, _DEAREST - 2)
            + colour_cost(colours[ball], one.colour, scan.cloth, _BLURRED_MM_S, patterned)
            for place, one in seen.items()
        ]
        for ball in lost
    ]
    pairs, found = zip(*linear_sum_assignment(np.minimum(costs, _DEAREST)), strict=True), list(seen)
    return places | {lost[row]: found[column] for row, column in pairs if costs[row][column] < _DEAREST}
