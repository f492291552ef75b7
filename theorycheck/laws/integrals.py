"""Moments as integrals: of a family for symbolic parameters, and proved bounds on E|X|^p."""

from functools import cache
from itertools import pairwise

import mpmath
import sympy
from flint import arb, ctx

from theorycheck.laws.base import Law
from theorycheck.laws.combined import Affine, Mixture, Sum
from theorycheck.laws.families import FAMILIES, Named
from theorycheck.laws.family import Family, absolute_power, moment_of_sum_above
from theorycheck.laws.figures import exact_absolute_moment
from theorycheck.laws.finite import Finite
from theorycheck.numerics.figures import enclose

# SymPy has known wrong integrals, so each is also taken numerically at these parameters.
# They suit every family: increasing, and large enough for a fourth moment.
_CHECKED_AT = sympy.Rational(11, 2), sympy.Rational(29, 4)
_DIGITS, _BITS = 25, 128


def parameter_symbols(name: str) -> tuple[sympy.Symbol, ...]:
    family = FAMILIES[name]
    return tuple(
        sympy.Symbol(p, positive=True) if f"{p} > 0" in family.conditions else _real(p)
        for p in family.parameters
    )


@cache
def integrated_moment(name: str, order: int) -> sympy.Expr | None:
    """E[X^order] in `parameter_symbols`, where it is finite; None if SymPy finds no closed form.

    The result agrees with numerical integration, and with the family's stated moment.
    """
    family, parameters, x = FAMILIES[name], parameter_symbols(name), _real("x")
    if not _is_elementary(family, x, parameters):
        return None
    integrand = x**order * family.density(x, *parameters)
    tails = family.tails(*parameters)
    kinks = [sympy.solve(kink.args[0], x)[0] for kink in integrand.atoms(sympy.Abs)]
    ends = [tails.left.end, *kinks, tails.right.end]
    if ends == [-sympy.oo, sympy.oo]:
        ends.insert(1, parameters[0])
    moment = sympy.expand(sympy.cancel(sum(_piece(integrand, x, *pair) for pair in pairwise(ends))))

    point = dict(zip(parameters, _CHECKED_AT, strict=False))
    with mpmath.workdps(_DIGITS):
        function = sympy.lambdify(x, integrand.subs(point), "mpmath")
        numerical = mpmath.quad(function, [float(end.subs(point)) for end in ends])
        agrees = mpmath.almosteq(numerical, mpmath.mpf(moment.subs(point).n(40)), 1e-18)
    if not agrees or sympy.cancel(moment - family.raw_moment(order, *parameters)) != 0:
        raise ArithmeticError(f"the integral for moment {order} of {name} fails its cross-check")
    return moment


def _is_elementary(family: Family, x: sympy.Symbol, parameters: tuple[sympy.Symbol, ...]) -> bool:
    """SymPy can take minutes over a symbolic power or a logarithm, and then give up."""
    density = family.density(x, *parameters)
    symbolic_power = any(not power.exp.is_number for power in density.atoms(sympy.Pow))
    return not (family.on_integers or symbolic_power or density.has(sympy.log))


def _piece(integrand: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> sympy.Expr:
    if low.is_finite and high.is_finite:
        return sympy.integrate(integrand, (x, low, high))
    # Measured from the finite end, so that SymPy knows the sign inside an absolute value.
    distance = sympy.Dummy(positive=True)
    outwards = integrand.subs(x, low + distance if low.is_finite else high - distance)
    terms = sympy.Add.make_args(sympy.expand(outwards, power_exp=False))
    return sum(sympy.integrate(term, (distance, 0, sympy.oo)) for term in terms)


def _real(name: str) -> sympy.Symbol:
    return sympy.Symbol(name, real=True)


def absolute_moment_above(law: Law, p: sympy.Expr) -> arb:
    """At least E|X|^p, for an exact law and a p above 0; infinite if no bound is found."""
    with ctx.workprec(_BITS):
        bounds = [_by_structure(law, p)]
        # Lyapunov's inequality, from the next whole order and the next even one.
        for order in {sympy.ceiling(p), 2 * sympy.ceiling(p / 2)}:
            higher = exact_absolute_moment(law, order, sympy.S.Zero)
            if higher is not None and higher.is_finite:
                bounds.append(absolute_power(enclose(higher), enclose(p / order)))
        return min((bound.upper() for bound in bounds if bound.is_finite()), default=arb.pos_inf())


def _by_structure(law: Law, p: sympy.Expr) -> arb:
    power = enclose(p)
    match law:
        case _ if law.tails.order <= p:
            return arb.nan()
        case Finite():
            return sum(
                (enclose(m) * absolute_power(enclose(x), power) for x, m in law.atoms), arb(0)
            )
        case Named() if law.family.absolute_moment:
            return law.family.absolute_moment(power, *map(enclose, law.parameters))
        case Affine():
            scaled = absolute_power(enclose(law.scale), power) * absolute_moment_above(law.base, p)
            return moment_of_sum_above([scaled, absolute_power(enclose(law.shift), power)], power)
        case Sum():
            return moment_of_sum_above(
                [absolute_moment_above(term, p) for term in law.terms], power
            )
        case Mixture():
            parts = zip(law.parts, law.weights, strict=True)
            return sum((enclose(w) * absolute_moment_above(part, p) for part, w in parts), arb(0))
    return arb.nan()
