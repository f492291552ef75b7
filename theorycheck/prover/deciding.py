"""Putting a question to the prover."""

import math
from collections.abc import Collection, Sequence

from theorycheck.core.errors import InputError, shorten
from theorycheck.formulas.reading import relations
from theorycheck.formulas.tree import Formula, Relation, Variable, variables
from theorycheck.prover import transcripts, worker
from theorycheck.prover.answers import Decision
from theorycheck.prover.kernel.statements import Problem, Question

__all__ = ["Decision", "decide"]

Relations = str | Relation | Sequence[str | Relation]
_LONGEST_TIMEOUT = 1e5
WORK_PER_SECOND = 650


def decide(
    relation: Relations,
    given: Relations = (),
    *,
    integers: Collection[str] = (),
    timeout: float = 10,
    split: Relations = (),
    substitute: Relations = (),
    lemma: Relations = (),
    name_unused: bool = False,
) -> Decision:
    """Is the relation defined and true at every point that the hypotheses allow?

    Naming the hypotheses that a proof can do without often takes longer than the proof.
    """
    problem = read_problem(relation, given, integers, split, substitute, lemma)
    return ask(Question(problem), timeout, name_unused)


def read_problem(
    relation: Relations,
    given: Relations,
    integers: Collection[str],
    split: Relations = (),
    substitute: Relations = (),
    lemma: Relations = (),
) -> Problem:
    return Problem(
        links_of(relation),
        links_of(given),
        frozenset([integers] if isinstance(integers, str) else integers),
        links_of(split),
        tuple(map(_substitution, links_of(substitute))),
        links_of(lemma),
    )


def links_of(source: Relations) -> tuple[Relation, ...]:
    if isinstance(source, str):
        return relations(source)
    if isinstance(source, Relation):
        return (source,)
    if not isinstance(source, Sequence) or isinstance(source, bytes):
        raise InputError(f"{shorten(repr(source))} is not a relation", "give text, such as 'x > 0'")
    return tuple(link for item in source for link in links_of(item))


def ask(question: Question, timeout: float, name_unused: bool = False) -> Decision:
    """`timeout` sets the work allowed, which takes about that many seconds on an idle core."""
    if not (isinstance(timeout, int | float) and math.isfinite(timeout) and timeout > 0):
        raise InputError(
            f"timeout cannot be {shorten(timeout)}", "give a number of seconds above 0"
        )
    timeout = min(timeout, _LONGEST_TIMEOUT)
    effort = timeout * WORK_PER_SECOND
    return transcripts.answer(
        question, lambda: worker.run(worker.SEARCH, question, (effort, name_unused), timeout)
    )


def _substitution(link: Relation) -> tuple[str, Formula]:
    old = link.left
    if link.operator != "==" or not isinstance(old, Variable) or old.name in variables(link.right):
        raise InputError(
            "a substitution gives a variable in terms of a new one", "write x == exp(y)"
        )
    return old.name, link.right
