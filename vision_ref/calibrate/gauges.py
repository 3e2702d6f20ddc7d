"""Measurements of how well a camera shows the table."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from vision_ref.arrays import Floats, Image
from vision_ref.calibrate.cloth import foreignness
from vision_ref.calibrate.edges import nose_strength, trace
from vision_ref.calibrate.pockets import mouth
from vision_ref.calibrate.sides import SIDES, bed_grid_mm, cut_strip, sample
from vision_ref.camera.calibration import Calibration
from vision_ref.domain.table import Pocket

# Frames x rows x columns of grey levels.
Greys = NDArray[np.uint8]

# A change of this many grey levels is something moving, not noise.
_MOVING_LEVELS = 25
_LATE_INTERVALS = 1.6
# Slower than this, a ball's streak is too short to time the shutter by; nothing on a table is faster.
_STREAK_SPEEDS_MM_S = (1800.0, 13000.0)
# The white stands this many grey levels above the cloth, and its streak fades to this.
_PALE_LEVELS, _STREAK_LEVELS = 45, 12
# Glare is this many times the cloth's brightness in every channel, or burnt out.
_GLARE_GAIN, _BURNT_OUT = 1.35, 235


@dataclass(frozen=True)
class Delivery:
    new_frames_per_s: float
    repeated_share: float
    late_share: float


def delivery(times_s: Floats, greys: Greys) -> Delivery:
    """A still table cannot show whether frames are repeated, so that is judged only while something moves."""
    moved = np.array([(cv2.absdiff(a, b) > _MOVING_LEVELS).sum() for a, b in pairwise(greys)])
    around = np.minimum(moved[:-2], moved[2:])
    repeats = (around > 20) & (moved[1:-1] < around / 20)
    in_motion = int(repeats.sum() + (moved[1:-1] > 20).sum())
    repeated = float(repeats.sum() / in_motion) if in_motion >= 10 else 0.0
    intervals_s = np.diff(times_s)
    late = float(np.mean(intervals_s > _LATE_INTERVALS * np.median(intervals_s)))
    return Delivery((1 - repeated) / float(intervals_s.mean()), repeated, late)


def flicker(greys: Greys) -> float:
    """The swing in brightness, as a share of it. Tiles are small, as a rolling shutter turns flicker into bands."""
    tiles = np.array(
        [cv2.resize(grey.astype(np.float32), (16, 12), interpolation=cv2.INTER_AREA).ravel() for grey in greys]
    )
    # Flicker turns round within a few frames, which a passing shadow or a drifting exposure does not.
    trend = cv2.blur(tiles, (1, 9), borderType=cv2.BORDER_REFLECT)
    return float(np.median(np.percentile(np.abs(tiles - trend) / (trend + 1), 85, axis=0)))


def edge_width_mm(image: Image, calibration: Calibration) -> float | None:
    """The width of the sharpest nose, where its slope is over half its steepest; None if none shows."""
    widths_mm = []
    for side in SIDES:
        strip = cut_strip(image, calibration, side, 20, 10)
        strength = nose_strength(strip)
        found = np.isfinite(trace(strip, strength, 0.0, 4.0))
        if found.mean() > 0.5:
            profile = np.median(strength[found], 0)
            widths_mm.append(float((profile / profile.max() * 4 - 1.5).clip(0, 1).sum()) * strip.step_mm)
    return min(widths_mm, default=None)


def shutter_s(times_s: Floats, beds: Greys, pixel_mm: float, calibration: Calibration) -> float | None:
    """The exposure, from the streak of a fast, pale ball; None if there was none. `beds` are square to the table."""
    background = np.median(beds[:: max(1, len(beds) // 9)], 0).astype(np.uint8)
    blobs = [_ball_blobs(cv2.subtract(bed, background), pixel_mm, calibration) for bed in beds]
    exposures_s = []
    for index in range(1, len(beds) - 1):
        span_s = times_s[index + 1] - times_s[index - 1]
        for centre_mm, spread_mm2 in blobs[index]:
            for velocity in _velocities(blobs[index - 1], centre_mm, blobs[index + 1], span_s):
                speed = float(np.linalg.norm(velocity))
                along, across = velocity / speed, velocity[::-1] * (1, -1) / speed
                # Smearing over a length L adds L^2 / 12 to the variance along the path.
                added_mm2 = along @ spread_mm2 @ along - across @ spread_mm2 @ across
                exposures_s.append(np.sqrt(12 * max(float(added_mm2), 0.0)) / speed)
    return float(np.median(exposures_s)) if len(exposures_s) >= 2 else None


_Blob = tuple[Floats, Floats]


def _ball_blobs(brightening: Greys, pixel_mm: float, calibration: Calibration) -> list[_Blob]:
    """The centre and covariance of each pale patch that is the size of a ball or of its streak."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((brightening > _STREAK_LEVELS).astype(np.uint8))
    balls = stats[:, cv2.CC_STAT_AREA] * pixel_mm**2 / (np.pi / 4 * calibration.ball_mm**2)
    *above_mm, height_mm = calibration.camera.position_mm
    blobs = []
    for label in np.flatnonzero((balls > 0.7) & (balls < 4))[:20]:
        left, top, width, height, _ = stats[label]
        rows, columns = np.nonzero(labels[top : top + height, left : left + width] == label)
        points_mm, weights = np.array([columns + left, rows + top]) * pixel_mm, brightening[rows + top, columns + left]
        centre_mm, spread_mm2 = np.average(points_mm, 1, weights), np.cov(points_mm, aweights=weights)
        narrowest_mm2 = np.linalg.eigvalsh(spread_mm2)[0]
        if narrowest_mm2 > (calibration.ball_mm / 6) ** 2 and np.median(weights) > _PALE_LEVELS:
            # Seen at a slant, even a resting ball covers an ellipse of the bed.
            slant = (centre_mm - above_mm) / height_mm
            blobs.append((centre_mm, spread_mm2 - narrowest_mm2 * np.outer(slant, slant)))
    return blobs


