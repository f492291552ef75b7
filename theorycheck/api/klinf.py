"""The `klinf` command."""

import math
from numbers import Rational, Real

import sympy

from theorycheck.core.errors import InputError, shorten
from theorycheck.divergence.infimum import kl_inf
from theorycheck.divergence.result import KlInf
from theorycheck.formulas.parser import parse_term
from theorycheck.laws.classes import read_class
from theorycheck.laws.parameters import exact_number
from theorycheck.laws.reading import read_law


def klinf(law: object, target: float | str, law_class: str) -> KlInf:
    """The least KL(law, other) over the laws of a class whose mean is above the target.

    The law is text, a frozen SciPy law, or samples. A float target is read as the decimal that it
    prints as; text such as "1/3" is exact.
    """
    return kl_inf(read_law(law), _exact(target), read_class(law_class))


def _exact(target: object) -> sympy.Expr:
    if isinstance(target, str | Rational) and not isinstance(target, bool):
        return exact_number(parse_term(str(target)))
    if isinstance(target, Real) and not isinstance(target, bool) and math.isfinite(target):
        return exact_number(parse_term(repr(float(target))))
    raise InputError(f"the target cannot be {shorten(repr(target))}", "give a finite number")
