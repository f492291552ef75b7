"""Events: relations, names, unions and complements. Any other is a black box."""

from theorycheck.formulas.logic import all_of, call
from theorycheck.formulas.pasted.forms import (
    AND,
    OR,
    QUANTIFIERS,
    outside_brackets,
)
from theorycheck.formulas.pasted.tokens import BRACKETS, CLOSERS, RELATIONS, Token
from theorycheck.formulas.tree import (
    Call,
    Formula,
    number,
)
from theorycheck.latex.limits import RangeReader
from theorycheck.latex.notation import box
from theorycheck.latex.symbols import parted

_UNIONS = {r"\bigcup": "exists", r"\bigcap": "forall"}


def holds(event: Formula) -> Call:
    """An event with a name is a quantity that is above 0 just when it happens."""
    return call(">", event, number(0))


class EventReader(RangeReader):
    def _event(self) -> Call:
        if not self._tokens.at(*BRACKETS):
            raise self._tokens.unexpected()
        outer, self._in_event = self._in_event, True
        length = len(self._tokens.group())
        found = self._or_else(super()._event, lambda: self._boxed_event(self._tokens.skip(length)))
        self._in_event = outer
        return found

    def _boxed_event(self, tokens: list[Token]) -> Call:
        while tokens and tokens[0].is_sign(*BRACKETS) and len([*outside_brackets(tokens)]) == 1:
            tokens = tokens[1:-1]
        negated = [place for place, token in outside_brackets(tokens) if token.is_sign(r"\notin")]
        if len(negated) == 1 and not any(
            t.is_sign(*QUANTIFIERS, *AND, *OR, ",") for _, t in outside_brackets(tokens)
        ):
            tokens[negated[0]] = Token("sign", r"\in")
            return call("not", holds(box("event", tokens)))
        return holds(box("event", tokens))

    def _clause(self, has_commas: bool) -> Call:
        tokens, length = self._tokens, 0
        if tokens.at(*QUANTIFIERS, *_UNIONS):
            return self._over_events(has_commas)
        while not (
            tokens.peek(length).is_sign(*CLOSERS, *AND, *OR, ",", "then")
            or tokens.peek(length).kind == "end"
        ):
            length += len(tokens.group(length))
        if not length or any(
            tokens.peek(place).is_sign(r"\dots") for place in range(min(length, 1))
        ):
            raise tokens.unexpected()
        rest = len(tokens.saved()) - length

        def understood() -> Call:
            found = self._named_event(length) or super(EventReader, self)._clause(has_commas)
            if len(tokens.saved()) != rest:
                raise tokens.unexpected()
            return found

        return self._or_else(understood, lambda: self._boxed_event(tokens.skip(length)))

    def _named_event(self, length: int) -> Call | None:
        tokens = self._tokens
        ahead = [tokens.peek(place) for place in range(length)]
        if any(token.is_sign(*RELATIONS, "not") for _, token in outside_brackets(ahead)):
            return None
        raised = [t.text for t in ahead[-4:] if not t.is_sign("{", "}")][-2:]
        if raised in (["^", "c"], ["^", r"\complement"], ["^", "C"]):
            cut = max(place for place, token in enumerate(ahead) if token.is_sign("^"))
            inner = tokens.skip(length)[:cut]
        elif ahead[0].text in (r"\overline", r"\bar"):
            inner = tokens.skip(length)[1:]
            inner = [*inner[1:2], *inner[3:]] if inner[2:3] == [Token("sign", "}")] else inner
        elif ahead[0].is_sign(*BRACKETS):
            return self._event()
        else:
            return holds(self._name())
        tokens.push([Token("sign", "("), *inner, Token("sign", ")")])
        return call("not", self._event())

    def _over_events(self, has_commas: bool) -> Call:
        tokens, sign = self._tokens, self._tokens.pop().text
        if sign in _UNIONS:
            name, ranges = _UNIONS[sign], self._limits(sign)
        else:
            ahead = [tokens.peek(place) for place in range(len(tokens.saved()))]
            outer = [token.text for _, token in outside_brackets(ahead)]
            name = QUANTIFIERS[sign]
            ranges = self._loose_ranges(False, ends=(":",) if ":" in outer else (",",))
            tokens.expect(":", ",")
        if not ranges:
            raise tokens.unexpected()
        with self._binding_of(*(each.index for each in ranges)):
            body = self._clause(has_commas) if sign in _UNIONS else self._statement(has_commas)
        for each in reversed(ranges):
            if each.condition:
                is_all = name == "forall"
                body = (
                    call("implies", each.condition, body)
                    if is_all
                    else all_of([each.condition, body])
                )
            body = call(name, body, each.index, each.first, each.last)
        return body

    def _membership(self, member: Formula) -> Call:
        tokens = self._tokens
        if tokens.at("[") and len(parted(tokens.group()[1:-1], ",")) == 1 and self._in_event:
            tokens.pop()
            return all_of([call("<=", number(1), member), call("<=", member, *self._inside("]"))])
        return super()._membership(member)
