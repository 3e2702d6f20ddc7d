"""The part of the camera's picture that a clip keeps."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision_ref.arrays import Floats, Image

# Phones decode this much in hardware, and one core encodes it as it comes.
_LONGEST_SIDE_PX = 1920
# Chroma is halved, and still pictures are halved again while they wait.
_GRID_PX = 4
_SURROUND_GREY = 96


@dataclass(frozen=True)
class Crop:
    """A box in source pixels, and the size that it is stored at."""

    left_px: int
    top_px: int
    width_px: int
    height_px: int
    stored_px: tuple[int, int]

    @classmethod
    def around(cls, points_px: ArrayLike, source_px: tuple[int, int]) -> "Crop":
        points = np.asarray(points_px, float)
        limit = np.array(source_px)
        low, high = np.clip([np.floor(points.min(0)), np.ceil(points.max(0))], 0, limit).astype(int)
        low -= low % 2
        size = np.minimum(((high - low) // _GRID_PX + 1) * _GRID_PX, limit // _GRID_PX * _GRID_PX)
        left, top = np.minimum(low, limit - size).tolist()
        width, height = ((size * min(1, _LONGEST_SIDE_PX / size.max())).astype(int) // _GRID_PX * _GRID_PX).tolist()
        return cls(left, top, int(size[0]), int(size[1]), (width, height))

    @property
    def scale(self) -> float:
        return self.stored_px[0] / self.width_px

    def holds(self, other: "Crop", source_px: tuple[int, int]) -> bool:
        """Give or take the grid. Never if it has come to lie outside the source."""
        if self.left_px + self.width_px > source_px[0] or self.top_px + self.height_px > source_px[1]:
            return False
        slack_left, slack_top = other.left_px - self.left_px, other.top_px - self.top_px
        slack_right = self.width_px - other.width_px - slack_left
        slack_bottom = self.height_px - other.height_px - slack_top
        return min(slack_left, slack_top, slack_right, slack_bottom) >= -_GRID_PX

    @property
    def region(self) -> tuple[slice, slice]:
        return slice(self.top_px, self.top_px + self.height_px), slice(self.left_px, self.left_px + self.width_px)

    def stored(self, points_px: ArrayLike) -> Floats:
        """Source pixels as the clip's. In both, the first pixel's centre is 0,0."""
        scales = np.divide(self.stored_px, (self.width_px, self.height_px))
        return np.asarray((np.asarray(points_px, float) - (self.left_px, self.top_px) + 0.5) * scales - 0.5)

    def restored(self, stored: Image, source_px: tuple[int, int]) -> Image:
        """Back in its place in a picture of the source's size, so that the source's calibration holds."""
        image = np.full((source_px[1], source_px[0], 3), _SURROUND_GREY, np.uint8)
        image[self.region] = cv2.resize(stored, (self.width_px, self.height_px))
        return image
