"""Z3 on a relaxation: each atom becomes a real unknown, with facts that are true of it.

No division or root reaches Z3, so its conventions for x/0 play no part.
"""

import time
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from typing import Any

import z3
from flint import arb, ctx

from theorycheck.formulas.functions import FUNCTIONS
from theorycheck.prover.kernel.enclosures import Box, exact, span
from theorycheck.prover.kernel.functions import Fact, finite_limit, stated
from theorycheck.prover.kernel.terms import PI, Atom, Term, is_generic
from theorycheck.prover.kernel.watchdog import interrupted
from theorycheck.prover.kernel.work import Meter, memoised, spend

_STEPS_PER_UNIT = 1500
_HIGHEST_DEGREE = 120


class Query:
    """Can these facts hold together? `rich` adds tangent bounds and monotonicity."""

    def __init__(
        self, facts: Sequence[Fact], box: Box, rich: bool = False, integers: Collection[str] = ()
    ) -> None:
        atoms = {atom for fact in facts for atom in fact.term.all_atoms}
        atoms |= {Atom("sin", atom.argument) for atom in atoms if atom.kind == "cos"}
        if any(atom.kind == "sin" for atom in atoms):
            atoms.add(PI.atoms[0])
        atoms |= {deep for a in atoms for gap in _room(a) for deep in gap.all_atoms}
        self._names: dict[Atom, str] = {}
        self._integers = integers
        self._lines: list[str] = []
        ordered = sorted(atoms, key=lambda atom: (atom.depth, atom.key))
        for atom in ordered:
            self._name(atom)
        claims = [self._holds(*fact) for fact in facts]
        for atom in ordered:
            claims += self._defining(atom)
            if atom.kind != "variable" and (atom.kind != "root" or rich):
                claims += self._range(atom, box, 100 if rich else 24)
            if rich and atom.depth and atom.variables:
                claims += self._tangents(atom)
        if rich:
            claims += [claim for pair in combinations(ordered, 2) for claim in self._powers(*pair)]
            claims += [claim for pair in combinations(ordered, 2) for claim in self._order(*pair)]
        self._lines += [f"(assert {claim})" for claim in claims]

    def is_impossible(self, effort: float, seed: int = 0) -> bool:
        text = "\n".join(self._lines)
        spend(0.7 + len(text) / 2000)
        is_unsatisfiable, work = _verdict(text, bool(self._integers), effort, seed)
        spend(work)
        return is_unsatisfiable

    def solution(self, effort: float) -> dict[str, Any] | None:
        """Z3's values of the variables in the relaxation, if it finds any. They prove nothing."""
        answer, solver, work = solved("\n".join(self._lines), bool(self._integers), effort, 0)
        spend(1 + work)
        if answer != z3.sat:
            return None
        found = {entry.name(): solver.model()[entry] for entry in solver.model().decls()}
        return {a.name: found.get(name) for a, name in self._names.items() if a.kind == "variable"}

    def _name(self, atom: Atom) -> str:
        if atom not in self._names:
            name = self._names[atom] = f"a{len(self._names)}"
            whole = atom.kind == "variable" and atom.name in self._integers
            self._lines.append(f"(declare-const {name} {'Int' if whole else 'Real'})")
        return self._names[atom]

    def _polynomial(self, term: Term) -> str:
        """Of the numerator."""
        parts = []
        for c, powers in term.monomials:
            if sum(power for _, power in powers) > _HIGHEST_DEGREE:
                return "too-large"
            names = [self._name(atom) for atom, power in powers for _ in range(power)]
            parts.append(f"(* {_number(c)} {' '.join(names) or '1.0'})")
        return f"(+ 0.0 {' '.join(parts) or '0.0'})"

    def _holds(self, term: Term, operator: str) -> str:
        sign = {"==": "=", "!=": "distinct"}.get(operator, operator)
        top = self._polynomial(term)
        if term.is_polynomial:
            return f"({sign} {top} 0.0)"
        bottom = self._polynomial(term.denominator)
        above, below = (
            f"(> {bottom} 0.0) ({sign} {top} 0.0)",
            f"(< {bottom} 0.0) ({sign} 0.0 {top})",
        )
        return f"(or (and {above}) (and {below}))"

    def _same_sign(self, a: Term, b: Term) -> Iterator[str]:
        yield f"(= {self._holds(a, '>')} {self._holds(b, '>')})"
        yield f"(= {self._holds(-a, '>')} {self._holds(-b, '>')})"

    def _defining(self, atom: Atom) -> Iterator[str]:
        if not atom.depth:
            return
        u, y, name = atom.argument, atom.term, self._name(atom)
        bottom = self._polynomial(u.denominator)
        if not u.is_polynomial:
            yield f"(distinct {bottom} 0.0)"
        match atom.kind:
            case "root":
                yield f"(>= {name} 0.0)"
                yield f"(= (* {' '.join([name] * atom.order)} {bottom}) {self._polynomial(u)})"
            case "exp":
                yield f"(> {name} 0.0)"
                yield from self._same_sign(u, y - 1)
            case "log":
                yield self._holds(u, ">")
                yield from self._same_sign(u - 1, y)
            case "lambert_w":
                yield from self._same_sign(u, y)
            case kind if is_generic(kind):
                for argument, value in islice(FUNCTIONS[kind].values.items(), 1):
                    yield from self._same_sign(u - stated(argument), y - stated(value))
                yield from (self._holds(gap, ">") for gap in _room(atom))
            case "cos":
                sine = self._name(Atom("sin", u))
                yield f"(= (+ (* {name} {name}) (* {sine} {sine})) 1.0)"
                for near in (u, u - 2 * PI):
                    inside = self._holds(PI * PI / 4 - near * near, ">")
                    yield f"(=> {inside} (> {name} 0.0))"
            case "sin":
                yield f"(=> {self._holds(u * (PI - u), '>')} (> {name} 0.0))"
                yield f"(=> {self._holds(-u * (PI + u), '>')} (< {name} 0.0))"

    def _range(self, atom: Atom, box: Box, bits: int) -> Iterator[str]:
        low, high = span(atom.term, box)
        for end, sign in ((low, ">="), (high, "<=")):
            with ctx.workprec(bits):
                rounded = end.lower() if sign == ">=" else end.upper()
            if rounded.is_zero() or arb(2) ** -200 < abs(rounded) < arb(2) ** 200:
                yield f"({sign} {self._name(atom)} {_number(exact(rounded))})"

    def _tangents(self, atom: Atom) -> Iterator[str]:
        u, y = atom.argument, atom.term
        if atom.kind == "sin":
            yield f"(=> {self._holds(u * (PI * PI - u * u), '==')} {self._holds(y, '==')})"
        match atom.kind:
            case "exp":
                u = u / atom.order
                gaps, touching = [y - 1 - u, 1 - y * (1 - u)], u
            case "log":
                gaps, touching = [u - 1 - y, y * u - u + 1], u - 1
            case "sin" | "atan":
                gaps, touching = [u * u - y * y], u
            case "cos":
                gaps, touching = [y - 1 + u * u / 2], u
            case _:
                return
        for gap in gaps:
            yield f"(or {self._holds(gap, '>')} {self._holds(touching, '==')})"
            yield self._holds(gap, ">=")

    def _powers(self, a: Atom, b: Atom) -> Iterator[str]:
        """Two facts may hold exp(u) and exp(u/2), which one term never does."""
        if a.kind == b.kind == "exp" and a.argument == b.argument and max(a.order, b.order) <= 12:
            left, right = (" ".join([self._name(atom)] * atom.order) for atom in (a, b))
            yield f"(= (* 1.0 {left}) (* 1.0 {right}))"

    def _order(self, a: Atom, b: Atom) -> Iterator[str]:
        rises = a.kind in ("exp", "log", "lambert_w") or is_generic(a.kind)
        if a.kind == b.kind and rises and a.variables | b.variables:
            yield from self._same_sign(a.argument / a.order - b.argument / b.order, a.term - b.term)


