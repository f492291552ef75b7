"""The exact law of a sum of independent draws from finitely many values."""

import math
from collections.abc import Iterator
from operator import length_hint

from flint import arb, arb_poly, fmpq

from theorycheck.numerics.reals import ZERO, Real, compare
from theorycheck.numerics.series import NEGLIGIBLE
from theorycheck.probability.chances import Chance, at_least
from theorycheck.probability.populations import Masses

_MOST_LATTICE_POINTS = 4000


class _TooLongError(Exception):
    pass


def finite_tail(atoms: Masses, n: int, total: Real, strict: bool, patience: int) -> Chance | None:
    """P(the sum of n draws is at least `total`), or above it.

    None if that takes more than `patience` binomial tails.
    """
    sign = ">" if strict else ">="
    if all(compare(n * value, sign, total) is False for value, _ in atoms):
        return Chance.of(0)
    commonest_first = sorted(atoms, key=lambda atom: -float(atom[1]))
    # Counting is the quicker for up to three values, and a lattice for more.
    sums = lattice_sums(atoms, n) if len(atoms) > 3 else None
    if sums is None:
        try:
            budget = iter(range(patience))
            return Chance.between(*_by_counts(commonest_first, n, total, strict, budget))
        except _TooLongError:
            sums = lattice_sums(atoms, n)
    return None if sums is None else Chance.between(*mass_beyond(sums, total, strict))


def mass_beyond(atoms: Masses, x: Real, strict: bool) -> tuple[Real, Real]:
    """The mass that is surely at x or above (or strictly above), and the mass that may be."""
    answers = [(compare(value, ">" if strict else ">=", x), mass) for value, mass in atoms]
    sure = sum((mass for beyond, mass in answers if beyond), ZERO)
    return sure, sum((mass for beyond, mass in answers if beyond is None), sure)


def lattice_sums(atoms: Masses, n: int, most: int = _MOST_LATTICE_POINTS) -> Masses | None:
    """The law of the sum in increasing order, if it lies on a lattice of few enough points."""
    values = [value for value, _ in atoms]
    if not all(isinstance(value, fmpq) for value in values):
        return None
    least, unit = min(values), math.lcm(*(int(value.q) for value in values))
    places = [int(((value - least) * unit).p) for value in values]
    step = math.gcd(*places) or 1
    if max(places) // step * n > most:
        return None
    masses = [arb(0)] * (max(places) // step + 1)
    for place, (_, mass) in zip(places, atoms, strict=True):
        masses[place // step] += mass
    powered = enumerate((arb_poly(masses) ** n).coeffs())
    return [(n * least + fmpq(k * step, unit), mass) for k, mass in powered if not mass.is_zero()]


def least_counts(x: Real, strict: bool, n: int) -> tuple[int, int]:
    """The least count from 0 to n + 1 that surely reaches x (or passes it), and that may."""
    if x > n or x < 0:
        return (n + 1, n + 1) if x > n else (0, 0)
    if isinstance(x, fmpq):
        count = int(x.floor() + 1 if strict else x.ceil())
        return count, count
    if not x.rad() < 1:
        return n + 1, 0
    sure, possible = (
        least_counts(end.mid().fmpq(), strict, n)[0] for end in (x.upper(), x.lower())
    )
    return sure, possible


def _by_counts(
    atoms: Masses, n: int, total: Real, strict: bool, budget: Iterator[int]
) -> tuple[Real, Real]:
    """Bounds on the tail, by conditioning on how often the last atom is drawn."""
    if next(budget, None) is None or len(atoms) > 50:
        raise _TooLongError
    if n <= 1 or len(atoms) == 1:
        return mass_beyond([(n * value, mass) for value, mass in atoms], total, strict)
    if len(atoms) == 2:
        (low, _), (high, p) = atoms if atoms[0][0] < atoms[1][0] else atoms[::-1]
        if not low < high:
            raise _TooLongError
        sure, possible = least_counts((total - n * low) / (high - low), strict, n)
        tail = at_least(sure, n, p)
        return tail, tail if possible == sure else at_least(possible, n, p)
    *rest, (value, p) = atoms
    rest = [(other, mass / (1 - p)) for other, mass in rest]
    if n * p > length_hint(budget):
        raise _TooLongError
    least, most, weight = arb(0), arb(0), arb(1 - p) ** n
    for count in range(n + 1):
        below, above = _by_counts(rest, n - count, total - count * value, strict, budget)
        least, most = least + weight * below, most + weight * above
        ratio = fmpq(n - count, count + 1) * p / (1 - p)
        weight *= ratio
        # The ratios fall, so a geometric series bounds the weights that are left.
        if ratio < 1 and (left := weight / (1 - ratio)) < least * NEGLIGIBLE:
            return least, most + left
    return least, most
