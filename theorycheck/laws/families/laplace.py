"""The Laplace law: the difference of two exponential variables."""

import sympy
from flint import arb, fmpq
from sympy import exp

from theorycheck.laws.family import Family, absolute_power, moment_of_sum_above, symmetric_moment
from theorycheck.laws.summands import GAMMA, Summand
from theorycheck.laws.tails import Decay, both_sides
from theorycheck.numerics.reals import Real

_MOST_DRAWS = 2000


def _race(n: int, x: arb) -> arb:
    """P(G - H > x) for independent gamma(n, 1) variables, as a race of two Poisson processes."""
    if x < 0:
        return 1 - _race(n, -x)
    if not x >= 0:  # the density is below 1
        return arb(0.5, abs(x).upper())
    # G has fewer than n arrivals by time H + x: j of them before H, the rest within x.
    within_x, term = [(-x).exp()], (-x).exp()
    for arrivals in range(1, n):
        term *= x / arrivals
        within_x.append(within_x[-1] + term)
    total, before = arb(0), arb(2) ** -n
    for j in range(n):
        total += before * within_x[n - 1 - j]
        before *= fmpq(n + j, 2 * (j + 1))
    return total


def _total_beyond(n: int, x: arb, upper: bool, loc: Real, scale: Real) -> arb | None:
    return _race(n, (x - n * loc) / (scale if upper else -scale)) if n <= _MOST_DRAWS else None


def _mgf(s: arb, loc: arb, scale: arb) -> arb:
    room = 1 - s * s * scale * scale
    return arb.pos_inf() if room <= 0 else (s * loc).exp() / room if room > 0 else arb.nan()


FAMILY = Family(
    parameters=("loc", "scale"),
    conditions=("scale > 0",),
    density=lambda x, loc, scale: exp(-abs(x - loc) / scale) / (2 * scale),
    raw_moment=lambda k, loc, scale: symmetric_moment(
        k, loc, lambda j: scale**j * sympy.factorial(j)
    ),
    tails=lambda loc, scale: both_sides(Decay.SUBEXPONENTIAL),
    # -log(1 - x) <= 2*x up to x = 1/4
    subexponential=lambda loc, scale: (4 * scale**2, 2 * scale),
    shifted=lambda amount, loc, scale: (loc + amount, scale),
    total_beyond=_total_beyond,
    absolute_moment=lambda p, loc, scale: moment_of_sum_above(
        [(p + 1).gamma() * scale**p, absolute_power(loc, p)], p
    ),
    mgf=_mgf,
    draw=lambda rng, size, loc, scale: rng.laplace(loc, scale, size),
    summands=lambda loc, scale: (loc, Summand(GAMMA, scale), Summand(GAMMA, -scale)),
    scipy_name="laplace",
    scipy_arguments=lambda loc, scale: {"loc": loc, "scale": scale},
    from_scipy="laplace({loc}, {scale})",
)
