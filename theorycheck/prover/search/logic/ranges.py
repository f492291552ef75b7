"""Ways to bring the sums and means of a claim over one range, so that they can be added up."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, permutations
from typing import Any

from theorycheck.formulas.logic import call, is_call, is_unknown
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Negation,
    fresh_name,
    map_children,
    number,
    substitute,
    variables,
    walk,
)
from theorycheck.prover.kernel.logic.independence import every_name
from theorycheck.prover.kernel.logic.meaning import (
    INFINITY,
    ONE,
    ZERO,
    as_call,
    index_of,
    is_limit,
    rational,
    with_body,
)
from theorycheck.prover.kernel.logic.sequents import Sequent
from theorycheck.prover.kernel.logic.sums import (
    by_exchange,
    by_one_term,
    by_reindexing,
    by_splitting,
    count,
    over,
)
from theorycheck.prover.kernel.work import StuckError
from theorycheck.prover.search.logic.arguments import Argument, Search
from theorycheck.prover.search.logic.closing import solver
from theorycheck.prover.search.logic.equalities import Equation, by_rule, combine, selected, values
from theorycheck.prover.search.logic.layers import factors_of
from theorycheck.prover.search.logic.shapes import (
    affine,
    calls,
    is_chance,
    logarithm,
    minus,
    monomials,
    negated,
    plus,
    proportion,
    range_of,
    same,
    simplified,
    times,
    varying_in,
    with_index,
)

Rewriting = tuple[Call, Equation]
_Way = Callable[[Search, Argument, Call], Formula | None]


def plainer(
    search: Search, goal: Sequent, linears: Sequence[Call], spoken: Sequence[Call]
) -> Iterator[Rewriting]:
    """Each is a term, and a form of it with fewer sums or with the range of another."""
    for total, way in _ways(goal, linears, spoken):
        with contextlib.suppress(StuckError):
            if (value := way(search, argument := Argument(goal), total)) is not None:
                yield total, Equation(argument, value)


def _ways(
    goal: Sequent, linears: Sequence[Call], spoken: Sequence[Call]
) -> Iterator[tuple[Call, _Way]]:
    sums = [x for x in linears if x.name == "sum"]
    yield from ((x, way) for way in (_constant, _telescoped) for x in sums)
    pairs = [(x, y) for x in sums for y in linears if range_of(x) != range_of(y)]
    pairs.sort(key=lambda pair: pair[1].name != "mean")
    yield from ((x, partial(way, like=y)) for way in (brought_out, _cut_to) for x, y in pairs)
    yield from ((x, selected) for x in sums if pairs or len(linears) == 1)
    known = calls((h for h in spoken if h in goal.local), "sum")
    for total in (x for x in sums if not any(same(x, y) for y in known)):
        yield from ((total, partial(_in_terms_of, known=y)) for y in known)


def by_independence(search: Search, goal: Sequent, linears: Sequence[Call]) -> Iterator[Rewriting]:
    """A variance, a generating function or the mean of a product, where that is all it needs."""
    for mean in linears if any(one.joint != "any" for one in goal.declared) else ():
        if (
            mean.name == "mean"
            and (goal.claim.name == "==" or calls(mean.arguments, "exp"))
            and not is_chance(mean)
        ):
            yield from ((mean, equation) for equation in islice(values(search, goal, mean), 1))


def _emptied(node: Formula) -> Formula:
    if is_call(node, "sum") and not is_limit(node):
        size = rational(simplified(count(node)))
        return ZERO if size is not None and size <= 0 else map_children(node, _emptied)
    return map_children(node, _emptied)


def _constant(search: Search, argument: Argument, total: Call) -> Formula | None:
    """It is empty; or its term is the same at each index, since the sums in that are."""
    if (plain := _emptied(total)) == ZERO:
        return ZERO if argument.show(solver, call("==", total, ZERO)) else None
    body = as_call(plain).arguments[0]
    if plain == total or index_of(total) in variables(body) or is_limit(total):
        return None
    return combine(search, argument, total, [], body)


def _in_terms_of(search: Search, argument: Argument, total: Call, known: Call) -> Formula | None:
    body = with_index(known, index_of(total)).arguments[0]
    line = proportion(total.arguments[0], body, varying_in(argument.goal, total))
    if not line or range_of(total) != range_of(known):
        return None
    return combine(search, argument, total, [(line[0], body)], line[1])


def _at(total: Call, node: Formula, value: Formula) -> Formula:
    return substitute(node, {index_of(total): value})


def _potentials(goal: Sequent, total: Call) -> Iterator[tuple[Formula, Formula]]:
    """A term whose steps make up the sum's own, and what is left over."""
    body, index, *_ = total.arguments
    varies = varying_in(goal, total)
    match [(power, x) for power, x in factors_of(body) if varies(x)]:
        case [(power, Binary("^", base, rise))] if not varies(base):
            if (line := affine(rise, index)) and rational(line[0]):
                ratio = simplified(Binary("^", base, simplified(times(number(power), line[0]))))
                yield Binary("/", times(body, ratio), minus(ratio, ONE)), ZERO

    def split(node: Formula) -> Formula:
        if is_call(node, "log"):
            return logarithm(node.arguments[0])
        return node if isinstance(node, Call) else map_children(node, split)

    for form in dict.fromkeys([body, split(body)]):
        parts, constant = monomials(form, varies)
        pairs = [
            (one, other)
            for one, other in permutations(parts, 2)
            if same(one[0], negated(other[0]))
            and same(_at(total, one[1], minus(index, ONE)), other[1])
        ]
        rest = (times(*x) for x in parts if all(x not in pair for pair in pairs))
        yield from [(plus(*(times(*x) for x, _ in pairs)), plus(*rest, constant))] * bool(pairs)


