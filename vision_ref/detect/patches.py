"""Cutting out one ball, with a little cloth round it, as the namer sees it."""

import cv2
import numpy as np

from vision_ref.arrays import Image

PATCH_PX = 32
PATCH_BALL_PX = 23


def cut_patch(picture: Image, u_px: float, v_px: float, diameter_px: float) -> Image:
    side_px = max(round(diameter_px * PATCH_PX / PATCH_BALL_PX), 4)
    rows, columns = picture.shape[:2]
    patch = cv2.getRectSubPix(
        picture, (side_px, side_px), (min(max(u_px, 0), columns - 1), min(max(v_px, 0), rows - 1))
    )
    return resized(np.asarray(patch, np.uint8), PATCH_PX, PATCH_PX)


def resized(picture: Image, columns: int, rows: int) -> Image:
    """Averaging is slower than interpolating, so it is kept for reductions that would skip pixels."""
    method = cv2.INTER_AREA if picture.shape[1] > 1.7 * columns else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(picture, (columns, rows), interpolation=method), np.uint8)
