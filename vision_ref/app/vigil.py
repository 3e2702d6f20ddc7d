"""Whether a live camera's frames are fit to referee on: not blank, not frozen, not too few."""

from collections import deque

import cv2
import numpy as np

from vision_ref.arrays import Image
from vision_ref.video.frame import Frame

# A ball can be struck, hit another and part from it in this long, so no call can rest on a longer gap.
LONGEST_GAP_S = 0.4
# Paths are fitted down to 15 fps; the margin is for a camera that runs a little under its label.
_SLOWEST_FPS, _RATE_WINDOW_S = 12, 2.0
# Compression can repeat a still table exactly, but only until the next key frame.
_FROZEN_S = 6.0
# Grey levels. Balls slow down before they stop, so a picture that changes this much and then not at all has stuck.
_ABRUPT = 20
# Good frames for this long end a blind spell, so that a struggling camera does not flicker in and out.
_RECOVERY_S = 0.6
# Grey levels. Blank is a picture of one tone: the light off, the lens covered, or a recorder's "no signal".
_BLANK_SPREAD, _DARKEST = 3.0, 12.0
# A ball is at least a dozen pixels wide, so it cannot move between samples this far apart.
_SAMPLE_PX = 5

STALLED = "The camera's picture has stopped coming."
BLANK = "The picture is black or blank: check the table's light and the lens."
FROZEN = "The camera's picture is frozen."
SLOW = f"The camera gives fewer than {_SLOWEST_FPS} frames a second: add light, or choose a smaller picture."


class Vigil:
    """`problem` says why it is blind. A bad frame is withheld at once, and blindness follows if that lasts."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self.frozen_for_s = 0.0
        self._sample: Image = np.zeros(0, np.uint8)
        self._changed_s = 0.0
        self._last_change = 0.0
        self._times_s: deque[float] = deque()
        self._good_s: float | None = None
        self._good_since_s: float | None = None

    def lose(self, problem: str) -> None:
        self.problem = problem
        self._good_since_s = self._good_s = None

    def admits(self, frame: Frame, *, in_shot: bool) -> bool:
        fault = self._fault(frame, in_shot)
        if self._good_s is not None and frame.t_s - self._good_s > LONGEST_GAP_S:
            self.lose(fault or STALLED)
        if fault is None:
            self._note_good(frame.t_s)
        elif self._good_s is None:
            self.lose(fault)
        return fault is None and self.problem is None

    def _note_good(self, t_s: float) -> None:
        self._good_s = t_s
        if self._good_since_s is None:
            self._good_since_s = t_s
        if self.problem == FROZEN or t_s - self._good_since_s >= _RECOVERY_S:
            self.problem = None

    def _fault(self, frame: Frame, in_shot: bool) -> str | None:
        slow, repeated = self._is_slow(frame.t_s), self._is_repeat(frame)
        if _is_blank(frame.image):
            return BLANK
        stuck = in_shot and self._last_change > _ABRUPT
        if repeated and (stuck or self.problem == FROZEN or self.frozen_for_s > _FROZEN_S):
            return FROZEN
        return SLOW if slow else None

    def _is_repeat(self, frame: Frame) -> bool:
        sample = frame.image[::_SAMPLE_PX, ::_SAMPLE_PX, 1].copy()
        comparable = self._sample.shape == sample.shape
        change = cv2.norm(sample, self._sample, cv2.NORM_INF) if comparable else 1.0
        if change:
            self._sample, self._changed_s, self._last_change = sample, frame.t_s, change
        self.frozen_for_s = frame.t_s - self._changed_s
        return not change

    def _is_slow(self, t_s: float) -> bool:
        """The one longest wait is left out, so that a stall is not mistaken for a slow camera."""
        self._times_s.append(t_s)
        while len(self._times_s) > 4 and t_s - self._times_s[0] > _RATE_WINDOW_S:
            self._times_s.popleft()
        waits_s = np.sort(np.diff(self._times_s))[:-1]
        return len(waits_s) >= 2 and float(waits_s.mean()) > 1 / _SLOWEST_FPS


def _is_blank(image: Image) -> bool:
    grey = image[::24, ::24].mean(axis=2)
    return float(grey.std()) < _BLANK_SPREAD or float(np.percentile(grey, 90)) < _DARKEST
