"""Whether a fit really is a pool table."""

from dataclasses import dataclass

import numpy as np

from vision_ref.arrays import Floats, Image
from vision_ref.calibrate.pockets import corner_gaps, middle_gaps
from vision_ref.calibrate.sides import STATIONS
from vision_ref.calibrate.solve import Fit

_ON_EDGE_PX = 1.2
# Shares of a side's length along which an edge must follow the fit.
_LEAST_COVER, _NOSE_SHOWS = 0.3, 0.4
_POCKET_SHOWS = 0.15
# A table that looks further than this from its stated shape is another table, or none.
_MOST_WIDTH_CHANGE = 0.12
_MOST_ERROR_MM = 15.0
# A side placed by its rim alone is this uncertain, as cushions differ.
_UNSEEN_NOSE_MM = 4.0
# Above this there is no point in trying other guesses.
CONVINCING = 0.72


@dataclass(frozen=True)
class Verdict:
    # From 0 to 1, for choosing between fits.
    merit: float
    error_mm: float
    # Why the fit must not be used, if it must not.
    doubt: str | None


def judge(image: Image, fit: Fit, stated_width_mm: float) -> Verdict:
    calibration = fit.calibration
    noses, rims = (_cover(fit, rim=rim) for rim in (False, True))
    middles = middle_gaps(image, calibration)
    pockets = np.concatenate([corner_gaps(image, calibration), middles[::2]])
    width_change = abs(calibration.table.width_mm / stated_width_mm - 1)
    error_mm = _error_mm(fit, noses)
    doubts = {
        "one cushion is hidden, out of the picture or not straight": np.maximum(noses, rims).min() < _LEAST_COVER,
        "the cushions' noses do not show": (noses > _NOSE_SHOWS).sum() < 2,
        "there are no pockets where they should be": (pockets > _POCKET_SHOWS).sum() < 4
        or pockets[4:].max() < _POCKET_SHOWS,
        "its shape is not that of the table named by --table": width_change > _MOST_WIDTH_CHANGE,
        f"the cushions fit only to {error_mm:.0f} mm": error_mm > _MOST_ERROR_MM,
    }
    shown = np.minimum(pockets / (3 * _POCKET_SHOWS), 1)
    merit = 0.35 * noses.mean() + 0.25 * rims.mean() + 0.15 * shown[:4].mean() + 0.25 * shown[4:].mean() - width_change
    return Verdict(float(merit), error_mm, next((doubt for doubt, holds in doubts.items() if holds), None))


def _cover(fit: Fit, *, rim: bool) -> Floats:
    """The share of each side along which this edge was found where the fit puts it."""
    chosen = (fit.points.on_rim == rim) & (np.abs(fit.misses_px) < _ON_EDGE_PX)
    return np.asarray(np.bincount(fit.points.sides[chosen], minlength=4) / STATIONS)


def _error_mm(fit: Fit, noses: Floats) -> float:
    """How far the edges stray from the fit (root mean square), with an allowance for each nose that is not seen."""
    misses_mm = fit.misses_mm[np.abs(fit.misses_px) < 2 * _ON_EDGE_PX]
    if not len(misses_mm):
        return np.inf
    return float(np.sqrt(np.mean(misses_mm**2) + np.mean(noses < _NOSE_SHOWS) * _UNSEEN_NOSE_MM**2))
