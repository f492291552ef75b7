"""The facts of a sentence: its formulas in their moods, and what its words leave in doubt."""

from collections.abc import Iterator

from theorycheck.latex import hedges
from theorycheck.latex.context import Context
from theorycheck.latex.definitions import Definitions
from theorycheck.latex.facts import CASES, CHANCE, LAWS, LOGARITHM, Fact, Kind, Life
from theorycheck.latex.hypotheses import Hypotheses
from theorycheck.latex.indices import Indices
from theorycheck.latex.introductions import Introductions
from theorycheck.latex.lexemes import Lexeme
from theorycheck.latex.place import ASSUMING, Place
from theorycheck.latex.relations import Formulas
from theorycheck.latex.sentences import Mood, Parsed
from theorycheck.latex.vocabulary import Glossary, Phrases


class Prose:
    _introductions: Introductions
    _at: Lexeme

    def __init__(self, formulas: Formulas, context: Context) -> None:
        self._formulas, self._context, self._glossary = formulas, context, Glossary()
        self._place = Place(formulas, context)
        self.definitions, self.hypotheses = Definitions(self._place), Hypotheses(self._place)

    @property
    def indices(self) -> Indices:
        return self._place.indices

    def start(self, sentence: Parsed, at: Lexeme) -> None:
        """Take in what its words say, before any of its formulas."""
        is_statement = self._context.environment == "statement"
        phrases = Phrases(sentence, self._formulas, self._glossary, is_statement)
        self._place.sentence, self._at = sentence, at
        if hedges.turns(sentence):
            self.hypotheses.turn(at)
        self._introductions = Introductions(self._place, self.definitions, phrases)
        for fact in self._doubts_of_words(at):
            self._context.add(fact)

    def take_rest(self) -> None:
        self._introductions.take_rest(self._at)

    def finish(self) -> None:
        self.take_rest()
        self._place.leave_sentence()

    def direct(self, sentence: Parsed, law: str | None) -> None:
        """An author's comment gives a hypothesis, or with a `law` a random variable.

        It accounts for its symbols, whatever the words before it have left in doubt.
        """
        context, self._place.sentence = self._context, sentence
        for clause in sentence.clauses:
            for symbol in (
                str(m.symbol) for m in (clause.stated.subjects if clause.stated else ())
            ):
                context.clear(symbol)
                if not context.about(symbol, Kind.FREE, Kind.DEFINED):
                    context.live.append(
                        Fact(Kind.FREE, clause.at, frozenset({symbol}), life=Life.PAPER)
                    )
                if law is not None or (clause.stated and clause.stated.is_whole):
                    kind = Kind.WHOLE if law is None else Kind.RANDOM
                    context.add(
                        Fact(kind, clause.at, frozenset({symbol}), text=law or "", life=Life.PAPER)
                    )
            for link in clause.stated.links if clause.stated else ():
                self.hypotheses.assume(
                    link,
                    clause,
                    Life.PAPER if context.scopes[-1].is_setting else Life.SECTION,
                    is_new=True,
                )

    def take(self, place: int) -> None:
        """A formula that is no displayed step."""
        clause, introductions = self._place.sentence.clauses[place], self._introductions
        if not clause.stated or (clause.chain.signs and clause.mood == Mood.BARRED):
            if clause.chain.signs:
                self.hypotheses.doubt(clause)
            return
        members, links = clause.stated.subjects, clause.stated.links
        is_new = bool(members) and all(map(self._place.is_new, members))
        is_first = bool(members) and not any(self._context.about(m.symbol) for m in members)
        life = self._place.life(
            introductions.mood_for_life(clause, place, is_new), is_new or is_first
        )
        if members and all(member.symbol in self._formulas.indices for member in members):
            life = min(life, Life.SECTION if clause.mood == Mood.LET else Life.PARAGRAPH)
        is_chain = len(links) == len(clause.chain.signs) and r"\in" not in clause.chain.source
        found = [
            self.definitions.definition(x, clause, k) if is_chain or not k else None
            for k, x in enumerate(links)
        ]
        if any(found):
            for link, definition in zip(links, found, strict=True):
                if definition:
                    self.definitions.define(definition, link, clause)
                else:
                    self.hypotheses.claim(link, clause)
            introductions.add_traits(clause, life, (Kind.WHOLE, Kind.RANDOM, Kind.NO_NUMBER))
            return
        is_assumed = clause.mood in ASSUMING or (is_new and clause.mood != Mood.SOME)
        is_assumed |= clause.mood == Mood.PLAIN and (
            is_first or self._context.environment == "setting"
        )
        for member in members:
            introductions.introduce(member, clause, place, life, is_assumed)
            introductions.qualify(member, clause, place, life)
        introductions.add_traits(clause, life, set(Kind) - {Kind.FREE})
        for link in links:
            if is_assumed or clause.mood == Mood.SOME:
                self.hypotheses.assume(
                    link, clause, life, not {m.symbol for m in members} & self._place.seen
                )
            else:
                self.hypotheses.claim(link, clause)

    def _doubts_of_words(self, at: Lexeme) -> Iterator[Fact]:
        sentence = self._place.sentence
        inline = [clause for clause in sentence.clauses if not clause.is_step]
        nouns = self._glossary.nouns.items()
        named = {symbol for noun, symbols in nouns if noun in sentence.words for symbol in symbols}
        bare = {
            s for clause in inline if not clause.chain.signs for s in self._place.symbols_in(clause)
        }
        mentioned = {symbol for clause in inline for symbol in self._place.symbols_in(clause)}
        is_argued = self._context.environment in ("statement", "proof", "setting")
        life = Life.SECTION if is_argued or "trivial" in sentence.words else Life.PARAGRAPH
        life = self._place.life(Mood.ASSUME, False) if hedges.assumes(sentence) else life
        own = {
            CHANCE: Life.SECTION,
            LAWS: Life.SECTION,
            LOGARITHM: Life.PAPER,
            "": min(life, Life.SECTION),
        }
        if hedges.names_a_case(sentence) and self._context.environment != "statement":
            yield Fact(Kind.DOUBT, at, frozenset({CASES}))
        if self._place.last_named and hedges.says_more(sentence):
            yield Fact(
                Kind.DOUBT, at, self._place.last_named, text=self._place.quote(), life=Life.PAPER
            )
        for symbols in hedges.doubted(
            sentence, bare, mentioned, named, is_argued, self._introductions.is_understood
        ):
            yield Fact(
                Kind.DOUBT,
                at,
                symbols,
                text=self._place.quote(),
                life=own.get(min(symbols, default=""), life),
            )
