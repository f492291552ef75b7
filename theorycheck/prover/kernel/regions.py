"""A region is the set of points at which some facts are all defined and true."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from theorycheck.prover.kernel import functions
from theorycheck.prover.kernel.enclosures import (
    INFINITY,
    REALS,
    Interval,
    constant_sign,
    span,
)
from theorycheck.prover.kernel.functions import Fact
from theorycheck.prover.kernel.solver import Query
from theorycheck.prover.kernel.terms import ZERO, Term, variable
from theorycheck.prover.kernel.wording import quoted
from theorycheck.prover.kernel.work import StuckError, memoised, spend

_QUICK = 15


class Bound(NamedTuple):
    """side*(x - at) is above 0 if strict, else at least 0. So side 1 is a lower bound."""

    at: Term
    side: int
    strict: bool

    def fact(self, name: str) -> Fact:
        return Fact(self.side * (variable(name) - self.at), ">" if self.strict else ">=")


class Region:
    def __init__(self, facts: Iterable[Fact] = (), integers: frozenset[str] = frozenset()) -> None:
        self.integers = integers
        self.facts = tuple(dict.fromkeys(facts))
        self._key = frozenset(self.facts), integers
        self._shown: dict[Fact, bool] = {}
        self._bounds: dict[str, list[Bound]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Region) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __str__(self) -> str:
        whole = [f"`{name}` is whole" for name in self.integers]
        return ", ".join(sorted([*map(quoted, self.facts), *whole])) or "nothing"

    def given(self, *facts: Fact) -> Region:
        fresh = [self.tightened(fact) for fact in facts if not is_trivial(fact)]
        return _shared((*self.facts, *fresh), self.integers) if fresh else self

    def without(self, name: str) -> Region:
        """A larger region, which says nothing of one variable."""
        kept = tuple(fact for fact in self.facts if name not in fact.term.variables)
        return _shared(kept, self.integers - {name})

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(fact.term.variables for fact in self.facts))

    def is_whole(self, term: Term) -> bool:
        return (
            term.is_polynomial
            and all(atom.kind == "variable" and atom.name in self.integers for atom in term.atoms)
            and all(c.denominator == 1 for c, _ in term.monomials)
        )

    def tightened(self, fact: Fact) -> Fact:
        """The same fact, using that a whole number above 0 is at least 1."""
        term, operator = fact
        if operator not in (">", ">=") or not term.variables or term.variables - self.integers:
            return fact
        if not term.is_polynomial and (side := self.sign(term.denominator)):
            term = side * term.numerator
        offset = sum((c for c, powers in term.monomials if not powers), Fraction(0))
        sizes = [c for c, powers in term.monomials if powers]
        if not (term.is_polynomial and sizes):
            return fact
        unit = Fraction(
            math.gcd(*(c.numerator for c in sizes)), math.lcm(*(c.denominator for c in sizes))
        )
        whole, edge = (term - offset) / unit, -offset / unit
        if not self.is_whole(whole):
            return fact
        return Fact(whole - (math.floor(edge) + 1 if operator == ">" else math.ceil(edge)), ">=")

    @cached_property
    def box(self) -> dict[str, Interval]:
        """Holds the region."""
        box = dict.fromkeys(sorted(self.variables), REALS)
        linear = [found for fact in self.facts for found in _linear_forms(fact)]
        for _ in range(3 if any(rest.variables for _, _, rest in linear) else 1):
            for name, slope, rest in linear:
                steepness = span(slope, box)
                if steepness.low > 0 or steepness.high < 0:
                    low, high = span(-rest, box).times(steepness.reciprocal())
                    rising = steepness.low > 0
                    found = Interval(low, INFINITY) if rising else Interval(-INFINITY, high)
                    if name in self.integers:
                        found = Interval.around(found.low.ceil(), found.high.floor())
                    box[name] = box[name].meet(found)
        return box

    @cached_property
    def is_empty(self) -> bool:
        """True only if that is certain."""
        if any(low > high for low, high in self.box.values()):
            return True
        return bool(self.facts) and Query(self.facts, self.box).is_impossible(_QUICK)

    def sign(self, term: Term) -> int | None:
        """1 or -1 if the term certainly has that strict sign."""
        for check in (self.plainly_shows, self.shows):
            for side in (1, -1):
                if check(term if side > 0 else -term, ">"):
                    return side
        return None

    def shows(self, term: Term, operator: str) -> bool:
        """A quick test. True only if the comparison holds wherever the term is defined."""
        fact = Fact(term, operator)
        if fact not in self._shown:
            self._shown[fact] = self.plainly_shows(term, operator) or (
                not self._plainly_fails(fact) and self.query(fact).is_impossible(_QUICK)
            )
        return self._shown[fact]

    def query(self, goal: Fact, rich: bool = False, whole: bool = False) -> Query:
        """Impossible only if the goal holds."""
        facts = [*self.facts, self.tightened(goal.negated())]
        return Query(facts, self.box, rich, self.integers if whole else ())

    def _plainly_fails(self, fact: Fact) -> bool:
        """Saves a call of Z3 that is all but sure to fail."""
        if not fact.term.variables and constant_sign(fact.term) is not None:
            return True
        if fact.operator == "!=":
            return False
        atom = functions.lone_atom(fact.term) or functions.lone_atom(-fact.term)
        unconstrained = atom and atom.kind == "variable" and atom.name not in self.variables
        return bool(unconstrained) or self.plainly_shows(-fact.term, ">")

    def plainly_shows(self, term: Term, operator: str) -> bool:
        """As `shows`, from intervals and the facts as they stand."""
        spend(0.03)
        if not term.variables:
            return constant_sign(term) in SIGNS[operator]
        return self._signs(term) <= SIGNS[operator]

    def _signs(self, term: Term) -> set[int]:
        """All the signs that the term may take."""
        scale, factors = term.factors
        possible = {(scale > 0) - (scale < 0)}
        for factor, power in factors:
            own = self._unfactored_signs(factor) - ({0} if power < 0 else set())
            possible = {a * b ** abs(power) for a in possible for b in own}
        if len(possible) > 1 and len(factors) > 1:
            possible &= self._unfactored_signs(term)
        return possible

    def _unfactored_signs(self, term: Term) -> set[int]:
        low, high = span(term, self.box)
        tests = ((-1, low >= 0), (0, low > 0 or high < 0), (1, high <= 0))
        possible = {sign for sign, excluded in tests if not excluded}
        if (atom := functions.lone_atom(term)) and atom.kind == "exp":
            return {1}
        if atom and atom.kind == "root" and 0 in possible:
            return possible & self._signs(atom.argument)
        for known, operator in self.facts:
            if len(possible) > 1 and known.atoms == term.atoms and known.size == term.size:
                ratio = (term / known).rational
                if ratio:
                    possible &= {sign if ratio > 0 else -sign for sign in SIGNS[operator]}
        return possible

    def bounds(self, name: str) -> list[Bound]:
        """Bounds on a variable, free of it, that are defined and true throughout the region."""
        if name not in self._bounds:
            found = []
            for term, operator in self.facts:
                if name in term.variables and operator != "!=":
                    for side in (term, -term) if operator == "==" else (term,):
                        try:
                            found += self._solved(side, operator == ">", name)
                        except StuckError:
                            continue
            self._bounds[name] = list(dict.fromkeys(found))
        return self._bounds[name]

    def fixed_at(self, name: str) -> list[Term]:
        """The values that bound the variable both from below and from above."""
        bounds = self.bounds(name)
        return [a.at for a in bounds for b in bounds if a.at == b.at and a.side > b.side]

    def _solved(self, term: Term, strict: bool, name: str) -> list[Bound]:
        """What follows for a variable from term > 0, or from term >= 0."""
        if not term.is_polynomial:
            side = self.sign(term.denominator)
            return self._solved(side * term.numerator, strict, name) if side else []
        moving = [atom for atom in term.atoms if name in atom.variables]
        if len(moving) != 1:
            return []
        atom, parts = moving[0], term.coefficients(moving[0])
        power = max(parts)
        if set(parts) - {0, power} or not (side := self.sign(parts[power])):
            return []
        edge = -parts.get(0, ZERO) / parts[power]
        if power > 1:
            if not self.shows(edge, ">="):
                return []
            edge = functions.root(edge, power, self)
            if power % 2 == 0 and not self.shows(atom.term, ">="):
                if side > 0:
                    return []
                inside = (edge - atom.term, edge + atom.term)
                return [bound for gap in inside for bound in self._solved(gap, strict, name)]
        if atom.kind == "variable":
            return [Bound(edge, side, strict)]
        if atom.kind == "log":
            edge = functions.exp(edge)
        elif atom.kind == "exp" and self.shows(edge, ">"):
            edge = atom.order * functions.log(edge, self)
        elif atom.kind == "root" and self.shows(edge, ">="):
            edge = edge**atom.order
        else:
            return []
        return self._solved(side * (atom.argument - edge), strict, name)


@memoised
def _shared(facts: tuple[Fact, ...], integers: frozenset[str]) -> Region:
    """Equal regions share what has been shown of them."""
    return Region(facts, integers)


SIGNS = {">": {1}, ">=": {0, 1}, "==": {0}, "!=": {-1, 1}}


def is_trivial(fact: Fact) -> bool:
    return not fact.term.variables and constant_sign(fact.term) in SIGNS[fact.operator]


def _linear_forms(fact: Fact) -> Iterator[tuple[str, Term, Term]]:
    """Each way to read the fact as slope*x + rest >= 0."""
    if fact.operator == "!=" or not fact.term.is_polynomial:
        return
    for term in (fact.term, -fact.term) if fact.operator == "==" else (fact.term,):
        for atom in term.atoms:
            if atom.kind == "variable" and max(parts := term.coefficients(atom)) == 1:
                yield atom.name, parts[1], parts.get(0, ZERO)
