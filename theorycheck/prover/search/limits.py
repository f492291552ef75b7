"""The search for what a limit rests on: bounds on its sums, and a point."""

from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.tree import Relation, Variable, number
from theorycheck.prover.answers import Decision
from theorycheck.prover.kernel.checking import check
from theorycheck.prover.kernel.proofs import step_of
from theorycheck.prover.kernel.rules import limits
from theorycheck.prover.kernel.rules.relations import Witness
from theorycheck.prover.kernel.statements import Question
from theorycheck.prover.kernel.sums import Sums
from theorycheck.prover.kernel.work import StuckError, allowance, unmetered
from theorycheck.prover.search import counterexamples, relations
from theorycheck.prover.search.attempts import Attempt
from theorycheck.prover.search.inductions import Inductions
from theorycheck.prover.search.strategy import Strategy


def eventually(question: Question, effort: float) -> Decision:
    decision, problem = expand(question, effort / 2), question.problem
    is_open = decision.verdict == Verdict.UNDECIDED and limits.of_others(question) == problem
    for start in (10, 10**12) if is_open else ():
        beyond = problem.assuming(Relation(Variable(question.variable), ">=", number(start)))
        attempt = relations.settled(beyond, effort / 4)
        if attempt.is_proved and (proof := relations.verdict_on(attempt, effort).proof):
            return check(question, step_of(limits.by_starting_point, start, premises=[proof]))
    return decision


def expand(question: Question, effort: float) -> Decision:
    advisor = Inductions((), Strategy(), 6)
    with allowance(effort):
        try:
            found = limits.findings(question, Sums(advisor))
        except StuckError as stuck:
            return Decision(Verdict.UNDECIDED, f"tried an expansion; stuck: {stuck}")
        with unmetered():
            failures = (Attempt(problem) for problem, _ in limits.failures(question, found))
            witness = next(filter(None, (_inside(a, effort / 4) for a in failures)), None)
            example = witness or relations.example(Attempt(limits.of_others(question)), effort)
            if isinstance(example, str):
                return Decision(Verdict.UNDECIDED, example)
            return check(question, step_of(limits.by_expansion, advisor.advice(), example))
    return Decision(Verdict.UNDECIDED, "tried an expansion, which took too long")


def _inside(attempt: Attempt, effort: float) -> Witness | None:
    if (point := attempt.allowed_point(effort)) is None:
        return None
    return attempt.written_point(counterexamples.simplified(point, attempt.allows))
