"""Tails by simulation, with confidence limits that hold at any number of runs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from flint import arb
from scipy.special import betainccinv, betaincinv

from theorycheck.concentration.chances import Chance
from theorycheck.concentration.populations import Terms
from theorycheck.concentration.reals import UnsettledError
from theorycheck.concentration.tilting import tilted_runs
from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import Affine, Mixture, Sum
from theorycheck.laws.families import Named
from theorycheck.laws.finite import Finite
from theorycheck.laws.sampling import sampler_of
from theorycheck.regret.confidence import lower_limit

_FEWEST_RUNS, _MOST_RUNS = 100, 50_000
_ENOUGH_HITS = 100
_ROUNDING, _LEAST_SPREAD = 1e-12, 1e-9
# Each side of a tail takes at most three lower limits: plain, tilted, and for an even median.
_LIMITS_IN_A_CASE = 6


@dataclass
class Sampler:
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
        self, terms: Terms, n: int, statistic: Callable[[Floats], Floats], x: float, strict: bool
    ) -> Chance:
        """P(statistic >= x), for a statistic that maps each row of n terms to a number."""
        runs = self._runs(n)
        rows = self._draw_terms(terms, (runs, n))
        if not np.isfinite(rows).all():
            raise UnsettledError("a simulated term is undefined, or too large for floating point")
        values, margin = statistic(rows), _margin(rows, x)
        # A near tie counts against the claim only in the upper limit.
        sure, possible = int((values > x + margin).sum()), int((values >= x - margin).sum())
        level = self.error_rate / _LIMITS_IN_A_CASE
        low = betaincinv(sure, runs - sure + 1, level) if sure else 0.0
        high = betainccinv(possible + 1, runs - possible, level) if possible < runs else 1.0
        return Chance(arb(low), arb((sure if strict else possible) / runs), arb(high), "simulation")

    def mean_tail(self, terms: Terms, n: int, x: float, strict: bool) -> Chance:
        plain = self.frequency(terms, n, lambda rows: rows.mean(axis=1), x, strict)
        runs = self._runs(n)
        if plain.estimate * runs >= _ENOUGH_HITS:
            return plain
        if (tilted := tilted_runs(terms, n, x, runs, self.random)) is None:
            return plain
        rows, log_weights = tilted
        with np.errstate(invalid="ignore"):
            hits = rows.mean(axis=1) > x + _margin(rows, x)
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

    def _draw_terms(self, terms: Terms, shape: tuple[int, int]) -> Floats:
        if terms.atoms is None:
            draws = draw(terms.law, shape, self.random)
            if np.ptp(draws) < _LEAST_SPREAD * np.abs(draws).max():
                raise UnsettledError("the law is too far from 0, for its spread, to simulate")
            with np.errstate(all="ignore"):
                return terms.of(draws)
        values, masses = np.array([list(map(float, atom)) for atom in terms.atoms]).T
        return np.asarray(self.random.choice(values, shape, p=masses / masses.sum()))


def draw(law: Law, shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    match law:
        case Finite():
            values, masses = law.arrays
            return np.asarray(random.choice(values, shape, p=masses / masses.sum()))
        case Affine():
            return to_float(law.scale) * draw(law.base, shape, random) + to_float(law.shift)
        case Sum():
            return np.asarray(sum(draw(term, shape, random) for term in law.terms))
        case Mixture():
            chosen = random.choice(len(law.parts), shape, p=list(map(to_float, law.weights)))
            rewards = np.empty(shape)
            for place, part in enumerate(law.parts):
                rewards[chosen == place] = draw(part, (int((chosen == place).sum()),), random)
            return rewards
        case Named(name="poisson" | "gamma" | "beta"):  # SciPy's fail at large parameters
            return sampler_of(law)(random, math.prod(shape)).reshape(shape)
        case Named():
            return np.asarray(law.frozen.rvs(size=shape, random_state=random), dtype=np.float64)
    raise UnsettledError("the law cannot be sampled")


def _margin(rows: Floats, x: float) -> Floats:
    """More than rounding can move a row's statistic."""
    return np.asarray(_ROUNDING * (np.abs(rows).mean(axis=1) + abs(x)))
