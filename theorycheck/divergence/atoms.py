"""A law on finitely many exact values, in the forms that the optimisers and their checks need."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

import mpmath
import numpy as np
import sympy
from flint import arb, ctx

from theorycheck.divergence.dual import Reals
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.symbolic import from_sympy
from theorycheck.numerics.figures import BITS, enclose

precise = mpmath.mp.clone()
precise.dps = 150


@dataclass(frozen=True)
class Atoms:
    """Increasing `values` with `weights` that add up to 1, and a `target` above their mean."""

    values: tuple[sympy.Expr, ...]
    weights: tuple[sympy.Expr, ...]
    target: sympy.Expr

    @cached_property
    def offsets(self) -> list[arb]:
        """Each value less the target."""
        return [enclose(value - self.target) for value in self.values]

    @cached_property
    def masses(self) -> list[arb]:
        return [enclose(weight) for weight in self.weights]

    def expect(self, terms: Iterable[arb]) -> arb:
        return sum((mass * term for mass, term in zip(self.masses, terms, strict=True)), arb(0))

    def standardised(self, variance: sympy.Expr | None) -> tuple[list[arb], arb, arb]:
        """The values less their mean, and the gap, both in a unit that comes last.

        The unit is the root of `variance`; without one, the law's own sd, or its gap if that is 0.
        """
        with ctx.workprec(BITS):
            gap = -self.expect(self.offsets)
            if len(self.values) == 1:
                unit = gap if variance is None else enclose(variance).sqrt()
                return [arb(0)], gap / unit, unit
            heights = [enclose(value - self.values[0]) for value in self.values]
            mean = self.expect(heights)
            centred = [height - mean for height in heights]
            square = self.expect(x * x for x in centred) if variance is None else enclose(variance)
            unit = square.sqrt()
            return [x / unit for x in centred], gap / unit, unit


def to_precise(number: arb) -> Any:
    return precise.ldexp(*map(int, number.mid().man_exp()))


def precise_array(numbers: Iterable[arb]) -> Reals:
    return np.array([to_precise(number) for number in numbers], dtype=object)


def to_decimal(number: Any, digits: int) -> sympy.Rational:
    return sympy.Rational(Fraction(Decimal(precise.nstr(precise.mpf(number), digits))))


def exact_text(number: sympy.Expr) -> str:
    """Text that reads back as the same number: a decimal where there is one."""
    if number.is_Rational and number.q > 1:
        for places in range(1, min(number.q.bit_length(), 400) + 1):
            if 10**places % number.q == 0:
                return str(Decimal(f"{number.p * 10**places // number.q}e-{places}")).lower()
    return text_of(from_sympy(number))
