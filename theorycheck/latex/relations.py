"""A chain as what it states: of lists such as x_1, ..., x_n, of sets, and over which ranges."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from theorycheck.formulas.logic import (
    all_of,
    any_of,
    call,
    conjuncts,
    entry,
    is_call,
    is_entry,
    name_of,
)
from theorycheck.formulas.pasted.forms import INFINITY, Range, outside_brackets
from theorycheck.formulas.pasted.tokens import Token
from theorycheck.formulas.tree import (
    BINDERS,
    COMPARISONS,
    Binary,
    Call,
    Formula,
    Number,
    Variable,
    fresh_name,
    map_children,
    number,
    substitute,
    variables,
    walk,
)
from theorycheck.latex.displays import DEFINES, IS_DEFINED_AS, Chain, written
from theorycheck.latex.facts import ends_in
from theorycheck.latex.lexemes import Lexemes, source_of
from theorycheck.latex.mathematics import PaperReader, Reading, UnreadError, read, scanned
from theorycheck.latex.notation import UNWRITTEN, Notation, is_box, kind_of, occurrences, symbol_of
from theorycheck.latex.symbols import parted, unbraced

Ends = tuple[Formula, Formula]
HIDES_A_CONSTANT = "O( ) and its like hide a constant"
ZERO, ONE = number(0), number(1)
_NUMBERS = re.compile(r"(N_bb|Z_bb|N_bold|\\mathbb\{R\}|R_bold)((?:[_^](?:\+|\*|\\star|>=?[01]))*)")
_MEMBER = Variable("_")


@dataclass(frozen=True)
class Member:
    """One item of a list. That of x_1, ..., x_n is x_i over its range."""

    reading: Reading
    span: Range | None = None

    @property
    def tree(self) -> Formula:
        return self.reading.tree

    @property
    def symbol(self) -> str | None:
        return symbol_of(self.tree)

    def each(self, statement: Call) -> Call:
        span = self.span
        return call("forall", statement, span.index, span.first, span.last) if span else statement


@dataclass
class Stated:
    subjects: list[Member] = field(default_factory=list)
    """The symbols that it is about, if they stand alone on a side."""
    links: list[Reading] = field(default_factory=list)
    is_whole: bool = False
    is_vector: bool = False


class Formulas:
    """Reads the mathematics of one paper."""

    def __init__(self, chains: Iterable[Chain]) -> None:
        self._tokens: dict[str, list[Token]] = {}
        self._readings: dict[tuple[Token, ...], Reading | UnreadError] = {}
        self._ranges = defaultdict[object, Counter[Ends]](Counter)
        self.indices: set[str] = {*"ij"}
        """The letters that somewhere run over a range."""
        chains, sides = list(chains), list[list[Token]]()
        for side in (side for chain in chains for side in chain.sides):
            with suppress(UnreadError):
                sides.append(self.tokens(side))
        self.notation = Notation.of(sides)
        self.counters: set[str] = set()
        """Those, and the letters at which a range ends."""
        self._learn_ranges(chains, sides)

    def tokens(self, side: Lexemes) -> list[Token]:
        if (source := source_of(side)) not in self._tokens:
            self._tokens[source] = scanned(side)
        return self._tokens[source]

    def term(self, side: Lexemes) -> Reading:
        return self._term(self.tokens(side))

    def event(self, side: Lexemes) -> Reading:
        """As its indicator."""
        return self._with_ranges(read(self.tokens(side), self.notation, PaperReader.event))

    def under_one_law(self, sides: Sequence[Lexemes], sign: str) -> Reading | None:
        """The comparison, if each mean and chance in it has the same condition or law."""
        laws = set[tuple[Token, ...]]()

        def term(reader: PaperReader) -> Formula:
            reader.laws = laws
            return reader.term()

        with suppress(UnreadError):
            plain = [self.term(side) for side in sides]
            if any(
                kind_of(x) in ("chance", "conditional")
                for side in plain
                for x in walk(side.tree)
                if is_box(x)
            ):
                left, right = (
                    self._with_ranges(read(self.tokens(x), self.notation, term)) for x in sides
                )
                link = compared(left, sign if sign in COMPARISONS else "==", right)
                bound = {
                    name
                    for x in walk(link.tree)
                    if is_call(x, *BINDERS)
                    for name in variables(x.arguments[1])
                }
                texts = {token.text for law in laws for token in law}
                return link if len(laws) == 1 and not texts & {*bound, r"\sim"} else None
        return None

    def _term(self, tokens: list[Token]) -> Reading:
        return self._with_ranges(self._plain_term(tokens))

    def _plain_term(self, tokens: list[Token]) -> Reading:
        if (key := tuple(tokens)) not in self._readings:
            try:
                self._readings[key] = read(tokens, self.notation, PaperReader.term)
            except UnreadError as error:
                self._readings[key] = error
        if isinstance(found := self._readings[key], UnreadError):
            raise UnreadError(*found.args)
        return found

    # Ranges that the text leaves out

    def _learn_ranges(self, chains: list[Chain], sides: list[list[Token]]) -> None:
        binders = list[Call]()
        for tokens in sides:
            with suppress(UnreadError):
                tree = self._plain_term(tokens).tree
                binders += [n for n in walk(tree) if is_call(n, *BINDERS) and n.name != "integral"]
        self.indices |= {name for binder in binders for name in variables(binder.arguments[1])}
        for chain in (chain for chain in chains if len(chain.signs) < 2):
            with suppress(UnreadError):
                if chain.signs and (span := self._counted(chain)):
                    binders.append(call("sum", ZERO, span.index, span.first, span.last))
                    self.indices.add(span.index.name)
                for member in (m for m in self.members(chain.sides[0]) if m.span):
                    binders.append(member.each(call("", member.tree)))
        self.counters = self.indices | ends_in(binders)
        for body, index, first, last in (binder.arguments for binder in binders):
            is_fixed = isinstance(last, Variable) and last.name not in self.indices
            if isinstance(first, Number) and is_fixed and last != UNWRITTEN:
                for key in (*_places(body, index), index):
                    self._ranges[key][first, last] += 1

    def usual_range(self, body: Formula, index: Formula, is_widest: bool = True) -> Ends | None:
        """That of the same place in the same family elsewhere, or else that of the same letter."""
        letter = Variable(min(variables(index)).partition("_")[0])
        found = sum((self._ranges[key] for key in _places(body, index)), Counter[Ends]())
        if not (found := found or self._ranges[letter]):
            return None
        first, last = found.most_common(1)[0][0]
        is_also_from_one = is_widest and first != ZERO
        return (ONE if is_also_from_one else first), last

    def _with_ranges(self, reading: Reading) -> Reading:
        def filled(node: Formula) -> Formula:
            node = map_children(node, filled)
            if not (is_call(node, *BINDERS) and UNWRITTEN in node.arguments[2:]):
                return node
            body, index, *ends = node.arguments
            is_part = isinstance(body, Binary) and is_call(body.left, "indicator")
            letter = min(variables(index)).partition("_")[0]
            usual = self.usual_range(body, index, not is_part) or (ONE, Variable(f"last_{letter}"))
            pairs = zip(ends, usual, strict=True)
            return call(node.name, body, index, *(b if a == UNWRITTEN else a for a, b in pairs))

        return Reading(filled(reading.tree), tuple(map(filled, reading.others)), reading.guess)

    # Lists and sets

    def members(self, side: Lexemes) -> list[Member]:
        tokens = unbraced(self.tokens(side))
        outer = [place for place, _ in outside_brackets(tokens)]
        if tokens and tokens[0].is_sign("(", r"\{"):
            end = outer[1] if outer[1:] else len(tokens)
            if outer[1:] and tokens[end].is_sign("_") and tokens[end + 1 : end + 2] != [_PLUS]:
                return [self._sequence(tokens[1 : end - 1], tokens[end:])]
            if not outer[1:] and any(token.is_sign(r"\dots") for token in tokens):
                tokens = tokens[1:-1]
        parts = parted(tokens, ",")
        if not any(part and part[0].is_sign(r"\dots") for part in parts):
            return [Member(self._term(part)) for part in parts]
        last = [token for token in parts[-1] if not token.is_sign(r"\dots")]
        return [_listed(self._term(parts[0]).tree, self._term(last).tree if last else None)]

    def _sequence(self, inside: list[Token], scripts: list[Token]) -> Member:
        reading = self._term(inside)
        with suppress(UnreadError):
            binder = self._plain_term([Token("sign", r"\sum"), *scripts, Token("number", "1")]).tree
            match binder:
                case Call(_, (Number(), Variable() as index, first, last)) if last != UNWRITTEN:
                    return Member(reading, Range(index, first, last))
        return Member(reading)

    def _counted(self, chain: Chain) -> Range | None:
        """i = 1, ..., n, or i in [n]."""
        sign = {"==": "=", r"\in": r"\in"}.get(chain.signs[0].text)
        if not sign or len(chain.signs) > 1:
            return None
        left, right = map(self.tokens, chain.sides)
        return self._range([*left, Token("sign", sign), *right])

    def _range(self, tokens: list[Token]) -> Range | None:
        with suppress(UnreadError):
            match read(tokens, self.notation, PaperReader.whole_range).tree:
                case Call(_, (_, Variable() as index, first, last)):
                    return Range(index, first, last)
        return None

    def stated(self, chain: Chain) -> Stated:
        if not chain.signs:
            return Stated([member for member in self.members(chain.sides[0]) if member.symbol])
        if span := self._counted(chain):
            links = [Reading(link) for link in _within(span.index, span)]
            return Stated([Member(Reading(span.index))], links, is_whole=True)
        found, sides = Stated(), [self.members(chain.sides[0])]
        for sign, side in zip(chain.signs, chain.sides[1:], strict=True):
            if sign.text == r"\in":
                self._add_set(found, sides[-1], self.tokens(side))
                continue
            text = "==" if sign.text in (DEFINES, IS_DEFINED_AS) else sign.text
            if text not in COMPARISONS:
                raise UnreadError(f"'{written(text)}' is no comparison of numbers")
            sides.append(self.members(side))
            is_tuple = text == "==" and (len(sides[-1]) > 1 or sides[-1][0].span)
            if min(len(sides[-2]), len(sides[-1])) > 1 or is_tuple:
                raise UnreadError("a list stands where a number must")
            for left, right in product(sides[-2], sides[-1]):
                link = compared(left.reading, text, right.reading)
                found.links.append(changed(link, lambda s, a=left, b=right: a.each(b.each(s))))  # type: ignore[misc]
        alone = [side for side in sides if all(member.symbol for member in side)]
        is_bounded = len(sides) == 3 and sides[1] in alone and chain.signs[0].text != "=="
        is_first = sides[0] in alone or isinstance(sides[0][0].tree, Number)
        found.subjects = sides[1] if is_bounded else alone[0] if alone and is_first else []
        return found

    def _add_set(self, found: Stated, members: list[Member], tokens: list[Token]) -> None:
        tokens = unbraced(tokens)
        power = [place for place, token in outside_brackets(tokens) if token.is_sign("^")]
        if power and any(token.kind in ("name", "number") for token in tokens[power[-1] :]):
            found.is_vector = True
            size, tokens = self._term(unbraced(tokens[power[-1] + 1 :])).tree, tokens[: power[-1]]
            members[:] = [entries_of(member, size) for member in members]
        bounds, found.is_whole = self.bounds(tokens)
        for member in members:
            parts = conjuncts(all_of(bounds))
            links = (substitute(bound, {_MEMBER.name: member.tree}) for bound in parts)
            found.links += [Reading(member.each(link)) for link in links if isinstance(link, Call)]

    def bounds(self, tokens: list[Token]) -> tuple[list[Call], bool]:
        """What holds of `_` if it is in the set, and whether it is then whole."""
        spelled = "".join(token.text for token in tokens if not token.is_sign("{", "}"))
        if numbers := _NUMBERS.fullmatch(spelled):
            is_whole, marks = "R" not in numbers[1], numbers[2]
            is_signed = numbers[1][0] == "N" or re.search(r"\+|>", marks)
            is_strict = re.search(r"\*|star|>0|1", marks) or (is_whole and "+" in marks)
            sign = (">" if is_strict else ">=") if is_signed else "!=" * bool(is_strict)
            return [call(sign, _MEMBER, ZERO)] if sign else [], is_whole
        if span := self._range([Token("name", "i"), Token("sign", r"\in"), *tokens]):
            return _within(_MEMBER, span), True
        if tokens and tokens[0].is_sign(r"\{") and len([*outside_brackets(tokens)]) == 1:
            values = [self._term(part).tree for part in parted(tokens[1:-1], ",")]
            return [any_of(call("==", _MEMBER, value) for value in values)], False
        tokens = [Token("sign", ",") if token.is_sign(";") else token for token in tokens]
        if tokens and tokens[0].is_sign("]"):
            tokens[0] = Token("sign", "(")
        if tokens and tokens[-1].is_sign("["):
            tokens[-1] = Token("sign", ")")
        try:
            interval = read(tokens, self.notation, PaperReader.interval).tree
        except UnreadError:
            raise UnreadError("the set is no interval or range") from None
        return [interval] if isinstance(interval, Call) else [], False


_PLUS = Token("sign", "+")


def entries_of(vector: Member, size: Formula) -> Member:
    index, tree = Variable(fresh_name("i", variables(vector.tree))), vector.tree
    if isinstance(tree, Variable):
        return Member(Reading(entry(tree.name, index)), Range(index, ONE, size))
    if is_entry(tree) and not vector.span:
        return Member(
            Reading(entry(name_of(tree), *tree.arguments, index)), Range(index, ONE, size)
        )
    raise UnreadError("it is a vector")


def _within(member: Formula, span: Range) -> list[Call]:
    return [
        call("<=", span.first, member),
        *[call("<=", member, span.last)] * (span.last != INFINITY),
    ]


def _listed(first: Formula, last: Formula | None) -> Member:
    """From the first and last items of x_1, ..., x_n."""
    if is_entry(first) and (last is None or (is_entry(last) and last.name == first.name)):
        ends = last.arguments if last else (*first.arguments[:-1], INFINITY)
        places = [k for k, (a, b) in enumerate(zip(first.arguments, ends, strict=False)) if a != b]
        if len(places) == 1:
            taken = variables(first) | variables(ends[place := places[0]])
            index = Variable(
                next(name for name in ("i", "j", "s", "u", "i_1") if name not in taken)
            )
            indices = [index if k == place else x for k, x in enumerate(first.arguments)]
            span = Range(index, first.arguments[place], ends[place])
            return Member(Reading(Call(first.name, tuple(indices))), span)
    raise UnreadError(r"'\dots' is terms left out")


def _places(body: Formula, index: Formula) -> Iterator[tuple[str | None, int]]:
    for found, _ in occurrences(body):
        if is_entry(found):
            yield from ((symbol_of(found), k) for k, x in enumerate(found.arguments) if x == index)


def compared(left: Reading, sign: str, right: Reading) -> Reading:
    others = [call(sign, other, right.tree) for other in left.others]
    others += [call(sign, left.tree, other) for other in right.others]
    parts = (part for side in (left, right) for part in walk(side.tree))
    if any(is_box(part) and kind_of(part) == "order" for part in parts):
        raise UnreadError(HIDES_A_CONSTANT)
    return Reading(call(sign, left.tree, right.tree), tuple(others), left.guess or right.guess)


def changed(link: Reading, change: Callable[[Call], Call]) -> Reading:
    first, *others = (change(all_of([x])) for x in (link.tree, *link.others) if isinstance(x, Call))
    return replace(link, tree=first, others=tuple(others))
