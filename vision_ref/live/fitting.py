"""What the set-up page does: show the view, fit the table, and check the picture."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from vision_ref.analysis.calibrating import calibration_for, facing_as
from vision_ref.analysis.setup import Setup
from vision_ref.calibrate.checkup import check_view
from vision_ref.camera.calibration import Calibration, Hole
from vision_ref.camera.files import load_calibration, save_calibration
from vision_ref.domain.balls import BallSet
from vision_ref.domain.documents import Document
from vision_ref.domain.errors import InputError
from vision_ref.domain.table import NOSE_HEIGHT_SHARE, TABLES, Point, Table
from vision_ref.live.capture import NoFeed
from vision_ref.live.loop import CameraLoop
from vision_ref.live.table_search import for_the_page
from vision_ref.referee.listener import Listener
from vision_ref.referee.revisions import check_unchanged
from vision_ref.referee.service import Referee
from vision_ref.referee.session import Session
from vision_ref.store.journal import Record
from vision_ref.tracking.rack import rack_centre_share
from vision_ref.video.frame import Frame
from vision_ref.video.pictures import jpeg_bytes

_NO_CAMERA = "No camera is chosen yet."
_PICTURE_WIDTH_PX = 1280
# The check wants two seconds of frames, and gets as many as fit in this much memory.
_CHECK_S, _CHECK_BYTES = 2.0, 170 << 20
# Points along each cushion, so that the outline bends as the lens bends it.
_OUTLINE_POINTS = 16
# Corners that had to be taken as they were given have a larger error than this share of the table's length.
_ROUGH_SHARE = 0.005


class Fitting(Listener):
    """`on_saved` is called once the fit in use is that of `calibration_file`."""

    def __init__(
        self, loop: CameraLoop, referee: Referee, calibration_file: Path, on_saved: Callable[[], None]
    ) -> None:
        self._loop, self._referee, self._file, self._on_saved = loop, referee, calibration_file, on_saved
        self._busy = threading.Lock()
        self._ends_kept_for: Calibration | None = None

    def view(self) -> Document:
        loop = self._loop
        frame, calibration = loop.frame, loop.calibration
        waiting = _NO_CAMERA if isinstance(loop.feed, NoFeed) else None if frame else "Waiting for the camera."
        if self._referee.vision.is_closed:
            waiting = "The table is dark or covered: switch its light on, and take the cover off."
        return {
            "size_px": frame and frame.pixels.size_px,
            "live": loop.is_showing,
            "problem": self._referee.vision.problem or waiting,
            "saves": loop.feed.live,
            "saved": loop.setup.calibration is not None,
            "fit": calibration and _fit_document(calibration),
            "balls_seen": len(glimpse.balls) if (glimpse := loop.latest()) else 0,
            "tables": {name: asdict(table) for name, table in TABLES.items()},
            "ball_sets": list(BallSet),
        }

    def picture(self) -> bytes:
        image = self._frame().image
        return jpeg_bytes(image, min(_PICTURE_WIDTH_PX, image.shape[1]))

    def fit(self, corners_px: tuple[Point, ...] | None) -> Document:
        setup, old = self._loop.setup, self._loop.calibration
        with self._alone():
            sized = replace(setup, table=old.table, ball_mm=old.ball_mm) if old else setup
            fit = self._fitted(sized, corners_px)
            if corners_px and _is_rough(fit):
                self._check_handles(fit, sized)
            return self._adopt(fit, setup)

    def resize(self, setup: Setup, ball_mm: float) -> None:
        """The table or its balls are said to be another size. The fit follows, and is saved, even in the dark."""
        old = self._loop.calibration or self._saved()
        if old is None:
            self._loop.recalibrate(None, replace(setup, calibration=None))
            return
        table = setup.table or old.table
        if abs(table.length_mm - old.table.length_mm) < 1 and ball_mm == old.ball_mm:
            self._loop.recalibrate(self._loop.calibration, setup)
            return
        with self._alone(wait=True):
            try:
                corners_px = tuple((u, v) for u, v in old.corners_px.tolist())
                self._adopt(
                    facing_as(old, self._fitted(replace(setup, table=table, ball_mm=ball_mm), corners_px)), setup
                )
            except InputError:
                self._adopt(_rescaled(old, table.length_mm, ball_mm), setup, is_checked=not self._loop.feed.live)

    def on_record(self, record: Record, session: Session) -> None:
        """A rack shows which end is the head, and the saved fit must agree, or a restart would turn it back."""
        now = self._loop.calibration
        if record.entry.kind in ("rack", "shot") and now and now.head_known and now is not self._ends_kept_for:
            self._ends_kept_for, saved = now, self._saved() if self._loop.feed.live else None
            faced = saved and facing_as(now, replace(saved.scaled_to(now.camera.size_px), head_known=False))
            if saved and faced and faced != saved.scaled_to(now.camera.size_px):
                save_calibration(self._file, faced)

    def mirror(self) -> None:
        """The picture is about to be flipped, so a fit that a person saved or gave must flip with it."""
        setup = self._loop.setup
        if (setup.calibration or setup.corners_px) and (fit := self._loop.calibration or self._saved()):
            self._adopt(fit.mirrored(), setup)
            self._on_saved()

    def turn(self, was: Document) -> Document:
        if (glimpse := self._loop.latest()) is None:
            raise InputError("The table has not been found yet: fit it first.")
        calibration = glimpse.calibration
        check_unchanged(was, {"fit": _revision(calibration)}, lambda _: "The ends have just been swapped")
        if (rack_centre_share(glimpse.balls, calibration.table, calibration.ball_mm) or 0) > 0.5:
            raise InputError(
                "The rack stands at the foot, so these ends are right: rack at the other end to swap them."
            )
        with self._alone():
            return self._adopt(replace(calibration.turned(), head_known=True), self._loop.setup)

    def check(self) -> Document:
        with self._alone():
            if len(frames := self._loop.feed.sample(_CHECK_S, _CHECK_BYTES)) < 2:
                raise InputError("No pictures are coming to check: connect the camera.")
            return {"findings": [asdict(finding) for finding in check_view(frames, self._loop.calibration)]}

    def _frame(self) -> Frame:
        if (frame := self._loop.frame) is None or not self._loop.is_showing:
            raise InputError("The camera is sending no picture: choose it, and check that it is connected.")
        return frame

    def _saved(self) -> Calibration | None:
        try:
            return load_calibration(self._file) if self._loop.setup.calibration else None
        except (InputError, OSError):
            return None

    def _fitted(self, setup: Setup, corners_px: tuple[Point, ...] | None) -> Calibration:
        """A head end that was known stays, whatever the markings seem to say: a person may have chosen it."""
        try:
            new = calibration_for(replace(setup, corners_px=corners_px, calibration=None), self._frame().image)
        except InputError as error:
            raise InputError(for_the_page(str(error))) from error
        if (old := self._loop.calibration) is None:
            return new
        return facing_as(old, replace(new, head_known=new.head_known and not old.head_known, masks_px=old.masks_px))

    def _check_handles(self, fit: Calibration, setup: Setup) -> None:
        """The cushions were not found near them, so they have been taken at their word."""
        try:
            found = self._fitted(setup, None)
        except InputError:
            found = None
        if found and (off_mm := min(map(fit.shift_mm, (found, found.turned())))) > fit.ball_mm:
            remedy = "move it there, or tap Find the table"
            raise InputError(f"A handle is about {off_mm:.0f} mm from where the cushions meet: {remedy}.")
        if (glimpse := self._loop.latest()) and glimpse.balls:
            places_mm = fit.ball_position_mm(glimpse.calibration.ball_px([ball.position_mm for ball in glimpse.balls]))
            if (places_mm < 0).any() or (places_mm > (fit.table.length_mm, fit.table.width_mm)).any():
                raise InputError("A ball lies outside those handles: move each to where two cushions meet.")

    def _adopt(self, calibration: Calibration, setup: Setup, *, is_checked: bool = True) -> Document:
        """The saved file is the camera's, so a fit to a recording lasts only for this run.

        One that has not been checked against the picture is looked for there, as at a restart.
        """
        if self._loop.feed.live:
            try:
                save_calibration(self._file, calibration)
            except OSError as error:
                raise InputError(f"The calibration cannot be saved ({error.strerror}): check the disk.") from error
            setup = replace(setup, corners_px=None, calibration=self._file)
        self._loop.recalibrate(calibration if is_checked else None, setup)
        return self.view()

    @contextmanager
    def _alone(self, *, wait: bool = False) -> Iterator[None]:
        """Each of these takes a core for a second or two, and the tracker needs the other."""
        if not self._busy.acquire(blocking=wait):
            raise InputError("The last request is still being worked on: try again in a moment.")
        try:
            yield
        finally:
            self._busy.release()
        if self._loop.setup.calibration:
            self._on_saved()


def _is_rough(fit: Calibration) -> bool:
    return fit.error_mm > _ROUGH_SHARE * fit.table.length_mm


def _revision(fit: Calibration) -> str:
    """Which way round it lies. A small shift of the view leaves that as it was."""
    across_px, down_px = np.subtract(*fit.ball_px([fit.table.spot_mm(share) for share in (0, 1)]))
    return (
        ("left", "right")[int(across_px > 0)] if abs(across_px) > abs(down_px) else ("top", "bottom")[int(down_px > 0)]
    )


def _rescaled(fit: Calibration, length_mm: float, ball_mm: float) -> Calibration:
    """The same picture, of a table that is larger or smaller in proportion."""
    times, camera = length_mm / fit.table.length_mm, fit.camera
    holes = [
        (pocket, Hole((times * hole.centre_mm[0], times * hole.centre_mm[1]), times * hole.radius_mm))
        for pocket, hole in fit.holes
    ]
    return replace(
        fit,
        camera=camera.placed(camera.rotation, np.multiply(camera.position_mm, times)),
        table=Table(length_mm, times * fit.table.width_mm),
        ball_mm=ball_mm,
        holes=tuple(holes),
    )


def _fit_document(calibration: Calibration) -> Document:
    corners_mm = np.array(calibration.table.corners_mm)
    sides_mm = np.linspace(corners_mm, np.roll(corners_mm, -1, axis=0), _OUTLINE_POINTS, endpoint=False, axis=1)
    outline_px = calibration.camera.project(sides_mm.reshape(-1, 2), calibration.ball_mm * NOSE_HEIGHT_SHARE)
    return calibration.table_document() | {
        "revision": _revision(calibration),
        "is_rough": _is_rough(calibration),
        "outline_px": outline_px.round(1).tolist(),
        "head_px": calibration.ball_px([calibration.table.spot_mm(0.1)])[0].round(1).tolist(),
    }
