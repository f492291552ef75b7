"""The search for a proof or a counterexample of a statement in the language of proofs."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace

from msgspec.structs import replace as changed

from theorycheck.core.errors import InputError
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.logic import FALSE, call, conjuncts, entry, is_entry, name_of
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Call, Formula, Relation, Variable, variables, walk
from theorycheck.prover.answers import Decision, Sought
from theorycheck.prover.kernel.checking import check
from theorycheck.prover.kernel.logic.meaning import (
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    as_hypothesis,
    is_limit,
)
from theorycheck.prover.kernel.logic.models import Evaluation
from theorycheck.prover.kernel.logic.sequents import Sequent, stated
from theorycheck.prover.kernel.logic.verdicts import by_argument, by_model, remainder
from theorycheck.prover.kernel.proofs import step_of
from theorycheck.prover.kernel.statements import Question, Step, Theorem
from theorycheck.prover.kernel.work import StuckError, allowance
from theorycheck.prover.search.logic.direct import Direct
from theorycheck.prover.search.logic.points import points
from theorycheck.prover.search.logic.sketches import Sketch
from theorycheck.prover.search.logic.steps import Lemmas, Prover
from theorycheck.prover.search.logic.strategy import Strategy

_USUAL, _LEMMA_EFFORT, _EXPLAINING, _LEAST_DOUBT = 6_500, 13_000, 4_000, 60


def decide(question: Question, effort: float, seeks: Sought = "either") -> Decision:
    problem = question.problem
    theorem = problem.theorem
    stated(theorem)
    lemmas = Lemmas(problem.uses, max(effort, _LEMMA_EFFORT))
    prover = Prover(theorem, problem.steps, lemmas.theorems, [x.theorem.name for x in problem.uses])
    direct = Prover(theorem, (), lemmas.theorems, (), Direct)
    # A longer timeout is for the last round, so that it does not put off a plain counterexample.
    usual = min(effort, _USUAL)
    plan: list[tuple[range, float, Prover, slice, float]]
    if problem.steps:
        plan = [
            (range(8), 0.04 * usual, prover, slice(None), effort),
            (range(8, 200), 0.2 * effort, prover, slice(0), 0),
        ]
    elif seeks == "witness":
        plan = [(range(200), 0.45 * effort, prover, slice(0), 0)]
    elif seeks == "proof" and problem.is_real:
        plan = [(range(0), 0, direct, slice(2), effort)]
    elif seeks == "proof":
        plan = [
            (range(3), 0.06 * usual, direct, slice(2), 1.1 * usual),
            (range(3, 30), 0.1 * usual, direct, slice(2, None), 0.5 * effort),
        ]
    else:
        plan = [
            (range(3), 0.1 * usual, prover, slice(0, 2), 0.15 * usual),
            (range(3, 30), 0.12 * usual, prover, slice(1, 5), 0.35 * usual),
            (range(30, 200), 0.2 * effort, prover, slice(4, None), 0.6 * effort),
            (range(0), 0, direct, slice(3), 0.2 * usual),
        ]
    for turns, for_models, search, rounds, for_proofs in plan:
        model = None
        with allowance(for_models):
            model = counterexample(theorem, turns, usual / 12)
        if model:
            found = check(question, model)
            return _explained(found, theorem, effort) if seeks == "either" else found
        if for_proofs and (proof := search.run(for_proofs, rounds)):
            if _is_vacuous(theorem, max(usual / 30, _LEAST_DOUBT)):
                return Decision(
                    Verdict.UNDECIDED, "the hypotheses are contradictory, so the claim is vacuous"
                )
            if _is_vacuous(theorem, effort / 20, finite=True):
                return Decision(Verdict.UNDECIDED, "a mean or a series in it is not finite")
            used = lemmas.beneath(proof)
            premises = [*(step for _, step in used), proof]
            whole = step_of(by_argument, [x for x, _ in used], premises=premises)
            lean = seeks == "proof" and _without_idle(question, search.uses, whole)
            return lean or check(question, whole)
    obstacle = prover.obstacle or direct.obstacle or "none was found"
    return Decision(Verdict.UNDECIDED, f"tried small models and a search for a proof; {obstacle}")


def _without_idle(question: Question, uses: frozenset[Call], proof: Step) -> Decision | None:
    """The kernel's verdict, if it accepts the proof with only the hypotheses that it names."""
    problem, goal = question.problem, stated(question.problem.theorem)

    def is_used(link: Relation) -> bool:
        parts = conjuncts(goal.statement(text_of(link)))
        return any(as_hypothesis(part, goal.random) in uses for part in parts)

    kept = tuple(filter(is_used, problem.given))
    found = check(Question(replace(problem, given=kept)), proof)
    unused = tuple(text_of(link) for link in problem.given if link not in kept)
    return replace(found, unused=unused) if found.verdict == Verdict.PROVED else None


