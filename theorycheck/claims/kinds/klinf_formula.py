"""Claims about KL-inf that the prover decides for all values at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Evidence, Outcome, trusted, undecided
from theorycheck.claims.faults import FaultError
from theorycheck.claims.kinds._algebra import AlgebraicClaim, outcome_of
from theorycheck.claims.statements import Statement, resolved
from theorycheck.core.errors import shorten
from theorycheck.core.verdicts import Verdict
from theorycheck.divergence.parametric import GAP, MEAN, SD, closed_form
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import formula
from theorycheck.formulas.scopes import names_of
from theorycheck.formulas.symbolic import from_sympy, to_sympy
from theorycheck.formulas.tree import Formula
from theorycheck.laws.classes import LawClass, read_class
from theorycheck.prover.deciding import decide

PARAMETERS = ("mean", "sd", "gap")
_SHAPES = {
    "bernoulli": {"skewness": "(1 - 2*mean)/sd", "kurtosis": "1/(mean*(1 - mean)) - 3"},
    "normal": {"skewness": "0", "kurtosis": "3"},
    "uniform": {"skewness": "0", "kurtosis": "9/5"},
}
KLINF_FIGURES = ("klinf", "target", "variance", "skewness", "kurtosis", *PARAMETERS)


@dataclass(frozen=True, kw_only=True)
class ClosedFormClaim(AlgebraicClaim):
    """A relation in `klinf`, `gap`, `target` and the figures of any law of a parametric class.

    To use other parameters, define `mean`, `sd` or `gap` in `where`.
    """

    law_class: str
    """bernoulli, normal, uniform or normal(s). With normal(1), a relation in both `klinf` and `sd`
    is about any known sd.
    """
    relation: str

    def check(self, context: Context) -> Outcome:
        statement, form = self.statement(), closed_form(self._class)
        value = text_of(self._figures()["klinf"])
        decision = decide(
            statement.links, statement.given, integers=statement.integers, timeout=self.timeout
        )
        outcome = outcome_of(decision)
        best = ", ".join(text_of(from_sympy(parameter)) for parameter in form.parameters)
        derived = (
            f"Over the family, KL from the densities is least at `{form.family}({best})`, "
            f"so `klinf == {value}`."
        )
        evidence = replace(outcome.evidence, steps=[derived, *outcome.evidence.steps])
        trusts = trusted(["SymPy"], outcome.trusts)
        return statement.listed_in(Outcome(outcome.verdict, evidence, trusts))

    def statement(self) -> Statement:
        parameters = {name: text for name, text in self.where.items() if name in PARAMETERS}
        definitions = Definitions(self.where, self._figures())
        scope = definitions.scope(figures=[n for n in KLINF_FIGURES if n not in parameters])
        is_bernoulli = self._class.name == "bernoulli"
        domain = ["gap > 0", *(["0 < mean", "mean + gap < 1"] if is_bernoulli else ["sd > 0"])]
        links = definitions.relations(self.relation)
        given = definitions.relations(*self.given, *domain)
        return resolved(definitions, scope, links, given, self.integers)

    @property
    def _class(self) -> LawClass:
        if (law_class := read_class(self.law_class)).name not in _SHAPES:
            cause = f"KL-inf over {shorten(law_class)} has no closed form"
            raise FaultError(("law_class",), cause, "give laws and gaps, to test it on a grid")
        return law_class

    def _figures(self) -> dict[str, Formula]:
        law_class = self._class
        fixed = Definitions(self._fixed_sd(law_class) | dict(self.where))
        own = {name: fixed.term(name) for name in PARAMETERS}
        named = {figure: to_sympy(own[figure.name]) for figure in (MEAN, SD, GAP)}
        texts = {"target": "mean + gap", "variance": "sd^2", **_SHAPES[law_class.name]}
        return {
            "klinf": from_sympy(closed_form(law_class).value.subs(named, simultaneous=True)),
            **({} if own["sd"] == formula("sd") else {"sd": own["sd"]}),
            **{name: formula(text, **own) for name, text in texts.items()},
        }

    def formal(self) -> Sequence[str]:
        law_class = read_class(self.law_class)
        name = f"`{law_class.text}`"
        if law_class.name == "bernoulli":
            name += " with a `mean` above 0,"
        elif law_class.parameters and not self._fixed_sd(law_class):
            name = "`normal` with a known `sd`"
        scope = f"for every law of the class {name} and every `gap` within reach"
        return [f"`{self.relation}`", scope, *self.setting(self.relation)]

    def _fixed_sd(self, law_class: LawClass) -> dict[str, str]:
        """The definition of `sd`, where the class leaves it no freedom."""
        if "sd" in self.where:
            return {}
        if law_class.name == "bernoulli":
            mean = text_of(self.definitions.term("mean"))
            return {"sd": f"sqrt(({mean})*(1 - ({mean})))"}
        links = self.definitions.relations(self.relation, *self.given)
        for_any_sd = law_class.parameters == (1,) and {"sd", "klinf"} <= names_of(links)
        if law_class.name != "normal" or not law_class.parameters or for_any_sd:
            return {}
        return {"sd": text_of(from_sympy(law_class.parameters[0]))}


@dataclass(frozen=True, kw_only=True)
class SomeConstantClaim(AlgebraicClaim):
    """For some constant C > 0, KL-inf over `variance(1)` is always at least a formula in C and gap.

    No grid can refute that. The claim names, for each C, a gap and two laws on the same `values`,
    and is refuted if the prover shows that they break the bound whatever C is.
    """

    at_least: str
    gap: str
    values: Sequence[str]
    law: Sequence[str]
    """Probabilities, which may be written "0"."""
    alternative: Sequence[str]

    def check(self, context: Context) -> Outcome:
        if self.given or self.integers or "C" in self.where:
            return undecided("The laws must break the bound for every `C > 0`, with no hypothesis.")
        definitions = Definitions({"gap": self.gap, **self.where})
        pairs = [(p, q) for p, q in zip(self.law, self.alternative, strict=True) if p != "0"]
        kl = " + ".join(f"({p})*log(({p})/({q}))" for p, q in pairs)
        steps = []
        for chances in (self.law, self.alternative):
            steps += [f"{chance} >= 0" for chance in chances]
            steps.append(f"{self._moment(chances, 0)} == 1")
            steps.append(f"{self._moment(chances, 2)} - ({self._moment(chances, 1)})^2 <= 1")
        steps.append(f"{self._moment(self.alternative, 1)} > {self._moment(self.law, 1)} + gap")
        steps += ["gap > 0", f"{kl} < {self.at_least}"]
        decision = self.decide(definitions.relations(*steps), definitions.relations("C > 0"))
        if decision.verdict != Verdict.PROVED:
            return undecided("The laws given are not shown to break the bound for every `C`.")
        values = ", ".join(self.values)
        witness = {
            "gap": self.gap,
            **self.where,
            "law": f"discrete([{values}], [{', '.join(self.law)}])",
            "alternative": f"discrete([{values}], [{', '.join(self.alternative)}])",
        }
        summary = (
            f"Whatever `C` is, at a gap of `{self.gap}` a law of the class with a higher mean is "
            f"at a relative entropy below `{self.at_least}`."
        )
        lines = [f"For every `C > 0`, `{step}`." for step in steps]
        return Outcome(Verdict.REFUTED, Evidence(summary, lines, witness), decision.trusts)

    def formal(self) -> Sequence[str]:
        return [f"`klinf >= {self.at_least}`", "for some `C > 0`, in the class `variance(1)`"]

    def _moment(self, chances: Sequence[str], order: int) -> str:
        factors = (
            "*".join([f"({p})", *[f"({x})"] * order])
            for x, p in zip(self.values, chances, strict=True)
        )
        return " + ".join(factors)
