"""Claims about KL-inf that the prover decides for all values at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Outcome, trusted
from theorycheck.claims.faults import FaultError, under
from theorycheck.claims.keys import RelationText, TermText
from theorycheck.claims.kinds._algebra import AlgebraicClaim, Proposition, outcome_of, resolved
from theorycheck.core.errors import shorten
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import formula
from theorycheck.formulas.scopes import names_of
from theorycheck.formulas.symbolic import from_sympy, to_sympy
from theorycheck.formulas.tree import Formula
from theorycheck.laws.classes import LawClass, read_class
from theorycheck.laws.closed_forms import GAP, MEAN, SD
from theorycheck.prover.deciding import decide

PARAMETERS = ("mean", "sd", "gap")
_SHAPES = {
    "bernoulli": {"skewness": "(1 - 2*mean)/sd", "kurtosis": "1/(mean*(1 - mean)) - 3"},
    "normal": {"skewness": "0", "kurtosis": "3"},
    "uniform": {"skewness": "0", "kurtosis": "9/5"},
}
_SYMBOLS = {"mu": "mean", "p": "mean", "sigma": "sd", "Delta": "gap"}
_SYMBOLS |= {"mustar": "target", "q": "target", "dinf": "klinf", "Dinf": "klinf"}
KLINF_FIGURES = ("klinf", "target", "variance", "skewness", "kurtosis", *PARAMETERS)


@dataclass(frozen=True, kw_only=True)
class ClosedFormClaim(AlgebraicClaim):
    """A relation in `klinf`, `gap`, `target` and the figures of any law of a parametric class.

    A built-in claim may use other parameters, by defining `mean`, `sd` or `gap` in `where`.
    """

    FIGURES: ClassVar[Sequence[str]] = KLINF_FIGURES

    law_class: TermText
    """bernoulli, normal, uniform or normal(s). With normal(1), a relation in both `klinf` and `sd`
    is about any known sd.
    """
    relation: RelationText

    def check(self, context: Context) -> Outcome:
        proposition, form = self.proposition(), self._class.closed_form()
        value = text_of(self._figures()["klinf"])
        decision = decide(
            proposition.links,
            proposition.given,
            integers=proposition.integers,
            timeout=self.timeout,
        )
        outcome = outcome_of(decision)
        best = ", ".join(text_of(from_sympy(parameter)) for parameter in form.parameters)
        derived = (
            f"Over the family, KL from the densities is least at `{form.family}({best})`, "
            f"so `klinf == {value}`."
        )
        evidence = replace(outcome.evidence, steps=[derived, *outcome.evidence.steps])
        trusts = trusted(["SymPy"], outcome.trusts)
        return proposition.applied_to(Outcome(outcome.verdict, evidence, trusts))

    def proposition(self) -> Proposition:
        parameters = {name: text for name, text in self.where.items() if name in PARAMETERS}
        definitions = Definitions(self.where, self._figures())
        scope = definitions.scope(figures=[n for n in KLINF_FIGURES if n not in parameters])
        is_bernoulli = self._class.name == "bernoulli"
        domain = ["gap > 0", *(["0 < mean", "mean + gap < 1"] if is_bernoulli else ["sd > 0"])]
        links = definitions.relations(self.relation)
        given = definitions.relations(*self.given, *domain)
        return resolved(definitions, scope, links, given, self.integers, symbols=_SYMBOLS)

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
            "klinf": from_sympy(law_class.closed_form().value.subs(named, simultaneous=True)),
            **({} if own["sd"] == formula("sd") else {"sd": own["sd"]}),
            **{name: formula(text, **own) for name, text in texts.items()},
        }

    def validate(self) -> None:
        Definitions(self.where).scope(own=("klinf", *PARAMETERS))
        with under("law_class"):
            read_class(self.law_class)
        super().validate()

    def formal(self) -> Sequence[str]:
        law_class = read_class(self.law_class)
        name = f"`{law_class.text}`"
        if law_class.name == "bernoulli":
            name += " with a `mean` above 0,"
        elif law_class.parameters and not self._fixed_sd(law_class):
            name = "`normal` with a known `sd`"
        scope = f"for every law of the class {name} and every `gap` within reach"
        return [f"`{self.relation}`", scope, *self.setting(self.relation, *PARAMETERS)]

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
