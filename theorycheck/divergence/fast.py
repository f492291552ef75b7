"""KL-inf of an empirical law, compiled and warm-started, for policies that need it every round.

Nothing here is certified. Every kernel can be called from Python or from a Numba kernel, as

    kernel(values, weights, target, parameters, warm) -> float

- `values`, `weights`: contiguous float64 arrays of one length. Values may repeat and be in any
  order. Weights are at least 0 and need not add up to 1, so counts will do.
- `parameters`: the array that `fast_kernel` returns with the kernel.
- `warm`: `WARM_SIZE` floats, zeros at first. Keep one for each arm; the kernel updates it. Use
  fresh zeros for each run, since the last digits of a result depend on it.

The result is 0 if the mean is at least the target, and inf if the target is beyond reach. The law
need not be in the class, as an empirical law often is not: the parametric kernels read only its
mean, variance or range. A call takes time linear in the number of values.

    kernel, parameters = fast_kernel(read_class("bounded(0, 1)"))
    kernel(np.array([0.0, 1.0]), np.array([7.0, 3.0]), 0.5, parameters, np.zeros(WARM_SIZE))
"""

import math
from collections.abc import Callable

import numpy as np
from numba import njit

from theorycheck.core.errors import InputError, shorten
from theorycheck.divergence.descent import descend, escape, scan, solve_at
from theorycheck.divergence.dual import POWER, RESTART_SIZE, TANGENT, Reals, best_slope, compilable
from theorycheck.divergence.polishing import polished
from theorycheck.laws.base import to_float
from theorycheck.laws.classes import LawClass
from theorycheck.laws.law_class import Constraint

Kernel = Callable[[Reals, Reals, float, Reals, Reals], float]

# A restart, then the last a and b - a*gap, then the number of calls so far. For bounded
# variance, the last dual point follows the restart.
_A, _BEYOND, _CALLS = RESTART_SIZE, RESTART_SIZE + 1, RESTART_SIZE + 2
WARM_SIZE = RESTART_SIZE + 3

_TOLERANCE = 1e-7
_CALLS_BETWEEN_SCANS = 32
_kernel = njit(cache=True, nogil=True, error_model="numpy")


def fast_kernel(law_class: LawClass) -> tuple[Kernel, Reals]:
    """The kernel for a class, and its `parameters`."""
    parameters = np.array([to_float(value) for value in law_class.parameters], dtype=np.float64)
    constraint = law_class.constraint
    is_flat = (
        constraint is Constraint.NOTHING
        or (constraint is Constraint.KURTOSIS and parameters[0] <= 1)
        or (constraint is Constraint.MOMENT and parameters[0] < 1)
    )
    if is_flat or not law_class.kernel:
        fault = "does not depend on the size of the gap" if is_flat else "has no quick form"
        raise InputError(
            f"KL-inf over {shorten(law_class)} {fault}",
            fix="use a class such as bounded(0, 1), variance(1), moment(2, 4) or kurtosis(9)",
        )
    kernel: Kernel = globals()[law_class.kernel]
    return kernel, parameters[-1:] if constraint is Constraint.SUPPORT else parameters


@compilable
def _summary(values: Reals, weights: Reals, target: float) -> tuple[float, float, float]:
    """The total weight, the target less the mean, and the variance."""
    total = first = second = 0.0
    for i in range(len(values)):
        total += weights[i]
        first += weights[i] * (values[i] - values[0])
    for i in range(len(values)):
        second += weights[i] * (values[i] - values[0] - first / total) ** 2
    return total, target - values[0] - first / total, second / total


@compilable
def _rescaled(values: Reals, origin: float, unit: float) -> Reals:
    rescaled = np.empty(len(values))
    for i in range(len(values)):
        rescaled[i] = (values[i] - origin) / unit
    return rescaled


@_kernel
def klinf_bernoulli(
    values: Reals, weights: Reals, target: float, parameters: Reals, warm: Reals
) -> float:
    gap = _summary(values, weights, target)[1]
    if gap <= 0 or target >= 1:
        return 0.0 if gap <= 0 else math.inf
    mean = target - gap
    ones = -mean * math.log1p(gap / mean) if mean > 0 else 0.0
    return ones + (1 - mean) * math.log1p(gap / (1 - target))


@_kernel
def klinf_known_sd(
    values: Reals, weights: Reals, target: float, parameters: Reals, warm: Reals
) -> float:
    """Exact for `normal(sd)`, and the lower end of the enclosure for `subgaussian(sigma)`."""
    return float((max(_summary(values, weights, target)[1], 0.0) / parameters[0]) ** 2 / 2)


