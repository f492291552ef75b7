"""What a claim asks of the prover, with its names resolved."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Outcome
from theorycheck.claims.faults import FaultError
from theorycheck.core.errors import shorten
from theorycheck.formulas.scopes import Part, Role, Scope
from theorycheck.formulas.tree import Call, Relation, Variable


@dataclass(frozen=True)
class Statement:
    """Definitions are written out in all of it."""

    links: Sequence[Relation]
    given: Sequence[Relation]
    integers: Sequence[str]
    free: Sequence[str]

    def listed_in(self, outcome: Outcome) -> Outcome:
        return replace(outcome, evidence=replace(outcome.evidence, free_variables=self.free))


def resolved(
    definitions: Definitions,
    scope: Scope,
    links: Sequence[Relation],
    given: Sequence[Relation],
    integers: Sequence[str],
    *,
    laws: Iterable[Part] = (),
    meant: Collection[str] = (),
) -> Statement:
    """A defined name that is declared whole becomes a hypothesis."""
    whole, hypotheses = [], list(given)
    for place, name in enumerate(integers):
        value = definitions.term(name) if name in definitions else Variable(name)
        if not isinstance(value, Variable):
            hypotheses.append(Relation(value, "==", Call("floor", (value,))))
        elif scope.roles.get(value.name) in (Role.RANDOM, Role.CONSTANT):
            cause = f"{shorten(name)} is {scope.roles[value.name]}"
            raise FaultError(("integers", place), cause, "list only variables")
        else:
            whole.append(value.name)
    free = scope.free_variables([*links, *laws], hypotheses, {*whole, *meant})
    definitions.refuse_captured(free)
    return Statement(links, hypotheses, whole, free)
