"""The tests of membership that classes share. Too close to call in floating point is "unknown"."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import sympy
from flint import arb, ctx, fmpq

from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import Affine, Mixture, Sum, location, shifted
from theorycheck.laws.families import Named
from theorycheck.laws.figures import generating_function
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.from_scipy import ScipyLaw
from theorycheck.laws.tails import Decay
from theorycheck.numerics.figures import as_ball, exactly, sign

Answer = Literal["yes", "no", "unknown"]

FLOAT_ERROR, QUADRATURE_ERROR = 1e-12, 1e-6
_MOST_EXPONENTIALS, _MOST_CHORDS, _BITS = 100_000, 2_000, 300
_TAIL_WORDS = {
    Decay.BOUNDED: "its support is bounded",
    Decay.SUBGAUSSIAN: "it is unbounded, with subgaussian tails",
    Decay.SUBEXPONENTIAL: "a tail is subexponential but not subgaussian",
    Decay.HEAVY: "a tail is heavier than any exponential",
}


@dataclass(frozen=True)
class Membership:
    answer: Answer
    figure: float | None
    """The law's own figure that settles it, such as its kurtosis, if there is one."""
    reason: str


def shown(figure: sympy.Expr) -> str:
    return f"{to_float(figure):.12g}"


def _is_at_most(figure: sympy.Expr, limit: sympy.Expr, error: float = FLOAT_ERROR) -> Answer:
    side = sign(exactly(figure) - limit)
    rough = figure.has(sympy.Float) and abs(figure - limit) <= error * abs(limit)
    if side is None or (rough and side != 0):
        return "unknown"
    return "no" if side > 0 else "yes"


def at_most(
    name: str, figure: sympy.Expr, limit: sympy.Expr, error: float = FLOAT_ERROR
) -> Membership:
    answer = _is_at_most(figure, limit, error)
    words = {"yes": "at most", "no": "above", "unknown": "too close to tell from"}[answer]
    reason = f"its {name} is {shown(figure)}, {words} {shown(limit)}"
    return Membership(answer, to_float(figure), reason)


def within(law: Law, low: sympy.Expr, high: sympy.Expr) -> Membership:
    left, right = law.tails.left.end, law.tails.right.end
    if isinstance(law, Sample):  # the float 0.1 stands for 1/10, though it is a little larger
        low, high = (sympy.Rational(to_float(end)) if end.is_finite else end for end in (low, high))
    top = at_most("largest value", right, high)
    bottom = "yes" if low.is_infinite else _is_at_most(-left, -low)
    if top.answer != "no" and bottom != "yes":
        words = "below" if bottom == "no" else "too close to tell from"
        reason = f"its least value is {shown(left)}, {words} {shown(low)}"
        return Membership(bottom, to_float(left), reason)
    if top.answer != "yes":
        return top
    return Membership("yes", top.figure, f"its values lie in [{shown(left)}, {shown(right)}]")


def supported(law: Law, points: Sequence[sympy.Expr]) -> Membership:
    if isinstance(law, Sample):
        strays = np.setdiff1d(law.values, [to_float(point) for point in points]).tolist()
    elif isinstance(law, Finite):
        others = sorted(set(law.values) - set(points))
        sides = {x: {sign(x - point) for point in points} for x in others}
        unmatched = [x for x in others if 0 not in sides[x]]
        strays = [to_float(x) for x in unmatched if None not in sides[x]]
        if unmatched and not strays:
            return Membership("unknown", None, "a value is too close to tell from one allowed")
    else:
        return Membership("no", None, "it has more values than those allowed")
    if strays:
        return Membership("no", strays[0], f"it takes the value {strays[0]:.12g}")
    return Membership("yes", None, "it takes only values that are allowed")


