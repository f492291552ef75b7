"""A long sum becomes a new variable, with bounds that are proved by induction.

If f(t) <= G(t) - G(t - 1) for all whole t from a to b, then the sum of f is at most
G(b) - G(a - 1). With G an antiderivative this is comparison with an integral; with G the claimed
bound it is plain induction. The first few terms are added up as they stand.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Protocol

from flint import arb, fmpq
from msgspec import Struct

from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Call, Formula, Variable, fresh_name, substitute, variables
from theorycheck.prover.kernel import functions
from theorycheck.prover.kernel.asymptotics import limit_at
from theorycheck.prover.kernel.enclosures import exact, value
from theorycheck.prover.kernel.functions import Fact
from theorycheck.prover.kernel.lowering import Lowering, SplitError, Value, index_of
from theorycheck.prover.kernel.proofs import Goal, Proof, replay
from theorycheck.prover.kernel.regions import Region
from theorycheck.prover.kernel.statements import Step
from theorycheck.prover.kernel.terms import PI, ZERO, Term, total, variable
from theorycheck.prover.kernel.wording import formula_of, quoted
from theorycheck.prover.kernel.work import StuckError, need

Pieces = list[tuple[Region, Term]]
EULER = "Euler's values of zeta(2k)"
_LONGEST_HEAD = 100


@dataclass(frozen=True)
class Tail:
    """The terms of a long sum from `first` to `last`."""

    call: Call
    region: Region
    index: str
    pieces: Pieces
    """The summand, in each of its cases."""
    first: Term
    last: Value

    @cached_property
    def key(self) -> str:
        terms = ", ".join(quoted(f) for _, f in self.pieces)
        last = quoted(self.last) if isinstance(self.last, Term) else "`inf`"
        return f"{terms} for `{self.index}` from {quoted(self.first)} to {last} given {self.region}"

    def goals(self, side: int, g: Term) -> list[Goal]:
        """That each term is at most (1) or at least (-1) the step of g; then that g is defined."""
        t, integers = variable(self.index), self.region.integers | {self.index}
        line = Region(self.region.facts, integers).given(Fact(t - self.first + 1, ">="))
        # A floor inside the summand changes with the index, though it is written as a variable.
        floors = {name for part, _ in self.pieces for name in part.integers} - integers
        need(side in (1, -1) and not g.variables & floors, "it is no function of the index")
        steps = [
            Goal(Fact(side * (g - _at(g, self.index, t - 1, part) - f), ">="), part)
            for part, f in self.pieces
        ]
        return steps + [Goal(condition, line) for condition in functions.conditions(g)]

    def rise(self, g: Term) -> Value:
        """The sum of the steps of g."""
        if isinstance(self.last, Term):
            end: Value = _at(g, self.index, self.last, self.region)
        else:
            end = limit_at(g, self.index, None, -1, self.region)
        start = _at(g, self.index, self.first - 1, self.region)
        return end - start if isinstance(end, Term) else end


class Advisor(Protocol):
    """Whatever it proposes is checked."""

    head: int
    """How many first terms to add up as they stand."""

    def proof(self, goal: Goal) -> Proof | None: ...

    def bounds(self, tail: Tail) -> Iterable[tuple[int, Term]]:
        """Arguments for `Tail.goals`."""

    def sizes(self, tail: Tail) -> Iterable[Term]:
        """Functions of the index that the sum may grow like."""


class Advice(Struct, omit_defaults=True):
    """What an advisor proposed, as data. It is an advisor itself."""

    head: int = 0
    inductions: dict[str, list[tuple[int, Term]]] = {}
    growths: dict[str, list[Term]] = {}
    lemmas: dict[str, Step] = {}

    def proof(self, goal: Goal) -> Proof | None:
        step = self.lemmas.get(key_of(goal))
        return None if step is None else replay(goal, step)

    def bounds(self, tail: Tail) -> Iterable[tuple[int, Term]]:
        return self.inductions.get(tail.key, ())

    def sizes(self, tail: Tail) -> Iterable[Term]:
        return self.growths.get(tail.key, ())


def key_of(goal: Goal) -> str:
    return f"{quoted(goal.fact)} given {goal.region}"


class Sums:
    def __init__(self, advisor: Advisor) -> None:
        need(0 <= advisor.head <= _LONGEST_HEAD, "too many terms are added up as they stand")
        self.advisor, self._head = advisor, advisor.head
        self.lemmas: dict[str, list[Proof]] = {}
        self.cited: set[str] = set()

    def __call__(self, lowering: Lowering, call: Call, first: Term, last: Value) -> Value:
        if last == -math.inf:
            return ZERO
        count = last - first + 1 if isinstance(last, Term) else None
        is_plain = not (first.variables or variables(call.arguments[0]) - {index_of(call)})
        head = self._head if is_plain else min(self._head, 4)
        if is_plain and (count is None or not count.variables):
            head = min(head * head, 300)
        if count is not None and not lowering.shows(count - head, ">"):
            if lowering.shows(-count, ">="):
                return ZERO
            for known in range(1, head + 1):
                if lowering.shows(count - known, "=="):
                    return self._written_out(lowering, call, first, known)
            equal = (Fact(count - known, "==") for known in range(1, head + 1))
            raise SplitError((Fact(count - head, ">"), *equal, Fact(-count, ">=")))
        start = self._written_out(lowering, call, first, head)
        name = _name(call, lowering.values)
        tail = self.tail(lowering, call, first + head, last)
        rest, facts, sides = variable(name) - start, [], set()
        for side, bound in self._bounds(tail):
            if isinstance(bound, Term):
                facts.append(Fact(side * (bound - rest), ">="))
                sides.add(side)
            elif side * bound < 0:
                return bound
        if count is None and len(sides) < 2:
            raise StuckError(f"{quoted(call)} was not shown to converge")
        if (whole := self._zeta(tail.pieces, tail.index, tail.first)) is not None:
            gap = (whole - rest) * tail.pieces[0][1].monomials[0][0]
            facts.append(Fact(gap, "==" if count is None else ">"))
        lowering.region = lowering.region.given(*facts)
        return variable(name)

    def _written_out(self, lowering: Lowering, call: Call, first: Term, count: int) -> Term:
        terms = list(lowering.summands(call, first, count))
        if count < 5 or any(t.variables for t in terms) or not any(t.atoms for t in terms):
            return total(terms)
        near = sum((value(term, {}) for term in terms), arb(0))
        if not 1e-300 < abs(near) < 1e300:
            return total(terms)
        ends = formula_of(first), formula_of(first + count - 1)
        part = variable(_name(Call("sum", (*call.arguments[:2], *ends)), lowering.values))
        low, high = (Fraction(exact(end)) for end in (near.lower(), near.upper()))
        unit = Fraction(10) ** (len(str(low.numerator)) - len(str(low.denominator)) - 30)
        low, high = low // unit * unit, -(-high // unit) * unit
        lowering.region = lowering.region.given(Fact(part - low, ">="), Fact(high - part, ">="))
        return part

    def tail(self, lowering: Lowering, call: Call, first: Term, last: Value) -> Tail:
        """With its summand shown to be defined for every index in the range."""
        region = lowering.region
        taken = region.variables | region.integers | variables(call) | first.variables
        taken = taken.union(*(term.variables for term in lowering.values.values()))
        index = fresh_name(index_of(call), taken) if index_of(call) in taken else index_of(call)
        t = variable(index)
        inside = Region(region.facts, region.integers | {index}).given(Fact(t - first, ">="))
        ends = variables(call.arguments[3])
        # Without the last index, one proof serves every length.
        if isinstance(last, Term) and (not ends or ends & variables(call.arguments[0])):
            inside = inside.given(Fact(last - t, ">="))
        values = {**lowering.values, index_of(call): t}
        pieces = list(self._pieces(call.arguments[0], inside, values))
        return Tail(call, region, index, pieces, first, last)

    def _pieces(
        self, summand: Formula, region: Region, values: Mapping[str, Term]
    ) -> Iterator[tuple[Region, Term]]:
        def require(lowering: Lowering, condition: Fact) -> None:
            self._proof(Goal(condition, lowering.region), "a term of the sum may be undefined: it")

        lowering = Lowering(region, require, values)
        try:
            term = lowering.term(summand)
        except SplitError as split:
            for case in split.cases:
                if not (part := lowering.region.given(case)).is_empty:
                    yield from self._pieces(summand, part, values)
        except StuckError as stuck:
            raise StuckError(str(stuck)) from None
        else:
            yield lowering.region, term

    def _bounds(self, tail: Tail) -> Iterator[tuple[int, Value]]:
        """Upper (1) and lower (-1) bounds on the tail."""
        index, first = tail.index, text_of(formula_of(tail.first))
        for side, g in self.advisor.bounds(tail):
            proofs = [self._proof(goal, "a step of an induction") for goal in tail.goals(side, g)]
            lemma = (
                f"In {quoted(tail.call)}, from `{index} == {first}` on, each term is at "
                f"{'most' if side > 0 else 'least'} the step of {quoted(g)} from `{index} - 1` to "
                f"`{index}`. By induction the steps add up."
            )
            self.lemmas[lemma] = proofs
            yield side, tail.rise(g)

    def _proof(self, goal: Goal, what: str) -> Proof:
        proof = self.advisor.proof(goal)
        if proof is None or not proof.finishes(goal):
            raise StuckError(f"{what} needs {quoted(goal.fact)}")
        return proof

    def _zeta(self, pieces: Pieces, index: str, start: Term) -> Term | None:
        """The sum from `start` to infinity, if the summand is c/t^k for an even k."""
        if len(pieces) != 1 or start.rational is None or not 1 <= start.rational < 2000:
            return None
        for k in range(2, 13, 2):
            if c := (pieces[0][1] * variable(index) ** k).rational:
                self.cited.add(EULER)
                b = abs(fmpq.bernoulli(k))
                zeta = Fraction(int(b.p), 2 * int(b.q) * math.factorial(k)) * (2 * PI) ** k
                return c * (zeta - sum(Fraction(1, t**k) for t in range(1, int(start.rational))))
        return None


def _at(term: Term, index: str, place: Term, region: Region) -> Term:
    return functions.substitute(term, {index: place}, region)


def _name(call: Call, values: Mapping[str, Term]) -> str:
    """Equal names stand for equal sums."""
    try:
        # A floor is a variable named as it is written, so the index could capture part of it.
        if any(not name.isidentifier() for x in values.values() for name in x.variables):
            summand, _, first, last = call.arguments
            index = Variable(f"{index_of(call)}'")
            call = Call("sum", (substitute(summand, {index_of(call): index}), index, first, last))
        return text_of(substitute(call, {name: formula_of(x) for name, x in values.items()}))
    except ValueError:
        raise StuckError("a derivative stands inside a long sum") from None
