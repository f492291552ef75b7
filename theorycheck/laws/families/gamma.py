"""The gamma law, by its rate."""

import math

import numpy as np
import sympy
from flint import arb
from sympy import exp, rf

from theorycheck.formulas.floats import Floats
from theorycheck.laws.family import LARGE_SHAPE, Family
from theorycheck.laws.summands import GAMMA, NORMAL_FROM, Summand
from theorycheck.laws.tails import Decay, upwards
from theorycheck.numerics.reals import Real
from theorycheck.numerics.series import falling_series

_QUICK_SHAPE = 200


def gamma_tail(shape: Real, x: arb, upper: bool) -> arb:
    """Arb's own routines lose every digit, or take minutes, at a large shape."""
    if x <= 0:
        return arb(int(upper))
    density = ((shape - 1) * x.log() - x - arb(shape).lgamma()).exp()
    if not x > shape:
        below = density * x / shape * falling_series(lambda k: x / (shape + k + 1))
        return arb(1 - below if upper else below)
    if shape < _QUICK_SHAPE:
        above = x.gamma_upper(shape, regularized=1)
    else:  # by parts; the terms are negligible long before they would change sign
        above = density * falling_series(lambda k: (shape - k - 1) / x)
    return above if upper else 1 - above


def gamma_mgf(s: arb, shape: arb, rate: arb) -> arb:
    return arb.pos_inf() if s >= rate else (rate / (rate - s)) ** shape if s < rate else arb.nan()


def draw_gamma(rng: np.random.Generator, size: int, shape: float, rate: float) -> Floats:
    if shape >= NORMAL_FROM:
        return rng.normal(shape / rate, math.sqrt(shape) / rate, size)
    return rng.gamma(shape, 1 / rate, size)


FAMILY = Family(
    parameters=("shape", "rate"),
    conditions=("shape > 0", "rate > 0"),
    density=lambda x, shape, rate: (
        rate**shape * x ** (shape - 1) * exp(-rate * x) / sympy.gamma(shape)
    ),
    raw_moment=lambda k, shape, rate: rf(shape, k) / rate**k,
    tails=lambda shape, rate: upwards(Decay.SUBEXPONENTIAL),
    # -log(1 - x) - x <= x^2 up to x = 1/2
    subexponential=lambda shape, rate: (2 * shape / rate**2, 2 / rate),
    total_beyond=lambda n, x, upper, shape, rate: gamma_tail(n * shape, x * rate, upper),
    absolute_moment=lambda p, shape, rate: shape.rising(p) / rate**p,
    mgf=gamma_mgf,
    log_density=lambda x, shape, rate: (
        (shape - 1) * x.log() - shape.lgamma() + shape * rate.log() - rate * x
    ),
    is_narrow=lambda shape, rate: shape > LARGE_SHAPE,
    draw=draw_gamma,
    summands=lambda shape, rate: (0.0, Summand(GAMMA, 1 / rate, shape)),
    scipy_name="gamma",
    scipy_arguments=lambda shape, rate: {"a": shape, "scale": 1 / rate},
    from_scipy="{scale}*gamma({a}, 1) + {loc}",
)
