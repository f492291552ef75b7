"""Tails by simulation, with confidence limits that hold at any number of runs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from flint import arb
from scipy.special import betainccinv, betaincinv

from theorycheck.formulas.floats import Floats
from theorycheck.numerics.confidence import lower_limit
from theorycheck.numerics.reals import Real, UnsettledError
from theorycheck.numerics.spans import Span
from theorycheck.probability.chances import Chance
from theorycheck.probability.draws import draw, draw_atoms
from theorycheck.probability.populations import Terms
from theorycheck.probability.tilting import tilted_runs

_FEWEST_RUNS, _MOST_RUNS = 100, 50_000
_ENOUGH_HITS = 100
_ROUNDING, _LEAST_SPREAD = 1e-12, 1e-9
# Each side of a tail takes at most three lower limits: plain, tilted, and for an even median.
_LIMITS_IN_A_CASE = 6


@dataclass
class MonteCarlo:
    """The lower limit of one case, both sides together, is wrong with chance `error_rate`."""

    random: np.random.Generator
    draws: int
    """How many rewards one estimate may draw."""
    error_rate: float
    thorough: bool = False
    """Whether to simulate also where rigorous bounds exist but lie apart."""

    def reaches(self, n: int) -> bool:
        return n * _FEWEST_RUNS <= self.draws

    def frequency(
        self,
        terms: Terms,
        n: int,
        statistic: Callable[[Floats], Floats],
        x: Real,
        strict: bool,
        steepest: float = 1,
    ) -> Chance:
        """P(statistic >= x), for a statistic that maps each row of n terms to a number, and moves
        by at most `steepest` times the most that a term does.
        """
        runs, threshold = self._runs(n), Span.of(x)
        with np.errstate(all="ignore"):
            rows = self._draw_terms(terms, (runs, n))
            values, margin = statistic(rows.middle), steepest * _margin(rows)
        if not np.isfinite(values + margin).all():
            raise UnsettledError("a simulated term is undefined, or too large for floating point")
        # A near tie counts against the claim only in the upper limit.
        sure = int((values - margin > threshold.high).sum())
        possible = int((values + margin >= threshold.low).sum())
        level = self.error_rate / _LIMITS_IN_A_CASE
        low, with_ties = (
            betaincinv(k, runs - k + 1, level) if k else 0.0 for k in (sure, possible)
        )
        high = betainccinv(possible + 1, runs - possible, level) if possible < runs else 1.0
        estimate = (sure if strict else possible) / runs
        return Chance(arb(low), arb(estimate), arb(high), arb(with_ties), "simulation")

    def mean_tail(self, terms: Terms, n: int, x: Real, strict: bool) -> Chance:
        plain = self.frequency(terms, n, lambda rows: rows.mean(axis=1), x, strict)
        runs = self._runs(n)
        if plain.estimate * runs >= _ENOUGH_HITS:
            return plain
        if (tilted := tilted_runs(terms, n, float(arb(x)), runs, self.random)) is None:
            return plain
        rows, log_weights = tilted
        with np.errstate(all="ignore"):
            hits = rows.middle.mean(axis=1) - _margin(rows) > Span.of(x).high
        if not hits.any():
            return plain
        scale = log_weights[hits].max()
        weights = np.exp(np.where(hits, log_weights - scale, -np.inf))
        low = lower_limit(weights, self.error_rate / _LIMITS_IN_A_CASE) * arb(scale).exp()
        return replace(
            plain,
            low=plain.low.max(low.mid()),
            estimate=(weights.mean() * arb(scale).exp()).mid(),
            method="importance sampling",
        )

    def _runs(self, n: int) -> int:
        if not self.reaches(n):
            raise UnsettledError("the sample is too large to simulate at this effort")
        return min(self.draws // n, _MOST_RUNS)

    def _draw_terms(self, terms: Terms, shape: tuple[int, int]) -> Span:
        if terms.atoms is None:
            draws = draw(terms.law, shape, self.random)
            if np.ptp(draws.low) < _LEAST_SPREAD * np.abs(draws.low).max():
                raise UnsettledError("the law is too far from 0, for its spread, to simulate")
            return terms.of(draws)
        return draw_atoms(terms.atoms, shape, self.random)


def _margin(rows: Span) -> Floats:
    """More than rounding, in the terms or in adding them up, can move a row's mean or median."""
    return np.asarray((rows.high - rows.low).max(axis=1) + _ROUNDING * abs(rows.high).mean(axis=1))
