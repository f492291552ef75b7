"""KL-inf: the least KL(law, other) over the laws of a class whose mean is above a target."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import sympy
from flint import arb, ctx

from theorycheck.core.errors import InputError, shorten
from theorycheck.divergence.certificates import rounded_down, rounded_up
from theorycheck.divergence.mixing import fair_coin, free, light_tailed
from theorycheck.divergence.nonparametric import exact_law, law_text, nonparametric
from theorycheck.divergence.parametric import parametric
from theorycheck.divergence.result import KlInf, Witness
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.classes import LawClass
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.from_scipy import ScipyLaw
from theorycheck.laws.law_class import Constraint
from theorycheck.numerics.figures import BITS, enclose, exactly, sign

_MOST_EXACT_SAMPLES = 5000


def kl_inf(law: Law, target: sympy.Expr, law_class: LawClass) -> KlInf:
    """Raises InputError if the law is outside the class, or has no mean."""
    if law.mean is sympy.nan:
        raise InputError(f"{shorten(law.text)} has no mean", "give a law with lighter tails")
    member = law_class.membership(law)
    if isinstance(law, Sample) and len(law.values) <= _MOST_EXACT_SAMPLES and member.answer != "no":
        law = exact_law(law, law_class)
        member = law_class.membership(law)
    if member.answer == "no":
        raise InputError(
            f"{shorten(law.text)} is outside {shorten(law_class)}: {member.reason}",
            fix="give a class that holds the law",
        )
    found = _of_member(law, target, law_class)
    if member.answer == "unknown":
        method = f"{found.method}; the law may be outside the class: {member.reason}"
        return replace(found, certified=False, method=method)
    return replace(found, certified=False) if isinstance(law, Sample | ScipyLaw) else found


def _of_member(law: Law, target: sympy.Expr, law_class: LawClass) -> KlInf:
    mean, constraint, parameters = exactly(law.mean), law_class.constraint, law_class.parameters
    gap, room = sign(target - mean), sign(law_class.largest_mean - target)
    if gap is None or room is None:
        raise InputError(
            "the target is too close to tell from the mean, or from the class's largest mean",
            fix="write it in the same form as that figure, or move it",
        )
    if gap <= 0:
        return KlInf(0.0, 0.0, 0.0, True, Witness(law_text(law)), "the mean is high enough already")
    if room <= 0:
        method = "no law of the class has a mean above the target"
        return KlInf(math.inf, math.inf, math.inf, True, None, method)
    if constraint is None:
        raise InputError(f"no method finds KL-inf over {shorten(law_class)}", "use another class")
    if constraint is Constraint.FAMILY:
        return parametric(law, target, law_class, mean)
    if constraint is Constraint.NOTHING or (constraint is Constraint.MOMENT and parameters[0] < 1):
        if mean.is_infinite:
            raise InputError(f"{shorten(law.text)} has no finite mean", "give it a lighter tail")
        return free(law, target, law_class, mean)
    if constraint is Constraint.GENERATING_FUNCTION:
        return light_tailed(law, target, law_class, mean)
    if constraint is Constraint.KURTOSIS and parameters[0] == 1 and isinstance(law, Finite):
        return fair_coin(law, target)
    return nonparametric(law, target, law_class)


@dataclass(frozen=True)
class RegretFloor:
    """No consistent policy has liminf regret/log(n) below `value`, which is in [lower, upper]."""

    value: float
    lower: float
    upper: float
    certified: bool
    gaps: tuple[float, ...]
    divergences: tuple[KlInf, ...]
    """Each arm's KL-inf at the best mean; 0 for a best arm."""


def regret_floor(arms: Sequence[Law], law_class: LawClass) -> RegretFloor:
    """The sum of gap/KL-inf over the suboptimal arms (Burnetas and Katehakis 1996)."""
    if stray := next((arm for arm in arms if not arm.mean.is_finite), None):
        raise InputError(f"{shorten(stray.text)} has no finite mean", "give arms that have one")
    means = [exactly(arm.mean) for arm in arms]
    best = max(means)
    divergences = tuple(kl_inf(arm, best, law_class) for arm in arms)
    gaps = tuple(to_float(best - mean) for mean in means)

    pairs = zip(means, divergences, strict=True)
    worse = [(enclose(best - mean), found) for mean, found in pairs if sign(best - mean)]

    def total(end: str, rounded: Callable[[arb], float]) -> float:
        """In balls, since a gap can be too small for a float."""
        costs = [(gap, getattr(found, end)) for gap, found in worse]
        if not all(cost for _, cost in costs):
            return math.inf
        with ctx.workprec(BITS):
            return rounded(sum((gap / cost for gap, cost in costs if cost < math.inf), arb(0)))

    lower, upper = total("upper", rounded_down), total("lower", rounded_up)
    certified = all(found.certified for found in divergences)
    return RegretFloor(total("value", float), lower, upper, certified, gaps, divergences)
