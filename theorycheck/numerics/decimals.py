"""Balls and rational numbers as decimals, for formulas and for readers."""

import math
import re
from fractions import Fraction

from flint import arb, fmpq

from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Formula, Negation, Number, number
from theorycheck.numerics.reals import Real

_DIGITS = 6


def decimal_below(value: arb) -> Formula:
    """A short decimal that is certainly at most the ball."""
    return decimal_tree(_rounded_down(value.lower()))


def decimal_above(value: arb) -> Formula:
    return decimal_tree(-_rounded_down(-value.upper()))


def _rounded_down(point: arb) -> Fraction:
    mantissa, exponent = point.man_exp()
    exact = int(mantissa) * Fraction(2) ** int(exponent)
    if not exact:
        return exact
    magnitude = math.log10(abs(exact.numerator)) - math.log10(exact.denominator)
    unit = Fraction(10) ** (math.floor(magnitude) + 1 - _DIGITS)
    return exact // unit * unit


def short_decimal(value: float, digits: int = 4) -> Fraction:
    return Fraction(f"{value:.{digits}g}")


def shown(value: Real, digits: int = 4) -> str:
    """Rounded, however large or small."""
    middle = arb(value).mid()
    if middle == 0 or 1e-300 < abs(middle) < 1e300:
        return re.sub(r"e\+?(-?)0*", r"e\1", f"{float(middle):.{digits}g}")
    return str(middle.str(digits, radius=False)).replace("e+", "e")


def written(value: Real) -> str:
    """A rational number exactly, and any other to 20 digits."""
    if isinstance(value, fmpq) and value.height_bits() < 4000:
        return text_of(decimal_tree(Fraction(int(value.p), int(value.q))))
    return str(arb(value).str(20, radius=False)).replace("e+", "e")


def decimal_tree(value: Fraction) -> Formula:
    """The tree of a rational number, as a decimal if it is one."""
    if value < 0:
        return Negation(decimal_tree(-value))
    terminates = pow(10, value.denominator.bit_length(), value.denominator) == 0
    return Number(value) if terminates else number(value)
