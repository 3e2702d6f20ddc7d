"""Sparing the computer while nothing happens on the table."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vision_ref.video.captures import Capture, unpacked
from vision_ref.video.frame import Frame
from vision_ref.video.stirring import Stirring

# Waking is this late at most, and the frames that then come at once must fit the tracker's queue.
_GLANCE_EVERY_S = 0.125


class Sifted(NamedTuple):
    frame: Frame
    # On a still table, every capture since the last frame that was let through, ending with this one's own.
    dozed: tuple[Capture, ...] = ()


class Doze:
    """Unpacks only a few frames a second while the table lies still. When one shows a stir, those before it follow.

    Another thread may set `region`, which is None to stay awake.
    """

    def __init__(self) -> None:
        self.region: tuple[slice, slice] | None = None

    def sift(self, captures: Iterable[Capture]) -> Iterator[Sifted]:
        stirring, glanced_s = Stirring(), -math.inf
        waiting: list[Capture] = []
        for capture in captures:
            t_s, region = capture.t_s, self.region
            if region is None:
                stirring.rouse(t_s)
            if stirring.is_still(t_s) and t_s - glanced_s < _GLANCE_EVERY_S:
                waiting.append(capture)
            elif frame := capture.unpacked():
                if region is not None:
                    stirring.glance(t_s, frame.image[region])
                if stirring.is_still(t_s):
                    yield Sifted(frame, tuple(dozed.compacted() for dozed in (*waiting, capture)))
                else:
                    yield from map(Sifted, unpacked(waiting))
                    yield Sifted(frame)
                waiting, glanced_s = [], t_s