def _velocities(before: list[_Blob], centre_mm: Floats, after: list[_Blob], span_s: float) -> list[Floats]:
    """Of the fast, straight paths through a point from the frame before to the frame after."""
    slowest, fastest = _STREAK_SPEEDS_MM_S
    return [
        (end - start) / span_s
        for start, _ in before
        for end, _ in after
        if slowest < np.linalg.norm(end - start) / span_s < fastest
        and np.linalg.norm((start + end) / 2 - centre_mm) < 0.06 * np.linalg.norm(end - start)
    ]


def glare_share(image: Image, calibration: Calibration) -> float:
    """The share of the bed under white patches larger than a ball."""
    colours, seen = _bed_colours(image, calibration)
    palest = colours.min(-1)
    cloth = np.median(colours.reshape(-1, 3), 0)
    glaring = ((palest > min(_BURNT_OUT, max(_GLARE_GAIN * cloth.max(), 150))) & seen).astype(np.uint8)
    return float(cv2.morphologyEx(glaring, cv2.MORPH_OPEN, np.ones((4, 4), np.uint8)).mean())


def light_levels(image: Image, calibration: Calibration) -> tuple[float, float]:
    """The cloth's brightest channel, typically and in the darkest twentieth of the bed."""
    colours, seen = _bed_colours(image, calibration)
    levels = cv2.medianBlur(colours.max(-1), 5)[seen | ~seen.any()]
    return float(np.median(levels)), float(np.percentile(levels, 5))


def hidden_pockets(image: Image, calibration: Calibration) -> list[Pocket]:
    """Those whose mouth is out of the picture or masked, or in front of which there is no cloth to be seen."""
    cloth = np.median(_bed_colours(image, calibration)[0].reshape(-1, 3), 0)
    hidden = []
    for pocket in Pocket:
        mouth_mm, outward = mouth(calibration.table, pocket)
        back, aside = np.meshgrid(np.linspace(0, 3.5, 8), np.linspace(-0.7, 0.7, 5))
        offsets = aside[..., None] * outward[::-1] * (1, -1) - back[..., None] * outward
        colours, seen = sample(image, calibration, calibration.ball_px(mouth_mm + offsets * calibration.ball_mm))
        if seen.mean() < 0.9 or np.mean(foreignness(colours[:, 2:], cloth) > 1.5) > 0.75:
            hidden.append(pocket)
    return hidden


def _bed_colours(image: Image, calibration: Calibration) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Samples about 0.4 of a ball apart."""
    rows = round(calibration.table.width_mm / calibration.ball_mm * 2.1)
    return sample(image, calibration, calibration.camera.project(bed_grid_mm(calibration.table, rows)))
