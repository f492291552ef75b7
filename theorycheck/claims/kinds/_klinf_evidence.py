"""Tables, plots and witnesses from the cases of a claim about KL-inf."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Cell, Evidence, Outcome, Table
from theorycheck.claims.keys import FormulaText
from theorycheck.claims.kinds._klinf_cases import KLINF, NARROW, KlInfCase, Standing
from theorycheck.core.plots import Heatmap, Plot, Series
from theorycheck.core.verdicts import Verdict
from theorycheck.divergence.atoms import exact_text
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.symbolic import to_sympy
from theorycheck.formulas.tree import Formula, Relation, Variable, variables
from theorycheck.laws.base import to_float
from theorycheck.laws.law_class import Constraint


@dataclass(frozen=True)
class Chart:
    """A formula against `x`: a curve for each law and class, or a heat map over `y` too."""

    title: str
    value: FormulaText
    x: FormulaText
    y: FormulaText = ""

    def draw(self, cases: Sequence[KlInfCase], definitions: Definitions) -> Plot | Heatmap:
        value, x = definitions.formula(self.value), definitions.formula(self.x)
        if self.y:
            y = definitions.formula(self.y)
            cells = {(_at(case, x), _at(case, y)): case.number(value) for case in cases}
            columns, rows = (sorted({cell[axis] for cell in cells}) for axis in (0, 1))
            values = [[cells.get((column, row)) for column in columns] for row in rows]
            return Heatmap(self.title, self.x, self.y, self.value, columns, rows, values, True)
        curves = defaultdict[str, list[KlInfCase]](list)
        for case in cases:
            curves[f"{case.law.text} in {case.law_class.text}"].append(case)
        series = [
            Series(label, [_at(case, x) for case in curve], [case.number(value) for case in curve])
            for label, curve in curves.items()
        ]
        return Plot(self.title, self.x, self.value, series, log_x=True)


def survey(
    judged: Sequence[tuple[KlInfCase, Standing]], links: Sequence[Relation], bound: Relation
) -> Evidence:
    """The evidence if no case fails. The slack reported is that of `bound`."""
    cases = [case for case, _ in judged]
    sides = dict.fromkeys([KLINF, *(side for link in links for side in (link.left, link.right))])
    shown = [side for side in sides if variables(side) and side != Variable("gap")]
    headings = ["law", "class", "gap", *(f"`{text_of(side)}`" for side in shown), "certified"]
    rows: list[list[Cell]] = [
        [
            f"`{case.law.text}`",
            f"`{case.law_class.text}`",
            to_float(case.figures["gap"]),
            *map(case.number, shown),
            "yes" if case.is_certain else "no",
        ]
        for case in cases
    ]
    certain = sum(case.is_certain for case in cases)
    summary = f"It holds in every case tested: {len(cases)}, of which {certain} certified."
    if close := sum(standing == "agrees" for _, standing in judged):
        summary += f" In {close}, the two sides agree as closely as KL-inf is known."
    figures: dict[str, Cell] = {"cases": len(cases), "certified": certain}
    if ratios := [ratio for case in cases if (ratio := _slack(case, bound))]:
        figures |= {"slack": min(ratios), "greatest_slack": max(ratios)}
    blind_spot = (
        "Only the cases listed were tested. Nothing is random; a violation smaller than the "
        f"enclosure of KL-inf, at most {NARROW:.1%} of a side, would not be seen."
    )
    table = Table("Every case", headings, rows)
    return Evidence(summary, figures=figures, tables=[table], blind_spot=blind_spot)


def refutation(case: KlInfCase, link: Relation) -> Outcome:
    found = case.found
    witness = {
        "law": case.law.text,
        "class": case.law_class.text,
        "target": exact_text(case.figures["target"]),
    }
    if found.witness and found.witness.law:
        witness["alternative"] = found.witness.law
    left, right = (f"{case.number(side):.8g}" for side in (link.left, link.right))
    summary = f"For {case.name}, `{text_of(link)}` is false: its sides are {left} and {right}."
    figures = {"lower": found.lower, "upper": found.upper}
    return Outcome(Verdict.REFUTED, Evidence(summary, (), witness, figures), trusts_of([case]))


def trusts_of(cases: Sequence[KlInfCase]) -> list[str]:
    trusts = ["Arb", "SymPy"]
    if not all(case.is_certain for case in cases):
        trusts.append("quadrature")
    if any(case.law_class.constraint is Constraint.GENERATING_FUNCTION for case in cases):
        trusts += ["the Donsker-Varadhan formula", "the lemmas of Hoeffding, and Kearns and Saul"]
    return trusts


def _at(case: KlInfCase, axis: Formula) -> float:
    return to_float(to_sympy(axis, case.figures))


def _slack(case: KlInfCase, link: Relation) -> float | None:
    """How many times the larger side of an inequality is the smaller."""
    sides = case.number(link.left), case.number(link.right)
    small, large = sides if link.operator[0] == "<" else sides[::-1]
    if link.operator[0] in "<>" and small and large and small > 0:
        return float(f"{large / small:.6g}")
    return None
