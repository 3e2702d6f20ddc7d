"""Telling bare cloth from whatever covers it."""

import numpy as np
from numpy.typing import NDArray

from vision_ref.arrays import Floats, Image, Places
from vision_ref.track.view import CELL_PX, WorkingView

# Shadow and lamp change the cloth's brightness this much, but hardly its hue.
_DARKEST, _BRIGHTEST, _HUE_SHIFT = 0.42, 1.45, 0.15
_SHADED, _PALER = 0.75, 1.2
_FIT_CELLS = 500


class Cloth:
    """The colour of the bare bed as a smooth surface, fitted to one coarse picture."""

    def __init__(self, view: WorkingView, coarse: Image) -> None:
        self._view = view
        rows, columns = np.nonzero(view.bed)
        step = max(1, len(rows) // _FIT_CELLS)
        rows, columns = rows[::step], columns[::step]
        seen, terms = coarse[rows, columns].astype(float), self._terms(rows, columns)
        fitted = np.broadcast_to(np.median(seen, 0), seen.shape)
        for _ in range(3):
            misfit = np.abs(seen - fitted).sum(1)
            bare = misfit <= 2 * np.median(misfit) + 3
            self._surface = np.linalg.lstsq(terms[bare], seen[bare], rcond=None)[0]
            fitted = terms @ self._surface
        self.colour = tuple(np.median(seen[bare], 0).tolist())

    def covered(self, coarse: Image, places: Places, filling: float = 1.0) -> NDArray[np.bool_]:
        """For each place, moved onto the bed if it lies outside: is something other than cloth seen there?

        A thing that fills only a share of a coarse cell shifts the cell's hue by that share.
        """
        return _is_unlike(*self._compared(coarse, places), filling)

    def covered_or_paler(self, coarse: Image, places: Places, beside: Places) -> NDArray[np.bool_]:
        """A pale sleeve may have the cloth's hue, but it has an edge, and the lamp's glare has none."""
        brightness, hue_shift, masked = self._compared(coarse, places)
        plain = max(float(np.quantile(self._compared(coarse, beside)[0], 0.25)), 1.0)
        return np.asarray(_is_unlike(brightness, hue_shift, masked) | (brightness > _PALER * plain))

    def is_shaded(self, coarse: Image, places: Places) -> NDArray[np.bool_]:
        return np.asarray(self._compared(coarse, places)[0] < _SHADED)

    def around(self, place: complex, offsets_mm: Places) -> Places:
        return self._view.foreshortening.around(place, offsets_mm)

    def on_bed(self, places: Places) -> NDArray[np.bool_]:
        table, inset_mm = self._view.calibration.table, self._view.calibration.ball_mm / 2
        along = np.abs(places.real - table.length_mm / 2) < table.length_mm / 2 - inset_mm
        return np.asarray(along & (np.abs(places.imag - table.width_mm / 2) < table.width_mm / 2 - inset_mm))

    def mirrored_in_cushions(self, place: complex) -> list[complex]:
        """Where a ball that came here off each cushion would have got to without it."""
        table, inset_mm = self._view.calibration.table, self._view.calibration.ball_mm / 2
        ends = [complex(2 * x_mm - place.real, place.imag) for x_mm in (inset_mm, table.length_mm - inset_mm)]
        return ends + [complex(place.real, 2 * y_mm - place.imag) for y_mm in (inset_mm, table.width_mm - inset_mm)]

    def _compared(self, coarse: Image, places: Places) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        """With the bare cloth: the brightness, the shift of hue, and whether the place is masked."""
        calibration = self._view.calibration
        inset_mm, table = calibration.ball_mm / 2, calibration.table
        x_mm = np.clip(places.real, inset_mm, table.length_mm - inset_mm)
        y_mm = np.clip(places.imag, inset_mm, table.width_mm - inset_mm)
        pixels = calibration.ball_px(np.stack([x_mm, y_mm], -1))
        cells = (self._view.to_working(pixels) + 0.5) // CELL_PX
        columns, rows = np.clip(cells, 0, np.array(coarse.shape[1::-1]) - 1).astype(int).T
        seen, bare = coarse[rows, columns], np.maximum(self._terms(rows, columns) @ self._surface, 8)
        size = np.linalg.norm(bare, axis=1)
        brightness = (seen * bare).sum(1) / size**2
        hue_shift = np.linalg.norm(seen - brightness[:, None] * bare, axis=1) / np.maximum(size, 80)
        return brightness, hue_shift, calibration.masked(pixels)

    def _terms(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Floats:
        down, across = rows / self._view.bed.shape[0] - 0.5, columns / self._view.bed.shape[1] - 0.5
        return np.stack([np.ones(len(rows)), down, across, down**2, across**2, down * across], 1)


def _is_unlike(
    brightness: Floats, hue_shift: Floats, masked: NDArray[np.bool_], filling: float = 1.0
) -> NDArray[np.bool_]:
    # A shadow dims what differs as much as it dims the cloth. Without this, a black sleeve passes for one.
    hue_limit = filling * _HUE_SHIFT * np.minimum(brightness / _SHADED, 1)
    return np.asarray((brightness < _DARKEST) | (brightness > _BRIGHTEST) | (hue_shift > hue_limit) | masked)
