"""How far a term reaches, and a second way to read it where the first fails."""

from collections.abc import Callable
from typing import TypeVar

from theorycheck.core.errors import InputError
from theorycheck.formulas.pasted.forms import (
    AND,
    OR,
)
from theorycheck.formulas.pasted.tokens import CLOSERS, RELATIONS, Token
from theorycheck.formulas.tree import (
    Call,
)
from theorycheck.latex.notation import box
from theorycheck.latex.symbols import SymbolReader
from theorycheck.latex.tokens import EXTREMES

_T = TypeVar("_T")


class LookingReader(SymbolReader):
    guess = ""
    """What was supplied that the text does not say."""
    _in_event = False

    def _or_else(self, read: Callable[[], _T], instead: Callable[[], _T]) -> _T:
        saved, state = self._tokens.saved(), (self._depth, self._in_event)
        try:
            return read()
        except InputError:
            self._tokens.restore(saved)
            self._depth, self._in_event = state
            return instead()

    def _boxed(self, kind: str, length: int, *before: Token) -> Call:
        return box(kind, [*before, *self._tokens.skip(length)])

    def _length_of_term(self, start: int = 0) -> int:
        """Up to the next sign that ends a product."""
        tokens, end = self._tokens, start
        while (token := tokens.peek(end)).kind != "end":
            is_sign = (
                token.is_sign("+", "-")
                and end > start
                and not tokens.peek(end - 1).is_sign("^", "_", "*")
            )
            if is_sign or token.is_sign(*CLOSERS, *RELATIONS, *AND, *OR, ",", ":", r"\mid"):
                break
            end += len(tokens.group(end))
        return end

    def _length_with(self, names: set[str], start: int) -> int:
        """Of a term, and of those added to it in which one of the names stands."""
        end = self._length_of_term(start)
        while self._tokens.peek(end).is_sign("+", "-"):
            further = self._length_of_term(end + 1)
            if not self._mentions(names, end, further):
                break
            end = further
        return end

    def _mentions(self, names: set[str], start: int, end: int) -> bool:
        """Before any operator that binds them anew."""
        for place in range(start, end):
            token = self._tokens.peek(place)
            is_large = token.is_sign(r"\sum", r"\prod") or token.text in ("max", "min", *EXTREMES)
            is_binder = is_large and self._tokens.peek(place + 1).is_sign("_")
            if is_binder and names & {t.text for t in self._tokens.group(place + 2)[:4]}:
                return False
            if token.kind == "name" and token.text in names:
                return True
        return False

    def _scripts_length(self, start: int = 0) -> int:
        length = start
        while self._tokens.peek(length).is_sign("_", "^", "'"):
            length += (
                1
                if self._tokens.peek(length).text == "'"
                else 1 + len(self._tokens.group(length + 1))
            )
        return length - start
