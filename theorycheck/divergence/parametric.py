"""Closed forms for the parametric classes, derived from the densities each time they are needed.

Each derivation returns the least KL and the parameters that attain it, for a law with mean
`MEAN` and standard deviation `SD` and a target `GAP` above that mean. It raises if SymPy cannot
confirm a sign that the argument rests on.
"""

from dataclasses import dataclass
from functools import cache

import sympy
from flint import ctx

from theorycheck.divergence.atoms import exact_text
from theorycheck.divergence.certificates import rounded_down, rounded_up
from theorycheck.divergence.result import KlInf, Witness
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.classes import LawClass
from theorycheck.laws.families import FAMILIES
from theorycheck.numerics.figures import BITS, enclose, exactly

MEAN = sympy.Symbol("mean", real=True)
SD, GAP = sympy.symbols("sd gap", positive=True)

_X = sympy.Symbol("x", real=True)
_HAIR = sympy.Rational(1, 10**15)


@dataclass(frozen=True)
class ClosedForm:
    value: sympy.Expr
    family: str
    parameters: tuple[sympy.Expr, ...]


def closed_form(law_class: LawClass) -> ClosedForm:
    if law_class.name == "normal":
        return _known_sd() if law_class.parameters else _unknown_sd()
    return _uniform() if law_class.name == "uniform" else _bernoulli()


def parametric(law: Law, target: sympy.Expr, law_class: LawClass, mean: sympy.Expr) -> KlInf:
    """The best law has its mean at the target, so the witness is that for a gap a hair wider."""
    form, gap = closed_form(law_class), target - mean
    figures = {MEAN: mean, SD: sympy.sqrt(exactly(law.variance)), GAP: gap}
    room = min(gap, 1 - target) if form.family == "bernoulli" else gap
    wider = figures | {GAP: gap + _HAIR * room}
    value = form.value
    if form.family == "bernoulli" and mean == 0:
        value = sympy.limit(value, MEAN, 0, "+")
    with ctx.workprec(BITS):
        lower = rounded_down(enclose(value.subs(figures)))
        upper = rounded_up(enclose(value.subs(wider)))
    arguments = ", ".join(exact_text(parameter.subs(wider)) for parameter in form.parameters)
    witness, method = Witness(f"{form.family}({arguments})"), f"the closed form {form.value}"
    return KlInf(to_float(value.subs(figures)), max(lower, 0.0), upper, True, witness, method)


def normal_kl(gap: sympy.Expr, other_sd: sympy.Expr) -> sympy.Expr:
    """KL from normal(MEAN, SD) to normal(MEAN + gap, other_sd)."""
    normal = FAMILIES["normal"]
    own, other = normal.density(_X, MEAN, SD), normal.density(_X, MEAN + gap, other_sd)
    ratio = sympy.Poly(sympy.expand(sympy.log(own) - sympy.log(other)), _X)
    return sympy.expand(sum(c * normal.raw_moment(k, MEAN, SD) for (k,), c in ratio.terms()))


def _confirm_positive(expression: sympy.Expr) -> None:
    if not sympy.factor(expression).is_positive:
        raise ArithmeticError(f"cannot confirm that {expression} is above 0")


@cache
def _known_sd() -> ClosedForm:
    value = normal_kl(GAP, SD)
    _confirm_positive(value.diff(GAP))
    return ClosedForm(value, "normal", (MEAN + GAP, SD))


@cache
def _unknown_sd() -> ClosedForm:
    variance = sympy.Symbol("v", positive=True)
    kl = normal_kl(GAP, sympy.sqrt(variance))
    _confirm_positive(kl.diff(GAP))
    (best,) = sympy.solve(kl.diff(variance), variance)
    _confirm_positive(kl.diff(variance) / (variance - best))  # so it falls, and then rises
    value = sympy.logcombine(sympy.expand(sympy.factor(2 * kl.subs(variance, best)))) / 2
    return ClosedForm(value, "normal", (MEAN + GAP, sympy.sqrt(best)))


@cache
def _uniform() -> ClosedForm:
    # KL is finite only if the other law starts lower, by `extra` >= 0; its mean fixes its top.
    uniform, extra = FAMILIES["uniform"], sympy.Symbol("extra", nonnegative=True)
    low, high = MEAN - sympy.sqrt(3) * SD, MEAN + sympy.sqrt(3) * SD
    top = sympy.Dummy()
    (top,) = sympy.solve(uniform.raw_moment(1, low - extra, top) - MEAN - GAP, top)
    own, other = uniform.density(_X, low, high), uniform.density(_X, low - extra, top)
    kl = sympy.integrate(own, (_X, low, high)) * sympy.log(sympy.expand(own / other))
    kl = sympy.factor_terms(kl).replace(sympy.Add, lambda *terms: sympy.expand(sympy.Add(*terms)))
    for rising in (kl.diff(GAP), kl.diff(extra), top - high):
        _confirm_positive(rising)
    return ClosedForm(kl.subs(extra, 0), "uniform", (low, top.subs(extra, 0)))


@cache
def _bernoulli() -> ClosedForm:
    own, other = (1 - MEAN, MEAN), (1 - MEAN - GAP, MEAN + GAP)
    kl = sum(p * sympy.log(p / q) for p, q in zip(own, other, strict=True))
    _confirm_positive(sympy.Mul(*other) * sympy.diff(kl, GAP))
    return ClosedForm(kl, "bernoulli", (MEAN + GAP,))
