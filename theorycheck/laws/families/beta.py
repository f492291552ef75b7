"""The beta law."""

import numpy as np
import sympy
from flint import arb
from sympy import rf

from theorycheck.formulas.floats import Floats
from theorycheck.laws.families.gamma import draw_gamma
from theorycheck.laws.family import LARGE_SHAPE, Family
from theorycheck.laws.summands import NORMAL_FROM
from theorycheck.laws.tails import Tail, Tails
from theorycheck.numerics.reals import Real


def _beyond(x: arb, upper: bool, a: Real, b: Real) -> arb:
    z, first, second = (1 - x, b, a) if upper else (x, a, b)
    if z <= 0 or z >= 1:
        return arb(int(z >= 1))
    return z.beta_lower(first, second, regularized=True)


def _log_density(x: arb, a: arb, b: arb) -> arb:
    constant = (a + b).lgamma() - a.lgamma() - b.lgamma()
    return constant + (a - 1) * x.log() + (b - 1) * (1 - x).log()


def _draw(rng: np.random.Generator, size: int, a: float, b: float) -> Floats:
    if max(a, b) < NORMAL_FROM:
        return rng.beta(a, b, size)
    first, second = (draw_gamma(rng, size, shape, 2.0) for shape in (a, b))
    return first / (first + second)


FAMILY = Family(
    parameters=("a", "b"),
    conditions=("a > 0", "b > 0"),
    density=lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / sympy.beta(a, b),
    raw_moment=lambda k, a, b: rf(a, k) / rf(a + b, k),
    tails=lambda a, b: Tails(Tail(sympy.S.Zero), Tail(sympy.S.One)),
    subexponential=lambda a, b: (1 / (4 * (a + b + 1)), 0),  # Marchal and Arbel 2017
    coincides={(1, 1): "uniform"},
    total_beyond=lambda n, x, upper, a, b: _beyond(x, upper, a, b) if n == 1 else None,
    absolute_moment=lambda p, a, b: a.rising(p) / (a + b).rising(p),
    mgf=lambda s, a, b: s.hypgeom_1f1(a, a + b),
    log_density=_log_density,
    is_narrow=lambda a, b: min(a, b) > LARGE_SHAPE,
    draw=_draw,
    scipy_name="beta",
    scipy_arguments=lambda a, b: {"a": a, "b": b},
    from_scipy="{scale}*beta({a}, {b}) + {loc}",
    has_far_quantiles=False,
)
