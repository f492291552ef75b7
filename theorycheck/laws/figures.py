"""Figures that the hypotheses of regret bounds ask for."""

import math
from collections.abc import Callable
from operator import mul
from typing import Any

import numpy as np
import sympy
from flint import arb

from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import Affine, Mixture, Sum
from theorycheck.laws.families import Named
from theorycheck.laws.finite import Finite
from theorycheck.laws.quadrature import quadrature
from theorycheck.laws.tails import Decay
from theorycheck.numerics.reals import real_of

Constants = tuple[sympy.Expr, sympy.Expr]


def absolute_moment(law: Law, p: float | sympy.Expr, centre: float | sympy.Expr = 0) -> float:
    """E|X - centre|^p for real p > 0, to about 1e-8 relative; inf where it is infinite."""
    order = (
        sympy.Rational(repr(float(p))) if isinstance(p, float) else sympy.sympify(p, strict=True)
    )
    origin = (
        sympy.Rational(centre) if isinstance(centre, float) else sympy.sympify(centre, strict=True)
    )
    if (exact := exact_absolute_moment(law, order, origin)) is not None:
        return to_float(exact)
    values, weights = quadrature(law, origin, breaks=[0], power=float(order))
    with np.errstate(divide="ignore", over="ignore"):
        return float(np.exp(np.log(weights) + float(order) * np.log(np.abs(values))).sum())


def exact_absolute_moment(law: Law, p: sympy.Expr, centre: sympy.Expr) -> sympy.Expr | None:
    """E|X - centre|^p, where it has a closed form."""
    if law.tails.order <= p:
        return sympy.oo
    if isinstance(law, Finite):
        return sympy.Add(*(mass * abs(value - centre) ** p for value, mass in law.atoms))
    one_sided = law.tails.left.end >= centre or law.tails.right.end <= centre
    if p.is_Integer and p <= 64 and (p.is_even or one_sided):
        return abs(law.moment(int(p), centre))
    return None


def subgaussian_variance(law: Law) -> sympy.Expr | None:
    """An exact s² with log E exp(λ(X - mean)) <= λ²s²/2 for every λ, or None if there is none.

    It is the least such for normal, uniform, symmetric beta and two-point laws, and for their
    shifts and scalings. Otherwise it is valid but may be larger than need be.
    """
    found = subexponential_constants(law) if law.tails.decay <= Decay.SUBGAUSSIAN else None
    return found[0] if found else None


def subexponential_constants(law: Law) -> Constants | None:
    """v^2 and alpha, with log E exp(l*(X - mean)) <= l^2*v^2/2 whenever |l|*alpha < 1; None if
    none are known. For a subgaussian law alpha is 0.
    """
    found = _by_structure(law)
    if law.tails.decay > Decay.BOUNDED:
        return found
    hoeffding = (law.tails.right.end - law.tails.left.end) ** 2 / 4
    return min(hoeffding, found[0], key=to_float) if found else hoeffding, sympy.S.Zero


def _by_structure(law: Law) -> Constants | None:
    match law:
        case Named() if law.family.subexponential:
            stated = law.family.subexponential(*law.parameters)
            return stated and (sympy.expand(stated[0]), sympy.expand(stated[1]))
        case Finite(values=(low, high), probabilities=(p, q)) if p != q:  # Kearns and Saul 1998
            return (high - low) ** 2 * (q - p) / (2 * sympy.log(q / p)), sympy.S.Zero
        case Affine() if base := subexponential_constants(law.base):
            return law.scale**2 * base[0], abs(law.scale) * base[1]
        case Sum() if columns := _of_each(law.terms):
            return sympy.Add(*columns[0]), sympy.Max(*columns[1])
        case Mixture() if columns := _of_each(law.parts):
            # Given the part, the noise has its constants; the part's mean is a finite law.
            means = Finite("", zip((part.mean for part in law.parts), law.weights, strict=True))
            return sympy.Max(*columns[0]) + subgaussian_variance(means), sympy.Max(*columns[1])
    return None


def _of_each(laws: tuple[Law, ...]) -> list[tuple[sympy.Expr, ...]]:
    """The laws' v^2, then their alphas; or nothing."""
    known = [found for law in laws if (found := subexponential_constants(law))]
    return list(zip(*known, strict=True)) if len(known) == len(laws) else []


def generating_function(law: Law) -> Callable[[arb], arb]:
    """E exp(s*X) in balls, at the precision now set. It is NaN where it is not known."""
    match law:
        case Finite():
            atoms = [(real_of(value), real_of(mass)) for value, mass in law.atoms]
            return lambda s: sum((mass * (s * value).exp() for value, mass in atoms), arb(0))
        case Named() if mgf := law.family.mgf:
            parameters = [arb(real_of(parameter)) for parameter in law.parameters]
            return lambda s: mgf(s, *parameters)
        case Affine():
            base, scale, shift = (
                generating_function(law.base),
                *map(real_of, (law.scale, law.shift)),
            )
            return lambda s: _joined(math.prod, [base(s * scale), (s * shift).exp()])
        case Sum():
            terms = [generating_function(term) for term in law.terms]
            return lambda s: _joined(math.prod, [term(s) for term in terms])
        case Mixture():
            parts, weights = [*map(generating_function, law.parts)], [*map(real_of, law.weights)]
            return lambda s: _joined(lambda x: sum(map(mul, weights, x)), [p(s) for p in parts])
    return lambda s: arb.nan()


def _joined(join: Callable[[list[arb]], Any], values: list[arb]) -> arb:
    """Each value is above 0, so one infinite value makes the whole so."""
    return arb.pos_inf() if any(value == arb.pos_inf() for value in values) else arb(join(values))
