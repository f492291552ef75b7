"""Means of polynomials in independent random variables, and in their averages over samples.

All averages of one size are over one sample: its rows are independent, and each holds one copy of
every variable.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import sympy

from theorycheck.core.errors import InputError

_Powers = tuple[int, ...]


@dataclass(frozen=True)
class _Average:
    term: sympy.Expr
    count: sympy.Expr


class RandomPolynomials:
    def __init__(self) -> None:
        self._moments: dict[sympy.Dummy, Callable[[int], sympy.Expr]] = {}
        self._averages: dict[sympy.Dummy, _Average] = {}
        self._sources: dict[sympy.Dummy, frozenset[sympy.Dummy]] = {}
        """The variables that each random symbol is made from."""
        self._of_sums = cache(self._moment_of_sums)
        self._cumulant = cache(self._joint_cumulant)
        self.mean = cache(self._mean)

    def variable(
        self, moment: Callable[[int], sympy.Expr], made_from: Iterable[sympy.Expr] = ()
    ) -> sympy.Dummy:
        """A new variable, which is independent of all but those that it is made from."""
        symbol = sympy.Dummy(real=True)
        self._moments[symbol] = cache(moment)
        self._sources[symbol] = self._sources_of(made_from) | {symbol}
        return symbol

    def sealed(self, polynomial: sympy.Expr) -> sympy.Expr:
        """The same law, with any sample in it kept apart from those of later averages."""
        return self.variable(lambda order: self.mean(polynomial**order))

    def average(self, term: sympy.Expr, count: sympy.Expr) -> sympy.Expr:
        """An average of the same size within the term is over the same sample, as in a variance."""
        count = sympy.expand(count)
        present = self._present(term)
        inner = [s for s in present if s in self._averages and self._averages[s].count == count]
        if not inner:
            return self._averaged(term, count)
        in_a_row = self._sources_of(symbol for symbol in present if symbol not in inner)
        if not all(self._sources[symbol] & in_a_row for symbol in inner):
            raise InputError(
                "an average within another of the same size may be over its sample, or a new one",
                fix="move it out of the other, or give it a name under laws",
            )
        return sympy.Add(
            *(
                sympy.prod(map(sympy.Pow, inner, powers)) * self._averaged(factor, count)
                for powers, factor in sympy.Poly(term, *inner).terms()
            )
        )

    def _averaged(self, term: sympy.Expr, count: sympy.Expr) -> sympy.Expr:
        if not self._present(term):
            return term
        average = _Average(sympy.expand(term), count)
        if known := next((s for s, other in self._averages.items() if other == average), None):
            return known
        symbol = sympy.Dummy(real=True)
        self._averages[symbol], self._sources[symbol] = average, self._sources_of([term])
        return symbol

    def _present(self, polynomial: sympy.Expr) -> list[sympy.Dummy]:
        symbols = polynomial.free_symbols
        return [symbol for symbol in self._sources if symbol in symbols]

    def _sources_of(self, polynomials: Iterable[sympy.Expr]) -> frozenset[sympy.Dummy]:
        return frozenset().union(*(self._sources[s] for p in polynomials for s in self._present(p)))

    def _mean(self, polynomial: sympy.Expr) -> sympy.Expr:
        if not (present := self._present(polynomial)):
            return polynomial
        terms = (
            factor
            * self._mean_of_product({s: k for s, k in zip(present, powers, strict=True) if k})
            for powers, factor in sympy.Poly(polynomial, *present).terms()
        )
        return sympy.expand(sympy.Add(*terms))

    def _mean_of_product(self, powers: dict[sympy.Dummy, int]) -> sympy.Expr:
        samples = defaultdict[sympy.Expr, list[sympy.Dummy]](list)
        for symbol in (symbol for symbol in powers if symbol in self._averages):
            samples[self._averages[symbol].count].append(symbol)
        singles = [symbol for symbol in powers if symbol in self._moments]
        groups = [*([symbol] for symbol in singles), *samples.values()]
        if any(a & b for a, b in combinations(map(self._sources_of, groups), 2)):
            raise InputError(
                "a variable stands in an average or a mixture, and also outside it or in an "
                "average of another size, so the draws may be shared or independent",
                fix="give each independent copy a name of its own under laws",
            )
        factors = [self._moments[symbol](powers[symbol]) for symbol in singles]
        for count, symbols in samples.items():
            terms = tuple(self._averages[symbol].term for symbol in symbols)
            orders = tuple(powers[symbol] for symbol in symbols)
            factors.append(self._of_sums(terms, orders, count) / count ** sum(orders))
        return sympy.Mul(*factors)

    def _moment_of_sums(
        self, terms: tuple[sympy.Expr, ...], orders: _Powers, count: sympy.Expr
    ) -> sympy.Expr:
        """A joint moment of sums over `count` rows, whose cumulants are `count` times a row's."""
        if not any(orders):
            return sympy.S.One
        parts = (
            ways * count * self._cumulant(terms, block) * self._of_sums(terms, rest, count)
            for ways, block, rest in _splits(orders)
        )
        return sympy.expand(sympy.Add(*parts))

    def _joint_cumulant(self, terms: tuple[sympy.Expr, ...], orders: _Powers) -> sympy.Expr:
        def moment(powers: _Powers) -> sympy.Expr:
            return self.mean(sympy.prod(map(sympy.Pow, terms, powers)))

        lower = (
            ways * self._cumulant(terms, block) * moment(rest)
            for ways, block, rest in _splits(orders)
            if any(rest)
        )
        return sympy.expand(moment(orders) - sympy.Add(*lower))


def _splits(orders: _Powers) -> Iterable[tuple[int, _Powers, _Powers]]:
    """The ways to choose, from a product of powers, the factors that go with its first."""
    first = next(place for place, order in enumerate(orders) if order)
    others = [order - (place == first) for place, order in enumerate(orders)]
    for rest in product(*(range(order + 1) for order in others)):
        block = tuple(order - left for order, left in zip(orders, rest, strict=True))
        yield math.prod(map(math.comb, others, rest)), block, rest
