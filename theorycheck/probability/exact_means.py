"""The tail of a sample mean in ball arithmetic, for the laws whose sums have a closed form."""

from flint import arb, ctx, fmpq

from theorycheck.laws.combined import Affine
from theorycheck.laws.families import Named
from theorycheck.numerics.reals import Real, compare, real_of
from theorycheck.probability.chances import Chance, falling_series
from theorycheck.probability.finite_sums import finite_tail, least_counts
from theorycheck.probability.populations import Terms

_MOST_LAPLACE_DRAWS, _MOST_UNIFORM_DRAWS = 2000, 200
_LARGEST_COUNT, _LARGE_SHAPE = 10**18, 200


def exact_mean_tail(terms: Terms, n: int, x: Real, strict: bool, patience: int) -> Chance | None:
    """P(the mean of n terms is at least x), or above it; None if no exact method reaches it."""
    if terms.atoms is not None:
        return finite_tail(terms.atoms, n, n * x, strict, patience)
    if terms.change:
        return None
    law, upper, x = terms.law, terms.sign > 0, terms.sign * x
    end = real_of((law.tails.right if upper else law.tails.left).end)
    if compare(x, ">" if upper else "<", end):
        return Chance.of(0)
    if isinstance(law, Affine):
        x, upper = (x - real_of(law.shift)) / real_of(law.scale), upper == bool(law.scale > 0)
        law = law.base
    if not isinstance(law, Named):
        return None
    parameters = [real_of(parameter) for parameter in law.parameters]
    if law.name == "poisson":
        return _poisson(n * parameters[0], n * x, upper, strict)
    # A tail is monotone in x, so its values at the ends of the ball bound it.
    ends = [arb(x).upper(), arb(x).lower()][:: 1 if upper else -1]
    for bits in (ctx.prec, 1000, 4000):  # alternating sums and Arb's series can lose many digits
        with ctx.workprec(bits):
            low, high = (_continuous(law.name, parameters, n, end, upper) for end in ends)
        if low is None or high is None or not high.is_finite():
            break
        if high.is_zero() or high.rel_accuracy_bits() > 20:
            return Chance.between(low, high)
    return None


def _continuous(name: str, parameters: list[Real], n: int, x: arb, upper: bool) -> arb | None:
    sign = 1 if upper else -1
    match name, parameters:
        case "normal", [mean, sd]:
            return _normal(sign * (x - mean) * arb(n).sqrt() / sd)
        case "exponential", [rate]:
            return _gamma(fmpq(n), n * x * rate, upper)
        case "gamma", [shape, rate]:
            return _gamma(n * shape, n * x * rate, upper)
        case "laplace", [loc, scale] if n <= _MOST_LAPLACE_DRAWS:
            return _laplace(n, sign * n * (x - loc) / scale)
        case "uniform", [a, b] if n <= _MOST_UNIFORM_DRAWS:
            return _uniform(n, n * (b - x if upper else x - a) / (b - a))
    return _one_draw(name, parameters, x, upper) if n == 1 else None


def _one_draw(name: str, parameters: list[Real], x: arb, upper: bool) -> arb | None:
    sign = 1 if upper else -1
    match name, parameters:
        case "pareto", [shape, scale]:
            above = arb(1) if x <= scale else (scale / x.max(arb(scale))) ** shape
            return above if upper else 1 - above
        case "lognormal", [mu, sigma]:
            return arb(int(upper)) if x <= 0 else _normal(sign * (x.log() - mu) / sigma)
        case "student_t", [df]:
            beyond = (df / (df + x * x)).beta_lower(df / 2, fmpq(1, 2), regularized=True) / 2
            return arb(beyond if sign * x >= 0 else 1 - beyond)
        case "beta", [a, b]:
            z, first, second = (1 - x, b, a) if upper else (x, a, b)
            if z <= 0 or z >= 1:
                return arb(int(z >= 1))
            return z.beta_lower(first, second, regularized=True)
    return None


def _normal(z: arb) -> arb:
    return (z / arb(2).sqrt()).erfc() / 2


def _gamma(shape: Real, x: arb, upper: bool) -> arb:
    """Arb's own routines lose every digit, or take minutes, at a large shape."""
    if x <= 0:
        return arb(int(upper))
    density = ((shape - 1) * x.log() - x - arb(shape).lgamma()).exp()
    if not x > shape:
        below = density * x / shape * falling_series(lambda k: x / (shape + k + 1))
        return arb(1 - below if upper else below)
    if shape < _LARGE_SHAPE:
        above = x.gamma_upper(shape, regularized=1)
    else:  # by parts; the terms are negligible long before they would change sign
        above = density * falling_series(lambda k: (shape - k - 1) / x)
    return above if upper else 1 - above


def _poisson(rate: Real, total: Real, upper: bool, strict: bool) -> Chance | None:
    if not total < _LARGEST_COUNT:
        return None
    # A count is at most `total` just when it is not above it.
    sure, possible = least_counts(total, strict == upper, _LARGEST_COUNT)
    counts = (sure, possible) if upper else (possible, sure)
    tails = [_gamma(fmpq(k), arb(rate), not upper) if k else arb(int(upper)) for k in counts]
    return Chance.between(*tails) if all(tail.is_finite() for tail in tails) else None


def _laplace(n: int, x: arb) -> arb:
    """P(G - H > x) for independent gamma(n, 1) variables, as a race of two Poisson processes."""
    if x < 0:
        return 1 - _laplace(n, -x)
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


def _uniform(n: int, x: arb) -> arb:
    """The distribution function of the sum of n uniforms on [0, 1] (Irwin and Hall)."""
    if x >= n:
        return arb(1)
    total = arb(0)
    for k in range(n + 1):
        if x <= k:
            break
        part = (x - k) ** n if x > k else arb(0, (abs(x - k).upper() ** n).upper())
        total += (-1) ** k * arb.bin_uiui(n, k) * part
    return total / arb.fac_ui(n)
