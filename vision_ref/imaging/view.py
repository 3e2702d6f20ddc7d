"""The table's part of the picture, at the sizes that tracking works at."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision_ref.arrays import Floats, Image
from vision_ref.camera.calibration import Calibration

# A coarse picture has one cell for this many working pixels each way: about four cells to a ball.
CELL_PX = 4
# Wide enough to see a ball into a pocket or over a rail.
MARGIN_MM = 130.0


class WorkingView:
    """How frames are cropped and scaled to working pixels, in which a ball in mid-table is `ball_px` wide."""

    def __init__(self, calibration: Calibration, ball_px: float) -> None:
        self.calibration = calibration
        outline_px = calibration.ball_px(self._outline_mm(MARGIN_MM))
        size_px = np.array(calibration.camera.size_px)
        # Even, since a pair of pixels may share their colour.
        low = np.clip(np.floor(outline_px.min(0)), 0, size_px - 16).astype(int) // 2 * 2
        high = np.clip(np.ceil(outline_px.max(0)) + 1, low + 16, size_px).astype(int) // 2 * 2
        scale = ball_px / float(calibration.diameter_px(calibration.table.spot_mm(0.5)))
        self.width_px, self.height_px = (int(side) for side in np.ceil((high - low) * scale / 8) * 8)
        self.crop = slice(low[1], high[1]), slice(low[0], high[0])
        self._origin_px = low
        self.scale = np.array([self.width_px, self.height_px]) / (high - low)
        self.surround = self._cells_within(MARGIN_MM)
        self.bed = self._cells_within(-20.0)
        # Where a ball's centre can be, and what is clear of the pockets and the cushions' shadows too.
        self.open_bed, self.middle = (self._cells_within(-balls * calibration.ball_mm) for balls in (0.5, 2))

    @cached_property
    def surface_terms(self) -> Floats:
        """For each coarse cell, the terms of a quadratic surface."""
        down, across = np.indices(self.bed.shape) / np.array(self.bed.shape)[:, None, None] - 0.5
        return np.stack([np.ones(self.bed.shape), down, across, down**2, across**2, down * across], -1)

    def to_source(self, working_px: ArrayLike) -> Floats:
        return np.asarray((np.asarray(working_px) + 0.5) / self.scale - 0.5 + self._origin_px)

    def to_working(self, source_px: ArrayLike) -> Floats:
        return np.asarray((np.asarray(source_px) - self._origin_px + 0.5) * self.scale - 0.5)

    def _outline_mm(self, margin_mm: float) -> Floats:
        corners = np.array(self.calibration.table.corners_mm)
        corners += margin_mm * np.sign(corners - corners.mean(0))
        return np.concatenate([np.linspace(corners[side - 1], corners[side], 16) for side in range(4)])

    def _cells_within(self, margin_mm: float) -> Image:
        cells = np.zeros((self.height_px // CELL_PX, self.width_px // CELL_PX), np.uint8)
        outline_px = self.calibration.ball_px(self._outline_mm(margin_mm))
        cv2.fillPoly(cells, [(self.to_working(outline_px) / CELL_PX).astype(np.int32)], (255,))
        return cells
