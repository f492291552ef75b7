"""The search for a threshold or a sharpest constant: bisection proposes the two ends."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Relation,
    Variable,
    fresh_name,
    number,
)
from theorycheck.prover.answers import Decision, Extreme
from theorycheck.prover.kernel.checking import check
from theorycheck.prover.kernel.enclosures import exact
from theorycheck.prover.kernel.proofs import step_of
from theorycheck.prover.kernel.rules import extremes
from theorycheck.prover.kernel.statements import Problem, Question, Step
from theorycheck.prover.kernel.terms import ZERO
from theorycheck.prover.kernel.witnesses import Point, Truth
from theorycheck.prover.kernel.wording import formula_of
from theorycheck.prover.kernel.work import StuckError, allowance, unmetered
from theorycheck.prover.search import counterexamples, limits, numbers, relations
from theorycheck.prover.search.attempts import Attempt
from theorycheck.prover.search.bisection import closed_forms, narrowed

_RUNGS = [Fraction(x) for x in (1, 2, 3, 5, 10, 30, 100, 1000, *(10**k for k in (4, 6, 9, 13, 20)))]
_LADDER = [*(-x for x in _RUNGS[::-3]), Fraction(0), Fraction(1, 1000), Fraction(1, 2), *_RUNGS]
_LOG_LADDER = [Fraction(x) for x in (46, 70, 140, 300, 1000, *(10**k for k in (4, 5, 7, 12, 30)))]


class _Oracle:
    """Searches for a point at which the relation fails, with one variable set to a number."""

    def __init__(self, problem: Problem, name: str) -> None:
        self._problem, self._name = problem, name
        self.checker = Attempt(problem)
        self.points: dict[Formula, Point] = {}

    def is_bad(self, x: Formula) -> bool:
        recent = [{**point, self._name: x} for point in list(self.points.values())[-1:]]
        for point in recent or [{**dict.fromkeys(self._problem.names, number(1)), self._name: x}]:
            if any(self.checker.failing(point, why) for why in (Truth.FALSE, Truth.UNDEFINED)):
                self.points[x] = point
                return True
        if len(self._problem.names) == 1:
            return False
        attempt = Attempt(extremes.with_value(self._problem, self._name, x))
        with allowance(400):
            finders = (counterexamples.quick, counterexamples.descents)
            _ = attempt.begin(400) or any(attempt.refute(finder, 150) for finder in finders)
        found = attempt.undefined if attempt.witness is None else attempt.witness
        if found is not None:
            self.points[x] = {**found, self._name: x}
        return found is not None


def _undecided(reason: str) -> Extreme:
    return Extreme(Verdict.UNDECIDED, reason)


def _doubted(found: Decision, value: Formula, reason: str) -> Extreme:
    """A value at which the relation is proved, but which may not be the extreme."""
    doubt = replace(found, verdict=Verdict.UNDECIDED, reason=reason, proof=None)
    return Extreme(**vars(doubt), value=text_of(value))


def threshold(question: Question, effort: float) -> Decision:
    name, problem = question.variable, extremes.restricted(question)
    whole, oracle = name in problem.integers, _Oracle(problem, name)

    def huge(s: Fraction) -> Formula:
        size = Call("exp", (numbers.written(s),))
        return Call("ceil", (size,)) if whole else size

    with allowance(effort):
        far = next((s for s in reversed(_LOG_LADDER) if oracle.is_bad(huge(s))), None)
        if far == _LOG_LADDER[-1]:
            never = limits.expand(replace(question, kind="eventually"), effort / 2)
            if never.verdict == Verdict.REFUTED:
                return replace(never, reason=f"there is none: {never.reason}", proof=None)
            return _undecided(f"it still fails at {name} = {text_of(huge(far))}")
        near = [x for x in _LADDER if not whole or x.denominator == 1]
        bad = far or next((x for x in near[::-1] if oracle.is_bad(numbers.written(x))), _LADDER[0])
        if not oracle.points and (attempt := relations.settled(problem, effort / 2)).is_proved:
            if (found := relations.verdict_on(attempt, effort)).proof is None:
                return found
            return check(question, step_of(extremes.by_no_threshold, premises=[found.proof]))
        # A lone failure, as at pi, is lost if the number is rounded.
        exactly: dict[Fraction, Formula] = {}
        for _ in range(6):
            ladder, write = (
                (_LOG_LADDER, huge) if far else ([*near, Fraction(10**21)], numbers.written)
            )
            good = next((x for x in ladder if x > bad), 2 * bad)
            bad, good = narrowed(bad, good, _through(oracle, write), whole and not far, 12)
            exact_ends = [] if far or whole else closed_forms(bad, good)[:2]
            for start in [*exact_ends, write(good)]:
                beyond = extremes.from_value(question, start, relaxed=bool(far))
                if far:
                    change = (name, Call("exp", (Variable(fresh_name("s", set(problem.names))),)))
                    beyond = replace(beyond, substitutions=(change,))
                attempt = relations.settled(beyond, effort / 2)
                if attempt.is_proved:
                    ends = exactly.get(bad, write(bad)), start
                    return _threshold(question, attempt, oracle, ends, bool(far), effort)
            point = attempt.undefined if attempt.witness is None else attempt.witness
            if point is None:
                why = relations.verdict_on(attempt, effort).reason
                return _undecided(f"it seems to hold from {name} = {text_of(start)}; {why}")
            if far and whole:  # The variable was taken to be real.
                point = {**point, name: Call("floor", (point[name],))}
            place = to_ball(point[name], {})
            far = far or (_LOG_LADDER[0] if place > 10**20 else None)
            oracle.points[point[name]] = point
            bad = exact(place.log() if far else place)
            bad = Fraction(round(bad)) if whole and not far else bad
            exactly[bad] = point[name]
        return _undecided("it fails again and again")
    return _undecided("no threshold was found")


def _through(oracle: _Oracle, write: Callable[[Fraction], Formula]) -> Callable[[Fraction], bool]:
    return lambda x: oracle.is_bad(write(x))


@unmetered()
def _threshold(
    question: Question,
    attempt: Attempt,
    oracle: _Oracle,
    ends: tuple[Formula, Formula],
    is_far: bool,
    effort: float,
) -> Decision:
    name, (bad, good) = question.variable, ends
    found = relations.verdict_on(attempt, effort)
    if found.proof is None:
        return _undecided(f"from {name} = {text_of(good)} on, {found.reason}")
    point = oracle.points[bad] if bad in oracle.points or oracle.is_bad(bad) else {}
    if not any(oracle.checker.failing(point, why) for why in (Truth.FALSE, Truth.UNDEFINED)):
        holds = f"holds for all `{name} >= {text_of(good)}`"
        reason = f"{holds}, which may not be the least: no failure was found just below it"
        return _doubted(found, good, reason)
    premises = [found.proof]
    if is_far or name not in question.problem.integers:
        claim = replace(question, problem=extremes.restricted(question))
        # A huge threshold is written to 12 digits, so it is sharp at once or not at all.
        share = min(effort / 8, 200) if is_far else effort / 8
        premises += _failure(claim, [point], extremes.between(name, bad, good), share)
    arguments = text_of(good), is_far, oracle.checker.written_point(point)
    return check(question, step_of(extremes.by_threshold, *arguments, premises=premises))


def _failure(
    question: Question, families: Iterable[Point], within: tuple[Relation, ...], effort: float
) -> list[Step]:
    """A proof that the other coordinates of a point refute the relation for all these values."""
    for family in families:
        others = {name: x for name, x in family.items() if name != question.variable}
        for link in range(len(question.problem.links)):
            with contextlib.suppress(StuckError):
                attempt = Attempt(extremes.broken_by(question, others, link, within))
                if attempt.run(effort, 2).is_proved:
                    texts = {name: text_of(x) for name, x in others.items()}
                    return [step_of(extremes.by_family, texts, link, premises=[attempt.written()])]
    return []


def sharpest(question: Question, effort: float) -> Decision:
    name, word, claim = question.variable, question.kind, extremes.restricted(question)
    side, whole, oracle = 1 if word == "least" else -1, name in claim.integers, _Oracle(claim, name)

    def write(x: Fraction) -> Formula:
        return numbers.written(side * x)

    best: Decision = _undecided(f"no {word} value was found")
    with allowance(effort):
        ladder = sorted(side * x for x in _LADDER[2:-1] if not whole or x.denominator == 1)
        good = next((x for x in ladder if not oracle.is_bad(write(x))), None)
        if good is None or good == ladder[0]:
            outcome = "fails" if good is None else "seems to hold"
            return _undecided(f"it {outcome} even at {name} = {text_of(write(good or ladder[-1]))}")
        bad = ladder[ladder.index(good) - 1]
        bad, good = narrowed(bad, good, _through(oracle, write), whole, 7)
        ends = sorted((side * bad, side * good))
        options = [write(good)] if whole else [*closed_forms(*ends)[:3], write(good)]
        for x in dict.fromkeys(options):
            attempt = relations.settled(extremes.with_value(claim, name, x), effort / 3)
            if attempt.is_proved:
                break
        found = relations.verdict_on(attempt, effort)
        if found.verdict != Verdict.PROVED or found.proof is None:
            return _undecided(f"it seems to be near {text_of(x)}; {found.reason}")
        best = _doubted(found, x, f"holds at {name} = {text_of(x)}, perhaps not the {word}")
        point = oracle.points[write(bad)]
        beyond, nearer = extremes.ranges(question, write(bad), x)
        premises = [found.proof, *_failure(question, [point], beyond, effort / 6)]
        if len(premises) == 1:
            return best
        rule = partial(step_of, extremes.by_sharp_constant, text_of(x), text_of(write(bad)))
        best = check(question, rule(premises=premises))
        gap = Binary("-", x, Variable(name)) if side > 0 else Binary("-", Variable(name), x)
        families = () if whole else _families(point, gap, claim.integers | {name})
        if sharp := _failure(question, families, nearer, effort / 12):
            best = check(question, rule(premises=premises + sharp))
    return best


def _families(point: Point, gap: Formula, kept: frozenset[str]) -> Iterator[Point]:
    """Witnesses for constants ever nearer the extreme: where they converge, or a way there."""
    step = Binary("/", gap, number(10))
    balls = {name: to_ball(point[name], {}) for name in sorted(point.keys() - kept)}
    for choice in range(3):
        limits, paths = dict(point), dict(point)
        for name, x in balls.items():
            near = list(numbers.recognised(x, 3e-3, strictness=0.1)) if abs(x) > 0.02 else [ZERO]
            if abs(x) > 1000:
                limits[name] = paths[name] = Binary("/", number(1000 if x > 0 else -1000), gap)
            elif near:
                near.sort(key=lambda u: len(text_of(formula_of(u))))
                limits[name] = formula_of(near[min(choice, len(near) - 1)])
                paths[name] = Binary(
                    "+" if x > to_ball(limits[name], {}) else "-", limits[name], step
                )
        yield from (limits, paths)
        yield from (limits | {name: paths[name]} for name in balls if not choice)
