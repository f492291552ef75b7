"""Claims about the least regret that a consistent policy can have on an instance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import sympy

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Cell, Evidence, Outcome, Table, undecided
from theorycheck.claims.kinds._klinf_cases import figures_of
from theorycheck.core.verdicts import Verdict
from theorycheck.divergence.infimum import RegretFloor, regret_floor
from theorycheck.formulas.reading import checked
from theorycheck.formulas.symbolic import to_sympy
from theorycheck.laws.base import Law
from theorycheck.laws.classes import class_of
from theorycheck.laws.reading import read_law
from theorycheck.numerics.figures import enclose, sign

_TRUSTS = ("Arb", "SymPy", "the lower bound of Burnetas and Katehakis 1996")


@dataclass(frozen=True, kw_only=True)
class RegretFloorClaim(Claim):
    """The sum of gap/KL-inf over the suboptimal arms is at least the sum of a formula in each
    arm's `gap`, `mean`, `variance`, `sd` and `kurtosis`.
    """

    instances: Sequence[Sequence[str]]
    law_class: str
    at_least: str
    where: Mapping[str, str] = field(default_factory=dict)

    @property
    def verdict_if_true(self) -> Verdict:
        return Verdict.SUPPORTED

    def formal(self) -> Sequence[str]:
        return [
            f"summed over the suboptimal arms, `gap/klinf >= {self.at_least}`",
            f"in the class `{self.law_class}`",
            *Definitions(self.where).lines([self.at_least, self.law_class]),
        ]

    def check(self, context: Context) -> Outcome:
        rows: list[list[Cell]] = []
        ratios, settled = [], True
        for texts in self.instances:
            arms, named = list(map(read_law, texts)), ", ".join(f"`{text}`" for text in texts)
            floor, bound = self._floor(context, arms), enclose(self._bound(arms))
            if floor.certified and bound > floor.upper:
                summary = f"On {named} the sum is {floor.value:.6g}, below {float(bound):.6g}."
                evidence = Evidence(summary, witness={"arms": "; ".join(texts)})
                return Outcome(Verdict.REFUTED, evidence, _TRUSTS)
            settled &= bool(bound <= floor.lower)
            ratios += [floor.value / float(bound)] if bound > 0 else []
            rows.append([named, floor.value, float(bound), "yes" if floor.certified else "no"])
        if not (settled and ratios):
            return undecided("On some instance the two sums cannot be told apart, or are 0.")
        headings = ["arms", "least regret per `log(n)`", "claimed", "certified"]
        evidence = Evidence(
            f"On all {len(rows)} instances the least regret is {min(ratios):.3g} to "
            f"{max(ratios):.3g} times the claimed figure.",
            figures={"slack": min(ratios)},
            tables=[Table("The sum of `gap/klinf`", headings, rows)],
            blind_spot="Only these instances were tested, and the limit in `n` is cited.",
        )
        return Outcome(Verdict.SUPPORTED, evidence, _TRUSTS)

    def _floor(self, context: Context, arms: list[Law]) -> RegretFloor:
        law_class = class_of(Definitions(self.where).term(self.law_class))
        key = "floor", law_class.text, *(arm.text for arm in arms)
        return context.shared(key, lambda: regret_floor(arms, law_class))

    def _bound(self, arms: list[Law]) -> sympy.Expr:
        best, term = max(arm.mean for arm in arms), Definitions(self.where).term(self.at_least)
        figures = [figures_of(arm) | {"gap": best - arm.mean} for arm in arms]
        return sympy.Add(*(to_sympy(checked(term, f), f) for f in figures if sign(f["gap"])))
