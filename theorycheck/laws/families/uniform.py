"""The uniform law on an interval."""

from flint import arb

from theorycheck.laws.family import Family, absolute_power, rescaled
from theorycheck.laws.summands import UNIFORM, Summand
from theorycheck.laws.tails import Tail, Tails
from theorycheck.numerics.reals import Real

_MOST_DRAWS = 200


def _total_beyond(n: int, total: arb, upper: bool, a: Real, b: Real) -> arb | None:
    """By the distribution function of the sum of n uniforms on [0, 1] (Irwin and Hall)."""
    if n > _MOST_DRAWS:
        return None
    x = (n * b - total if upper else total - n * a) / (b - a)
    if x >= n:
        return arb(1)
    chance = arb(0)
    for k in range(n + 1):
        if x <= k:
            break
        part = (x - k) ** n if x > k else arb(0, (abs(x - k).upper() ** n).upper())
        chance += (-1) ** k * arb.bin_uiui(n, k) * part
    return chance / arb.fac_ui(n)


FAMILY = Family(
    parameters=("a", "b"),
    conditions=("b > a",),
    density=lambda x, a, b: 1 / (b - a),
    raw_moment=lambda k, a, b: sum(a**j * b ** (k - j) for j in range(k + 1)) / (k + 1),
    tails=lambda a, b: Tails(Tail(a), Tail(b)),
    subexponential=lambda a, b: ((b - a) ** 2 / 12, 0),
    shifted=lambda amount, a, b: (a + amount, b + amount),
    total_beyond=_total_beyond,
    absolute_moment=lambda p, a, b: (
        (b * absolute_power(b, p) - a * absolute_power(a, p)) / ((p + 1) * (b - a))
    ),
    mgf=lambda s, a, b: ((s * b).exp() - (s * a).exp()) / (s * (b - a)),
    draw=lambda rng, size, a, b: rescaled(rng.random(size), b - a, a),
    summands=lambda a, b: (a, Summand(UNIFORM, b - a)),
    scipy_name="uniform",
    scipy_arguments=lambda a, b: {"loc": a, "scale": b - a},
    from_scipy="uniform({loc}, {loc} + {scale})",
)
