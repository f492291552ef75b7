"""Laws with finitely many values."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import sympy

from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.tails import Tail, Tails


class Finite(Law):
    """Exact atoms: `values` are distinct and increasing, and `probabilities` are above 0."""

    def __init__(self, text: str, atoms: Iterable[tuple[sympy.Expr, sympy.Expr]]) -> None:
        masses = defaultdict[sympy.Expr, sympy.Expr](lambda: sympy.S.Zero)
        for value, probability in atoms:
            masses[sympy.expand(value)] += probability
        self.text = text
        self.values = tuple(sorted(value for value, mass in masses.items() if not mass.is_zero))
        self.probabilities = tuple(masses[value] for value in self.values)

    @property
    def atoms(self) -> list[tuple[sympy.Expr, sympy.Expr]]:
        return list(zip(self.values, self.probabilities, strict=True))

    @cached_property
    def arrays(self) -> tuple[Floats, Floats]:
        """The values and their probabilities in floating point."""
        values, probabilities = np.array([list(map(to_float, atom)) for atom in self.atoms]).T
        return values.copy(), probabilities.copy()

    @cached_property
    def tails(self) -> Tails:
        return Tails(Tail(self.values[0]), Tail(self.values[-1]))

    def finite_moment(self, order: int, centre: sympy.Expr) -> sympy.Expr:
        return sympy.Add(*(mass * (value - centre) ** order for value, mass in self.atoms))


def finite_law(values: Sequence[object], masses: Sequence[object]) -> Finite:
    """From exact numbers of any kind."""
    exact = ([sympy.sympify(x, strict=True) for x in column] for column in (values, masses))
    return Finite("", zip(*exact, strict=True))


def weighed(weights: Floats, values: Floats, power: int = 1) -> float:
    """The sum of weight*value^power. On a million rewards, `@` spends its time waking threads, and
    `**` in a general power.
    """
    terms = values**power if power > 4 else math.prod([values] * power)
    return float((weights * terms).sum())


class Sample(Law):
    """The empirical law of finite floats: `values` are distinct and increasing."""

    def __init__(self, samples: Floats) -> None:
        self.size = len(samples)
        self.text = f"{self.size:,} samples"
        self.values, self.counts = np.unique(samples, return_counts=True)

    @cached_property
    def rewards(self) -> Floats:
        """In order, with repeats."""
        return self.values if len(self.values) == self.size else np.repeat(self.values, self.counts)

    @cached_property
    def arrays(self) -> tuple[Floats, Floats]:
        """The values and their probabilities."""
        return self.values, self.counts / self.size

    @cached_property
    def tails(self) -> Tails:
        return Tails(Tail(sympy.Rational(self.values[0])), Tail(sympy.Rational(self.values[-1])))

    def finite_moment(self, order: int, centre: sympy.Expr) -> sympy.Expr:
        # Measured from one of the values, so that data near 1e9 with a spread of 1 lose no digits.
        values, probabilities = self.arrays
        origin = values[len(values) // 2]
        offset = sympy.Rational(origin) - centre
        if order == 1:
            return sympy.Float(offset + sympy.Rational(weighed(probabilities, values - origin)), 40)
        return sympy.Float(weighed(probabilities, values - origin + float(offset), order))
