"""Finding the balls in every frame cheaply, by looking again only where the picture has changed."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from vision_ref.arrays import Floats, Image
from vision_ref.camera.calibration import Calibration
from vision_ref.track.cloth import Cloth
from vision_ref.track.scans import Scan, Sighting
from vision_ref.track.steady import Steadier
from vision_ref.track.view import CELL_PX, MARGIN_MM, View
from vision_ref.video.frame import Frame

# From a picture to rows of u, v, diameter and score.
Locator = Callable[[Image], Floats]

# Grey levels in a coarse cell: above codec noise, and below what a ball makes by moving a third of a pixel.
_CHANGE_LEVEL = 8
# A frame in which nothing changes this much, after one in which something changed twice as much, is a repeat.
_REPEAT_LEVEL = 14
# A changed cell may be the rim of a ball whose centre is this many cells away.
_REACH = np.ones((5, 5), np.uint8)
_CONTEXT_PX = 12
_CLOTH_EVERY_S = 1.0
# Most cameras read their rows over most of a frame; slow ones are no slower at it than one at 30 fps.
_READOUT_SHARE, _LONGEST_READOUT_S = 0.7, 0.024


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def holds(self, u_px: float, v_px: float) -> bool:
        return self.left <= u_px < self.right and self.top <= v_px < self.bottom


class Scanner:
    def __init__(self, calibration: Calibration, locate: Locator, ball_px: float) -> None:
        self._calibration, self._locate, self._ball_px = calibration, locate, ball_px
        self._view = View(calibration, ball_px)
        self._standing: dict[Sighting, tuple[float, float]] = {}
        self._last: Scan | None = None
        self._steadier: Steadier | None = None
        self._last_t_s = self._cloth_t_s = self._stir = 0.0
        self._frame_s = 1 / 30
        # The coarse picture as it was when each part was last looked at.
        self._looked_at = np.zeros((*self._view.bed.shape, 3), np.uint8)

    def scan(self, frame: Frame) -> Scan | None:
        """None for a frame that only repeats the one before."""
        working = self._view.working(frame.image)
        self._steadier = self._steadier or Steadier(self._view, working)
        working, coarse = self._steadier.steadied(working)
        if self._last is None:
            self._look(working, coarse, [Box(0, 0, self._view.width_px, self._view.height_px)])
        else:
            self._frame_s += 0.1 * (min(frame.t_s - self._last_t_s, 0.1) - self._frame_s)
            self._last_t_s = frame.t_s
            if self._is_repeat(coarse, self._last.coarse):
                return None
            self._look(working, coarse, self._changed_boxes(coarse))
        cloth = self._cloth(frame.t_s, coarse)
        self._last = Scan(frame.t_s, tuple(self._standing), coarse, cloth, self._calibration.ball_mm)
        return self._last

    def _cloth(self, t_s: float, coarse: Image) -> Cloth:
        if self._last and t_s - self._cloth_t_s < _CLOTH_EVERY_S:
            return self._last.cloth
        self._cloth_t_s = t_s
        return Cloth(self._view, coarse)

    def _is_repeat(self, coarse: Image, previous: Image) -> bool:
        stirred, self._stir = self._stir, cv2.norm(coarse, previous, cv2.NORM_INF, self._view.bed)
        return self._stir < min(_REPEAT_LEVEL, stirred / 4) and stirred > 2 * _REPEAT_LEVEL

    def _changed_boxes(self, coarse: Image) -> list[Box]:
        blue, green, red = cv2.split(cv2.absdiff(coarse, self._looked_at))
        change = cv2.bitwise_and(cv2.max(cv2.max(blue, green), red), self._view.surround)
        # Flicker and noise raise the whole picture's change, and the threshold with it.
        level = _CHANGE_LEVEL + 1.5 * min(cv2.mean(change, self._view.bed)[0], 6.0)
        changed = cv2.dilate(cv2.threshold(change, level, 255, cv2.THRESH_BINARY)[1], _REACH)
        outlines = cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        return [
            Box(x * CELL_PX, y * CELL_PX, (x + width) * CELL_PX, (y + height) * CELL_PX)
            for x, y, width, height in map(cv2.boundingRect, outlines)
        ]

    def _look(self, working: Image, coarse: Image, boxes: list[Box]) -> None:
        if not boxes:
            return
        found = sorted((row for box in boxes for row in self._detect(working, box)), key=lambda row: -row[2])
        kept: list[tuple[float, float, float]] = []
        for row in found:
            if not any(self._coincide(row, other) for other in kept):
                kept.append(row)
        self._standing = {
            sighting: at
            for sighting, at in self._standing.items()
            if not any(box.holds(*at) for box in boxes) and not any(self._coincide(at, row) for row in kept)
        }
        self._standing |= self._sightings(working, kept)
        for box in boxes:
            # The rim is left out: a ball centred just outside the box shows there, and was not looked at.
            rim = 0 if self._last is None else len(_REACH) // 2
            rows = slice(
                box.top // CELL_PX + rim * (box.top > 0),
                box.bottom // CELL_PX - rim * (box.bottom < self._view.height_px),
            )
            columns = slice(
                box.left // CELL_PX + rim * (box.left > 0),
                box.right // CELL_PX - rim * (box.right < self._view.width_px),
            )
            self._looked_at[rows, columns] = coarse[rows, columns]

    def _coincide(self, one: tuple[float, ...], other: tuple[float, ...]) -> bool:
        return abs(complex(one[0] - other[0], one[1] - other[1])) < 0.4 * self._ball_px

    def _detect(self, working: Image, box: Box) -> list[tuple[float, float, float]]:
        # Crops keep to the network's grid, so a still ball is measured the same way each time.
        left, top = max(box.left - _CONTEXT_PX, 0) // 8 * 8, max(box.top - _CONTEXT_PX, 0) // 8 * 8
        right, bottom = (box.right + _CONTEXT_PX + 7) // 8 * 8, (box.bottom + _CONTEXT_PX + 7) // 8 * 8
        rows = self._locate(working[top:bottom, left:right]).tolist()
        wider = Box(box.left - 2, box.top - 2, box.right + 2, box.bottom + 2)
        return [(u + left, v + top, score) for u, v, _, score in rows if wider.holds(u + left, v + top)]

    def _sightings(self, working: Image, rows: list[tuple[float, float, float]]) -> dict[Sighting, tuple[float, float]]:
        if not rows:
            return {}
        steady_px = np.array([row[:2] for row in rows])
        places = self._calibration.ball_position_mm(self._view.to_source(steady_px))
        pixels = self._view.to_source(self._steadier.unsteadied(steady_px) if self._steadier else steady_px)
        readout_s = min(_READOUT_SHARE * self._frame_s, _LONGEST_READOUT_S)
        half = round(0.25 * self._ball_px)
        sightings = {}
        for (u, v, score), pixel, place in zip(rows, pixels.tolist(), places.tolist(), strict=True):
            if self._calibration.table.inset_mm(place) < -MARGIN_MM:
                continue
            column, row = max(round(u), 0), max(round(v), 0)
            colour = cv2.mean(working[max(row - half, 0) : row + half + 1, max(column - half, 0) : column + half + 1])
            lag_s = readout_s * (pixel[1] / self._calibration.camera.size_px[1] - 0.5)
            sightings[Sighting(complex(*place), tuple(pixel), score, colour[:3], lag_s)] = (u, v)
        return sightings
