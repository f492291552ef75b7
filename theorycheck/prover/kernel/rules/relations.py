"""The rules that settle a question about a relation as it was typed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from msgspec import Struct, field

from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.reading import formula, relations
from theorycheck.formulas.tree import Relation
from theorycheck.prover.answers import Decision
from theorycheck.prover.kernel import witnesses
from theorycheck.prover.kernel.obligations import Obligations
from theorycheck.prover.kernel.proofs import Rule, applied, name_of, one_each, replay
from theorycheck.prover.kernel.statements import Kind, Problem, Question, Step
from theorycheck.prover.kernel.sums import Advice, Sums
from theorycheck.prover.kernel.witnesses import Point, Truth
from theorycheck.prover.kernel.wording import quoted
from theorycheck.prover.kernel.work import StuckError, need

_Rule = TypeVar("_Rule", bound=Rule)

LIBRARIES = ("FLINT", "Arb", "Z3")
CONCLUSIONS: dict[Kind, dict[str, Rule]] = {}
"""For each kind of question, the rules that can settle it."""


class Witness(Struct, omit_defaults=True):
    """An exact number for each variable, and what it takes to evaluate long sums there."""

    at: dict[str, str]
    sums: Advice = field(default_factory=Advice)

    @property
    def point(self) -> Point:
        return {name: formula(text) for name, text in self.at.items()}

    def meets(self, problem: Problem) -> bool:
        return witnesses.allows(problem, self.point, Sums(self.sums))


def settles(*kinds: Kind) -> Callable[[_Rule], _Rule]:
    """Lists `by_name(question, premises, ...)` as a rule. It returns the answer, or raises."""

    def listed(function: _Rule) -> _Rule:
        for kind in kinds:
            CONCLUSIONS.setdefault(kind, {})[name_of(function)] = function
        return function

    return listed


def settled(question: Question, step: Step) -> Decision:
    answer: Decision = applied(CONCLUSIONS[question.kind], step, question, step.premises)
    return answer


def proved(problem: Problem, step: Step) -> Decision:
    answer = settled(Question(problem), step)
    need(answer.verdict == Verdict.PROVED, "a premise does not hold")
    return answer


def throughout(problem: Problem, step: Step) -> Decision:
    """As `proved`, but there need be no point that meets the hypotheses."""
    answer: Decision = applied({"obligations": by_obligations}, step, problem, step.premises)
    return answer


def by_obligations(
    problem: Problem, premises: Sequence[Step], splits: list[str], lemmas: list[str], advice: Advice
) -> Decision:
    """In each case of the hypotheses, each link is defined and true."""
    helped = replace(problem, splits=_links(splits), lemmas=_links(lemmas))
    sums = Sums(advice)
    # Each split doubles the cases, so stop once there are more than the step can answer.
    owed = list(islice(Obligations(helped, sums), len(premises) + 1))
    proofs = map(replay, (item.goal for item in owed), one_each(owed, premises))
    parts = [*sums.lemmas.items(), *zip((item.heading for item in owed), zip(proofs), strict=True)]
    lines = []
    for place, (heading, found) in enumerate(parts, 1):
        lines.append(f"{place}. {heading}")
        for inner, proof in enumerate(found, 1):
            lines += proof.steps(f"{place}.{inner}.")
    reason = "holds wherever the hypotheses do" if problem.given else "holds everywhere"
    return Decision(Verdict.PROVED, reason, None, (*LIBRARIES, *sorted(sums.cited)), tuple(lines))


@settles("relation")
def by_example(question: Question, premises: Sequence[Step], witness: Witness) -> Decision:
    """What holds throughout is not vacuous, since this point meets the hypotheses."""
    need(witness.meets(question.problem), "the example does not meet the hypotheses")
    (step,) = one_each([question], premises)
    return throughout(question.problem, step)


@settles("relation")
def by_counterexample(question: Question, premises: Sequence[Step], witness: Witness) -> Decision:
    """The point meets the hypotheses, every link is defined there, and one is false."""
    one_each([], premises)
    problem, sums = question.problem, Sums(witness.sums)
    link = witnesses.failing(problem, witness.point, Truth.FALSE, sums)
    if link is None:
        raise StuckError("the point is no counterexample")
    steps = [f"Take `{name} == {text}`." for name, text in witness.at.items()]
    steps += [f"The hypothesis {quoted(given)} holds." for given in problem.given]
    steps += [f"In exact or ball arithmetic, {quoted(link)} is false."]
    reason = f"{quoted(link)} is false{place_of(witness.at)}"
    trusts = (*LIBRARIES, *sorted(sums.cited))
    return Decision(Verdict.REFUTED, reason, witness.at, trusts, tuple(steps))


def place_of(texts: Mapping[str, str]) -> str:
    place = ", ".join(f"{name} = {text}" for name, text in texts.items())
    return f" at {place}" if place else ""


def _links(texts: list[str]) -> tuple[Relation, ...]:
    return tuple(link for text in texts for link in relations(text))
