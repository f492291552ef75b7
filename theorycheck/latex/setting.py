"""The facts at one step, by symbol, and its definitions written out."""

from collections.abc import Collection, Iterable, Sequence
from typing import cast

from theorycheck.formulas.logic import (
    call,
    is_call,
)
from theorycheck.formulas.tree import (
    BINDERS,
    Call,
    Formula,
    Variable,
    children,
    fresh_name,
    map_children,
    substitute,
    variables,
)
from theorycheck.latex.facts import Fact, Kind
from theorycheck.latex.notation import (
    is_box,
    symbol_of,
    symbols_of,
)

_MOST_NODES = 3_000


class TooLargeError(Exception):
    """The definitions unfold to more than a prover could take."""


class Setting:
    def __init__(self, facts: Sequence[Fact], indices: Collection[str]) -> None:
        self.facts, self.indices = facts, frozenset(indices)
        self._about: dict[tuple[Kind, str], list[Fact]] = {}
        for fact in facts:
            for symbol in fact.subjects:
                self._about.setdefault((fact.kind, symbol), []).append(fact)
        self.definitions = {min(f.subjects): f for f in facts if f.kind == Kind.DEFINED}
        self._reach: dict[str, frozenset[str]] = {}

    def about(self, symbol: str, kind: Kind) -> list[Fact]:
        return self._about.get((kind, symbol), [])

    def reach(self, symbols: Iterable[str]) -> frozenset[str]:
        """With all that their definitions rest on."""
        return frozenset().union(*map(self._reach_of, symbols))

    def _reach_of(self, symbol: str) -> frozenset[str]:
        if symbol not in self._reach:
            self._reach[symbol] = frozenset({symbol})
            if definition := self.definitions.get(symbol):
                self._reach[symbol] |= self.reach(definition.symbols)
        return self._reach[symbol]

    def unfolded(self, statement: Call, kept: Collection[str], used: list[Fact]) -> Call:
        """With each definition written out, but those of the `kept` symbols."""
        budget = iter(range(_MOST_NODES))

        def unfold(node: Formula, bound: frozenset[str], within: frozenset[str]) -> Formula:
            if next(budget, None) is None:
                raise TooLargeError
            if is_call(node, *BINDERS):
                body, index, *ends = node.arguments
                names = variables(index)
                if names & self.reach(symbols_of(body) - names):
                    # A definition has this letter free, and the sum must not capture it.
                    fresh = Variable(fresh_name(min(names), variables(body) | bound))
                    body, index = substitute(body, {min(names): fresh}), fresh
                ends = [unfold(end, bound, within) for end in ends]
                return call(node.name, unfold(body, bound | variables(index), within), index, *ends)
            if is_box(node):
                return node
            node = map_children(node, lambda child: unfold(child, bound, within))
            symbol = symbol_of(node) or ""
            if not (fact := self.definitions.get(symbol)) or symbol in (*kept, *bound, *within):
                return node
            used.append(fact)
            body = unfold(
                fact.statement.arguments[1], frozenset(fact.parameters), within | {symbol}
            )
            return substitute(body, dict(zip(fact.parameters, children(node), strict=True)))

        return cast(Call, unfold(statement, frozenset(), frozenset()))
