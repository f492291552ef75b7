"""One law, target and class, with KL-inf enclosed, and relations judged on it in balls."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import sympy
from flint import arb, ctx

from theorycheck.claims.context import Context
from theorycheck.divergence.infimum import kl_inf
from theorycheck.divergence.result import KlInf
from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.scopes import subtrees
from theorycheck.formulas.symbolic import to_sympy
from theorycheck.formulas.tree import Binary, Formula, Relation, Variable, variables
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.classes import LawClass
from theorycheck.laws.finite import Finite
from theorycheck.numerics.figures import BITS, enclose, sign

Standing = Literal["fails", "open", "agrees", "holds"]
STANDINGS: tuple[Standing, ...] = ("fails", "open", "agrees", "holds")
"""From worst to best. Two sides agree if their enclosures overlap and both are narrow."""

NARROW = 1e-3
_LEAST_SHARE = 10 * NARROW
KLINF = Variable("klinf")
_SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


def figures_of(law: Law) -> dict[str, sympy.Expr]:
    """The names by which a formula speaks of a law."""
    return {
        "mean": law.mean,
        "variance": law.variance,
        "sd": sympy.sqrt(law.variance),
        "kurtosis": law.kurtosis,
    }


def shared_kl_inf(context: Context, law: Law, target: sympy.Expr, law_class: LawClass) -> KlInf:
    key = "klinf", law.text, target, law_class.name, law_class.parameters
    return context.shared(key, lambda: kl_inf(law, target, law_class))


def holds_exactly(link: Relation, figures: Mapping[str, sympy.Expr]) -> bool:
    # SymPy would cancel a part that is undefined.
    if not all(to_sympy(part, figures).is_extended_real for part in subtrees([link])):
        return False
    difference = to_sympy(link.left, figures) - to_sympy(link.right, figures)
    return bool(difference.is_extended_real) and sign(difference) in _SIGNS[link.operator]


@dataclass(frozen=True)
class KlInfCase:
    law: Law
    law_class: LawClass
    figures: Mapping[str, sympy.Expr]
    """Exact: the law's own, the grid's, `gap` and `target`."""
    found: KlInf
    built: Mapping[str, arb]
    """The figures of a construction, if the claim has one."""

    @property
    def is_certain(self) -> bool:
        return self.found.certified and (not self.built or isinstance(self.law, Finite))

    @property
    def is_trivial(self) -> bool:
        return bool(self.figures["gap"].is_nonpositive) or self.found.lower == math.inf

    @property
    def name(self) -> str:
        gap = to_float(self.figures["gap"])
        return f"`{self.law.text}` in `{self.law_class.text}` at a gap of {gap:.6g}"

    def ends(self, side: Formula) -> tuple[arb, arb]:
        """Exact numbers between which a formula lies; NaN if it may be undefined."""
        with ctx.workprec(BITS):
            if side == KLINF:
                return arb(self.found.lower), arb(self.found.upper)
            balls = {name: self._ball(name) for name in variables(side)}
            value = to_ball(side, balls)
            return (value.lower(), value.upper()) if value.is_finite() else (arb.nan(), arb.nan())

    def number(self, side: Formula) -> float | None:
        """For display."""
        low, high = map(float, self.ends(side))
        middle = self.found.value if side == KLINF else (low + high) / 2
        return None if math.isnan(middle) else middle

    def judge(self, link: Relation) -> Standing:
        (left_low, left_high), (right_low, right_high) = self.ends(link.left), self.ends(link.right)
        impossible = {
            -1: left_low >= right_high,
            0: left_low > right_high or left_high < right_low,
            1: left_high <= right_low,
        }
        possible = {side for side, ruled_out in impossible.items() if not ruled_out}
        if possible <= set(_SIGNS[link.operator]):
            return "holds"
        if possible.isdisjoint(_SIGNS[link.operator]):
            return "fails"
        spread = (left_high - left_low) + (right_high - right_low)
        close = spread.is_finite() and spread <= NARROW * abs(left_low)
        telling = close and 0 in _SIGNS[link.operator] and self._would_tell(link, spread)
        return "agrees" if telling else "open"

    def _would_tell(self, link: Relation, spread: arb) -> bool:
        """Whether halving an enclosed figure parts the sides by far more than their `spread`.

        A large term that both sides share makes any spread look narrow.
        """
        if not (enclosed := variables(link) - self.figures.keys()):
            return holds_exactly(link, self.figures)
        difference = Binary("-", link.left, link.right)
        with ctx.workprec(BITS):
            balls = {name: self._ball(name) for name in variables(link)}
            halved = (to_ball(difference, balls | {name: balls[name] / 2}) for name in enclosed)
            return any(abs(moved) * _LEAST_SHARE > spread for moved in halved)

    def _ball(self, name: str) -> arb:
        if name == KLINF.name:
            return arb(self.found.lower).union(arb(self.found.upper))
        if name in self.built:
            return self.built[name]
        figure = self.figures[name]
        return enclose(figure) if figure.is_finite else arb.nan()
