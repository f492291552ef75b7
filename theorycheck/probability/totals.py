"""Tail probabilities added up over every sample size to a horizon."""

import math
from dataclasses import replace
from functools import cache

from flint import arb, fmpq

from theorycheck.formulas.tree import Formula, Relation
from theorycheck.numerics.reals import Real
from theorycheck.probability.tail_bounds import Case, Deviation, defined_value

UNCOUNTED = 1e-9
_SHORTEST_STRETCH, _STRETCHES_IN_AN_E_FOLD = 16, 100


def certain_when(event: Deviation) -> list[Relation]:
    """Conditions under which the estimate is infinite, and so the event certain; or none."""
    return [] if event.side == "lower" else event.estimator.infinite_when


def tails_up_to(event: Deviation, case: Case) -> list[float]:
    """A lower bound on the tail at each sample size from 1 to the case's own.

    It is the exact tail rounded down, except that a stretch of sizes counts as 0 if the tail is
    below `UNCOUNTED` at both of its ends and in its middle.
    """
    conditions = certain_when(event)

    @cache
    def tail(n: int) -> float:
        low = event.chance(_at(case, fmpq(n)), None).low
        return 1.0 if low == 1 else math.nextafter(float(low), 0)

    def between(first: int, last: int) -> list[float]:
        count, middle = last - first + 1, (first + last) // 2
        if count <= _SHORTEST_STRETCH:
            return [tail(n) for n in range(first, last + 1)]
        if conditions and all(map(_over(case, first, last).meets, conditions)):
            return [1.0] * count
        if last < 2 * first and all(tail(n) < UNCOUNTED for n in (first, middle, last)):
            return [0.0] * count
        return between(first, middle) + between(middle + 1, last)

    return between(1, case.size)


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
