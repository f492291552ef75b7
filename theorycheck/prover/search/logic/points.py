"""Points at which a statement about reals seems to hold. The kernel rechecks them exactly."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import reduce

import numpy as np
import z3

from theorycheck.formulas.floats import Floats, to_floats
from theorycheck.formulas.logic import (
    FALSE,
    QUANTIFIERS,
    all_of,
    call,
    conjuncts,
    is_call,
    parts_of,
)
from theorycheck.formulas.tree import (
    BINDERS,
    COMPARISONS,
    Call,
    Formula,
    Variable,
    map_children,
    number,
    substitute,
    variables,
    walk,
)
from theorycheck.prover.kernel.logic.encoding import refutation
from theorycheck.prover.kernel.logic.keys import digest
from theorycheck.prover.kernel.logic.meaning import as_call, index_of, is_over_reals, rational
from theorycheck.prover.kernel.solver import solved
from theorycheck.prover.kernel.work import spend
from theorycheck.prover.search.logic.shapes import ground, is_algebraic, size, solved_for

Point = dict[str, Formula]
_PLAIN = np.array([1, 0, 2, -1, 0.5, 4, 3, -2, 0.25, -0.5, 10, 0.125])
_PROBES = (0, 1, -1, 0.3, -0.3, 2.5, -2.5, 10, -10, 0.01, -0.01)
_SAMPLES, _GENERATIONS, _KEPT = 600, 10, 30
_ROUNDING, _MOST_EQUATIONS = 1e-9, 12


def points(claim: Call, seed: int, thorough: bool) -> Iterator[Point]:
    """The plainest first."""
    if any(
        is_call(x, *BINDERS) and not (x.name in QUANTIFIERS and is_over_reals(x))
        for x in walk(claim)
    ):
        yield dict.fromkeys(variables(claim), number(Fraction(_PLAIN[seed % len(_PLAIN)])))
        return
    yield from _solving(claim, ("==",), seed, thorough)
    if thorough and any(is_call(x, "indicator") for x in walk(claim)):
        # A chance is flat, and gives sampling no slope. It is largest where hypotheses are tight.
        yield from _solving(claim, ("==", "<=", ">="), seed, False)
    events = [x.arguments[0] for x in ground(claim) if is_call(x, "indicator")]
    if all(map(is_algebraic, (claim, *events))) and not any(
        is_call(x, *QUANTIFIERS) for x in walk(claim)
    ):
        yield from _from_solver(claim, 40 if thorough else 10)


def _solving(claim: Call, signs: tuple[str, ...], seed: int, thorough: bool) -> Iterator[Point]:
    """Sampling seldom meets an equation, so comparisons with these signs are solved first."""
    fixed, dice = list[tuple[str, Formula]](), np.random.default_rng(seed)
    while len(fixed) <= _MOST_EQUATIONS:
        parts = conjuncts(claim)
        equations = (
            (part, equation)
            for sign in signs
            for part in parts
            if (equation := _as_equation(part, sign, dice))
        )
        solutions = ((part, found) for part, x in equations for found in _solutions(x, dice))
        if (first := next(solutions, None)) is None:
            break
        solved_part, found = first
        fixed.append(found)
        claim = all_of(
            as_call(substitute(part, dict([found]))) for part in parts if part != solved_part
        )
    for point in _sampled(claim, np.random.default_rng(seed), thorough):
        for name, value in reversed(fixed):
            point[name] = substitute(value, dict.fromkeys(variables(value), number(1)) | point)
            point |= {other: number(1) for other in variables(value) - point.keys()}
            point[name] = point[name] if (exact := rational(point[name])) is None else number(exact)
        yield point


def _as_equation(claim: Call, sign: str, dice: np.random.Generator) -> Call | None:
    """Of a choice between equations, one is drawn. A bound by a number is left as it is."""
    if claim.name == "or" and all(part.name == "==" for part in parts_of(claim)):
        claim = parts_of(claim)[dice.integers(len(claim.arguments))]
    is_wanted = claim.name == sign and (sign == "==" or all(map(variables, claim.arguments)))
    return call("==", *claim.arguments) if is_wanted else None


def _solutions(claim: Call, dice: np.random.Generator) -> Iterator[tuple[str, Formula]]:
    names = sorted(variables(claim), key=lambda name: (Variable(name) not in claim.arguments, name))
    for name in names:
        value = solved_for(claim, Variable(name))
        if value is not None and name not in variables(value):
            yield name, value
    if len(names) == 1:
        with np.errstate(all="ignore"):
            roots = _PLAIN[_miss(claim, {names[0]: _PLAIN}) == 0]
        yield from ((names[0], number(Fraction(root))) for root in dice.permutation(roots))


def _value(node: Formula, at: Mapping[str, Floats]) -> Floats:
    events: dict[str, Floats] = {}

    def plain(part: Formula) -> Formula:
        if not is_call(part, "indicator"):
            return map_children(part, plain)
        events[name := f"event {len(events)}"] = 1.0 * (_miss(as_call(part.arguments[0]), at) == 0)
        return Variable(name)

    tree = plain(node)
    return to_floats(tree, {**at, **events})


def _miss(claim: Call, at: Mapping[str, Floats]) -> Floats:
    """How far it is from holding: 0 where it does, and at most about 1 for a comparison."""
    if claim.name in COMPARISONS:
        left, right = (_value(side, at) for side in claim.arguments)
        gap = (left - right) / (abs(left) + abs(right) + 1e-6) * (-1 if "<" in claim.name else 1)
        short = {"==": abs(gap) - _ROUNDING, "!=": _ROUNDING - abs(gap)}.get(
            claim.name, -gap + (-_ROUNDING if "=" in claim.name else _ROUNDING)
        )
        return np.asarray(np.nan_to_num(np.maximum(short, 0), nan=2))
    if claim.name == "defined":
        return 1.0 * ~np.isfinite(_value(claim.arguments[0], at))
    if claim.name in QUANTIFIERS:
        body, name = as_call(claim.arguments[0]), index_of(claim)
        misses = [_miss(body, {**at, name: np.asarray(x, dtype=float)}) for x in _PROBES]
        # An overflow says nothing.
        misses = [np.where(miss == 2, claim.name == "exists", miss) for miss in misses]
    else:
        misses = [_miss(part, at) for part in parts_of(claim)]
    if claim.name == "implies":
        return np.where(misses[0] == 0, misses[1], 0)
    return reduce(np.add if claim.name in ("and", "forall") else np.minimum, misses)


def _sampled(claim: Call, dice: np.random.Generator, thorough: bool) -> Iterator[Point]:
    names = sorted(variables(claim))
    shape = (len(names), _SAMPLES)
    reach = dice.integers(2, len(_PLAIN) + 1, _SAMPLES)
    reach.sort()
    rows = _PLAIN[dice.integers(0, reach, shape)]
    rows[:, 1::3] = abs(rows[:, 1::3])
    depth = sum(is_call(x, *QUANTIFIERS) for x in walk(claim))
    for generation in range(_GENERATIONS if thorough and names else 2):
        spend(0.5 + size(claim) * (1 + 3 * depth) / 60)
        with np.errstate(all="ignore"):
            misses = np.broadcast_to(_miss(claim, dict(zip(names, rows, strict=True))), _SAMPLES)
        if hits := [*np.flatnonzero(misses == 0)[: 3 if names else 1]]:
            for hit in hits:
                yield {
                    name: number(Fraction(f"{x:.{2 + generation}g}" if generation else x))
                    for name, x in zip(names, rows[:, hit], strict=True)
                }
            return
        parents = rows[:, dice.choice(np.argsort(misses, kind="stable")[:_KEPT], _SAMPLES)]
        scale = 10 ** dice.uniform(-2, 0.5, _SAMPLES) * (dice.random(shape) < 0.6)
        rows = parents * np.exp(scale * dice.normal(size=shape)) + 0.1 * scale * dice.normal(
            size=shape
        ) * (dice.random(shape) < 0.3)
        unit = 10 ** (np.floor(np.log10(abs(rows) + 1e-30)) - generation - 2)
        rows = np.round(rows / unit) * unit


def _from_solver(claim: Call, effort: int) -> Iterator[Point]:
    text = refutation([claim], FALSE, frozenset(), frozenset(), "glance")
    answer, solver, work = solved(text, True, effort, 0)
    spend(3 + work)
    if answer == z3.sat:
        found = {entry.name(): solver.model()[entry] for entry in solver.model().decls()}
        values = {name: found.get(digest(repr(Variable(name)))) for name in variables(claim)}
        if not any(map(z3.is_algebraic_value, values.values())):
            yield {
                name: number(Fraction(0 if x is None else x.as_string()))
                for name, x in values.items()
            }
