"""What one frame shows. Places on the table are complex numbers, x + iy in millimetres."""

from dataclasses import dataclass

import numpy as np

from vision_ref.arrays import Image
from vision_ref.domain.evidence import Blind
from vision_ref.track.cloth import Cloth

Colour = tuple[float, ...]

_CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24)
_SURE_SCORE, PLAIN_SCORE = 0.6, 0.85
_RINGS = np.array([[1.1], [1.7]]) * _CIRCLE
_DISC = np.concatenate([[0], 0.3 * _CIRCLE[::3]])
_BESIDE = np.asarray(2 * _CIRCLE, complex)


@dataclass(frozen=True, slots=True, eq=False)
class Detection:
    """One detection. The same object stands in later scans for as long as the picture there does not change."""

    place: complex
    pixel: tuple[float, float]
    score: float
    colour: Colour
    # How long after the frame's own time a rolling shutter read this row.
    lag_s: float = 0.0


@dataclass(frozen=True, slots=True)
class Scan:
    t_s: float
    detections: tuple[Detection, ...]
    coarse: Image
    cloth: Cloth
    ball_mm: float
    # The most that any part of the table has changed since the frame before, in grey levels.
    stir: float = 0.0
    colourless: bool = False
    # Whether nothing has changed for so long that there is no more to learn from the picture.
    is_settled: bool = False
    # The recent spells in which nothing could be seen.
    blind: tuple[Blind, ...] = ()

    def blind_between(self, start_s: float, end_s: float) -> tuple[Blind, ...]:
        return tuple(spell for spell in self.blind if spell.overlaps(start_s, end_s))

    def hiding(self, place: complex) -> float:
        """The share of a ball-sized patch that is not bare cloth."""
        disc, beside = place + self.ball_mm * _DISC, place + self.ball_mm * _BESIDE
        return float(self.cloth.covered_or_paler(self.coarse, disc, beside).mean())

    def is_shaded(self, place: complex) -> bool:
        """By a shadow, or by a dark sleeve of the cloth's hue: the picture does not tell which."""
        return bool(self.cloth.is_shaded(self.coarse, place + self.ball_mm * _DISC).mean() > 0.5)

    def shows_plainly(self, detection: Detection) -> bool:
        """Well seen, with nothing attached to it, so it is no knuckle and no cue's tip."""
        return detection.score > PLAIN_SCORE and self.crowding(detection.place) == 0

    def crowding(self, place: complex) -> float:
        """The share of the directions around a ball in which something reaches up to it: a hand holding it, say."""
        rings = self.cloth.around(place, self.ball_mm * _RINGS)
        covered = self.cloth.covered(self.coarse, rings.ravel()).reshape(rings.shape)
        known = self.cloth.on_bed(rings)
        outline_mm = float(np.abs(rings[0] - place).max() / abs(_RINGS[0, 0]))
        for other in self.detections:
            if other.score > _SURE_SCORE and 0.8 * self.ball_mm < abs(other.place - place) < 2.6 * outline_mm:
                known &= np.abs(rings - other.place) > 0.85 * outline_mm
        # A ring of projected light, a shadow or the ball's own blur does not go on outwards, as an arm does.
        beyond = covered[1] | ~known[1]
        reaching = covered[0] & known[0] & (beyond | np.roll(beyond, 1) | np.roll(beyond, -1))
        return float(reaching.sum() / max(known[0].sum(), len(_CIRCLE) / 2))
