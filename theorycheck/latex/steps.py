"""A paper as its displayed steps, each with the facts that are in force there."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import cast

from theorycheck.core.errors import shorten
from theorycheck.formulas.logic import TRUE, call, is_call
from theorycheck.formulas.tree import BINDERS, COMPARISONS, Call, Formula, Variable, children, walk
from theorycheck.latex.chance import drawn
from theorycheck.latex.context import Context, Scope
from theorycheck.latex.dependence import with_indices_shown
from theorycheck.latex.displays import DEFINES, IS_DEFINED_AS, ROUGH, Chain, written
from theorycheck.latex.expansion import Expanded
from theorycheck.latex.facts import CASES, CHANCE, Fact, Kind, Life, between
from theorycheck.latex.hedges import has_unread_reason, is_reported, may_not_be_claimed
from theorycheck.latex.lexemes import Lexeme, Lexemes, lexemes_of, source_of
from theorycheck.latex.mathematics import Reading, UnreadError
from theorycheck.latex.notation import symbol_of, symbols_of
from theorycheck.latex.outline import Event, Mark, Sentence, outline
from theorycheck.latex.prose import Prose
from theorycheck.latex.relations import HIDES_A_CONSTANT, Formulas, changed, compared
from theorycheck.latex.sentences import Clause, Mood, Parsed, parsed

_SIGNS = {*COMPARISONS, *ROUGH, DEFINES, IS_DEFINED_AS}
_TRAILING = re.compile(
    r"[\W¶]*(?:\(? ?for|where|if|when|whenever|provided|with|since|as|because|using|valid"
    r"|which|by)\b"
)
_GOES_ON = re.compile(
    r"(?:hence|then|thus|therefore|so|in (?:this|that) case|consequently|it follows)\b"
)
_NAMING = re.compile(r"\bwe say\b|\b(?:is|are) (?:said to|called [^§]* if)|subject to")
_PROGRAM = re.compile(r"m(?:ax|in)imi[sz]e|subject\W*to")
_SETTING = re.compile(
    r"sett?(?:ing|[- ]?up)|prelim|notation|model|problem|convention|assumption|background", re.I
)
_LOOKS_BACK = re.compile(
    r"@|\b(?:same|above|previous|preceding|assumptions?|conditions?|hypothes[ie]s)\b"
)


@dataclass
class Step:
    at: Lexeme
    source: str
    heading: str
    reading: Reading | None = None
    fault: str = ""
    """Why it has no reading."""
    role: str = ""
    """Why it is not to be decided: it defines, or is assumed."""
    facts: list[Fact] = field(default_factory=list)
    lapsed: list[Fact] = field(default_factory=list)
    """What a witness must meet as well."""
    doubt: str = ""
    """Why it may not be claimed as it was read."""
    cites: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    statement: Scope | None = None
    """The lemma or theorem that it stands in."""
    under_one_law: Reading | None = None
    """If its means and chances all have one condition or law, its reading without that."""

    @property
    def argued(self) -> list[Fact]:
        """The definitions and steps of its proof, up to a hypothesis that it does not have."""
        own = frozenset().union(*(fact.symbols for fact in self.facts if fact.kind != Kind.DRAWN))
        own |= symbols_of(self.reading.tree) if self.reading else frozenset()

        def is_no_case(fact: Fact) -> bool:
            is_binding = fact.kind in (
                Kind.GIVEN,
                Kind.DEFINED,
                Kind.DOUBT,
                Kind.DESCRIBED,
                Kind.WHOLE,
            )
            subjects = fact.subjects or fact.symbols
            return not is_binding or (bool(subjects) and subjects.isdisjoint(own | {CHANCE, CASES}))

        found = takewhile(is_no_case, self.statement.argued if self.statement else ())
        return [fact for fact in found if fact.kind == Kind.DEFINED or fact.steps]


@dataclass
class Document:
    title: str
    steps: list[Step]
    indices: frozenset[str]
    warnings: list[str]


def read_document(paper: Expanded) -> Document:
    title, events = outline(paper)
    sentences = [event for event in events if isinstance(event, Sentence)]
    formulas = Formulas(chain for sentence in sentences for chain in sentence.chains)
    walker = _Walker(
        formulas, any("bernoulli" in s.words or "binary" in s.words for s in sentences)
    )
    for event in _with_glosses(events):
        walker.take(event)
    walker.finish()
    return Document(
        title, walker.steps, frozenset(formulas.indices), [*paper.warnings, *walker.warnings]
    )


def _with_glosses(events: list[Event]) -> list[Event]:
    """A sentence that starts with "Here" belongs to the display before it."""
    joined = list[Event]()
    for event in events:
        last = joined[-1] if joined else None
        if isinstance(event, Sentence) and isinstance(last, Sentence):
            first, *rest = event.pieces
            gloss = isinstance(first, str) and re.match(r"\s*(?:Here|Where),?\s(.*)", first, re.S)
            if gloss and any(chain.is_displayed for chain in last.chains):
                joined[-1] = Sentence([*last.pieces, f", where {gloss[1]}", *rest], event.at)
                continue
        joined.append(event)
    return joined


class _Walker:
    def __init__(self, formulas: Formulas, knows_kl: bool) -> None:
        self.steps, self.warnings = list[Step](), list[str]()
        self._formulas, self._knows_kl = formulas, knows_kl
        self._context = Context()
        self._prose = Prose(formulas, self._context)
        self._heading, self._sections, self._at = "", 0, Lexeme("")
        self._latest: list[Step] = []
        """Those of the last display, which the words after it may qualify."""
        self._last_side: list[Lexeme] = []
        self._sentences: list[Parsed] = []
        self._skips = False
        self._links: list[tuple[int, Reading]] = []
        """Those that the chain in hand has claimed."""

    def take(self, event: Event) -> None:
        if isinstance(event, Sentence):
            self._sentences.append(parsed(event, self._formulas))
            self._sentence(self._sentences[-1], event)
            return
        self._at = event.at
        if event.kind == "label":
            self._context.name(event.text)
        elif event.kind == "directive":
            self._directive(event)
        else:
            self._mark(event)

    def finish(self) -> None:
        while len(self._context.scopes) > 1:
            self._context.close()
        random = Fact(Kind.DRAWN, self._at, drawn(self._sentences, self._formulas))
        for step in self.steps:
            step.facts.append(random)

    def _mark(self, mark: Mark) -> None:
        context = self._context
        self._latest = []
        if mark.kind == "heading":
            self._heading, self._sections = mark.text, self._sections + (mark.level <= 1)
            is_within = context.scopes[-1].is_setting and 0 <= context.scopes[-1].level < mark.level
            context.start_section(mark.level).is_setting = is_within or bool(
                _SETTING.search(mark.text)
            )
        elif mark.kind == "open":
            context.open(mark.text).looks_back = bool(mark.cites)
        elif mark.kind == "close":
            if any(scope.kind == mark.text for scope in context.scopes):
                while context.environment != mark.text:
                    context.close()
                context.close()
        elif mark.kind == "gap":
            context.add(Fact(Kind.DOUBT, mark.at, text="a file is missing here", life=Life.PAPER))
        else:
            context.end(Life.PARAGRAPH if mark.kind == "paragraph" else Life.SENTENCE)
        is_proof = (
            mark.text == "proof" if mark.kind == "open" else re.match("proofs? ", mark.text, re.I)
        )
        is_within = mark.kind == "open" and any(scope.final for scope in context.scopes)
        if is_proof and mark.kind != "close" and not context.resume(mark.cites) and not is_within:
            context.add(Fact(Kind.DOUBT, mark.at, text="a proof whose statement was not found"))

    def _directive(self, mark: Mark) -> None:
        word, _, rest = mark.text.partition(" ")
        head, _, law = rest.replace(r"\sim", "~").partition("~")
        if word == "skip":
            self._skips = True
            return
        text = f"Assume ${rest}$" if word == "given" else f"Let ${head}$"
        lexemes = list(lexemes_of(text, mark.at.file, mark.at.line))
        sentences = [e for e in outline(Expanded(lexemes))[1] if isinstance(e, Sentence)]
        sentence = (
            parsed(sentences[0], self._formulas) if len(sentences) == 1 else Parsed("", [], [])
        )
        stated = [
            c.stated
            for c in sentence.clauses
            if c.stated and (c.stated.links or c.chain.signs or word == "random")
        ]
        if word not in ("given", "random") or not stated or len(stated) < len(sentence.clauses):
            raise mark.at.error(
                f"cannot read the comment 'theorycheck: {shorten(mark.text)}'",
                r"write given 0 < \delta < 1, random X_i ~ bounded(0, 1), or skip",
            )
        self._prose.direct(sentence, law.strip() if word == "random" else None)

    # Sentences

    def _sentence(self, sentence: Parsed, event: Sentence) -> None:
        context, clauses = self._context, sentence.clauses
        self._at = clauses[0].at if clauses else event.at or self._at
        if not _GOES_ON.match(sentence.words):
            context.end(Life.SENTENCE)
        scope = context.scopes[-1]
        scope.looks_back |= bool(_LOOKS_BACK.search(sentence.words))
        if re.search(r"in this (?:sub)?section", sentence.words) and scope.kind == "section":
            scope.is_closed = scope.level >= 0 and bool(
                re.search("only|assum|suppos|consider", sentence.words)
            )
        before = set(context.live)
        is_aside = bool(scope.kind == "setting" and re.search(r"\bif\b", sentence.words))
        shown = " ".join(clause.chain.source for clause in clauses if clause.chain.is_displayed)
        is_aside |= bool(
            _NAMING.search(sentence.words) or _PROGRAM.search(shown) or is_reported(sentence)
        )
        if is_aside:
            context.open("aside")
        self._prose.start(sentence, self._at)
        first, order = len(self.steps), _in_order(clauses)
        for place in order:
            if clauses[place].is_step and any(s.text in _SIGNS for s in clauses[place].chain.signs):
                self._prose.take_rest()
                self._display(clauses[place], sentence, is_aside)
            else:
                self._prose.take(place)
        self._prose.finish()
        if is_aside:
            context.close()
        added = [fact for fact in context.live if fact not in before and not fact.steps]
        self._latest = self.steps[first:] or self._latest
        for step in self._latest:
            step.lapsed += [fact for fact in added if fact not in step.facts]

    def _display(self, clause: Clause, sentence: Parsed, is_aside: bool) -> None:
        chain, prose = clause.chain, self._prose
        if not chain.sides[0]:
            label = re.search(r"\(\s*\w\s*\)$", clause.lead)
            chain.sides[0] = clause.at.saying(*label[0]) if label else self._last_side
            chain.doubt = chain.doubt or "its left side was taken from before it"
        self._last_side = chain.sides[-1]
        links = [self._link(chain, place) for place in range(len(chain.signs))]
        is_last_word = re.search(
            rf"{re.escape(clause.cue)}(?: that)?\W*$|^\W*(?:and)?\W*$", clause.lead
        )
        is_assumed = clause.is_near and clause.mood == Mood.ASSUME
        is_assumed |= clause.is_near and clause.mood in (Mood.IF, Mood.WHERE) and bool(is_last_word)
        is_assumed |= self._context.environment == "setting" or is_aside
        is_assumed |= clause.mood == Mood.LET and bool(
            re.search(r"(?:let|satisfy|with):?$", clause.lead)
        )
        skips, self._skips, self._links = self._skips, False, []
        for place, (sign, link) in enumerate(zip(chain.signs, links, strict=True)):
            if sign.text not in _SIGNS:
                continue
            left, right = map(source_of, chain.sides[place : place + 2])
            step = Step(sign, f"{left} {written(sign.text)} {right}".strip(), self._heading)
            step.labels, step.cites = (
                frozenset(chain.labels),
                frozenset([*chain.cites, *sentence.cites]),
            )
            self.steps.append(step)
            if isinstance(link, str):
                self._unread(step, link, clause, place)
            elif definition := prose.definitions.definition(link, clause, place):
                step.reading, step.role = link, "It defines its symbol."
                prose.definitions.define(definition, link, clause)
            elif is_assumed and not (
                place and links[0] is not link and self.steps[-2].role.startswith("It def")
            ):
                step.reading, step.role = link, "It is assumed."
                prose.hypotheses.assume_displayed(link, clause)
            elif skips:
                step.fault = "a comment says to skip it"
            else:
                self._claimed(step, link, clause, sentence)
                if other := self._formulas.under_one_law(chain.sides[place : place + 2], sign.text):
                    step.under_one_law = Reading(with_indices_shown(other.tree, self._context))
        if len(self._links) == len(links) > 1:
            numbers, claims = zip(*self._links, strict=True)
            if whole := _from_end_to_end([claim.tree for claim in claims]):
                prose.hypotheses.claim(Reading(whole), clause, numbers)

    def _unread(self, step: Step, fault: str, clause: Clause, place: int) -> None:
        """A definition is one even if its value cannot be read."""
        head = None
        with suppress(UnreadError):
            head = self._formulas.term(clause.chain.sides[place]).tree
        is_first = step.at.text == "==" and not place and head and symbol_of(head)
        if step.at.text in (DEFINES, IS_DEFINED_AS) or (
            head
            and is_first
            and fault != HIDES_A_CONSTANT
            and self._prose.definitions.defines(head, clause)
        ):
            step.role = f"It defines its symbol, in a way that was not read: {fault}."
        else:
            step.fault = fault
        if step.role or (clause.is_near and clause.mood != Mood.CLAIM):
            self._prose.hypotheses.doubt(clause, redefines=bool(step.role))

    def _link(self, chain: Chain, place: int) -> Reading | str:
        """Or why it cannot be read."""
        sign, sides = chain.signs[place].text, chain.sides[place : place + 2]
        if sign not in _SIGNS or sign in ROUGH:
            return f"'{sign}' compares only up to constants or errors"
        try:
            left, right = self._sides(sides)
            link = compared(left, sign if sign in COMPARISONS else "==", right)
        except UnreadError as error:
            return str(error)
        for symbol in sorted(_operands(link.tree) & symbols_of(link.tree)):
            if self._context.about(symbol, Kind.NO_NUMBER):
                return f"{symbol.partition('/')[0]} is a vector or a matrix"
        return link

    def _sides(self, sides: list[list[Lexeme]]) -> list[Reading]:
        """Events are compared as their indicators are."""

        def as_event(side: Lexemes) -> Reading:
            with suppress(UnreadError):
                return self._formulas.event(side)
            return self._formulas.term(side)

        return [as_event(side) for side in sides]

    def _claimed(self, step: Step, link: Reading, clause: Clause, sentence: Parsed) -> None:
        context = self._context
        link = changed(link, lambda tree: cast(Call, with_indices_shown(tree, context)))
        step.statement = context.scopes[-1] if context.environment == "statement" else None
        step.reading, step.lapsed = link, list(context.uncertain())
        step.facts = [*context.live, *self._implied(link.tree, step.at)]
        claim = link.tree if isinstance(link.tree, Call) else TRUE
        first, is_first = claim.arguments[0], step.at is clause.at
        is_lone = (
            isinstance(first, Variable) and is_first and not context.about(first.name, Kind.DEFINED)
        )
        is_lone &= context.environment != "statement"
        if may_not_be_claimed(sentence, clause, claim, is_lone):
            step.doubt = f"it may not be claimed outright: “{shorten(sentence.quoted())}”"
        has_definition = any(context.about(s, Kind.DEFINED) for s in symbols_of(claim))
        if has_unread_reason(sentence, clause, has_definition):
            step.doubt = f"its reason was not understood: “{shorten(sentence.quoted())}”"
        if not self._knows_kl and any(is_call(node, "kl") for node in walk(link.tree)):
            step.doubt = "its divergence may not be that of Bernoulli laws"
        step.doubt = step.doubt or clause.chain.doubt or link.guess
        if clause.mood not in (Mood.BARRED, Mood.SOME) and not re.search(
            "contradict|⇔|either", sentence.words
        ):
            self._prose.hypotheses.claim(link, clause, (len(self.steps) - 1,))
            self._links.append((len(self.steps) - 1, link))
        else:
            context.lapsed.append(Fact(Kind.GIVEN, step.at, statement=claim))

    def _implied(self, claim: Formula, at: Lexeme) -> list[Fact]:
        """An index lies in its usual range, and a sum up to a letter has a term."""
        found = list[Call]()
        for name in self._prose.indices.open_indices(claim):
            is_bounded = self._context.about(name, Kind.GIVEN) and name not in "ijak"
            ends = self._formulas.usual_range(claim, index := Variable(name))
            if ends and not is_bounded and not self._context.about(name, Kind.DEFINED):
                found.append(between(ends[0], index, ends[1]))
        for node in walk(claim):
            if is_call(node, *BINDERS) and node.name != "integral":
                first, last = node.arguments[2:]
                if (
                    isinstance(last, Variable)
                    and not symbols_of(first)
                    and last.name in symbols_of(claim)
                ):
                    found.append(call("<=", first, last))
        return [Fact(Kind.GIVEN, at, statement=s, is_implied=True) for s in dict.fromkeys(found)]


def _operands(node: Formula) -> set[str]:
    """The symbols that it does arithmetic on: a function may take a vector."""
    symbol = symbol_of(node)
    return {symbol} if symbol else set().union(*map(_operands, children(node)))


def _from_end_to_end(links: list[Formula]) -> Call | None:
    """What a chain comes to, if all its signs point one way."""
    signs = {link.name for link in links if isinstance(link, Call)} - {"=="}
    if len({sign[0] for sign in signs}) > 1 or "!=" in signs:
        return None
    return call(min(signs, default="=="), children(links[0])[0], children(links[-1])[1])


def _in_order(clauses: list[Clause]) -> list[int]:
    """A condition that trails a display is taken in before it."""
    order, waiting, is_trailing = list[int](), list[int](), False
    for place, clause in enumerate(clauses):
        is_apart = re.search(r"\b(?:and|while|whereas|but),? (?:for|if|when)\b", clause.lead)
        is_joined = re.fullmatch(r"[\W¶]*(?:and)?[\W¶]*", clause.lead)
        if clause.is_step:
            is_defining = clause.mood == Mood.WHERE and clause.is_near
            if waiting and is_defining:
                order.append(place)
                continue
            if not is_joined or is_trailing:
                order, waiting = [*order, *waiting], []
            waiting.append(place)
            is_trailing = False
            continue
        if waiting and not is_apart and (is_trailing or is_joined or _TRAILING.match(clause.lead)):
            is_trailing = True
            if is_joined and clause.chain.is_displayed and clause.mood in (Mood.PLAIN, Mood.CLAIM):
                clause.mood = Mood.FOR
        else:
            order, waiting, is_trailing = [*order, *waiting], [], False
        order.append(place)
    return [*order, *waiting]
