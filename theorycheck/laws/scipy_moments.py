"""The moments of a frozen SciPy law, found without SciPy's formulas for them.

If the chance beyond x falls like x^-a, the moments below the order a are finite. The slope is
measured as far out as floats reach. If it is still changing there, the change may go on.
"""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorycheck.formulas.floats import Floats

MOST_MOMENTS = 4
_DISTANCES, _FEWEST_DISTANCES = 2.0 ** np.arange(300), 8
_CHANCES = 2.0 ** np.array([-30, -40, -50])
# Below this, a density's own floats begin to lose digits.
_LEAST_LOG_DENSITY = -650
_SLOPE_ERROR, _SETTLED, _ROUGH = 1e-7, 1e-7, 1e-2
_FAR_OUT, _LEAST_HELD = 1e-12, 1e-6
_STEP = 1 / 16
_NODES = np.arange(0, 4, _STEP)
_UNKNOWN, _ALL = (0, MOST_MOMENTS), (MOST_MOMENTS, MOST_MOMENTS)


def moment_counts(frozen: Any, side: int) -> tuple[int, int]:
    """The fewest and the most of the first four that may be finite, on the side -1 or 1."""
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        least, most = _by_density(frozen, side)
        if least == most or hasattr(frozen.dist, "pmf"):
            return least, most
        # Some of SciPy's densities are noise far out, where its quantiles are not.
        distances = abs((frozen.isf if side > 0 else frozen.ppf)(_CHANCES) - frozen.median())
        return _counts(distances, np.log(_CHANCES))


def checked(frozen: Any, stated: list[float]) -> list[float]:
    """SciPy's first few of the mean, variance, skewness and excess kurtosis, whose formulas lose
    their digits where a law is narrow. One that tanh-sinh quadrature of the quantiles contradicts
    is replaced: by the integral if that has settled, and else by NaN.
    """
    from scipy.stats import rv_continuous  # slow to import

    # With no formula for them, quantiles are slow, and no better than SciPy's own integrals.
    if hasattr(frozen.dist, "pmf") or type(frozen.dist)._ppf is rv_continuous._ppf:
        return stated
    chances = 1 / (1 + np.exp(np.pi * np.sinh(_NODES)))
    weights = np.cosh(_NODES) * chances * (1 - chances) * np.where(_NODES == 0, 0.5, 1)

    def figures(kept: Any) -> Floats:
        usable = kept & np.isfinite(values)
        x, w = values[usable], (usable * weights)[usable] / (usable * weights).sum()
        variance = w @ (x - w @ x) ** 2
        z = (x - w @ x) / np.sqrt(variance)
        return np.array([w @ x, variance, w @ z**3, w @ z**4 - 3])

    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        values = np.array([frozen.ppf(chances), frozen.isf(chances)])
        values[are_strays(frozen, values, chances)] = np.nan
        # The outermost nodes that SciPy can place must not matter.
        reach = np.isfinite(values).sum(axis=1, keepdims=True) * _STEP
        every = figures(True)
        rougher = figures(_NODES % (2 * _STEP) == 0), figures(reach - 3 * _STEP > _NODES)
        units = np.array([np.sqrt(every[1]), every[1], 1, every[3] + 3])
        error = (abs(np.array(rougher) - every).max(axis=0) / units)[: len(stated)]
        every, units = every[: len(stated)], units[: len(stated)]
        agrees = abs(every - stated) / units <= _SETTLED + 30 * error
    own = np.where(error < _SETTLED, every, np.nan)
    return list(np.where(agrees | ~(error < _ROUGH), stated, own).tolist())


def are_strays(frozen: Any, quantiles: Floats, chances: Floats) -> NDArray[np.bool_]:
    """Far out, SciPy may put a quantile where its own density could not hold that chance."""
    held = frozen.pdf(quantiles) * abs(quantiles - frozen.median())
    return np.asarray((chances < _FAR_OUT) & ~(held > _LEAST_HELD * chances))


def _by_density(frozen: Any, side: int) -> tuple[int, int]:
    low, middle, high = frozen.ppf([0.25, 0.5, 0.75])
    is_discrete = hasattr(frozen.dist, "pmf")
    distances = (max(1.0, high - low) if is_discrete else high - low) * _DISTANCES
    logs = (frozen.logpmf if is_discrete else frozen.logpdf)(middle + side * distances)
    usable = int(np.argmin(np.r_[np.isfinite(logs) & (logs > _LEAST_LOG_DENSITY), False]))
    if usable < _FEWEST_DISTANCES:  # it has vanished within some hundreds of its width
        return _UNKNOWN if math.isnan(logs[usable]) else _ALL
    marks = [usable // 2, 3 * usable // 4, usable - 1]
    return _counts(distances[marks], logs[marks] + np.log(distances[marks]))


def _counts(distances: Floats, log_chances: Floats) -> tuple[int, int]:
    near, far = -np.diff(log_chances) / np.diff(np.log(distances))
    if not (near > _SLOPE_ERROR and far > _SLOPE_ERROR):
        return _UNKNOWN
    orders = np.arange(1, MOST_MOMENTS + 1) + _SLOPE_ERROR
    least, most = sorted(int((orders < a).sum()) for a in (far, far + 4 * (far - near)))
    return least, most
