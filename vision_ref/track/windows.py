"""Running the network on parts of a picture, all in one pass."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from vision_ref.arrays import Floats, Image

# From a picture to rows of u, v, diameter and score.
Locator = Callable[[Image], Floats]

# Crops keep to the network's grid, so a still ball is measured the same way each time.
_GRID_PX = 8
_CONTEXT_PX = 8
# A pass costs as much as this many pixels, so windows share one only if that wastes fewer.
_PASS_PX = 5000


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def holds(self, u_px: float, v_px: float, margin_px: float = 0) -> bool:
        return self.left - margin_px <= u_px < self.right + margin_px and (
            self.top - margin_px <= v_px < self.bottom + margin_px
        )


class Detection(NamedTuple):
    u_px: float
    v_px: float
    score: float


def detect_in(picture: Image, boxes: list[Box], locate: Locator) -> Iterator[Detection]:
    """The balls whose centres lie in these boxes. One near the edge of two boxes may be given twice."""
    windows = sorted(((_window(box, picture), box) for box in boxes), key=lambda pair: -pair[0].height)
    while windows:
        height_px = windows[0][0].height
        shared = sum((height_px - window.height) * window.width < _PASS_PX for window, _ in windows)
        yield from _detect_side_by_side(picture, windows[:shared], locate)
        windows = windows[shared:]


def _window(box: Box, picture: Image) -> Box:
    left, top = (max(side - _CONTEXT_PX, 0) // _GRID_PX * _GRID_PX for side in (box.left, box.top))
    right, bottom = (-(-(side + _CONTEXT_PX) // _GRID_PX) * _GRID_PX for side in (box.right, box.bottom))
    return Box(left, top, min(right, picture.shape[1]), min(bottom, picture.shape[0]))


def _detect_side_by_side(picture: Image, windows: list[tuple[Box, Box]], locate: Locator) -> Iterator[Detection]:
    height_px = windows[0][0].height
    # A shorter window is grown to the same height, which shows the network more of the table and no false edge.
    tops = [min(window.top, picture.shape[0] - height_px) for window, _ in windows]
    parts = [picture[top : top + height_px, w.left : w.right] for top, (w, _) in zip(tops, windows, strict=True)]
    rows, start_px = locate(np.hstack(parts)).tolist(), 0
    for top, (window, box) in zip(tops, windows, strict=True):
        for u_px, v_px, _, score in rows:
            found = Detection(u_px - start_px + window.left, v_px + top, score)
            if box.holds(found.u_px, found.v_px, margin_px=1) and 0 <= u_px - start_px < window.width:
                yield found
        start_px += window.width
