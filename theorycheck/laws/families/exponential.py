"""The exponential law: a gamma law of shape 1."""

import sympy
from flint import arb, fmpq
from sympy import exp

from theorycheck.laws.families.gamma import gamma_mgf, gamma_tail
from theorycheck.laws.family import Family, rescaled
from theorycheck.laws.summands import GAMMA, Summand
from theorycheck.laws.tails import Decay, upwards

FAMILY = Family(
    parameters=("rate",),
    conditions=("rate > 0",),
    density=lambda x, rate: rate * exp(-rate * x),
    raw_moment=lambda k, rate: sympy.factorial(k) / rate**k,
    tails=lambda rate: upwards(Decay.SUBEXPONENTIAL),
    subexponential=lambda rate: (2 / rate**2, 2 / rate),
    total_beyond=lambda n, x, upper, rate: gamma_tail(fmpq(n), x * rate, upper),
    absolute_moment=lambda p, rate: (p + 1).gamma() / rate**p,
    mgf=lambda s, rate: gamma_mgf(s, arb(1), rate),
    draw=lambda rng, size, rate: rescaled(rng.standard_exponential(size), 1 / rate),
    summands=lambda rate: (0.0, Summand(GAMMA, 1 / rate)),
    scipy_name="expon",
    scipy_arguments=lambda rate: {"scale": 1 / rate},
    from_scipy="{scale}*exponential(1) + {loc}",
)
