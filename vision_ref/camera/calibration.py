"""A camera fitted to one table."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision_ref.arrays import Floats
from vision_ref.camera.model import Camera
from vision_ref.domain.documents import Document
from vision_ref.domain.table import NOSE_HEIGHT_SHARE, Pocket, Point, Table


@dataclass(frozen=True)
class Calibration:
    camera: Camera
    table: Table
    ball_mm: float
    error_mm: float = 0.0
    # False while neither markings nor a rack have shown which end is the head.
    head_known: bool = False
    # Polygons in source pixels that hide the table, such as a lamp.
    masks_px: tuple[tuple[Point, ...], ...] = ()

    def ball_px(self, points_mm: ArrayLike) -> Floats:
        """The pixels of the centres of balls that rest at these points."""
        return self.camera.project(points_mm, self.ball_mm / 2)

    def ball_position_mm(self, pixels: ArrayLike) -> Floats:
        return self.camera.locate(pixels, self.ball_mm / 2)

    def diameter_px(self, points_mm: ArrayLike) -> Floats:
        return self.camera.diameter_px(points_mm, self.ball_mm)

    @property
    def corners_px(self) -> Floats:
        return self.camera.project(self.table.corners_mm, self.ball_mm * NOSE_HEIGHT_SHARE)

    def turned(self) -> "Calibration":
        """The same view with the other end as the head."""
        x_mm, y_mm, height_mm = self.camera.position_mm
        rx, ry, rz = cv2.Rodrigues(self.camera.matrix @ np.diag([-1.0, -1.0, 1.0]))[0].ravel().tolist()
        position_mm = (self.table.length_mm - x_mm, self.table.width_mm - y_mm, height_mm)
        return replace(self, camera=replace(self.camera, rotation=(rx, ry, rz), position_mm=position_mm))

    def table_document(self) -> Document:
        """The `table` of the command line's JSON."""
        return {
            "length_mm": self.table.length_mm,
            "width_mm": self.table.width_mm,
            "corners_px": self.corners_px.round(1).tolist(),
            "pockets_px": {p.value: self.camera.project(self.table.pocket_mm(p)).round(1).tolist() for p in Pocket},
            "error_mm": round(self.error_mm, 1),
            "head_known": self.head_known,
        }
