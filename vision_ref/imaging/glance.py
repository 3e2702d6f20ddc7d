"""Telling from a few pixels of each ball that none has stirred, so that a picture need not be read."""

import numpy as np

from vision_ref.arrays import Floats
from vision_ref.video.frame import Frame

# People and cues are looked at no more often than this in any case.
_GOOD_FOR_S = 0.04
# With nobody about, only the light can change.
_STILL_FOR_S = 1.0
# In diameters: rings inside a ball's rim, on it and outside it.
_RINGS = (np.array([[0.3], [0.45], [0.6]]) * np.exp(2j * np.pi * np.arange(12) / 12)).ravel()
# Coding noise changes a pixel by less than this many levels, or only one here and there.
_LEVELS, _PIXELS = 12, 2


class Glance:
    """At the balls of one frame, in which all lay still."""

    def __init__(self, frame: Frame, centres_px: Floats, ball_px: float) -> None:
        (width, height), points = frame.pixels.size_px, centres_px @ [[1], [1j]] + ball_px * _RINGS + (0.5 + 0.5j)
        self._at = points.imag.astype(int).clip(0, height - 1), points.real.astype(int).clip(0, width - 1)
        self._levels = frame.pixels.detail[self._at].astype(np.int16)
        self._t_s, self._shift = frame.t_s, frame.shift

    def is_unchanged(self, frame: Frame) -> bool:
        good_for_s = _STILL_FOR_S if frame.is_still else _GOOD_FOR_S
        if frame.t_s - self._t_s > good_for_s or frame.fault or frame.shift is not self._shift:
            return False
        changed = np.abs(frame.pixels.detail[self._at] - self._levels) > _LEVELS
        return len(changed) > 0 and bool(changed.sum(1).max() < _PIXELS)
