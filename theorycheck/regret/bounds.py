"""A bound on regret, and what it comes to on one instance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import sympy
from flint import arb, ctx

from theorycheck.core.errors import InputError, shorten
from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.printing import text_of, tidied
from theorycheck.formulas.tree import (
    Binary,
    Formula,
    Relation,
    Variable,
    number,
    substitute,
    variables,
)
from theorycheck.laws.base import Law
from theorycheck.laws.law_class import UnmetError
from theorycheck.numerics.decimals import decimal_above
from theorycheck.numerics.figures import as_formula
from theorycheck.policies.base import Policy
from theorycheck.regret.asymptotics import first_round_from_which, holds_in_late_rounds
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.hypotheses import Assumption, meet

_FIGURES = ("gap", "variance", "kurtosis")
_PRECISIONS, _ENOUGH_BITS = (128, 1024, 16_384), 60


@dataclass(frozen=True)
class AppliedBound:
    total: Formula | None
    """In n. None if an assumption is not met."""
    start: int | None = None
    """The first round past every threshold. None if that is not known."""
    reason: str = ""
    """Why `total` or `start` is None."""
    constants: Mapping[str, Formula] = field(default_factory=dict)
    thresholds: Mapping[str, int] = field(default_factory=dict)
    ever_applies: bool = False
    """Whether every threshold is proved to exist, even if it is too late to compute."""
    same_for_all_arms: bool = False
    """Whether each arm's term uses no figure of that arm, as if it were meant for all at once."""

    def at(self, rounds: int) -> arb:
        """Not finite where the bound is undefined."""
        for bits in _PRECISIONS:  # more, where terms cancel
            with ctx.workprec(bits):
                value = arb.nan() if self.total is None else to_ball(self.total, {"n": arb(rounds)})
            if self.total is None or value.rel_accuracy_bits() > _ENOUGH_BITS:
                break
        return value


@dataclass(frozen=True)
class RegretBound:
    """Its formulas may use k, the policy's arguments and the assumptions' constants; `per_arm`
    and `thresholds` may also use a suboptimal arm's gap, variance and kurtosis.
    """

    per_arm: Formula
    """In the horizon n. A function of the round, such as f, is taken at n."""
    assumes: Sequence[Assumption] = ()
    thresholds: Mapping[str, Sequence[Relation]] = field(default_factory=dict)
    """Each is the first round from which its relations in t hold, and may use those before it."""
    constants: Mapping[str, Formula] = field(default_factory=dict)
    """Values that take the place of those that an assumption would choose."""

    def on(self, bandit: Bandit, policy: Policy) -> AppliedBound:
        same = not variables(self.per_arm) & {*_FIGURES}
        return replace(self._applied(bandit, policy), same_for_all_arms=same)

    def _applied(self, bandit: Bandit, policy: Policy) -> AppliedBound:
        known = {"k": number(len(bandit.arms)), **policy.arguments, **self.constants}
        constants: dict[str, Formula] = {}
        try:
            for assumption in self.assumes:
                constants |= meet(_filled(assumption, constants | known), bandit, known)
            known = constants | known
            terms = [self._term(arm, gap, known) for arm, gap in bandit.suboptimal]
        except UnmetError as unmet:
            return AppliedBound(None, reason=str(unmet))
        total = reduce(lambda a, b: Binary("+", a, b), terms) if terms else number(0)
        rounds: dict[str, int] = {}
        too_late: list[str] = []
        for name, conditions in self.thresholds.items():
            values = known | {earlier: _short(value) for earlier, value in rounds.items()}
            filled = [
                _relation(condition, values | _figures(arm, gap, variables(condition)))
                for condition in conditions
                for arm, gap in bandit.suboptimal
            ]
            firsts = [None] if too_late else list(map(first_round_from_which, filled))
            if None not in firsts:
                rounds[name] = max(filter(None, firsts), default=1)
            elif all(holds_in_late_rounds(condition, tuple(too_late)) for condition in filled):
                too_late.append(name)
            else:
                reason = f"the threshold `{name}` is not shown to exist"
                return AppliedBound(total, None, reason, constants, rounds)
        if too_late:
            reason = f"the threshold `{too_late[0]}` is too late to compute"
            return AppliedBound(total, None, reason, constants, rounds, ever_applies=True)
        start = max(rounds.values(), default=0) + 1
        return AppliedBound(total, start, "", constants, rounds, ever_applies=True)

    def _term(self, arm: Law, gap: sympy.Expr, known: Mapping[str, Formula]) -> Formula:
        term = substitute(self.per_arm, {**known, **_figures(arm, gap, variables(self.per_arm))})
        term = substitute(term, {"t": Variable("n")})
        if unknown := sorted(variables(term) - {"n"}):
            raise InputError(
                f"the bound {shorten(text_of(self.per_arm))} uses {shorten(unknown[0])}",
                fix=f"define it, or use only {', '.join(['n', *_FIGURES, *known])}",
            )
        return tidied(term)


def _figures(arm: Law, gap: sympy.Expr, used: frozenset[str]) -> dict[str, Formula]:
    figures = {name: gap if name == "gap" else getattr(arm, name) for name in used & {*_FIGURES}}
    for name, figure in figures.items():
        if not figure.is_finite:
            raise UnmetError(f"`{arm.text}` has no finite {name}")
    return {name: as_formula(figure) for name, figure in figures.items()}


def _short(round_: int) -> Formula:
    return number(round_) if round_ < 10**15 else decimal_above(arb(round_))


def _relation(link: Relation, values: Mapping[str, Formula]) -> Relation:
    return Relation(substitute(link.left, values), link.operator, substitute(link.right, values))


def _filled(assumption: Assumption, values: Mapping[str, Formula]) -> Assumption:
    if isinstance(assumption, Relation):
        return _relation(assumption, values)
    # A bare name is a class, even if a constant shares it.
    return assumption if isinstance(assumption, Variable) else substitute(assumption, values)
