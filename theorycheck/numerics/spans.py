"""Simulated values, each between two floats that allow for all the rounding so far."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from theorycheck.formulas.floats import Floats, to_floats
from theorycheck.formulas.tree import Binary, Call, Formula, Negation, Variable, children, variables
from theorycheck.numerics.reals import Real, Values, value_of

_ROUNDING = 1e-15
"""Of one operation: a few units in the last place."""
_TINY = np.finfo(np.float64).tiny


class Span(NamedTuple):
    """Where a value may be undefined, an end is not finite."""

    low: Floats
    high: Floats

    @staticmethod
    def of(value: Real) -> "Span":
        ball = arb(value)
        low, high = np.asarray(float(ball.lower())), np.asarray(float(ball.upper()))
        return Span(low, high) if arb(float(low)) == ball else rounded(low, high)

    @staticmethod
    def around(values: Floats, errors: Floats) -> "Span":
        return Span(values - errors, values + errors)

    @property
    def middle(self) -> Floats:
        return self.low / 2 + self.high / 2

    def negated(self) -> "Span":
        return Span(-self.high, -self.low)

    def absolute(self) -> "Span":
        nearest = np.maximum(np.maximum(self.low, -self.high), 0)
        return Span(nearest, np.maximum(abs(self.low), abs(self.high)))

    def plus(self, other: "Span") -> "Span":
        return rounded(self.low + other.low, self.high + other.high)

    def times(self, other: "Span") -> "Span":
        return _by_corners(np.multiply, self, other)


def rounded(low: Floats, high: Floats) -> Span:
    """Moved outwards. A result that underflows keeps its sign, so no end crosses 0."""
    below, above = low - _ROUNDING * abs(low) - _TINY, high + _ROUNDING * abs(high) + _TINY
    return Span(
        np.where(np.signbit(low), below, np.maximum(below, 0)),
        np.where(np.signbit(high), np.minimum(above, -0.0), above),
    )


def span_of(node: Formula, known: Values, name: str, draws: Span) -> Span:
    """The formula at each draw of `name`. A part with no draw in it is worked out exactly."""
    if name not in variables(node):
        return Span.of(value_of(node, known))
    parts = [span_of(child, known, name, draws) for child in children(node)]
    match node:
        case Negation():
            return parts[0].negated()
        case Binary(operator):
            return _arithmetic(operator, *parts)
        case Call(function):
            return _function(function, *parts)
    return draws


def _arithmetic(operator: str, left: Span, right: Span) -> Span:
    if operator in "+-":
        return left.plus(right if operator == "+" else right.negated())
    if operator == "*":
        return left.times(right)
    if operator == "/":
        return _unless(_holds_zero(right), _by_corners(np.divide, left, right))
    is_whole = (right.low == right.high) & (right.low % 1 == 0)
    is_even = is_whole & (right.low % 2 == 0)
    base = Span(*(np.where(is_even, *ends) for ends in zip(left.absolute(), left, strict=True)))
    undefined = ((left.low < 0) & ~is_whole) | (_holds_zero(left) & (right.low < 0))
    return _unless(undefined, _by_corners(np.power, base, right))


def _function(name: str, first: Span, *others: Span) -> Span:
    def at(*points: Floats) -> Floats:
        named = {f"x{place}": point for place, point in enumerate(points)}
        return to_floats(Call(name, tuple(map(Variable, named))), named)

    match name:
        case "abs":
            return first.absolute()
        case "min" | "max" | "floor" | "ceil":
            return Span(*(at(*ends) for ends in zip(first, *others, strict=True)))
        case "exp" | "log" | "sqrt" | "atan" | "sinh" | "tanh":
            return rounded(at(first.low), at(first.high))
        case "cosh":
            return rounded(*map(at, first.absolute()))
        case "sin" | "cos":
            return Span.around(at(first.low), first.high - first.low + _ROUNDING)
        case "kl":
            (second,) = others
            low, high = _by_corners(at, first, second)
            may_agree = (first.low <= second.high) & (second.low <= first.high)
            return Span(np.where(may_agree, 0 * low, low - 8 * _ROUNDING), high + 8 * _ROUNDING)
    return Span.of(arb.nan())


def _by_corners(operation: Callable[[Floats, Floats], Floats], left: Span, right: Span) -> Span:
    corners = [operation(a, b) for a in left for b in right]
    low, high = reduce(np.minimum, corners), reduce(np.maximum, corners)
    # Of 0 and -0, NumPy may keep either.
    negative = [np.signbit(corner) for corner in corners]
    return rounded(
        np.where(reduce(np.logical_or, negative), -abs(low), low),
        np.where(reduce(np.logical_and, negative), high, abs(high)),
    )


def _holds_zero(span: Span) -> NDArray[np.bool_]:
    return np.asarray((span.low <= 0) & (span.high >= 0))


def _unless(undefined: NDArray[np.bool_], span: Span) -> Span:
    return Span(np.where(undefined, np.nan, span.low), span.high)
