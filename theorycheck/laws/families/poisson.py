"""The Poisson law."""

import math

import numpy as np
import sympy
from flint import arb
from sympy import exp
from sympy.functions.combinatorial.numbers import stirling

from theorycheck.formulas.floats import Floats
from theorycheck.laws.families.gamma import gamma_tail
from theorycheck.laws.family import LARGE_SHAPE, Family
from theorycheck.laws.summands import LARGEST_COUNT, NORMAL_FROM, POISSON, Summand
from theorycheck.laws.tails import Decay, upwards
from theorycheck.numerics.reals import Real


def _total_beyond(n: int, count: arb, upper: bool, rate: Real) -> arb:
    """There are k arrivals by a time just when the k-th has come by then."""
    k = count if upper else count + 1
    return arb(int(upper)) if k <= 0 else gamma_tail(k, arb(n * rate), not upper)


def _draw(rng: np.random.Generator, size: int, rate: float) -> Floats:
    if rate <= LARGEST_COUNT:
        return rng.poisson(rate, size).astype(np.float64)
    if rate >= NORMAL_FROM:
        return rng.normal(rate, math.sqrt(rate), size)
    # This arrival comes in time but for a chance of 1e-23, and leaves a count that NumPy can draw.
    rank = math.floor(rate - 10 * math.sqrt(rate))
    left = np.maximum(0, rate - rng.standard_gamma(rank, size))
    return (rank + rng.poisson(left)).astype(np.float64)


FAMILY = Family(
    parameters=("rate",),
    conditions=("rate > 0",),
    on_integers=True,
    density=lambda x, rate: rate**x * exp(-rate) / sympy.factorial(x),
    raw_moment=lambda k, rate: sum(stirling(k, j) * rate**j for j in range(k + 1)),
    tails=lambda rate: upwards(Decay.SUBEXPONENTIAL),
    subexponential=lambda rate: (2 * rate, 1),  # exp(x) - 1 - x <= x^2 up to x = 1
    total_beyond=_total_beyond,
    mgf=lambda s, rate: (rate * s.expm1()).exp(),
    log_density=lambda x, rate: x * rate.log() - rate - (x + 1).lgamma(),
    is_narrow=lambda rate: rate > LARGE_SHAPE,
    draw=_draw,
    summands=lambda rate: (0.0, Summand(POISSON, 1.0, rate)),
    scipy_name="poisson",
    scipy_arguments=lambda rate: {"mu": rate},
    from_scipy="poisson({mu}) + {loc}",
    has_far_quantiles=False,
)
