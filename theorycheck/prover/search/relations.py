"""The search for a proof or a counterexample of a relation."""

from dataclasses import replace

from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Call, walk
from theorycheck.prover.answers import Decision
from theorycheck.prover.kernel.checking import check
from theorycheck.prover.kernel.proofs import step_of
from theorycheck.prover.kernel.rules.relations import (
    Witness,
    by_counterexample,
    by_example,
    place_of,
)
from theorycheck.prover.kernel.statements import Problem, Question
from theorycheck.prover.kernel.witnesses import Point, Truth
from theorycheck.prover.kernel.wording import quoted
from theorycheck.prover.kernel.work import allowance, unmetered
from theorycheck.prover.search import counterexamples
from theorycheck.prover.search.attempts import Attempt

TRIED = "tried a counterexample search, Z3, monotonicity, concavity and subdivision"
_LONGEST_QUOTE = 300
# How many terms to add up as they stand, the share of the effort, and the number of rounds.
_SUM_PLANS = ((0, 0.15, 1), (1, 0.25, 2), (6, 0.3, 2), (30, 0.3, 3))


def decide(question: Question, effort: float, name_unused: bool = False) -> Decision:
    problem = question.problem
    decision = verdict_on(settled(problem, effort), effort)
    if decision.verdict == Verdict.PROVED and name_unused:
        return replace(decision, unused=_unused(problem, min(effort / 8, 600)))
    if decision.verdict == Verdict.UNDECIDED and problem.lemmas:
        lemmas = Attempt(replace(problem, links=problem.lemmas, lemmas=())).run(effort / 10, 2)
        if lemmas.witness is not None:
            return Decision(Verdict.UNDECIDED, f"the lemma {verdict_on(lemmas, effort).reason}")
    return decision


def settled(problem: Problem, effort: float) -> Attempt:
    sides = (side for link in problem.links for side in (link.left, link.right))
    has_sum = any(isinstance(n, Call) and n.name == "sum" for side in sides for n in walk(side))
    for head, share, most in _SUM_PLANS if has_sum else ((1, 1.0, 3),):
        attempt = Attempt(problem, head).run(effort * share, most)
        if attempt.is_proved or attempt.witness is not None or attempt.undefined is not None:
            break
    return attempt


@unmetered()
def verdict_on(attempt: Attempt, effort: float) -> Decision:
    question = Question(attempt.problem)
    if attempt.witness is not None:
        witness = attempt.written_point(_simplest(attempt, attempt.witness, Truth.FALSE))
        return check(question, step_of(by_counterexample, witness))
    if attempt.undefined is not None:
        point = _simplest(attempt, attempt.undefined, Truth.UNDEFINED)
        link, texts = attempt.failing(point, Truth.UNDEFINED), attempt.written_point(point).at
        reason = f"{quoted(link or 'it')} is undefined{place_of(texts)}"
        return Decision(Verdict.UNDECIDED, reason, undefined_at=texts)
    if not attempt.is_proved:
        return Decision(Verdict.UNDECIDED, f"{TRIED}; {_obstacle(attempt)}")
    proof = attempt.written()
    if isinstance(found := example(attempt, effort), str):
        return Decision(Verdict.UNDECIDED, found)
    return check(question, step_of(by_example, found, premises=[proof]))


def example(attempt: Attempt, effort: float) -> Witness | str:
    """A point that meets the hypotheses, or else why a proof may not count."""
    if (point := attempt.allowed_point(effort / 6)) is not None:
        return attempt.written_point(point)
    with allowance(effort / 6):
        if attempt.is_vacuous():
            return "the hypotheses are contradictory, so the claim is vacuous"
    return "no point was found that meets the hypotheses, so the claim may be vacuous"


def _simplest(attempt: Attempt, point: Point, outcome: Truth) -> Point:
    return counterexamples.simplified(point, lambda p: bool(attempt.failing(p, outcome)))


def _obstacle(attempt: Attempt) -> str:
    if not attempt.pending:
        return "there were too many cases to list"
    item = attempt.pending[0]
    fact = quoted(item.goal.fact)
    fact = quoted(item.link) if len(fact) > _LONGEST_QUOTE else fact
    return f"stuck{item.place}: {item.obstacle or f'could not show {fact}'}"


def _unused(problem: Problem, effort: float) -> tuple[str, ...]:
    """Drop each hypothesis in turn, for good if the relation is soon proved without it."""
    dropped, share = [], effort / max(len(problem.given), 1)
    for hypothesis in dict.fromkeys(problem.given):
        rest = replace(problem, given=tuple(h for h in problem.given if h != hypothesis))
        attempt = Attempt(rest)
        with allowance(2 * share):
            doubted = attempt.begin(2 * share) or attempt.undefined is not None
            if not doubted and attempt.prove(1, 2 * share):
                problem = rest
                dropped.append(text_of(hypothesis))
    return tuple(dropped)
