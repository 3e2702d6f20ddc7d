"""What one frame shows. Places on the table are complex numbers, x + iy in millimetres."""

from dataclasses import dataclass

import numpy as np

from vision_ref.arrays import Image
from vision_ref.track.cloth import Cloth

Colour = tuple[float, ...]

_CIRCLE = np.exp(2j * np.pi * np.arange(16) / 16)
_DISC = np.concatenate([[0], 0.3 * _CIRCLE[::2]])


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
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
    sightings: tuple[Sighting, ...]
    coarse: Image
    cloth: Cloth
    ball_mm: float

    def hiding(self, place: complex) -> float:
        """The share of a ball-sized patch that is not bare cloth."""
        return float(self.cloth.covered(self.coarse, place + self.ball_mm * _DISC).mean())

    def crowding(self, place: complex) -> float:
        """The share of a ring around a ball that is neither cloth nor ball: a hand holding it, say."""
        ring = place + 1.15 * self.ball_mm * _CIRCLE
        covered = self.cloth.covered(self.coarse, ring)
        for other in self.sightings:
            if 0.5 * self.ball_mm < abs(other.place - place) < 2.2 * self.ball_mm:
                covered &= np.abs(ring - other.place) > 0.85 * self.ball_mm
        return float(covered.mean())