def in_family(law: Law, name: str, kurtosis: sympy.Expr, is_stable: bool) -> Membership:
    """For a symmetric family of location and scale. If it is stable, it holds its sums."""
    if not _is_built_as(law, name, is_stable):
        if isinstance(law, Finite | Sample):
            return Membership("no", None, "it has finitely many values")
        own = law.kurtosis if law.tails.order > 4 else sympy.oo
        if "no" in (_is_at_most(own, kurtosis), _is_at_most(-own, -kurtosis)):
            reason = f"its kurtosis is {shown(own)}, not {shown(kurtosis)}"
            return Membership("no", to_float(own), reason)
        if abs(law.skewness) > FLOAT_ERROR:
            reason = f"its skewness is {shown(law.skewness)}, not 0"
            return Membership("no", to_float(law.skewness), reason)
        return Membership("unknown", None, f"it has the moments of a {name} law, but not its form")
    sd = sympy.sqrt(law.variance)
    return Membership("yes", to_float(sd), f"it is {name} with sd {shown(sd)}")


def _is_built_as(law: Law, name: str, is_stable: bool) -> bool:
    match law:
        case Named():
            return name in (law.name, law.family.coincides.get(law.parameters))
        case Affine():
            return _is_built_as(law.base, name, is_stable)
        case Sum():
            return is_stable and all(_is_built_as(term, name, is_stable) for term in law.terms)
        case Mixture():
            alike = len({(part.mean, part.variance) for part in law.parts}) == 1
            return alike and all(_is_built_as(part, name, is_stable) for part in law.parts)
    return False


def by_generating_function(law: Law, v: sympy.Expr, reach: sympy.Expr) -> Membership | None:
    """Compare ψ(λ) = log E exp(λ(X - mean)/v) with λ²/2 for |λ| < reach, in ball arithmetic.

    ψ is convex, so it is below the parabola wherever both ends of a chord are below one tangent.
    By Fatou's lemma, a bound that holds short of the reach holds at the reach too.
    """
    law = shifted(law, -location(law))
    chords = _MOST_EXPONENTIALS // len(law.values) if isinstance(law, Finite) else _MOST_CHORDS
    with ctx.workprec(_BITS):
        mgf, mean, unit = generating_function(law), as_ball(law.mean), as_ball(v)

        @cache
        def psi(point: fmpq) -> arb:
            raw = mgf(slope := far * point / unit)
            return raw if raw == arb.pos_inf() else raw.log() - slope * mean

        # The points are shares of the reach. Up to r, with Y standardised by v, the series gives
        # ψ(λ) <= λ²*var(Y)/2 + (|λ|/r)³*E exp(r*|Y|).
        far, near = as_ball(reach), fmpq(0)
        for share in (fmpq(1, 2**halvings) for halvings in range(_BITS)):
            if (size := psi(share).exp() + psi(-share).exp()) < 4:
                spare = 1 - as_ball(law.variance) / unit**2
                found = (spare * far**2 * share**3 / (2 * size)).lower()
                near = min(share, found.fmpq()) if found > 0 else near
                break
        pending = deque((side * near, fmpq(side)) for side in (1, -1))
        for _ in range(chords):
            if not pending:
                return Membership("yes", None, "its generating function is below the normal one")
            ends = pending.popleft()
            middle = (ends[0] + ends[1]) / 2
            for end in ends:
                if psi(end) > (far * end) ** 2 / 2:
                    slope = float(far * end / unit)
                    reason = f"its generating function is above the normal one at {slope:.6g}"
                    return Membership("no", slope, reason)
            if not all(psi(end) <= far**2 * middle * (end - middle / 2) for end in ends):
                pending += [(ends[0], middle), (middle, ends[1])]
    return None


def tails_are_guessed(law: Law) -> bool:
    return isinstance(law, ScipyLaw) and law.tails.decay > Decay.BOUNDED


def decays(law: Law, slowest: Decay) -> Membership:
    if tails_are_guessed(law):
        answer: Answer = "no" if slowest == Decay.BOUNDED else "unknown"
        return Membership(
            answer, None, "it is unbounded, and SciPy does not say how its tails fall"
        )
    decay = law.tails.decay
    return Membership("yes" if decay <= slowest else "no", None, _TAIL_WORDS[decay])
