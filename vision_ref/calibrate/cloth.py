"""Guesses at which pixels are cloth, whatever its colour."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision_ref.arrays import Floats, Image

Mask = NDArray[np.uint8]

# One unit of unlikeness. Light falls off far more across a table than its hue changes.
_HUE_UNIT, _LOG_LIGHT_UNIT = 0.08, 0.7
# Added to each channel so that noise in dark pixels does not read as hue.
_BLACK_LEVEL = 12.0
# Tolerances in units of unlikeness, likeliest first: the tight ones part grey or black cloth from like rails.
_TOLERANCES = (1.0, 0.5, 1.7, 0.25)
# The step in unlikeness across a pixel that bounds an evenly shaded region.
_EDGE_STEPS = (0.06, 0.025)
_SMALLEST_SHARE_OF_PICTURE = 0.03
_MOST_COLOURS = 4


def tone(colours: ArrayLike) -> NDArray[np.float32]:
    """BGR in a space where a distance of 1 parts cloth from most other things."""
    lifted = np.asarray(colours, np.float32) + np.float32(_BLACK_LEVEL)
    light = lifted[..., :1] + lifted[..., 1:2] + lifted[..., 2:]
    return np.concatenate([lifted / (light * _HUE_UNIT), np.log(light) / _LOG_LIGHT_UNIT], -1, dtype=np.float32)


def unlikeness(tones: ArrayLike, other: ArrayLike) -> Floats:
    difference = np.subtract(tones, other)
    return np.asarray(np.sqrt(np.einsum("...i,...i", difference, difference)))


def cloth_masks(picture: Image) -> Iterator[Mask]:
    """Large regions of one colour or of even shading, likeliest first. The picture should be small."""
    tones = tone(cv2.GaussianBlur(picture, (3, 3), 0))
    distances = []
    for colour in _main_colours(tones):
        distances.append(unlikeness(tones, colour))
        yield from _regions(distances[-1] < _TOLERANCES[0])
        if len(distances) == 1:
            yield from _regions(distances[0] < _TOLERANCES[1])
            yield from _even_regions(tones)
    for index, distance in enumerate(distances):
        for tolerance in _TOLERANCES[1 if index else 2 :]:
            yield from _regions(distance < tolerance)


def _main_colours(tones: NDArray[np.float32]) -> Iterator[Floats]:
    """The commonest colours, counting the middle of the picture most."""
    rows, columns = np.meshgrid(np.linspace(0.04, 0.96, 18), np.linspace(0.04, 0.96, 24))
    samples = tones[(rows * tones.shape[0]).astype(int), (columns * tones.shape[1]).astype(int)].reshape(-1, 4)
    weights = np.exp(-((rows - 0.5) ** 2 + (columns - 0.5) ** 2) / 0.1).ravel()
    alike = unlikeness(samples[:, None], samples) < _TOLERANCES[1]
    for _ in range(_MOST_COLOURS):
        if not weights.any():
            return
        members = alike[np.argmax((alike @ weights) * (weights > 0))]
        yield np.median(samples[members & (weights > 0)], 0)
        weights[members] = 0


def _even_regions(tones: NDArray[np.float32]) -> Iterator[Mask]:
    """Regions bounded by edges, which suits cloth whose colour drifts under a harsh lamp."""
    across, down = (unlikeness(cv2.Sobel(tones, -1, dx, 1 - dx, scale=1 / 8), 0) for dx in (1, 0))
    for step in _EDGE_STEPS:
        yield from _regions(np.hypot(across, down) < step)


def _regions(chosen: NDArray[np.bool_]) -> Iterator[Mask]:
    """The largest connected parts, and then those together, as a cue, an arm or a lamp may cut the cloth in two."""
    opened = cv2.morphologyEx(chosen.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(opened, connectivity=4)
    areas = stats[1:, cv2.CC_STAT_AREA]
    large = [
        int(index) + 1 for index in np.argsort(-areas)[:3] if areas[index] > _SMALLEST_SHARE_OF_PICTURE * chosen.size
    ]
    parts = [(labels == label).astype(np.uint8) for label in large]
    yield from parts
    for first in range(len(parts) - 1):
        yield np.bitwise_or.reduce(parts[first:])
