"""Families of laws to search, each a map from the unit cube to a law."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy

from theorycheck.core.errors import InputError
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.symbolic import from_sympy
from theorycheck.formulas.tree import Formula, number, substitute, variables
from theorycheck.laws.base import Law
from theorycheck.laws.classes import LawClass
from theorycheck.laws.finite import Finite, finite_law
from theorycheck.laws.law_class import Constraint, any_scale
from theorycheck.laws.reading import law_of, read_law
from theorycheck.numerics.decimals import decimal_tree, short_decimal

Point = Sequence[float]
Ranges = Mapping[str, tuple[Fraction, Fraction]]
_Shape = list[tuple[Fraction, Fraction]]
_RAREST = 1e-12


@dataclass(frozen=True)
class Member:
    law: Law
    parameters: Mapping[str, Fraction]


@dataclass(frozen=True)
class LawSpace:
    dimensions: int
    member: Callable[[Point], Member | None]
    """None where the point gives no law of the family."""


def ranged_family(law: Formula, ranges: Ranges, law_class: LawClass | None) -> LawSpace:
    """A law whose parameters lie in ranges. One above 0 is spread evenly in its logarithm."""
    names = sorted(variables(law) & ranges.keys())

    def member(point: Point, law_class: LawClass | None = law_class) -> Member | None:
        values = {name: _within(*ranges[name], u) for name, u in zip(names, point, strict=True)}
        try:
            chosen = law_of(substitute(law, {name: decimal_tree(v) for name, v in values.items()}))
        except InputError:
            return None
        outside = law_class and law_class.membership(chosen).answer != "yes"
        return None if outside else Member(chosen, values)

    # Where the law is wrong throughout the ranges, the user must hear why.
    if not any(member([u] * len(names), None) for u in (0.5, 0, 1)):
        law_of(substitute(law, {name: number(ranges[name][0]) for name in names}))
    return LawSpace(len(names), member)


def class_families(law_class: LawClass) -> list[LawSpace]:
    """Laws of two and of three values, at which moment problems mostly have their extremes."""
    if law_class.constraint is Constraint.FAMILY and not law_class.points:
        return [LawSpace(1, lambda point: Member(_parametric(law_class, point[0]), {}))]

    def family(dimensions: int, shape: Callable[[Point], _Shape]) -> LawSpace:
        def member(point: Point) -> Member | None:
            values, masses = zip(*sorted(shape(point)), strict=True)
            law = _finite(law_class.fitted(values, masses, point[-1]), masses)
            return Member(law, {}) if law_class.membership(law).answer == "yes" else None

        return LawSpace(dimensions, member)

    return [family(2, _two_values), family(4, _three_values)]


def _within(low: Fraction, high: Fraction, u: float) -> Fraction:
    if u <= 0 or u >= 1:
        return low if u <= 0 else high
    value = low * (high / low) ** u if low > 0 else low + u * (high - low)
    digits = 4 + max(0, math.ceil(math.log10(max(-low, high) / (high - low)))) if low < high else 4
    return min(high, max(low, short_decimal(float(value), digits)))


def _rare(u: float) -> Fraction:
    """From 1/2 at 0 down to `_RAREST` at 1, with most room for the commoner chances."""
    return short_decimal(_RAREST ** (u * u) / 2)


def _two_values(point: Point) -> _Shape:
    side = 2 * point[0] - 1
    p = _rare(abs(side))
    return [(Fraction(0), 1 - p), (Fraction(1 if side >= 0 else -1), p)]


def _three_values(point: Point) -> _Shape:
    """One more value on the other side. The middle of the cube's last two axes is symmetric."""
    _, (outlier, p) = _two_values(point)
    p /= 2
    other = min(short_decimal(float(p) * 1e4 ** (2 * point[1] - 1)), Fraction(1, 2))
    distance = short_decimal(100 ** (2 * point[2] - 1))
    return [(-outlier * distance, other), (Fraction(0), 1 - p - other), (outlier, p)]


def _finite(values: Sequence[object], masses: Sequence[Fraction]) -> Finite:
    law = finite_law(values, masses)
    columns = (", ".join(map(_written, column)) for column in (law.values, law.probabilities))
    law.text = "discrete([{}], [{}])".format(*columns)
    return law


def _written(value: sympy.Expr) -> str:
    return text_of(
        decimal_tree(Fraction(value.p, value.q)) if value.is_Rational else from_sympy(value)
    )


def _parametric(law_class: LawClass, u: float) -> Law:
    scale = law_class.parameters[0] if law_class.parameters else any_scale(u)
    return read_law(f"{law_class.name}(0, {_written(sympy.sympify(scale, strict=True))})")
