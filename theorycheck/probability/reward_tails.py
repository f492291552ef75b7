"""Lower bounds on the probability of a bad reward. Each is a ball whose lower end is valid."""

import math
from collections.abc import Callable
from itertools import pairwise

import sympy
from flint import arb

from theorycheck.formulas.reading import formula
from theorycheck.formulas.symbolic import from_sympy
from theorycheck.formulas.tree import Formula, substitute
from theorycheck.laws.base import Law
from theorycheck.laws.combined import Affine, Mixture, Sum
from theorycheck.laws.families import Named
from theorycheck.laws.finite import Finite
from theorycheck.numerics.decimals import decimal_below
from theorycheck.numerics.figures import as_ball, as_formula

UP, DOWN = 1, -1
_MOST_ATOMS = 4
_STRIPS = 128


def chance_beyond(law: Law, side: int, x: arb) -> arb:
    """At most P(X >= x) for the side UP, or P(X <= x) for DOWN."""
    match law:
        case Finite():
            masses = (mass for value, mass in law.atoms if side * as_ball(value) >= side * x)
            chance = sum(map(as_ball, masses), arb(0))
        case Named():
            # The worst point of the ball, so that the answer holds for all of it.
            chance = _named(law, side, x.upper() if side == UP else x.lower())
        case Affine():
            point = (x - as_ball(law.shift)) / as_ball(law.scale)
            chance = chance_beyond(law.base, side * _sign(law.scale), point)
        case Mixture():
            parts = zip(law.parts, law.weights, strict=True)
            chance = sum((as_ball(w) * chance_beyond(part, side, x) for part, w in parts), arb(0))
        case Sum():
            chance = _shared_out(law, side, x)
        case _:
            chance = arb(0)
    return chance.lower() if chance > 0 else arb(0)


def low_atoms(law: Law) -> list[tuple[sympy.Expr, sympy.Expr]]:
    """Some values that the law takes with at least the probability given: the lowest few."""
    match law:
        case Finite():
            atoms = law.atoms
        case Named() if law.family.on_integers:
            atoms = [(least := law.tails.left.end, law.family.density(least, *law.parameters))]
        case Affine():
            atoms = [(law.scale * value + law.shift, p) for value, p in low_atoms(law.base)]
        case Mixture():
            parts = zip(law.parts, law.weights, strict=True)
            atoms = [(value, w * p) for part, w in parts for value, p in low_atoms(part)]
        case Sum() if all(lowest := [low_atoms(term)[:1] for term in law.terms]):
            values, masses = zip(*(atom for (atom,) in lowest), strict=True)
            atoms = [(sympy.Add(*values), sympy.Mul(*masses))]
        case _:
            atoms = []
    return sorted(atoms, key=lambda atom: atom[0])[:_MOST_ATOMS]


def far_tail(law: Law, side: int, z: Formula) -> Formula | None:
    """At most P(side*X >= z), once z is large enough. None if that tail is bounded or unknown."""
    if (law.tails.right if side == UP else law.tails.left).end.is_finite:
        return None
    match law:
        case Named() if not law.family.on_integers:
            return _density_further_out(law, side, z)
        case Affine():
            shift, size = as_formula(side * law.shift), as_formula(abs(law.scale))
            inner = formula("(z - shift)/size", z=z, shift=shift, size=size)
            return far_tail(law.base, side * _sign(law.scale), inner)
        case Mixture():
            part, weight = max(
                zip(law.parts, law.weights, strict=True), key=lambda pair: _heft(pair[0], side)
            )
            return _times(as_ball(weight), far_tail(part, side, z))
        case Sum():
            heaviest, *others = sorted(law.terms, key=lambda t: _heft(t, side), reverse=True)
            chance = math.prod((chance_beyond(t, side, _inside(t, side)) for t in others), start=1)
            rest = decimal_below(side * sum((_inside(term, side) for term in others), arb(0)))
            return _times(arb(chance), far_tail(heaviest, side, formula("z - r", z=z, r=rest)))
    return None


def _density_further_out(law: Named, side: int, z: Formula) -> Formula:
    # Every family's density falls monotonically far out, so [z, z + 1] holds at least this much.
    x = sympy.Symbol("x", positive=True)
    constant, shape = law.family.density(side * x, *law.parameters).as_independent(x, as_Add=False)
    scale = arb(1)
    for factor, power in constant.rewrite(sympy.gamma).as_powers_dict().items():
        is_gamma = isinstance(factor, sympy.gamma)
        scale *= (
            as_ball(factor.args[0]).gamma() ** int(power) if is_gamma else as_ball(factor**power)
        )
    further = substitute(from_sympy(shape), {"x": formula("z + 1", z=z)})
    return formula("c*density", c=decimal_below(scale), density=further)


def _named(law: Named, side: int, x: arb) -> arb:
    left, right = law.tails.left.end, law.tails.right.end
    if left.is_finite and x < as_ball(left):
        return arb(side == UP)
    if right.is_finite and x > as_ball(right):
        return arb(side == DOWN)
    if not all(end.is_infinite or x != as_ball(end) for end in (left, right)):
        return arb(0)
    if law.family.log_density and law.family.is_narrow(*law.parameters):
        return _under_the_peak(law, law.family.log_density, side, x)
    if law.family.on_integers:
        x = x.ceil() if side == UP else x.floor()
    chance = law.family.total_beyond(1, x, side == UP, *map(as_ball, law.parameters))
    return arb(0) if chance is None else chance


def _under_the_peak(law: Named, log_density: Callable[..., arb], side: int, x: arb) -> arb:
    """The density has one peak, so each strip holds at least its width times the lower end."""
    parameters = [as_ball(parameter) for parameter in law.parameters]
    sd = as_ball(law.variance).sqrt()
    width = (sd * 8 / _STRIPS).mid()
    start = (side * x).max(side * as_ball(law.mean) - 4 * sd).upper()
    if law.family.on_integers:
        width, start = width.ceil(), start.ceil()
    points = (side * (start + strip * width) for strip in range(_STRIPS + 1))
    ends = [log_density(point, *parameters).exp() for point in points]
    return width * sum((p.min(q) for p, q in pairwise(ends) if p > 0 and q > 0), arb(0))


def _shared_out(law: Sum, side: int, x: arb) -> arb:
    """All terms go part of the way: either in equal steps, or one term nearly all of it."""
    starts = [_inside(term, side) for term in law.terms]
    distance, count = x - sum(starts, arb(0)), len(starts)
    ways = [[distance / count] * count]
    ways += [[distance * (i == mover) for i in range(count)] for mover in range(count)]
    chances = (
        math.prod(
            (chance_beyond(t, side, a + b) for t, a, b in zip(law.terms, starts, way, strict=True)),
            start=arb(1),
        )
        for way in ways
    )
    return max(chances, key=float)


def _inside(law: Law, side: int) -> arb:
    """A point just short of the mean, which the law reaches with positive probability."""
    return (as_ball(law.mean) - side * (abs(as_ball(law.mean)) + 1) * 2.0**-30).mid()


def _heft(law: Law, side: int) -> tuple[int, sympy.Expr]:
    tail = law.tails.right if side == UP else law.tails.left
    return tail.decay, -tail.order


def _times(factor: arb, chance: Formula | None) -> Formula | None:
    return None if chance is None else formula("c*p", c=decimal_below(factor), p=chance)


def _sign(scale: sympy.Expr) -> int:
    return 1 if scale > 0 else -1
