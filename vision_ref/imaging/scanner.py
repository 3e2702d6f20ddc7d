"""Finding the balls in every frame cheaply, by looking again only where the picture has changed."""

import math
from dataclasses import replace

import cv2
import numpy as np

from vision_ref.arrays import Floats, Image
from vision_ref.camera.calibration import Calibration
from vision_ref.detect.network import BALL_PX, Network
from vision_ref.detect.survey import Surveyor
from vision_ref.domain.balls import BallSet
from vision_ref.domain.scans import Detection, Scan
from vision_ref.imaging.covering import Covering
from vision_ref.imaging.examiner import Examiner
from vision_ref.imaging.foreshortening import Foreshortening
from vision_ref.imaging.glance import Glance
from vision_ref.imaging.interlacing import Interlacing
from vision_ref.imaging.lighting import GREY, LONGEST_GREY_S, Lighting, is_colourless
from vision_ref.imaging.picture import Box, Picture, moved_px
from vision_ref.imaging.strips import strips_of
from vision_ref.imaging.view import CELL_PX, MARGIN_MM, WorkingView
from vision_ref.imaging.windows import Spot, detect_in
from vision_ref.video.frame import Frame

# Grey levels in a coarse cell: above codec noise, and below what a ball makes by moving a third of a pixel.
_CHANGE_LEVEL = 8
# A changed cell may be the rim of a ball whose centre is this many cells away.
_RIM_CELLS = 2
_REACH = np.ones((2 * _RIM_CELLS + 1,) * 2, np.uint8)
# A change with no ball astir in it is a player, and is looked at only this often.
_PLAYER_EVERY_S = 0.09
_ASTIR_S, _ASTIR_SCORE = 0.3, 0.6
# A still ball's measured centre wanders by under a pixel, and under 2 mm in a sharp picture.
_NOISE_PX, _LEAST_NOISE_MM = 0.9, 2.0
# A longer step is a gap, and says nothing of the camera's rate.
_LONGEST_FRAME_S = 0.15
# Most cameras read their rows over most of a frame; slow ones are no slower at it than one at 30 fps.
_READOUT_SHARE, _LONGEST_READOUT_S = 0.7, 0.024


