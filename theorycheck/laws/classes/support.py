from typing import Self

import sympy

from theorycheck.formulas.calls import bind
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Call
from theorycheck.laws.base import Law
from theorycheck.laws.law_class import Constraint, LawClass
from theorycheck.laws.membership import Membership, supported
from theorycheck.laws.parameters import exact_number, listed


class Support(LawClass):
    """X is one of a list of values"""

    signature = ("values",)
    constraint, kernel = Constraint.SUPPORT, "klinf_bounded"

    @classmethod
    def read(cls, call: Call) -> Self:
        """Its parameters are the values, sorted."""
        items = listed(bind(call, cls.signature)["values"], call)
        return cls(text_of(call), tuple(sorted({sympy.expand(exact_number(x)) for x in items})))

    @property
    def points(self) -> tuple[sympy.Expr, ...]:
        return self.parameters

    def membership(self, law: Law) -> Membership:
        return supported(law, self.points)
