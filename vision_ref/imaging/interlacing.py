"""Telling whether a picture is made of two fields, taken at different times."""

import cv2
import numpy as np

from vision_ref.arrays import Image
from vision_ref.video.pixels import Pixels

# Where a ball or a cue moves, the rows of an interlaced picture differ this much from those beside them.
_COMB_LEVEL, _COMB_ROWS, _COMB_COLUMN_PX, _COMBED_PX = 14, 6, 8, 4
# Combing shows only while something moves, so a source is taken for interlaced for a while after.
_COMBED_FOR_S, _CHECK_EVERY_S = 5.0, 0.06


class Interlacing:
    def __init__(self) -> None:
        self._combed_s = self._checked_s = -np.inf

    def shows(self, t_s: float, table: Pixels) -> bool:
        if t_s - self._checked_s >= _CHECK_EVERY_S:
            self._checked_s = t_s
            self._combed_s = t_s if _is_combed(table.detail) else self._combed_s
        return t_s - self._combed_s < _COMBED_FOR_S


def _is_combed(detail: Image) -> bool:
    columns = np.ascontiguousarray(detail[:, ::_COMB_COLUMN_PX])
    odd, even = columns[1:-1:2], columns[:-2:2]
    # A tooth is a row that is brighter, or darker, than the rows on both sides of it.
    above, below = even[: len(odd)], columns[2::2][: len(odd)]
    teeth = cv2.max(cv2.subtract(odd, cv2.max(above, below)), cv2.subtract(cv2.min(above, below), odd))
    combs = cv2.erode(teeth, np.ones((_COMB_ROWS, 1), np.uint8))
    return cv2.countNonZero(cv2.threshold(combs, _COMB_LEVEL, 1, cv2.THRESH_BINARY)[1]) >= _COMBED_PX
