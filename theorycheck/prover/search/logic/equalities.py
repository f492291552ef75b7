"""Other ways to write a sum, a mean or an integral."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from theorycheck.formulas.logic import call, is_call
from theorycheck.formulas.tree import Binary, Call, Formula, variables, walk
from theorycheck.prover.kernel.logic.independence import by_independence
from theorycheck.prover.kernel.logic.integrals import by_tail_integral
from theorycheck.prover.kernel.logic.meaning import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    as_call,
    index_of,
    is_limit,
    variance,
    with_body,
)
from theorycheck.prover.kernel.logic.sequents import Sequent
from theorycheck.prover.kernel.logic.sums import (
    by_adding_up,
    by_domination,
    by_exchange,
    by_multiplying,
    by_one_term,
    by_reindexing,
    by_splitting,
    combination,
    count,
)
from theorycheck.prover.kernel.proofs import Rule
from theorycheck.prover.kernel.work import StuckError
from theorycheck.prover.search.logic.arguments import CHEAP, Argument, Search, new_name
from theorycheck.prover.search.logic.closing import solver
from theorycheck.prover.search.logic.shapes import (
    Combination,
    affine,
    calls,
    factors,
    minus,
    monomials,
    negated,
    plus,
    range_of,
    replaced,
    same,
    simplified,
    solved_for,
    times,
    varying_in,
    with_index,
)


class Equation(NamedTuple):
    """The argument has shown that the term equals the value."""

    argument: Argument
    value: Formula


def by_rule(
    search: Search, argument: Argument, term: Call, rule: Rule, *arguments: object
) -> Formula | None:
    """The other side of the equation that the rule gives for the term."""
    if argument.apply(search.at(0), rule, *arguments):
        for h in reversed(argument.goal.hypotheses):
            if h.name == "==" and term in h.arguments:
                return h.arguments[h.arguments[0] == term]
    return None


def combine(
    search: Search, argument: Argument, linear: Call, parts: Combination, constant: Formula
) -> Formula | None:
    """By linearity, if its body is this combination. The value exists, or is shown to first."""
    routine = search.at(0)
    if linear.name == "mean" or is_limit(linear):
        exists = call("defined", linear)
        if not (
            argument.show(solver, exists)
            or argument.apply(routine, by_domination, linear, parts, constant, "equal")
        ):
            return None
    terms = [(ONE, linear.arguments[0]), *((negated(c), x) for c, x in parts)]
    if not argument.apply(routine, by_adding_up, linear, terms, negated(constant), "==", ""):
        return None
    first, last = linear.arguments[2:] or (ZERO, ONE)
    width = count(linear) if linear.name == "sum" else minus(last, first)
    return combination([*((c, with_body(linear, x)) for c, x in parts), (constant, width)])


def values(search: Search, goal: Sequent, linear: Call) -> Iterator[Equation]:
    """Those that bring it nearer to a number, and show that it exists."""
    for way in (
        _factored,
        _of_an_exponential,
        _variance,
        _mean_inside,
        selected,
        _tail,
        _integrated,
    ):
        with contextlib.suppress(StuckError):
            if (value := way(search, argument := Argument(goal), linear)) is not None:
                yield Equation(argument, value)


def forms(search: Search, goal: Sequent, linear: Call) -> Iterator[Equation]:
    """Those that bring it nearer to the other terms of the claim."""
    for way in (_turned, _aligned):
        with contextlib.suppress(StuckError):
            if (value := way(search, argument := Argument(goal), linear)) is not None:
                yield Equation(argument, value)


def tidied(search: Search, goal: Sequent, linear: Call) -> Equation | None:
    """A plainer form, which every other move would rather have."""
    body, varies = linear.arguments[0], varying_in(goal, linear)
    parts: Combination = []
    constant: Formula = ZERO
    with contextlib.suppress(StuckError):
        events = [*filter(varies, calls([body], "indicator"))]
        if linear.name == "mean" and len(events) == 1 and not affine(body, events[0]):
            holding, constant = (simplified(replaced(body, events[0], x)) for x in (ONE, ZERO))
            if not varies(holding) and not varies(constant):
                parts = [(simplified(minus(holding, constant)), events[0])]
        match linear.name, body:
            case "sum", Binary("/", above, Call("sum") as total) if not varies(total):
                parts = [(Binary("/", ONE, total), above)]
        argument = Argument(goal)
        if parts and (value := combine(search, argument, linear, parts, constant)):
            return Equation(argument, value)
        if events and goal.claim.name == "==" and (value := selected(search, argument, linear)):
            return Equation(argument, value)
    return None


def _has_independence(goal: Sequent, linear: Call) -> bool:
    return linear.name == "mean" and any(one.joint != "any" for one in goal.declared)


def _factored(search: Search, argument: Argument, mean: Call) -> Formula | None:
    goal, body = argument.goal, mean.arguments[0]
    if not _has_independence(goal, mean):
        return None
    if is_call(body, "prod"):
        return by_rule(search, argument, mean, by_independence, mean)
    parts = [*factors(body)]
    match body:
        case Call("indicator", (Call("and", events),)):
            parts = [call("indicator", event) for event in events]
        case Call("indicator", (Call("forall", (event, *span)),)) if len(span) == 3:
            parts = [call("prod", call("indicator", event), *span)]
        case Call("exp", (power,)):
            terms, constant = monomials(power, goal.is_random)
            parts = [call("exp", times(c, x)) for c, x in [*terms, (constant, ONE)] if c != ZERO]
    moving, fixed = ([x for x in parts if goal.is_random(x) == wanted] for wanted in (True, False))
    if len(moving) < 2 and not any(is_call(x, "prod") for x in moving):
        return None
    product = call("mean", Binary("*", moving[0], times(*moving[1:])) if moving[1:] else moving[0])
    value = by_rule(search, argument, product, by_independence, product)
    if value is None or product == mean:
        return value
    if combine(search, argument, mean, [(times(*fixed), product.arguments[0])], ZERO) is None:
        return None
    return times(*fixed, value)


def _sum_within(goal: Sequent, node: Formula) -> tuple[Formula, Call, Formula] | None:
    """The c, S and d for which it is c*S + d, with S a random sum and the others constant."""
    for total in filter(goal.is_random, calls([node], "sum")):
        if (line := affine(node, total)) and not any(map(goal.is_random, line)):
            return line[0], with_index(total, new_name(goal, index_of(total))), line[1]
    return None


def _of_an_exponential(search: Search, argument: Argument, mean: Call) -> Formula | None:
    goal, body = argument.goal, mean.arguments[0]
    if not (_has_independence(goal, mean) and is_call(body, "exp")) or not (
        found := _sum_within(goal, body.arguments[0])
    ):
        return None
    (c, total, d), routine = found, search.at(0)
    exponent = times(c, total.arguments[0])
    product = call("prod", call("exp", exponent), *total.arguments[1:])
    value = by_rule(search, argument, call("mean", product), by_independence, call("mean", product))
    if value is None or not argument.apply(routine, by_multiplying, product, exponent):
        return None
    if (
        c != ONE
        and combine(search, argument, with_body(total, exponent), [(c, total.arguments[0])], ZERO)
        is None
    ):
        return None
    scale = ONE if d == ZERO else call("exp", d)
    return combine(search, argument, mean, [(scale, product)], ZERO) and times(scale, value)


def _variance(search: Search, argument: Argument, mean: Call) -> Formula | None:
    match mean.arguments[0]:
        case Binary("^", Binary("-", inner)) if mean == variance(inner) and _has_independence(
            argument.goal, mean
        ):
            if found := _sum_within(argument.goal, inner):
                c, total, d = found
                plain = variance(total)
                value = by_rule(search, argument, plain, by_independence, plain)
                if value is None or same(inner, total):
                    return value
                square = simplified(Binary("^", c, TWO))
                if combine(search, argument, call("mean", inner), [(c, total)], d) is not None:
                    return combine(
                        search, argument, mean, [(square, plain.arguments[0])], ZERO
                    ) and times(square, value)
    return None


def _mean_inside(search: Search, argument: Argument, mean: Call) -> Formula | None:
    if mean.name != "mean" or not (found := _sum_within(argument.goal, mean.arguments[0])):
        return None
    c, total, d = found
    value = with_body(total, call("mean", total.arguments[0]))
    if not argument.apply(search.at(0), by_exchange, value):
        return None
    if same(mean.arguments[0], total):
        return value
    return combine(search, argument, mean, [(c, total)], d) and plus(times(c, value), d)


def selected(search: Search, argument: Argument, total: Call) -> Formula | None:
    """An indicator picks out one term of a sum; or its range has at most one."""
    if total.name != "sum":
        return None
    goal, (body, index, _, last) = argument.goal, total.arguments
    events = [as_call(x.arguments[0]) for x in factors(body) if is_call(x, "indicator")]
    for at in (solved_for(event, index) for event in events if event.name == "=="):
        if at is not None and (value := by_rule(search, argument, total, by_one_term, total, at)):
            for rest in calls([value], "sum"):
                if index_of(rest) == index_of(total):
                    argument.apply(
                        search.at(CHEAP), by_adding_up, rest, [(ONE, body)], ZERO, "==", ""
                    )
            term = goal.at(total, at)
            return term if argument.show(solver, call("==", total, term)) else None
    if index_of(total) not in variables(body) and body != ONE and last != INFINITY:
        return combine(search, argument, total, [], body)
    return None


def _tail(search: Search, argument: Argument, integral: Call) -> Formula | None:
    is_tail = integral.name == "integral" and is_call(integral.arguments[0], "mean")
    return by_rule(search, argument, integral, by_tail_integral, integral) if is_tail else None


def _turned(search: Search, argument: Argument, total: Call) -> Formula | None:
    """With the sum or the mean within it brought outside."""
    if total.name != "sum":
        return None
    body = total.arguments[0]
    inside = [x for x in calls([body], "sum", "mean") if index_of(total) in variables(x)]
    if len(inside) != 1 or not (line := affine(body, inside[0])) or line[1] != ZERO:
        return None
    (inner,), c = inside, line[0]
    if inner.name == "sum" and index_of(inner) in variables(c):
        return None
    plain = with_body(total, with_body(inner, times(c, inner.arguments[0])))
    if plain != total and not argument.show(search.at(0), call("==", total, plain)):
        return None
    return by_rule(search, argument, plain, by_exchange, plain)


def _aligned(search: Search, argument: Argument, whole: Call) -> Formula | None:
    """Over the range of another in the claim, by a shift or by splitting."""
    if whole.name not in ("sum", "integral"):
        return None
    first, last = whole.arguments[2:]
    for other in calls([argument.goal.claim], whole.name):
        start, stop = other.arguments[2:]
        if range_of(other) == range_of(whole):
            continue
        shift = simplified(minus(first, start)) if whole.name == "sum" else ZERO
        is_shifted = shift != ZERO and (last == stop == INFINITY or same(minus(last, stop), shift))
        moves: list[tuple[object, ...]] = []
        if is_shifted and any(
            isinstance(x, Binary) and whole.arguments[1] in (x.left, x.right) for x in walk(other)
        ):
            moves.append((by_reindexing, whole, shift, False))
        if not same(start, first):
            moves.append(
                (
                    by_splitting,
                    whole,
                    simplified(minus(start, ONE)) if whole.name == "sum" else start,
                )
            )
        if stop != INFINITY and not same(stop, last):
            moves.append((by_splitting, whole, stop))
        for rule, *arguments in moves:
            if value := by_rule(search, argument, whole, rule, *arguments):  # type: ignore[arg-type]
                return value
    return None


def expand(search: Search, argument: Argument, linear: Call) -> list[Call]:
    """Into the sums or means of its monomials, which it returns."""
    with contextlib.suppress(StuckError):
        parts, constant = monomials(linear.arguments[0], varying_in(argument.goal, linear))
        is_plain = len(parts) == 1 and constant == ZERO and same(parts[0][1], linear.arguments[0])
        if (
            not is_plain
            and len(parts) <= 8
            and combine(search, argument, linear, parts, constant) is not None
        ):
            return [with_body(linear, x) for _, x in parts]
    return [linear]


def _integrated(search: Search, argument: Argument, node: Call) -> Formula | None:
    if node.name != "integral":
        return None
    from theorycheck.prover.search.logic.integration import evaluated  # SymPy is slow to load

    return evaluated(search, argument, node)
