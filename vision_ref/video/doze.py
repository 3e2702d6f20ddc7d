"""Sparing the computer while nothing happens on the table."""

import math

import cv2
import numpy as np

from vision_ref.arrays import Image

# Longer than any pause between a player's last practice stroke and the strike.
_STILL_AFTER_S = 2.0
_EVERY_S = 0.25
# Samples along the table: some five to a ball's width, and one to a cue's.
_SAMPLES = 200
_STIR_LEVELS, _STIR_SAMPLES = 24, 3


class Doze:
    """Glances at every frame, and lets few through while the table lies still. The first that stirs is let through.

    Another thread may set `region`, which is None to stay awake.
    """

    def __init__(self) -> None:
        self.region: tuple[slice, slice] | None = None
        self._glance: Image | None = None
        self._stirred_s = self._passed_s = -math.inf
        self._skipped_s: list[float] = []

    def wants(self, t_s: float, grey: Image) -> bool:
        region = self.region
        if region is None or self._stirs(grey[region]) or t_s < self._passed_s:
            self._stirred_s = t_s
        if t_s - self._stirred_s < _STILL_AFTER_S or t_s - self._passed_s >= _EVERY_S:
            self._passed_s = t_s
            return True
        self._skipped_s.append(t_s)
        return False

    def skipped_s(self) -> list[float]:
        """The times of the frames held back since this was last asked."""
        skipped_s, self._skipped_s = self._skipped_s, []
        return skipped_s

    def _stirs(self, grey: Image) -> bool:
        """Against the picture of the last stir, so that a slow creep adds up."""
        step = max(max(grey.shape) // _SAMPLES, 1)
        glance = np.ascontiguousarray(grey[::step, ::step])
        if self._glance is not None and self._glance.shape == glance.shape and glance.size:
            changed = cv2.threshold(cv2.absdiff(glance, self._glance), _STIR_LEVELS, 1, cv2.THRESH_BINARY)[1]
            if cv2.countNonZero(changed) < _STIR_SAMPLES:
                return False
        self._glance = glance
        return True
