"""The search's one entry."""

from theorycheck.core.verdicts import Verdict
from theorycheck.prover.answers import Decision, Sought
from theorycheck.prover.kernel.statements import Question
from theorycheck.prover.search import extremes, limits, relations
from theorycheck.prover.search.logic import deciding


def answer(question: Question, effort: float, name_unused: bool, seeks: Sought) -> Decision:
    match question.kind:
        case "relation" if (
            not question.problem.is_real or question.problem.steps or question.problem.uses
        ):
            return deciding.decide(question, effort, seeks)
        case "relation":
            found = relations.decide(question, effort, name_unused)
            if seeks == "proof" and found.verdict == Verdict.UNDECIDED and not found.undefined_at:
                in_parts = deciding.decide(question, effort / 2, seeks)
                return in_parts if in_parts.verdict == Verdict.PROVED else found
            return found
        case "eventually":
            return limits.eventually(question, effort)
        case "threshold":
            return extremes.threshold(question, effort)
        case "least" | "greatest":
            return extremes.sharpest(question, effort)
    return limits.expand(question, effort)
