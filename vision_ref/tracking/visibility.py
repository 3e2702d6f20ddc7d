"""What could be seen of each place at each time in a segment. It takes arrays, and answers for many places at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision_ref.arrays import Floats, Places
from vision_ref.domain.scans import Grid, Patch, Scan
from vision_ref.domain.table import Table

_CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24)
# In diameters.
_DISC = np.concatenate([[0], 0.3 * _CIRCLE[::6]])
_RINGS = np.array([[1.1], [1.7]]) * _CIRCLE
_BEHIND = np.linspace(1.3, 4.5, 8)[:, None] + 1j * np.linspace(-0.5, 0.5, 5)
# How far each mark is taken to leave a ball in view. One ball hides another only from a low camera.
_SHOWING = {Patch.SHADED: 0.15, Patch.TINTED: 0.3, Patch.PALE: 0.0, Patch.COVERED: 0.0, Patch.BALL: 0.6}
_CLEAR = np.array([min([1.0, *(share for mark, share in _SHOWING.items() if mark & marks)]) for marks in range(32)])
# One picture vouches for no longer than this.
_LONGEST_PICTURE_S = 0.13


class Visibility:
    def __init__(self, scans: Sequence[Scan], table: Table, ball_mm: float) -> None:
        self._table, self._ball_mm = table, ball_mm
        self._grid = grid = Grid.of(table, ball_mm)
        self.times_s = np.array([scan.t_s for scan in scans])
        self.now_s = scans[-1].t_s
        steps_s = np.diff(self.times_s)
        self.step_s = float(np.median(steps_s)) if len(steps_s) else 1 / 30
        spans_s = np.minimum(np.append(self.step_s, steps_s), min(2 * self.step_s, _LONGEST_PICTURE_S))
        self._watched_s = np.append(0, np.cumsum(spans_s))
        covers = {cover: index for index, cover in enumerate(dict.fromkeys(scan.cover for scan in scans))}
        self._covers = np.array([covers[scan.cover] for scan in scans])
        patches = np.frombuffer(b"".join(cover.patches for cover in covers), np.uint8)
        self._patches = patches.reshape(-1, grid.rows, grid.columns)

    def watched_s(self, start_s: ArrayLike, end_s: ArrayLike) -> Floats:
        """How long the pictures between these times, and at neither, vouch for."""
        first, last = np.searchsorted(self.times_s, start_s, "right"), np.searchsorted(self.times_s, end_s)
        return np.asarray(np.maximum(self._watched_s[last] - self._watched_s[first], 0))

    def clearness(self, t_s: ArrayLike, places: Places | complex) -> Floats:
        """From 0 to 1: how surely a ball there would have shown. A dark pocket is judged by the cloth before it."""
        inset_mm, table = 0.7 * self._ball_mm, self._table
        along = np.clip(np.asarray(places).real, inset_mm, table.length_mm - inset_mm)
        across = np.clip(np.asarray(places).imag, inset_mm, table.width_mm - inset_mm)
        shares = _CLEAR[self._marks(t_s, along + 1j * across, _DISC)].mean(-1)
        return np.asarray(shares**2)

    def crowding(self, t_s: ArrayLike, places: ArrayLike) -> Floats:
        """The share of the directions around a ball in which something reaches up to it: a hand holding it, say."""
        marks = self._marks(t_s, places, _RINGS.ravel()).reshape(*np.shape(places), *_RINGS.shape)
        inner, outer = marks[..., 0, :], marks[..., 1, :] & (Patch.COVERED | Patch.BALL) > 0
        # A ring of projected light, a shadow or the ball's own blur does not go on outwards, as an arm does.
        reaching = (inner & Patch.COVERED > 0) & (outer | np.roll(outer, 1, -1) | np.roll(outer, -1, -1))
        return np.asarray(reaching.sum(-1) / np.maximum((inner != Patch.BALL).sum(-1), len(_CIRCLE) / 2))

    def is_reached(self, t_s: float, place: complex) -> bool:
        """Whether anything, even a cue, comes up to a ball about then."""
        marks = self._marks(t_s + np.array([-0.05, 0.05]), np.full(2, place), _RINGS[0])
        return bool((marks & Patch.TINTED).any())

    def cue_behind(self, t_s: float, place: complex, direction: complex) -> float:
        """The share of the way behind a ball along which something lies, where other balls do not."""
        marks = self._marks(t_s, place, -direction * _BEHIND.ravel()).reshape(_BEHIND.shape)
        marks = marks[(marks != Patch.BALL).any(1)]
        return float((marks & (Patch.TINTED | Patch.PALE)).any(1).sum() / max(len(marks), len(_BEHIND) / 2))

    def _marks(self, t_s: ArrayLike, places: ArrayLike, offsets: Places) -> NDArray[np.uint8]:
        grid = self._grid
        cells = (np.asarray(places)[..., None] + self._ball_mm * offsets - grid.origin) / grid.cell_mm
        rows = np.clip(cells.imag, 0, grid.rows - 1).astype(int)
        columns = np.clip(cells.real, 0, grid.columns - 1).astype(int)
        scans = np.minimum(np.searchsorted(self.times_s, t_s), len(self.times_s) - 1)
        covers = self._covers[scans][..., None]
        return np.asarray(self._patches.take((covers * grid.rows + rows) * grid.columns + columns))
