"""The forms in which a step is put to the prover. Each may leave facts out, and none adds one."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.logic import call, is_call
from theorycheck.formulas.tree import Binary, Call, Variable, number
from theorycheck.latex import relevance
from theorycheck.latex.asking import Answer, Prover
from theorycheck.latex.facts import Fact, Kind
from theorycheck.latex.notation import occurrences, symbol_of, symbols_of
from theorycheck.latex.questions import Posed, posed
from theorycheck.latex.setting import Setting, TooLargeError

_SLIGHT, _DOUBTFUL, _PROMISING, _DEEPER = 0.1, 0.5, 1.6, 3
"""Shares of the work. The last is for a relation between reals that a first try leaves open."""
_LONG, _MOST_IDLE = 250, 4


class Asked(NamedTuple):
    posed: Posed
    answer: Answer

    @property
    def is_proved(self) -> bool:
        return self.answer.verdict == Verdict.PROVED

    @property
    def facts(self) -> list[Fact]:
        """Those that the answer rests on."""
        sources = self.posed.sources.items()
        found = [fact for text, fact in sources if fact and text not in self.answer.unused]
        return [ground for fact in (*found, *self.posed.used) for ground in fact.grounds or [fact]]


class _Relevant(NamedTuple):
    facts: list[Fact]
    near: list[Fact]
    """Those that bring in no further symbol."""
    defined: list[str]
    scalars: list[str]
    """Those that are defined by reals alone."""
    has_claims: bool


_Form = tuple[list[Fact], list[str], bool, float]
"""Facts, the symbols that are not written out, and the rest as in `Proofs._forms`."""


class Proofs:
    def __init__(self, goal: Call, setting: Setting, prover: Prover) -> None:
        self._goal, self._setting, self._prover = goal, setting, prover

    @cached_property
    def is_real(self) -> bool:
        return relevance.is_about_reals(self._goal, self._setting)

    def best(self, claims: Sequence[Fact]) -> Asked | None:
        """A proof, or else the answer to the fullest form. None if each is too large."""
        asked, hard = None, list[Posed]()
        for form, is_whole, share in self._forms(claims):
            # A long statement costs more for each unit of work, and seldom falls late.
            is_long = not self.is_real and len(form.question.relation) > _LONG
            asked = Asked(form, self._prover.ask(form.question, share / (1 + is_long)))
            if asked.is_proved or (is_whole and asked.answer.verdict == Verdict.REFUTED):
                return asked
            hard += [form] * (is_whole and self.is_real and not claims)
        if (
            hard
            and (deeper := Asked(hard[0], self._prover.ask(hard[0].question, _DEEPER))).is_proved
        ):
            return deeper
        return asked

    def _pose(self, goal: Call, facts: Sequence[Fact], kept: Iterable[str] = ()) -> list[Posed]:
        with suppress(TooLargeError):
            return [posed(goal, facts, self._setting, frozenset(kept))]
        return []

    def _forms(self, claims: Sequence[Fact]) -> Iterator[tuple[Posed, bool, float]]:
        """With whether each says all that the facts do, and its share of the work."""
        setting = self._setting
        symbols = symbols_of(self._goal).union(*(fact.symbols for fact in claims))
        facts = [*relevance.hypotheses(symbols, setting, self.is_real, True), *claims]
        reached = setting.reach(symbols.union(*(fact.symbols for fact in facts)))
        defined = sorted(reached & setting.definitions.keys())
        scalars = [
            s
            for s in defined
            if relevance.is_about_reals(setting.definitions[s].statement, setting)
        ]
        near = [
            fact
            for fact in facts
            if fact.bound <= symbols or (fact.is_implied and not fact.subjects) or fact in claims
        ]
        plan = self._between_reals if self.is_real else self._among_sums
        for some, kept, is_whole, share in plan(
            _Relevant(facts, near, defined, scalars, bool(claims))
        ):
            yield from ((form, is_whole, share) for form in self._pose(self._goal, some, kept))

    def _between_reals(self, relevant: _Relevant) -> Iterator[_Form]:
        (facts, near, defined, scalars, has_claims), setting = relevant, self._setting
        if symbols_of(self._goal) & {*scalars}:
            yield near, defined, False, _SLIGHT
        yield facts, [], True, 3 * _SLIGHT if has_claims else 1
        if not has_claims:
            innermost = [s for s in scalars if len(setting.reach([s]) & {*defined}) == 1]
            if innermost != defined:
                yield [*facts, *self._properties(innermost, innermost)], innermost, False, 1
            if scalars:
                yield [*facts, *(setting.definitions[s] for s in scalars)], scalars, True, _DOUBTFUL

    def _among_sums(self, relevant: _Relevant) -> Iterator[_Form]:
        goal, setting = self._goal, self._setting
        facts, near, defined, scalars, has_claims = relevant
        own = symbols_of(goal)
        if has_claims:
            equations = [setting.definitions[s] for s in scalars if s in own]
            yield [*near, *equations, *self._properties(own, defined)], defined, False, 0.8
            return
        families, inner = own & ({*defined} - {*scalars}), setting.reach(own)
        lone = relevance.lone(goal, near, setting, defined) & families
        if families and all(any(self._guesses(setting.definitions[symbol])) for symbol in lone):
            yield [*near, *self._properties(own, defined)], defined, False, _PROMISING
        signs = self._properties(inner, scalars)
        tight = [fact for fact in facts if fact.symbols <= inner]
        is_distracted = any(fact.kind == Kind.LAW and fact not in tight for fact in facts)
        is_distracted |= len(facts) > len(tight) + _MOST_IDLE
        is_short = is_distracted and not relevance.lone(goal, tight, setting, ())
        share = 1 if families else _PROMISING
        if relevance.is_one_sided(goal, setting):
            share = _DOUBTFUL
        if is_short:
            yield [*tight, *signs], scalars, False, share
        share = (
            _SLIGHT
            if relevance.lone(goal, facts, setting, ())
            else min(share, 1)
            if is_short
            else share
        )
        yield [*facts, *(setting.definitions[s] for s in scalars), *signs], scalars, True, share

    def _properties(self, symbols: Iterable[str], kept: Sequence[str]) -> list[Fact]:
        """What is proved of each name that is not written out: its sign, and a total of 1."""
        found = []
        for symbol in sorted({*symbols} & {*kept}):
            definition = self._setting.definitions[symbol]
            for claim in dict.fromkeys(self._guesses(definition)):
                is_real = relevance.is_about_reals(claim, self._setting)
                facts = relevance.hypotheses(symbols_of(claim), self._setting, is_real, True)
                # With few hypotheses the same question serves many steps.
                inner = self._setting.reach(symbols_of(claim))
                tight = [fact for fact in facts if fact.symbols <= inner]
                for form in (f for some in (tight, facts) for f in self._pose(claim, some)):
                    if (asked := Asked(form, self._prover.ask(form.question, 0.5))).is_proved:
                        grounds = tuple(asked.facts)
                        found.append(
                            Fact(Kind.GIVEN, definition.at, statement=claim, grounds=grounds)
                        )
                        break
        return found

    def _guesses(self, definition: Fact) -> Iterator[Call]:
        head, body = definition.statement.arguments
        if isinstance(head, Variable):
            if relevance.is_about_reals(definition.statement, self._setting):
                yield call(">", head, number(0))
            return
        is_ratio = isinstance(body, Binary) and body.operator == "/"
        if not relevance.is_made_of_exponentials(definition, self._setting):
            return
        for found, binders in dict.fromkeys(occurrences(self._goal)):
            if symbol_of(found) == symbol_of(head):
                sums = [binder for binder in binders if is_call(binder, "sum")]
                yield _for_each(call(">", found, number(0)), sums)
                if is_ratio and sums:
                    total = call("sum", found, *sums[-1].arguments[1:])
                    yield _for_each(call("==", total, number(1)), sums[:-1])


def _for_each(claim: Call, binders: Sequence[Call]) -> Call:
    for binder in reversed(binders):
        claim = call("forall", claim, *binder.arguments[1:])
    return claim
