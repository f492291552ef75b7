"""What the words round a symbol say of it: that it is free, whole or random, or not free."""

import re
from collections.abc import Iterable
from dataclasses import replace

from theorycheck.formulas.logic import all_of, call, conjuncts, is_entry
from theorycheck.formulas.pasted.forms import INFINITY
from theorycheck.formulas.tree import Call, Variable
from theorycheck.latex import hedges
from theorycheck.latex.definitions import Definitions
from theorycheck.latex.dependence import occasions
from theorycheck.latex.facts import Fact, Kind, Life, side_of
from theorycheck.latex.lexemes import Lexeme
from theorycheck.latex.mathematics import Reading
from theorycheck.latex.notation import symbol_of, symbols_of
from theorycheck.latex.place import ASSUMING, CONDITIONS, Place
from theorycheck.latex.relations import ONE, Member
from theorycheck.latex.sentences import Clause, Mood
from theorycheck.latex.vocabulary import COPIES, NO_OBJECT, Phrases, Said

_ANY = re.compile(r"\b(?:all|any|every|each|arbitrary)\b")
_DESCRIBING = re.compile(
    r"(?:is|are|be|denotes?|stands? for|represents?|counts?|for (?:the|its)|being"
    r"|to denote|as the)\b"
    r"|(?:, )?the (?![^,;]*(?:\b(?:is|are|has)\b|§\d+ th))"
)
# A quantity so described depends on others, whatever its range.
_DEPENDENT = re.compile(
    r"\b(?:smallest|largest|least|greatest|mini\w+|maxi\w+|number of|first|last|best|optimal|total"
    r"|sum|average|solution|root|solves|unique|empirical|estimat\w+|index|count|regret"
    r"|value of|size"
    r"|probability (?:of|that)|\w*variance|norm|radius|width|bound|output|returned"
    r"|defined|given (?:by|in)"
    r"|as in|from|depend\w*|chosen|specified|determined|tuned|sub-?optimal|worst|time|median)\b"
)
_OF_FAMILIES = re.compile(
    r"\b(?:loss(?:es)?|rewards?|gains?|costs?|gaps?|means?|numbers?|reals?|sequences?|scalars?"
    r"|variables?|constants?|weights|coefficients|values)\b"
)
_AT_MOST_ONE = re.compile(r"probability|confidence|\bgap\b|fraction|discount|mixing")
_UNIVERSAL = re.compile(r"(?:universal|absolute|numerical|some|suitable) (?:positive )?constants?")


