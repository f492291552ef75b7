"""Which equations give a symbol its value, and for how long."""

from collections.abc import Iterable

from theorycheck.formulas.logic import call, is_call, is_entry
from theorycheck.formulas.tree import Call, Formula, Number, Variable, children, variables
from theorycheck.latex.displays import DEFINES, IS_DEFINED_AS
from theorycheck.latex.facts import Fact, Kind, Life
from theorycheck.latex.lexemes import Lexeme
from theorycheck.latex.mathematics import Reading
from theorycheck.latex.notation import symbol_of, symbols_of
from theorycheck.latex.place import ALWAYS, ASSUMING, CONDITIONS, Place
from theorycheck.latex.relations import Member
from theorycheck.latex.sentences import Clause, Mood


class Definitions:
    def __init__(self, place: Place) -> None:
        self._place, self._formulas, self._context = place, place.formulas, place.context

    def definition(self, link: Reading, clause: Clause, place: int) -> Call | None:
        """As head == body, if the link at that place in its chain is one."""
        if not (is_call(link.tree, "==") and clause.chain.signs):
            return None
        sign, (left, right) = clause.chain.signs[place].text, link.tree.arguments
        is_marked = sign in (DEFINES, IS_DEFINED_AS)
        if is_marked and _is_head(right) and (sign == IS_DEFINED_AS or not _is_head(left)):
            return call("==", right, left)
        is_defining = is_marked or (not place and _is_head(left) and self.defines(left, clause))
        return link.tree if is_defining and _is_head(left) else None

    def defines(self, head: Formula, clause: Clause) -> bool:
        """Whether an equation with this symbol on its left gives the symbol its value."""
        context, symbol = self._context, symbol_of(head)
        is_defined = context.about(symbol, Kind.DEFINED)
        if clause.mood in (Mood.BARRED, Mood.SOME):
            return False
        if clause.mood in (Mood.ASSUME, Mood.IF) and context.about(symbol, Kind.RANDOM):
            return False
        if clause.cue.startswith("writ") and clause.is_step and symbol in self._place.seen:
            return False
        if clause.mood in (Mood.LET, Mood.WHERE) and (clause.is_near or not clause.is_step):
            return True
        is_tuned = isinstance(head, Variable) and bool(
            context.about(symbol, Kind.FREE, Kind.DEFINED)
        )
        is_tuned = is_tuned and (clause.mood != Mood.PLAIN or not is_defined)
        if (
            is_tuned
            and not clause.is_step
            and (clause.mood != Mood.CLAIM or clause.cue[:2] == "us")
        ):
            return True
        if clause.mood in ASSUMING and not clause.is_step:
            return (isinstance(head, Variable) and not is_defined) or self._place.is_new(
                Member(Reading(head))
            )
        if clause.mood == Mood.CLAIM and (clause.is_step or symbol in self._place.seen):
            return False
        if clause.is_step and not all(isinstance(x, Variable | Number) for x in children(head)):
            return False
        is_argued = context.environment in ("statement", "proof") and clause.is_step
        return (
            not is_defined
            and not context.about(symbol, Kind.FREE)
            and not (is_argued and symbol in self._place.seen)
        )

    def define(self, equation: Call, link: Reading, clause: Clause) -> None:
        head, body = equation.arguments
        symbol, context = symbol_of(head), self._context
        is_new = self._place.is_new(Member(Reading(head)))
        # That K = 2, or K = M, is more often a case than a choice for good.
        is_case = not is_new and (not symbols_of(body) or isinstance(body, Variable))
        is_marked = clause.mood in (Mood.LET, Mood.WHERE) or clause.chain.signs[0].text == DEFINES
        is_new |= is_marked and not is_case and not context.about(symbol)
        is_passing = clause.mood in CONDITIONS and not is_new and (is_case or clause.cue != "with")
        life = self._place.life(clause.mood if is_passing else Mood.LET, is_new)
        is_open = context.environment in ("section", "aside")
        if symbol in self._formulas.indices and not (is_marked and not is_open):
            life = min(life, Life.PARAGRAPH if is_marked else Life.SENTENCE)
        elif is_case and is_open and not ALWAYS.search(self._place.sentence.words):
            life = min(life, Life.PARAGRAPH)
        is_value = isinstance(head, Variable) and (
            not symbols_of(body) or isinstance(body, Variable)
        )
        if is_value and symbol in self._place.seen and clause.mood not in (Mood.LET, Mood.ASSUME):
            life = life if clause.chain.signs[0].text == DEFINES else Life.SENTENCE
        others = (
            tuple(x for x in link.others if isinstance(x, Call)) if link.tree == equation else ()
        )
        self.add(equation, others, clause.at, life, link.guess)

    def add(
        self, equation: Call, others: tuple[Call, ...], at: Lexeme, life: Life, guess: str = ""
    ) -> None:
        context, (head, body) = self._context, equation.arguments
        subjects = frozenset({str(symbol_of(head))})
        indices = head.arguments if isinstance(head, Call) else ()
        names = tuple(dict.fromkeys(x.name for x in indices if isinstance(x, Variable)))
        is_general = len(names) == len(indices) and not any(
            context.about(name, Kind.DEFINED) or name.endswith("_star") for name in names
        )
        is_fixed = any(
            n not in variables(body) and not self._place.indices.conditions_on(n) for n in names
        )
        is_general &= not (
            is_fixed and min(subjects) in self._place.seen and bool(symbols_of(body))
        )
        is_guarded = any(c.mood == Mood.IF and c.chain.signs for c in self._place.sentence.clauses)
        is_guarded |= bool(context.about(min(subjects), Kind.DEFINED)) and any(
            map(self._place.indices.guards, names)
        )
        is_guarded |= any(self._place.indices.has_unread_condition(name, at) for name in names)
        is_general &= not any(self._place.indices.is_restricted(name, at) for name in names)
        if (
            is_general
            and not (is_guarded and indices)
            and not subjects & self._beneath(body, names)
        ):
            context.add(
                Fact(Kind.DEFINED, at, subjects, equation, names, guess, life, others=others)
            )
            return
        if not (isinstance(head, Variable) and subjects & symbols_of(body)):  # an update
            statement = self._place.indices.for_all(equation, is_new=not is_fixed)
            is_open = any(fact.kind == Kind.DEFINED for fact in context.about(min(subjects)))
            context.lapse(
                lambda f: (
                    is_open and is_guarded and f.kind == Kind.DEFINED and f.subjects == subjects
                )
            )
            context.add(
                Fact(
                    Kind.GIVEN,
                    at,
                    subjects,
                    statement,
                    life=Life.SENTENCE if is_guarded else life,
                    is_conditional=is_guarded or life == Life.SENTENCE,
                )
            )
        if not context.about(min(subjects), Kind.FREE, Kind.DEFINED) or isinstance(head, Variable):
            context.add(Fact(Kind.DOUBT, at, subjects, text=self._place.quote(), life=life))

    def _beneath(self, body: Formula, parameters: Iterable[str]) -> set[str]:
        """The symbols that it rests on, through definitions."""
        found, pending = set[str](), list(symbols_of(body) - {*parameters})
        while pending:
            if (symbol := pending.pop()) not in found:
                found.add(symbol)
                pending += [s for f in self._context.about(symbol, Kind.DEFINED) for s in f.symbols]
        return found


def _is_head(node: Formula) -> bool:
    return isinstance(node, Variable) or is_entry(node)