def counterexample(theorem: Theorem, turns: range, effort: float) -> Step | None:
    seen, strategy = set(), Strategy()
    for turn in turns:
        with contextlib.suppress(StuckError, InputError, ZeroDivisionError):
            sketch = Sketch(theorem, turn)
            left = remainder(theorem, sketch)
            if (left, turn // 30) in seen and turn > 2:
                continue
            seen.add((left, turn // 30))
            # A series or an integral must first be worked out.
            each = effort * (3 if any(map(is_limit, walk(left))) else 1)
            for point in points(left, turn, thorough=turn > 2):
                with contextlib.suppress(StuckError, InputError), allowance(each):
                    model = sketch.model(point)
                    rest = Sequent(remainder(theorem, Evaluation(model, stated(theorem))))
                    if found := strategy.deepening(rest, slice(1, 5, 3)):
                        return step_of(by_model, model, premises=[found.step])
    return None


def _is_vacuous(theorem: Theorem, effort: float, finite: bool = False) -> bool:
    """If `finite`: once the means that it writes are taken to be finite."""
    with allowance(effort):
        plain, goal = (stated(changed(theorem, finite=x)) for x in (False, finite))
        is_new = goal != plain if finite else goal.hypotheses
        return bool(is_new and Strategy().prove(goal.showing(FALSE), 0))
    return False


def _explained(refuted: Decision, theorem: Theorem, effort: float) -> Decision:
    """Say so if the step fails only for want of independence, or of a sign."""
    if refuted.verdict == Verdict.REFUTED:
        effort = min(effort, _EXPLAINING)
        with allowance(effort / 4):
            for condition, mended in _mendings(theorem, refuted.witness or {}):
                with contextlib.suppress(StuckError), allowance(effort / 8):
                    # A condition that nothing meets would mend any claim.
                    absurd = changed(mended, relation=(text_of(FALSE),))
                    is_met = counterexample(absurd, range(8), effort / 50)
                    if not is_met or counterexample(mended, range(5), effort / 50):
                        continue
                    if Prover(mended, (), {}, ()).run(effort / 8, slice(4)):
                        return replace(refuted, reason=f"{refuted.reason}; it holds if {condition}")
    return refuted


def _mendings(theorem: Theorem, witness: Mapping[str, str]) -> Iterator[tuple[str, Theorem]]:
    """Those that would rule the witness out."""
    goal, loose = stated(theorem), [one for one in theorem.random if one.joint == "any"]
    if "," in witness.get("chances", "") and (len(theorem.random) > 1 or loose[0].indices):
        free = tuple(
            one if one.joint != "any" else changed(one, joint="independent")
            for one in theorem.random
        )
        yield "the random variables are independent", changed(theorem, random=free)
    signed: dict[str, Formula] = {
        name: Variable(name)
        for name in sorted(variables(goal.claim), key=lambda n: (n not in goal.random, n))
    }
    for part in filter(is_entry, walk(goal.claim)):
        signed[name_of(part)] = entry(name_of(part), *map(Variable, "ijk"[: len(part.arguments)]))
    negative = {place.partition("[")[0] for place, text in witness.items() if "-" in text}
    for value in (value for name, value in signed.items() if name in negative):
        sign = claim = call(">=", value, ZERO)
        for index in value.arguments if isinstance(value, Call) else ():
            claim = call("forall", claim, index, MINUS_INFINITY, INFINITY)
        yield f"`{text_of(sign)}`", changed(theorem, given=(*theorem.given, text_of(claim)))
