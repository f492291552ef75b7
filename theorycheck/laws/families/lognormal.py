"""The law of exp(X), for a normal X."""

import sympy
from flint import arb
from sympy import exp, pi, sqrt

from theorycheck.laws.families.normal import normal_tail
from theorycheck.laws.family import Family
from theorycheck.laws.tails import Decay, upwards
from theorycheck.numerics.reals import Real


def _total_beyond(n: int, x: arb, upper: bool, mu: Real, sigma: Real) -> arb | None:
    if n > 1:
        return None
    return arb(int(upper)) if x <= 0 else normal_tail((x.log() - mu) / sigma, upper)


FAMILY = Family(
    parameters=("mu", "sigma"),
    conditions=("sigma > 0",),
    density=lambda x, mu, sigma: (
        exp(-(((sympy.log(x) - mu) / sigma) ** 2) / 2) / (x * sigma * sqrt(2 * pi))
    ),
    raw_moment=lambda k, mu, sigma: exp(k * mu + (k * sigma) ** 2 / 2),
    tails=lambda mu, sigma: upwards(Decay.HEAVY),
    total_beyond=_total_beyond,
    absolute_moment=lambda p, mu, sigma: (p * mu + p * p * sigma * sigma / 2).exp(),
    draw=lambda rng, size, mu, sigma: rng.lognormal(mu, sigma, size),
    scipy_name="lognorm",
    scipy_arguments=lambda mu, sigma: {"s": sigma, "scale": float(exp(mu))},
    from_scipy="{scale}*lognormal(0, {s}) + {loc}",
)
