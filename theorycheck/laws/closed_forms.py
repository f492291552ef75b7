"""KL-inf in closed form, which a parametric class derives from its densities when it is needed.

A derivation raises if SymPy cannot confirm a sign that the argument rests on.
"""

from dataclasses import dataclass

import sympy

MEAN, X = sympy.symbols("mean x", real=True)
SD, GAP = sympy.symbols("sd gap", positive=True)


@dataclass(frozen=True)
class ClosedForm:
    """The least KL and the law that attains it, from a law with mean `MEAN` and standard deviation
    `SD`, for a target `GAP` above that mean.
    """

    value: sympy.Expr
    family: str
    parameters: tuple[sympy.Expr, ...]


def confirm_positive(expression: sympy.Expr) -> None:
    if not sympy.factor(expression).is_positive:
        raise ArithmeticError(f"cannot confirm that {expression} is above 0")
