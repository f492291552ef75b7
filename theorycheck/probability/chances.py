"""Probabilities, known to lie between two numbers."""

from dataclasses import dataclass
from typing import Literal

from flint import arb

from theorycheck.numerics.reals import Real
from theorycheck.numerics.series import falling_series

Method = Literal["exact", "simulation", "block simulation", "importance sampling"]
_FEW_TRIALS = 200


@dataclass(frozen=True)
class Chance:
    """`low` and `high` are rigorous for the method "exact", and confidence limits otherwise.

    Two ends, not one ball: a ball around 1e-300 and 1e-3 would forget that it is above 0.
    """

    low: arb
    estimate: arb
    high: arb
    with_ties: arb
    """What `low` would be if every outcome too close to the threshold to call were counted."""
    method: Method = "exact"

    @staticmethod
    def of(value: Real) -> "Chance":
        return Chance.between(value, value)

    @staticmethod
    def between(low: Real, high: Real) -> "Chance":
        low, high = arb(low).lower(), arb(high).upper()
        low, high = low if low > 0 else arb(0), high if high < 1 else arb(1)
        return Chance(low, low, high, high)

    def plus(self, other: "Chance") -> "Chance":
        """The chance of either of two events that exclude each other."""
        ends = Chance.between(self.low + other.low, self.high + other.high)
        method = other.method if self.method == "exact" else self.method
        estimate, with_ties = self.estimate + other.estimate, self.with_ties + other.with_ties
        return Chance(ends.low, estimate.mid(), ends.high, with_ties.mid(), method)


def at_least(successes: int, trials: int, p: Real) -> arb:
    """An enclosure of P(Binomial(trials, p) >= successes)."""
    if successes <= 0:
        return arb(1)
    if successes > trials or p == 0:
        return arb(0)
    if p == 1:
        return arb(1)
    if successes > trials * p:
        return _small_tail(successes, trials, arb(p), arb(1 - p))
    return 1 - _small_tail(trials - successes + 1, trials, arb(1 - p), arb(p))


def _small_tail(successes: int, trials: int, p: arb, q: arb) -> arb:
    """For a count above the mean. Arb is quick for few trials, and adding terms for many."""
    if trials > _FEW_TRIALS:
        odds = p / q
        series = falling_series(lambda k: odds * (trials - successes - k) / (successes + k + 1))
        if series.is_finite():
            return (
                arb.bin_uiui(trials, successes) * p**successes * q ** (trials - successes) * series
            )
    return p.beta_lower(successes, trials - successes + 1, regularized=True)
