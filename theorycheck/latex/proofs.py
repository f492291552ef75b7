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

_SLIGHT = 0.1
"""The share of the work for a step that is hardly going to be proved."""
_PROMISING = 1.6
"""For a step in which no definition of a sum or a mean has to be written out."""
_LONG, _MOST_IDLE = 250, 4
_DEEPER = 3
"""Times the work, for a relation between reals that a first try leaves open."""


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


class Proofs:
    def __init__(self, goal: Call, setting: Setting, prover: Prover) -> None:
        self._goal, self._setting, self._prover = goal, setting, prover

    @cached_property
    def is_real(self) -> bool:
        return relevance.is_about_reals(self._goal, self._setting)

    def best(self, claims: Sequence[Fact]) -> Asked | None:
        """A proof, or else the answer to the fullest form. None if each is too large."""
        tried, hard = dict[object, Asked](), list[Posed]()
        for form, is_whole, share in self._forms(claims):
            if not self.is_real:
                # A long statement costs more for each unit of work, and seldom falls late.
                share *= 0.5 if claims or len(form.question.relation) > _LONG else 1
            asked = Asked(form, self._prover.ask(form.question, share))
            if asked.is_proved or (is_whole and asked.answer.verdict == Verdict.REFUTED):
                return asked
            tried[form.question] = asked
            if claims and asked.answer.verdict == Verdict.UNDECIDED and not self.is_real:
                break
            hard += [form] * (asked.answer.verdict == Verdict.UNDECIDED and is_whole)
        for form in hard[:1] if self.is_real and not claims else ():
            if (asked := Asked(form, self._prover.ask(form.question, _DEEPER))).is_proved:
                return asked
        return next(reversed(tried.values()), None)

    def _pose(self, goal: Call, facts: Sequence[Fact], kept: Iterable[str] = ()) -> list[Posed]:
        with suppress(TooLargeError):
            return [posed(goal, facts, self._setting, frozenset(kept))]
        return []

    def _forms(self, claims: Sequence[Fact]) -> Iterator[tuple[Posed, bool, float]]:
        """With whether each says all that the facts do, and its share of the work."""
        goal, setting = self._goal, self._setting
        own = symbols_of(goal)
        symbols = own.union(*(fact.symbols for fact in claims))
        facts = [*relevance.hypotheses(symbols, setting, self.is_real, True), *claims]
        reached = setting.reach(symbols.union(*(fact.symbols for fact in facts)))
        defined = sorted(reached & setting.definitions.keys())
        scalars = [
            s
            for s in defined
            if relevance.is_about_reals(setting.definitions[s].statement, setting)
        ]
        equations = [setting.definitions[symbol] for symbol in scalars]
        near = [
            fact
            for fact in facts
            if fact.bound <= symbols or (fact.is_implied and not fact.subjects) or fact in claims
        ]
        if self.is_real:
            for form in self._pose(goal, near, defined) if own & {*scalars} else ():
                yield form, False, _SLIGHT
            yield from ((form, True, 1) for form in self._pose(goal, facts))
            innermost = [s for s in scalars if len(setting.reach([s]) & {*defined}) == 1]
            if innermost != defined and not claims:
                more = [*facts, *self._properties(reached, innermost)]
                yield from ((form, False, 1) for form in self._pose(goal, more, innermost))
            if not claims:
                yield from ((f, True, 1) for f in self._pose(goal, [*facts, *equations], scalars))
            return
        families = own & ({*defined} - {*scalars})
        lone = relevance.lone(goal, near, setting, defined) & families
        is_known = all(any(self._guesses(setting.definitions[symbol])) for symbol in lone)
        if claims or (families and is_known):
            for form in self._pose(goal, [*near, *self._properties(own, defined)], defined):
                yield form, False, _PROMISING
        signs = self._properties(setting.reach(own), scalars)
        inner = setting.reach(own)
        tight = [fact for fact in facts if fact.symbols <= inner]
        is_distracted = any(fact.kind == Kind.LAW and fact not in tight for fact in facts)
        is_distracted |= len(facts) > len(tight) + _MOST_IDLE
        is_short = is_distracted and not claims and not relevance.lone(goal, tight, setting, ())
        for form in self._pose(goal, [*tight, *signs], scalars) if is_short else ():
            yield form, False, _PROMISING if len(form.question.relation) < _LONG / 3 else 0.5
        share = 1 if claims or families or is_short else _PROMISING
        share = _SLIGHT if relevance.lone(goal, facts, setting, ()) else share
        for form in self._pose(goal, [*facts, *equations, *signs], scalars):
            yield form, True, share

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
