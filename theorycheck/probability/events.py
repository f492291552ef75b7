"""The event that an estimate passes a threshold, and its chance for a mean."""

from dataclasses import dataclass, replace
from typing import Protocol

from theorycheck.formulas.tree import Relation
from theorycheck.numerics.reals import Real, UnsettledError
from theorycheck.probability.chances import Chance
from theorycheck.probability.exact_means import exact_mean_tail
from theorycheck.probability.monte_carlo import MonteCarlo
from theorycheck.probability.populations import Terms


class InexactError(UnsettledError):
    """Only simulation reaches this tail."""


@dataclass(frozen=True)
class Event:
    """That an estimate from n terms is at `x` or above if `side` is 1, or below if it is -1."""

    terms: Terms
    n: int
    side: int
    x: Real
    strict: bool
    sampler: MonteCarlo | None
    """None if only an exact answer will do."""
    patience: int
    """How many binomial tails an exact answer may add up."""

    def upward(self) -> "Event":
        """The same event, for an estimator that changes sign with its terms."""
        if self.side > 0:
            return self
        return replace(self, terms=self.terms.negated(), side=1, x=-self.x)

    def simulator(self) -> MonteCarlo:
        if self.sampler is None:
            raise InexactError("the tail has no exact form")
        return self.sampler


class HasTail(Protocol):
    """What a tail bound asks of an estimator. `estimators.base` says what each part means."""

    @property
    def locations(self) -> tuple[str, ...] | None: ...

    @property
    def infinite_when(self) -> list[Relation]: ...

    def tail(self, event: Event, /, *settings: Real) -> Chance: ...


def mean_tail(event: Event) -> Chance:
    event = event.upward()
    exact = exact_mean_tail(event.terms, event.n, event.x, event.strict, event.patience)
    return exact or event.simulator().mean_tail(event.terms, event.n, event.x, event.strict)
