"""Taking a closer look at detections that are slow enough to be sharp, and learning how this table's balls look."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision_ref.arrays import Floats, Image
from vision_ref.detect.survey import Surveyor
from vision_ref.domain.scans import Detection
from vision_ref.imaging.picture import brightened
from vision_ref.video.frame import Frame

_ROUND_S = 0.09
_LEAST_SCORE, _PLAIN_SCORE = 0.3, 0.85
# In diameters: a ball that goes further than this between rounds is a blur.
_SHARP = 1.0
# A look is good for this long while the ball is within a diameter, and for longer while it lies still.
_ROLLING_LOOK_S, _STILL_LOOK_S, _STILL_MM = 0.35, 1.5, 5.0
# Colours are learnt from balls that have stood this long, whenever one of them is in a new place.
_STOOD_S = 1.0


class Examiner:
    def __init__(self, surveyor: Surveyor) -> None:
        self._surveyor = surveyor
        self._round_s = self._stood_s = -math.inf
        self._last_round: list[complex] | None = None
        self._looked: list[tuple[float, complex]] = []
        self._stood: list[complex] | None = None
        self._learnt: list[complex] = []

    def is_due(self, t_s: float) -> bool:
        return t_s - self._round_s >= _ROUND_S

    def examined(
        self, frame: Frame, gain: float, colourless: bool, pixels: dict[Detection, Sequence[float]]
    ) -> dict[Detection, Detection]:
        """Some of these detections, each with the same again but for its look."""
        t_s = frame.t_s
        self._looked = [(when_s, place) for when_s, place in self._looked if t_s - when_s < _STILL_LOOK_S]
        settled = self._newly_settled(t_s, list(pixels)) if gain == 1 and not colourless else []
        due = settled + [one for one in pixels if one not in settled and self._wants_a_look(t_s, one)]
        self._round_s, self._last_round = t_s, [one.place for one in pixels]
        if not due:
            return {}
        centres_px = np.array([pixels[one] for one in due])
        looks = self._surveyor.evidence(brightened(frame.image, gain), centres_px)
        self._learn(frame.image, centres_px[: len(settled)], looks[: len(settled)])
        if colourless:
            # A grey picture shows that something is a ball, but not which.
            looks = looks.max(1, keepdims=True).repeat(looks.shape[1], 1)
        self._looked += [(t_s, one.place) for one in due]
        return {one: replace(one, look=tuple(look)) for one, look in zip(due, looks.round(2).tolist(), strict=True)}

    def _wants_a_look(self, t_s: float, one: Detection) -> bool:
        ball_mm = self._surveyor.calibration.ball_mm
        if one.look or one.score < _LEAST_SCORE:
            return False
        is_sharp = self._last_round is None or _is_among(one.place, self._last_round, _SHARP * ball_mm)
        return is_sharp and not any(
            abs(place - one.place) < (0.8 * ball_mm if t_s - when_s < _ROLLING_LOOK_S else _STILL_MM)
            for when_s, place in self._looked
        )

    def _newly_settled(self, t_s: float, detections: list[Detection]) -> list[Detection]:
        """All the plain balls, if they have come to a new rest. Seen together, each tells of the others' make."""
        if t_s - self._stood_s < _STOOD_S:
            return []
        on_table = (one for one in detections if self._surveyor.on_table((one.place.real, one.place.imag)))
        plain = [one for one in on_table if one.score > _PLAIN_SCORE]
        is_still = self._stood is None or all(_is_among(one.place, self._stood, _STILL_MM) for one in plain)
        self._stood, self._stood_s = [one.place for one in plain], t_s
        if not is_still or all(_is_among(place, self._learnt, _STILL_MM) for place in self._stood):
            return []
        self._learnt = self._stood
        return plain

    def _learn(self, image: Image, centres_px: Floats, looks: Floats) -> None:
        named = [(centre, name) for centre, name in zip(centres_px, self._surveyor.name(looks), strict=True) if name]
        if named:
            self._surveyor.learn(image, [centre for centre, _ in named], [name for _, name in named])


def _is_among(place: complex, places: list[complex], within_mm: float) -> bool:
    return any(abs(place - other) < within_mm for other in places)
