"""KL-inf at a fixed mean and scale, and the local search over both, in floating point.

The law is standardised to u, and z = a*u - b has mean 0 and variance 1 under the alternative. Its
mean is at least `gap` where b >= a*gap, and a = 0 is the limit in which it escapes to infinity.
The class `variance(v)` is the same with u in units of sqrt(v), a = 1 and the cone (POWER, 2, 0).
"""

import math

import numpy as np
from numba import njit

from theorycheck.divergence.dual import (
    POWER,
    Cone,
    Reals,
    compilable,
    fill_features,
    maximise,
    rise,
)

_SCAN = (0.0, 0.03, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.2, 1.5, 2.0)


@njit(cache=True, nogil=True, error_model="numpy")
def solve_at(
    cone: Cone,
    values: Reals,
    weights: Reals,
    a: float,
    b: float,
    restart: Reals,
    point: Reals,
    tolerance: float,
    enough: float,
) -> tuple[float, float, float]:
    """The dual's value at z = a*u - b, and its slopes in a and b.

    Leaves the best point and its barrier weight in `point`, which has the form of a restart.
    """
    features, work = np.empty((len(values), 3)), np.zeros((8, 4))
    fill_features(cone, values, a, b, features)
    value = maximise(cone, features, weights, restart, work, (tolerance, enough, 1e-2))
    for j in range(4):
        point[j] = work[0, j]
    point[4] = work[1, 0]
    linear = -point[0] if cone[0] == POWER else point[0]
    by_a = by_b = 0.0
    for i in range(len(values)):
        z = a * values[i] - b
        slope = linear + 2 * z * (point[1] + 2 * point[2] * features[i, 1])
        slope *= weights[i] / max(1 + rise(features, i, point), 1e-300)
        by_a += slope * values[i]
        by_b -= slope
    return value, by_a, by_b


@compilable
def escape(excess: float) -> tuple[float, float]:
    """The value and the best b at a = 0, where a two-point law of kurtosis K is best."""
    root = math.sqrt(excess / (excess + 4))
    rare = 2 / (excess + 4) / (1 + root)
    return -math.log1p(-rare), math.sqrt(rare / (1 - rare))


@compilable
def scan(
    cone: Cone, values: Reals, weights: Reals, gap: float, restart: Reals, point: Reals
) -> float:
    """The best of a few scales, with the mean at the target."""
    least, best = math.inf, 0.0
    for share in _SCAN:
        # The share 0 stands for the scale that is best for large gaps.
        a = share / math.hypot(1, gap) if share else min(escape(cone[1])[1] / gap, 1.0)
        value = solve_at(cone, values, weights, a, a * gap, restart, point, 1e-3, least)[0]
        if value < least:
            least, best = value, a
    return best


@compilable
def descend(
    cone: Cone,
    values: Reals,
    weights: Reals,
    gap: float,
    start: tuple[float, float],
    restart: Reals,
    point: Reals,
    tolerance: float,
) -> tuple[float, float, float]:
    """A local minimum near (a, b), as (value, a, b): a line search in a within one in b - a*gap."""
    a, beyond = start[0], max(start[1] - start[0] * gap, 0.0)
    best = (math.inf, a, start[1])
    outer = _unbracketed(0.01 * max(start[1], 1e-9))
    for _ in range(60):
        inner = _unbracketed(0.01 * max(a, 1e-3 / math.hypot(1, gap)))
        value = by_b = 0.0
        for _ in range(90):
            b = a * gap + beyond
            value, by_a, by_b = solve_at(
                cone, values, weights, a, b, restart, point, tolerance, math.inf
            )
            if value < best[0]:
                best = (value, a, b)
            if cone[0] == POWER:
                break
            following, doubt, inner = _narrow(inner, a, by_a + gap * by_b)
            if doubt <= tolerance * value:
                # At the best a the two slopes are tied, and this one is the better conditioned.
                by_b = -by_a / gap if gap > 1 and a > 0 else by_b
                break
            a = following
        beyond, doubt, outer = _narrow(outer, beyond, by_b)
        if doubt <= 10 * tolerance * value:
            break
    return best


# Each end of a bracket and the slope there, the next stride outwards, and the end that moved last.
_Bracket = tuple[float, float, float, float, float, float]


@compilable
def _unbracketed(stride: float) -> _Bracket:
    return -1.0, 0.0, math.inf, 0.0, stride, 0.0


@compilable
def _narrow(bracket: _Bracket, x: float, slope: float) -> tuple[float, float, _Bracket]:
    """One step towards a minimum on x >= 0, by the Illinois rule on the slope.

    Returns the next x, about how much may still be gained, and the new bracket.
    """
    low, falling, high, rising, stride, moved = bracket
    if slope < 0:
        low, falling, rising, moved = x, slope, rising / 2 if moved < 0 else rising, -1.0
    else:
        high, rising, falling, moved = x, slope, falling / 2 if moved > 0 else falling, 1.0
    bracket = (low, falling, high, rising, 4 * stride, moved)
    if high == math.inf:
        return x + stride, math.inf, bracket
    if low < 0:
        return max(x - stride, 0.0), math.inf if x > 0 else 0.0, bracket
    share = min(max(falling / (falling - rising), 1e-3), 1 - 1e-3)
    following = low + share * (high - low)
    return following, abs(slope) * (high - low) if low < following < high else 0.0, bracket
