"""The Pareto law, whose values start at its scale."""

import numpy as np
from flint import arb

from theorycheck.formulas.floats import Floats
from theorycheck.laws.family import Family, rescaled
from theorycheck.laws.tails import Decay, upwards
from theorycheck.numerics.reals import Real


def _total_beyond(n: int, x: arb, upper: bool, shape: Real, scale: Real) -> arb | None:
    above = arb(1) if x <= scale else (scale / x.max(arb(scale))) ** shape
    return None if n > 1 else above if upper else 1 - above


def _draw(rng: np.random.Generator, size: int, shape: float, scale: float) -> Floats:
    exponents = rescaled(rng.standard_exponential(size), 1 / shape)
    return rescaled(np.exp(exponents, out=exponents), scale)


FAMILY = Family(
    parameters=("shape", "scale"),
    conditions=("shape > 0", "scale > 0"),
    density=lambda x, shape, scale: shape * scale**shape / x ** (shape + 1),
    raw_moment=lambda k, shape, scale: shape * scale**k / (shape - k),
    tails=lambda shape, scale: upwards(Decay.HEAVY, scale, shape),
    total_beyond=_total_beyond,
    absolute_moment=lambda p, shape, scale: shape * scale**p / (shape - p),
    draw=_draw,
    scipy_name="pareto",
    scipy_arguments=lambda shape, scale: {"b": shape, "scale": scale},
    from_scipy="pareto({b}, {scale}) + {loc}",
)
