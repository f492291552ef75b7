"""The ranges of sums and quantifiers, which papers often leave unwritten or give by a condition."""

from collections.abc import Sequence

from theorycheck.formulas.pasted.forms import (
    INFINITY,
    Range,
    outside_brackets,
    shifted,
)
from theorycheck.formulas.pasted.tokens import CLOSERS, RELATIONS, Token
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Variable,
    number,
)
from theorycheck.latex.lookahead import LookingReader
from theorycheck.latex.notation import UNWRITTEN
from theorycheck.latex.symbols import parted, unbraced

_WHOLE_LETTERS = {*"ijklmnst", "ell"}


def _ascending(tokens: list[Token]) -> list[Token]:
    """With n >= i >= 1 turned round."""
    signs = [token for _, token in outside_brackets(tokens) if token.is_sign(*RELATIONS, ",", ":")]
    if len(signs) != 2 or not all(sign.is_sign(">", ">=") for sign in signs):
        return tokens
    high, index, low = parted(tokens, ">", ">=")
    upper, lower = (Token("sign", sign.text.replace(">", "<")) for sign in signs)
    return [*low, lower, *index, upper, *high]


class RangeReader(LookingReader):
    def _body(self, ranges: Sequence[Range]) -> Formula:
        """An index cannot stand outside its sum, so the sum takes in each term that has it."""
        node, names = self._product(), {each.index.name for each in ranges}
        while self._tokens.at("+", "-") and self._mentions(names, 0, self._length_of_term(1)):
            if not self._attempt.second_way("add brackets", is_customary=True):
                break
            node = Binary(self._tokens.pop().text, node, self._product())
        return node

    def _limits(self, sign: str) -> list[Range]:
        return self._or_else(
            lambda: super(RangeReader, self)._limits(sign), lambda: self._loose_limits(sign)
        )

    def _loose_limits(self, sign: str) -> list[Range]:
        tokens, scripts = self._tokens, dict[str, list[Token]]()
        while mark := tokens.take("_", "^"):
            scripts[mark] = self._script()
        below = scripts.get("_", [])
        if below[:1] == [Token("sign", r"\substack")]:
            below = unbraced(below[1:])
        last = self._alone(scripts["^"]) if "^" in scripts else None
        tokens.push([*below, Token("sign", "}")])
        ranges = self._loose_ranges(sign.startswith("\\"), last)
        if not ranges or not tokens.take("}"):
            raise self._no_range(sign)
        return ranges

    def _loose_ranges(
        self, is_whole: bool, last: Formula | None = None, ends: Sequence[str] = ()
    ) -> list[Range]:
        """Indices, and then a condition up to the end of the group or to one of `ends`."""
        tokens, start = self._tokens, self._tokens.saved()
        length = 0
        while not (
            tokens.peek(length).is_sign(*CLOSERS, *ends) or tokens.peek(length).kind == "end"
        ):
            length += len(tokens.group(length))
        stop, written = len(start) - length, tokens.skip(length)
        tokens.push(_ascending(written))
        start = tokens.saved()
        if found := self._range(last, is_whole):
            ranges = [found]
        else:
            ranges = self._indices_alone(is_whole, last)
            if not ranges:
                return []
            if tokens.at(r"\in") and tokens.peek(1).text == "N_bb" and len(ranges) == 1:
                tokens.skip(2)
                first = number(1 if tokens.skip(self._scripts_length()) else 0)
                ranges = [Range(ranges[0].index, first, INFINITY)]
            elif tokens.at("<", "<=") and len(ranges) == 1 and last is None:
                is_strict, end = tokens.pop().text == "<", self._sum()
                ranges = [Range(ranges[0].index, number(1), shifted(end, -1) if is_strict else end)]
            elif tokens.at("+", "-"):
                return []
            elif not tokens.at(":", ",", r"\mid") and len(tokens.saved()) > stop:
                tokens.restore(start)
        tokens.take(*({":", ",", r"\mid"} - {*ends}))
        if (left := len(tokens.saved()) - stop) > 0:
            tokens.push([Token("sign", "("), *tokens.skip(left), Token("sign", ")")])
            with self._binding_of(*(each.index for each in ranges)):
                final = ranges[-1]
                ranges[-1] = Range(final.index, final.first, final.last, self._event())
        return ranges

    def _indices_alone(self, is_whole: bool, last: Formula | None) -> list[Range]:
        tokens, ranges = self._tokens, list[Range]()
        while tokens.peek().kind == "name" and (index := self._index()):
            letter = index.name.partition("_")[0]
            if not (is_whole or letter in _WHOLE_LETTERS or self._is_subscript(index)):
                return []
            self.guess = f"the range of {index.name} is not written"
            ranges.append(Range(index, UNWRITTEN, UNWRITTEN if last is None else last))
            is_next = (
                tokens.at(",")
                and tokens.peek(1).kind == "name"
                and tokens.peek(2).is_sign(",", "}", ":", "=", r"\in")
            )
            if not is_next:
                break
            tokens.pop()
        return ranges

    def _binding(self, node: Call) -> Call:
        return node

    def _is_subscript(self, index: Variable) -> bool:
        return index.name in _WHOLE_LETTERS or super()._is_subscript(index)
