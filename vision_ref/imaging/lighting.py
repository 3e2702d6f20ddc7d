"""The state of a picture as a whole: how bright it is, and whether it is blank, torn or grey."""

import cv2
import numpy as np

from vision_ref.arrays import Floats, Image
from vision_ref.imaging.view import WorkingView

BLANK = "The picture is black or blank: check the table's light and the lens."
TORN = "The picture is coming through damaged: check the camera's cable or network."
GREY = "The picture has no colour: switch the camera's night mode off."

# Balls that were known can be followed without their colours for about one shot.
LONGEST_GREY_S = 6.0
_SAMPLE_CELLS = 300
# Grey levels: cloth darker than the first shows no ball, and a row or colour that varies less than the others is flat.
_DARKEST, _FLAT, _COLOURLESS = 8.0, 3, 10
# The share of the table's rows that may be of one flat tone. A real row crosses two rails.
_MOST_FLAT = 0.1
# Flicker changes the light by less than this share, and is not worth undoing.
_STEADY = 0.05
# The cloth is in view if most of it has changed by the same share, give or take the first.
_ALIKE, _MOSTLY = 0.2, 0.7
# A new level of light becomes the usual one over about this long, slowly enough for the balls' colours to follow.
_ADAPT_S = 30.0


class Lighting:
    def __init__(self, view: WorkingView) -> None:
        cells = np.flatnonzero(view.bed)
        self._cells = cells[:: max(1, len(cells) // _SAMPLE_CELLS)]
        self._rows = np.flatnonzero(view.bed.any(1))[::4]
        # What brings the cloth back to its usual brightness, and whether much of it is hidden.
        self.gain, self.is_covered = 1.0, False
        self._usual: Floats | None = None
        self._seen_s = 0.0

    def cloth_colour(self, coarse: Image) -> tuple[float, ...]:
        return tuple(np.sort(self._samples(coarse), 0, kind="stable")[len(self._cells) // 2].tolist())

    def fault(self, coarse: Image) -> str | None:
        """Why nothing can be read from this picture."""
        rows = coarse[self._rows, :, 1]
        flat = np.count_nonzero(rows.max(1) - rows.min(1) < _FLAT) / len(rows)
        if flat == 1 or max(self.cloth_colour(coarse)) < _DARKEST:
            return BLANK
        return TORN if flat > _MOST_FLAT else None

    def measure(self, t_s: float, coarse: Image) -> None:
        """A switch or a hunting exposure changes all the cloth alike. A person in the way does not."""
        # By the middle channel, since the cloth's strongest may be burnt out.
        blue, green, red = self._samples(coarse).T
        levels = np.minimum(np.maximum(blue, green), np.maximum(np.minimum(blue, green), red)) + _DARKEST / 2
        usual = levels if self._usual is None else self._usual
        gains = usual / levels
        gain = float(np.sort(gains)[len(gains) // 2])
        self.is_covered = bool(np.count_nonzero(np.abs(gains - gain) < _ALIKE * gain) < _MOSTLY * len(gains))
        if not self.is_covered:
            self.gain = gain if abs(gain - 1) > _STEADY else 1.0
        step_s, self._seen_s = min(t_s - self._seen_s, 1.0), t_s
        self._usual = usual + (levels - usual) * step_s / _ADAPT_S

    def _samples(self, coarse: Image) -> Image:
        return coarse.reshape(-1, 3).take(self._cells, 0)


def is_colourless(coarse: Image) -> bool:
    """The middle row settles it for most pictures, at a fraction of the cost."""
    return _is_grey(coarse[len(coarse) // 2, None]) and _is_grey(coarse)


def _is_grey(image: Image) -> bool:
    blue, green, red = cv2.split(image)
    return max(cv2.norm(blue, red, cv2.NORM_INF), cv2.norm(green, red, cv2.NORM_INF)) < _COLOURLESS
