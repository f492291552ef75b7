"""The event that an estimate is far from its target."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from theorycheck.claims.claim import Claim
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.faults import FaultError, under
from theorycheck.claims.keys import ChainText, TermText, ValueText
from theorycheck.core.errors import shorten
from theorycheck.core.verdicts import Verdict
from theorycheck.estimators.reading import read_estimator
from theorycheck.formulas.reading import checked
from theorycheck.formulas.scopes import Role
from theorycheck.formulas.tree import Formula, Relation, variables
from theorycheck.probability.populations import FIGURES
from theorycheck.probability.settings import Entry, listed
from theorycheck.probability.tail_bounds import DRAW, Deviation, Hypotheses, in_figures, read_side


@dataclass(frozen=True, kw_only=True)
class DeviationClaim(Claim):
    """About the event that an estimate from `n` draws is at least `deviation` from `centre`."""

    FIGURES: ClassVar[Sequence[str]] = FIGURES

    estimator: TermText = "mean"
    side: str = "both"
    """Or "upper", or "lower"."""
    deviation: TermText
    strict: bool = False
    """Whether an error of exactly `deviation` is left out of the event."""
    centre: TermText = "mean"
    of: TermText = DRAW
    """What the estimator is applied to, in terms of a draw `x`."""
    given: Sequence[ChainText] = ()
    where: Mapping[str, TermText] = field(default_factory=dict)
    laws: Sequence[TermText] = ()
    values: Mapping[str, Sequence[ValueText]] = field(default_factory=dict)
    """Further variables, each with the values to try. A value may use the variables before it."""

    @property
    def verdict_if_true(self) -> Verdict:
        return Verdict.SUPPORTED

    def _declared(self, own: Collection[str], **keys: Iterable[str]) -> set[str]:
        """The variables: the kind's own, and those under each key. None may have two meanings."""
        scope = Definitions(self.where).scope([*own, DRAW], FIGURES)
        for key, names in keys.items():
            for name in names:
                with under(key, name):
                    scope.declare(name, Role.LISTED)
        return {*own, *scope.named(Role.LISTED)}

    def _formula(self, key: str, names: Collection[str]) -> Formula:
        with under(key):
            return in_figures(Definitions(self.where).term(getattr(self, key)), names)

    def _event(self, definitions: Definitions, names: Collection[str]) -> Deviation:
        with under("side"):
            side = read_side(self.side)
        with under("estimator"):
            estimator, arguments = read_estimator(definitions.term(self.estimator))
            arguments = [in_figures(argument, names) for argument in arguments]
        if DRAW not in variables(of := checked(self._formula("of", {*names, DRAW}))):
            cause = f"'{shorten(self.of)}' does not use the draw {DRAW}"
            raise FaultError(("of",), cause, "write x^2, say")
        centre, deviation = self._formula("centre", names), self._formula("deviation", names)
        return Deviation(estimator, arguments, side, centre, deviation, self.strict, of)

    def _hypotheses(self, definitions: Definitions, names: Collection[str]) -> Hypotheses:
        links = []
        for place, text in enumerate(self.given):
            with under("given", place):
                for r in definitions.chain(text):
                    left, right = in_figures(r.left, names), in_figures(r.right, names)
                    links.append((text, Relation(left, r.operator, right)))
        return links

    def _event_text(self) -> str:
        centre = self.centre if self.centre.isalnum() else f"({self.centre})"
        error = {"upper": f"estimate - {centre}", "lower": f"{centre} - estimate"}
        sign = ">" if self.strict else ">="
        return f"`{error.get(self.side, f'abs(estimate - {centre})')} {sign} {self.deviation}`"

    def _setting(self, lists: Mapping[str, Sequence[Entry]], *texts: str) -> list[str]:
        """The lines of a formal statement that follow its first."""
        applied = "" if self.of == DRAW else f", applied to `{self.of}` for each draw `{DRAW}`"
        used = [*texts, self.estimator, self.deviation, self.centre, self.of, *self.given]
        return [
            f"with `estimate` from `{self.estimator}`{applied}",
            *[f"given {listed(self.given)}"] * bool(self.given),
            *Definitions(self.where).lines(used),
            *[f"for the laws {listed(self.laws)}"] * bool(self.laws),
            *(f"for `{name}` in {listed(entries)}" for name, entries in lists.items()),
        ]
