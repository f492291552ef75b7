"""The search's one entry."""

from theorycheck.prover.answers import Decision
from theorycheck.prover.kernel.statements import Question
from theorycheck.prover.search import extremes, limits, relations


def answer(question: Question, effort: float, name_unused: bool) -> Decision:
    match question.kind:
        case "relation":
            return relations.decide(question, effort, name_unused)
        case "eventually":
            return limits.eventually(question, effort)
        case "threshold":
            return extremes.threshold(question, effort)
        case "least" | "greatest":
            return extremes.sharpest(question, effort)
    return limits.expand(question, effort)
