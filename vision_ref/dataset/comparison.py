"""Counting a detector's mistakes on labelled frames."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision_ref.arrays import Floats, Image
from vision_ref.camera.files import read_calibration
from vision_ref.dataset.samples import Sample
from vision_ref.detect.network import BALL_PX, Network
from vision_ref.detect.patches import resized
from vision_ref.detect.survey import SURE_SCORE, Surveyor
from vision_ref.domain.balls import BallSet

# A box whose centre lies on a labelled ball has found it.
_FOUND_DIAMETERS = 0.5
# Labels of a few pixels would otherwise ask for an enormous picture.
_MOST_ENLARGEMENT = 3.0


@dataclass(frozen=True)
class Score:
    balls: int = 0
    missed: int = 0
    false: int = 0

    @property
    def errors(self) -> int:
        return self.missed + self.false

    def beats(self, other: "Score") -> bool:
        """Two equally good detectors differ by about the root of their errors, so that much does not count."""
        return other.errors - self.errors > math.sqrt(other.errors + self.errors)

    def __str__(self) -> str:
        return f"{self.errors} errors ({self.missed} of {self.balls} balls missed, {self.false} false)"


def score(network: Network, frames: Iterable[tuple[Sample, Image]]) -> Score:
    looks = ((sample, _boxes(network, sample, image)) for sample, image in frames)
    return tally((sample, boxes[boxes[:, 3] >= SURE_SCORE, :2]) for sample, boxes in looks)


def tally(findings: Iterable[tuple[Sample, Floats]]) -> Score:
    """Each frame's labels against the centres that were found in it."""
    balls = missed = false = 0
    for sample, found_px in findings:
        truth = np.reshape([label.disc_px for label in sample.labels], (-1, 3))
        apart = np.linalg.norm(truth[:, None, :2] - found_px, axis=2) > _FOUND_DIAMETERS * truth[:, 2:]
        hits = int((~apart[linear_sum_assignment(apart)]).sum())
        balls, missed, false = balls + len(truth), missed + len(truth) - hits, false + len(found_px) - hits
    return Score(balls, missed, false)


def _boxes(network: Network, sample: Sample, image: Image) -> Floats:
    """As refereeing looks at a frame; without a calibration, at the whole picture, scaled by its labels."""
    if sample.calibration:
        return Surveyor(read_calibration(sample.calibration), BallSet.NUMBERED, network).candidates(image)
    scale = min(BALL_PX / sample.ball_px, _MOST_ENLARGEMENT)
    boxes = network.locate(resized(image, *(max(round(side * scale), 1) for side in sample.size_px)))
    boxes[:, :2] = (boxes[:, :2] + 0.5) / scale - 0.5
    return boxes
