"""When the leap engine applies, what it needs to know of each law, and how wrong it can be."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import erfc, gammaincc, gammaln

from theorycheck.core.errors import shorten
from theorycheck.engines.index import CompiledIndex
from theorycheck.engines.leaps.corridor import LAW
from theorycheck.engines.leaps.means import leap_means
from theorycheck.engines.leaps.truncations import COMMONEST_SUSPECT, cut_for, leap_atoms, leap_terms
from theorycheck.engines.leaps.variances import leap_variances
from theorycheck.engines.resolution import has_powers
from theorycheck.estimators.sample_variance import SampleVariance
from theorycheck.estimators.truncated_mean import TruncatedMean
from theorycheck.formulas.native import uncompiled
from theorycheck.laws.base import Law
from theorycheck.laws.summands import GAMMA, NORMAL, POISSON
from theorycheck.laws.sums import Branch, Summable, summable

TOTAL_VARIATION = 1e-6
"""The most by which all the runs of a simulation together may differ from stepping."""
_PER_RUN = 1e-10
_MOST_ATOMS = 2_000
_MOST_STEPS = 1e10


def error_per_run(runs: int) -> float:
    """Up to 10,000 runs this is fixed, so that a run does not depend on how many there are."""
    return min(_PER_RUN, TOTAL_VARIATION / runs)


def rarity_for(horizon: int, runs: int) -> float:
    """A leap of h rounds fails with probability at most 4*h*exp(-rarity): exp(-rarity) for each
    of its two or four lines, and twice that for each reward that is taken not to be truncated.
    """
    return math.log(4 * horizon / error_per_run(runs))


def obstacle(arms: Sequence[Law], rule: CompiledIndex, rarity: float) -> str | None:
    """Why the leap engine cannot play this game, or None if it can."""
    policy, estimator = shorten(rule.policy.text), rule.policy.estimator
    if estimator.cannot_leap:
        return f"{policy} {estimator.cannot_leap}"
    if not has_powers(arms):
        return "the rewards are too large or too small for floating point to hold their variances"
    for law in arms:
        if (sums := summable(law)) is None:
            return f"no way is known to draw sums of {shorten(law.text)}"
        if isinstance(estimator, SampleVariance) and not (sums.is_normal or _is_finite(sums)):
            return f"{policy} needs sums of squares, which {shorten(law.text)} does not give"
        if (steps := _steps_for_truncation(sums, rule, rarity)) > _MOST_STEPS:
            return (
                f"{policy} may truncate so many rewards of {shorten(law.text)} that a run would "
                f"still cost {steps:.0e} steps"
            )
    return None


class Leaps:
    """For each arm, its `LAW` record and its leap functions, with the tables they point to."""

    def __init__(
        self, laws: Sequence[Law], rule: CompiledIndex, rarity: float, arms: NDArray[Any]
    ) -> None:
        self._records, self._tables = np.zeros(len(laws), dtype=LAW), []
        arms["law"] = self._records.ctypes.data + LAW.itemsize * np.arange(len(laws))
        with_squares = isinstance(rule.policy.estimator, SampleVariance)
        arms["leap"] = (leap_variances if with_squares else leap_means).address
        for record, arm, law in zip(self._records, arms, laws, strict=True):
            sums = summable(law)
            assert sums is not None
            atoms = _atoms(sums, rule, rarity)
            table, atom_table = sums.table(), atoms.table() if atoms else np.empty(0)
            self._tables += [table, atom_table]
            record["mean"], record["variance"], record["tail_scale"] = sums.sub_gamma()
            record["shortest"], record["is_normal"] = 2 + 4 * sums.draws, sums.is_normal
            record["table"], record["rows"] = table.ctypes.data, len(table)
            record["atom_table"], record["atoms"] = atom_table.ctypes.data, len(atom_table)
            arm["size"] = sums.largest_size(rarity)
            if with_squares:
                record["square_variance"], record["square_scale"] = sums.sub_gamma_of_squares()
            elif isinstance(rule.policy.estimator, TruncatedMean):
                if atoms:
                    arm["truncating_leap"] = leap_atoms.address
                    record["common_atoms"] = 1 + sum(b.weight > 0.01 for b in atoms.branches)
                elif sides := _sides(sums):
                    arm["truncating_leap"] = leap_terms.address
                    record["upward"], record["downward"] = sides


def _is_finite(sums: Summable) -> bool:
    return len(sums.branches) <= _MOST_ATOMS and not any(b.terms for b in sums.branches)


def _sides(sums: Summable) -> tuple[float, float] | None:
    """If the law is a constant plus normal and gamma terms, how many reach up and down."""
    terms = sums.branches[0].terms
    if len(sums.branches) > 1 or not terms or {t.kind for t in terms} - {NORMAL, GAMMA}:
        return None
    up, down = (sum(t.kind == NORMAL or sign * t.scale > 0 for t in terms) for sign in (1, -1))
    return max(up, 1), max(down, 1)


def _steps_for_truncation(sums: Summable, rule: CompiledIndex, rarity: float) -> float:
    """About how much stepping, or work as dear, truncation forces on a run."""
    estimator = rule.policy.estimator
    if not isinstance(estimator, TruncatedMean) or _atoms(sums, rule, rarity):
        return 0.0
    starts, levels, _ = estimator.eras(rule.horizon, rule.constants)
    stepped = (levels < sums.largest_size(rarity)).astype(np.float64)
    if sides := _sides(sums):
        chances, (branch,) = np.zeros(len(levels)), sums.branches
        for term in branch.terms:
            cut = uncompiled(cut_for)
            cuts = np.array([cut(x, branch.shift, term.kind, term.scale, sides) for x in levels])
            normal = term.kind == NORMAL
            chances += erfc(cuts / math.sqrt(2)) if normal else gammaincc(term.shape, cuts)
        stepped *= np.minimum(1, chances / COMMONEST_SUSPECT)
    return float(np.diff(starts, append=rule.horizon) @ stepped)


def _atoms(sums: Summable, rule: CompiledIndex, rarity: float) -> Summable | None:
    """The law as a few atoms, if it is one and the estimator can take them by the count. A
    Poisson law loses only the tail that `rarity` allows for.
    """
    estimator = rule.policy.estimator
    by_size = isinstance(estimator, TruncatedMean) and estimator.ignores_order
    if not (by_size or isinstance(estimator, SampleVariance)):
        return None
    atoms: list[Branch] = []
    for branch in sums.branches:
        if not branch.terms:
            atoms.append(branch)
            continue
        term, *others = branch.terms
        last = term.shape + math.sqrt(2 * term.shape * rarity) + rarity / 3
        if others or term.kind != POISSON or last > _MOST_ATOMS:
            return None
        counts = np.arange(math.ceil(last) + 1)
        masses = np.exp(counts * math.log(term.shape) - term.shape - gammaln(counts + 1))
        values = branch.shift + term.scale * counts
        atoms += [Branch(branch.weight * p, x) for p, x in zip(masses, values, strict=True) if p]
    return Summable(tuple(atoms)) if len(atoms) <= _MOST_ATOMS else None
