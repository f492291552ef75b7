"""KL-inf for bounded variance by Newton's method, from the optimum of a nearby problem.

Rewards y are measured from the target, in units of the largest sd. The dual maximises E log q over
the q = 1 - x0*y + x1*(y² - 1) that are never negative. It is concave, so a point that meets the
conditions for an optimum is one. Each function moves `point` only if it finds such a point, and
otherwise returns NaN.
"""

import math

from theorycheck.divergence.dual import Reals, compilable

_STEPS, _SETTLED = 8, 1e-10


@compilable
def polished(values: Reals, weights: Reals, point: Reals) -> float:
    x0, x1 = point[0], point[1]
    if not (x0 > 0 and x1 > 0):
        return math.nan
    if x0 * x0 < 3.999 * x1 * (1 - x1):
        value = _inside(values, weights, point)
        return value if value == value else _on_the_edge(values, weights, point)
    value = _on_the_edge(values, weights, point)
    return value if value == value else _inside(values, weights, point)


@compilable
def _inside(values: Reals, weights: Reals, point: Reals) -> float:
    """The worst law only weighs the rewards anew."""
    x0, x1 = point[0], point[1]
    for _ in range(_STEPS):
        g0 = g1 = h00 = h01 = h11 = 0.0
        for i in range(len(values)):
            y = values[i]
            q = 1 - x0 * y + x1 * (y * y - 1)
            if not q > 0:
                return math.nan
            a, b = -y / q, (y * y - 1) / q
            g0, g1 = g0 + weights[i] * a, g1 + weights[i] * b
            h00, h11 = h00 + weights[i] * a * a, h11 + weights[i] * b * b
            h01 += weights[i] * a * b
        determinant = h00 * h11 - h01 * h01
        if not determinant > 1e-6 * h00 * h11:
            return math.nan
        d0, d1 = (h11 * g0 - h01 * g1) / determinant, (h00 * g1 - h01 * g0) / determinant
        if g0 * d0 + g1 * d1 <= _SETTLED * (h00 * x0 * x0 + 2 * h01 * x0 * x1 + h11 * x1 * x1):
            is_allowed = x0 > 0 and x0 * x0 <= 4 * x1 * (1 - x1)
            return _taken(values, weights, point, x0, x1) if is_allowed else math.nan
        x0, x1 = x0 + d0, x1 + d1
    return math.nan


@compilable
def _on_the_edge(values: Reals, weights: Reals, point: Reals) -> float:
    """q = (1 - s*y)²/(1 + s²), and the worst law puts the mass that is left at y = 1/s."""
    s = 2 * point[1] / point[0]
    for _ in range(_STEPS):
        norm = 1 + s * s
        slope, curve, mass = -s / norm, (1 - s * s) / (norm * norm), 0.0
        for i in range(len(values)):
            inverse = 1 / (1 - s * values[i])
            term = values[i] * inverse
            slope, curve = slope - weights[i] * term, curve + weights[i] * term * term
            mass += weights[i] * inverse * inverse
        if not (curve > 0 and 1e-4 < s < 100):
            return math.nan
        if slope * slope <= _SETTLED * (curve * s) ** 2:
            is_best = mass * norm <= 1
            return (
                _taken(values, weights, point, 2 * s / norm, s * s / norm) if is_best else math.nan
            )
        s += slope / curve
    return math.nan


@compilable
def _taken(values: Reals, weights: Reals, point: Reals, x0: float, x1: float) -> float:
    point[0], point[1], total = x0, x1, 0.0
    for i in range(len(values)):
        total += weights[i] * math.log1p(x1 * (values[i] * values[i] - 1) - x0 * values[i])
    return total
