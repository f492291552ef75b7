"""What a paper's own usage shows of its symbols, and the trees that stand for them.

A symbol with indices or arguments is an entry of a family. What has no place in the language, such
as a supremum or a norm, is a black box: a call whose name is its text, of the letters in it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeGuard

from theorycheck.formulas.logic import is_entry, name_of
from theorycheck.formulas.pasted.forms import outside_brackets
from theorycheck.formulas.pasted.symbols import PROBABILITY
from theorycheck.formulas.pasted.tokens import Token
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import BINDERS, Call, Formula, Variable, children, map_children
from theorycheck.latex.tokens import group_at

UNWRITTEN = Variable("?")
"""The end of a range that the text leaves out."""
_BOX, _HOLE, _FEW = "?", "#", 3


def box(kind: str, tokens: Sequence[Token]) -> Call:
    """Two boxes are equal if their texts are."""
    words, letters, hidden = list[str](), list[Formula](), list[str]()
    for place, token in enumerate(tokens):
        after = tokens[place + 1] if place + 1 < len(tokens) else token
        is_stem = after.is_sign("_", "(") or (place > 1 and tokens[place - 2].kind == "accent")
        is_bare = token.kind == "name" and not token.font and not is_stem and token.text != "E"
        words.append(_HOLE if is_bare else token.text)
        letters += [Variable(token.text)] * is_bare
        if token.kind == "name":
            # It changes with an index such as t' or m_1 too, and with the s of s(1 - s).
            marks = [t.text for t in tokens[place + 1 : place + 5] if not t.is_sign("{", "}", "^")]
            is_numbered = marks[:1] == ["_"] and "".join(marks[1:2]).isdigit()
            hidden += [f"{token.text}_prime"] * (marks[:1] == ["'"])
            hidden += [f"{token.text}_{marks[1]}" for _ in range(is_numbered)]
            hidden += [token.text] * (after.is_sign("(") and token.text.islower())
    # Braces round one token change nothing.
    for place in reversed(range(len(words) - 2)):
        if words[place : place + 3 : 2] == ["{", "}"]:
            words[place : place + 3] = [words[place + 1]]
    return Call(f"{_BOX}{kind} {' '.join(words)}", (*letters, *map(Variable, hidden)))


def is_box(node: Formula) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.name.startswith(_BOX)


def kind_of(node: Call) -> str:
    return node.name.partition(" ")[0].removeprefix(_BOX)


def text_of_box(node: Call) -> str:
    letters = map(text_of, node.arguments)
    words = (next(letters, word) if word == _HOLE else word for word in node.name.split(" ")[1:])
    return "".join(
        f"{word} " if word[-1:].isalpha() and len(word) > 1 else word for word in words
    ).strip()


def symbol_of(node: Formula) -> str | None:
    """What facts about it are filed under: x, or x/2 for a family with two indices."""
    if isinstance(node, Variable):
        return node.name
    if is_entry(node):
        return f"{name_of(node)}/{len(node.arguments)}"
    return node.name if is_box(node) else None


def occurrences(
    node: Formula, binders: tuple[Call, ...] = ()
) -> Iterator[tuple[Formula, tuple[Call, ...]]]:
    """Each free symbol, with the sums and quantifiers that it stands in, outermost first."""
    if isinstance(node, Call) and node.name in BINDERS:
        yield from occurrences(node.arguments[0], (*binders, node))
        parts = node.arguments[2:]
    else:
        is_bound = any(node == binder.arguments[1] for binder in binders)
        if symbol_of(node) and not is_bound:
            yield node, binders
        parts = children(node)
    for part in parts:
        yield from occurrences(part, binders)


def symbols_of(*nodes: Formula) -> frozenset[str]:
    return frozenset(str(symbol_of(found)) for node in nodes for found, _ in occurrences(node))


def shown(symbol: str) -> str:
    return "a part that was not read" if symbol.startswith(_BOX) else symbol.partition("/")[0]


def is_argument(inside: Sequence[Token]) -> bool:
    """Whether a bracket holds what no factor would: one symbol, or a list."""
    outer = [token for _, token in outside_brackets(inside)]
    if any(token.is_sign(",", ";", r"\mid", r"\|") for token in outer):
        return True
    stems = [
        t
        for t, before in zip(outer, [None, *outer], strict=False)
        if not (before and before.is_sign("_", "^"))
    ]
    is_plain = not any(
        token.kind == "function" or token.is_sign("+", "-", "/", "*", r"\frac", r"\sqrt")
        for token in stems
    )
    return is_plain and sum(token.kind in ("name", "number") for token in stems) <= 1


@dataclass
class Notation:
    applied: set[tuple[str, bool]] = field(default_factory=set)
    """The letters that somewhere take an argument, and whether they then have a subscript."""
    alone: set[tuple[str, bool]] = field(default_factory=set)
    """Those that somewhere have no bracket after them."""
    measure: str = ""
    """The usual subscript of an expectation, which changes nothing."""
    averaged: set[str] = field(default_factory=set)
    """The letters in the subscript of an expectation, which may be what it averages over."""
    has_transposes: bool = False
    """Whether a raised T between two symbols is common enough to be no power."""
    indexed: set[str] = field(default_factory=set)
    """The letters that somewhere have a subscript which is no numeral."""

    @classmethod
    def of(cls, formulas: Iterable[list[Token]]) -> "Notation":
        notation, measures, transposes = cls(), Counter[str](), 0
        for tokens in formulas:
            for place, token in enumerate(tokens):
                is_script = place > 0 and tokens[place - 1].is_sign("_", "^")
                transposes += token.is_sign("^") and is_transposed(tokens[place + 1 : place + 3])
                if token.kind == "name" and not is_script:
                    notation._note(tokens, place)
                elif token.text in (r"\E", PROBABILITY) and tokens[place + 1 : place + 2] == [
                    Token("sign", "_")
                ]:
                    measures[measure_of(below := group_at(tokens, place + 2))] += 1
                    notation.averaged |= {x.text for x in below[:2] if x.kind == "name"}
        notation.measure = next((name for name, _ in measures.most_common() if name), "")
        notation.has_transposes = transposes > _FEW
        return notation

    def _note(self, tokens: list[Token], place: int) -> None:
        letter, has_subscript = tokens[place].text, False
        closers = place > 1 and tokens[place - 2].kind == "accent"
        place += 1
        while place < len(tokens) and (
            tokens[place].is_sign("_", "^", "'") or (closers and tokens[place].is_sign("}"))
        ):
            if tokens[place].text == "_":
                has_subscript = True
                if any(t.kind == "name" and not t.font for t in group_at(tokens, place + 1)):
                    self.indexed.add(letter)
            closers &= tokens[place].text != "}"
            place += 1 + (len(group_at(tokens, place + 1)) if tokens[place].text in "_^" else 0)
        group = group_at(tokens, place)
        if not group or not group[0].is_sign("("):
            self.alone.add((letter, has_subscript))
        elif is_argument(group[1:-1]):
            self.applied.add((letter, has_subscript))


def is_transposed(after: Sequence[Token]) -> bool:
    """Whether what follows a caret is a bare T and then a symbol."""
    return len(after) == 2 and after[0].text == "T" and after[1].kind in ("name", "accent")


def measure_of(subscript: Sequence[Token]) -> str:
    """Nothing if it may be a condition, as the t of E_t is."""
    names = [token.text.removesuffix("_bold") for token in subscript if not token.is_sign("{", "}")]
    is_law = all(len(name) > 1 or name.isupper() or name == "," for name in names)
    return " ".join(names) if is_law and not any(name.startswith("\\") for name in names) else ""


def replaced(node: Formula, values: Mapping[Formula, Formula]) -> Formula:
    return values.get(node) or map_children(node, lambda child: replaced(child, values))
