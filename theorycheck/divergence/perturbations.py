"""Two explicit ways to raise the mean of a law while keeping hold of its kurtosis.

Both are from Lattimore 2017. Their figures are rigorous for a finite law; for any other they
come from quadrature, in balls wide enough to allow for that.
"""

from dataclasses import dataclass

import numpy as np
import sympy
from flint import arb, ctx

from theorycheck.core.errors import InputError, shorten
from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import Affine
from theorycheck.laws.families import Named
from theorycheck.laws.finite import Finite
from theorycheck.laws.quadrature import quadrature
from theorycheck.numerics.figures import BITS, enclose, sign

_QUADRATURE_ERROR = 1e-6


@dataclass(frozen=True)
class Perturbed:
    """No figure is finite if the construction gives no law."""

    kl: arb
    """From the law to the perturbed law."""
    gap: arb
    """How far the mean rose."""
    kurtosis: arb


_NO_LAW = Perturbed(arb.nan(), arb.nan(), arb.nan())


def with_outlier(law: Law, gap: sympy.Expr, chance: sympy.Expr) -> Perturbed:
    """The law of X + gap*B/chance, for an independent coin B that is 1 with that chance."""
    jump = gap / chance
    ends = (law.tails.left.end, law.tails.right.end)
    values, masses = _points(law, [end + jump - law.mean for end in ends if end.is_finite])
    with ctx.workprec(BITS):
        if isinstance(law, Finite):
            ratios = _ratios_after_a_jump(law, jump)
        else:
            x = np.array(values, dtype=float) + to_float(law.mean)
            with np.errstate(all="ignore"):
                logs = _log_density(law, x - to_float(jump)) - _log_density(law, x)
            ratios = [arb(log).exp() for log in np.nan_to_num(logs, nan=-1e3).clip(-1e3, 1e3)]
        p, step = enclose(chance), enclose(jump)
        kl = -_dot(masses, [(1 - p + p * ratio).log() for ratio in ratios])
        new_masses = [mass * share for share in (1 - p, p) for mass in masses]
        return _figures(law, kl, values + [value + step for value in values], new_masses)


def with_tilt(law: Law, gap: sympy.Expr, radius: sympy.Expr) -> Perturbed:
    """The law reweighted by a linear function on the values within `radius` of its mean."""
    values, masses = _points(law, [-radius, radius])
    with ctx.workprec(BITS):
        if isinstance(law, Finite):
            sides = [sign(abs(value - law.mean) - radius) for value in law.values]
            if None in sides:
                return _NO_LAW
            within = [side != 1 for side in sides]
        else:
            limit = enclose(radius)
            within = [abs(value) <= limit for value in values]
        inner = [mass if inside else arb(0) for mass, inside in zip(masses, within, strict=True)]
        centre = _dot(inner, values) / sum(inner, arb(0))
        slope = enclose(gap) / _dot(inner, [(x - centre) * (x - centre) for x in values])
        pairs = zip(values, within, strict=True)
        factors = [1 + slope * (x - centre) if inside else arb(1) for x, inside in pairs]
        kl = -_dot(masses, [factor.log() for factor in factors])
        return _figures(law, kl, values, [m * f for m, f in zip(masses, factors, strict=True)])


def _ratios_after_a_jump(law: Finite, jump: sympy.Expr) -> list[arb]:
    """The mass that lands on each value, over its own. Equal numbers may be written unalike."""
    moved = [(value + jump, enclose(value + jump), mass) for value, mass in law.atoms]
    ratios = []
    for value, own in law.atoms:
        here, landed = enclose(value), arb(0)
        for place, ball, mass in moved:
            if ball.overlaps(here) and not (side := sign(place - value)):
                landed += enclose(mass) if side == 0 else enclose(mass).union(0)
        ratios.append(landed / enclose(own))
    return ratios


def _points(law: Law, breaks: list[sympy.Expr]) -> tuple[list[arb], list[arb]]:
    """The values less the mean, and their masses."""
    if isinstance(law, Finite):
        return [enclose(x - law.mean) for x in law.values], list(map(enclose, law.probabilities))
    values, weights = quadrature(law, law.mean, list(map(to_float, breaks)), power=4)
    return list(map(arb, (values - weights @ values).tolist())), list(map(arb, weights.tolist()))


def _log_density(law: Law, x: Floats) -> Floats:
    """Up to a constant."""
    if isinstance(law, Affine):
        return _log_density(law.base, (x - to_float(law.shift)) / to_float(law.scale))
    if isinstance(law, Named) and not law.family.on_integers:
        return np.asarray(law.frozen.logpdf(x))
    raise InputError(
        f"an outlier cannot be added to {shorten(law.text)}",
        fix="give a finite law, or one continuous family, shifted and scaled if need be",
    )


def _dot(masses: list[arb], terms: list[arb]) -> arb:
    return sum((mass * term for mass, term in zip(masses, terms, strict=True)), arb(0))


def _figures(law: Law, kl: arb, values: list[arb], masses: list[arb]) -> Perturbed:
    if any(mass < 0 for mass in masses):
        return _NO_LAW
    mean = _dot(masses, values)
    squares = [(value - mean) * (value - mean) for value in values]
    kurtosis = _dot(masses, [square * square for square in squares]) / _dot(masses, squares) ** 2
    doubt = arb(1, 0 if isinstance(law, Finite) else _QUADRATURE_ERROR)
    return Perturbed(kl * doubt, mean * doubt, kurtosis * doubt)
