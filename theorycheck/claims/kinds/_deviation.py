"""The event that an estimate is far from its target."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from theorycheck.claims.claim import Claim
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.faults import under
from theorycheck.core.errors import InputError, shorten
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

    estimator: str = "mean"
    side: str = "both"
    """Or "upper", or "lower"."""
    deviation: str
    strict: bool = False
    """Whether an error of exactly `deviation` is left out of the event."""
    centre: str = "mean"
    of: str = DRAW
    """What the estimator is applied to, in terms of a draw `x`."""
    given: Sequence[str] = ()
    where: Mapping[str, str] = field(default_factory=dict)
    laws: Sequence[str] = ()
    values: Mapping[str, Sequence[Entry]] = field(default_factory=dict)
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

    def _event(self, definitions: Definitions, names: Collection[str]) -> Deviation:
        def read(text: str) -> Formula:
            return in_figures(definitions.term(text), names)

        estimator, arguments = read_estimator(definitions.term(self.estimator))
        of = checked(in_figures(definitions.term(self.of), {*names, DRAW}))
        if DRAW not in variables(of):
            raise InputError(f"'{shorten(self.of)}' does not use the draw {DRAW}", "write x^2, say")
        return Deviation(
            estimator,
            [in_figures(argument, names) for argument in arguments],
            read_side(self.side),
            read(self.centre),
            read(self.deviation),
            self.strict,
            of,
        )

    def _hypotheses(self, definitions: Definitions, names: Collection[str]) -> Hypotheses:
        return [
            (text, Relation(in_figures(r.left, names), r.operator, in_figures(r.right, names)))
            for text in self.given
            for r in definitions.chain(text)
        ]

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
