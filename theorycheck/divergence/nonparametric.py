"""KL-inf over a class set by support or by moments, for finite laws, samples and all others."""

import math

import numpy as np
import sympy

from theorycheck.core.errors import InputError
from theorycheck.divergence.atoms import Atoms, exact_text
from theorycheck.divergence.certificates import Alternative, lower_bound, upper_bound
from theorycheck.divergence.optimisers import Solution, optimise
from theorycheck.divergence.result import KlInf, Witness
from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.classes import LawClass
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.from_scipy import ScipyLaw
from theorycheck.laws.law_class import Constraint
from theorycheck.laws.quadrature import Rule, quadrature, thinned

_MOST_ATOMS: dict[object, int] = {
    Constraint.KURTOSIS: 1000,
    Constraint.VARIANCE: 1000,
    Constraint.MOMENT: 2000,
}
_MOST_ATOMS_IF_BOUNDED = 5000
_SEARCHED: dict[object, str] = {
    Constraint.KURTOSIS: "means and scales",
    Constraint.VARIANCE: "means",
}
_CELLS = (20, 40, 80, 300)
# As shares of the value: the errors that end refinement, and what is allowed for the fine rule's.
_SETTLED, _STRAY_MASS, _ALLOWANCE = 1e-7, 1e-4, 1e-6
_NOISE = 1e-25


def nonparametric(law: Law, target: sympy.Expr, law_class: LawClass) -> KlInf:
    """For a target above the mean and within reach."""
    most = _MOST_ATOMS.get(law_class.constraint, _MOST_ATOMS_IF_BOUNDED)
    if isinstance(law, Finite | Sample) and len(law.values) <= most:
        finite = exact_law(law, law_class)
        return _certified(Atoms(finite.values, finite.probabilities, target), law_class)
    return _approximate(law, target, law_class)


def exact_law(law: Finite | Sample, law_class: LawClass) -> Finite:
    """A sample is read as the decimal that it prints as, or as the class's end that it equals."""
    if isinstance(law, Finite):
        return law
    ends = {to_float(end): end for end in law_class.points or law_class.ends}
    values = (ends.get(value, sympy.Rational(repr(value))) for value in law.values.tolist())
    shares = (sympy.Rational(count, law.size) for count in law.counts.tolist())
    return Finite(law.text, zip(values, shares, strict=True))


def finite_witness(law: Finite) -> Witness:
    values, masses = (", ".join(map(exact_text, row)) for row in (law.values, law.probabilities))
    rounded = [tuple(array.tolist()) for array in law.arrays]
    return Witness(f"discrete([{values}], [{masses}])", rounded[0], rounded[1])


def law_text(law: Law) -> str:
    """The law as it stands in a witness: as LAW, if it has no text of ours."""
    if isinstance(law, Finite):
        return str(finite_witness(law).law)
    return "LAW" if isinstance(law, Sample | ScipyLaw) else law.text


def _checked_alternative(
    atoms: Atoms, law_class: LawClass, solution: Solution
) -> tuple[float, Alternative | None]:
    """The alternative with the fewest digits that passes the check, and its KL."""
    for digits in (24, 32, 48, 80, 140):
        alternative = solution.alternative(atoms.target, digits)
        if (upper := upper_bound(atoms, law_class, alternative)) is not None:
            return upper, alternative
    return math.inf, None


def _certified(atoms: Atoms, law_class: LawClass) -> KlInf:
    solution = optimise(atoms, law_class, 1e-13)
    lower = lower_bound(atoms, law_class, solution.dual) or 0.0
    upper, alternative = _checked_alternative(atoms, law_class, solution)
    if alternative is None:
        return KlInf(lower, lower, upper, False, None, "a dual point; no witness passed its check")
    masses = zip(atoms.values, alternative.masses, strict=True)
    witness = finite_witness(Finite("", [*masses, *alternative.added]))
    value = upper if lower else 0.0  # KL-inf can be 0 itself, and the witness only comes near
    return KlInf(value, lower, upper, True, witness, f"{_method(law_class)}, checked in Arb")


def _method(law_class: LawClass) -> str:
    searched = _SEARCHED.get(law_class.constraint)
    return f"dual points that cover all {searched}" if searched else "a dual point"


def _approximate(law: Law, target: sympy.Expr, law_class: LawClass) -> KlInf:
    """Solve on a thinned rule, and refine that where q nearly vanishes until a fine rule agrees."""
    centre = _rational(law.mean) if law.tails.order > 2 else target
    gap = to_float(target - centre)
    corners = [to_float(-centre)] if law_class.constraint is Constraint.MOMENT else []
    rule, breaks = _rule(law, centre, corners), corners
    for cells in _CELLS:
        atoms = _atoms(thinned(rule, cells, breaks), centre, target, law, law_class)
        solution = optimise(atoms, law_class, 1e-8)
        upper, alternative = _checked_alternative(atoms, law_class, solution)
        if alternative is None:
            continue
        breaks = corners + [gap + dip for dip in solution.tilt.dips]
        rule = _rule(law, centre, breaks)
        thin = np.array(atoms.offsets, dtype=float), np.array(atoms.masses, dtype=float)
        error, stray = _averages(solution, rule[0] - gap, rule[1]) - _averages(solution, *thin)
        if max(abs(error) / _SETTLED, abs(stray) / _STRAY_MASS) <= upper + _NOISE:
            break
    method = f"{_method(law_class)}, on a quadrature rule in floating point"
    if alternative is None:
        return KlInf(solution.lower, solution.lower, math.inf, False, None, method)
    margin = 2 * abs(float(error)) + _ALLOWANCE * upper
    added = [tuple(to_float(atom[side]) for atom in alternative.added) for side in (0, 1)]
    witness = Witness(None, added[0], added[1], f"1/({solution.tilt.text})")
    lower = max(solution.lower - margin, 0.0)
    return KlInf(upper if lower else 0.0, lower, upper + margin, False, witness, method)


def _rule(law: Law, centre: sympy.Expr, breaks: list[float]) -> Rule:
    values, weights = quadrature(law, centre, breaks)
    # At a tiny gap, even the rule's error in the mean would show.
    return (values - weights @ values if law.tails.order > 2 else values), weights


def _atoms(
    rule: Rule, centre: sympy.Expr, target: sympy.Expr, law: Law, law_class: LawClass
) -> Atoms:
    order = np.argsort(rule[0])
    values = [centre + sympy.Rational(value) for value in rule[0][order].tolist()]
    shares = [sympy.Rational(weight) for weight in rule[1][order].tolist()]
    if law_class.constraint is Constraint.SUPPORT:  # rounding must not carry a point over an end
        low, high = law_class.ends
        values = [max(low, min(value, high)) for value in values]
    total = sympy.Add(*shares)
    atoms = Atoms(tuple(values), tuple(share / total for share in shares), target)
    if not atoms.expect(atoms.offsets) < 0:
        raise InputError(
            f"quadrature cannot tell the target from the mean of {law.text}", "raise the target"
        )
    return atoms


def _rational(number: sympy.Expr) -> sympy.Rational:
    return number if number.is_Rational else sympy.Rational(number.evalf(40))


def _averages(solution: Solution, offsets: Floats, weights: Floats) -> Floats:
    """E log q, which is the value, and E(1 - 1/q), which is the mass left for added atoms."""
    with np.errstate(over="ignore", invalid="ignore"):
        rises = np.maximum(np.nan_to_num(solution.tilt.rise(offsets)), 2**-53 - 1)
    return np.array([weights @ np.log1p(rises), weights @ (rises / (1 + rises))])
