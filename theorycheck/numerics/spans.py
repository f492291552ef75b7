"""Simulated values, each between two floats that allow for all the rounding so far."""

import ctypes
import math
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from flint import arb

from theorycheck.formulas.floats import Floats
from theorycheck.formulas.functions import OPERATORS, Function, Shape, applied, operation
from theorycheck.formulas.native import call, floats_at, native
from theorycheck.formulas.source import compile_formulas
from theorycheck.formulas.tree import Binary, Call, Formula, Negation, Variable, children, variables
from theorycheck.numerics.reals import Real, Values, value_of

_ROUNDING = 1e-15
"""Of one operation: a few units in the last place."""
_CANCELLING = 8e-15
"""What a function that may cancel to 0, as `kl` does, can lose besides."""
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
        return _apply(OPERATORS["*"], self, other)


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
    if isinstance(node, Variable):
        return draws
    if isinstance(node, Negation):
        return parts[0].negated()
    return applied(function := operation(node), partial(_apply, function), parts)


def _apply(function: Function, *arguments: Span) -> Span:
    """The range that compiled formulas give at each draw, widened by its rounding."""
    columns = np.broadcast_arrays(*(end for span in arguments for end in span))
    ends = np.ascontiguousarray(np.stack(columns, axis=-1), dtype=np.float64)
    found = np.empty((*ends.shape[:-1], 2))
    each = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 5)(_each.address)
    address = _compiled(function, len(arguments))
    each(address, ends.ctypes.data, ends.shape[-1], found.ctypes.data, found.size // 2)
    low, high = found[..., 0], found[..., 1]
    if function.name not in OPERATORS and function.shape in (Shape.WAVE, Shape.OTHER):
        low, high = low - _CANCELLING, high + _CANCELLING
    return rounded(low, high) if function.rounds else Span(low, high)


@cache
def _compiled(function: Function, count: int) -> int:
    """One operation at a time, so that all formulas share the code."""
    names, sign = function.parameters[:count], function.name
    parts = tuple(map(Variable, names))
    node = Binary(sign, *parts) if sign in OPERATORS else Call(sign, parts)
    return compile_formulas([node], names).address


@native(int, int, int, int, int)
def _each(formula: int, ranges: int, width: int, results: int, count: int) -> float:
    for place in range(count):
        values, found = floats_at(ranges + 8 * width * place), floats_at(results + 16 * place)
        call(formula, (values, values, found))  # it reads no numbers
        if not math.isfinite(found[1] - found[0]):  # a pole, which a later step might hide
            found[0] = math.nan
    return 0.0
