"""Where the table is in a source's pictures: found, followed, fitted again after a knock, or lost."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vision_ref.arrays import Floats, Image
from vision_ref.calibrate.finder import SMALL_SHIFT_MM, confirmed
from vision_ref.calibrate.sides import SIDES, along_side_mm
from vision_ref.calibrate.solve import EdgePoints, Freedom, fit_camera
from vision_ref.calibrate.trust import is_dark
from vision_ref.camera.calibration import Calibration
from vision_ref.domain.errors import InputError
from vision_ref.imaging.follower import Follower, steadied
from vision_ref.imaging.picture import moved_px
from vision_ref.video.frame import Frame

MOVED = "The camera or the table has moved, or the view is blocked: put it back, or calibrate again."
DARK = "The table is too dark to see: switch its light on."

# Looking for a table is slow, so a picture without one is tried again only this often.
_SEARCH_EVERY_S, _CHECK_EVERY_S = 1.0, 3.0
# Somebody walking under the camera blocks the view for a moment, and that stops nothing.
_LOST_S = 1.5
# Each new fit adds a little error, so a mount that has settled nearer than this is only followed.
_REFIT_MM = 3.0


class Viewpoint:
    """`problem` says why the view is lost. It is found again if it comes back, so go on giving it frames.

    A recording `keeps_first_view`, so that one calibration fits all of it. A live camera is fitted where it settles.
    """

    def __init__(
        self, find: Callable[[Image], Calibration], calibration: Calibration | None, *, keeps_first_view: bool
    ) -> None:
        self.calibration = self._as_hung = calibration
        self.problem: str | None = None
        self._find, self._keeps_first_view = find, keeps_first_view
        self._follower: Follower | None = None
        self._tried_s = -math.inf
        self._swung = Counter[str | None]()

    @property
    def notes(self) -> list[str]:
        """What was done about the camera so far, for whoever reads the answer."""
        total = self._swung.total()
        lost = [f"{count} of {total} frames were not used. {why}" for why, count in self._swung.items() if why]
        return lost or ["The camera moved, and the picture was held steady on the table."] * bool(total)

    def followed(self, frame: Frame, *, is_idle: Callable[[], bool]) -> Frame:
        """The view is judged, and the fit changed, only while the table `is_idle`, which may be slow to answer."""
        if self.calibration and self.calibration.camera.size_px != frame.pixels.size_px:
            self._rescale(self.calibration, frame.image)
        if self.calibration is None:
            self._search(frame)
        if self.calibration is None:
            return frame
        follower = self._follower = self._follower or Follower(self.calibration, frame)
        frame = follower.followed(frame)
        if follower.is_swinging or frame.fault:
            self._swung[frame.fault] += 1
        if follower.found_s == frame.t_s:
            return self._found(frame, self.calibration, lambda: not follower.is_swinging and is_idle())
        if frame.t_s - follower.found_s > _LOST_S and frame.t_s - self._tried_s > _CHECK_EVERY_S and is_idle():
            self._check(frame, self.calibration)
        return frame

    def _rescale(self, calibration: Calibration, image: Image) -> None:
        try:
            self._adopt(calibration.scaled_to((image.shape[1], image.shape[0])))
        except InputError:
            self._adopt(None)

    def _search(self, frame: Frame) -> None:
        if abs(frame.t_s - self._tried_s) >= _SEARCH_EVERY_S:
            self._tried_s = frame.t_s
            try:
                self._adopt(self._find(frame.image))
            except InputError as error:
                self.problem = str(error)

    def _found(self, frame: Frame, calibration: Calibration, may_refit: Callable[[], bool]) -> Frame:
        if frame.shift is None or self._keeps_first_view:
            self.problem = None
            return frame
        corners_px = moved_px(calibration.corners_px, frame.shift)
        shift_mm = _off_mm(corners_px, calibration)
        # More is not a knock, unless it undoes others: the mount has slipped, and somebody should look at it.
        has_slipped = min(shift_mm, _off_mm(corners_px, self._as_hung or calibration)) > SMALL_SHIFT_MM
        self.problem = MOVED if has_slipped and (may_refit() or self.problem) else None
        if has_slipped or not may_refit() or shift_mm < _REFIT_MM:
            return frame
        self.calibration, frame = _shifted(calibration, frame.shift), frame.but(shift=None)
        self._follower = Follower(self.calibration, frame)
        return frame

    def _check(self, frame: Frame, calibration: Calibration) -> None:
        """The marks are lost. If the cushions are still there, it was the light that changed, and new marks serve."""
        self._tried_s, image = frame.t_s, steadied(frame).image
        if is_dark(image, calibration):
            self.problem = DARK
            return
        try:
            self.calibration = confirmed(image, calibration, anywhere=False)
        except InputError:
            self.problem = frame.fault or MOVED
        else:
            self.problem, self._follower = None, Follower(self.calibration, frame)

    def _adopt(self, calibration: Calibration | None) -> None:
        self.calibration = self._as_hung = calibration
        self.problem = self._follower = None


def _off_mm(corners_px: Floats, fit: Calibration) -> float:
    """Whichever end is the head."""
    return float(np.linalg.norm(corners_px[:, None] - fit.corners_px, axis=2).min(1).max()) * fit.pixel_mm


def _shifted(old: Calibration, shift: Floats) -> Calibration:
    """The camera that sees the cushions' noses where the shift has put them."""
    noses_mm = (along_side_mm(old.table, side, np.linspace(0, 1, 16)) for side in SIDES)
    noses_px = (moved_px(old.camera.project(side_mm, old.nose_height_mm), shift) for side_mm in noses_mm)
    points = EdgePoints.joined(list(map(EdgePoints.on, SIDES, noses_px)))
    return replace(old, camera=fit_camera(old, old.table, points, Freedom.SHIFTED, known_lens=True).calibration.camera)
