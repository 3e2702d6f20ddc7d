"""A picture as its decoder left it. Making all of it BGR costs as much as decoding, so parts are done as asked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision_ref.arrays import Floats, Image


@dataclass(frozen=True, eq=False)
class Pixels:
    """`layers` are one BGR picture, or else luma and two planes of chroma, which `to_bgr` mixes."""

    layers: tuple[Image, ...]
    to_bgr: Floats | None = None
    # Rows and columns of luma to one of chroma.
    steps: tuple[int, int] = 1, 1
    # The decoder's own way to the same `image`, which is quicker for a large one.
    convert: Callable[[], Image] | None = None

    @property
    def size_px(self) -> tuple[int, int]:
        return self.layers[0].shape[1], self.layers[0].shape[0]

    @property
    def nbytes(self) -> int:
        return sum(layer.nbytes for layer in self.layers)

    @property
    def detail(self) -> Image:
        """One channel at full sharpness, at no cost."""
        return self.layers[0][..., 1] if self.to_bgr is None else self.layers[0]

    @cached_property
    def image(self) -> Image:
        if self.to_bgr is None:
            return self.layers[0]
        if self.convert:
            return self.convert()
        luma, *chroma = self.layers
        spread = (
            plane if plane.shape == luma.shape else cv2.resize(plane, self.size_px, interpolation=cv2.INTER_NEAREST)
            for plane in chroma
        )
        return np.asarray(cv2.transform(cv2.merge([luma, *spread]), self.to_bgr), np.uint8)

    def cropped(self, rows: slice, columns: slice) -> "Pixels":
        """Chroma is not split, so give even bounds."""
        (top, bottom, _), (left, right, _) = rows.indices(self.size_px[1]), columns.indices(self.size_px[0])
        layers = (
            layer[top // down : bottom // down, left // across : right // across]
            for layer, (down, across) in self._stepped
        )
        return Pixels(tuple(layers), self.to_bgr, self.steps)

    def halved(self) -> "Pixels":
        # Halving by linear scaling is an exact box filter, and quicker than INTER_AREA.
        layers = (
            layer if down == across == 2 else np.asarray(cv2.resize(layer, None, fx=across / 2, fy=down / 2), np.uint8)
            for layer, (down, across) in self._stepped
        )
        return Pixels(tuple(layers), self.to_bgr)

    def thinned(self, pairs: int) -> "Pixels":
        """One pixel in so many pairs, each way."""
        layers = (layer[:: 2 * pairs // down, :: 2 * pairs // across] for layer, (down, across) in self._stepped)
        return Pixels(tuple(map(np.ascontiguousarray, layers)), self.to_bgr)

    @property
    def _stepped(self) -> "zip[tuple[Image, tuple[int, int]]]":
        return zip(self.layers, ((1, 1), self.steps, self.steps), strict=False)
