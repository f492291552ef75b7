"""KL-inf over a class that has a closed form for it."""

import sympy
from flint import ctx

from theorycheck.divergence.atoms import exact_text
from theorycheck.divergence.certificates import rounded_down, rounded_up
from theorycheck.divergence.result import KlInf, Witness
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.classes import LawClass
from theorycheck.laws.closed_forms import GAP, MEAN, SD
from theorycheck.numerics.figures import BITS, enclose, exactly

_HAIR = sympy.Rational(1, 10**15)


def parametric(law: Law, target: sympy.Expr, law_class: LawClass, mean: sympy.Expr) -> KlInf:
    """The best law has its mean at the target, so the witness is that for a gap a hair wider."""
    form, gap = law_class.closed_form(), target - mean
    figures = {MEAN: mean, SD: sympy.sqrt(exactly(law.variance)), GAP: gap}
    room = min(gap, law_class.largest_mean - target)
    wider = figures | {GAP: gap + _HAIR * room}
    value = form.value
    if mean == law_class.ends[0]:
        value = sympy.limit(value, MEAN, mean, "+")
    with ctx.workprec(BITS):
        lower = rounded_down(enclose(value.subs(figures)))
        upper = rounded_up(enclose(value.subs(wider)))
    arguments = ", ".join(exact_text(parameter.subs(wider)) for parameter in form.parameters)
    witness, method = Witness(f"{form.family}({arguments})"), f"the closed form {form.value}"
    return KlInf(to_float(value.subs(figures)), max(lower, 0.0), upper, True, witness, method)
