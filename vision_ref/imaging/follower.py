"""Following the camera's motion, whether its mount is knocked or sways, or it is held in a hand."""

import math
from dataclasses import replace

import cv2
import numpy as np

from vision_ref.arrays import Floats, Image
from vision_ref.camera.calibration import Calibration
from vision_ref.imaging.landmarks import Landmarks, turned_back
from vision_ref.imaging.picture import moved_px
from vision_ref.video.frame import Frame
from vision_ref.video.pixels import Pixels

UNSTEADY = "The camera moved too much to be held steady: rest it on something, with the whole table in view."
OUT_OF_VIEW = "The camera turned away from part of the table: stand further back."

# A person covers some marks; only a moved camera, or the light, changes many of them at once.
_STIRRED_LEVEL, _STIRRED_SHARE = 11, 0.35
# Less than the first, or than a third of a pixel, is noise. A hand moves further than the second, and a mount seldom.
_WORTH_MM, _WORTH_PX, _SWING_WORTHS = 0.8, 0.3, 4
# No hand stays still for this long, so marks that are then lost have only been covered.
_MOUNTED_S = 1.5
# Marks that stay lost may be under the table's cover all night, and are sought less often.
_SEARCH_EVERY_S, _LONG_LOST_EVERY_S = 0.15, 0.5
# The rails, in mm outwards from the cushions' noses.
_RAILS_MM = (-15.0, 170.0)
_GRID = 24
_UNMOVED = np.eye(3)


class Follower:
    """Gives each frame its shift from the picture that the calibration fits, by marks on the rails.

    A fixed camera pays only for a look at one pixel of each mark.
    """

    def __init__(self, calibration: Calibration, first: Frame) -> None:
        image = steadied(first).image
        inner, outer = (_within(calibration, out_mm) for out_mm in _RAILS_MM)
        self._marks = Landmarks(image, outer & ~inner)
        if not self._marks.are_enough:
            self._marks = Landmarks(image, outer)
        table = calibration.table
        bed_px = calibration.ball_px(np.mgrid[0:1:9j, 0:1:9j].reshape(2, -1).T * (table.length_mm, table.width_mm))
        self._bed_px = bed_px[_outside_px(bed_px, first.pixels) <= 0]
        self._ball_px = calibration.ball_mm / calibration.pixel_mm
        self._worth_px = max(_WORTH_MM / calibration.pixel_mm, _WORTH_PX)
        self._resting = _UNMOVED if first.shift is None else first.shift
        self._swung_s = self._searched_s = -math.inf
        # When the marks were last known to be where the shift has them.
        self.found_s = first.t_s
        self._settle(first.pixels, self._resting)

    @property
    def is_swinging(self) -> bool:
        return self.found_s - self._swung_s < _MOUNTED_S

    def followed(self, frame: Frame) -> Frame:
        is_found = self._marks.are_enough and (self._is_unstirred(frame.pixels) or self._has_followed(frame))
        self.found_s = frame.t_s if is_found else self.found_s
        fault = UNSTEADY if self.is_swinging and not is_found else OUT_OF_VIEW if self._is_turned_away else None
        return frame.but(shift=None if self._shift is _UNMOVED else self._shift, fault=frame.fault or fault)

    def _is_unstirred(self, pixels: Pixels) -> bool:
        changed = np.abs(pixels.detail[self._marks_at] - self._levels) > _STIRRED_LEVEL
        return not self.is_swinging and bool(np.count_nonzero(changed) < _STIRRED_SHARE * len(changed))

    def _has_followed(self, frame: Frame) -> bool:
        if frame.t_s - self.found_s > _MOUNTED_S and 0 <= frame.t_s - self._searched_s < _LONG_LOST_EVERY_S:
            return False
        marks = self._marks
        evened = marks.evened(frame.image)
        shift = marks.follow(evened, self._shift)
        if shift is None and not self.is_swinging and marks.are_in_place(evened, self._shift):
            shift = self._shift
        if shift is None and frame.t_s - self._searched_s >= _SEARCH_EVERY_S:
            self._searched_s, shift = frame.t_s, marks.search(evened)
        if shift is None:
            return False
        if marks.apart_px(shift, self._resting) > _SWING_WORTHS * self._worth_px:
            self._resting, self._swung_s = shift, frame.t_s
        # Following noise would move the balls about, and have them all looked at again.
        same = (known for known in (_UNMOVED, self._shift) if marks.apart_px(shift, known) < self._worth_px)
        self._settle(frame.pixels, next(same, shift))
        return True

    def _settle(self, pixels: Pixels, shift: Floats) -> None:
        columns, rows = np.rint(moved_px(self._marks.marks_px, shift)).astype(int).T
        width, height = pixels.size_px
        self._shift, self._marks_at = shift, (rows.clip(0, height - 1), columns.clip(0, width - 1))
        self._levels = pixels.detail[self._marks_at].astype(np.int16)
        self._is_turned_away = bool((_outside_px(moved_px(self._bed_px, shift), pixels) > self._ball_px).any())


def steadied(frame: Frame) -> Frame:
    """With its whole picture turned back, for people and for data sets. Tracking turns back only what it reads."""
    return frame if frame.shift is None else replace(frame, image=turned_back(frame.image, frame.shift), shift=None)


def _within(calibration: Calibration, out_mm: float) -> Image:
    corners_mm = np.array(calibration.table.corners_mm)
    corners_mm += out_mm * np.sign(corners_mm - corners_mm.mean(0))
    outline_mm = np.concatenate([np.linspace(corners_mm[side - 1], corners_mm[side], _GRID) for side in range(4)])
    mask = np.zeros(calibration.camera.size_px[::-1], np.uint8)
    cv2.fillPoly(mask, [calibration.camera.project(outline_mm, calibration.nose_height_mm).astype(np.int32)], (255,))
    for hidden in calibration.masks_px:
        cv2.fillPoly(mask, [np.array(hidden, np.int32)], (0,))
    return mask


def _outside_px(points_px: Floats, pixels: Pixels) -> Floats:
    return np.asarray(np.maximum(-points_px, points_px - pixels.size_px).max(1))
