"""An argument as it grows, one rule at a time. Unused facts are left out at the end."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from theorycheck.core.errors import InputError
from theorycheck.formulas.logic import conjuncts
from theorycheck.formulas.tree import Call, Formula, fresh_name
from theorycheck.prover.kernel.logic.sequents import Reduction, Sequent, written
from theorycheck.prover.kernel.logic.structure import by_showing
from theorycheck.prover.kernel.proofs import Rule, step_of
from theorycheck.prover.kernel.statements import Step
from theorycheck.prover.kernel.work import StuckError, spend

CHEAP = -1
"""The depth at which a goal gets Z3 and plain facts, but not the prover for reals."""


class Found(NamedTuple):
    step: Step
    uses: frozenset[Call] = frozenset()
    """The hypotheses that it rests on."""
    names: frozenset[str] = frozenset()
    """The variables that it brings in."""


Method = Callable[[Sequent], Found | None]


class Search(Protocol):
    matches_inner_sums: bool
    """Whether a sum of sums is compared with its terms, which slows an induction."""

    def prove(self, goal: Sequent, depth: int) -> Found | None: ...

    def close(self, goal: Sequent) -> Found | None:
        """By logic and real algebra alone."""

    def at(self, depth: int) -> Method: ...

    def holding(self, constants: Iterable[Call], depth: int) -> Method:
        """For a goal in which these sums and means are mere coefficients."""

    def open_in(self, claim: Call, *names: str) -> list[Call]:
        """Its outer calls of these names, but for those that are held."""


class _Link(NamedTuple):
    step: Step
    uses: frozenset[Call]
    names: frozenset[str]
    adds: frozenset[Call] | None
    """None if the step must stay."""


def as_text(argument: object) -> object:
    if isinstance(argument, list | tuple):
        return type(argument)(map(as_text, argument))
    return written(argument) if isinstance(argument, Formula) else argument


def new_name(goal: Sequent, wish: str) -> str:
    return fresh_name(wish, goal.names) if wish in goal.names else wish


class Argument:
    """`goal` is what is left to show. Formulas among a rule's arguments are written out for it."""

    def __init__(self, goal: Sequent) -> None:
        self.goal = goal
        self._links: list[_Link] = []

    def copy(self) -> Argument:
        twin = Argument(self.goal)
        twin._links = [*self._links]
        return twin

    def adopt(self, other: Argument) -> None:
        self.goal, self._links = other.goal, other._links

    def go_on(self, later: Argument) -> None:
        """With one that starts from its goal."""
        self.goal, self._links = later.goal, [*self._links, *later._links]

    def apply(
        self, method: Method, rule: Rule, *arguments: object, cites: tuple[Call, ...] = ()
    ) -> bool:
        """Go on by the rule, if the method proves all that it leaves aside."""
        goal, texts = self.goal, [*map(as_text, arguments)]
        if (reduction := _reduction(goal, rule, texts)) is None or (then := reduction.then) is None:
            return False
        added = frozenset(then.hypotheses[len(goal.hypotheses) :])
        is_fact = then.claim == goal.claim and then.integers == goal.integers
        if is_fact and not added:
            return True
        if (link := _linked(goal, reduction, [method], rule, texts, cites)) is None:
            return False
        names = link.names | (then.names - goal.names)
        self._links.append(link._replace(names=names, adds=added if is_fact else None))
        self.goal = then
        return True

    def show(self, method: Method, claim: Call, aloud: bool = False) -> bool:
        return {*conjuncts(claim)} <= self.goal.known or self.apply(
            method, by_showing, claim, aloud
        )

    def end(
        self, methods: list[Method], rule: Rule, *arguments: object, cites: tuple[Call, ...] = ()
    ) -> Found | None:
        """By a rule that leaves parts aside and no more. The last method serves for the rest."""
        texts = [*map(as_text, arguments)]
        reduction = _reduction(self.goal, rule, texts)
        link = reduction and _linked(self.goal, reduction, methods, rule, texts, cites)
        return self.finished(Found(link.step, link.uses, link.names)) if link else None

    def then(self, method: Method) -> Found | None:
        last = method(self.goal)
        return last and self.finished(last)

    def finished(self, last: Found) -> Found:
        step, uses, names = last
        for link in reversed(self._links):
            if link.adds is None or link.adds & uses:
                step = Step(link.step.rule, link.step.arguments, (*link.step.premises, step))
                uses, names = uses - (link.adds or frozenset()) | link.uses, names | link.names
        return Found(step, uses, names)


def _reduction(goal: Sequent, rule: Rule, texts: list[object]) -> Reduction | None:
    spend(0.4)
    try:
        reduction: Reduction = rule(goal, *texts)
    except (StuckError, InputError):
        return None
    return reduction


def _linked(
    goal: Sequent,
    reduction: Reduction,
    methods: list[Method],
    rule: Rule,
    texts: list[object],
    cites: tuple[Call, ...],
) -> _Link | None:
    proofs = []
    for place, part in enumerate(reduction.aside):
        if (found := methods[min(place, len(methods) - 1)](part)) is None:
            return None
        proofs.append(found)
    step = step_of(rule, *texts, premises=[proof.step for proof in proofs])
    uses = goal.known & frozenset(cites).union(*(proof.uses for proof in proofs))
    return _Link(step, uses, frozenset().union(*(proof.names for proof in proofs)), None)
