"""The pockets: whether they show where a fit says that they are."""

import numpy as np

from vision_ref.arrays import Floats, Image
from vision_ref.calibrate.cloth import tone, unlikeness
from vision_ref.calibrate.sides import INWARD, SIDES, along_side_mm, sample
from vision_ref.camera.calibration import Calibration

# A pocket under a mask gets the benefit of the doubt.
_MASKED_GAP = 0.25


def _tones(image: Image, calibration: Calibration, points_mm: Floats) -> Floats:
    colours, _ = sample(image, calibration, calibration.camera.project(points_mm, calibration.nose_height_mm))
    return tone(colours).astype(float)


def middle_gaps(image: Image, calibration: Calibration) -> Floats:
    """For each side, how clearly (0 to 1) something breaks the cushion at its middle and not beside it."""
    gaps = []
    for side in SIDES:
        length_mm = calibration.table.width_mm if side % 2 else calibration.table.length_mm
        shares = 0.5 + np.array([-3.6, -3.0, -2.4, -0.5, 0.0, 0.5, 2.4, 3.0, 3.6]) * calibration.ball_mm / length_mm
        insets_mm = np.linspace(-90, 50, 29)[:, None] * INWARD[side]
        tones = _tones(image, calibration, along_side_mm(calibration.table, side, shares)[:, None] + insets_mm)
        before, middle, after = np.median(tones.reshape(3, 3, len(insets_mm), -1), 1)
        change = np.minimum(unlikeness(middle, before), unlikeness(middle, after)) - unlikeness(before, after) / 2
        masked = calibration.masked(calibration.camera.project(along_side_mm(calibration.table, side, 0.5)))
        gaps.append(_MASKED_GAP if masked else np.sort(change.clip(0, 1))[-8:].mean())
    return np.array(gaps)


def corner_gaps(image: Image, calibration: Calibration) -> Floats:
    """For each corner, how clearly (0 to 1) something other than cloth lies where the two cushions would meet."""
    gaps = []
    grid = np.stack(np.meshgrid(*[np.linspace(-30, 10, 5)] * 2), -1).reshape(-1, 2)
    for side, corner_mm in enumerate(calibration.table.corners_mm):
        axes = INWARD[[side, side - 1]]
        corner, bed = _tones(image, calibration, np.stack([grid, grid + 160]) @ axes + corner_mm)
        gaps.append(np.median(unlikeness(corner, np.median(bed, 0)).clip(0, 1)))
    return np.array(gaps)
