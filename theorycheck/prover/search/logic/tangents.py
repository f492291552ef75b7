"""The main move: find a linear relation that holds at each point, and add it up.

The claim, made linear in its sums or means, is the first guess. If it is linear already, that is
comparison term by term, the union bound or Markov's inequality. If not, it is Jensen's.
"""

import contextlib
from collections.abc import Iterator
from itertools import combinations, groupby, product

from theorycheck.formulas.logic import call, is_call
from theorycheck.formulas.tree import Binary, Call, Formula, Negation, variables, walk
from theorycheck.prover.kernel.logic.meaning import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TWO,
    ZERO,
    as_call,
    index_of,
    negation,
)
from theorycheck.prover.kernel.logic.sequents import Sequent, quoted
from theorycheck.prover.kernel.logic.structure import by_cases
from theorycheck.prover.kernel.logic.sums import by_adding_up, count
from theorycheck.prover.kernel.work import StuckError
from theorycheck.prover.search.logic.arguments import CHEAP, Argument, Found, Search, new_name
from theorycheck.prover.search.logic.closing import solver
from theorycheck.prover.search.logic.shapes import (
    LINEAR,
    Combination,
    affine,
    calls,
    divided,
    has,
    minus,
    negated,
    plus,
    range_of,
    simplified,
    slope,
    times,
    with_index,
)


def excess(claim: Call) -> Formula:
    """What the comparison says is above 0, or at 0."""
    left, right = claim.arguments
    return minus(right, left) if "<" in claim.name else minus(left, right)


def families(goal: Sequent, linears: list[Call]) -> Iterator[list[Call]]:
    """Sums, means and integrals by their range, each family with one index."""
    for _, group in groupby(sorted(linears, key=range_of), range_of):
        first, *others = group
        name = "" if first.name == "mean" else new_name(goal, index_of(first))
        yield [with_index(linear, name) for linear in (first, *others)]


def width_of(linear: Call) -> Formula | None:
    first, last = linear.arguments[2:] or (ZERO, ONE)
    if first == MINUS_INFINITY or last == INFINITY:
        return None
    return count(linear) if linear.name == "sum" else minus(last, first)


def linearised(gap: Formula, family: list[Call]) -> tuple[Combination, Formula]:
    """The tangent plane, as a combination of the bodies and a constant for each point."""
    slopes = [simplified(slope(gap, linear)) for linear in family]
    rest = simplified(minus(gap, plus(*map(times, slopes, family))))
    width = width_of(family[0])
    terms = [
        (c, linear.arguments[0]) for c, linear in zip(slopes, family, strict=True) if c != ZERO
    ]
    return terms, ZERO if width is None or rest == ZERO else divided(rest, width)


def prove(search: Search, goal: Sequent, depth: int) -> Found | None:
    if goal.claim.name not in ("<", "<=", "==", ">=", ">"):
        return None
    gap = excess(goal.claim)
    for family in families(goal, search.open_in(goal.claim, *LINEAR)):
        straight = [linear for linear in family if _is_straight(gap, linear, family)]
        for chosen in [family, straight][: 1 + (0 < len(straight) < len(family))]:
            with contextlib.suppress(StuckError):
                terms, constant = linearised(gap, chosen)
                if (
                    constant != ZERO
                    and goal.claim.name == "=="
                    and _has_other_ranges(constant, chosen)
                ):
                    continue
                name = _known_as(chosen[0], terms, is_curved=chosen != straight)
                if terms and (
                    found := _added_up(search, goal, depth, chosen[0], terms, constant, name)
                ):
                    return found
    return None


def term_by_term(search: Search, goal: Sequent, depth: int) -> Found | None:
    """As `prove`, for those in which the claim is linear. The others are coefficients."""
    gap = excess(goal.claim)
    for family in families(goal, search.open_in(goal.claim, *LINEAR)):
        chosen = [x for x in family if affine(gap, x)]
        if chosen and all(_is_straight(gap, x, chosen) for x in chosen):
            with contextlib.suppress(StuckError):
                terms, constant = linearised(gap, chosen)
                if goal.claim.name != "==" or not calls([constant], *LINEAR):
                    return _added_up(search, goal, depth, chosen[0], terms, constant, "")
    return None


def with_constraints(search: Search, goal: Sequent, depth: int) -> Found | None:
    """As `prove`, with the help of sums or means that the hypotheses fix. Such a sum may weigh the
    constant, as chances do; or its terms may be added or taken away.
    """
    if goal.claim.name not in ("<=", ">="):
        return None
    equations = [h for h in goal.hypotheses if h.name == "==" and is_call(h.arguments[0], *LINEAR)]
    for family in families(goal, search.open_in(goal.claim, *LINEAR)):
        like, width = family[0], width_of(family[0])
        fixed = [
            (
                with_index(
                    as_call(h.arguments[0]), "" if like.name == "mean" else index_of(like)
                ).arguments[0],
                h.arguments[1],
            )
            for h in equations
            if range_of(as_call(h.arguments[0])) == range_of(like)
            and not calls([h.arguments[1]], *LINEAR)
        ][:2]
        if not fixed or width is None:
            continue
        with contextlib.suppress(StuckError):
            terms, constant = linearised(excess(goal.claim), family)
            rest = simplified(times(constant, width))
            tries = [
                ([(divided(rest, value), body)], ZERO)
                for body, value in fixed
                if ZERO not in (rest, value)
            ]
            for signs in product((ONE, negated(ONE)), repeat=len(fixed)):
                taken = plus(
                    *(times(sign, value) for sign, (_, value) in zip(signs, fixed, strict=True))
                )
                tries.append(
                    (
                        [(sign, body) for sign, (body, _) in zip(signs, fixed, strict=True)],
                        divided(minus(rest, taken), width),
                    )
                )
            for more, offset in tries:
                if found := _added_up(search, goal, 0, like, [*terms, *more], offset, ""):
                    return found
    return None


