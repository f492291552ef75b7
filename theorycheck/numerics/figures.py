"""Comparing exact figures. Ball arithmetic settles at once what SymPy is slow to, or cannot."""

import sympy
from flint import arb, ctx, fmpq

from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.symbolic import from_sympy
from theorycheck.formulas.tree import Formula

BITS = 600
"""The precision of every check on a law."""


def exactly(figure: sympy.Expr) -> sympy.Expr:
    """The figure with each float in it read as the fraction that it is."""
    return figure.xreplace({part: sympy.Rational(part) for part in figure.atoms(sympy.Float)})


def as_formula(figure: sympy.Expr) -> Formula:
    """A float, which a law made from samples gives, stands for its exact value."""
    return from_sympy(exactly(figure))


def as_ball(figure: sympy.Expr) -> arb:
    """At the precision of `flint.ctx`."""
    return to_ball(as_formula(figure), {})


def enclose(figure: sympy.Expr) -> arb:
    """A ball that holds a finite exact figure."""
    with ctx.workprec(BITS):
        if figure.is_Rational:
            return arb(fmpq(figure.p, figure.q))
        return to_ball(from_sympy(figure), {})


def sign(figure: sympy.Expr) -> int | None:
    """-1, 0 or 1 for a figure that may be infinite; None if it cannot be told from 0."""
    figure = exactly(figure)
    if figure.is_Rational or figure.is_infinite:
        return int(sympy.sign(figure))
    ball = enclose(figure)
    if ball > 0 or ball < 0:
        return 1 if ball > 0 else -1
    return 0 if sympy.expand(figure) == 0 or figure.equals(0) else None
