"""The normal law."""

import sympy
from flint import arb
from sympy import exp, pi, sqrt

from theorycheck.laws.family import Family, rescaled, symmetric_moment
from theorycheck.laws.summands import NORMAL, Summand
from theorycheck.laws.tails import Decay, both_sides


def normal_tail(z: arb, upper: bool) -> arb:
    return ((z if upper else -z) / arb(2).sqrt()).erfc() / 2


def _absolute_moment(p: arb, mean: arb, sd: arb) -> arb:
    centred = (2 * sd * sd) ** (p / 2) * ((p + 1) / 2).gamma() / arb.pi().sqrt()
    return centred * (-mean * mean / (2 * sd * sd)).hypgeom_1f1(-p / 2, arb(0.5))


FAMILY = Family(
    parameters=("mean", "sd"),
    conditions=("sd > 0",),
    density=lambda x, mean, sd: exp(-(((x - mean) / sd) ** 2) / 2) / (sd * sqrt(2 * pi)),
    raw_moment=lambda k, mean, sd: symmetric_moment(
        k, mean, lambda j: sd**j * sympy.factorial2(j - 1)
    ),
    tails=lambda mean, sd: both_sides(Decay.SUBGAUSSIAN),
    subexponential=lambda mean, sd: (sd**2, 0),
    shifted=lambda amount, mean, sd: (mean + amount, sd),
    total_beyond=lambda n, x, upper, mean, sd: normal_tail(
        (x - n * mean) / (sd * arb(n).sqrt()), upper
    ),
    absolute_moment=_absolute_moment,
    mgf=lambda s, mean, sd: (s * mean + s * s * sd * sd / 2).exp(),
    draw=lambda rng, size, mean, sd: rescaled(rng.standard_normal(size), sd, mean),
    summands=lambda mean, sd: (mean, Summand(NORMAL, sd)),
    scipy_name="norm",
    scipy_arguments=lambda mean, sd: {"loc": mean, "scale": sd},
    from_scipy="normal({loc}, {scale})",
)
