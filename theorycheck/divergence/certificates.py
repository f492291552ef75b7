"""Checks, in ball arithmetic, of what the optimisers found. They trust no optimiser.

A dual point is a function q >= 0 with mean at most 1 under every alternative, so that
KL >= E log q by Jensen's inequality. A law in the class with mean above the target bounds KL-inf
from above. Each check returns a float rounded outwards, or None if the evidence is not valid.
"""

import math
from dataclasses import dataclass

import sympy
from flint import arb, ctx

from theorycheck.divergence.atoms import Atoms
from theorycheck.divergence.cover import Box, Cover, Cut, Leaf, halves
from theorycheck.laws.classes import LawClass
from theorycheck.laws.family import absolute_power
from theorycheck.laws.law_class import Constraint
from theorycheck.numerics.figures import BITS, enclose

Dual = tuple[sympy.Expr, ...] | Cover
"""The s of `dual.best_slope`; or x0 and x1 of the POWER cone; or a cover of means and scales."""


@dataclass(frozen=True)
class Alternative:
    """A law with new `masses` on the same atoms, and `added` atoms as (value, mass)."""

    masses: tuple[sympy.Expr, ...]
    added: tuple[tuple[sympy.Expr, sympy.Expr], ...]


def rounded_down(number: arb) -> float:
    near = float(number.lower())
    return near if near <= number else math.nextafter(near, -math.inf)


def rounded_up(number: arb) -> float:
    return 0.0 - rounded_down(-number)


def lower_bound(atoms: Atoms, law_class: LawClass, dual: Dual) -> float | None:
    with ctx.workprec(BITS):
        if isinstance(dual, Cover) != (
            law_class.constraint in (Constraint.KURTOSIS, Constraint.VARIANCE)
        ):
            return None
        if isinstance(dual, Cover):
            bounds = _cover_bounds(atoms, law_class, dual)
        elif law_class.constraint is Constraint.MOMENT:
            bounds = [_moment_bound(atoms, law_class, *map(enclose, dual))]
        else:
            bounds = [_bounded_bound(atoms, law_class.largest_mean, *dual)]
        if not all(bound.is_finite() for bound in bounds):
            return None
        return max(0.0, min(map(rounded_down, bounds)))


def upper_bound(atoms: Atoms, law_class: LawClass, alternative: Alternative) -> float | None:
    values = [*atoms.values, *(value for value, _ in alternative.added)]
    masses = [*alternative.masses, *(mass for _, mass in alternative.added)]
    if sympy.Add(*masses) != 1 or len(masses) != len(values) or not all(m > 0 for m in masses):
        return None
    with ctx.workprec(BITS):
        other = Atoms(tuple(values), tuple(masses), atoms.target)
        if not (other.expect(other.offsets) > 0 and _belongs(other, law_class)):
            return None
        ratios = zip(atoms.masses, other.masses, strict=False)
        return rounded_up(atoms.expect((own / new).log() for own, new in ratios))


def _belongs(law: Atoms, law_class: LawClass) -> bool:
    parameters, points, (low, high) = law_class.parameters, law_class.points, law_class.ends
    match law_class.constraint:
        case Constraint.SUPPORT if points:
            return all(x in points or any(map(x.equals, points)) for x in law.values)
        case Constraint.SUPPORT:
            return all(low <= value <= high for value in law.values)
        case Constraint.MOMENT:
            power = enclose(parameters[0])
            moment = law.expect(absolute_power(enclose(value), power) for value in law.values)
            return bool(moment <= enclose(parameters[1]))
    mean = law.expect(law.offsets)
    squares = [(offset - mean) * (offset - mean) for offset in law.offsets]
    variance, limit = law.expect(squares), enclose(parameters[0])
    if law_class.constraint is Constraint.VARIANCE:
        return bool(variance <= limit)
    return bool(law.expect(square * square for square in squares) <= limit * variance * variance)


def _bounded_bound(atoms: Atoms, top: sympy.Expr, share: sympy.Expr) -> arb:
    if not (0 <= share <= 1 and top > atoms.target):
        return arb.nan()
    slope = enclose(share / (top - atoms.target))
    return atoms.expect((-slope * offset).log1p() for offset in atoms.offsets)


def _moment_bound(atoms: Atoms, law_class: LawClass, linear: arb, curved: arb) -> arb:
    power, limit = map(enclose, law_class.parameters)
    reach = limit ** (1 / power)
    constant = 1 + linear * enclose(atoms.target) / reach - curved
    # Young's inequality: constant + curved*|y|^p >= steepest*|y|.
    steepest = curved
    if law_class.parameters[0] != 1:
        steepest = power * curved ** (1 / power) * (constant / (power - 1)) ** (1 - 1 / power)
    if not (power >= 1 and constant >= 0 and 0 <= linear <= steepest):
        return arb.nan()
    return atoms.expect(
        (
            curved * (absolute_power(enclose(value), power) / limit - 1) - linear * offset / reach
        ).log1p()
        for value, offset in zip(atoms.values, atoms.offsets, strict=True)
    )


