"""For a finite law and a class set by support or by moments: a dual point, and a law to match.

The best alternative has mass w/q(x) on each atom of the law, and puts what is left where q is 0.
Both are worked out to 150 digits, for a target a hair higher, so that rounding cannot spoil them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy

from theorycheck.core.errors import InputError
from theorycheck.divergence.atoms import Atoms, precise, precise_array, to_decimal, to_precise
from theorycheck.divergence.certificates import Alternative, Dual
from theorycheck.divergence.cover import BranchAndBound
from theorycheck.divergence.descent import solve_at
from theorycheck.divergence.dual import (
    BARRIER_DEGREE,
    POWER,
    RESTART_SIZE,
    TANGENT,
    Cone,
    Reals,
    best_slope,
    fill_features,
    maximise,
)
from theorycheck.laws.classes import LawClass
from theorycheck.laws.law_class import Constraint
from theorycheck.numerics.figures import enclose

_HAIR = precise.mpf("1e-18")
_COVER_TOLERANCE: dict[object, float] = {Constraint.KURTOSIS: 2e-5, Constraint.VARIANCE: 2e-10}
_MOST_BOXES = 20_000
_FEW_ATOMS = 20


@dataclass(frozen=True)
class Tilt:
    """q as a formula in x; q - 1 as a function of x - target; and where that is locally least."""

    text: str
    rise: Callable[[Reals], Reals]
    dips: list[float]


@dataclass(frozen=True)
class Solution:
    dual: Dual
    lower: float
    """What the dual is worth according to floating point."""
    tilt: Tilt
    masses: Reals
    added: list[tuple[Any, Any]]
    """The place of each new atom, exact or as a precise offset from the target, and its mass."""

    def alternative(self, target: sympy.Expr, digits: int) -> Alternative:
        masses = [to_decimal(mass, digits) for mass in [*self.masses, *(m for _, m in self.added)]]
        masses[masses.index(max(masses))] += 1 - sympy.Add(*masses)
        places = [
            place if isinstance(place, sympy.Expr) else target + to_decimal(place, digits)
            for place, _ in self.added
        ]
        own = len(self.masses)
        return Alternative(tuple(masses[:own]), tuple(zip(places, masses[own:], strict=True)))


def optimise(atoms: Atoms, law_class: LawClass, tolerance: float) -> Solution:
    """`tolerance` is how far the alternative's KL may be above the least, relatively."""
    if law_class.constraint in _COVER_TOLERANCE:
        return _searched(atoms, law_class, tolerance)
    if law_class.constraint is Constraint.MOMENT:
        return _moment(atoms, law_class, tolerance)
    return _bounded(atoms, law_class.largest_mean)


def _bounded(atoms: Atoms, top: sympy.Expr) -> Solution:
    offsets, weights = precise_array(atoms.offsets), precise_array(atoms.masses)
    room = to_precise(enclose(top - atoms.target))
    aim = _HAIR * min(room, -weights.dot(offsets))
    share = best_slope(offsets, weights, 1, aim, room, precise.zero, 1e-40)
    heights = ((room - offsets) * share + (room - aim) * (1 - share)) / (room - aim)
    masses = weights / heights
    slope, left = float(share / room), 1 - masses.sum()
    text = f"1 - {slope!r}*(x - {_short(atoms.target)})"
    tilt = Tilt(text, lambda offset: -slope * offset, [float(room)])
    added = [(top, left)] if share == 1 and left > 0 else []
    return Solution((to_decimal(share, 70),), _mean_log(weights, heights), tilt, masses, added)


def _moment(atoms: Atoms, law_class: LawClass, tolerance: float) -> Solution:
    power, limit, target = precise_array(map(enclose, (*law_class.parameters, atoms.target)))
    offsets, weights = precise_array(atoms.offsets), precise_array(atoms.masses)
    reach = limit ** (1 / power)
    aim = target + _HAIR * min(reach - target, -weights.dot(offsets))
    scaled = precise_array(map(enclose, atoms.values)) / reach
    point, masses = _solve((POWER, power, aim / reach), scaled, weights, tolerance)
    left = 1 - masses.sum()
    place = max(0, (aim - reach * masses.dot(scaled)) / left) - target
    linear, curved, p, shift, unit = map(float, (point[0] / reach, point[1], power, target, reach))
    tilt = Tilt(
        f"1 - {linear!r}*(x - {_short(atoms.target)}) + {curved!r}*(abs(x/{unit!r})^{p!r} - 1)",
        lambda offset: curved * (np.abs((offset + shift) / unit) ** p - 1) - linear * offset,
        [float(place)],
    )
    dual = tuple(to_decimal(x * (1 - 1e-15), 70) for x in point[:2])
    return Solution(dual, _mean_log(weights, weights / masses), tilt, masses, [(place, left)])


