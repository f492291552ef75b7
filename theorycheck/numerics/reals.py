"""Numbers that stay rational while they can, and become Arb balls when they must.

Ties decide the tail of a discrete law, and a ball cannot tell a tie from a near miss.
"""

import operator
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import sympy
from flint import arb, ctx, fmpq

from theorycheck.formulas import balls
from theorycheck.formulas.functions import FUNCTIONS, OPERATORS, SIGNATURES, Function, applied, form
from theorycheck.formulas.symbolic import from_sympy
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Negation,
    Number,
    Variable,
)

Real = Any
"""An `fmpq` or an `arb`, which is not finite if the value is undefined."""
Values = Mapping[str, Real]
Calls = Callable[[Call], Real]
"""Gives the value of a call to a function that formulas do not know."""

ZERO, ONE = fmpq(0), fmpq(1)
_BITS = 160
_MOST_EXACT_BITS = 100_000
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_COMPARISONS = {
    "<": (operator.lt, operator.ge),
    "<=": (operator.le, operator.gt),
    ">": (operator.gt, operator.le),
    ">=": (operator.ge, operator.lt),
    "==": (operator.eq, operator.ne),
    "!=": (operator.ne, operator.eq),
}


class UnsettledError(Exception):
    """A case cannot be evaluated. The argument says why."""


def working_precision() -> AbstractContextManager[Any]:
    precision: AbstractContextManager[Any] = ctx.workprec(_BITS)
    return precision


def is_defined(value: Real) -> bool:
    return isinstance(value, fmpq) or bool(value.is_finite())


def compare(left: Real, sign: str, right: Real) -> bool | None:
    """None if the balls are too wide to tell, or a side is undefined."""
    if not (is_defined(left) and is_defined(right)):
        return None
    true, false = _COMPARISONS[sign]
    return True if true(left, right) else False if false(left, right) else None


def value_of(node: Formula, values: Values, calls: Calls | None = None) -> Real:
    match node:
        case Number(value):
            return fmpq(value.numerator, value.denominator)
        case Variable(name):
            return values[name]
        case Binary(sign, left, right):
            x, y = value_of(left, values, calls), value_of(right, values, calls)
            if sign == "/":
                return arb.nan() if y == 0 else x / y
            return power(x, y) if sign == "^" else _ARITHMETIC[sign](x, y)
        case Negation(operand):
            return -value_of(operand, values, calls)
        case Call(name, _) if calls and name not in SIGNATURES:
            return calls(node)
        case Call(name, arguments) if name in FUNCTIONS:
            return apply(name, *(value_of(argument, values, calls) for argument in arguments))
    return balls.to_ball(node, {})


def power(base: Real, exponent: Real) -> Real:
    if base == 0:
        return ZERO if is_defined(exponent) and exponent > 0 else arb.nan()
    count = whole(exponent) if isinstance(base, fmpq) else None
    if count is not None and base.height_bits() * abs(count) < _MOST_EXACT_BITS:
        return base**count
    if exponent == fmpq(1, 2):
        return apply("sqrt", base)
    return balls.apply(OPERATORS["^"], [arb(base), arb(exponent)])


def apply(name: str, *arguments: Real) -> Real:
    """One of the functions of formulas."""
    return applied(function := FUNCTIONS[name], partial(_value, function), arguments)


def _value(function: Function, *arguments: Real) -> Real:
    is_exact = function.exact and all(map(is_defined, arguments))
    result = form(function, "exact")(*arguments) if is_exact else None
    if result is None:
        result = balls.apply(function, [*map(arb, arguments)])
    if not isinstance(result, arb):
        return fmpq(result)
    return result.fmpq() if result.is_integer() and abs(result) < 2**_BITS else result


def real_of(figure: sympy.Expr) -> Real:
    """Undefined if the figure is infinite, or is not known exactly."""
    if figure.is_Rational:
        return fmpq(int(figure.p), int(figure.q))
    try:
        return value_of(from_sympy(figure), {}) if figure.is_finite else arb.nan()
    except ValueError:
        return arb.nan()


def whole(value: Real) -> int | None:
    return int(value.p) if isinstance(value, fmpq) and value.q == 1 else None
