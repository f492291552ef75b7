"""Putting a question to the prover."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from theorycheck.core.errors import InputError, shorten
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.functions import SIGNATURES
from theorycheck.formulas.logic import FORMS, is_call
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import links
from theorycheck.formulas.scopes import families_of, names_of, subtrees, used_as_indices
from theorycheck.formulas.tree import Formula, Relation, Variable, variables
from theorycheck.prover import transcripts, worker
from theorycheck.prover.answers import Decision, Sought
from theorycheck.prover.kernel.statements import Hint, Lemma, Problem, Question, Random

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
    functions: Collection[str] = (),
    random: Sequence[Random] = (),
    proof: Sequence[Hint] = (),
    uses: Sequence[Lemma] = (),
    seeks: Sought = "either",
) -> Decision:
    """Is the relation defined and true at every point that the hypotheses allow?

    `functions` are the unknown ones. `laws.declarations.declared` reads texts for `random`.

    Naming the hypotheses that a proof can do without often takes longer than the proof.
    Among sums and means, `seeks` says which answer the work should go to.
    """
    problem = replace(
        problem_of(relation, given, integers, functions, random),
        splits=links_of(split, functions),
        substitutions=tuple(map(_substitution, links_of(substitute))),
        lemmas=links_of(lemma, functions),
        steps=tuple(proof),
        uses=tuple(uses),
    )
    found = ask(Question(problem), timeout, name_unused, seeks)
    taken = problem.integers - {*([integers] if isinstance(integers, str) else integers)}
    if taken and found.verdict == Verdict.PROVED:
        return replace(found, reason=f"{found.reason}, for whole {', '.join(sorted(taken))}")
    return found


def problem_of(
    relation: Relations,
    given: Relations,
    integers: Collection[str],
    functions: Collection[str] = (),
    random: Sequence[Random] = (),
) -> Problem:
    for name in (name for name in functions if name in SIGNATURES or name in FORMS):
        raise InputError(f"{name} is a known function", "give the unknown one another name")
    whole = frozenset([integers] if isinstance(integers, str) else integers)
    problem = Problem(
        links_of(relation, functions), links_of(given, functions), whole, random=tuple(random)
    )
    return problem if problem.is_real else _with_whole_indices(problem)


def _with_whole_indices(problem: Problem) -> Problem:
    """A name that is an index, or an end of a sum, is whole. Refuses a name of two meanings."""
    parts = problem.links + problem.given
    families, numbers = families_of(parts), names_of(parts)
    for name in sorted(families.keys() & numbers):
        cause = f"{shorten(name)} stands both with an index and without"
        raise InputError(cause, "give the family a name of its own")
    if not problem.random and (
        means := [x for x in subtrees(parts) if is_call(x, "mean", "prob", "variance")]
    ):
        fix = "declare its random variables with --random, or the key random"
        raise InputError(f"nothing in {shorten(text_of(means[0]))} is random", fix)
    for one in problem.random:
        size = len(one.indices)
        if families.get(one.name, 0 if one.name in numbers else size) != size:
            usage = (
                one.name + f"[{', '.join('ijk'[: families[one.name]])}]"
                if one.name in families
                else one.name
            )
            raise InputError(f"{one.name} is declared with other indices", f"declare it as {usage}")
    whole = problem.integers.union(*map(used_as_indices, parts))
    for one in (one for one in problem.random if one.name in whole and one.law):
        if not (one.is_exact or f"{one.name} == floor({one.name})" in " ".join(one.facts)):
            cause = f"{one.name} must be whole, and {shorten(one.law)} is no law on the integers"
            raise InputError(cause, f"write floor({one.name})")
    return replace(problem, integers=whole)


def links_of(source: Relations, functions: Collection[str] = ()) -> tuple[Relation, ...]:
    if isinstance(source, str):
        return links(source, functions)
    if isinstance(source, Relation):
        return (source,)
    if not isinstance(source, Sequence) or isinstance(source, bytes):
        raise InputError(f"{shorten(repr(source))} is not a relation", "give text, such as 'x > 0'")
    return tuple(link for item in source for link in links_of(item, functions))


def ask(
    question: Question, timeout: float, name_unused: bool = False, seeks: Sought = "either"
) -> Decision:
    """`timeout` sets the work allowed, which takes about that many seconds on an idle core."""
    if not (isinstance(timeout, int | float) and math.isfinite(timeout) and timeout > 0):
        raise InputError(
            f"timeout cannot be {shorten(timeout)}", "give a number of seconds above 0"
        )
    timeout = min(timeout, _LONGEST_TIMEOUT)
    effort = timeout * WORK_PER_SECOND
    return transcripts.answer(
        question, lambda: worker.run(worker.SEARCH, question, (effort, name_unused, seeks), timeout)
    )


def _substitution(link: Relation) -> tuple[str, Formula]:
    old = link.left
    if link.operator != "==" or not isinstance(old, Variable) or old.name in variables(link.right):
        raise InputError(
            "a substitution gives a variable in terms of a new one", "write x == exp(y)"
        )
    return old.name, link.right
