"""The search's one entry."""

from theorycheck.core.verdicts import Verdict
from theorycheck.prover.answers import Decision, Sought
from theorycheck.prover.kernel.statements import Question
from theorycheck.prover.search import extremes, limits, relations
from theorycheck.prover.search.attempts import Attempt
from theorycheck.prover.search.logic import deciding


def answer(question: Question, effort: float, name_unused: bool, seeks: Sought) -> Decision:
    match question.kind:
        case "relation" if (
            not question.problem.is_real or question.problem.steps or question.problem.uses
        ):
            return deciding.decide(question, effort, seeks)
        case "relation":
            found = relations.decide(question, effort, name_unused)
            is_stuck = seeks == "proof" and found.reason.startswith(relations.TRIED)
            return (is_stuck and _in_parts(question, effort / 2)) or found
        case "eventually":
            return limits.eventually(question, effort)
        case "threshold":
            return extremes.threshold(question, effort)
        case "least" | "greatest":
            return extremes.sharpest(question, effort)
    return limits.expand(question, effort)


def _in_parts(question: Question, effort: float) -> Decision | None:
    """A long relation between reals, by its form. As always, a point must meet the hypotheses."""
    found = deciding.decide(question, effort, "proof")
    is_proved = found.verdict == Verdict.PROVED
    return (
        found if is_proved and Attempt(question.problem).allowed_point(effort) is not None else None
    )
