"""From what each ball looks like to which ball of the set it is."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from vision_ref.arrays import Floats, Image
from vision_ref.detect.colours import TableColours, all_pale
from vision_ref.detect.looks import LOOKS, NOT_A_BALL, STRIPED_BLACK, Look, Pattern, look_of
from vision_ref.detect.palettes import PALETTES
from vision_ref.detect.runtime import open_session
from vision_ref.domain.balls import BLACK, CUE, BallSet
from vision_ref.shipped import MODELS

SHIPPED_NAMER = MODELS / "namer.onnx"
# How often a ball's colour, or its whole look, is nothing like what the network says. These bound one picture's say,
# so that a clash of colours is settled within solids or stripes and does not turn one into the other.
_ODD_COLOUR, _ODD_LOOK = 0.003, 3e-4
# A camera or a lamp can shift a whole set by one step, so that maroon looks red, red orange and orange yellow.
_NEAR_COLOUR = 0.1
_NEIGHBOURS = [
    set(pair.split("-"))
    for pair in (
        "maroon-red",
        "red-orange",
        "orange-yellow",
        "maroon-brown",
        "brown-orange",
        "red-pink",
        "blue-purple",
        "blue-green",
    )
]
# A patch that shows no ball says next to nothing about which ball is meant.
_HIDDEN = 0.01
# The white and the black are on the table far more often than any other ball: log odds.
_PRESENT = {CUE: 2.0, BLACK: 1.0}
_CAP_OR_WHITE = 0.12
_WHITE, _STRIPES = LOOKS.index(Look(Pattern.CUE)), [look.pattern is Pattern.STRIPE for look in LOOKS]
_PALETTE_ODDS = np.log([0.6, 0.2, 0.2])
# The most that past pictures count against a palette, so that a change of balls is soon followed.
_PALETTE_MEMORY = 6.0
# What the two colours of a pub set may pass for; some sets have blues in place of reds.
_PUB_COLOURS = {
    "red": {"red": 1.0, "maroon": 1.0, "pink": 1.0, "brown": 0.6, "orange": 0.5, "blue": 0.5, "purple": 0.5},
    "yellow": {"yellow": 1.0, "orange": 0.3, "brown": 0.1},
}


class Namer:
    """Names the balls of one set on one table."""

    def __init__(self, ball_set: BallSet, model: Path = SHIPPED_NAMER) -> None:
        self._ids = ball_set.ids
        self._session = open_session(model)
        # Palettes x looks x ids.
        pub_set = ball_set is BallSet.RED_YELLOW
        self._fits = np.array(
            [[[_fit(look, ball, p, pub_set) for ball in self._ids] for look in LOOKS] for p in PALETTES]
        )
        self._palette_logs = _PALETTE_ODDS.copy()
        self._colours = TableColours(self._ids)

    def looks(self, patches: Sequence[Image]) -> Floats:
        """The probability of each of LOOKS, for each patch."""
        if not patches:
            return np.empty((0, len(LOOKS)))
        logs = self._session.run(None, {"patches": cv2.dnn.blobFromImages(patches, 1 / 255)})[0]
        looks = np.asarray(np.exp(logs), float)
        # A burnt-out white has a warm rim, and passes for a stripe that lies cap up.
        looks[:, _WHITE] += _CAP_OR_WHITE * looks[:, _STRIPES].sum(1) * all_pale(patches)
        return np.asarray(looks / looks.sum(1, keepdims=True))

    def careful_looks(self, patches: Sequence[Image]) -> Floats:
        """Steadier, and four times as dear: the mean over the four quarter turns."""
        turned = [np.ascontiguousarray(np.rot90(patch, turns)) for patch in patches for turns in range(4)]
        return np.asarray(self.looks(turned).reshape(-1, 4, len(LOOKS)).mean(1))

    def evidence(self, patches: Sequence[Image]) -> Floats:
        weights = np.exp(self._palette_logs)
        likelihoods = np.tensordot(weights / weights.sum(), self._likelihoods(self.looks(patches)), 1)
        return np.asarray(np.log(likelihoods) + self._colours.evidence(patches))

    def name(self, evidence: Floats) -> list[str | None]:
        return self._assign(evidence)[1]

    def name_together(self, patches: Sequence[Image], looks: Floats, presence: Floats) -> list[str | None]:
        """Chooses the palette along with the names. If there are too many balls, the least present go unnamed."""
        shared = self._colours.evidence(patches) + np.log(presence)[:, None]
        choices = [self._assign(np.log(likelihoods) + shared) for likelihoods in self._likelihoods(looks)]
        return choices[int(np.argmax(self._palette_logs + np.array([total for total, _ in choices])))][1]

    def learn(self, patches: Sequence[Image], ids: Sequence[str]) -> None:
        columns = np.array([self._ids.index(ball) for ball in ids], int)
        logs = np.log(self._likelihoods(self.looks(patches)))[:, np.arange(len(ids)), columns]
        self._palette_logs += logs.sum(1)
        self._palette_logs = np.maximum(self._palette_logs - self._palette_logs.max(), -_PALETTE_MEMORY)
        self._colours.learn(patches, ids)

    def _likelihoods(self, looks: Floats) -> Floats:
        """Palettes x balls x ids."""
        return np.asarray(looks @ self._fits + _ODD_LOOK)

    def _assign(self, evidence: Floats) -> tuple[float, list[str | None]]:
        gains = np.reshape(evidence, (-1, len(self._ids))) + [_PRESENT.get(ball, 0.0) for ball in self._ids]
        rows, columns = linear_sum_assignment(gains, maximize=True)
        names = {row: self._ids[column] for row, column in zip(rows, columns, strict=True)}
        return float(gains[rows, columns].sum()), [names.get(row) for row in range(len(gains))]


def _fit(seen: Look, ball_id: str, palette: tuple[str, ...], pub_set: bool) -> float:
    """How well a ball of the set explains a look."""
    own = look_of(ball_id, palette)
    if seen == NOT_A_BALL:
        return _HIDDEN
    if seen == STRIPED_BLACK:
        # Only pub sets have one; in a numbered set it is a dark stripe, or an 8 showing a large disc.
        return {Pattern.BLACK: 1.0 if pub_set else 0.15, Pattern.STRIPE: 0.1}.get(own.pattern, 0.0)
    if pub_set and own.colour and seen.colour:
        # A pub set has no coloured stripes, so this is one of its balls with a glare on it.
        return _PUB_COLOURS[own.colour].get(seen.colour, _ODD_COLOUR) * (1 if seen.pattern is Pattern.SOLID else 0.1)
    if pub_set and (seen.pattern, own.pattern) == (Pattern.STRIPE, Pattern.CUE):
        return 0.05
    if seen.pattern is not own.pattern:
        return 0.0
    if seen.colour == own.colour:
        return 1.0
    return _NEAR_COLOUR if {seen.colour, own.colour} in _NEIGHBOURS else _ODD_COLOUR