def _cover_bounds(atoms: Atoms, law_class: LawClass, cover: Cover) -> list[arb]:
    """A bound for each leaf and for each side beyond the root; KL-inf is at least the least."""
    (limit,), scaled = law_class.parameters, law_class.constraint is Constraint.KURTOSIS
    values, gap, _ = atoms.standardised(None if scaled else limit)
    excess = enclose(limit - 1) if scaled else None
    a_low, a_high, b_low, b_high = cover.root
    low, high, last = (mark % len(values) for mark in cover.marks)
    if not (gap > 0 and b_low <= 0 and (a_low == 0 <= a_high if scaled else a_low <= 1 <= a_high)):
        return [arb.nan()]
    masses = atoms.masses
    bounds = [_far_bound(masses[: last + 1], b_high - a_high * values[last].max(0))]
    if scaled and len(values) > 1:
        distance = a_high * (values[high] - values[low]) / 2
        bounds += [_far_bound(part, distance) for part in (masses[: low + 1], masses[high:])]
    pending = [(1, cover.root)]
    while pending:
        number, box = pending.pop()
        match cover.nodes.get(number):
            case Cut() as cut if math.isfinite(cut.at):
                pending += zip((2 * number, 2 * number + 1), halves(box, cut), strict=True)
            case Leaf() as leaf if _stays_above_floor(leaf, excess):
                bounds.append(_leaf_bound(values, masses, gap, excess or arb(0), box, leaf))
            case _:
                return [arb.nan()]
    return bounds


def _far_bound(masses: list[arb], distance: arb) -> arb:
    """These atoms have |z| >= distance, where the alternative has at most 1/distance² of mass."""
    mass = sum(masses, arb(0))
    return mass * (mass.log() + 2 * distance.log() - 1)


def _stays_above_floor(leaf: Leaf, excess: arb | None) -> bool:
    """Whether the matrix of q - floor has no principal minor below 0."""
    linear, square, quartic, free = map(arb, leaf.coefficients)
    if excess is None and not (quartic.is_zero() and free.is_zero()):
        return False
    middle = square - 2 * free
    corner = 1 - middle - (excess or 0) * quartic - leaf.floor
    inner, outer = corner * middle - linear * linear / 4, corner * quartic - free * free
    minors = corner, middle, quartic, inner, outer, quartic * inner - free * free * middle
    return leaf.floor > 0 and all(minor >= 0 for minor in minors)


def _leaf_bound(
    values: list[arb], masses: list[arb], gap: arb, excess: arb, box: Box, leaf: Leaf
) -> arb:
    """Round each atom q is at least its floor, and at least a concave quadratic. The logarithm of
    either is concave in (a, b), so the sum is least at a corner of the box's part with b >= a*gap.
    """
    linear, quadratic, quartic, _ = map(arb, leaf.coefficients)
    a_low, b_high = arb(box[0]), arb(box[3])
    a_high, b_low = (b_high / gap).min(box[1]), (a_low * gap).max(box[2])
    corners = [
        (a_low, b_high),
        (a_high, b_high),
        (a_low, b_low),
        (a_high.min(b_low / gap), b_low),
        (a_high, b_low.max(a_high * gap)),
    ]
    a, b = (a_low + a_high) / 2, (b_low + b_high) / 2
    moves = [(corner_a - a, corner_b - b) for corner_a, corner_b in corners]
    totals, floor = [arb(0)] * len(corners), arb(leaf.floor)
    for value, mass in zip(values, masses, strict=True):
        z = a * value - b
        square = z * z - 1
        level = 1 + linear * z + quadratic * square + quartic * (square * square - excess)
        slope = linear + 2 * z * (quadratic + 2 * quartic * square)
        reach = abs(a_high - a) * abs(value) + abs(b_high - b)
        bend = (4 * quartic * abs(z) * reach - quadratic - quartic * (6 * square + 4)).max(0)
        steps = (along_a * value - along_b for along_a, along_b in moves)
        heights = [level + step * (slope - bend * step) for step in steps]
        if not all(height > floor for height in heights):
            heights = [floor] * len(corners)
        with ctx.workprec(150):
            logs = [height.log() for height in heights]
        totals = [total + mass * log for total, log in zip(totals, logs, strict=True)]
    least = totals[0]
    for total in totals[1:]:
        least = least.min(total)
    return least
