"""Student's t law."""

import sympy
from flint import arb, fmpq
from sympy import sqrt

from theorycheck.laws.family import Family
from theorycheck.laws.tails import Decay, both_sides
from theorycheck.numerics.reals import Real


def _beyond(x: arb, df: Real) -> arb:
    outer = (df / (df + x * x)).beta_lower(df / 2, fmpq(1, 2), regularized=True) / 2
    return arb(outer if x >= 0 else 1 - outer if x < 0 else outer.union(1 - outer))


FAMILY = Family(
    parameters=("df",),
    conditions=("df > 0",),
    density=lambda x, df: (
        (1 + x**2 / df) ** (-(df + 1) / 2) / (sqrt(df) * sympy.beta(sympy.S.Half, df / 2))
    ),
    raw_moment=lambda k, df: (
        sympy.S.Zero if k % 2 else sympy.prod(df * (j - 1) / (df - j) for j in range(2, k + 1, 2))
    ),
    tails=lambda df: both_sides(Decay.HEAVY, df),
    total_beyond=lambda n, x, upper, df: _beyond(x if upper else -x, df) if n == 1 else None,
    absolute_moment=lambda p, df: (
        df ** (p / 2) * arb(0.5).rising(p / 2) / ((df - p) / 2).rising(p / 2)
    ),
    draw=lambda rng, size, df: rng.standard_t(df, size),
    scipy_name="t",
    scipy_arguments=lambda df: {"df": df},
    from_scipy="{scale}*student_t({df}) + {loc}",
)
