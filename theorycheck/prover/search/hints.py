"""Turns the user's substitutions into steps, by finding their inverses."""

import contextlib
from collections.abc import Iterator, Sequence

from theorycheck.formulas.tree import Formula
from theorycheck.prover.kernel.functions import Fact
from theorycheck.prover.kernel.lowering import Lowering, SplitError
from theorycheck.prover.kernel.proofs import Goal, Proof
from theorycheck.prover.kernel.rules import algebra
from theorycheck.prover.kernel.terms import variable
from theorycheck.prover.kernel.work import StuckError
from theorycheck.prover.search.zeros import zeros


def substituted(goal: Goal, substitutions: Sequence[tuple[str, Formula]]) -> Iterator[Proof]:
    """Each way to make those of the substitutions that bear on the goal."""
    if not substitutions:
        return
    (name, formula), *later = substitutions
    steps = _one(goal, name, formula) if name in goal.fact.term.variables else []
    for step in steps:
        *_, last = step.open_goals()
        yield step.extended({last: next(substituted(last, later), None)}.get)
    if not steps:
        yield from substituted(goal, later)


def _one(goal: Goal, name: str, formula: Formula) -> list[Proof]:
    def assume(lowering: Lowering, condition: Fact) -> None:
        lowering.region = lowering.region.given(condition)

    region, steps = goal.region, []
    with contextlib.suppress(StuckError, SplitError):
        old = Lowering(region, assume).term(formula)
        for new in sorted(old.variables - region.variables - goal.fact.term.variables)[:1]:
            for inverse in zeros(old - variable(name), new, region):
                steps.append(algebra.by_substitution(goal, name, new, old, inverse))
    return steps
