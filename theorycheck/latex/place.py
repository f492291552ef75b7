"""Where the reading of a paper stands: the sentence in hand, and the symbols met before it."""

import re
from contextlib import suppress

from theorycheck.core.errors import shorten
from theorycheck.latex.context import Context
from theorycheck.latex.facts import Life
from theorycheck.latex.indices import Indices
from theorycheck.latex.mathematics import UnreadError
from theorycheck.latex.notation import symbols_of
from theorycheck.latex.relations import Formulas, Member
from theorycheck.latex.sentences import Clause, Mood, Parsed

CONDITIONS = (Mood.FOR, Mood.IF)
ASSUMING = (Mood.LET, Mood.ASSUME, Mood.WHERE, *CONDITIONS)
ALWAYS = re.compile(
    r"throughout|from now on|henceforth|always|in the (?:rest|remainder|sequel)|what follows"
)


class Place:
    def __init__(self, formulas: Formulas, context: Context) -> None:
        self.formulas, self.context, self.sentence = formulas, context, Parsed("", [], [])
        self.seen: set[str] = set()
        """The symbols of all earlier sentences."""
        self.last_named = frozenset[str]()
        self.obscure: set[str] = set()
        """Those that the text used before it said what they are."""

    def leave_sentence(self) -> None:
        stated = (c.stated for c in self.sentence.clauses if c.stated and not c.is_step)
        self.last_named = frozenset(str(member.symbol) for x in stated for member in x.subjects)
        for clause in self.sentence.clauses:
            fresh = self.symbols_in(clause) - self.seen
            self.seen |= fresh
            self.obscure |= {symbol for symbol in fresh if not self.context.about(symbol)}

    @property
    def indices(self) -> Indices:
        return Indices(self.sentence, self.formulas, self.context)

    def is_new(self, member: Member) -> bool:
        is_forgotten = member.symbol not in self.obscure and not self.context.about(member.symbol)
        return member.symbol not in self.seen or is_forgotten

    def life(self, mood: Mood, is_new: bool) -> Life:
        if mood in CONDITIONS:
            return Life.SENTENCE if mood == Mood.IF else Life.PARAGRAPH
        is_setting = self.context.scopes[-1].is_setting or self.context.environment == "setting"
        is_lasting = is_new or is_setting or ALWAYS.search(self.sentence.words)
        return Life.PAPER if is_lasting else Life.SECTION

    def quote(self) -> str:
        return shorten(self.sentence.quoted())

    def symbols_in(self, clause: Clause, sides: int | None = None) -> set[str]:
        found = set[str]()
        for side in clause.chain.sides[:sides] if clause.stated is None else clause.chain.sides:
            with suppress(UnreadError):
                for member in self.formulas.members(side):
                    found |= {member.symbol} if sides and member.symbol else symbols_of(member.tree)
        return found
