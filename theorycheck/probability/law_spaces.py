"""Families of laws to search, each a map from the unit cube to a law."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import sympy

from theorycheck.core.errors import InputError
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.symbolic import from_sympy
from theorycheck.formulas.tree import Formula, number, substitute, variables
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.classes import LawClass
from theorycheck.laws.figures import subgaussian_variance
from theorycheck.laws.finite import Finite
from theorycheck.laws.reading import law_of, read_law
from theorycheck.numerics.decimals import decimal_tree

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
    if law_class.name in ("normal", "uniform"):
        return [LawSpace(1, lambda point: Member(_parametric(law_class, point[0]), {}))]

    def family(dimensions: int, shape: Callable[[Point], _Shape]) -> LawSpace:
        def member(point: Point) -> Member | None:
            law = _fitted(shape(point), point[-1], law_class)
            return Member(law, {}) if law_class.membership(law).answer == "yes" else None

        return LawSpace(dimensions, member)

    return [family(2, _two_values), family(4, _three_values)]


def _within(low: Fraction, high: Fraction, u: float) -> Fraction:
    if u <= 0 or u >= 1:
        return low if u <= 0 else high
    value = low * (high / low) ** u if low > 0 else low + u * (high - low)
    digits = 4 + max(0, math.ceil(math.log10(max(-low, high) / (high - low)))) if low < high else 4
    return min(high, max(low, _rounded(float(value), digits)))


def _rounded(value: float, digits: int = 4) -> Fraction:
    return Fraction(Decimal(f"{value:.{digits}g}"))


def _rare(u: float) -> Fraction:
    """From 1/2 at 0 down to `_RAREST` at 1, with most room for the commoner chances."""
    return _rounded(_RAREST ** (u * u) / 2)


def _two_values(point: Point) -> _Shape:
    side = 2 * point[0] - 1
    p = _rare(abs(side))
    return [(Fraction(0), 1 - p), (Fraction(1 if side >= 0 else -1), p)]


def _three_values(point: Point) -> _Shape:
    """One more value on the other side. The middle of the cube's last two axes is symmetric."""
    _, (outlier, p) = _two_values(point)
    p /= 2
    other = min(_rounded(float(p) * 1e4 ** (2 * point[1] - 1)), Fraction(1, 2))
    distance = _rounded(100 ** (2 * point[2] - 1))
    return [(-outlier * distance, other), (Fraction(0), 1 - p - other), (outlier, p)]


def _fitted(shape: _Shape, u: float, law_class: LawClass) -> Finite:
    """The shape, moved and stretched to meet the class's limit, or a share of it set by u."""
    limits = [to_float(parameter) for parameter in law_class.parameters]
    share = min(1.0, 2 * u) ** 2 or 1.0  # half of the axis is at the limit itself
    values = sorted(value for value, _ in shape)
    masses = [mass for _, mass in sorted(shape)]
    match law_class.name, limits:
        case ("bernoulli", _) | ("support", _):
            points = law_class.parameters or (sympy.S.Zero, sympy.S.One)
            middle = points[min(len(points) - 1, int(u * len(points)))]
            return _finite([points[0], *[middle] * (len(shape) - 2), points[-1]], masses)
        case "bounded", [_, _]:
            low, high = law_class.parameters
            stretch = (high - low) * sympy.Rational(_rounded(share) / (values[-1] - values[0]))
            return _finite([low + stretch * sympy.Rational(x - values[0]) for x in values], masses)
        case "variance", [limit]:
            scale = math.sqrt(share * limit / to_float(_finite(values, masses).variance))
        case "moment", [order, limit]:
            moment = sum(float(mass) * float(abs(x)) ** order for x, mass in shape)
            scale = (share * limit / moment) ** (1 / order)
        case "subgaussian", [sigma]:
            proxy = subgaussian_variance(_finite(values, masses))
            scale = sigma * math.sqrt(share / to_float(proxy))
        case _:
            scale = 1000 ** (2 * u - 1)
    exact = _rounded(scale)
    if law_class.parameters and exact > scale:
        exact = _rounded(scale * (1 - 5e-4))
    top = law_class.parameters[0] - exact * values[-1] if law_class.name == "semibounded" else 0
    return _finite([top + exact * x for x in values], masses)


def _finite(values: Sequence[object], masses: Sequence[Fraction]) -> Finite:
    exact = ([sympy.sympify(x, strict=True) for x in column] for column in (values, masses))
    law = Finite("", zip(*exact, strict=True))
    columns = (", ".join(map(_written, column)) for column in (law.values, law.probabilities))
    law.text = "discrete([{}], [{}])".format(*columns)
    return law


def _written(value: sympy.Expr) -> str:
    return text_of(
        decimal_tree(Fraction(value.p, value.q)) if value.is_Rational else from_sympy(value)
    )


def _parametric(law_class: LawClass, u: float) -> Law:
    scale = law_class.parameters[0] if law_class.parameters else _rounded(1000 ** (2 * u - 1))
    return read_law(f"{law_class.name}(0, {_written(sympy.sympify(scale, strict=True))})")
