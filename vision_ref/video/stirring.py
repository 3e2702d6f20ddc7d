"""Whether anything on the table has moved lately."""

import math

import cv2
import numpy as np

from vision_ref.arrays import Image

# A player who is down on the shot hardly moves for this long.
STILL_AFTER_S = 5.0
# Samples along the table: some five to a ball's width, and one to a cue's.
_SAMPLES = 200
# A stir is a few samples changing by more than noise does.
_STIR_LEVELS, _STIR_SAMPLES = 24, 3


class Stirring:
    def __init__(self) -> None:
        self._glance: Image | None = None
        self._stirred_s = -math.inf

    def rouse(self, t_s: float) -> None:
        self._stirred_s = t_s

    def is_still(self, t_s: float) -> bool:
        return t_s - self._stirred_s >= STILL_AFTER_S

    def glance(self, t_s: float, table: Image) -> None:
        """Against the picture of the last stir, so that a slow creep adds up."""
        step = max(max(table.shape[:2]) // _SAMPLES, 1)
        glance = np.ascontiguousarray(table[::step, ::step, 1])
        if self._glance is not None and self._glance.shape == glance.shape and glance.size:
            changed = cv2.threshold(cv2.absdiff(glance, self._glance), _STIR_LEVELS, 1, cv2.THRESH_BINARY)[1]
            if cv2.countNonZero(changed) < _STIR_SAMPLES:
                return
        self._glance = glance
        self.rouse(t_s)
