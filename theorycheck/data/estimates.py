"""What a sample says of the law behind it. These are large-sample estimates, not proofs."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from theorycheck.formulas.floats import Floats
from theorycheck.laws.finite import Sample, weighed

LEVEL = 0.95
_LEAST_TAIL, _LEAST_DISTINCT = 20, 6

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimates:
    """An interval is None where the sample cannot give one."""

    size: int
    mean: float
    standard_error: float
    mean_interval: Interval | None = None
    variance_interval: Interval | None = None
    kurtosis_interval: Interval | None = None
    tail_index: float | None = None
    """The order from which moments look infinite; `inf` for a light tail."""
    largest_share: float = 0.0
    """The part of the fourth central moment that one reward supplies."""


def estimate(sample: Sample) -> Estimates:
    values, weights = sample.arrays
    size, origin = sample.size, values[len(values) // 2]
    if len(values) == 1:
        return Estimates(size, float(origin), 0.0 if size > 1 else math.inf)
    offset = weighed(weights, values - origin)
    mean, z = float(origin + offset), values - origin - offset
    span = np.abs(z).max()
    sd = float(span * math.sqrt(weighed(weights, z / span, 2)))
    z /= sd
    squares = z * z
    skewness, kurtosis = weighed(weights, z, 3), weighed(weights, squares, 2)
    index = tail_index(sample)

    def interval(centre: float, influence: Floats, least: float, order: int) -> Interval:
        below, above = _margins(influence, weights, size)
        unbounded = index is not None and index <= order
        return max(least, centre - below), math.inf if unbounded else centre + above

    below, above = _margins(z, weights, size)
    low, high = interval(1, squares - 1, 0, order=2)
    of_kurtosis = squares**2 - kurtosis - 2 * kurtosis * (squares - 1) - 4 * skewness * z
    return Estimates(
        size,
        mean,
        sd / math.sqrt(size - 1),
        (mean - sd * below, mean + sd * above),
        (low * sd * sd, high * sd * sd) if size > 2 else None,
        interval(kurtosis, of_kurtosis, 1, order=4) if size > 4 else None,
        index,
        float(squares.max() ** 2 / (size * kurtosis)),
    )


def _margins(influence: Floats, weights: Floats, size: int) -> Interval:
    """How far an interval reaches below and above an estimate with this influence function.

    Hall's cubic transformation (1992) corrects Student's interval for the skewness.
    """
    spread = math.sqrt(weighed(weights, influence, 2))
    quantile = float(stdtrit(size - 1, (1 + LEVEL) / 2))
    skew = weighed(weights, influence / spread, 3) / math.sqrt(size) if spread else 0.0

    def inverse(x: float) -> float:
        root = math.cbrt(1 + skew * (x - skew / 6))
        return 3 * (x - skew / 6) / (root * root + root + 1)

    error = spread / math.sqrt(size - 1)
    return error * inverse(quantile), -error * inverse(-quantile)


def tail_index(sample: Sample) -> float | None:
    """Fits a generalised Pareto law to the largest distances from the median, by L-moments.

    Unlike Hill's estimator it does not take an exponential tail for a power. None if the sample
    has too few extreme values to tell.
    """
    median = sample.values[np.searchsorted(np.cumsum(sample.counts), sample.size / 2)]
    distances = np.sort(np.repeat(np.abs(sample.values - median), sample.counts))
    threshold = distances[-1 - int(min(sample.size / 5, sample.size**0.7))]
    tail = distances[np.searchsorted(distances, threshold, side="right") :]
    if len(tail) < _LEAST_TAIL or len(np.unique(tail)) < _LEAST_DISTINCT:
        return None
    # Starting halfway to the next value is the continuity correction for counts.
    excess = tail - (threshold + tail[0]) / 2
    second = weighed(np.linspace(-1, 1, len(tail)), excess) / len(tail)
    shape = float(2 - excess.mean() / second)
    return 1 / shape if shape > 0 else math.inf


def is_clearly_above(best: Estimates, rival: Estimates, rivals: int) -> bool:
    """Welch's test, with Bonferroni's correction for picking the best of several arms."""
    error = math.hypot(best.standard_error, rival.standard_error)
    if error == 0 or error == math.inf:
        return error == 0 and best.mean > rival.mean
    freedom = 1 / sum((arm.standard_error / error) ** 4 / (arm.size - 1) for arm in (best, rival))
    quantile = float(stdtrit(freedom, 1 - (1 - LEVEL) / (2 * rivals)))
    return best.mean - rival.mean > quantile * error
