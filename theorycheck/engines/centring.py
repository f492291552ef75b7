"""Moving a game to 0, exactly, where its rewards lie far out and the policy cannot tell."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy

from theorycheck.engines.arms import best_of, gaps_of, size_of, spreads_of
from theorycheck.formulas.symbolic import to_sympy
from theorycheck.formulas.tree import Variable
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import shifted
from theorycheck.numerics.figures import exactly
from theorycheck.policies.base import IndexPolicy

_FAR = 100
"""Rewards are far out at this many times the differences between them."""


@dataclass(frozen=True)
class Centred:
    arms: tuple[Law, ...]
    origin: float


def centred(arms: Sequence[Law], policy: IndexPolicy) -> Centred | None:
    """None if the arms are best played as they are. Under a policy that a shift would change,
    only terms that cancel within one law are gathered.
    """
    best = best_of(arms)

    def is_far(law: Law, gap: float) -> bool:
        near = max(size_of(best), size_of(law)) / _FAR
        return law is not best and gap < near and _width(best) < near and _width(law) < near

    if not any(map(is_far, arms, gaps_of(arms))):
        return None
    origin = exactly(best.mean) if ignores_shifts(policy) else sympy.S.Zero
    return Centred(tuple(shifted(law, -origin) for law in arms), to_float(origin))


def ignores_shifts(policy: IndexPolicy) -> bool:
    """Whether adding one number to all rewards adds one number to all indices."""
    locations = policy.estimator.locations
    if locations is None or policy.rewards_within is not None:
        return False
    index, shift = to_sympy(policy.index), sympy.Dummy(real=True)
    symbols = {name: to_sympy(Variable(name)) for name in ("u", *policy.estimator.statistics)}
    moved = index.subs({symbols[name]: symbols[name] + shift for name in locations})
    return not sympy.expand(moved - index).free_symbols & set(symbols.values())


def _width(law: Law) -> float:
    spread = float(spreads_of([shifted(law, -exactly(law.mean))])[0])
    # A coin that nearly always falls one way has no spread in its middle.
    return spread or (to_float(sympy.sqrt(law.variance)) if law.variance.is_finite else 0.0)
