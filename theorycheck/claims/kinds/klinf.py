"""Claims that bound KL-inf, tested on a grid of laws, gaps and classes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import ClassVar, Literal

import sympy

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Outcome, undecided
from theorycheck.claims.faults import FaultError, under
from theorycheck.claims.keys import FormulaText, RelationText, TermText, require_known
from theorycheck.claims.kinds._klinf_cases import (
    STANDINGS,
    KlInfCase,
    Standing,
    figures_of,
    holds_exactly,
    shared_kl_inf,
)
from theorycheck.claims.kinds._klinf_evidence import Chart, refutation, survey, trusts_of
from theorycheck.claims.kinds.klinf_formula import KLINF_FIGURES
from theorycheck.core.errors import InputError
from theorycheck.core.verdicts import Verdict
from theorycheck.divergence.perturbations import with_outlier, with_tilt
from theorycheck.formulas.reading import checked
from theorycheck.formulas.scopes import Role
from theorycheck.formulas.symbolic import from_sympy, to_sympy
from theorycheck.formulas.tree import Call, Relation, substitute, variables
from theorycheck.laws.base import Law
from theorycheck.laws.classes import LawClass, class_of, read_class
from theorycheck.laws.reading import law_of
from theorycheck.probability.settings import listed

_LAW_NAMES = ("mean", "variance", "sd", "kurtosis")
_BUILT_NAMES = ("built_kl", "built_gap", "built_kurtosis")


@dataclass(frozen=True)
class Construction:
    """An explicit alternative law, whose figures are `built_kl`, `built_gap`, `built_kurtosis`."""

    kind: Literal["outlier", "tilt"]
    gap: FormulaText
    setting: FormulaText
    """The chance of the outlier, or the radius of the tilt."""


@dataclass(frozen=True, kw_only=True)
class KlInfClaim(Claim):
    """A relation in `klinf`, `gap`, `target`, `mean`, `variance`, `sd`, `kurtosis` and the names
    in `grid`. The gaps, targets, class and grid may use the law's figures, as in "sd/10" or
    "kurtosis(2*kurtosis)". Cases outside `given` or outside the class are left out.
    """

    FIGURES: ClassVar[Sequence[str]] = KLINF_FIGURES

    relation: RelationText
    laws: Sequence[TermText]
    law_class: TermText
    gaps: Sequence[FormulaText] = ()
    targets: Sequence[FormulaText] = ()
    grid: Mapping[str, Sequence[FormulaText]] = field(default_factory=dict)
    given: Sequence[RelationText] = ()
    where: Mapping[str, TermText] = field(default_factory=dict)
    also: Sequence[RelationText] = ()
    """Further relations that must hold in each case."""
    construction: Construction | None = None
    chart: Chart | None = None

    @property
    def verdict_if_true(self) -> Verdict:
        return Verdict.SUPPORTED

    def validate(self) -> None:
        definitions, names = Definitions(self.where), [*_LAW_NAMES, *self.grid]
        built = _BUILT_NAMES if self.construction else ()
        scope = definitions.scope(own=[*_LAW_NAMES, "gap", "target", "klinf", *built])
        for name in self.grid:
            with under("grid", name):
                scope.declare(name, Role.LISTED)
        if not (self.laws and (self.gaps or self.targets)):
            key = "gaps" if self.laws else "laws"
            raise FaultError((key,), "there is nothing to test", "give laws, and gaps or targets")
        for place, text in enumerate(self.laws):
            with under("laws", place):
                law_of(definitions.term(text))
        lists = {("gaps",): self.gaps, ("targets",): self.targets}
        for path, texts in (*lists.items(), *((("grid", n), row) for n, row in self.grid.items())):
            for place, text in enumerate(texts):
                with under(*path, place):
                    require_known(definitions.formula(text), names)
        names += ["gap", "target"]
        with under("law_class"):
            if isinstance(written := definitions.term(self.law_class), Call):
                require_known(written, names)
            if isinstance(written, Call) and variables(written):
                _require_class(written)
            else:
                class_of(written)
        found = [*names, "klinf", *built]
        relations = {"given": self.given, "relation": [self.relation], "also": self.also}
        for key, texts in relations.items():
            with under(key):
                for link in definitions.relations(*texts):
                    require_known(link, names if key == "given" else found)

    def formal(self) -> Sequence[str]:
        texts = [self.relation, *self.also]
        lists = {"the law": self.laws, "`gap`": self.gaps, "`target`": self.targets}
        lists |= {f"`{name}`": values for name, values in self.grid.items()}
        lines = [f"`{text}`" for text in texts] + [f"in the class `{self.law_class}`"]
        lines += [f"for {name} in {listed(values)}" for name, values in lists.items() if values]
        lines += [f"given {listed(self.given)}"] * bool(self.given)
        if built := self.construction:
            setting = "chance" if built.kind == "outlier" else "radius"
            lines.append(f"built: {built.kind}, gap `{built.gap}`, {setting} `{built.setting}`")
        texts += [*self.given, self.law_class, *(str(v) for row in lists.values() for v in row)]
        return [*lines, *Definitions(self.where).lines(texts)]

    def check(self, context: Context) -> Outcome:
        self.validate()
        definitions = Definitions(self.where)
        links = definitions.relations(self.relation, *self.also)
        judged: list[tuple[KlInfCase, Standing]] = []
        for case in self._cases(context):
            standing, link = min(((case.judge(link), link) for link in links), key=_rank)
            if standing == "fails" and case.is_certain:
                return refutation(case, link)
            judged.append((case, standing))
        if not judged:
            return undecided("No case is in the class and meets the hypotheses.")
        if all(link.operator != "==" for link in links) and all(c.is_trivial for c, _ in judged):
            return undecided(
                "Every target is at most the mean or out of the class's reach, so KL-inf is 0 or "
                "infinite, and no bound on it is tested."
            )
        evidence = survey(judged, links, definitions.relations(self.relation)[-1])
        if self.chart:
            cases = [case for case, _ in judged]
            evidence = replace(evidence, plots=[self.chart.draw(cases, definitions)])
        if doubtful := [case for case, standing in judged if standing in ("fails", "open")]:
            summary = (
                f"In {len(doubtful)} of {len(judged)} cases it neither holds nor fails for "
                f"certain, first for {doubtful[0].name}."
            )
            return Outcome(Verdict.UNDECIDED, replace(evidence, summary=summary, blind_spot=""))
        return Outcome(Verdict.SUPPORTED, evidence, trusts_of([case for case, _ in judged]))

    def _value(self, text: str, figures: Mapping[str, sympy.Expr]) -> sympy.Expr:
        return to_sympy(checked(Definitions(self.where).term(str(text)), figures), figures)

    def _settings(self, law: Law) -> Iterator[dict[str, sympy.Expr]]:
        for values in product(*self.grid.values()):
            figures = figures_of(law)
            for name, text in zip(self.grid, values, strict=True):
                figures[name] = self._value(text, figures)
            gaps = [self._value(text, figures) for text in self.gaps]
            gaps += [self._value(text, figures) - law.mean for text in self.targets]
            for gap in gaps:
                if gap.is_finite and all(figures[name].is_finite for name in self.grid):
                    yield figures | {"gap": gap, "target": law.mean + gap}

    def _cases(self, context: Context) -> Iterator[KlInfCase]:
        given = Definitions(self.where).relations(*self.given)
        written = Definitions(self.where).term(self.law_class)
        for law in map(law_of, map(Definitions(self.where).term, self.laws)):
            for figures in self._settings(law):
                used = {name: figures[name] for name in variables(written) & figures.keys()}
                if not all(holds_exactly(link, figures) for link in given) or not all(
                    figure.is_finite for figure in used.values()
                ):
                    continue
                law_class = class_of(
                    substitute(written, {n: from_sympy(v) for n, v in used.items()})
                )
                if law_class.membership(law).answer != "no":
                    yield self._case(context, law, law_class, figures)

    def _case(
        self, context: Context, law: Law, law_class: LawClass, figures: Mapping[str, sympy.Expr]
    ) -> KlInfCase:
        built = {}
        if recipe := self.construction:
            build = with_outlier if recipe.kind == "outlier" else with_tilt
            numbers = self._value(recipe.gap, figures), self._value(recipe.setting, figures)
            made = context.shared((recipe.kind, law.text, numbers), lambda: build(law, *numbers))
            built = {f"built_{name}": ball for name, ball in vars(made).items()}
        found = shared_kl_inf(context, law, figures["target"], law_class)
        return KlInfCase(law, law_class, figures, found, built)


def _rank(judgement: tuple[Standing, Relation]) -> int:
    return STANDINGS.index(judgement[0])


def _require_class(node: Call) -> None:
    """Its arguments have no values yet, so only its name can be wrong."""
    try:
        read_class(node.name)
    except InputError as error:
        if error.cause.startswith("there is no class"):
            raise