def is_alike_on_both_sides(claim: Call, linears: list[Call]) -> bool:
    """Then the claim is likelier to hold of any numbers in their places than term by term."""
    return claim.name != "==" and all(has(side, x) for side in claim.arguments for x in linears)


def _has_other_ranges(constant: Formula, family: list[Call]) -> bool:
    return any(range_of(x) != range_of(family[0]) for x in calls([constant], "sum", "integral"))


def _is_straight(gap: Formula, linear: Call, family: list[Call]) -> bool:
    with contextlib.suppress(StuckError):
        coefficient = simplified(slope(gap, linear))
        return not any(has(coefficient, other) for other in family)
    return False


def _added_up(
    search: Search,
    goal: Sequent,
    depth: int,
    like: Call,
    terms: Combination,
    constant: Formula,
    name: str,
) -> Found | None:
    if like.name == "mean" and any(map(goal.is_random, (constant, *(c for c, _ in terms)))):
        return None
    argument = Argument(goal)
    needs = goal.conditions(*(c for c, _ in terms), constant)
    if constant != ZERO and like.name != "mean":
        needs.insert(0, call(">", width_of(like) or ONE, ZERO))
    for condition in needs:
        if not argument.show(search.at(min(depth, 0)), condition):
            if negation(condition) in goal.known or condition.name not in ("!=", ">", ">="):
                return None
            # Where the tangent has no slope, or the range no width, the claim is plainer.
            methods = [
                solver,
                lambda case: _added_up(search, case, depth, like, terms, constant, name),
                search.at(depth),
            ]
            return argument.end(methods, by_cases, condition)
    if goal.claim.name == "==":
        tries = [("==", constant)]
    elif "=" in goal.claim.name:
        tries = [(">=", constant)]
    else:
        tries = [(">", constant), (">=", ZERO)]
    for sign, offset in tries:
        trial = argument.copy()
        shown = terms if sign == "==" else [(negated(c), x) for c, x in terms]
        offset = offset if sign == "==" else negated(offset)
        if trial.apply(
            search.holding(calls([goal.claim], *LINEAR, "prod"), depth),
            by_adding_up,
            like,
            shown,
            offset,
            sign.replace(">", "<"),
            name,
        ):
            return trial.then(search.close)
    return None


def _known_as(like: Call, terms: Combination, is_curved: bool) -> str:
    if is_curved:
        return "Jensen's inequality" * (len(terms) == 2)
    smaller = [x for c, x in terms if isinstance(c, Negation)]
    larger = [x for c, x in terms if not isinstance(c, Negation)]
    if like.name != "mean" or len(smaller) != 1 or not larger:
        return ""
    counts = [is_call(x.arguments[0] if is_call(x, "sum") else x, "indicator") for x in larger]
    if not is_call(smaller[0], "indicator"):
        return "splitting on an event" * any(counts)
    if all(counts):
        return "the union bound" * (len(larger) > 1 or is_call(larger[0], "sum"))
    match larger:
        case [Binary("^", Binary("-", _, Call("mean")), power)] if power == TWO:
            return "Chebyshev's inequality"
        case [body]:
            return f"Markov's inequality for {quoted(body)}"
    return ""


def cauchy_schwarz(search: Search, argument: Argument, claims: list[Call]) -> None:
    """For bodies with h^2 <= f*g, of which g may be 1: two squares, added up, give it."""
    for family in families(argument.goal, calls(claims, *LINEAR)):
        like, width = family[0], width_of(family[0])
        sides: list[tuple[Formula, Formula]] = [(x.arguments[0], x) for x in family[:5]]
        sides += [(ONE, width)] if width is not None else []
        for (f, a), (g, b) in combinations(sides, 2):
            for h, c in (side for side in sides if side[0] not in (f, g, ONE)):
                if not _may_be_between(h, f, g):
                    continue
                trial = argument.copy()
                for s, t in ((b, c), (c, plus(a, ONE))):
                    square = [(times(s, s), f), (negated(times(TWO, s, t)), h), (times(t, t), g)]
                    terms = [(k, x) for k, x in square if x != ONE]
                    constant = square[2][0] if g == ONE else ZERO
                    if not trial.apply(
                        search.at(0), by_adding_up, like, terms, constant, ">=", "Cauchy–Schwarz"
                    ):
                        break
                else:
                    for x in (f, g):
                        trial.apply(
                            search.at(CHEAP), by_adding_up, like, [(ONE, x)], ZERO, ">=", ""
                        )
                    if trial.show(search.close, call("<=", Binary("^", c, TWO), times(a, b))):
                        argument.adopt(trial)


def _may_be_between(h: Formula, f: Formula, g: Formula) -> bool:
    def unknowns(node: Formula) -> set[object]:
        return {
            *variables(node),
            *(x.name for x in walk(node) if isinstance(x, Call) and x.name.endswith("]")),
        }

    return unknowns(h) == unknowns(f) | unknowns(g)
