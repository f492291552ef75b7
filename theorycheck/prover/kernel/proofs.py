"""A proof is a tree of rules. It is written out as data, and counts only once that is replayed."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, wraps
from typing import Any, NamedTuple, TypeVar, cast, get_type_hints

import msgspec

from theorycheck.prover.kernel.functions import Fact
from theorycheck.prover.kernel.regions import Region
from theorycheck.prover.kernel.statements import Step
from theorycheck.prover.kernel.terms import Term, term_data, term_from
from theorycheck.prover.kernel.wording import Shown, quoted
from theorycheck.prover.kernel.work import StuckError, need

Rule = Callable[..., Any]
_Rule = TypeVar("_Rule", bound=Rule)

RULES: dict[str, Rule] = {}
"""The rules that reduce a goal, by name."""


class Goal(NamedTuple):
    """The fact holds at each point of the region where its term is defined."""

    fact: Fact
    region: Region


@dataclass(frozen=True)
class Proof:
    """The parts imply the goal. Each {} of `says` is from `about`."""

    goal: Goal
    says: str
    about: tuple[Shown, ...] = ()
    parts: tuple[Proof | Goal, ...] = ()
    rule: Rule | None = None
    arguments: tuple[object, ...] = ()

    def open_goals(self) -> Iterator[Goal]:
        for part in self.parts:
            yield from part.open_goals() if isinstance(part, Proof) else (part,)

    def extended(self, step: Callable[[Goal], Proof | None]) -> Proof:
        """With a step put at each open goal for which there is one."""
        parts: list[Proof | Goal] = []
        for part in self.parts:
            if isinstance(part, Proof):
                parts.append(part.extended(step))
            else:
                found = step(part)
                parts.append(found if found and found.goal == part else part)
        return replace(self, parts=tuple(parts))

    def finishes(self, goal: Goal) -> bool:
        return self.goal == goal and next(self.open_goals(), None) is None

    def steps(self, label: str) -> Iterator[str]:
        yield f"{label} {self.says.format(*map(quoted, self.about))}"
        for place, part in enumerate(self._finished_parts, 1):
            yield from part.steps(f"{label}{place}.")

    def written(self) -> Step:
        premises = [part.written() for part in self._finished_parts]
        return step_of(cast(Rule, self.rule), *self.arguments, premises=premises)

    @property
    def _finished_parts(self) -> list[Proof]:
        return [part for part in self.parts if isinstance(part, Proof)]


def rule(function: _Rule) -> _Rule:
    """Lists `by_name(goal, ...)` as a rule. It returns a step, or None, or raises."""

    @wraps(function)
    def noted(goal: Goal, *arguments: object) -> Proof | None:
        proof: Proof | None = function(goal, *arguments)
        return proof and replace(proof, rule=function, arguments=arguments)

    RULES[name_of(function)] = noted
    return cast(_Rule, noted)


def replay(goal: Goal, step: Step) -> Proof:
    """A finished proof of the goal, or else it raises."""
    proof: Proof | None = applied(RULES, step, goal)
    if proof is None:
        raise StuckError(f"the rule {step.rule} does not show {quoted(goal.fact)}")
    goals = list(proof.open_goals())
    return replace(proof, parts=tuple(map(replay, goals, one_each(goals, step.premises))))


def one_each(goals: Sequence[object], premises: Sequence[Step]) -> Sequence[Step]:
    need(len(goals) == len(premises), f"{len(premises)} premises do not fit what a step leaves")
    return premises


def name_of(function: Rule) -> str:
    return function.__name__.removeprefix("by_")


def step_of(function: Rule, *arguments: object, premises: Sequence[Step] = ()) -> Step:
    named = dict(zip(_parameters(function), arguments, strict=True))
    written = msgspec.to_builtins(named, enc_hook=_written)
    return Step(name_of(function), written, tuple(premises))


def applied(rules: Mapping[str, Rule], step: Step, *leading: object) -> Any:
    """The step's rule, at its arguments as read by the types of the rule's parameters."""
    need(step.rule in rules, f"there is no rule {step.rule!r} for this place")
    types = _parameters(rules[step.rule])
    need(step.arguments.keys() == types.keys(), f"the rule {step.rule} has the wrong arguments")
    try:
        read = [msgspec.convert(step.arguments[n], types[n], dec_hook=_read) for n in types]
    except msgspec.ValidationError as error:
        raise StuckError(f"an argument of the rule {step.rule} is damaged: {error}") from None
    return rules[step.rule](*leading, *read)


@cache
def _parameters(function: Rule) -> dict[str, Any]:
    """Those that a step supplies."""
    hints, supplied = get_type_hints(function), ("goal", "question", "problem", "premises")
    return {n: hints[n] for n in inspect.signature(function).parameters if n not in supplied}


def _written(value: Term | Fraction) -> Any:
    return term_data(value) if isinstance(value, Term) else str(value)


def _read(kind: type, data: Any) -> Term | Fraction:
    term = term_from(data)
    if kind is Term:
        return term
    if term.rational is None:
        raise ValueError("expected a rational number")
    return term.rational
