"""Whether a relation, as typed, holds at an exact point."""

import math
from collections.abc import Mapping
from enum import Enum, auto

from flint import arb, ctx

from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.tree import Call, Formula, Relation, children, variables
from theorycheck.prover.kernel.functions import Fact
from theorycheck.prover.kernel.lowering import LongSum, Lowering, SplitError, UndefinedError
from theorycheck.prover.kernel.regions import Region
from theorycheck.prover.kernel.statements import Problem
from theorycheck.prover.kernel.work import StuckError, spend

Point = Mapping[str, Formula]


class Truth(Enum):
    TRUE = auto()
    FALSE = auto()
    UNDEFINED = auto()
    UNKNOWN = auto()


def allows(problem: Problem, point: Point, sums: LongSum | None = None) -> bool:
    """True only if the point certainly meets the hypotheses."""
    return (
        sorted(point) == problem.names
        and all(is_number(x, name in problem.integers) for name, x in point.items())
        and all(truth(hypothesis, point, sums) is Truth.TRUE for hypothesis in problem.given)
    )


def failing(
    problem: Problem, point: Point, outcome: Truth, sums: LongSum | None = None
) -> Relation | None:
    """A link with that outcome, if the hypotheses allow the point. Undefined outranks false."""
    return first_with(outcome, problem, truths(problem, point, sums))


def truths(problem: Problem, point: Point, sums: LongSum | None) -> list[Truth]:
    """Of each link; of none if the hypotheses may not allow the point."""
    links = problem.links if allows(problem, point, sums) else ()
    return [truth(link, point, sums) for link in links]


def first_with(outcome: Truth, problem: Problem, found: list[Truth]) -> Relation | None:
    if outcome not in found or (outcome is Truth.FALSE and Truth.UNDEFINED in found):
        return None
    return problem.links[found.index(outcome)]


def is_number(x: Formula, whole: bool) -> bool:
    try:
        return not variables(x) and to_ball(x, {}).is_finite() and (not whole or _is_whole(x))
    except ValueError:
        return False


def _is_whole(number: Formula) -> bool:
    if isinstance(number, Call) and number.name in ("floor", "ceil"):
        return True
    return truth(Relation(Call("floor", (number,)), "==", number), {}) is Truth.TRUE


def truth(relation: Relation, point: Point, sums: LongSum | None = None) -> Truth:
    size = _size(relation.left, point) + _size(relation.right, point)
    for bits in (128, 2000) if size < 40_000 else ():
        spend(size * (0.005 + bits / 100_000))
        with ctx.workprec(bits):
            try:
                balls = {name: to_ball(number, {}) for name, number in point.items()}
                gap = to_ball(relation.left, balls) - to_ball(relation.right, balls)
            except ValueError:
                break
        if (found := _compared(gap, relation.operator)) is not None:
            return Truth.TRUE if found else Truth.FALSE
    return _exact_truth(relation, point, sums)


def _size(node: Formula, point: Point) -> float:
    """About how many operations its ball takes."""
    own = 1 + sum(_size(child, point) for child in children(node))
    if not (isinstance(node, Call) and node.name == "sum"):
        return own
    try:
        balls = {name: to_ball(number, {}) for name, number in point.items()}
        first, last = (to_ball(end, balls) for end in node.arguments[2:])
    except (KeyError, ValueError):
        return 100 * own
    return own * (1 + abs(float(last - first))) if (last - first).is_finite() else math.inf


def _compared(gap: arb, operator: str) -> bool | None:
    if not gap.is_finite():
        return None
    if gap.is_zero():
        return operator in ("<=", ">=", "==")
    if gap > 0:
        return operator in (">", ">=", "!=")
    return operator in ("<", "<=", "!=") if gap < 0 else None


def _exact_truth(relation: Relation, point: Point, sums: LongSum | None) -> Truth:
    try:
        numbers = Lowering(Region(), _refuse)
        values = {name: numbers.term(number) for name, number in point.items()}
    except (StuckError, SplitError):
        return Truth.UNKNOWN
    lowering = Lowering(numbers.region, _refuse, values, sums)
    try:
        fact = lowering.fact(relation)
        if lowering.shows(*fact):
            return Truth.TRUE
        return Truth.FALSE if lowering.shows(*fact.negated()) else Truth.UNKNOWN
    except UndefinedError:
        return Truth.UNDEFINED
    except (StuckError, SplitError):
        return Truth.UNKNOWN


def _refuse(lowering: Lowering, condition: Fact) -> None:
    if lowering.shows(*condition.negated()):
        raise UndefinedError("undefined")
    raise StuckError("a condition is too close to call")
