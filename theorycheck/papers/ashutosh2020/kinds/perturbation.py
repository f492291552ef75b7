"""Claims that a law can be given a far higher mean, inside its class and at almost no cost."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import Context
from theorycheck.claims.evidence import Cell, Evidence, Outcome, Table
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.parser import parse_term
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.classes import LawClass, read_class
from theorycheck.laws.parameters import exact_number
from theorycheck.laws.reading import read_law
from theorycheck.numerics.figures import as_ball, sign

_HEADINGS = ("law", "perturbed law", "its mean", "relative entropy is at most", "in the class")


@dataclass(frozen=True, kw_only=True)
class PerturbationClaim(Claim):
    """Moving a `share` of the mass to a long interval on the right gives a law of the class, with
    a mean of at least `mean`, and at most `divergence` away in relative entropy.

    It is refuted only if the class has no such law, wherever that share is put.
    """

    law_class: str
    laws: Sequence[str]
    share: str
    mean: str
    divergence: str

    def check(self, context: Context) -> Outcome:
        law_class = read_class(self.law_class)
        share, mean, allowed = (
            exact_number(parse_term(text)) for text in (self.share, self.mean, self.divergence)
        )
        # The new law is at least 1 - share times the old one, so this bounds the log-ratio.
        cost = -as_ball(1 - share).log()
        rows: list[list[Cell]] = []
        shown = cost <= as_ball(allowed)
        for law in map(read_law, self.laws):
            perturbed = self._perturbed(law, share, mean)
            before, after = law_class.membership(law), law_class.membership(perturbed)
            if before.answer == "yes" and _leaves(law_class, law, share, mean):
                summary = (
                    f"`{perturbed.text}` is not in `{law_class.text}`: {after.reason}. Nor is any "
                    "other mixture with that share and so high a mean."
                )
                evidence = Evidence(summary, witness={"law": perturbed.text})
                return Outcome(Verdict.REFUTED, evidence, ("SymPy",))
            shown &= before.answer == after.answer == "yes" and bool(perturbed.mean >= mean)
            texts = [f"`{law.text}`", f"`{perturbed.text}`"]
            rows.append([*texts, to_float(perturbed.mean), float(cost.upper()), after.reason])
        tables = [Table("The perturbed laws", _HEADINGS, rows)]
        if not shown:
            summary = "The class, the mean or the relative entropy of a law could not be confirmed."
            return Outcome(Verdict.UNDECIDED, Evidence(summary, tables=tables))
        summary = "Each perturbed law is in the class, has the mean, and is near enough."
        return Outcome(Verdict.PROVED, Evidence(summary, tables=tables), ("SymPy", "Arb"))

    def formal(self) -> Sequence[str]:
        return [
            f"for {', '.join(f'`{law}`' for law in self.laws)}",
            f"moving a share `{self.share}` of the mass gives a mean of at least `{self.mean}`",
            f"at a relative entropy of at most `{self.divergence}`",
            f"and a law in `{self.law_class}`",
        ]

    def _perturbed(self, law: Law, share: sympy.Expr, mean: sympy.Expr) -> Law:
        end = law.tails.right.end
        start = sympy.ceiling(end if end.is_finite else law.mean)
        stop = start + sympy.ceiling(2 * abs(mean - law.mean) / share) + 1
        weights = f"[1 - ({self.share}), {self.share}]"
        return read_law(f"mixture([{law.text}, uniform({start}, {stop})], {weights})")


def _leaves(law_class: LawClass, law: Law, share: sympy.Expr, mean: sympy.Expr) -> bool:
    """By Jensen's inequality, the share does least harm as one atom that just gives the mean."""
    rise = (mean - law.mean) / share
    atom = law.mean + rise
    match law_class.name, law_class.parameters:
        case "bounded" | "semibounded" | "support", (*_, top):
            excess = atom - top
        case "variance" | "subgaussian" as name, (limit,):
            most = limit if name == "variance" else limit**2
            excess = (1 - share) * (law.variance + share * rise**2) - most
        case "moment", (power, limit) if power >= 1 and sign(atom) == 1:
            excess = share * atom**power - limit
        case _:
            return False
    return sign(rise) == sign(excess) == 1
