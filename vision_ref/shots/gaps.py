"""Where a ball was out of sight, whether under an arm or in frames that were lost."""

import math
from dataclasses import dataclass

import numpy as np

from vision_ref.arrays import Floats, Places

# A path is fitted across a frame or two that blur has taken. In a longer gap, two things can happen.
_LONGEST_FRAMES, _LONGEST_S = 2.6, 0.11


@dataclass(frozen=True)
class Gap:
    """`found` is where the ball was next seen. If it never was, that is None and `end_s` is infinite."""

    start_s: float
    end_s: float
    lost: complex
    found: complex | None

    @property
    def chord_mm(self) -> float:
        return abs((self.found or self.lost) - self.lost)

    @property
    def latest_s(self) -> float:
        """The last time that is known of it."""
        return self.start_s if self.found is None else self.end_s

    def overlaps(self, start_s: float, end_s: float) -> bool:
        return self.start_s < end_s and start_s < self.end_s


def find_gaps(times: Floats, places: Places, frame_s: float, end_s: float) -> tuple[Gap, ...]:
    """`end_s` is the shot's last frame."""
    longest_s = max(_LONGEST_FRAMES * frame_s, _LONGEST_S)
    gaps = [
        Gap(float(times[index]), float(times[index + 1]), complex(places[index]), complex(places[index + 1]))
        for index in np.flatnonzero(np.diff(times) > longest_s)
    ]
    if end_s - times[-1] > longest_s:
        gaps.append(Gap(float(times[-1]), math.inf, complex(places[-1]), None))
    return tuple(gaps)
