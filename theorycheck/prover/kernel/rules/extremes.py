"""The rules for the least value from which a relation holds, and for its sharpest constant.

A hypothesis on that variable alone restricts the answer: a value that breaks it counts as failing.
"""

from collections.abc import Sequence
from dataclasses import replace

from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Constant,
    Formula,
    Negation,
    Relation,
    Variable,
    number,
    substitute,
    variables,
)
from theorycheck.prover.answers import Extreme
from theorycheck.prover.kernel import witnesses
from theorycheck.prover.kernel.obligations import negation
from theorycheck.prover.kernel.proofs import applied, one_each
from theorycheck.prover.kernel.rules.relations import Witness, proved, settles, throughout
from theorycheck.prover.kernel.statements import Problem, Question, Step
from theorycheck.prover.kernel.sums import Sums
from theorycheck.prover.kernel.witnesses import Point, Truth
from theorycheck.prover.kernel.wording import quoted
from theorycheck.prover.kernel.work import need

_INFINITY = Constant("inf")


@settles("threshold")
def by_no_threshold(question: Question, premises: Sequence[Step]) -> Extreme:
    """The relation holds at every value."""
    (step,) = one_each([question], premises)
    return Extreme(**vars(proved(restricted(question), step)), value="-inf", sharp=True)


@settles("threshold")
def by_threshold(
    question: Question, premises: Sequence[Step], value: str, relaxed: bool, failure: Witness
) -> Extreme:
    """It holds from the value on, and fails at a point below. That is sharp between whole
    neighbours, or if a second premise refutes it at every value between the two.
    """
    need(len(premises) in (1, 2), "a threshold has one or two premises")
    name, claim, good = question.variable, restricted(question), formula(value)
    found = proved(from_value(question, good, relaxed), premises[0])
    point, sums = failure.point, Sums(failure.sums)
    outcomes = (Truth.FALSE, Truth.UNDEFINED)
    need(any(witnesses.failing(claim, point, o, sums) for o in outcomes), "it does not fail there")
    bad = point[name]
    sharp = _are_neighbours(question, bad, good)
    for step in premises[1:]:
        _fails(replace(question, problem=claim), between(name, bad, good), step)
        sharp = True
    end = "from no smaller value" if sharp else f"fails at {name} = {text_of(bad)}"
    found = replace(found, reason=f"holds for all `{name} >= {text_of(good)}`, and {end}")
    return Extreme(**vars(found), value=text_of(good), fails_at=text_of(bad), sharp=sharp)


@settles("least", "greatest")
def by_sharp_constant(
    question: Question, premises: Sequence[Step], value: str, fails_at: str
) -> Extreme:
    """It holds at the value, and fails at and beyond another. That is sharp between whole
    neighbours, or if a third premise refutes it at every value between the two.
    """
    need(len(premises) in (2, 3), "a sharp constant has two or three premises")
    name, good, bad = question.variable, formula(value), formula(fails_at)
    need(witnesses.is_number(good, name in question.problem.integers), f"{value} is no value")
    need(witnesses.is_number(bad, whole=False), f"{fails_at} is no value")
    found = proved(with_value(restricted(question), name, good), premises[0])
    beyond, nearer = ranges(question, bad, good)
    steps = [f"For {quoted(beyond[-1])} it fails at {_fails(question, beyond, premises[1])}."]
    for step in premises[2:]:
        place = _fails(question, nearer, step)
        steps.append(f"For {quoted(nearer[-1])} nearer than that, it fails at {place}.")
    ends = (bad, good) if question.kind == "least" else (good, bad)
    sharp = len(premises) == 3 or _are_neighbours(question, *ends)
    reason = (
        f"the {question.kind} {name} for which it holds is {text_of(good)}"
        if sharp
        else f"holds at {name} = {text_of(good)}, and fails for all {quoted(beyond[-1])}"
    )
    found = replace(found, reason=reason, steps=(*found.steps, *steps))
    return Extreme(**vars(found), value=text_of(good), fails_at=text_of(bad), sharp=sharp)


