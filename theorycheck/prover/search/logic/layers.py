"""A written step changes a small part of a formula. These moves take off what it leaves alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theorycheck.formulas.logic import call, is_call
from theorycheck.formulas.tree import COMPARISONS, Binary, Call, Formula, Negation, Number, children
from theorycheck.prover.kernel.logic.meaning import ONE, TWO, ZERO
from theorycheck.prover.search.logic.shapes import (
    BUILT,
    calls,
    has,
    is_whole_term,
    negated,
    plus,
    range_of,
    same,
    times,
)

Signed = list[tuple[int, Formula]]
"""Terms with their signs, or factors with their powers."""
_TURNED = str.maketrans("<>", "><")
_RISING = ("log", "exp", "sqrt", "floor", "ceil")


class Inner(NamedTuple):
    """The claim should follow from these, whatever numbers the `named` terms are."""

    claims: Sequence[Call]
    named: Sequence[Formula]
    is_equivalent: bool = False


def terms_of(node: Formula, sign: int = 1) -> Signed:
    match node:
        case Binary("+" | "-" as operator, a, b):
            return [*terms_of(a, sign), *terms_of(b, sign if operator == "+" else -sign)]
        case Negation(operand):
            return terms_of(operand, -sign)
    return [(sign, node)] * (node != ZERO)


def factors_of(node: Formula, power: int = 1) -> Signed:
    if isinstance(node, Binary) and node.operator in "*/":
        later = power if node.operator == "*" else -power
        return [*factors_of(node.left, power), *factors_of(node.right, later)]
    return [(power, node)] * (node != ONE)


def total(terms: Signed) -> Formula:
    return plus(*(x if sign > 0 else negated(x) for sign, x in terms))


def product(factors: Signed) -> Formula:
    above, below = (times(*(x for power, x in factors if power == side)) for side in (1, -1))
    return above if below == ONE else Binary("/", above, below)


def _apart(left: Signed, right: Signed) -> tuple[Signed, Signed, Signed]:
    """What both have, and what is left of each."""
    shared, own, right = Signed(), Signed(), [*right]
    for sign, x in left:
        twin = next((other for other in right if other[0] == sign and same(other[1], x)), None)
        (own if twin is None else shared).append((sign, x))
        if twin:
            right.remove(twin)
    return shared, own, right


def _parts(*lists: Signed) -> list[Formula]:
    return [x for listed in lists for _, x in listed if not isinstance(x, Number)]


def cancelled(claim: Call) -> Inner | None:
    """Without the terms that both sides have. This loses nothing."""
    sides = [*map(terms_of, claim.arguments)]
    shared, left, right = _apart(*sides)
    return Inner([call(claim.name, total(left), total(right))], _parts(*sides)) if shared else None


def onward(claim: Call, known: Sequence[Call]) -> Iterator[Inner]:
    """From where a hypothesis has already taken one of its sides; the latest first."""
    for place, side in enumerate(claim.arguments):
        for link in reversed(known):
            for turned in (False, True) if link.name in COMPARISONS else ():
                sign = link.name.translate(_TURNED) if turned else link.name
                ends = link.arguments[:: -1 if turned else 1]
                is_new = calls([ends[1 - place]], *BUILT) and not calls([side], *BUILT)
                if is_new and same(ends[place], side) and sign[0] in ("=", claim.name[0]):
                    pair = (
                        (ends[1], claim.arguments[1])
                        if place == 0
                        else (claim.arguments[0], ends[0])
                    )
                    yield Inner([call(claim.name, *pair)], [])


def inners(claim: Call) -> Iterator[Inner]:
    left, right = map(terms_of, claim.arguments)
    if len(left) == len(right) == 1 and left[0][0] == right[0][0]:
        sign = claim.name if left[0][0] > 0 else claim.name.translate(_TURNED)
        yield from _without_factors(sign, left[0][1], right[0][1])
        yield from _in_exponents(sign, left[0][1], right[0][1])
        yield from _within_functions(sign, left[0][1], right[0][1])


def _without_factors(sign: str, a: Formula, b: Formula) -> Iterator[Inner]:
    sides = factors_of(a), factors_of(b)
    shared, left, right = _apart(*sides)
    if not shared:
        return
    common, rest, named = product(shared), (product(left), product(right)), _parts(*sides)
    if sign == "==":
        yield Inner([call(sign, *rest)], named, all(isinstance(x, Number) for _, x in shared))
        return
    above = ">=" if "=" in sign else ">"
    claims = [call(above, common, ZERO), call(sign, *rest)]
    yield Inner(claims, named)
    yield Inner([call(x.name.translate(_TURNED), *x.arguments) for x in claims], named)


def _in_exponents(sign: str, a: Formula, b: Formula) -> Iterator[Inner]:
    sides = factors_of(a), factors_of(b)
    if all(is_call(x, "exp") for side in sides for _, x in side):
        powers = [[(p, children(x)[0]) for p, x in side] for side in sides]
        yield Inner([call(sign, *map(total, powers))], _parts(*powers), True)


def _within_functions(sign: str, a: Formula, b: Formula) -> Iterator[Inner]:
    match a, b:
        case Call(f, (x,)), Call(g, (y,)) if f == g and not is_whole_term(a):
            if sign == "==" or f in _RISING:
                yield Inner([call(sign, x, y)], [x, y], f in _RISING[:3])
        case Binary("^", x, p), Binary("^", y, q) if same(p, q):
            small = x if "<" in sign else y
            yield Inner([*[call(">=", small, ZERO)] * (sign != "=="), call(sign, x, y)], [x, y])
        case Call("min" | "max"), Call("min" | "max") if len(children(a)) == len(children(b)):
            pairs = zip(children(a), children(b), strict=True)
            yield Inner([call(sign, *pair) for pair in pairs], [*children(a), *children(b)])


def by_ranges(claim: Call) -> Iterator[Inner]:
    """The terms over one range are compared apart from the others."""
    sign, (left, right) = claim.name, map(terms_of, claim.arguments)

    def ranges(term: tuple[int, Formula]) -> frozenset[object]:
        return frozenset(map(range_of, calls([term[1]], *BUILT)))

    shared = [x for x in dict.fromkeys(map(ranges, left)) if x and x in map(ranges, right)]

    def group(side: Signed, kind: frozenset[object] | None) -> Formula:
        return total([x for x in side if (ranges(x) if ranges(x) in shared else None) == kind])

    pairs = [(group(left, kind), group(right, kind)) for kind in (*shared, None)]
    claims = [call(sign, *pair) for pair in pairs if pair != (ZERO, ZERO)]
    if len(claims) > 1 and len({*filter(None, map(ranges, left + right))}) > 1 and "=" in sign:
        yield Inner(claims, _parts(left, right))


def in_pairs(claim: Call) -> Iterator[Inner]:
    """Each term against the one in its place."""
    left, right = map(terms_of, claim.arguments)
    if len(left) == len(right) > 1 and "=" in claim.name:
        pairs = zip(left, right, strict=True)
        yield Inner(
            [call(claim.name, total([a]), total([b])) for a, b in pairs], _parts(left, right)
        )


def isolated(claim: Call) -> Iterator[Inner]:
    """With a logarithm or a root undone, where it is all that stands round the sums of a side."""
    for place, side in enumerate(claim.arguments):
        terms, other = terms_of(side), claim.arguments[1 - place]
        busy = [term for term in terms if calls([term[1]], *BUILT)]
        factors = factors_of(busy[0][1]) if len(busy) == 1 and busy[0][0] > 0 else []
        inner = [factor for factor in factors if calls([factor[1]], *BUILT)]
        if len(inner) != 1 or inner[0][0] < 0 or not is_call(outer := inner[0][1], "log", "sqrt"):
            continue
        if any(has(other, x) for x in calls([outer], *BUILT)):
            continue
        rest = total([*terms_of(other), *((-x[0], x[1]) for x in terms if x not in busy)])
        value = [*factors_of(rest), *((-x[0], x[1]) for x in factors if x not in inner)]
        bases = [x.arguments[0] if is_call(x, "sqrt") else x for _, x in value]
        undone: Formula = call("exp", product(value))
        signs = []
        if outer.name == "sqrt":
            pairs = zip(value, bases, strict=True)
            undone = product([(p, Binary("^", x, TWO) if x == y else y) for (p, x), y in pairs])
            signs = [call(">=", product(value), ZERO)] * (("<" in claim.name) != place)
        pair = (outer.arguments[0], undone)[:: 1 - 2 * place]
        yield Inner(
            [*signs, call(claim.name, *pair)], [outer.arguments[0], *_parts(*map(terms_of, bases))]
        )
        return
