"""A tree in floating point, over NumPy arrays: for searching and plotting, never for proving."""

from collections.abc import Mapping

import numpy as np
import scipy  # loads a subpackage on first use
from numpy.typing import ArrayLike, NDArray

from theorycheck.formulas.functions import OPERATORS, applied, form, operation
from theorycheck.formulas.tree import (
    Binary,
    Constant,
    Formula,
    Negation,
    Number,
    Variable,
    children,
)

Floats = NDArray[np.float64]

_CONSTANTS = {"pi": np.pi, "E": np.e, "inf": np.inf}


def to_floats(node: Formula, values: Mapping[str, ArrayLike]) -> Floats:
    """The value at each point; NaN or infinite where undefined. Takes no `sum` or `diff`."""
    with np.errstate(all="ignore"):
        return _value(node, values)


def _value(node: Formula, values: Mapping[str, ArrayLike]) -> Floats:
    result: ArrayLike
    match node:
        case Binary(sign, left, right):  # the commonest, so it takes a short cut
            result = form(OPERATORS[sign], "floats")(_value(left, values), _value(right, values))
        case Number(value):
            top, bottom = value.as_integer_ratio()  # a Fraction is slow to compare
            result = top / bottom if top >> 1023 < bottom else np.inf
        case Variable(name):
            result = values[name]
        case Constant(name):
            result = _CONSTANTS[name]
        case Negation(operand):
            result = -_value(operand, values)
        case _:
            function, parts = operation(node), [_value(child, values) for child in children(node)]
            result = applied(function, form(function, "floats"), parts)
    return np.asarray(result, dtype=np.float64)


def power(base: Floats, exponent: Floats) -> Floats:
    if exponent.ndim == 0 and abs(float(exponent)) > 0:
        return base**exponent
    # NumPy takes 0^0, nan^0 and 1^nan to be 1.
    is_undefined = ((exponent == 0) & ~(abs(base) > 0)) | np.isnan(exponent)
    return np.where(is_undefined, np.nan, base**exponent)


def kl(p: Floats, q: Floats) -> Floats:
    is_inside = (np.minimum(p, q) >= 0) & (np.maximum(p, q) <= 1)
    return np.where(
        is_inside, scipy.special.rel_entr(p, q) + scipy.special.rel_entr(1 - p, 1 - q), np.nan
    )


def factorial(x: Floats) -> Floats:
    return gamma(x + 1)


def gamma(x: Floats) -> Floats:
    return np.where(x > 0, scipy.special.gamma(x), np.nan)


def binomial(n: Floats, k: Floats) -> Floats:
    # SciPy's own loses digits next to its zeros.
    direct = factorial(n) * scipy.special.rgamma(k + 1) * scipy.special.rgamma(n - k + 1)
    is_direct = (k % 1 != 0) & (abs(n) + abs(k) < 100)
    return np.where(n > -1, np.where(is_direct, direct, scipy.special.binom(n, k)), np.nan)


def lambert_w(x: Floats) -> Floats:
    return np.where(x >= -1 / np.e, scipy.special.lambertw(x).real, np.nan)