def by_family(
    problem: Problem, question: Question, premises: Sequence[Step], at: dict[str, str], link: int
) -> str:
    """Throughout the problem's range of the variable, a point that moves with it breaks a link."""
    need(0 <= link < len(question.problem.links), "there is no such link")
    (step,) = one_each([question], premises)
    throughout(broken_by(question, Witness(at).point, link, problem.given), step)
    return ", ".join(f"`{name} == {text}`" for name, text in at.items()) or "once"


def broken_by(question: Question, family: Point, link: int, within: Sequence[Relation]) -> Problem:
    """That the point is one of real or whole numbers, meets the hypotheses and breaks the link."""
    problem, name = question.problem, question.variable
    need(family.keys() == {*problem.names} - {name}, "a family must give each other variable")
    others = (h for h in problem.given if h not in own_hypotheses(question))
    claim = Problem((*others, negation(problem.links[link])), (), problem.integers & {name})
    for other, x in family.items():
        if variables(x) == {name} and other not in problem.integers:
            finite = Relation(Negation(_INFINITY), "<", x), Relation(x, "<", _INFINITY)
            claim = replace(claim, links=(*claim.links, *finite))
        else:
            need(witnesses.is_number(x, other in problem.integers), f"{other} is no number")
        claim = with_value(claim, other, x)
    return claim.assuming(*within)


def own_hypotheses(question: Question) -> tuple[Relation, ...]:
    return tuple(h for h in question.problem.given if variables(h) == {question.variable})


def restricted(question: Question) -> Problem:
    """The problem, with the hypotheses on the variable alone as part of its claim."""
    problem, own = question.problem, own_hypotheses(question)
    rest = tuple(h for h in problem.given if h not in own)
    return replace(problem, links=own + problem.links, given=rest)


def from_value(question: Question, value: Formula, relaxed: bool) -> Problem:
    """If `relaxed`, the stronger claim for a real variable, from before any rounding up."""
    claim, name = restricted(question), question.variable
    need(witnesses.is_number(value, name in claim.integers), f"{text_of(value)} is no value")
    if relaxed:
        claim = replace(claim, integers=claim.integers - {name})
        value = value.arguments[0] if isinstance(value, Call) and value.name == "ceil" else value
    return claim.assuming(Relation(Variable(name), ">=", value))


def between(name: str, low: Formula, high: Formula) -> tuple[Relation, ...]:
    return Relation(Variable(name), ">", low), Relation(Variable(name), "<", high)


def ranges(question: Question, bad: Formula, good: Formula) -> list[tuple[Relation, ...]]:
    """A constant's values at and beyond the bad one, and those between the two."""
    c, sign = Variable(question.variable), "<" if question.kind == "least" else ">"
    beyond, own = Relation(c, f"{sign}=", bad), own_hypotheses(question)
    return [(*own, beyond), (*own, negation(beyond), Relation(c, sign, good))]


def with_value(problem: Problem, name: str, x: Formula) -> Problem:
    def moved(links: tuple[Relation, ...]) -> tuple[Relation, ...]:
        return tuple(
            Relation(substitute(r.left, {name: x}), r.operator, substitute(r.right, {name: x}))
            for r in links
        )

    try:
        return replace(problem, links=moved(problem.links), given=moved(problem.given))
    except ValueError:
        need(not variables(x), "the variable of a derivative cannot move")
        return problem.assuming(Relation(Variable(name), "==", x))


def _fails(question: Question, within: tuple[Relation, ...], step: Step) -> str:
    span = replace(question.problem, given=within)
    place: str = applied({"family": by_family}, step, span, question, step.premises)
    return place


def _are_neighbours(question: Question, low: Formula, high: Formula) -> bool:
    next_one = Relation(Binary("+", low, number(1)), "==", high)
    is_whole = question.variable in question.problem.integers
    return is_whole and witnesses.truth(next_one, {}) is Truth.TRUE