class Introductions:
    """Those of one sentence."""

    def __init__(self, place: Place, definitions: Definitions, phrases: Phrases) -> None:
        self._place, self._formulas, self._context = place, place.formulas, place.context
        self._definitions, self._said = definitions, list(phrases.said())
        self._explained, self._freed = phrases.explained, set[str]()
        self.is_understood = bool(self._said)

    def _add(self, fact: Fact) -> None:
        sentence = self._place.sentence
        for place, clause in enumerate(sentence.clauses):
            if fact.at is clause.at and fact.kind in (Kind.FREE, Kind.DESCRIBED):
                fact = replace(
                    fact, occasions=occasions(sentence, place, min(fact.subjects), self._formulas)
                )
        self._context.add(fact)

    def take_rest(self, at: Lexeme) -> None:
        """What the words say of symbols that no formula has alone, such as the rewards."""
        named = {
            m.symbol for c in self._place.sentence.clauses if c.stated for m in c.stated.subjects
        }
        for said in [said for said in self._said if said.subject.symbol not in named]:
            self._said.remove(said)
            self._add_said(said, at, self._place.life(Mood.LET, is_new=True))

    def mood_for_life(self, clause: Clause, place: int, is_new: bool) -> Mood:
        """That of "with $K \\ge 2$ arms" is no passing condition, and that of "for i > 1" is."""
        members = clause.stated.subjects if clause.stated else []
        if clause.mood != Mood.FOR:
            return clause.mood
        if all(member.symbol in self._formulas.indices for member in members):
            has_steps = any(other.is_step for other in self._place.sentence.clauses)
            return Mood.FOR if has_steps else Mood.IF
        is_any = _ANY.search(self._phrase_before(place))
        is_named = place in self._explained or (is_new and clause.cue == "with")
        is_named |= not clause.chain.signs and clause.lead.endswith("and")
        return Mood.LET if is_named and not is_any else Mood.FOR

    def introduce(
        self, member: Member, clause: Clause, place: int, life: Life, is_assumed: bool
    ) -> None:
        context, symbol = self._context, str(member.symbol)
        subjects, words = frozenset({symbol}), self._words_about(place)
        is_sorted = any(s.kind == Kind.FREE and s.subject.symbol == symbol for s in self._said)
        is_any = clause.mood == Mood.FOR and bool(_ANY.search(self._phrase_before(place)))
        is_let = clause.mood == Mood.LET and clause.is_near
        if clause.mood == Mood.SOME or _UNIVERSAL.search(words):
            self._add(
                Fact(Kind.DESCRIBED, clause.at, subjects, text=self._place.quote(), life=life)
            )
            return
        bounds = (
            [link.tree for link in clause.stated.links if isinstance(link.tree, Call)]
            if clause.stated
            else []
        )
        is_bounded = any(side_of(c, symbol) or c.name == "or" for b in bounds for c in conjuncts(b))
        is_bounded |= bool(clause.chain.signs) and not bounds
        is_known = context.about(symbol, Kind.FREE, Kind.DEFINED, Kind.DESCRIBED)
        is_bare = clause.mood == Mood.CLAIM or (
            symbol in self._place.obscure and clause.mood in (Mood.IF, Mood.ASSUME)
        )
        is_bare |= (
            symbol in self._place.obscure and clause.mood == Mood.PLAIN and not words.strip(" |")
        )
        is_declared = is_sorted or is_any or (is_bounded and is_assumed and not is_bare)
        is_declared |= (is_let and symbol in self._formulas.indices) or place in self._explained
        is_passing = is_known and all(fact.life < Life.SECTION for fact in is_known)
        is_afresh = is_any or is_let or (is_passing and clause.mood in CONDITIONS)
        if self._is_described(member, clause, place, is_bounded):
            if is_let or not is_known:
                if is_let and is_known and _DESCRIBING.match(self._place.sentence.after(place)):
                    self._add(Fact(Kind.FREE, clause.at, subjects, life=life, is_new=True))
                self._add(
                    Fact(Kind.DESCRIBED, clause.at, subjects, text=self._place.quote(), life=life)
                )
        elif is_declared and symbol not in self._freed and (is_afresh or not is_known):
            if (
                is_known
                and not is_bounded
                and not is_sorted
                and context.about(symbol, Kind.DEFINED)
            ):
                return  # "for every loss $l_t$" changes no definition
            self._freed.add(symbol)
            alike = (
                c.stated for c in self._place.sentence.clauses if c.mood == clause.mood and c.stated
            )
            bounds = [x.tree for stated in alike for x in stated.links if isinstance(x.tree, Call)]
            life = life if not is_known else min(life, Life.SECTION)
            self._add(
                Fact(Kind.FREE, clause.at, subjects, all_of(bounds), life=life, is_new=is_let)
            )

    def qualify(self, member: Member, clause: Clause, place: int, life: Life) -> None:
        context, subjects = self._context, frozenset({str(member.symbol)})
        if context.about(member.symbol, Kind.DEFINED) or member.symbol in self._formulas.indices:
            return
        is_subject = clause.chain.signs or clause.mood in ASSUMING or self._place.is_new(member)
        if is_subject and hedges.is_qualified(self._place.sentence, place):
            self._add(Fact(Kind.DOUBT, clause.at, subjects, text=self._place.quote(), life=life))
        if isinstance(member.tree, Variable) and _AT_MOST_ONE.search(self._words_about(place)):
            bound = call("<=", member.tree, ONE)
            context.lapsed.append(Fact(Kind.GIVEN, clause.at, subjects, bound, life=life))

    def _phrase_before(self, place: int) -> str:
        """Back to the word that sets its mood."""
        words = re.split(rf"§{place}\b", self._place.sentence.words)[0]
        return re.split(r"\b(?:for|let|if|where|with)\b|;", words)[-1]

    def _words_about(self, place: int) -> str:
        """The noun phrase that it ends, and the one that it is said to be."""
        lead, after = self._place.sentence.clauses[place].lead, self._place.sentence.after(place)
        before = re.split(
            r"[,;:]|\b(?:and|of|in|at|for|with|on|by|to|that|than|let|is|are|where|if"
            r"|since|have)\b",
            lead,
        )[-1]
        said = re.split(r"[,;:.]|\b(?:and|such that|with|where|satisfying)\b", after.lstrip(", "))[
            0
        ]
        is_subject = re.search(rf"{NO_OBJECT}§{place}\b", self._place.sentence.words)
        is_over = after.startswith(",") and self._place.sentence.clauses[place].mood in CONDITIONS
        said = "" if is_over else said
        return f"{before} | {said if is_subject and _DESCRIBING.match(after) else ''}"

    def _is_described(self, member: Member, clause: Clause, place: int, is_bounded: bool) -> bool:
        if place in self._explained:
            return False
        words = self._words_about(place)
        before, _, said = words.partition("|")
        if _DEPENDENT.search(
            re.sub(
                r"(?:confidence|failure|error|step|sample|block|batch) \w+|time (?=\|)"
                r"|\bindex (?=\|)",
                "",
                words,
            )
        ):
            return (
                is_bounded
                or bool(said.strip())
                or (
                    isinstance(member.tree, Variable)
                    and bool(re.search("best|optimal|worst", before))
                )
            )
        if is_entry(member.tree) and is_bounded:
            is_plain = not re.sub(
                r"\b(?:the|an?|any|all|be|assume|suppose|fix|given|every)\b|\|", "", words
            ).strip()
            return not (is_plain or _OF_FAMILIES.search(words))
        is_assumed = clause.mood in (Mood.LET, Mood.ASSUME, Mood.WHERE, Mood.IF)
        return (
            not clause.chain.signs
            and bool(said.strip())
            and (is_assumed or self._place.is_new(member))
        )

    def add_traits(self, clause: Clause, life: Life, kinds: Iterable[Kind]) -> None:
        stated, kinds = clause.stated, set(kinds)
        for member in stated.subjects if stated else ():
            subjects = frozenset({str(member.symbol)})
            if stated and stated.is_whole:
                self._add(Fact(Kind.WHOLE, clause.at, subjects, life=life))
            if member.span and isinstance(end := member.span.last, Variable):
                self._add_said(Said(Kind.WHOLE, Member(Reading(end))), clause.at, life)
                is_open = self._context.about(member.symbol, Kind.FREE)
                if is_open and self._place.is_new(length := Member(Reading(end))):
                    self._add_said(Said(Kind.FREE, length), clause.at, life)
                size = call(">=", end, member.span.first)
                self._add_said(
                    Said(Kind.GIVEN, Member(Reading(end)), size, is_implied=True), clause.at, life
                )
            if stated and stated.is_vector and is_entry(member.tree):
                vector = Call(member.tree.name, member.tree.arguments[:-1])
                name = symbol_of(vector) if vector.arguments else vector.name[:-2]
                self._add(Fact(Kind.NO_NUMBER, clause.at, frozenset({str(name)}), life=life))
            for said in [said for said in self._said if said.subject.symbol == member.symbol]:
                self._said.remove(said)
                if said.kind in kinds:
                    self._add_said(said, clause.at, life)

    def _add_said(self, said: Said, at: Lexeme, life: Life) -> None:
        subjects = frozenset({str(said.subject.symbol)})
        if said.kind == Kind.DEFINED and said.statement:
            self._definitions.add(said.statement, (), at, life)
        elif said.statement:
            for part in conjuncts(said.statement):
                statement = (
                    self._place.indices.for_all(part, is_new=True)
                    if not said.subject.span
                    else part
                )
                laws = [fact.text for fact in self._context.about(min(subjects), Kind.RANDOM)]
                if COPIES in laws and said.subject.span and _has_one_symbol(statement):
                    statement = call("forall", *statement.arguments[:3], INFINITY)
                self._add(
                    Fact(
                        said.kind,
                        at,
                        subjects,
                        statement,
                        life=life,
                        is_implied=said.is_implied,
                        is_conditional=said.kind == Kind.GIVEN and life == Life.SENTENCE,
                    )
                )
        elif said.kind != Kind.FREE or not self._context.about(
            said.subject.symbol, Kind.FREE, Kind.DEFINED
        ):
            text = self._place.quote() if said.kind == Kind.DESCRIBED else said.law
            self._add(Fact(said.kind, at, subjects, text=text, life=life))


def _has_one_symbol(statement: Call) -> bool:
    """Whether it is about the entries of one family, so that its index is in nothing else."""
    return sum("/" in symbol for symbol in symbols_of(statement)) == 1
