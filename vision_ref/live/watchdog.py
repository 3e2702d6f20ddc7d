"""Whether a live camera is working: not stuck on one picture, and not too slow to referee on."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from vision_ref.arrays import Image
from vision_ref.video.frame import Frame

# Paths are fitted down to 15 fps; the margin is for a camera that runs a little under its label.
_SLOWEST_FPS, _RATE_WINDOW_S = 12, 2.0
# Compression can repeat a still table exactly, but only until the next key frame.
_FROZEN_S = 6.0
# A slow camera must keep up for this long to be believed, so that it does not flicker in and out.
_RECOVERY_S = 0.6
# A ball is at least a dozen pixels wide, so it cannot move between samples this far apart.
_SAMPLE_PX = 5

STALLED = "The camera's picture has stopped coming."
FROZEN = "The camera's picture is frozen."
SLOW = f"The camera gives fewer than {_SLOWEST_FPS} frames a second: add light, or choose a smaller picture."


class Watchdog:
    """Short gaps, freezes and bad pictures are the pipeline's business, since a recording can have them too."""

    def __init__(self) -> None:
        self.frozen_for_s = 0.0
        self._sample: Image = np.zeros(0, np.uint8)
        self._changed_s = 0.0
        self._times_s: deque[float] = deque()
        self._slow_s: float | None = None

    def problem(self, frame: Frame, skipped_s: Sequence[float] = ()) -> str | None:
        """`skipped_s` are the times of frames that were left out for being like the one before."""
        self._times_s.extend(skipped_s)
        if self._is_slow(frame.t_s):
            self._slow_s = frame.t_s
        self._note_change(frame)
        if self.frozen_for_s > _FROZEN_S:
            return FROZEN
        return SLOW if self._slow_s is not None and frame.t_s - self._slow_s < _RECOVERY_S else None

    def _note_change(self, frame: Frame) -> None:
        sample = frame.pixels.detail[::_SAMPLE_PX, ::_SAMPLE_PX].copy()
        # A picture of one tone is a dark room or a covered lens, which the pipeline names.
        if not np.array_equal(sample, self._sample) or not np.ptp(sample):
            self._sample, self._changed_s = sample, frame.t_s
        self.frozen_for_s = frame.t_s - self._changed_s

    def _is_slow(self, t_s: float) -> bool:
        """The one longest wait is left out, so that a stall is not mistaken for a slow camera."""
        self._times_s.append(t_s)
        while len(self._times_s) > 4 and t_s - self._times_s[0] > _RATE_WINDOW_S:
            self._times_s.popleft()
        waits_s = np.sort(np.diff(self._times_s))[:-1]
        return len(waits_s) >= 2 and float(waits_s.mean()) > 1 / _SLOWEST_FPS
