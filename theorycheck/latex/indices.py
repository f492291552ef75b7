"""Whether a formula in i is about one entry of a family, or about each."""

import re

from theorycheck.formulas.logic import all_of, call, conjuncts, is_entry
from theorycheck.formulas.pasted.forms import INFINITY, shifted
from theorycheck.formulas.tree import Call, Formula, Number, Variable, variables
from theorycheck.latex.context import Context
from theorycheck.latex.facts import Kind, Life, side_of
from theorycheck.latex.lexemes import Lexeme, source_of
from theorycheck.latex.notation import occurrences
from theorycheck.latex.relations import ONE, ZERO, Formulas
from theorycheck.latex.sentences import Clause, Mood, Parsed

_ALL = re.compile(r"\{?\\math(?:cal|bb) ?\{?[AKNR]\}?\}?(?:\^\{?[*d+]\}?)?")
_PLAINLY = re.compile(
    r"(?:\b(?:for|at|in|with|and)|,|^)(?: ?\b(?:all|any|every|each|the|an?|integers?"
    r"|arms?|actions?|experts?|rounds?|times?|steps?|ind(?:ex|ices)|fixed|given|blocks?"
    r"|phases?|players?|such that))*$|\b(?:of|if|when) (?:arm|round|time|action)$"
)
_QUALIFIED = re.compile(r"(?:is|are|was|has|that|which|whose|in which|where|with|such that) [a-z]")


class Indices:
    """Those of one sentence."""

    def __init__(self, sentence: Parsed, formulas: Formulas, context: Context) -> None:
        self._sentence, self._formulas, self._context = sentence, formulas, context

    def conditions_on(self, name: str) -> list[Clause]:
        return [
            clause
            for clause in self._sentence.clauses
            if clause.mood == Mood.FOR
            and not clause.is_step
            and clause.stated
            and any(name in variables(member.tree) for member in clause.stated.subjects)
        ]

    def has_unread_condition(self, name: str, at: Lexeme | None = None) -> bool:
        """Such as "for a outside S" or "for odd i"; but not "for each arm a in A"."""
        for clause in self._conditions(name, at):
            sides, signs = clause.chain.sides, [sign.text for sign in clause.chain.signs]
            is_whole_set = signs == [r"\in"] and _ALL.fullmatch(source_of(sides[1]))
            after = self._sentence.after(self._sentence.clauses.index(clause))
            if (
                (signs and not (clause.stated or is_whole_set))
                or not _PLAINLY.search(clause.lead)
                or _QUALIFIED.match(after)
            ):
                return True
        return False

    def is_restricted(self, name: str, at: Lexeme) -> bool:
        """Whether the formula there is for fewer values than 1, 2, and so on up to a bound."""
        links = (x.tree for c in self._conditions(name, at) if c.stated for x in c.stated.links)
        guards = (part for link in links if isinstance(link, Call) for part in conjuncts(link))
        return any(
            (side := side_of(guard, name)) != "upper"
            and not (
                side
                and {ZERO, ONE} & {*guard.arguments}
                and guard != call(">", Variable(name), ONE)
            )
            for guard in guards
        )

    def _conditions(self, name: str, at: Lexeme | None) -> list[Clause]:
        """Those on the index. One that follows a later relation belongs to that."""
        found, is_past = list[Clause](), False
        for clause in self._sentence.clauses:
            letters = [x.text.lstrip("\\") for x in clause.chain.sides[0] if x.text != " "]
            is_about = letters == [name] or (
                clause.stated and name in (m.symbol for m in clause.stated.subjects)
            )
            if is_about and clause.mood in (Mood.FOR, Mood.IF, Mood.SOME) and not clause.is_step:
                found.append(clause)
            elif is_past and clause.chain.signs:
                break
            is_past |= clause.at is at
        return found

    def is_quantified(self, statement: Call) -> bool:
        return any(map(self.conditions_on, self.open_indices(statement)))

    def guards(self, name: str) -> list[Call]:
        links = (link.tree for c in self.conditions_on(name) if c.stated for link in c.stated.links)
        return [part for link in links if isinstance(link, Call) for part in conjuncts(link)]

    def open_indices(self, statement: Formula) -> list[str]:
        inside = (
            x for found, _ in occurrences(statement) if is_entry(found) for x in found.arguments
        )
        names = {name for index in inside for name in variables(index)} & variables(statement)
        return sorted(names & self._formulas.indices)

    def for_all(self, statement: Call, is_new: bool, is_forced: bool = False) -> Call:
        """Over each index that the text leaves open, and has not fixed."""
        context = self._context
        for name in reversed(self.open_indices(statement)):
            is_said = bool(self.conditions_on(name))
            earlier = [
                fact
                for fact in context.live
                if name in fact.symbols
                and fact.kind in (Kind.GIVEN, Kind.DOUBT, Kind.DESCRIBED, Kind.DEFINED)
            ]
            earlier = [
                f
                for f in earlier
                if not is_said or any(f.at is c.at for c in self._sentence.clauses)
            ]
            is_picked = any(fact.kind != Kind.GIVEN for fact in earlier)
            declared = context.about(name, Kind.FREE, Kind.WHOLE)
            is_picked |= not is_said and any(f.is_new or f.life == Life.PAPER for f in declared)
            is_picked |= self.has_unread_condition(name)
            is_picked |= any(c.mood == Mood.IF for c in self._sentence.clauses)
            if not is_forced and (is_picked or not (is_said or is_new)):
                continue
            guards = [
                *self.guards(name),
                *(fact.statement for fact in earlier if fact.kind == Kind.GIVEN),
            ]
            statement = self._over(
                statement, Variable(name), [g for g in dict.fromkeys(guards) if g != statement]
            )
        return statement

    def _over(self, statement: Call, index: Variable, guards: list[Call]) -> Call:
        first, last = self._formulas.usual_range(statement, index) or (ONE, INFINITY)
        rest = []
        for guard in guards:
            side, (other, *_) = (
                side_of(guard, index.name),
                [x for x in guard.arguments if x != index] or [index],
            )
            if (
                not side
                or guard.name == "forall"
                or (len(guard.name) == 1 and not isinstance(other, Number))
            ):
                rest.append(guard)
            elif side == "lower":
                first = shifted(other, 1) if len(guard.name) == 1 else other
            else:
                last = shifted(other, -1) if len(guard.name) == 1 else other
        return call(
            "forall",
            call("implies", all_of(rest), statement) if rest else statement,
            index,
            first,
            last,
        )