def _room(atom: Atom) -> list[Term]:
    """How far a generic atom is from each of its finite limits, which it never reaches."""
    limits = ((side, finite_limit(atom.kind, side)) for side in (-1, 1) if is_generic(atom.kind))
    return [side * (limit - atom.term) for side, limit in limits if limit is not None]


@memoised
def _verdict(text: str, whole: bool, effort: float, seed: int) -> tuple[bool, float]:
    answer, _, work = solved(text, whole, effort, seed)
    return answer == z3.unsat, work


def solved(text: str, whole: bool, effort: float, seed: int) -> tuple[Any, Any, float]:
    """The answer, the solver and the work done."""
    if "too-large" in text:
        return z3.unknown, None, 0
    # What a context has seen changes how far Z3 gets, and a replay must get just as far.
    context = z3.Context()
    if whole:
        solver = z3.SimpleSolver(ctx=context)
    else:
        solver = z3.With("qfnra-nlsat", ctx=context, seed=seed, shuffle_vars=seed > 0).solver()
    return run(solver, text, effort)


def run(
    solver: Any, text: str, effort: float, assumptions: Sequence[Any] = ()
) -> tuple[Any, Any, float]:
    solver.set(rlimit=int(effort * _STEPS_PER_UNIT))
    # Z3 does not count all its work. Processor time backs the count up, whatever the load.
    seconds = 1 + effort / 70
    deadline = time.process_time() + seconds
    try:
        with interrupted(solver.ctx, deadline):
            solver.from_string(text)
            answer = solver.check(*assumptions)
    except z3.Z3Exception:
        answer = z3.unknown
    if answer == z3.unknown and time.process_time() > deadline:
        Meter.clock_struck = True
        return answer, solver, 200 * seconds
    return answer, solver, effort if answer == z3.unknown else 0.5


def _number(value: Fraction) -> str:
    if max(abs(value.numerator), value.denominator).bit_length() > 14_000:
        return "too-large"
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"
