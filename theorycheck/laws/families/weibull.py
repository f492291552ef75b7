"""The Weibull law: scale*E^(1/shape), for a standard exponential E."""

import numpy as np
import sympy
from flint import arb, ctx

from theorycheck.core.errors import InputError
from theorycheck.formulas.floats import Floats
from theorycheck.formulas.symbolic import factorial
from theorycheck.laws.family import Family, rescaled
from theorycheck.laws.tails import Decay, Tails, upwards
from theorycheck.numerics.figures import sign
from theorycheck.numerics.reals import Real

_MOST_TERMS = 400


def _reaches(shape: sympy.Expr, limit: int) -> bool:
    if (side := sign(shape - limit)) is None:
        raise InputError(f"a Weibull shape is too close to tell from {limit}", f"write {limit}")
    return side >= 0


def _tails(shape: sympy.Expr, scale: sympy.Expr) -> Tails:
    if not (shape.is_number and _reaches(shape, 1)):
        return upwards(Decay.HEAVY)
    return upwards(Decay.SUBGAUSSIAN if _reaches(shape, 2) else Decay.SUBEXPONENTIAL)


def _subexponential(shape: sympy.Expr, scale: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr] | None:
    """At scale 1. From shape 2 on, minus the log density has a second derivative of at least the
    shape (Bakry and Émery 1985). From shape 1 on, two draws have E(X - X')^k <= 2*k!, and so
    E exp(l*(X - X')) <= 1 + 2*l^2/(1 - l^2).
    """
    if _reaches(shape, 2):
        return scale**2 / shape, sympy.S.Zero
    return (16 * scale**2 / 3, 2 * scale) if _reaches(shape, 1) else None


def _total_beyond(n: int, x: arb, upper: bool, shape: Real, scale: Real) -> arb | None:
    if n > 1:
        return None
    hazard = arb(0) if x <= 0 else (x / scale) ** shape
    return (-hazard).exp() if upper else -(-hazard).expm1()


def _mgf(s: arb, shape: arb, scale: arb) -> arb:
    """By its series. From shape 1 on, Wendel's inequality bounds the ratios of its later terms."""
    x, power = s * scale, 1 / shape
    if shape == 1 and (x < 1 or x >= 1):
        return 1 / (1 - x) if x < 1 else arb.pos_inf()
    if not shape >= 1:
        return arb.pos_inf() if shape < 1 and s > 0 else arb.nan()
    if not abs(x) * arb(_MOST_TERMS) ** (power - 1) < 1:
        return arb.nan()
    total, factor, found = arb(0), arb(1), arb.nan()
    for k in range(_MOST_TERMS):
        term, ratio = factor * (1 + k * power).gamma(), abs(x) * arb(k + 1) ** (power - 1)
        if ratio < 1:
            rest = abs(term) / (1 - ratio)
            found = (total - rest).union(total + rest)
            if rest < arb(2) ** (-ctx.prec // 2):
                break
        total, factor = total + term, factor * x / (k + 1)
    return found


def _draw(rng: np.random.Generator, size: int, shape: float, scale: float) -> Floats:
    return rescaled(rng.standard_exponential(size) ** (1 / shape), scale)


FAMILY = Family(
    parameters=("shape", "scale"),
    conditions=("shape > 0", "scale > 0"),
    limits=("shape >= 0.02", "shape <= 10^6"),
    density=lambda x, shape, scale: (
        shape / scale * (x / scale) ** (shape - 1) * sympy.exp(-((x / scale) ** shape))
    ),
    raw_moment=lambda k, shape, scale: scale**k * factorial(k / shape),
    tails=_tails,
    subexponential=_subexponential,
    total_beyond=_total_beyond,
    absolute_moment=lambda p, shape, scale: scale**p * (1 + p / shape).gamma(),
    mgf=_mgf,
    draw=_draw,
    scipy_name="weibull_min",
    scipy_arguments=lambda shape, scale: {"c": shape, "scale": scale},
    from_scipy="weibull({c}, {scale}) + {loc}",
)
