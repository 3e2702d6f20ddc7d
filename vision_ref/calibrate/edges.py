"""Finding the noses, and the rim where the cloth meets the rail, in strips along the sides.

Coming in from the rail there is the rim, then a cushion's width of lit cloth, then a sharp step down into the
shade under the nose. The shade fades out gradually, so only that step marks the nose.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision_ref.arrays import Floats
from vision_ref.calibrate.cloth import tone, unlikeness
from vision_ref.calibrate.sides import Strip
from vision_ref.calibrate.solve import USUAL_CUSHION_MM

_LUMA = np.array([0.114, 0.587, 0.299], np.float32)
# Slopes, as shares of the light per grain, at which an edge is half convincing; and the least that is one at all.
_CLEAR_NOSE, _CLEAR_RIM = 0.02, 0.06
_FAINTEST_NOSE, _FAINTEST_RIM = 0.005, 0.015
_CUSHION_WIDTHS_MM = np.arange(26.0, 76.0, 2.0)
_RAIL_RISES_MM = (0.0, 4.0, 8.0)
# How much of the rail, and of the bed beyond the shade, is compared with the cloth.
_RAIL_BAND_MM = 25.0


@dataclass(frozen=True)
class Cushion:
    """Insets in a strip. Each is None where that edge does not show."""

    nose_mm: float | None
    rim_mm: float | None


def _slopes(colours: NDArray[np.float32]) -> NDArray[np.float32]:
    """Change per grain towards the bed, along the axis before the colours."""
    kernel = np.array([[-1, -3, -4, 0, 4, 3, 1]], np.float32) / 13
    return np.asarray(cv2.filter2D(colours, -1, kernel, borderType=cv2.BORDER_REPLICATE), np.float32)


def _light(strip: Strip) -> Floats:
    """The cloth's brightness at each station."""
    return np.asarray(np.median(strip.colours[:, len(strip.insets_mm) // 2 :] @ _LUMA, 1)[:, None] + 15.0)


def nose_strength(strip: Strip) -> Floats:
    return np.asarray(-(_slopes(strip.colours) @ _LUMA) / _light(strip) * strip.seen)


def rim_strength(strip: Strip) -> Floats:
    return np.asarray(unlikeness(_slopes(strip.colours), 0) / np.sqrt(3) / _light(strip) * strip.seen)


def strongest_line(strip: Strip) -> tuple[Floats, float]:
    """The inset at each station of the clearest edge that runs the strip's length, and how clear it is (0 to 1)."""
    strength = rim_strength(strip)
    votes = (strength / (strength + _CLEAR_RIM)).astype(np.float32)
    stations, insets = votes.shape
    along = np.linalg.norm(strip.stations_mm - strip.stations_mm[0], axis=1)
    along = 2 * along / along[-1] - 1
    reach = insets // 4
    tilts, bows = np.meshgrid(np.arange(-reach, reach + 1, 2), np.arange(-(reach // 3), reach // 3 + 1, 3))
    shifts = np.rint(tilts.reshape(-1, 1) * along + bows.reshape(-1, 1) * (along**2 - 0.5)).astype(int)
    padded = np.pad(votes, ((0, 0), (insets, insets)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, insets, axis=1)
    totals = windows[np.arange(stations), shifts + insets].mean(1)
    # Of two edges as clear as each other, the one nearer the guess is the likelier to belong to the table.
    totals *= 1 - 0.4 * np.linspace(-1, 1, insets, dtype=np.float32) ** 2
    curve, middle = np.unravel_index(np.argmax(totals), totals.shape)
    return strip.insets_mm[middle] + shifts[curve] * strip.step_mm, float(totals[curve, middle])


def trace(strip: Strip, strength: Floats, near_mm: Floats | float, reach_grains: float) -> Floats:
    """The inset of an edge at each station, to a fraction of a pixel; NaN where it is hidden or too faint."""
    within = np.abs(strip.insets_mm - np.reshape(near_mm, (-1, 1))) <= reach_grains * strip.grain_mm
    peaks = np.argmax(np.where(within, strength, -np.inf), 1).clip(1, strength.shape[1] - 2)
    before, peak, after = (strength[np.arange(len(peaks)), peaks + shift] for shift in (-1, 0, 1))
    clear = (peak >= before) & (peak > after) & (peak > max(_FAINTEST_NOSE, 0.3 * float(np.median(peak))))
    clear &= (before != 0) & (after != 0)
    fraction = (after - before) / (2 * np.maximum(2 * peak - before - after, 1e-9))
    return np.where(clear, strip.insets_mm[peaks] + fraction * strip.step_mm, np.nan)


class _Profile:
    """What is typical across one side, which leaves out balls, arms and pockets."""

    def __init__(self, strip: Strip) -> None:
        self.strip = strip
        self.nose = _typical(nose_strength(strip), strip.seen)
        self.rim = _typical(rim_strength(strip), strip.seen)
        tones = tone(strip.colours)
        bed = np.median(tones[:, -len(strip.insets_mm) // 5 :], 1, keepdims=True)
        foreign = _typical(np.minimum(unlikeness(tones, bed), 1.0), strip.seen)
        self._foreign_so_far = np.concatenate([[0], np.cumsum(foreign)])
        self._slack = 2 * round((strip.grain_mm + 2.5) / strip.step_mm) + 1
        self._rim_votes = cv2.dilate(_votes(self.rim, _CLEAR_RIM)[None], np.ones((1, self._slack), np.uint8))[0]
        self._nose_votes = _votes(self.nose, _CLEAR_NOSE)

    def _foreign(self, start: NDArray[np.intp], end: NDArray[np.intp]) -> Floats:
        last = len(self._foreign_so_far) - 1
        start, end = start.clip(0, last), end.clip(0, last)
        return np.asarray((self._foreign_so_far[end] - self._foreign_so_far[start]) / np.maximum(end - start, 1))

    def scores(self, widths_mm: Floats) -> Floats:
        """Widths x insets: how like a cushion it is, to have a nose there and a rim that far behind it."""
        noses = np.arange(len(self.nose))[None]
        rims = noses - np.rint(np.maximum(widths_mm, 0) / self.strip.step_mm).astype(int)[:, None]
        band = max(3, round(_RAIL_BAND_MM / self.strip.step_mm))
        edges = self._nose_votes[noses] + self._rim_votes[rims.clip(0)] * (rims >= 0)
        return np.asarray(edges + self._foreign(rims - band, rims) - 1.5 * self._foreign(rims + 1, noses))

    def cushion(self, width_mm: float) -> Cushion:
        nose = int(np.argmax(self.scores(np.array([width_mm]))[0]))
        behind = nose - round(width_mm / self.strip.step_mm)
        rim = int(np.argmax(self.rim * (np.abs(np.arange(len(self.rim)) - behind) <= self._slack // 2 + 1)))
        insets_mm = self.strip.insets_mm
        return Cushion(
            float(insets_mm[nose]) if self.nose[nose] > _FAINTEST_NOSE else None,
            float(insets_mm[rim]) if behind >= 0 and self.rim[rim] > _FAINTEST_RIM else None,
        )


def _typical(values: Floats, seen: NDArray[np.bool_]) -> Floats:
    """The median over the stations that can be seen; 0 where hardly any can."""
    counts = seen.sum(0)
    ordered = np.sort(np.where(seen, values, np.inf), 0)
    return np.where(counts >= len(seen) // 4, ordered[counts // 2 - (counts == len(seen)), np.arange(len(counts))], 0.0)


def _votes(strength: Floats, clear: float) -> Floats:
    positive = np.maximum(strength, 0)
    return np.asarray(positive / (positive + clear))


def find_cushions(strips: list[Strip], slants: Floats) -> list[Cushion]:
    """Each side's nose and rim, chosen together because a table's cushions are all of one width."""
    profiles = [_Profile(strip) for strip in strips]
    widths_mm, rises_mm = (grid.ravel() for grid in np.meshgrid(_CUSHION_WIDTHS_MM, _RAIL_RISES_MM))
    apparent_mm = widths_mm + rises_mm * slants[:, None]
    totals = sum(profile.scores(widths).max(1) for profile, widths in zip(profiles, apparent_mm, strict=True))
    best = np.argmax(totals - 0.25 * ((widths_mm - USUAL_CUSHION_MM) / 20) ** 2)
    return [profile.cushion(float(width)) for profile, width in zip(profiles, apparent_mm[:, best], strict=True)]
