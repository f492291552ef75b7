from collections.abc import Mapping, Sequence

import sympy

from theorycheck.formulas.tree import Formula
from theorycheck.laws.base import Law
from theorycheck.laws.figures import subexponential_constants
from theorycheck.laws.law_class import Constraint, LawClass, UnmetError
from theorycheck.laws.membership import Membership, decays
from theorycheck.laws.tails import Decay
from theorycheck.numerics.figures import as_formula


class AnySubexponential(LawClass):
    """E exp(s·X) is finite for all s near 0"""

    rank, constraint = 3, Constraint.NOTHING

    def membership(self, law: Law) -> Membership:
        return decays(law, Decay.SUBEXPONENTIAL)

    def constants(self, arms: Sequence[Law], known: Mapping[str, Formula]) -> dict[str, Formula]:
        square = alpha = sympy.S.Zero
        for arm in arms:
            if (own := subexponential_constants(arm)) is None:
                raise UnmetError(f"no subexponential constants are known for `{arm.text}`")
            square, alpha = sympy.Max(square, own[0]), sympy.Max(alpha, own[1])
        # Any larger constants are valid too, and the class needs both to be above 0.
        v, alpha = sympy.sqrt(square) or sympy.S.One, alpha or sympy.S.One / 1000
        return {"v": as_formula(v), "alpha": as_formula(alpha)}
