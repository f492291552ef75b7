"""Any law as weighted points in floating point, so that an expectation is a dot product.

A continuous law gets a composite Gauss rule in the logarithm of its tail probability. That treats
light tails, heavy tails and the ends of a bounded support alike.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import sympy

from theorycheck.core.errors import InputError
from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import Affine, Mixture, Sum, location, shifted
from theorycheck.laws.families import Named
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.from_scipy import ScipyLaw
from theorycheck.laws.scipy_moments import are_strays

Rule = tuple[Floats, Floats]
"""Points and their weights, which are above 0 and add up to 1."""

_GAUSS = np.polynomial.legendre.leggauss(7)
_TAIL_LEVELS = np.log(
    [0.5, 0.4, 0.3, 0.2, 0.12, 0.06, 0.03, 0.01, 3e-3, *10.0 ** -np.r_[3:8, 8:20:2, 20:41:4]]
)
_DEEP_LEVELS = np.log(10.0 ** -np.arange(46.0, 300, 6))
_GRADING = np.outer([-1, 1], 4.0 ** -np.arange(1, 10)).ravel()
_MOST_INTEGERS = 200_000
_FARTHEST = 1e300


@dataclass(frozen=True)
class _Integrand:
    breaks: Floats
    power: float

    def of(self, scale: float, shift: float) -> "_Integrand":
        return _Integrand((self.breaks - shift) / scale, self.power)


def quadrature(
    law: Law, centre: sympy.Expr = sympy.S.Zero, breaks: Sequence[float] = (), power: float = 0
) -> Rule:
    """A rule for X - centre. The centre is taken off exactly, so a law near 1e9 loses no digits.

    Points crowd round `breaks`, the values of X - centre where the integrand is not smooth. If it
    grows like |x|^power, say so: the last point of a heavy tail then stands for all beyond it.
    """
    origin = location(law)
    shift = to_float(origin - centre)
    values, weights = _rule(law, _Integrand(np.array(breaks, dtype=float) - shift, power))
    kept = weights > 0
    return values[kept] + shift, weights[kept] / weights.sum()


def thinned(rule: Rule, cells: int, breaks: Sequence[float] = ()) -> Rule:
    """A rule of about 3*cells points with the same first five moments within each cell."""
    if len(rule[0]) <= 3 * cells:
        return rule
    order = np.argsort(rule[0], kind="stable")
    values, weights = rule[0][order], rule[1][order]
    below, above = np.cumsum(weights), np.cumsum(weights[::-1])[::-1]
    # Cells are even in a stretched log-odds scale: narrow in the bulk, and wider along the tails.
    position = np.arcsinh((np.log(below) - np.log(above)) / 3)
    cell = np.floor(position * cells / max(np.ptp(position), 1e-9))
    for point in breaks:
        here = np.interp(point, values, position)
        cell += np.searchsorted(np.sort(here + np.r_[_GRADING, 2 * _GRADING, 0]), position)
    starts = np.r_[0, np.flatnonzero(np.diff(cell)) + 1]
    pieces = zip(np.split(values, starts[1:]), np.split(weights, starts[1:]), strict=True)
    return _joined([_gauss(*piece) for piece in pieces])


def _gauss(values: Floats, weights: Floats) -> Rule:
    """The three-point Gauss rule of sorted points, by the Lanczos recurrence."""
    if len(values) <= 3:
        return values, weights
    mass, width = weights.sum(), values[-1] - values[0]
    scaled = (values - values[0]) / (width or 1)
    previous, current = np.zeros_like(values), np.sqrt(weights / mass)
    diagonal, beside = [], [0.0]
    for _ in range(3):
        diagonal.append(float((scaled * current**2).sum()))
        following = (scaled - diagonal[-1]) * current - beside[-1] * previous
        beside.append(math.sqrt((following**2).sum()))
        if beside[-1] < 1e-9:
            break
        previous, current = current, following / beside[-1]
    points, vectors = np.linalg.eigh(np.diag(diagonal) + np.diag(beside[1:-1], -1))
    return values[0] + width * np.clip(points, 0, 1), mass * vectors[0] ** 2


def _joined(rules: Sequence[Rule]) -> Rule:
    values, weights = (np.concatenate(part) for part in zip(*rules, strict=True))
    return values[weights > 0], weights[weights > 0]


def _rule(law: Law, integrand: _Integrand) -> Rule:
    origin = location(law)
    match law:
        case Finite():
            return np.array([to_float(value - origin) for value in law.values]), law.arrays[1]
        case Sample():
            return law.values - float(origin), law.arrays[1]
        case Affine():
            scale = to_float(law.scale)
            values, weights = _rule(law.base, integrand.of(scale, 0))
            return scale * values, weights
        case Mixture():
            shifts = [to_float(location(part) - origin) for part in law.parts]
            shares = map(to_float, law.weights)
            parts = zip(law.parts, shifts, shares, strict=True)
            return _joined(
                [_shifted(part, shift, share, integrand) for part, shift, share in parts]
            )
        case Sum():
            return _sum_rule(law, integrand)
        case Named() if origin != 0:
            return _rule(shifted(law, -origin), integrand)
        case Named() | ScipyLaw():
            if hasattr(law.frozen.dist, "pmf"):
                return _integer_rule(law.frozen)
            return _continuous_rule(law, integrand)
    raise TypeError(f"no quadrature for {type(law).__name__}")


def _shifted(law: Law, shift: float, share: float, integrand: _Integrand) -> Rule:
    values, weights = _rule(law, integrand.of(1, shift))
    return values + shift, weights * share


def _sum_rule(law: Sum, integrand: _Integrand) -> Rule:
    """The widest continuous term smooths the rest, so it alone has to follow the breaks."""
    smooth = _Integrand(np.empty(0), integrand.power)
    rules = [_rule(term, smooth) for term in law.terms]
    widest = int(np.argmax([_smoothing_width(rule) for rule in rules]))
    own = rules.pop(widest)
    rest = reduce(lambda first, second: thinned(_added(first, second), 150), rules)
    if not integrand.breaks.size:
        return _added(own, thinned(rest, 150))
    # The shifted breaks pass the corners of that term's density at these points of the rest.
    corners = np.subtract.outer(integrand.breaks, _corners(law.terms[widest])).ravel()
    if len(rules) == 1:
        rest = _rule(law.terms[1 - widest], _Integrand(corners, integrand.power))
    rest = thinned(rest, 60, corners.tolist())
    return _joined(
        [_shifted(law.terms[widest], x, w, integrand) for x, w in zip(*rest, strict=True)]
    )


def _corners(law: Law) -> list[float]:
    origin = location(law)
    ends = [end for end in (law.tails.left.end, law.tails.right.end) if end.is_finite]
    return [to_float(end - origin) for end in ends] or [0.0]


def _smoothing_width(rule: Rule) -> float:
    """The interquartile range, or less than 0 if the rule has the heavy points of a lattice."""
    values, weights = rule
    if weights.max() > 0.025:
        return float(-weights.max())
    order = np.argsort(values)
    return float(np.ptp(np.interp([0.25, 0.75], np.cumsum(weights[order]), values[order])))


def _added(first: Rule, second: Rule) -> Rule:
    values, weights = np.add.outer(first[0], second[0]), np.outer(first[1], second[1])
    return values[weights > 0], weights[weights > 0]


def _integer_rule(frozen: Any) -> Rule:
    low, high = frozen.ppf(1e-15), frozen.isf(1e-15)
    if not math.isfinite(high - low):
        low, high = frozen.mean() + 9 * frozen.std() * np.array([-1, 1])
    if not math.isfinite(high - low):
        raise InputError("SciPy cannot list the values of this law", "give samples of it instead")
    start, margin = frozen.median(), high - low + 20
    stride = math.ceil(3 * margin / _MOST_INTEGERS)
    values = start + np.arange(round(low - margin - start), high + margin - start, stride)
    weights = frozen.pmf(values)
    return values[weights > 1e-60], weights[weights > 1e-60] / weights.sum()


def _continuous_rule(law: Named | ScipyLaw, integrand: _Integrand) -> Rule:
    frozen, power = law.frozen, integrand.power
    sides = (frozen.cdf, frozen.ppf, law.tails.left), (frozen.sf, frozen.isf, law.tails.right)
    halves = []
    for chance_beyond, quantile, tail in sides:
        levels = _TAIL_LEVELS
        if power and tail.end.is_infinite and tail.order.is_infinite:
            levels = np.r_[levels, _DEEP_LEVELS]
        with np.errstate(all="ignore"):
            marks = np.log(chance_beyond(integrand.breaks))
            graded = np.add.outer(marks, np.r_[_GRADING, 0]).ravel()
            edges = np.unique(np.clip(np.r_[levels, graded], levels[-1], levels[0]))
            radii = np.diff(edges)[:, None] / 2
            chances = np.exp(edges[:-1, None] + radii * (1 + _GAUSS[0]))
            last = math.exp(levels[-1])
            weights = np.r_[last, (chances * radii * _GAUSS[1]).ravel()]
            chances = np.r_[last, chances.ravel()]
            values = np.clip(quantile(chances), -_FARTHEST, _FARTHEST)
            if isinstance(law, ScipyLaw):
                values[are_strays(frozen, values, chances)] = np.nan
        if tail.order.is_finite and 0 < power < tail.order:
            values[0] *= (1 - power / float(tail.order)) ** (-1 / power)
        # SciPy gives up far out in some tails, where the weights are negligible.
        usable = np.abs(values) < _FARTHEST
        halves.append((values[usable], weights[usable]))
    return _joined(halves)