def _telescoped(search: Search, argument: Argument, total: Call) -> Formula | None:
    _, index, first, last = total.arguments
    if last == INFINITY or not (found := next(_potentials(argument.goal, total), None)):
        return None
    (later, rest), at = found, partial(_at, total)
    earlier = at(later, minus(index, ONE))
    ahead, behind = with_body(total, later), with_body(total, earlier)
    terms = [(ONE, later), (negated(ONE), earlier), *[(ONE, rest)] * (rest != ZERO)]
    if combine(search, argument, total, terms, ZERO) is None:
        return None
    routine = search.at(0)
    for whole, end in ((ahead, last), (behind, first)):
        if not argument.apply(routine, by_one_term, whole, end):
            return None
    if not argument.apply(routine, by_reindexing, over(behind, plus(first, ONE), last), ONE, False):
        return None
    ends = minus(at(later, last), at(later, simplified(minus(first, ONE))))
    value = plus(ends, *[with_body(total, rest)] * (rest != ZERO))
    return value if argument.show(solver, call("==", total, value)) else None


def _holds(node: Formula, like: Call) -> bool:
    """Whether one over that range stands in it, under finite sums alone."""
    return any(
        range_of(x) == range_of(like) or (x.name == "sum" and _holds(x.arguments[0], like))
        for x in calls([node], "sum", "mean")
    )


def _inside(node: Formula, like: Call) -> Formula:
    """The body that it has, as one sum or mean like that."""
    if not _holds(node, like):
        if like.name == "mean":
            return node
    elif is_call(node, like.name) and range_of(node) == range_of(like):
        return with_index(node, "" if like.name == "mean" else index_of(like)).arguments[0]
    elif is_call(node, "sum"):
        return with_body(node, _inside(node.arguments[0], like))
    match node:
        case Negation() | Binary("+" | "-"):
            return map_children(node, lambda child: _inside(child, like))
        case Binary("*" | "/" as sign, a, b) if not _holds(b, like):
            return Binary(sign, _inside(a, like), b)
        case Binary("*", a, b) if not _holds(a, like):
            return Binary("*", a, _inside(b, like))
    raise StuckError("it is not linear in them")


def brought_out(search: Search, argument: Argument, total: Call, like: Call) -> Formula | None:
    """With the sums or means in it that are like another made one, and put outermost."""
    if like.name == "integral" or not _holds(total.arguments[0], like):
        return None
    if like.name == "sum":
        if index_of(total) in variables(call("", *like.arguments[2:])):
            return None
        like = with_index(
            like, fresh_name(index_of(like), every_name(total, like) | argument.goal.names)
        )
    body = _inside(total.arguments[0], like)
    plain = with_body(total, with_body(like, body))
    if not same(total, plain) and not combine(
        search, argument, total, [(ONE, plain.arguments[0])], ZERO
    ):
        return None
    is_turned = argument.apply(search.at(0), by_exchange, plain)
    return with_body(like, with_body(total, body)) if is_turned else None


def turned(search: Search, goal: Sequent, linears: Sequence[Call]) -> Iterator[Rewriting]:
    """A sum with the first sum or mean in it put outermost."""
    for total in (x for x in linears if x.name == "sum"):
        inner = calls(total.arguments[:1], "mean", "sum")
        for like in [
            x for x in inner if index_of(total) in variables(x) and range_of(x) != range_of(total)
        ][:1]:
            with contextlib.suppress(StuckError):
                if value := brought_out(search, argument := Argument(goal), total, like):
                    yield total, Equation(argument, value)


def _cut_to(search: Search, argument: Argument, total: Call, like: Call) -> Formula | None:
    """Over the range of another: renumbered, or with the terms beyond that taken out."""
    if like.name != "sum" or not _is_akin(total, like):
        return None
    (first, last), (start, stop) = total.arguments[2:], like.arguments[2:]
    goal, shift = argument.goal, simplified(minus(first, start))

    def is_below(low: Formula, high: Formula) -> bool:
        is_plain = INFINITY in (low, high) or same(low, high)
        return (
            low != high == INFINITY
            if is_plain
            else bool(solver(goal.showing(call("<=", low, high))))
        )

    move: tuple[Any, ...] = ()
    if INFINITY not in (last, stop) and same(count(total), count(like)):
        is_plainer = len(variables(start)) <= len(variables(first))
        move = (by_reindexing, total, shift, False) if is_plainer else ()
    elif is_below(first, start):
        is_next = shift == negated(ONE)
        move = (
            (by_one_term, total, first)
            if is_next
            else (by_splitting, total, simplified(minus(start, ONE)))
        )
    elif is_below(stop, last):
        is_next = last != INFINITY and same(minus(last, stop), ONE)
        move = (by_one_term, total, last) if is_next else (by_splitting, total, stop)
    return by_rule(search, argument, total, *move) if move else None


def _is_akin(one: Call, other: Call) -> bool:
    """Whether their terms have a family in common, or neither has any."""
    own, theirs = (
        {x.name for x in walk(total.arguments[0]) if is_unknown(x)} for total in (one, other)
    )
    return bool(own & theirs) or not own | theirs
