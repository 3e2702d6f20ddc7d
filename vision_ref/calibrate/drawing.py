"""A picture of a fit, for a person to check."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision_ref.arrays import Image
from vision_ref.calibrate.sides import SIDES, along_side_mm
from vision_ref.camera.calibration import Calibration
from vision_ref.domain.table import Pocket

_NOSE, _POCKET, _MASK, _TEXT = (0, 255, 255), (255, 0, 255), (0, 128, 255), (255, 255, 255)
_SUBPIXEL_BITS = 4


def draw_fit(image: Image, calibration: Calibration) -> Image:
    """A copy of the picture with the noses, the pockets, the masks and the head end marked."""
    picture = image.copy()
    camera, table = calibration.camera, calibration.table
    for side in SIDES:
        noses_mm = along_side_mm(table, side, np.linspace(0, 1, 40))
        _line(picture, camera.project(noses_mm, calibration.nose_height_mm), _NOSE)
    angles = np.linspace(0, 2 * np.pi, 40)
    for hole in map(calibration.hole, Pocket):
        circle_mm = np.column_stack([np.cos(angles), np.sin(angles)]) * hole.radius_mm + hole.centre_mm
        _line(picture, camera.project(circle_mm), _POCKET)
    for mask in calibration.masks_px:
        _line(picture, [*mask, mask[0]], _MASK)
    u_px, v_px = camera.project(table.spot_mm(0.06)).tolist()
    label = "head" if calibration.head_known else "head?"
    cv2.putText(picture, label, (round(u_px), round(v_px)), cv2.FONT_HERSHEY_SIMPLEX, picture.shape[1] / 1800, _TEXT)
    return picture


def _line(picture: Image, pixels: ArrayLike, colour: tuple[int, int, int]) -> None:
    points = np.rint(np.asarray(pixels) * 2**_SUBPIXEL_BITS).astype(np.int32)
    cv2.polylines(picture, [points], False, colour, max(1, picture.shape[1] // 1200), cv2.LINE_AA, _SUBPIXEL_BITS)
