"""Tail probabilities added up over every sample size to a horizon."""

import math
from dataclasses import replace
from functools import cache

from flint import arb, fmpq

from theorycheck.formulas.tree import Formula, Relation, variables
from theorycheck.numerics.reals import Real
from theorycheck.probability.tail_bounds import Case, Deviation, Hypotheses, defined_value, require

UNCOUNTED = 1e-9
_SHORTEST_STRETCH, _STRETCHES_IN_AN_E_FOLD = 16, 100
Ends = tuple[float, float]


def certain_when(event: Deviation) -> list[Relation]:
    """Conditions under which the estimate is infinite, and so the event certain; or none."""
    return [] if event.side == "lower" else event.estimator.infinite_when


def tails_up_to(event: Deviation, case: Case) -> list[Ends]:
    """The exact tail at each sample size from 1 to the case's own, from below and from above.

    If it is below `UNCOUNTED` at both ends of a stretch of sizes and in its middle, it is taken to
    lie between 0 and the largest of those three.
    """
    conditions = certain_when(event)

    @cache
    def tail(n: int) -> Ends:
        chance = event.chance(_at(case, fmpq(n)), None)
        return 1.0 if chance.low == 1 else math.nextafter(float(chance.low), 0), float(chance.high)

    def between(first: int, last: int) -> list[Ends]:
        count, middle = last - first + 1, (first + last) // 2
        if count <= _SHORTEST_STRETCH:
            return [tail(n) for n in range(first, last + 1)]
        if conditions and all(map(_over(case, first, last).meets, conditions)):
            return [(1.0, 1.0)] * count
        if last < 2 * first and all(tail(n)[1] < UNCOUNTED for n in (first, middle, last)):
            return [(0.0, max(tail(n)[1] for n in (first, middle, last)))] * count
        return between(first, middle) + between(middle + 1, last)

    return between(1, case.size)


def require_up_to(case: Case, given: Hypotheses) -> None:
    """A hypothesis in n must hold at every sample size that is added up."""
    require(case, given)
    if in_n := [(text, link) for text, link in given if "n" in variables(link)]:
        for n in range(1, case.size):
            require(_at(case, fmpq(n)), in_n)


def sum_up_to(term: Formula, case: Case) -> arb:
    """An enclosure of the sum over the sample sizes, taking the larger ones in short stretches."""
    total, first = arb(0), 1
    while first <= case.size:
        last = min(case.size, first + first // _STRETCHES_IN_AN_E_FOLD)
        total += (last - first + 1) * defined_value(_over(case, first, last), term)
        first = last + 1
    return total


def _over(case: Case, first: int, last: int) -> Case:
    """The case at every sample size in a stretch at once."""
    return _at(case, fmpq(first) if first == last else arb(first).union(arb(last)))


def _at(case: Case, n: Real) -> Case:
    return replace(case, values={**case.values, "n": n})
