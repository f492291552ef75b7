"""A point at which a step is false on each way to read it, whatever may be in force there."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import islice

from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.logic import FALSE, all_of, call, is_call, is_entry
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Variable,
    number,
    substitute,
    variables,
    walk,
)
from theorycheck.latex import relevance
from theorycheck.latex.asking import Prover
from theorycheck.latex.facts import Fact, Kind, ends_in
from theorycheck.latex.lexemes import Lexeme
from theorycheck.latex.notation import replaced, symbol_of, symbols_of
from theorycheck.latex.proofs import Asked
from theorycheck.latex.questions import posed
from theorycheck.latex.setting import Setting, TooLargeError
from theorycheck.latex.steps import Step
from theorycheck.latex.vocabulary import COPIES, REWARD

Point = Mapping[str, str]
_PLAIN = 10
"""Characters, in a value that a reader can check."""
_SIZES = (2, 3, 5, 20)
"""Bounds on the average of the whole numbers in a model, which are tried in turn."""


def refutation(
    step: Step,
    goal: Call,
    claims: Sequence[Fact],
    setting: Setting,
    prover: Prover,
    is_likely: bool,
) -> Asked | None:
    """`claims` are earlier ones that are neither proved nor refuted: each may be a hypothesis.

    One `is_likely` if some point already breaks the step, and then more sizes are tried.
    """
    late = [fact for fact in step.lapsed if fact.kind == Kind.DEFINED]
    late = [fact for fact in late if fact.subjects.isdisjoint(setting.definitions)]
    setting = Setting([*setting.facts, *late], setting.indices)
    facts = relevance.hypotheses(symbols_of(goal), setting)
    if relevance.doubt_of(goal, facts, step.lapsed, setting):
        return None
    reached = setting.reach(symbols_of(goal).union(*(fact.symbols for fact in facts)))
    further = [fact for fact in step.lapsed if fact.kind in (Kind.GIVEN, Kind.CLAIMED)]
    further += [f for f in claims if not f.steps or relevance.is_about_reals(f.statement, setting)]
    facts += relevance.within(further, reached, setting)
    counts = relevance.counts(reached, setting)
    for name in counts:
        least = call(">=", Variable(name), number(1))
        facts.append(Fact(Kind.GIVEN, step.at, statement=least, is_implied=True))
    whole = [
        *counts,
        *(s for fact in step.lapsed if fact.kind == Kind.WHOLE for s in fact.subjects),
    ]
    if not (found := _Search(setting, whole, prover, is_likely).refuting(goal, facts)):
        return None
    others = [(other, facts, setting) for other in (step.reading.others if step.reading else ())]
    for fact in (*facts, *(setting.definitions[s] for s in reached & setting.definitions.keys())):
        for statement in fact.others:
            swap = {fact: replace(fact, statement=statement)}
            changed = Setting([swap.get(f, f) for f in setting.facts], setting.indices)
            others.append((goal, [swap.get(f, f) for f in facts], changed))
    for other, given, changed in others:
        if not (isinstance(other, Call) and _Search(changed, whole, prover).refuting(other, given)):
            return None
    return found


class _Search:
    def __init__(
        self, setting: Setting, whole: Sequence[str], prover: Prover, is_likely: bool = True
    ) -> None:
        self._is_likely = is_likely
        self._setting, self._whole, self._prover = setting, whole, prover

    def refuting(self, goal: Call, facts: Sequence[Fact]) -> Asked | None:
        """Some numbers are found first, and the prover then completes them."""
        setting = self._setting
        real = [fact for fact in facts if relevance.is_about_reals(fact.statement, setting)]
        rest = self._of_one_copy(goal, facts)
        if not relevance.is_about_reals(goal, setting):
            points = islice(self._sizes(goal, facts, real), 3 if self._is_likely else 1)
            return next(filter(None, (self._ask(goal, rest, point) for point in points)), None)
        tight = relevance.hypotheses(symbols_of(goal), setting, only_real=True, is_for_proof=True)
        for some in dict.fromkeys([tuple(tight), tuple(real)]):
            if not (core := self._plainest(goal, some)) or len(some) == len(facts):
                return core
            # The step is false there, so it remains to meet the other hypotheses.
            if found := self._ask(goal, rest, core.answer.witness or {}, is_false=True):
                return found
        return None

    def _plainest(self, goal: Call, facts: Sequence[Fact]) -> Asked | None:
        found = self._ask(goal, facts, {})
        point = (found.answer.witness or {}) if found else {}
        caps = [call("<=", Variable(name), number(1000)) for name in self._whole if name in point]
        is_plain = all(len(text) <= _PLAIN and "^" not in text for text in point.values())
        small = caps and not is_plain and self._ask(goal, [*facts, *map(_assumed, caps)], {})
        return found._replace(answer=small.answer) if found and small else found

    def _ask(
        self,
        goal: Call,
        facts: Sequence[Fact],
        fixed: Point,
        share: float = 1,
        is_false: bool = False,
    ) -> Asked | None:
        values, setting = {name: formula(text) for name, text in fixed.items()}, self._setting
        share *= 1 if self._is_likely or not relevance.is_about_reals(goal, setting) else 0.4
        with suppress(TooLargeError):
            form = posed(FALSE if is_false else goal, facts, setting, (), self._whole, values, True)
            if (
                answer := self._prover.ask(form.question, share, seeks="witness")
            ).verdict == Verdict.REFUTED:
                whole = posed(goal, facts, setting, (), self._whole, {}, True)
                return Asked(whole, replace(answer, witness={**fixed, **(answer.witness or {})}))
        return None

    def _sizes(self, goal: Call, facts: Sequence[Fact], real: Sequence[Fact]) -> Iterator[Point]:
        """Values that the hypotheses allow, for the whole numbers and for those not in the step.

        The ends of its sums are small, but not so small that a sum has one term.
        """
        try:
            claim, *given = (
                self._setting.unfolded(s, (), []) for s in (goal, *(f.statement for f in facts))
            )
        except TooLargeError:
            return
        ends = sorted(ends_in([claim]) & variables(claim))
        counts = sorted(
            (ends_in(given) | {*self._whole}) & variables(all_of([claim, *given])) | {*ends}
        )
        total = reduce(lambda a, b: Binary("+", a, Variable(b)), counts, number(0))
        found = None
        for least in (2, 3, 1) if ends else (1,):
            large = [call(">=", Variable(name), number(least)) for name in ends]
            more = [*real, *map(_assumed, large)]
            tries = (
                call(">", total, number(size * len(counts)))
                for size in _SIZES
                if size >= least and counts
            )
            if found := next(filter(None, (self._ask(x, more, {}, 0.2) for x in tries)), None):
                point = (found.answer.witness or {}).items()
                yield {k: x for k, x in point if k in counts or k not in variables(claim)}
        yield from [{}] * (not found)

    def _of_one_copy(self, goal: Call, facts: Sequence[Fact]) -> list[Fact]:
        """Where all entries have one law, a fact about each is one about the first.

        The rewards of the one arm in a step are given one law, and the other arms are left out.
        """
        setting, arms = self._setting, set[Formula]()
        with suppress(TooLargeError):
            parts = walk(setting.unfolded(goal, (), []))
            arms = {part.arguments[0] for part in parts if is_call(part, REWARD.name)}
        reward = str(symbol_of(REWARD))
        if len(arms) == 1:
            rewards = [replace(fact, text=COPIES) for fact in setting.about(reward, Kind.RANDOM)]
            self._setting = setting = Setting([*rewards, *setting.facts], setting.indices)

        def first(fact: Fact) -> Fact:
            statement, values = fact.statement, iter([*arms][: reward in fact.subjects])
            symbols = {str(symbol_of(part)) for part in walk(statement) if is_entry(part)}
            laws = [[f.text for f in setting.about(s, Kind.RANDOM)][:1] for s in symbols]
            is_of_law = all(
                is_call(side, "mean", "variance", "prob") for side in _body(statement).arguments[:1]
            )
            entries = {part for part in walk(statement) if is_entry(part)}
            rest = replaced(_body(statement), dict.fromkeys(entries, number(0)))
            is_of_law |= len(entries) == 1 and variables(rest) <= variables(statement)
            if not (
                (laws == [[COPIES]] and is_of_law) or (reward in fact.subjects and len(arms) == 1)
            ):
                return fact
            while statement.name == "forall" and len(statement.arguments) == 4:
                body, index, *_ = statement.arguments
                inner = substitute(body, {str(symbol_of(index)): next(values, number(1))})
                statement = inner if isinstance(inner, Call) else FALSE
            return replace(fact, statement=statement)

        return [*map(first, facts)]


def _assumed(statement: Call) -> Fact:
    return Fact(Kind.GIVEN, Lexeme(""), statement=statement)


def _body(statement: Call) -> Call:
    inner = statement.arguments[0]
    return _body(inner) if statement.name == "forall" and isinstance(inner, Call) else statement
