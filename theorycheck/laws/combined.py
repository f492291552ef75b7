"""Laws made from others: shifted and scaled, added independently, or mixed.

Build them with `affine`, `independent_sum` and `mixture`, which keep finite laws finite.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import sympy

from theorycheck.laws.base import Law, moment_of_sum, to_float
from theorycheck.laws.families import Named
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.tails import Tails, heaviest

_MOST_ATOMS = 10_000


@dataclass(repr=False, eq=False)
class Affine(Law):
    """scale*base + shift, with a scale other than 0 and a base that is not itself affine."""

    text: str
    base: Law
    scale: sympy.Expr
    shift: sympy.Expr

    @cached_property
    def tails(self) -> Tails:
        sides = self.base.tails.left, self.base.tails.right
        left, right = (replace(side, end=self.scale * side.end + self.shift) for side in sides)
        return Tails(left, right) if self.scale > 0 else Tails(right, left)

    def finite_moment(self, order: int, centre: sympy.Expr) -> sympy.Expr:
        base_centre = (centre - self.shift) / self.scale
        return self.scale**order * self.base.finite_moment(order, base_centre)


@dataclass(repr=False, eq=False)
class Sum(Law):
    """The sum of independent terms, none of which is itself a sum."""

    text: str
    terms: tuple[Law, ...]

    @cached_property
    def tails(self) -> Tails:
        lefts, rights = [t.tails.left for t in self.terms], [t.tails.right for t in self.terms]
        return Tails(*(heaviest(side, sum(tail.end for tail in side)) for side in (lefts, rights)))

    def finite_moment(self, order: int, centre: sympy.Expr) -> sympy.Expr:
        orders = range(order + 1)
        total = [(-centre) ** k for k in orders]
        for term in self.terms:
            own = [term.moment(k) for k in orders]
            total = [sympy.expand(moment_of_sum(total[: k + 1], own[: k + 1])) for k in orders]
        return total[order]


@dataclass(repr=False, eq=False)
class Mixture(Law):
    """Two or more parts, with weights above 0 that add up to 1."""

    text: str
    parts: tuple[Law, ...]
    weights: tuple[sympy.Expr, ...]

    @cached_property
    def tails(self) -> Tails:
        lefts, rights = [p.tails.left for p in self.parts], [p.tails.right for p in self.parts]
        return Tails(
            heaviest(lefts, sympy.Min(*(tail.end for tail in lefts))),
            heaviest(rights, sympy.Max(*(tail.end for tail in rights))),
        )

    def finite_moment(self, order: int, centre: sympy.Expr) -> sympy.Expr:
        weighted = zip(self.parts, self.weights, strict=True)
        return sympy.Add(*(weight * part.finite_moment(order, centre) for part, weight in weighted))


def affine(text: str, base: Law, scale: sympy.Expr, shift: sympy.Expr) -> Law:
    if scale.is_zero:
        return Finite(text, [(shift, sympy.S.One)])
    if isinstance(base, Finite):
        return Finite(text, [(scale * value + shift, mass) for value, mass in base.atoms])
    if isinstance(base, Affine):
        return Affine(text, base.base, scale * base.scale, scale * base.shift + shift)
    return Affine(text, base, scale, shift)


def location(law: Law) -> sympy.Expr:
    """An exact point in the bulk of the law: less it, large terms need not cancel."""
    match law:
        case Finite():
            return law.values[int(np.argmax(law.arrays[1]))]
        case Sample():
            return sympy.Rational(law.values[len(law.values) // 2])
        case Named() if law.family.shifted:
            return law.parameters[0]
        case Affine():
            return law.scale * location(law.base) + law.shift
        case Sum():
            return sympy.Add(*map(location, law.terms))
        case Mixture():
            return location(law.parts[law.weights.index(max(law.weights))])
    return sympy.S.Zero


def shifted(law: Law, amount: sympy.Expr) -> Law:
    """law + amount, with every shift carried out exactly where the law has a location, so that
    large terms which cancel are not left for floating point to add.
    """
    match law:
        case Sample():
            rough = to_float(amount)
            values = law.values + rough + to_float(amount - sympy.Rational(rough))
            return Sample(np.repeat(values, law.counts))
        case Named() if law.family.shifted:
            return Named(law.text, law.name, law.family.shifted(amount, *law.parameters))
        case Affine():
            base = shifted(law.base, (law.shift + amount) / law.scale)
            return affine(law.text, base, law.scale, sympy.S.Zero)
        case Sum():
            first, *others = law.terms
            rest = sympy.Add(*(location(term) for term in others))
            centred = (shifted(term, -location(term)) for term in others)
            return Sum(law.text, (shifted(first, amount + rest), *centred))
        case Mixture():
            return replace(law, parts=tuple(shifted(part, amount) for part in law.parts))
    return affine(law.text, law, sympy.S.One, amount)


def independent_sum(text: str, first: Law, second: Law) -> Law:
    for one, other in ((first, second), (second, first)):
        if isinstance(one, Finite) and len(one.values) == 1:
            return affine(text, other, sympy.S.One, one.values[0])
    if (
        isinstance(first, Finite)
        and isinstance(second, Finite)
        and len(first.values) * len(second.values) <= _MOST_ATOMS
    ):
        return Finite(text, [(x + y, p * q) for x, p in first.atoms for y, q in second.atoms])
    terms = (law.terms if isinstance(law, Sum) else (law,) for law in (first, second))
    return Sum(text, sum(terms, ()))


def mixture(text: str, parts: Sequence[Law], weights: Sequence[sympy.Expr]) -> Law:
    kept = [pair for pair in zip(parts, weights, strict=True) if not pair[1].is_zero]
    if len(kept) == 1:
        return affine(text, kept[0][0], sympy.S.One, sympy.S.Zero)
    finite = [(part, weight) for part, weight in kept if isinstance(part, Finite)]
    if len(finite) == len(kept):
        return Finite(text, [(x, weight * p) for part, weight in finite for x, p in part.atoms])
    return Mixture(text, tuple(part for part, _ in kept), tuple(weight for _, weight in kept))
