"""A paper's formulas as trees: the pasted reader, with black boxes for what it would refuse."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from theorycheck.core.errors import InputError
from theorycheck.formulas import limits
from theorycheck.formulas.logic import FORMS, TRUE, call, is_statement
from theorycheck.formulas.pasted.doubts import Attempt
from theorycheck.formulas.pasted.forms import (
    outside_brackets,
)
from theorycheck.formulas.pasted.names import Tokens
from theorycheck.formulas.pasted.symbols import INDICATOR, MOMENTS, PROBABILITY
from theorycheck.formulas.pasted.tokens import BRACKETS, RELATIONS, Token
from theorycheck.formulas.reading import checked
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Items,
    Variable,
    walk,
)
from theorycheck.latex.ellipses import DOTS, summed
from theorycheck.latex.events import EventReader, holds
from theorycheck.latex.lexemes import Lexemes
from theorycheck.latex.notation import (
    Notation,
    box,
    is_argument,
    is_transposed,
    measure_of,
    symbol_of,
)
from theorycheck.latex.symbols import parted, unbraced
from theorycheck.latex.tokens import ANGLE, CASES, EXTREMES, NORM, tokens_of

MOST_TOKENS, _MOST_DOUBTS = 2_000, 8


class UnreadError(Exception):
    """With the token at fault."""


@dataclass(frozen=True)
class Reading:
    tree: Formula
    others: tuple[Formula, ...] = ()
    """What else the same text may mean."""
    guess: str = ""
    """What was supplied that the text does not say."""


def scanned(side: Lexemes) -> list[Token]:
    try:
        if len(side) > 4 * MOST_TOKENS:
            raise UnreadError(f"it is over {MOST_TOKENS:,} symbols long")
        return tokens_of(side, Attempt("$", {}))
    except InputError as error:
        raise UnreadError(_cause(error)) from None


def term(side: Lexemes, notation: Notation) -> Reading:
    return read(scanned(side), notation, PaperReader.term)


def read(
    tokens: list[Token], notation: Notation, how: Callable[["PaperReader"], Formula]
) -> Reading:
    def attempt(other: int | None) -> tuple[Formula, PaperReader, Attempt]:
        made = Attempt("$", {}, other=other, follows_custom=True)
        reader = PaperReader(Tokens(made, tokens), notation)
        return reader.whole(how), reader, made

    try:
        tree, reader, first = attempt(None)
    except InputError as error:
        raise UnreadError(_cause(error)) from None
    except RecursionError:
        raise UnreadError("it nests too deep") from None
    others = dict[Formula, None]()
    for place in range(min(len(first.doubts), _MOST_DOUBTS)):
        try:
            others[attempt(place)[0]] = None
        except (InputError, RecursionError):
            continue
    guess = reader.guess or "it can be read in many ways" * (len(first.doubts) > _MOST_DOUBTS)
    return Reading(tree, tuple(other for other in others if other != tree), guess)


def _cause(error: InputError) -> str:
    return error.cause.removeprefix("cannot read '$': ").replace("'$'", "it")


class PaperReader(EventReader):
    _length = 0
    laws: set[tuple[Token, ...]] | None = None
    """If it is set, the law or condition of each mean and chance goes here, and is not read."""

    def whole(self, how: Callable[["PaperReader"], Formula]) -> Formula:
        if self._tokens.peek().kind == "end":
            raise self._attempt.error("one side is missing", "")
        self._length = len(self._tokens.saved()) - 1
        node = how(self)
        if self._tokens.peek().kind != "end":
            raise self._tokens.unexpected()
        limits.check(node, "$")
        for part in walk(node):
            if part == DOTS:
                raise self._attempt.error(r"'\dots' is terms left out", "")
            if isinstance(part, Items):
                raise self._attempt.error("a list in brackets is not a number", "")
            if isinstance(part, Call) and not (symbol_of(part) or is_statement(part)):
                self._check_arguments(part)
        return node

    def _check_arguments(self, node: Call) -> None:
        if node.name in ("min", "max") and len(node.arguments) < 2:
            raise self._attempt.error(f"{node.name} has one argument", "")
        if node.name not in FORMS:
            checked(Call(node.name, tuple(Variable("x") for _ in node.arguments), node.keywords))

    def term(self) -> Formula:
        return self._sum()

    def event(self) -> Formula:
        """As a quantity."""
        if not self._at_event():
            raise self._tokens.unexpected()
        return call("indicator", self._event())

    def whole_range(self) -> Formula:
        """The index and its two ends."""
        found = self._listed_range(None)
        if not found:
            raise self._tokens.unexpected()
        return call("forall", TRUE, found.index, found.first, found.last)

    def interval(self) -> Formula:
        return self._membership(Variable("_"))

    def _sum(self) -> Formula:
        if (node := summed(written := super()._sum())) != written:
            self.guess = "the terms that its dots stand for are not written"
        while not self._in_event and (sign := self._tokens.take(r"\wedge", r"\vee")):
            other = super()._sum()
            if any(isinstance(x, Binary) and x.operator in "+-" for x in (node, other)):
                self.guess = f"{sign} was taken to bind less tightly than a sum"
            node = call("min" if sign == r"\wedge" else "max", node, other)
        return node

    def _inside(self, closer: str, is_tex_group: bool = False) -> list[Formula]:
        outer, self._in_event = self._in_event, False
        found = super()._inside(closer, is_tex_group)
        self._in_event = outer
        return found

    def _product(self) -> Formula:
        length = self._length_of_term()
        ahead = [self._tokens.peek(place) for place in range(length)]
        *_, (start, _) = (0, None), *outside_brackets(ahead)
        is_event = any(t.is_sign(*RELATIONS) for _, t in outside_brackets(ahead[start + 1 :]))
        is_law = any(token.is_sign(r"\otimes") for token in ahead[:start])
        if is_event and is_law and not ahead[0].is_sign(r"\sum"):
            return self._boxed("chance", length)
        for place, token in outside_brackets(ahead):
            if token.is_sign(r"\sum", r"\int") or token.kind == "function":
                break
            raised = unbraced(self._tokens.group(place + 1)) if token.is_sign("^") else []
            is_plain = token.is_sign("^") and is_transposed(ahead[place + 1 : place + 3])
            if (
                (is_plain and self._notation.has_transposes)
                or [t.text for t in raised] in ([r"\top"], [r"\intercal"])
                or raised == [Token("name", "T", font="word")]
            ):
                return self._boxed("value", length)
        return super()._product()

    def _at_factor(self) -> bool:
        return super()._at_factor() or self._tokens.at(r"\#")

    def _atom(self) -> Formula:
        tokens = self._tokens
        if length := self._at_order():
            return self._boxed("order", length)
        if tokens.at("(") and len(group := tokens.group()) == 3 and self._is_label(group[1]):
            return Variable(f"term_{tokens.skip(3)[1].text}")
        if tokens.at(r"\dots") and tokens.peek(1).is_sign("+"):
            tokens.pop()
            return DOTS
        if tokens.at(r"\sum") and tokens.peek(1).is_sign("_"):
            return (
                self._or_else(super()._atom, self._boxed_sum)
                if self._has_tuple()
                else super()._atom()
            )
        if length := self._at_measure() or self._at_entry():
            return self._boxed("value", length)
        if tokens.at(r"\#"):
            return self._boxed("size", 1 + len(tokens.group(1)))
        if tokens.at(r"\lvert") and tokens.peek(1).is_sign(r"\{"):
            return self._boxed("size", len(tokens.group()))
        if tokens.at(r"\int"):
            return self._or_else(super()._atom, self._boxed_integral)
        return super()._atom()

    def _at_measure(self) -> int:
        """The length of a letter with an event after it, such as Q_n[X > 0]."""
        tokens = self._tokens
        start = 1 + self._scripts_length(1)
        group = tokens.group(start)
        if tokens.peek().kind != "name" or not (group and group[0].is_sign("(", "[")):
            return 0
        is_event = any(token.is_sign(*RELATIONS) for _, token in outside_brackets(group[1:-1]))
        return (start + len(group)) * is_event

    def _at_entry(self) -> int:
        """The length of an entry of a matrix, such as [V^{-1}]_{ii}."""
        tokens, length = self._tokens, len(self._tokens.group())
        if not (tokens.at("[") and tokens.peek(length).is_sign("_")):
            return 0
        below = tokens.group(length + 1)
        return (length + 1 + len(below)) * any(token.kind == "name" for token in below)

    def _is_label(self, inside: Token) -> bool:
        """The (a) that stands alone names a term, and is not the variable a."""
        return inside.kind == "name" and self._length == 3

    def _has_tuple(self) -> bool:
        """Whether the sum here is over pairs, which have no range."""
        return [token.text for token in self._tokens.group(2)[:2]] == ["{", "("]

    def _boxed_sum(self) -> Formula:
        names = {token.text for token in self._tokens.group(3) if token.kind == "name"}
        return self._boxed("value", self._length_with(names, 0))

    def _boxed_integral(self) -> Formula:
        return self._boxed("integral", self._length_of_term())

    def _function(self, name: str) -> Formula:
        tokens, own = self._tokens, Token("function", name)
        scripts = self._scripts_length()
        if name in (NORM, ANGLE, CASES):
            group = tokens.skip(len(tokens.group()))
            return self._norm_of(own, group)
        if name in (*MOMENTS, PROBABILITY):
            return self._of_chance(own)
        if name == INDICATOR:
            return self._indicator()
        if name == "kl" and (scripts or not self._has_two_numbers()):
            tokens.push([Token("name", "KL", font="word")])
            return self._name()
        if name in EXTREMES or (name in ("max", "min") and scripts):
            bound = {tokens.peek(place).text for place in range(min(scripts, 3))}
            length = self._length_with(bound - {"_", "{"}, scripts)
            if name in ("max", "min", "sup", "inf") and scripts:
                sign = "max" if name in ("max", "sup") else "min"
                return self._or_else(
                    lambda: self._over_range(sign), lambda: self._boxed(name, length, own)
                )
            return self._boxed(name, length, own)
        if (name in ("max", "min") and len(parted(tokens.group()[1:-1], ",")) < 2) or (
            name in ("max", "min")
            and any(t.is_sign(r"\dots", ":", r"\mid") for t in tokens.group())
        ):
            return self._boxed(name, len(tokens.group()), own)
        return super()._function(name)

    def _has_two_numbers(self) -> bool:
        """As the relative entropy of Bernoulli laws has, and not that of two laws by name."""
        parts = parted(self._tokens.group()[1:-1], ",", r"\|")
        laws = (
            t.text[0].isupper() or t.text in ("nu", PROBABILITY) for part in parts for t in part[:1]
        )
        return self._tokens.at("(") and len(parts) == 2 and not any(laws)

    def _norm_of(self, sign: Token, group: list[Token]) -> Formula:
        tokens, power = self._tokens, list[Token]()
        while sign.text == NORM and tokens.at("_", "^"):
            script = tokens.skip(1 + len(tokens.group(1)))
            power, group = (script, group) if script[0].text == "^" else (power, [*group, *script])
        tokens.push(power)
        return box("size" if sign.text == NORM else "value", [sign, *group])

    def _of_chance(self, operator: Token) -> Formula:
        """Under another law or a condition, it is a black box."""
        tokens, scripts = self._tokens, self._scripts_length()
        below = measure_of(tokens.group(1)) if tokens.at("_") else ""
        is_usual = not scripts or (
            below and below == self._notation.measure and scripts == 1 + len(tokens.group(1))
        )
        group = tokens.group(scripts)
        inside = unbraced(group)
        inside = inside[1:-1] if inside and inside[0].is_sign(*BRACKETS) else inside
        is_conditional = len(parted(inside, r"\mid")) > 1
        is_bracket = bool(group) and group[0].is_sign(*BRACKETS)
        kind = "chance" if operator.text == PROBABILITY else "conditional"
        length = scripts + len(group) if is_bracket else self._length_of_term(scripts)
        if tokens.peek(length).is_sign("_"):
            return self._boxed(kind, length + 1 + len(tokens.group(length + 1)), operator)
        if self.laws is not None and is_bracket:
            first, *conditions = parted(inside, r"\mid")
            law = [*tokens.skip(length)[: scripts * (not is_usual)], *chain(*conditions)]
            self.laws.add(tuple(Token(token.kind, token.text) for token in law))
            tokens.push([Token("sign", "["), *first, Token("sign", "]")])
        elif not is_usual or is_conditional or self.laws is not None:
            return self._boxed(kind, length, operator)
        else:
            tokens.skip(scripts)
        if operator.text == PROBABILITY:
            return call("prob", self._event())
        return self._moment(operator.text)

    def _indicator(self) -> Formula:
        tokens = self._tokens
        if tokens.take("_"):
            script = tokens.skip(len(tokens.group()))
            if tokens.at("(") and is_argument(tokens.group()[1:-1]):
                return call("indicator", holds(self._boxed("event", len(tokens.group()), *script)))
            tokens.push([Token("sign", "{"), *unbraced(script), Token("sign", "}")])
        return call("indicator", self._event())
