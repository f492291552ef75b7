"""A relation as a hypothesis, as a claim, or as a doubt if it is not understood."""

import re
from contextlib import suppress
from dataclasses import replace

from theorycheck.formulas.logic import call, conjuncts, is_entry
from theorycheck.formulas.pasted.forms import INFINITY
from theorycheck.formulas.tree import Call, Variable, variables
from theorycheck.latex import hedges
from theorycheck.latex.displays import DEFINES
from theorycheck.latex.facts import CASES, CHANCE, Fact, Kind, Life
from theorycheck.latex.lexemes import Lexeme
from theorycheck.latex.mathematics import Reading, UnreadError
from theorycheck.latex.notation import occurrences, replaced, symbol_of, symbols_of
from theorycheck.latex.place import ASSUMING, CONDITIONS, Place
from theorycheck.latex.relations import ONE
from theorycheck.latex.sentences import Clause, Mood
from theorycheck.latex.vocabulary import COPIES


class Hypotheses:
    def __init__(self, place: Place) -> None:
        self._place, self._formulas, self._context = place, place.formulas, place.context
        self._supposed: list[Fact] = []
        """By the last sentence that supposed something of a known symbol."""

    def turn(self, at: Lexeme) -> None:
        """To another case, which is in doubt unless the sentence states it."""
        place, over = self._place, [fact for fact in self._supposed if fact in self._context.live]
        self._context.lapse(lambda fact: fact in over)
        inline = (c for c in place.sentence.clauses if c.chain.signs and not c.is_step)
        symbols = frozenset[str]().union(*(fact.bound for fact in over))
        if symbols and not any(symbols & place.symbols_in(clause) for clause in inline):
            self._context.add(Fact(Kind.DOUBT, at, symbols, text=place.quote()))

    def assume_displayed(self, link: Reading, clause: Clause) -> None:
        members = clause.stated.subjects if clause.stated else []
        is_new = bool(members) and all(map(self._place.is_new, members))
        self.assume(link, clause, self._place.life(clause.mood, is_new), is_new)

    def assume(self, link: Reading, clause: Clause, life: Life, is_new: bool) -> None:
        context, members = self._context, clause.stated.subjects if clause.stated else []
        subjects = frozenset(str(member.symbol) for member in members)
        is_new &= bool(members)
        is_turn = clause.mood in (Mood.ASSUME, Mood.IF) or clause.mood == Mood.FOR
        is_case = life == Life.SENTENCE or "case" in self._place.sentence.words
        is_supposed = (
            clause.mood == Mood.ASSUME and not is_new and context.environment != "statement"
        )
        is_case |= (
            is_supposed and not context.scopes[-1].is_setting and context.environment != "setting"
        )
        if is_supposed and not any(
            fact.at is c.at for fact in self._supposed for c in self._place.sentence.clauses
        ):
            self._supposed = []
        for part in conjuncts(link.tree) if isinstance(link.tree, Call) else ():
            whole = (
                part
                if clause.mood in CONDITIONS and not self._place.indices.is_quantified(part)
                else self._place.indices.for_all(part, is_new)
            )
            if clause.mood == Mood.FOR and any(is_entry(found) for found, _ in occurrences(part)):
                whole = part  # "for each arm i with a gap above 0" picks arms
            whole = self._of_each_copy(whole)
            others = tuple(other for other in link.others if isinstance(other, Call))
            fact = Fact(
                Kind.GIVEN,
                clause.at,
                subjects & symbols_of(part),
                whole,
                text=link.guess,
                life=life,
                others=others,
                is_conditional=is_case,
            )
            if is_turn:
                context.lapse(lambda old, new=fact: self._is_other_case(old, new))  # type: ignore[misc]
                context.lapsed = [
                    old for old in context.lapsed if not self._is_other_case(old, fact)
                ]
            context.add(fact)
            self._supposed += [fact] * is_supposed
            if (
                wider := self._place.indices.for_all(part, is_new=True, is_forced=True)
            ) != whole and whole == part:
                context.lapsed.append(replace(fact, statement=wider))

    def _is_other_case(self, old: Fact, new: Fact) -> bool:
        """Whether a hypothesis of an earlier clause gives way: x > 1 follows x <= 1."""
        if (
            old.kind != Kind.GIVEN
            or old.symbols != new.symbols
            or (old.life == Life.PAPER and old in self._context.scopes[-1].live)
        ):
            return False
        is_own = any(old.at is clause.at for clause in self._place.sentence.clauses)
        is_same_sides = {*old.statement.arguments} == {*new.statement.arguments}
        is_turn = re.search(
            r"\b(?:now|case|instead|conversely|hand|next|finally)\b", self._place.sentence.words
        )
        is_local = (
            old not in self._context.scopes[-1].live and old not in self._context.scopes[-1].final
        )
        is_passing = old.life < Life.SECTION and (is_local or is_same_sides)
        return (is_same_sides and old.at is not new.at) or (
            not is_own and (is_passing or bool(is_turn and is_local and old.life < Life.PAPER))
        )

    def _of_each_copy(self, statement: Call) -> Call:
        """What is assumed of the law of X_1 is so of all its copies."""
        entries = {found for found, _ in occurrences(statement) if is_entry(found)}
        if len(entries) != 1 or (only := entries.pop()).arguments != (ONE,):
            return statement
        if not any(f.text == COPIES for f in self._context.about(symbol_of(only), Kind.RANDOM)):
            return statement
        index = Variable(
            next(name for name in ("i", "j", "i_1") if name not in variables(statement))
        )
        return call(
            "forall", replaced(statement, {only: Call(only.name, (index,))}), index, ONE, INFINITY
        )

    def claim(self, link: Reading, clause: Clause, steps: tuple[int, ...] = ()) -> None:
        if not isinstance(link.tree, Call):
            return
        labels = frozenset(clause.chain.labels)
        life = (
            Life.SENTENCE
            if any(c.mood == Mood.IF for c in self._place.sentence.clauses)
            else Life.SECTION
        )
        members = clause.stated.subjects if clause.stated and not steps else []
        subjects = frozenset(str(member.symbol) for member in members)
        whole = self._place.indices.for_all(link.tree, is_new=True)
        is_sure = bool(steps) and not hedges.names_a_case(self._place.sentence)
        is_sure = is_sure and not any(map(_limits_outcomes, self._context.live))
        self._context.add(
            Fact(
                Kind.CLAIMED,
                clause.at,
                subjects,
                whole,
                life=life,
                steps=steps,
                labels=labels,
                is_conditional=not is_sure,
            )
        )

    def doubt(self, clause: Clause, redefines: bool = False) -> None:
        """A formula that was not read, or not in a mood that is understood."""
        is_assumed = clause.mood in (*ASSUMING, Mood.BARRED) or not clause.chain.is_displayed
        symbols = self._place.symbols_in(clause, 1)
        if clause.mood in ASSUMING and clause.chain.signs[0].text != r"\in" and not symbols:
            symbols = self._names_in(clause)
        is_let = clause.mood in (Mood.LET, Mood.WHERE) and clause.chain.signs[0].text in (
            "==",
            DEFINES,
        )
        if redefines or is_let:
            self._context.lapse(lambda fact: fact.kind == Kind.DEFINED and fact.subjects <= symbols)
        if symbols and (is_assumed or redefines):
            life = self._place.life(clause.mood, not symbols & self._place.seen)
            life = min(life, Life.PARAGRAPH) if clause.mood in (Mood.BARRED, Mood.CLAIM) else life
            self._context.add(
                Fact(
                    Kind.DOUBT,
                    clause.at,
                    frozenset(symbols),
                    text=self._place.quote(),
                    life=life,
                    is_new=redefines or is_let,
                )
            )

    def _names_in(self, clause: Clause) -> set[str]:
        found = set[str]()
        for side in clause.chain.sides:
            with suppress(UnreadError):
                tokens = self._formulas.tokens(side)
                pairs = zip(tokens, [None, *tokens], strict=False)
                names = [
                    x.text for x, y in pairs if x.kind == "name" and not (y and y.is_sign("_"))
                ]
                found |= {name + count for name in names for count in ("", "/1", "/2")}
        return found


def _limits_outcomes(fact: Fact) -> bool:
    """Whether what follows it may be said of an event, or of a case."""
    if fact.kind == Kind.DOUBT:
        return fact.subjects <= {CHANCE, CASES}
    return fact.kind == Kind.GIVEN and fact.is_conditional
