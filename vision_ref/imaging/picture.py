"""One frame as tracking sees it. Scaling all of it would cost more than the network, so parts are scaled on demand."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision_ref.arrays import Floats, Image
from vision_ref.imaging.view import CELL_PX, WorkingView
from vision_ref.video.pixels import Pixels

# Interpolation skips pixels when it shrinks a picture by more than these, so the picture is halved first.
_MOST_SHRINK, _MOST_COARSE_SHRINK = 2.5, 1.6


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

    def within(self, other: "Box") -> "Box | None":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, right, bottom) if left < right and top < bottom else None

    def zoomed(self, zoom: float) -> "Box":
        return Box(*(round(side * zoom) for side in self))

    def holds(self, u_px: float, v_px: float, margin_px: float = 0) -> bool:
        return self.left - margin_px <= u_px < self.right + margin_px and (
            self.top - margin_px <= v_px < self.bottom + margin_px
        )


class _Level(NamedTuple):
    pixels: Pixels
    # From working pixels to this image's, and about how many of those there are to one.
    matrix: Floats
    shrink: float

    def halved_while(self, most: float) -> "_Level":
        if self.shrink <= most:
            return self
        return _Level(self.pixels.halved(), _HALVE @ self.matrix, self.shrink / 2).halved_while(most)

    def around(self, box: Box, to_working: Floats) -> "_Level":
        """Only the pixels that a picture of the box's size is drawn from."""
        corners = self.matrix @ to_working @ [[0, box.width] * 2, [0, 0, box.height, box.height], [1] * 4]
        spans = zip((corners[:2] / corners[2]).tolist(), self.pixels.size_px, strict=True)
        columns, rows = (_even_span(min(span), max(span), side_px) for span, side_px in spans)
        moved = _translation(-columns.start, -rows.start) @ self.matrix
        return _Level(self.pixels.cropped(rows, columns), moved, self.shrink)


def _even_span(low: float, high: float, side_px: int) -> slice:
    start = min(max(int(low), 0), side_px - 2) // 2 * 2
    return slice(start, max(int(high) // 2 * 2 + 4, start + 2))


def scaling(across: float, down: float) -> Floats:
    """About the picture's corner, which is half a pixel outside the first pixel's centre."""
    return np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])


def moved_px(points_px: ArrayLike, shift: Floats) -> Floats:
    placed = np.asarray(points_px) @ shift[:, :2].T + shift[:, 2]
    return np.asarray(placed[:, :2] / placed[:, 2:], float)


def _translation(across: float, down: float) -> Floats:
    return np.array([[1.0, 0, across], [0, 1, down], [0, 0, 1]])


_HALVE, _FROM_CELLS = scaling(0.5, 0.5), scaling(CELL_PX, CELL_PX)
# A moved crop goes in steps of this, so that halving and interlacing pair the same rows.
_CROP_STEP_PX = 8


def _cropped(pixels: Pixels, view: WorkingView, shift: Floats | None) -> _Level:
    """The part of the picture that now shows the table."""
    matrix, (rows, columns) = scaling(*(1 / view.scale)), view.crop
    if shift is None:
        return _Level(pixels.cropped(rows, columns), matrix, matrix[0, 0])
    corners_px = moved_px([(u, v) for u in (columns.start, columns.stop) for v in (rows.start, rows.stop)], shift)
    first = corners_px.min(0).clip(0, np.subtract(pixels.size_px, 2 * _CROP_STEP_PX))
    left, top = (first // _CROP_STEP_PX * _CROP_STEP_PX).astype(int)
    right, bottom = np.maximum(corners_px.max(0) + 2, first + 2 * _CROP_STEP_PX).astype(int) // 2 * 2
    moved = _translation(-left, -top) @ shift @ _translation(columns.start, rows.start) @ matrix
    return _Level(pixels.cropped(slice(top, bottom), slice(left, right)), moved, matrix[0, 0])


@dataclass(frozen=True)
class Picture:
    """Addressed in the view's working pixels, wherever a moved camera now shows them."""

    whole: Box
    _fine: _Level
    _rough: _Level
    gain: float = 1.0

    @classmethod
    def of(cls, pixels: Pixels, view: WorkingView, shift: Floats | None = None, interlaced: bool = False) -> "Picture":
        fine = _cropped(pixels, view, shift)
        if interlaced:
            # One field is a whole picture of one instant.
            field = cv2.resize(fine.pixels.image[::2], None, fx=1, fy=2, interpolation=cv2.INTER_LINEAR)
            fine = _Level(Pixels((np.asarray(field, np.uint8),)), _translation(0, 0.5) @ fine.matrix, fine.shrink)
        fine = fine.halved_while(_MOST_SHRINK)
        return cls(Box(0, 0, view.width_px, view.height_px), fine, fine.halved_while(_MOST_COARSE_SHRINK / CELL_PX))

    def brightened(self, gain: float) -> "Picture":
        return self if gain == self.gain else replace(self, gain=gain)

    def cut(self, box: Box, zoom: float = 1.0) -> Image:
        """`box` is in the pixels of the picture as enlarged by `zoom`."""
        to_working = scaling(1 / zoom, 1 / zoom) @ _translation(box.left, box.top)
        return self._drawn(self._fine.around(box, to_working), to_working, (box.width, box.height))

    @cached_property
    def coarse(self) -> Image:
        return self._drawn(self._rough, _FROM_CELLS, (self.whole.width // CELL_PX, self.whole.height // CELL_PX))

    def _drawn(self, level: _Level, to_working: Floats, size_px: tuple[int, int]) -> Image:
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        matrix = level.matrix @ to_working
        if matrix[2].tolist() == [0, 0, 1]:
            drawn = cv2.warpAffine(level.pixels.image, matrix[:2], size_px, None, flags, border)
        else:
            drawn = cv2.warpPerspective(level.pixels.image, matrix, size_px, None, flags, border)
        return brightened(np.asarray(drawn, np.uint8), self.gain)


def brightened(image: Image, gain: float) -> Image:
    return image if gain == 1 else np.asarray(cv2.convertScaleAbs(image, alpha=gain), np.uint8)