def _searched(atoms: Atoms, law_class: LawClass, tolerance: float) -> Solution:
    (limit,), scaled = law_class.parameters, law_class.constraint is Constraint.KURTOSIS
    standard, gap_ball, unit_ball = atoms.standardised(None if scaled else limit)
    values, weights = precise_array(standard), precise_array(atoms.masses)
    gap, unit, excess = precise_array([gap_ball, unit_ball, enclose(limit - 1)])
    cone = (TANGENT, excess, precise.zero) if scaled else (POWER, precise.mpf(2), precise.zero)
    if not (1e-20 < gap < 1e30 and (not scaled or 1e-20 < excess < 1e20)):
        raise InputError(
            f"a gap of {precise.nstr(gap, 3)} sd in {law_class} is too extreme to search",
            fix="keep the gap between 1e-20 and 1e30 sd, and K - 1 between 1e-20 and 1e20",
        )
    search = BranchAndBound(_rough(cone), values.astype(float), weights.astype(float), float(gap))
    best = search.globally(_COVER_TOLERANCE[law_class.constraint], _MOST_BOXES)
    a, b = precise.mpf(best.a), precise.mpf(best.b)
    if scaled:  # the escape to infinity is a limit, and the witness has to stop short of it
        a = b / gap if len(values) == 1 else max(a, tolerance * min(1, b / gap))
    b = (1 + _HAIR) * a * gap if b < (1 + 1e-14) * a * gap else b
    z = values * a - b
    point, masses = _solve(cone, z, weights, tolerance)
    left = 1 - masses.sum()
    centre = -masses.dot(z) / left
    added = [(centre if scaled else max(centre, 0), left)]
    if scaled and centre**2 < excess + 1:
        # Of all laws with this mean, the one on ±sqrt(K) has the least E z⁴ - 2K*E z².
        root = precise.sqrt(excess + 1)
        added = [(side, left * (1 + centre / side) / 2) for side in (-root, root)]
    mean, sd = unit * (b / a - gap), unit / a
    tilt = _polynomial_tilt(_rough(cone), point.astype(float), atoms.target, float(mean), float(sd))
    return Solution(best.cover, best.lower, tilt, masses, [(mean + sd * x, m) for x, m in added])


def _polynomial_tilt(cone: Cone, point: Reals, target: sympy.Expr, mean: float, sd: float) -> Tilt:
    z = f"((x - {_short(target + mean)})/{sd!r})"
    linear, square, quartic = (point[:3] * (-1 if cone[0] == POWER else 1, 1, 1)).tolist()
    text = f"1 + {linear!r}*{z} + {square!r}*({z}^2 - 1)"
    if quartic:
        text += f" + {quartic!r}*(({z}^2 - 1)^2 - {cone[1]!r})"

    def rise(offset: Reals) -> Reals:
        z = (offset - mean) / sd
        total = linear * z + square * (z * z - 1)
        return np.asarray(total + quartic * ((z * z - 1) ** 2 - cone[1]) if quartic else total)

    turns = np.roots([4 * quartic, 0, 2 * square - 4 * quartic, linear])
    dips = [mean + sd * z for z in turns.real.tolist() if square + quartic * (6 * z * z - 2) > 0]
    return Tilt(text.replace("+ -", "- "), rise, dips)


def _solve(cone: Cone, values: Reals, weights: Reals, tolerance: float) -> tuple[Reals, Reals]:
    """The dual point, and the new masses. A large problem gets a start from floating point."""
    start = np.zeros(RESTART_SIZE)
    if len(values) > _FEW_ATOMS:
        law = values.astype(float), weights.astype(float)
        solve_at(_rough(cone), *law, 1.0, 0.0, start.copy(), start, 1e-8, math.inf)
    restart = np.array([precise.mpf(x) for x in start.tolist()], dtype=object)
    features = np.empty((len(values), 3), dtype=object)
    work = np.full((8, 4), precise.zero, dtype=object)
    fill_features(cone, values, 1, 0, features)
    maximise(cone, features, weights, restart, work, (tolerance, math.inf, 1e-36))
    # On the central path, what these masses leave over has room to spare in every constraint.
    return work[0], weights / (features.dot(work[0, :3]) + 1) / (1 + BARRIER_DEGREE * work[1, 0])


def _rough(cone: Cone) -> Cone:
    return cone[0], float(cone[1]), float(cone[2])


def _mean_log(weights: Reals, heights: Reals) -> float:
    return float(weights.dot([precise.log(height) for height in heights]))


def _short(number: sympy.Expr) -> str:
    return repr(float(number)) if number >= 0 else f"({float(number)!r})"
