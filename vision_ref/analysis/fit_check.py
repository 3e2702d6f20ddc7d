"""Holding a calibration to what the balls show: their size, and where they rebound."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from vision_ref.arrays import Floats
from vision_ref.calibrate.sizing import size_doubt
from vision_ref.camera.calibration import Calibration
from vision_ref.camera.model import Camera
from vision_ref.detect.network import Network
from vision_ref.domain.events import EventKind
from vision_ref.domain.observations import Observation, Racked, Settled
from vision_ref.domain.shots import Shot
from vision_ref.domain.slow_motion import in_life_time
from vision_ref.domain.table import JAW_MM
from vision_ref.imaging.follower import steadied
from vision_ref.video.frame import Frame

_CUSHIONS = ("head", "foot", "left", "right")
_BALLS_TO_SIZE = 4
_FEWEST_REBOUNDS, _KEPT_REBOUNDS = 3, 15
# Rubber gives by about this much.
_GIVE_MM = 4.0
# A rebound is measured if the ball comes and goes this briskly, in sight throughout, and turns this near a cushion.
_BRISK_MM_S, _SPAN_S, _NEAR_MM = 120.0, 0.22, 45.0


class FitCheck:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._camera: Camera | None = None
        self._sized = False
        self._gaps_mm: dict[int, deque[float]] = {}
        # By subject: how far out a place may be, and the warning.
        self._doubts: dict[str, tuple[float, str]] = {}

    @property
    def warnings(self) -> list[str]:
        return [warning for _, warning in self._doubts.values()]

    def owned_up(self, calibration: Calibration) -> Calibration:
        """With a stated error that covers what has been found."""
        return replace(calibration, error_mm=max([calibration.error_mm, *(mm for mm, _ in self._doubts.values())]))

    def watch(self, seen: Sequence[Observation], frame: Frame, calibration: Calibration) -> None:
        if calibration.camera is not self._camera:
            self._camera, self._sized, self._gaps_mm, self._doubts = calibration.camera, False, {}, {}
        for one in seen:
            if isinstance(one, Racked | Settled) and not self._sized and len(one.balls) >= _BALLS_TO_SIZE:
                self._sized = True
                self._note("size", size_doubt(steadied(frame).image, calibration, self._network))
            elif isinstance(one, Shot):
                for side, gap_mm in _rebounds(in_life_time(one), calibration):
                    self._gaps_mm.setdefault(side, deque(maxlen=_KEPT_REBOUNDS)).append(gap_mm)
                    self._note(_CUSHIONS[side], self._cushion_doubt(side, calibration))

    def _cushion_doubt(self, side: int, calibration: Calibration) -> tuple[float, str] | None:
        gap_mm = median(self._gaps_mm[side])
        if len(self._gaps_mm[side]) < _FEWEST_REBOUNDS or abs(gap_mm) < calibration.position_error_mm + _GIVE_MM:
            return None
        return abs(gap_mm), (
            f"Balls rebound {abs(gap_mm):.0f} mm {'short of' if gap_mm > 0 else 'beyond'} the {_CUSHIONS[side]} "
            "cushion as it was fitted: fit the table again, and see that the line lies on that cushion's nose."
        )

    def _note(self, subject: str, doubt: tuple[float, str] | None) -> None:
        if doubt is None:
            self._doubts.pop(subject, None)
        else:
            self._doubts[subject] = doubt


def _rebounds(shot: Shot, calibration: Calibration) -> Iterator[tuple[int, float]]:
    """The side, and the gap between ball and nose at the turn. The shot's own cushion events trust the fit."""
    table = calibration.table
    for path in shot.paths:
        rows = np.array([(point.t_s, point.x_mm, point.y_mm) for point in path.points if point.seen]).reshape(-1, 3)
        times_s, xs_mm, ys_mm = rows.T
        knocks_s = np.array([e.t_s for e in shot.events if e.kind is EventKind.CONTACT and path.ball in e.balls])
        for side, insets_mm in enumerate((xs_mm, table.length_mm - xs_mm, ys_mm, table.width_mm - ys_mm)):
            gaps_mm = insets_mm - calibration.ball_mm / 2
            nearest = (gaps_mm[1:-1] < gaps_mm[:-2]) & (gaps_mm[1:-1] <= gaps_mm[2:])
            for index in (np.flatnonzero(nearest[1:-1]) + 2).tolist():
                run = slice(index - 2, index + 3)
                gap_mm = _turning_gap_mm(times_s[run], gaps_mm[run])
                knocked = (np.abs(knocks_s - times_s[index]) < _SPAN_S).any()
                if abs(gap_mm) < _NEAR_MM and not knocked and table.nearest_pocket(tuple(rows[index, 1:]))[1] > JAW_MM:
                    yield side, gap_mm


def _turning_gap_mm(times_s: Floats, gaps_mm: Floats) -> float:
    """Where the line through the first two of five sightings meets the line through the last two."""
    coming, _, _, going = (np.diff(gaps_mm) / np.maximum(np.diff(times_s), 1e-3)).tolist()
    if np.ptp(times_s) > _SPAN_S or min(-coming, going) < _BRISK_MM_S:
        return np.inf
    after_s = (gaps_mm[3] - gaps_mm[1] - going * (times_s[3] - times_s[1])) / (coming - going)
    return float(gaps_mm[1] + coming * after_s)