class Scanner:
    def __init__(self, calibration: Calibration, ball_set: BallSet, network: Network) -> None:
        self._calibration, self._locate = calibration, network.locate
        self._view = WorkingView(calibration, BALL_PX)
        self.region, self._strips = self._view.crop, strips_of(self._view)
        self._interlacing = Interlacing()
        self._foreshortening = Foreshortening(calibration)
        self._examiner = Examiner(Surveyor(calibration, ball_set, network))
        self._standing: dict[Detection, Spot] = {}
        self._last: Image | None = None
        self._shift: Floats | None = None
        self._covering: Covering | None = None
        self._lighting = Lighting(self._view)
        self._players_t_s = self._coloured_s = -math.inf
        self._astir: list[tuple[float, Spot]] = []
        self._frame_s = 1 / 30
        self._latest = Scan(-math.inf)
        self._glance: Glance | None = None
        # The coarse picture as it was when each part was last looked at.
        self._looked_at = np.zeros((*self._view.bed.shape, 3), np.uint8)

    @property
    def has_begun(self) -> bool:
        return self._covering is not None

    def scan(self, frame: Frame) -> Scan:
        t_s, step_s = frame.t_s, frame.t_s - self._latest.t_s
        self._frame_s += 0.1 * (step_s - self._frame_s) if step_s < _LONGEST_FRAME_S else 0
        if self._glance and self._glance.is_unchanged(frame):
            self._latest = replace(self._latest, t_s=t_s)
            return self._latest
        self._latest, self._glance = self._scanned(frame), None
        if not self._latest.fault and all(t_s - when_s > _ASTIR_S for when_s, _ in self._astir[-1:]):
            centres_px = self._source_px(list(self._standing.values()))
            self._glance = Glance(frame, centres_px, BALL_PX / float(self._view.scale[0]))
        return self._latest

    def _scanned(self, frame: Frame) -> Scan:
        t_s, self._shift = frame.t_s, frame.shift
        is_interlaced = self._interlacing.shows(t_s, frame.pixels.cropped(*self.region))
        picture = Picture.of(frame.pixels, self._view, frame.shift, is_interlaced)
        if fault := frame.fault or self._lighting.fault(picture.coarse):
            return Scan(t_s, fault=fault)
        self._lighting.measure(t_s, picture.coarse)
        picture = picture.brightened(self._lighting.gain)
        coarse, stir = picture.coarse, 0.0
        self._covering = self._covering or Covering(self._view, self._lighting, coarse, t_s)
        if self._last is None:
            self._look(picture, [picture.whole])
            self._looked_at = coarse.copy()
        else:
            stir = cv2.norm(coarse, self._last, cv2.NORM_INF, self._view.surround)
            self._look_at_changes(picture, t_s)
        self._last, colourless = coarse, is_colourless(coarse)
        self._coloured_s = self._coloured_s if colourless else t_s
        if t_s - self._coloured_s > LONGEST_GREY_S:
            return Scan(t_s, fault=GREY)
        if self._examiner.is_due(t_s):
            pixels = dict(zip(self._standing, self._source_px(list(self._standing.values())).tolist(), strict=True))
            looked = self._examiner.examined(frame, self._lighting.gain, colourless, pixels)
            self._standing = {looked.get(detection, detection): at for detection, at in self._standing.items()}
        sized = ((at, BALL_PX * self._foreshortening.size(one.place)) for one, at in self._standing.items())
        cover = self._covering.cover(t_s, coarse, sized)
        return Scan(t_s, tuple(self._standing), cover, self._covering.cloth_colour, stir, colourless)

    def _look_at_changes(self, picture: Picture, t_s: float) -> None:
        blue, green, red = cv2.split(cv2.absdiff(picture.coarse, self._looked_at))
        change = cv2.bitwise_and(cv2.max(cv2.max(blue, green), red), self._view.surround)
        # Flicker and noise raise the whole picture's change, and the threshold with it.
        level = _CHANGE_LEVEL + 1.5 * min(cv2.mean(change, self._view.bed)[0], 6.0)
        changed = np.asarray(cv2.threshold(change, level, 255, cv2.THRESH_BINARY)[1], np.uint8)
        outlines = cv2.findContours(cv2.dilate(changed, _REACH), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = [
            Box(x * CELL_PX, y * CELL_PX, (x + width) * CELL_PX, (y + height) * CELL_PX)
            for x, y, width, height in map(cv2.boundingRect, outlines)
        ]
        if boxes := self._worth_a_look(boxes, changed, t_s):
            self._look(picture, boxes)
            for box in boxes:
                cells = self._inner_cells(box)
                self._looked_at[cells] = picture.coarse[cells]

    def _worth_a_look(self, boxes: list[Box], changed: Image, t_s: float) -> list[Box]:
        if not boxes:
            return []
        self._astir = [(when_s, at) for when_s, at in self._astir if t_s - when_s < _ASTIR_S][-64:]
        for at in (at for at in self._standing.values() if at.score > _ASTIR_SCORE):
            column, row = max(int(at.u_px) // CELL_PX, 1), max(int(at.v_px) // CELL_PX, 1)
            if cv2.hasNonZero(changed[row - 1 : row + 2, column - 1 : column + 2]):
                self._astir.append((t_s, at))
        if t_s - self._players_t_s >= _PLAYER_EVERY_S:
            self._players_t_s = t_s
            return boxes
        # Since it was last seen, a ball may have gone as far as a break sends it.
        reaches = [(at, BALL_PX * min(240 * (t_s - when_s + self._frame_s), 12)) for when_s, at in self._astir]
        return [box for box in boxes if any(box.holds(at.u_px, at.v_px, reach_px) for at, reach_px in reaches)]

    def _inner_cells(self, box: Box) -> tuple[slice, slice]:
        """Without the rim: a ball centred just outside the box shows there, and was not looked at."""
        left, top, right, bottom = (side // CELL_PX for side in box)
        rows, columns = self._view.bed.shape
        return (
            slice(top + _RIM_CELLS * (top > 0), bottom - _RIM_CELLS * (bottom < rows)),
            slice(left + _RIM_CELLS * (left > 0), right - _RIM_CELLS * (right < columns)),
        )

    def _look(self, picture: Picture, boxes: list[Box]) -> None:
        found: list[Spot] = []
        for one in sorted(detect_in(picture, boxes, self._strips, self._locate), key=lambda one: -one.score):
            if not self._is_among(one, found):
                found.append(one)
        self._standing = {
            detection: at
            for detection, at in self._standing.items()
            if not any(box.holds(at.u_px, at.v_px) for box in boxes) and not self._is_among(at, found)
        }
        self._standing |= self._detections(found)

    def _is_among(self, one: Spot, others: list[Spot]) -> bool:
        return any(math.hypot(one.u_px - u_px, one.v_px - v_px) < 0.4 * BALL_PX for u_px, v_px, _, _ in others)

    def _source_px(self, spots: list[Spot]) -> Floats:
        """Where they are in the present frame, if the camera has moved."""
        steady_px = self._view.to_source(np.reshape([(one.u_px, one.v_px) for one in spots], (-1, 2)))
        return steady_px if self._shift is None else moved_px(steady_px, self._shift)

    def _detections(self, found: list[Spot]) -> dict[Detection, Spot]:
        if not (found and self._covering):
            return {}
        places = self._calibration.ball_position_mm(self._view.to_source([(one.u_px, one.v_px) for one in found]))
        readout_s = min(_READOUT_SHARE * self._frame_s, _LONGEST_READOUT_S)
        lags_s = readout_s * (self._source_px(found)[:, 1] / self._calibration.camera.size_px[1] - 0.5)
        detections = {}
        for one, lag_s, place in zip(found, lags_s.round(4).tolist(), places.round(2).tolist(), strict=True):
            if self._calibration.table.inset_mm(place) >= -MARGIN_MM:
                error_mm = max(_NOISE_PX * self._foreshortening.pixel_mm(complex(*place)), _LEAST_NOISE_MM)
                colour = self._covering.evenly_lit(one)
                detections[Detection(complex(*place), round(error_mm, 1), round(one.score, 3), colour, lag_s)] = one
        return detections
