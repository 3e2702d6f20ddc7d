"""Sparing the computer while nothing happens on the table."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import cv2
import numpy as np

from vision_ref.arrays import Image
from vision_ref.video.captures import Capture
from vision_ref.video.frame import Frame
from vision_ref.video.pixels import Pixels

# A player who is down on the shot hardly moves for this long.
STILL_AFTER_S = 5.0
# Samples along the table: some five to a ball's width, and one to a cue's.
_SAMPLES = 200
# A stir is a few samples changing by more than noise does.
_STIR_LEVELS, _STIR_SAMPLES = 24, 3
# Waking is this late at most, and the frames that then come at once must fit the tracker's queue.
_LONGEST_DOZE_S = 0.18

_Packed = TypeVar("_Packed", bound=Capture | Frame)


class Stirring:
    """Whether anything on the table has moved lately."""

    def __init__(self) -> None:
        self._glance: Image | None = None
        self._stirred_s = -math.inf

    def rouse(self, t_s: float) -> None:
        self._stirred_s = t_s

    def is_still(self, t_s: float) -> bool:
        return t_s - self._stirred_s >= STILL_AFTER_S

    def glance(self, t_s: float, table: Pixels) -> None:
        """Against the picture of the last stir, so that a slow creep adds up."""
        glance = np.ascontiguousarray(table.thinned(max(round(max(table.size_px) / _SAMPLES / 2), 1)).image[..., 1])
        if self._glance is not None and self._glance.shape == glance.shape:
            changed = cv2.threshold(cv2.absdiff(glance, self._glance), _STIR_LEVELS, 1, cv2.THRESH_BINARY)[1]
            if cv2.countNonZero(changed) < _STIR_SAMPLES:
                return
        self._glance = glance
        self.rouse(t_s)


class MotionGate:
    """Unpacks only a few frames a second while the table lies still. When one shows a stir, those before it follow.

    Another thread may set `region`, which is None to stay awake.
    """

    def __init__(self) -> None:
        self.region: tuple[slice, slice] | None = None

    def sift(
        self, pictures: Iterable[_Packed], unpack: Callable[[_Packed], Frame | None]
    ) -> Iterator[tuple[Frame, tuple[_Packed, ...]]]:
        """On a still table each frame comes with every picture since the last that was let through, and its own.

        `unpack` gives None for one that was mangled on the way.
        """
        stirring, glanced_s, last_s = Stirring(), -math.inf, -math.inf
        waiting: list[_Packed] = []
        for picture in pictures:
            t_s, region = picture.t_s, self.region
            if region is None:
                stirring.rouse(t_s)
            next_s, last_s = 2 * t_s - last_s, t_s
            is_due = next_s - glanced_s > _LONGEST_DOZE_S
            if stirring.is_still(t_s) and not is_due:
                waiting.append(picture)
            elif frame := unpack(picture):
                if region is not None and is_due:
                    stirring.glance(t_s, frame.pixels.cropped(*region))
                    glanced_s = t_s
                if stirring.is_still(t_s):
                    yield frame.but(is_still=True), (*waiting, picture)
                else:
                    yield from ((woken, ()) for woken in (*map(unpack, waiting), frame) if woken)
                waiting = []
        yield from ((last, ()) for last in map(unpack, waiting) if last)
