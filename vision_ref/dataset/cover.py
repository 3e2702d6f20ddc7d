"""What lies on the cloth in one frame, by colour alone: a witness that owes nothing to the detector."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision_ref.arrays import Image
from vision_ref.camera.calibration import Calibration
from vision_ref.dataset.layout import Place
from vision_ref.detect.network import BALL_PX
from vision_ref.domain.table import Pocket, Point
from vision_ref.imaging.cloth import Cloth
from vision_ref.imaging.picture import Picture
from vision_ref.imaging.view import WorkingView
from vision_ref.video.pixels import Pixels

Mask = NDArray[np.bool_]

_CELLS_PER_BALL = 4
# In diameters from a centre: a ball with its rim and shadow, the cloth round it, and a pocket's dark mouth.
_OWN, _SURROUND, _POCKET = 0.9, 1.4, 1.6
# A ball with less than this share of its surround covered is not under a hand.
_CLEAR_SHARE = 0.3
# Half of the longest usual exposure: how far a streak reaches from its middle.
_HALF_EXPOSURE_S = 0.008
# A cue, a marking and a cushion's shadow are thinner than this.
_THICK = np.ones((3, 3), np.uint8)
# Whatever reaches in over a rail and covers three balls' worth of cloth is a player.
_PLAYER_CELLS = 3 * _CELLS_PER_BALL**2


class BedCover:
    """A grid over the bed, with positions as complex millimetres."""

    def __init__(self, calibration: Calibration, image: Image) -> None:
        table, self._ball_mm = calibration.table, calibration.ball_mm
        step_mm, edge_mm = self._ball_mm / _CELLS_PER_BALL, self._ball_mm / 2
        along, across = (np.arange(edge_mm, side - edge_mm, step_mm) for side in (table.length_mm, table.width_mm))
        self._grid = along + 1j * across[:, None]
        view = WorkingView(calibration, BALL_PX)
        coarse = Picture.of(Pixels((image,)), view).coarse
        self._covered = Cloth(view, coarse).covered(coarse, self._grid.ravel()).reshape(self._grid.shape)
        self._judged = self._in_sight(calibration)
        for pocket in Pocket:
            self._judged &= ~self._within(table.pocket_mm(pocket), _POCKET * self._ball_mm)

    def shows(self, ball: Place, others: list[Place]) -> bool:
        """Whether something stands at this place with bare cloth, or only other balls, all round it."""
        centre = self._within(ball.position_mm, 0.3 * self._ball_mm)
        surround = self._near(ball, _SURROUND) & self._apart_from([ball, *others])
        bare_round_it = self._covered[surround].sum() <= _CLEAR_SHARE * surround.sum()
        return bool(bare_round_it and self._covered[centre].sum() > centre.sum() / 2)

    def middle_mm(self, ball: Place, others: list[Place]) -> Point:
        """The middle of a streak, which a rolling shutter shifts from where the path has the ball."""
        streak = self._grid[self._covered & self._near(ball, _OWN) & self._apart_from(others)]
        return (float(streak.real.mean()), float(streak.imag.mean())) if len(streak) else ball.position_mm

    def leftovers(self, balls: list[Place]) -> tuple[bool, bool]:
        """With these balls accounted for: is a player in view, and is anything else that could be a ball?"""
        left = self._covered & self._apart_from(balls)
        thick = cv2.morphologyEx(left.astype(np.uint8), cv2.MORPH_OPEN, _THICK, borderValue=(0,)) > 0
        things = cv2.connectedComponents(self._covered.astype(np.uint8))[1]
        at_rail = np.concatenate([things[0], things[-1], things[:, 0], things[:, -1]])
        players = [t in at_rail and left[things == t].sum() > _PLAYER_CELLS for t in np.unique(things[thick])]
        return any(players), not all(players)

    def _in_sight(self, calibration: Calibration) -> Mask:
        pixels = calibration.ball_px(np.stack([self._grid.real, self._grid.imag], -1).reshape(-1, 2))
        in_picture = ((pixels >= 0) & (pixels < calibration.camera.size_px)).all(1)
        return np.asarray(in_picture & ~calibration.masked(pixels)).reshape(self._grid.shape)

    def _apart_from(self, balls: list[Place]) -> Mask:
        return np.asarray(self._judged & ~np.any([self._near(ball, _OWN) for ball in balls], 0))

    def _near(self, ball: Place, diameters: float) -> Mask:
        return self._within(ball.position_mm, diameters * self._ball_mm + ball.speed_mm_s * _HALF_EXPOSURE_S)

    def _within(self, point_mm: Point, reach_mm: float) -> Mask:
        return np.asarray(np.abs(self._grid - complex(*point_mm)) < reach_mm)