@_kernel
def klinf_normal(
    values: Reals, weights: Reals, target: float, parameters: Reals, warm: Reals
) -> float:
    """Infinite until there are two different values, so a policy must force those pulls."""
    _, gap, variance = _summary(values, weights, target)
    return math.log1p(gap * gap / variance) / 2 if gap > 0 else 0.0


@_kernel
def klinf_uniform(
    values: Reals, weights: Reals, target: float, parameters: Reals, warm: Reals
) -> float:
    """For the uniform law on the range of the values; infinite until there are two of them."""
    low, high = math.inf, -math.inf
    for i in range(len(values)):
        if weights[i] > 0:
            low, high = min(low, values[i]), max(high, values[i])
    gap = target - (low + high) / 2
    if gap <= 0 or _summary(values, weights, target)[1] <= 0:
        return 0.0
    return math.log1p(2 * gap / (high - low))


@_kernel
def klinf_bounded(
    values: Reals, weights: Reals, target: float, parameters: Reals, warm: Reals
) -> float:
    """For `bounded`, `semibounded` and `support`. No value may be above `parameters[0]`."""
    total, gap, _ = _summary(values, weights, target)
    top = parameters[0]
    if gap <= 0 or target >= top:
        return 0.0 if gap <= 0 else math.inf
    start = warm[0] if 0 < warm[0] < 1 else 0.0
    share = warm[0] = best_slope(values, weights, total, target, top, start, 1e-5)
    value = 0.0
    for i in range(len(values)):
        if weights[i] > 0:
            value += weights[i] * math.log1p(share * (target - values[i]) / (top - target))
    return value / total


@_kernel
def klinf_moment(
    values: Reals, weights: Reals, target: float, parameters: Reals, warm: Reals
) -> float:
    total, gap, _ = _summary(values, weights, target)
    reach = parameters[1] ** (1 / parameters[0])
    if gap <= 0 or target >= reach:
        return 0.0 if gap <= 0 else math.inf
    cone, shares = (POWER, parameters[0], target / reach), _rescaled(weights, 0.0, total)
    point = np.empty(RESTART_SIZE)
    return solve_at(cone, values, shares, 1 / reach, 0.0, warm, point, _TOLERANCE, math.inf)[0]


@_kernel
def klinf_variance(
    values: Reals, weights: Reals, target: float, parameters: Reals, warm: Reals
) -> float:
    total, gap, _ = _summary(values, weights, target)
    if gap <= 0:
        return 0.0
    unit, cone, point = math.sqrt(parameters[0]), (POWER, 2.0, 0.0), np.empty(RESTART_SIZE)
    shares, last = _rescaled(weights, 0.0, total), warm[RESTART_SIZE:]
    value = polished(_rescaled(values, target, unit), shares, last)
    if value == value:
        return value
    standard, gap = _rescaled(values, target - gap, unit), gap / unit
    value = descend(cone, standard, shares, gap, (1.0, gap), warm, point, _TOLERANCE)[0]
    last[0], last[1] = point[0], point[1]
    return value


@_kernel
def klinf_kurtosis(
    values: Reals, weights: Reals, target: float, parameters: Reals, warm: Reals
) -> float:
    """A local search from the last optimum, started afresh from a scan every so often."""
    total, gap, variance = _summary(values, weights, target)
    if gap <= 0:
        return 0.0
    cone, point = (TANGENT, parameters[0] - 1, 0.0), np.empty(RESTART_SIZE)
    limit, unit = escape(cone[1])[0], math.sqrt(variance)
    if unit <= 1e-9 * gap:
        return limit
    standard, shares = _rescaled(values, target - gap, unit), _rescaled(weights, 0.0, total)
    gap /= unit
    a, beyond = warm[_A] / math.hypot(1, gap), warm[_BEYOND]
    if warm[_CALLS] % _CALLS_BETWEEN_SCANS == 0 or a == 0:
        a, beyond = scan(cone, standard, shares, gap, warm, point), 0.0
    start = (a, a * gap + beyond)
    value, a, b = descend(cone, standard, shares, gap, start, warm, point, _TOLERANCE)
    warm[_A], warm[_BEYOND] = a * math.hypot(1, gap), b - a * gap
    warm[_CALLS] += 1
    return min(value, limit)
