"""Where to cut the range of a single variable, so that each piece yields to one method.

Subdivision handles a closed piece on which the term stays clear of 0. Next to a zero, a pole or
infinity it cannot, so there a piece is cut off on which the term is monotone.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from flint import arb, ctx

from theorycheck.prover.kernel import functions
from theorycheck.prover.kernel.enclosures import REALS, value
from theorycheck.prover.kernel.proofs import Goal, Proof
from theorycheck.prover.kernel.rules import algebra
from theorycheck.prover.kernel.terms import Term, constant, variable
from theorycheck.prover.search import numbers
from theorycheck.prover.search.moves import WEAK, divisors
from theorycheck.prover.search.screening import Screen

_SCALES = (-3000, -300, -100, -40, -20, -12, -8, -6, -5, -4, *(k / 4 for k in range(-12, 1)))


def cuts(goal: Goal, screen: Screen) -> Iterator[Callable[[], Proof]]:
    (term, _), region = goal
    if len(term.variables) != 1:
        return
    (name,) = term.variables
    low, high = region.box.get(name, REALS)
    if not low < high:
        return
    points, slope = _ladder(low, high), functions.derivative(term, name)
    x = variable(name)
    for zero in _touching(term, slope, name, points):
        yield partial(algebra.by_cases, goal, x - zero, WEAK)
        return
    for end, inward in ((high, points[::-1]), (low, points)):
        if not (end.is_finite() and value(term, {name: end}) > 1e-40):
            for divisor in divisors(term, name, screen)[:3]:
                cut = _cut(divisor * functions.derivative(term / divisor, name), name, inward)
                if cut is not None:
                    yield partial(algebra.by_cases, goal, x - cut, WEAK)
            return


def _ladder(low: arb, high: arb) -> list[arb]:
    """Rising points, which crowd towards each end."""
    sizes = [arb(10) ** scale for scale in _SCALES if scale >= -20]
    large = [arb(10) ** -scale for scale in reversed(_SCALES[:-1])]
    if low.is_finite() and high.is_finite():
        steps = [(high - low) * size / 2 for size in sizes]
        points = [low + step for step in steps] + [high - step for step in steps]
        points += [side * x for x in sizes + large for side in (1, -1) if high - low > 100]
    elif low.is_finite() or high.is_finite():
        end, side = (low, 1) if low.is_finite() else (high, -1)
        points = [end + side * size * (1 + abs(end)) for size in sizes + large]
    else:
        points = [side * size for size in sizes[5:] + large for side in (1, -1)]
    return sorted(point.mid() for point in points if low < point.mid() < high)


def _sign(term: Term, name: str, x: arb) -> int:
    for bits in (192, 1000):
        with ctx.workprec(bits):
            found = value(term, {name: x})
        if found > 0 or found < 0:
            return 1 if found > 0 else -1
    return 0


def _touching(term: Term, slope: Term, name: str, points: list[arb]) -> Iterator[Term]:
    """Closed forms for the inner points at which the term falls to 0."""
    signs = [(x, side) for x in points if (side := _sign(slope, name, x))]
    for (a, before), (b, after) in pairwise(signs):
        if before < after:
            for _ in range(70):
                middle = ((a + b) / 2).mid()
                a, b = (middle, b) if _sign(slope, name, middle) < 0 else (a, middle)
            if abs(value(term, {name: a})) < 1e-30:
                for zero in numbers.recognised(a, 1e-15):
                    if value(term, {name: value(zero, {})}).contains(0):
                        yield zero


def _cut(slope: Term, name: str, inward: list[arb]) -> Term | None:
    """A simple number, such that the slope keeps one sign from the end up to it."""
    signs = [(x, side) for x in inward if (side := _sign(slope, name, x))]
    turn = next((k for k, (_, side) in enumerate(signs) if side != signs[0][1]), None)
    if turn is None:
        turn = len(signs) // 2
    if turn < 3:
        return None
    ends = [numbers.fraction_near(signs[k][0]) for k in (turn - 3, turn - 2)]
    if ends[0] is None or ends[1] is None:
        return None
    return constant(numbers.simplest_between(min(ends[0], ends[1]), max(ends[0], ends[1])))
