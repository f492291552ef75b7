"""A tail bound, and its evaluation in one case: a law, with a value for every variable."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from flint import arb

from theorycheck.core.errors import InputError, shorten, suggest
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import checked
from theorycheck.formulas.tree import Call, Formula, Relation, Variable, map_children, variables
from theorycheck.numerics.decimals import written
from theorycheck.numerics.reals import (
    ONE,
    ZERO,
    Real,
    UnsettledError,
    Values,
    compare,
    is_defined,
    value_of,
)
from theorycheck.numerics.spans import span_of
from theorycheck.probability.chances import Chance
from theorycheck.probability.events import Event, HasTail
from theorycheck.probability.monte_carlo import MonteCarlo
from theorycheck.probability.populations import FIGURE_FUNCTIONS, FIGURES, Population, Terms

SIDES = {"upper": (1,), "lower": (-1,), "both": (1, -1)}
DRAW = "x"
_NEARLY = 1e-9
Hypotheses = Sequence[tuple[str, Relation]]
"""Each relation with the text that it was typed as."""


@dataclass(frozen=True)
class Case:
    population: Population
    values: Values
    """Includes the sample size `n`."""
    patience: int = 1500
    """How many binomial tails an exact answer may add up."""

    def value(self, node: Formula) -> Real:
        return value_of(node, self._scope, self._figure)

    def meets(self, link: Relation) -> bool | None:
        return compare(self.value(link.left), link.operator, self.value(link.right))

    @property
    def size(self) -> int:
        return int(self.values["n"].p)

    def describe(self) -> dict[str, str]:
        return {"law": self.population.law.text} | {k: written(v) for k, v in self.values.items()}

    @cached_property
    def _scope(self) -> Values:
        return _Scope(self.values, self.population)

    def _figure(self, call: Call) -> Real:
        return self.population.figure(call.name, self.value(call.arguments[0]))


class _Scope(dict[str, Real]):
    """The variables, and each figure of the law once it is asked for."""

    def __init__(self, values: Values, population: Population) -> None:
        super().__init__(values)
        self._population = population

    def __missing__(self, name: str) -> Real:
        return self._population.figure(name)


@dataclass(frozen=True)
class Deviation:
    """The event that an estimate from n draws is at least `size` away from `centre`."""

    estimator: HasTail
    arguments: Sequence[Formula]
    side: str
    centre: Formula
    size: Formula
    strict: bool
    of: Formula
    """What the estimator is applied to, in terms of a draw."""

    def chance(self, case: Case, sampler: MonteCarlo | None, divisor: Real = ONE) -> Chance:
        """Raises `UnsettledError` if it is undefined or out of reach. `divisor` shrinks `size`."""
        formulas = [self.centre, self.size, *self.arguments]
        centre, size, *arguments = (defined_value(case, formula) for formula in formulas)
        (terms, offset), n = self._terms(case), case.size
        centre -= offset
        if self.side == "both" and not compare(size, ">=" if self.strict else ">", ZERO):
            certain = compare(size, "<" if self.strict else "<=", ZERO)
            return Chance.of(1) if certain else Chance.between(0, 1)
        size /= divisor
        first, *second = (
            self.estimator.tail(
                Event(terms, n, side, centre + side * size, self.strict, sampler, case.patience),
                *arguments,
            )
            for side in SIDES[self.side]
        )
        return first.plus(*second) if second else first

    def _terms(self, case: Case) -> tuple[Terms, Real]:
        """The terms less an offset, for an estimator that moves with them, and that offset."""
        population = case.population
        if self.of == Variable(DRAW):
            moves = "mean" in (self.estimator.locations or ())
            return population.centred if moves else (population.terms, ZERO)
        known = {name: case.value(Variable(name)) for name in variables(self.of) - {DRAW}}
        return population.terms.mapped(
            lambda value: value_of(self.of, {**known, DRAW: value}),
            lambda draws: span_of(self.of, known, DRAW, draws),
        ), ZERO


@dataclass(frozen=True)
class TailTrial:
    """A bound on a probability, and the probability itself."""

    case: Case
    bound: Real
    chance: Chance

    @property
    def refutes(self) -> bool:
        return bool(self.chance.low > self.bound)

    @property
    def within(self) -> bool:
        """A ball around a tail that meets its bound exactly reaches a little above it."""
        return bool(self.chance.high <= self.bound * arb(1 + _NEARLY))

    @property
    def turns_on_rounding(self) -> bool:
        """Whether it would refute the bound if the outcomes too close to call were counted."""
        return not self.refutes and bool(self.chance.with_ties > self.bound * arb(1 + _NEARLY))

    @property
    def settled_exactly(self) -> bool:
        return self.chance.method == "exact" and (self.refutes or self.within)

    @property
    def log_use(self) -> float:
        """The logarithm of the share of the bound that the probability uses up."""
        if not self.chance.estimate > 0:
            return float("-inf")
        share = self.chance.estimate / self.bound
        return float(share.log()) if self.bound > 0 else float("inf")


@dataclass(frozen=True)
class TailBound:
    deviation: Deviation
    probability: Formula
    given: Hypotheses

    @property
    def variables(self) -> frozenset[str]:
        event = self.deviation
        parts = [*event.arguments, event.centre, event.size, event.of, self.probability]
        return frozenset().union(*map(variables, parts), *(variables(r) for _, r in self.given))

    def trial(self, case: Case, sampler: MonteCarlo | None) -> TailTrial:
        """Raises `UnsettledError` if the bound says nothing about the case, or is out of reach."""
        require(case, self.given)
        bound = defined_value(case, self.probability)
        if bound >= 1:
            raise UnsettledError("the bound is at least 1, so it says nothing")
        return TailTrial(case, bound, self.deviation.chance(case, sampler))


def require(case: Case, given: Hypotheses) -> None:
    for text, link in given:
        if not (met := case.meets(link)):
            why = "fails" if met is False else "is undefined or too close to call"
            raise UnsettledError(f"the hypothesis `{shorten(text)}` {why}")


def defined_value(case: Case, node: Formula) -> Real:
    if not is_defined(value := case.value(node)):
        raise UnsettledError(f"`{shorten(text_of(node))}` is undefined or infinite")
    return value


def read_side(side: str) -> str:
    if side not in SIDES:
        raise InputError(f"there is no side {shorten(side)}", suggest(str(side), SIDES))
    return side


def in_figures(node: Formula, names: Collection[str]) -> Formula:
    """The tree itself, if it uses only the given variables and the figures of a law."""

    def plain(part: Formula) -> Formula:
        if isinstance(part, Call) and part.name in ("sum", "diff"):
            raise InputError(f"a tail bound cannot use {part.name}", "write out its value")
        if isinstance(part, Call) and part.name in FIGURE_FUNCTIONS:
            if len(part.arguments) != 1 or part.keywords:
                raise InputError(f"{part.name} takes one argument", f"write {part.name}(2)")
            return plain(part.arguments[0])
        return map_children(part, plain)

    checked(plain(node), {*names, *FIGURES})
    return node
