"""The tail of a sample mean in ball arithmetic, for the laws whose sums have a closed form."""

from flint import arb, ctx

from theorycheck.laws.combined import Affine
from theorycheck.laws.families import Named
from theorycheck.laws.family import Family
from theorycheck.numerics.reals import Real, compare, real_of
from theorycheck.probability.chances import Chance
from theorycheck.probability.finite_sums import finite_tail, least_counts
from theorycheck.probability.populations import Terms

_LARGEST_COUNT = 10**18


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
    if law.family.on_integers:
        return _of_counts(law.family, parameters, n, n * x, upper, strict)
    # A tail is monotone in x, so its values at the ends of the ball bound it.
    ends = [arb(x).upper(), arb(x).lower()][:: 1 if upper else -1]
    for bits in (ctx.prec, 1000, 4000):  # alternating sums and Arb's series can lose many digits
        with ctx.workprec(bits):
            low, high = (law.family.total_beyond(n, n * end, upper, *parameters) for end in ends)
        if low is None or high is None or not high.is_finite():
            break
        if high.is_zero() or high.rel_accuracy_bits() > 20:
            return Chance.between(low, high)
    return None


def _of_counts(
    family: Family, parameters: list[Real], n: int, total: Real, upper: bool, strict: bool
) -> Chance | None:
    if not total < _LARGEST_COUNT:
        return None
    # A count is at most `total` just when it is not above it.
    sure, possible = least_counts(total, strict == upper, _LARGEST_COUNT)
    counts = (sure, possible) if upper else (possible - 1, sure - 1)
    tails = [family.total_beyond(n, arb(count), upper, *parameters) for count in counts]
    return Chance.between(*tails) if all(t is not None and t.is_finite() for t in tails) else None
