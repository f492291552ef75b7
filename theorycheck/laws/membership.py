"""Whether a law is in a class. Too close to call in floating point is "unknown"."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import sympy
from flint import arb, ctx

from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import Affine, Mixture, Sum
from theorycheck.laws.families import Named
from theorycheck.laws.figures import absolute_moment, exact_absolute_moment, subgaussian_variance
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.from_scipy import ScipyLaw
from theorycheck.laws.integrals import absolute_moment_above
from theorycheck.laws.tails import Decay
from theorycheck.numerics.figures import enclose, exactly, sign

Answer = Literal["yes", "no", "unknown"]

_FLOAT_ERROR, _QUADRATURE_ERROR = 1e-12, 1e-6
_MOST_EXPONENTIALS = 100_000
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


def membership(law: Law, name: str, parameters: Sequence[sympy.Expr]) -> Membership:
    match name, parameters:
        case "kurtosis", (limit,):
            return _kurtosis(law, limit)
        case "variance", (limit,):
            return _at_most("variance", law.variance if law.mean.is_finite else sympy.oo, limit)
        case "moment", (order, limit):
            return _moment(law, order, limit)
        case "bounded", (low, high):
            return _within(law, low, high)
        case "semibounded", (high,):
            return _within(law, -sympy.oo, high)
        case "support", _:
            return _supported(law, parameters)
        case "bernoulli", _:
            return _supported(law, (sympy.S.Zero, sympy.S.One))
        case "normal" | "uniform", _:
            return _in_family(law, name, parameters)
        case "subgaussian", (sigma,):
            return _subgaussian(law, sigma)
        case "moment", _:
            return _has_moment(law)
    return _decays(law, Decay[name.upper()])


def _shown(figure: sympy.Expr) -> str:
    return f"{to_float(figure):.12g}"


def _is_at_most(figure: sympy.Expr, limit: sympy.Expr, error: float = _FLOAT_ERROR) -> Answer:
    side = sign(exactly(figure) - limit)
    rough = figure.has(sympy.Float) and abs(figure - limit) <= error * abs(limit)
    if side is None or (rough and side != 0):
        return "unknown"
    return "no" if side > 0 else "yes"


def _at_most(
    name: str, figure: sympy.Expr, limit: sympy.Expr, error: float = _FLOAT_ERROR
) -> Membership:
    answer = _is_at_most(figure, limit, error)
    words = {"yes": "at most", "no": "above", "unknown": "too close to tell from"}[answer]
    reason = f"its {name} is {_shown(figure)}, {words} {_shown(limit)}"
    return Membership(answer, to_float(figure), reason)


def _kurtosis(law: Law, limit: sympy.Expr) -> Membership:
    if law.variance.is_zero:
        return Membership("yes", None, "it is constant, so E(X - mean)^4 <= K*variance^2 holds")
    kurtosis = law.kurtosis if law.tails.order > 4 else sympy.oo
    error = _QUADRATURE_ERROR if isinstance(law, ScipyLaw) else _FLOAT_ERROR
    return _at_most("kurtosis", kurtosis, limit, error)


def _moment(law: Law, order: sympy.Expr, limit: sympy.Expr) -> Membership:
    name = f"E|X|^{_shown(order)}"
    if _tails_are_guessed(law) and law.tails.order <= order:
        return Membership("unknown", None, f"SciPy does not say whether its {name} is finite")
    if (exact := exact_absolute_moment(law, order, sympy.S.Zero)) is not None:
        return _at_most(name, exact, limit)
    rough = _at_most(name, sympy.Float(absolute_moment(law, order)), limit, _QUADRATURE_ERROR)
    if rough.answer != "yes" or isinstance(law, Sample | ScipyLaw):
        return rough
    if absolute_moment_above(law, order) <= enclose(limit):
        return rough
    return Membership("unknown", rough.figure, f"{rough.reason} by quadrature, which is no proof")


def _within(law: Law, low: sympy.Expr, high: sympy.Expr) -> Membership:
    left, right = law.tails.left.end, law.tails.right.end
    if isinstance(law, Sample):  # the float 0.1 stands for 1/10, though it is a little larger
        low, high = (sympy.Rational(to_float(end)) if end.is_finite else end for end in (low, high))
    top = _at_most("largest value", right, high)
    bottom = "yes" if low.is_infinite else _is_at_most(-left, -low)
    if top.answer != "no" and bottom != "yes":
        words = "below" if bottom == "no" else "too close to tell from"
        reason = f"its least value is {_shown(left)}, {words} {_shown(low)}"
        return Membership(bottom, to_float(left), reason)
    if top.answer != "yes":
        return top
    return Membership("yes", top.figure, f"its values lie in [{_shown(left)}, {_shown(right)}]")


def _supported(law: Law, points: Sequence[sympy.Expr]) -> Membership:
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


def _in_family(law: Law, name: str, parameters: Sequence[sympy.Expr]) -> Membership:
    if not _is_built_as(law, name):
        kurtosis = sympy.Integer(3) if name == "normal" else sympy.Rational(9, 5)
        if isinstance(law, Finite | Sample):
            return Membership("no", None, "it has finitely many values")
        own = law.kurtosis if law.tails.order > 4 else sympy.oo
        if "no" in (_is_at_most(own, kurtosis), _is_at_most(-own, -kurtosis)):
            reason = f"its kurtosis is {_shown(own)}, not {_shown(kurtosis)}"
            return Membership("no", to_float(own), reason)
        if abs(law.skewness) > _FLOAT_ERROR:
            reason = f"its skewness is {_shown(law.skewness)}, not 0"
            return Membership("no", to_float(law.skewness), reason)
        return Membership("unknown", None, f"it has the moments of a {name} law, but not its form")
    sd = sympy.sqrt(law.variance)
    side = sign(law.variance - parameters[0] ** 2) if parameters else 0
    if side is None:
        reason = f"its sd is too close to tell from {_shown(parameters[0])}"
        return Membership("unknown", to_float(sd), reason)
    if side:
        return Membership(
            "no", to_float(sd), f"its sd is {_shown(sd)}, not {_shown(parameters[0])}"
        )
    return Membership("yes", to_float(sd), f"it is {name} with sd {_shown(sd)}")


def _is_built_as(law: Law, name: str) -> bool:
    match law:
        case Named():
            return law.name == name or (name, law.name, law.parameters) == (
                "uniform",
                "beta",
                (1, 1),
            )
        case Affine():
            return _is_built_as(law.base, name)
        case Sum():
            return name == "normal" and all(_is_built_as(term, name) for term in law.terms)
        case Mixture():
            alike = len({(part.mean, part.variance) for part in law.parts}) == 1
            return alike and all(_is_built_as(part, name) for part in law.parts)
    return False


def _subgaussian(law: Law, sigma: sympy.Expr) -> Membership:
    if (proxy := subgaussian_variance(law)) is None:
        return _decays(law, Decay.SUBGAUSSIAN)
    by_proxy = _at_most("variance proxy", proxy, sigma**2)
    if by_proxy.answer == "yes":
        return by_proxy
    if (by_variance := _at_most("variance", law.variance, sigma**2)).answer == "no":
        return by_variance
    if isinstance(law, Finite) and len(law.values) == 2:  # the proxy is then the least one
        return by_proxy
    if isinstance(law, Finite) and (found := _by_generating_function(law, sigma)):
        return found
    reason = f"its least variance proxy is between {_shown(law.variance)} and {_shown(proxy)}"
    return Membership("unknown", to_float(proxy), reason)


def _by_generating_function(law: Finite, sigma: sympy.Expr) -> Membership | None:
    """Compare ψ(λ) = log E exp(λ(X - mean)/sigma) with λ²/2, in ball arithmetic.

    Near 0, ψ'' <= exp(|λ|*range)*variance settles it; far out, ψ <= |λ|*range. In between ψ is
    convex, so it is below the parabola wherever both ends of a chord are below one tangent.
    """
    with ctx.workprec(100):
        masses, centre = list(map(enclose, law.probabilities)), law.mean
        values = [enclose((value - centre) / sigma) for value in law.values]
        width = values[-1] - values[0]
        near = (-enclose(law.variance / sigma**2).log() / width).lower()
        pending = deque((side * near, side * (2 * width).upper()) for side in (1, -1))
        for _ in range(_MOST_EXPONENTIALS // len(values) if near > 0 else 0):
            if not pending:
                return Membership("yes", None, "its generating function is below the normal one")
            ends = pending.popleft()
            middle = ((ends[0] + ends[1]) / 2).mid()
            for end in ends:
                terms = (mass * (end * x).exp() for mass, x in zip(masses, values, strict=True))
                height = sum(terms, arb(0)).log()
                if height > end * end / 2:
                    slope = float(end) / to_float(sigma)
                    reason = f"its generating function is above the normal one at {slope:.6g}"
                    return Membership("no", slope, reason)
                if not height <= middle * (end - middle / 2):
                    pending += [(ends[0], middle), (middle, ends[1])]
                    break
    return None


def _tails_are_guessed(law: Law) -> bool:
    return isinstance(law, ScipyLaw) and law.tails.decay > Decay.BOUNDED


def _decays(law: Law, slowest: Decay) -> Membership:
    if _tails_are_guessed(law):
        answer: Answer = "no" if slowest == Decay.BOUNDED else "unknown"
        return Membership(
            answer, None, "it is unbounded, and SciPy does not say how its tails fall"
        )
    decay = law.tails.decay
    return Membership("yes" if decay <= slowest else "no", None, _TAIL_WORDS[decay])


def _has_moment(law: Law) -> Membership:
    order = law.tails.order
    if _tails_are_guessed(law):
        if order > 2:
            return Membership("yes", None, "its variance is finite")
        return Membership("unknown", None, "SciPy does not say which of its moments are finite")
    finite = "for every p" if order.is_infinite else f"just for p below {_shown(order)}"
    return Membership("yes" if order > 1 else "no", to_float(order), f"E|X|^p is finite {finite}")
