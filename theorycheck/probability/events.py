"""Estimators, each reduced to the tail of a mean of independent terms."""

from dataclasses import dataclass, replace

import numpy as np
from flint import arb

from theorycheck.formulas.floats import Floats
from theorycheck.numerics.decimals import shown
from theorycheck.numerics.reals import ZERO, Real, UnsettledError, compare, whole
from theorycheck.numerics.spans import Span, rounded
from theorycheck.probability.chances import Chance, at_least
from theorycheck.probability.exact_means import exact_mean_tail
from theorycheck.probability.finite_sums import lattice_sums
from theorycheck.probability.monte_carlo import MonteCarlo
from theorycheck.probability.populations import Atoms, Terms

_MOST_BLOCK_VALUES = 300


class InexactError(UnsettledError):
    """Only simulation reaches this tail."""


@dataclass(frozen=True)
class Event:
    """That an estimate from n terms is at `x` or above if `side` is 1, or below if it is -1."""

    terms: Terms
    n: int
    side: int
    x: Real
    strict: bool
    sampler: MonteCarlo | None
    """None if only an exact answer will do."""
    patience: int
    """How many binomial tails an exact answer may add up."""

    def upward(self) -> "Event":
        """The same event, for an estimator that changes sign with its terms."""
        if self.side > 0:
            return self
        return replace(self, terms=self.terms.negated(), side=1, x=-self.x)

    def simulator(self) -> MonteCarlo:
        if self.sampler is None:
            raise InexactError("the tail has no exact form")
        return self.sampler


def mean(event: Event) -> Chance:
    event = event.upward()
    exact = exact_mean_tail(event.terms, event.n, event.x, event.strict, event.patience)
    return exact or event.simulator().mean_tail(event.terms, event.n, event.x, event.strict)


def truncated_mean(event: Event, level: Real) -> Chance:
    """Terms larger than `level` in size count as 0."""

    def truncate(value: Real) -> Real:
        kept = compare(abs(value), "<=", level)
        return arb.nan() if kept is None else value if kept else ZERO

    def truncations(draws: Span) -> Span:
        size, limit = draws.absolute(), Span.of(level)
        kept, dropped = size.high <= limit.low, size.low > limit.high
        either = np.minimum(draws.low, 0), np.maximum(draws.high, 0)
        return Span(*np.where(kept, draws, np.where(dropped, 0, either)))

    return mean(replace(event, terms=event.terms.mapped(truncate, truncations)))


def catoni(event: Event, alpha: Real) -> Chance:
    """The root in m of sum psi(alpha*(X - m)), with psi(y) = sign(y)*log(1 + |y| + y^2/2).

    The sum falls strictly with m, so the root is above x just when the sum at x is above 0.
    """
    if not alpha > 0:
        raise UnsettledError("Catoni's alpha is not above 0")

    def influence(value: Real) -> Real:
        y = alpha * (value - event.x)
        size = arb(abs(y) + y * y / 2).log1p()
        return ZERO if y == 0 else size * arb(y).sgn()

    def influences(draws: Span) -> Span:
        ends = draws.plus(Span.of(-event.x)).times(Span.of(alpha))
        return rounded(*(np.copysign(np.log1p(abs(y) + y * y / 2), y) for y in ends))

    return mean(replace(event, terms=event.terms.mapped(influence, influences), x=ZERO))


def median(event: Event) -> Chance:
    return _median_of_blocks(event.upward(), event.n)


def median_of_means(event: Event, blocks: Real) -> Chance:
    """Blocks of floor(n/blocks) terms. An even count gives the mean of the middle two."""
    return _median_of_blocks(event.upward(), block_count(blocks, event.n))


def block_count(blocks: Real, n: int) -> int:
    count = whole(blocks)
    if count is None or not 1 <= count <= n:
        raise UnsettledError(f"the block count is not a whole number from 1 to n ({shown(blocks)})")
    return count


def _median_of_blocks(event: Event, count: int) -> Chance:
    size, half = event.n // count, count // 2
    if count <= 2:
        return mean(replace(event, n=size * count))
    even = count % 2 == 0
    atoms = event.terms.atoms
    if even and atoms and (sums := lattice_sums(atoms, size, _MOST_BLOCK_VALUES)):
        return _even_median(sums, half, 2 * size * event.x, event.strict)
    # A majority of the blocks is enough, and half of them are needed.
    block = mean(replace(event, n=size))
    ends = Chance.between(
        at_least(half + 1, count, block.low), at_least(count - half, count, block.high)
    )
    estimate = at_least(half + 1, count, block.estimate).mid()
    method = "block simulation" if block.method == "simulation" else block.method
    with_ties = at_least(half + 1, count, block.with_ties).mid()
    by_blocks = Chance(ends.low, estimate, ends.high, with_ties, method)
    return _with_whole_runs(by_blocks, event, count) if even else by_blocks


def _with_whole_runs(by_blocks: Chance, event: Event, count: int) -> Chance:
    """Narrow the gap between a majority and a half by simulating the estimator itself."""
    if not (event.sampler and event.sampler.thorough and event.sampler.reaches(event.n)):
        return by_blocks

    def medians(rows: Floats) -> Floats:
        return np.asarray(np.median(in_blocks(rows, count).mean(axis=2), axis=1))

    runs = event.sampler.frequency(event.terms, event.n, medians, event.x, event.strict)
    low, high = runs.low.max(by_blocks.low), runs.high.min(by_blocks.high)
    estimate, with_ties = (
        runs.estimate.max(by_blocks.estimate),
        runs.with_ties.max(by_blocks.with_ties),
    )
    return Chance(low, estimate, high, with_ties, "simulation")


def in_blocks(rows: Floats, count: int) -> Floats:
    """By row, block and place in the block."""
    return rows[:, : rows.shape[1] // count * count].reshape(len(rows), count, -1)


def _even_median(sums: Atoms, half: int, total: Real, strict: bool) -> Chance:
    """P(the middle two of 2*half draws reach `total` together), by the lower one's value."""
    above: list[Real] = [ZERO]
    for _, mass in reversed(sums):
        above.insert(0, above[0] + mass)
    sign, ends = ">" if strict else ">=", []
    for doubt in (False, True):

        def reaches(first: int, second: int, doubt: bool = doubt) -> bool:
            answer = compare(sums[first][0] + sums[second][0], sign, total)
            return doubt if answer is None else answer

        chance, below, partner = arb(0), ZERO, len(sums)
        for place, (_, mass) in enumerate(sums):
            if reaches(place, place):
                chance += at_least(half + 1, 2 * half, above[place]) if place else 1
                break
            while reaches(place, partner - 1):
                partner -= 1
            # Exactly half of the draws are at this value or below, and the rest reach the partner.
            largest_here = arb(below + mass) ** half - arb(below) ** half
            chance += arb.bin_uiui(2 * half, half) * largest_here * arb(above[partner]) ** half
            below += mass
        ends.append(chance)
    return Chance.between(*ends)
