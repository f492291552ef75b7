"""The phrases of the field that say something exact, such as "independent, with mean $\\mu$"."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from theorycheck.formulas.logic import all_of, call, conjuncts, entry, is_entry
from theorycheck.formulas.pasted.forms import INFINITY
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Number,
    Variable,
    children,
    fresh_name,
    number,
    substitute,
    variables,
    walk,
)
from theorycheck.latex.facts import Kind, between
from theorycheck.latex.mathematics import Reading, UnreadError
from theorycheck.latex.notation import symbol_of
from theorycheck.latex.relations import ONE, ZERO, Formulas, Member, entries_of
from theorycheck.latex.sentences import HOLE, Parsed

REWARD = entry("reward", Variable("i"), Variable("s"))
"""Reward s of arm i, which papers seldom name."""
INDEPENDENT, COPIES = "independent", "moment"
"""As `--random` takes them. The second is the class of laws that have a mean."""
_LINKS = re.compile(
    r"an?|all|and|any|are|be|each|every|for|in|is|such|taking|that|the|where|with|satisfy\w*"
    r"|(?:constant|number|parameter|real|variable)s?"
)
_ATTACHED = re.compile(r"\W*(?:with|whose|that|which|of|in|on|having|taking|such|independent)\b")
_NEXT_CLAUSE = re.compile(
    r"[;:]|\b(?:let|then|set|put|define|write|fix|we|so|and the|suppose|assume)\b"
)


@dataclass(frozen=True)
class Said:
    kind: Kind
    subject: Member
    statement: Call | None = None
    law: str = ""
    is_implied: bool = False


@dataclass
class Glossary:
    """What earlier sentences have named."""

    arms: Formula | None = None
    played: Member | None = None
    gap: Member | None = None
    rewards: list[Call] = field(default_factory=list)
    """Their bounds, on `_`."""
    has_centred_tails: bool = False
    """Whether the paper's own subgaussian variables have mean 0."""
    nouns: dict[str, set[str]] = field(default_factory=dict)
    """The symbols that a word such as "horizon" may refer to."""


@dataclass
class Phrases:
    sentence: Parsed
    formulas: Formulas
    glossary: Glossary
    is_statement: bool
    explained: set[int] = field(default_factory=set)
    """The clauses whose describing words were understood."""

    def said(self) -> Iterator[Said]:
        """What a statement concludes is not among its hypotheses."""
        words = self.sentence.words
        turn = self.is_statement and re.search(r"\b(?:then|we have|it holds)\b", words)
        end, spans = turn.start() if turn else len(words), list[tuple[int, int]]()
        freed = list[tuple[int, Member]]()
        for pattern, rule in _RULES:
            for found in pattern.finditer(words, 0, end):
                with suppress(UnreadError):
                    yield from (listed := list(rule(self, found)))
                    spans += [found.span()] * bool(listed)
                    is_own = found.groupdict().get("s")
                    freed += (
                        (found.end(), x.subject) for x in listed if is_own and x.kind == Kind.FREE
                    )
        yield from (
            Said(Kind.DESCRIBED, x) for start, x in freed if self._goes_on(start, end, spans)
        )

    def _goes_on(self, start: int, end: int, spans: list[tuple[int, int]]) -> bool:
        """Whether more is said after a declaration than phrases and relations account for."""
        words, clauses = self.sentence.words, self.sentence.clauses
        left = "".join(
            x
            for k, x in enumerate(words[start:end], start)
            if not any(a <= k < b for a, b in spans)
        )
        left = _NEXT_CLAUSE.split(left)[0]
        is_let = re.search(r"\b(?:be|is|are)\b[^§]*random var", words[:start])
        if not (is_let or _ATTACHED.match(left)):
            return False
        for word in re.findall(r"§\d+|parameters? §|[a-z]+", left):
            if word[0] != "§":
                if not _LINKS.fullmatch(word):
                    return True
            elif (clause := clauses[int(word[1:])]).is_step:
                return False
            elif not (clause.chain.signs or (clause.stated and clause.stated.subjects)):
                return True
        return False

    def members(self, hole: str) -> list[Member]:
        stated = self.sentence.clauses[int(hole)].stated
        if not (stated and stated.subjects):
            raise UnreadError("it names no symbol")
        return stated.subjects

    def subjects(self, holes: str) -> list[Member]:
        """Of the formulas in "$a$, $b$ and $c$", which the phrase explains."""
        found = [member for hole in re.findall(HOLE, holes) for member in self.members(hole)]
        self.explained |= {*map(int, re.findall(HOLE, holes))}
        return found

    def value(self, hole: str) -> Formula:
        """The first side, as the mu of "with mean $\\mu > 0$" is."""
        return self.formulas.term(self.sentence.clauses[int(hole)].chain.sides[0]).tree

    def bounds(self, hole: str) -> list[Call]:
        chain = self.sentence.clauses[int(hole)].chain
        return self.formulas.bounds(self.formulas.tokens(chain.sides[-1]))[0]

    def variables_before(self, place: int) -> list[Member]:
        """Those that a phrase such as "with mean" is about."""
        for hole in reversed(re.findall(HOLE, self.sentence.words[:place])):
            stated = self.sentence.clauses[int(hole)].stated
            members = stated.subjects if stated else []
            is_named = all(re.match("[U-Z]|xi|eps|eta", str(m.symbol)) for m in members)
            is_declared = re.search(rf"§{hole} (?:be|is|are)\b[^§]*random var", self.sentence.words)
            if members and (is_named or is_declared):
                return self.subjects(f"§{hole}")
            if not re.search(rf"(?:means?|variances?|most|in|on) §{hole}\b", self.sentence.words):
                break
        raise UnreadError("it names no random variable")


_Rule = Callable[[Phrases, re.Match[str]], Iterator[Said]]
_R = TypeVar("_R", bound=_Rule)
_RULES: list[tuple[re.Pattern[str], _Rule]] = []
_SEVERAL = r"(?P<s>§\d+\b(?:(?:(?:,| and|, and) §\d+\b)+(?! is| denotes| stands))?)"
_IS = (
    r",? (?:(?:always|will) )?(?:be|is|are|denotes?|stands? for|for|to denote|as|(?=the |an? ))\s?"
)
NO_OBJECT = r"(?<!of arm )(?<!of action )(?<!round )(?<!time )(?<!\bof )"
"""Before the subject of a verb: the i of "those of arm i are independent" is none."""
_ARM = r"(?:arm|action|expert)"
_IID = r"i\.i\.d\.?|iid|identically distributed|independent copies"


def _phrase(*patterns: str) -> Callable[[_R], _R]:
    """{S} is the formulas that it is about, {IS} a verb after them, and <x> any other formula."""

    def add(rule: _R) -> _R:
        for pattern in patterns:
            pattern = pattern.replace("{S}{IS}", NO_OBJECT + "{S}{IS}").replace("{S}", _SEVERAL)
            pattern = pattern.replace("{IS}", _IS).replace("{ARM}", _ARM)
            _RULES.append((re.compile(re.sub(r"(?<!\?P)<(\w+)>", r"§(?P<\1>\\d+)", pattern)), rule))
        return rule

    return add


def _given(member: Member, statement: Call, kind: Kind = Kind.GIVEN) -> Said:
    return Said(kind, member, all_of(map(member.each, conjuncts(statement))))


def _defined(member: Member, value: Formula) -> Said:
    return Said(Kind.DEFINED, member, call("==", member.tree, value))


def _index(stem: str, *parts: Formula) -> Variable:
    taken = frozenset().union(*map(variables, parts))
    return Variable(fresh_name(stem, taken) if stem in taken else stem)


_ADJECTIVE = (
    r"(?:strictly|positive|non-?negative|negative|non-?zero|real|whole|natural|integer|fixed"
)
_ADJECTIVE += r"|arbitrary|finite|known|given|two|three|any|an?|some|all)"
_SORT = rf"(?P<words>(?:{_ADJECTIVE},? )*(?:{_ADJECTIVE}|(?:number|real|integer|scalar)s?))\b"


@_phrase(
    rf"{{S}}{{IS}}{_SORT}(?= ?(?:$|[,.;:)]|(?:such|with|and|satisfying|for|constants?"
    rf"|param\w+)\b))",
    rf"\b{_SORT}(?: (?:constant|parameter|horizon|sequence|weight|value)s?)? {{S}}",
)
def _sort(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    words = found["words"]
    if not re.search("positive|negative|zero|real|whole|natural|integer|number|scalar", words):
        return
    signs = {"positive": ">", "non-?negative|natural": ">=", "(?<![n-])negative": "<", "zero": "!="}
    for member in phrases.subjects(found["s"]):
        yield Said(Kind.FREE, member)
        if re.search("whole|natural|integer", words):
            yield Said(Kind.WHOLE, member)
        for sign in (sign for word, sign in signs.items() if re.search(word, words)):
            yield _given(member, call(sign, member.tree, ZERO))


_NUMBER = rf"(?P<words>(?:(?:{_ADJECTIVE}|number|constant|parameter)s?,? )*)"


@_phrase(
    rf"{{S}}{{IS}}{_NUMBER}(?:in|from) (?:the interval )?<set>",
    rf"{{S}}(?:{{IS}}| lies? | ){_NUMBER}between <low> and <high>",
)
def _number_in(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    """Between, unless strictly so, is taken to allow the ends."""
    if "set" in found.groupdict():
        bounds = phrases.bounds(found["set"])
    else:
        low, high, sign = phrases.value(found["low"]), phrases.value(found["high"]), "<="
        sign = "<" if "strictly" in found["words"] else sign
        bounds = [call(sign, low, Variable("_")), call(sign, Variable("_"), high)]
    for member in phrases.subjects(found["s"]):
        yield from (Said(Kind.FREE, member), _given(member, _of(bounds, member.tree)))
        yield from [Said(Kind.WHOLE, member)] * bool(re.search("integer|whole", found["words"]))


_POSITIVE = r"(?P<positive> (?:with|of) (?:strictly )?positive(?: \w+)?)?"
_COUNTED = "arm|action|expert|round|sample|point|observation|block|step|player|item|coin|draw|trial"


@_phrase(
    rf"(?:are|faces|has|have|with|for|over|among|of|into|observe|given|between) {{S}}"
    rf" (?:\w+ )?(?P<noun>{_COUNTED})s\b",
    r"(?P<noun>horizon|sample size|dimension)s?(?: is| be| of)? {S}",
    r"number of (?P<noun>arm|action|expert|round|sample)s(?: is| be)? {S}",
    r"{S}{IS}(?:the|an?) (?:time |known |fixed )?(?P<noun>horizon|sample size|dimension)",
    r"{S}{IS}the (?:total )?number of (?P<noun>arm|action|expert|round|sample)s(?= ?(?:$"
    r"|[,.;]|and))",
)
def _count(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    for member in phrases.subjects(re.findall(r"§\d+", found["s"])[0]):
        if isinstance(member.tree, Variable):
            noun = found["noun"]
            for word in (noun, "horizon") if noun == "round" else (noun,):
                phrases.glossary.nouns.setdefault(word, set()).add(member.tree.name)
            if re.fullmatch(_ARM, noun) and not phrases.glossary.arms:
                phrases.glossary.arms = member.tree
            yield Said(Kind.WHOLE, member)
            yield Said(Kind.GIVEN, member, call(">=", member.tree, ONE), is_implied=True)


@_phrase(
    rf"(?:probability (?:vector|distribution)|distribution) {{S}}{_POSITIVE}",
    rf"{{S}}{{IS}}an? probability (?:vector|distribution){_POSITIVE}",
)
def _distribution(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    for member in phrases.subjects(found["s"]):
        if not member.span:
            if "probability" not in found[0] or not phrases.glossary.arms:
                raise UnreadError("its entries are not named")
            member = entries_of(member, phrases.glossary.arms)
        if span := member.span:
            total = call("sum", member.tree, span.index, span.first, span.last)
            yield Said(Kind.FREE, member)
            yield _given(member, call(">" if found["positive"] else ">=", member.tree, ZERO))
            yield Said(Kind.GIVEN, member, call("==", total, ONE))


@_phrase(r"{S} (?:is |be )?(?:drawn|sampled|chosen) (?:from|according to) (?:\w+ ){0,3}<p>")
def _drawn(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    (law, *_) = phrases.members(found["p"])
    if not law.span and phrases.glossary.arms:
        law = entries_of(law, phrases.glossary.arms)
    if not (span := law.span):
        return
    for member in phrases.subjects(found["s"]):
        yield from _choice(member, span.first, span.last)
        # The law of a later round is itself random, and is no probability of the draw.
        if isinstance(member.tree, Variable):
            chance = call("prob", call("==", member.tree, span.index))
            yield Said(Kind.LAW, member, law.each(call("==", chance, law.tree)))


def _choice(member: Member, first: Formula, last: Formula | None) -> Iterator[Said]:
    yield from (Said(kind, member) for kind in (Kind.RANDOM, Kind.WHOLE))
    if last:
        yield _given(member, between(first, member.tree, last), Kind.LAW)


_PLAYED = r"(?:played|pulled|chosen|drawn|selected|taken)"
_ROUND = r"(?:round|time|step|time step)"


@_phrase(
    rf"{{S}}{{IS}}the {{ARM}} {_PLAYED} (?:in|at) {_ROUND}",
    r"(?:plays|pulls|chooses|selects|picks) (?:an? |the )?{ARM} {S}",
)
def _played(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    for member in phrases.members(re.findall(HOLE, found["s"])[0]):
        if is_entry(member.tree) and len(member.tree.arguments) == 1:
            phrases.glossary.played = member
            yield from _choice(member, ONE, phrases.glossary.arms)


@_phrase(
    rf"{{S}}{{IS}}the number of (?:pulls of|plays of|times(?: that)?) {{ARM}} <i>"
    rf"(?: (?:is|was|has been) {_PLAYED})? (?:in rounds|up to {_ROUND}|in the first|after) <t>"
)
def _pulls(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    if not ((played := phrases.glossary.played) and is_entry(played.tree)):
        return
    side = phrases.sentence.clauses[int(found["t"])].chain.sides[0]
    commas = [place for place, lexeme in enumerate(side) if lexeme.text == ","]
    arm, last = (
        phrases.value(found["i"]),
        phrases.formulas.term(side[max(commas, default=-1) + 1 :]),
    )
    pull = call("==", Call(played.tree.name, (s := _index("s", arm, last.tree),)), arm)
    for member in phrases.subjects(found["s"]):
        yield _defined(member, call("sum", call("indicator", pull), s, ONE, last.tree))


@_phrase(r"{S}{IS}the (?:total )?number of", r"(?:denote by|number of \w+) {S}(?: the number of|$)")
def _number_of(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    if int(hole := re.findall(HOLE, found["s"])[-1]) in phrases.explained:
        return
    for member in phrases.members(hole):
        yield Said(Kind.WHOLE, member)
        yield _given(member, call(">=", member.tree, ZERO))


_AVERAGE = r"the (?:average|(?:empirical|sample) (?:mean|average)|mean) of"


@_phrase(rf"{{S}}{{IS}}{_AVERAGE} <x>")
def _average(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    (terms, *_) = phrases.members(found["x"])
    if (span := terms.span) and span.first == ONE and span.last != INFINITY:
        total = call("sum", terms.tree, span.index, ONE, span.last)
        for member in phrases.subjects(re.findall(r"§\d+", found["s"])[-1]):
            yield _defined(member, Binary("/", total, span.last))


@_phrase(r"{S}{IS}(?:a|the) median of <x>")
def _median(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    """Whichever median it is, half the terms lie on each side."""
    (terms, *_) = phrases.members(found["x"])
    if (span := terms.span) and span.first == ONE:
        for member in phrases.members(re.findall(HOLE, found["s"])[-1]):
            yield Said(Kind.RANDOM, member)
            for sign in ("<=", ">="):
                side = call("indicator", call(sign, terms.tree, member.tree))
                count = call("sum", side, span.index, ONE, span.last)
                yield Said(Kind.LAW, member, call(">=", count, Binary("/", span.last, number(2))))


@_phrase(rf"{{S}}{{IS}}{_AVERAGE} the first <n> (?:rewards|samples) (?:of|from) {{ARM}} <i>")
def _average_reward(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    size, arm = phrases.value(found["n"]), phrases.value(found["i"])
    total = call("sum", Call(REWARD.name, (arm, u := _index("r", size, arm))), u, ONE, size)
    for member in phrases.subjects(re.findall(r"§\d+", found["s"])[-1]):
        yield _defined(member, Binary("/", total, size))


def _each_reward(glossary: Glossary, statement: Call) -> Said:
    arm, draw = REWARD.arguments
    inner = call("forall", statement, draw, ONE, INFINITY)
    return Said(
        Kind.LAW,
        Member(Reading(REWARD)),
        call("forall", inner, arm, ONE, glossary.arms or INFINITY),
    )


@_phrase(rf"rewards[^§;]*\b(?:independent|{_IID})", rf"(?:independent|{_IID}) rewards")
def _independent_rewards(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    if not re.search("gaussian|normal|bernoulli|exponential|variance|moment", found.string):
        yield Said(Kind.FREE, Member(Reading(REWARD)))
    yield Said(Kind.RANDOM, Member(Reading(REWARD)), law=INDEPENDENT)


@_phrase(r"rewards[^§;]* (?:in|on) <set>")
def _bounded_rewards(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    phrases.glossary.rewards = phrases.bounds(found["set"])
    yield Said(Kind.RANDOM, Member(Reading(REWARD)))
    yield _each_reward(phrases.glossary, _of(phrases.glossary.rewards, REWARD))


def _of(bounds: list[Call], member: Formula) -> Call:
    return all_of(b for bound in bounds if isinstance(b := substitute(bound, {"_": member}), Call))


@_phrase(
    r"{ARM} <i> [^§;]*(?:with|has|have|of) mean(?: reward)? {S}",
    r"{S}{IS}the mean(?: reward)? of {ARM} <i>",
)
def _mean_reward(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    arm, glossary = phrases.value(found["i"]), phrases.glossary
    for member in phrases.subjects(re.findall(r"§\d+", found["s"])[0]):
        if is_entry(member.tree) and member.tree.arguments == (arm,):
            mean = Call(member.tree.name, REWARD.arguments[:1])
            yield Said(Kind.FREE, member)
            yield _each_reward(glossary, call("==", call("mean", REWARD), mean))
            if glossary.rewards:
                yield _given(member, _of(glossary.rewards, member.tree))


@_phrase(r"\bgaps? {S}", r"{S}{IS}the (?:sub-?optimality )?gap of {ARM}")
def _gaps(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    for member in phrases.members(re.findall(HOLE, found["s"])[0]):
        phrases.glossary.nouns.setdefault("gap", set()).add(str(member.symbol))
        phrases.glossary.gap = member if is_entry(member.tree) else phrases.glossary.gap
    yield from ()


@_phrase(r"{ARM} <i>[^§]*?{S}{IS}its gap")
def _its_gap(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    if (gap := phrases.glossary.gap) and is_entry(gap.tree):
        (arm, *_) = phrases.members(found["i"])
        for member in phrases.subjects(found["s"]):
            # It is a fact about the family, so that a step in the name alone can do without it.
            yield Said(Kind.LAW, gap, call("==", Call(gap.tree.name, (arm.tree,)), member.tree))


_RANDOM = rf"(?:(?:an?|independent|{_IID}|and|real|real[- ]valued|non-?negative|positive|bounded"
_RANDOM += r"|centered|centred|zero-mean|bernoulli|sequence of|§\d+-sub-?gaussian),? )*"


@_phrase(
    rf"{{S}}{{IS}}(?P<words>{_RANDOM}(?:random variables?|independent|{_IID}))",
    rf"(?P<words>{_RANDOM}(?:random variables?|(?:{_IID}|independent) (?:samples"
    rf"|observations))) {{S}}",
)
def _random(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    words = found["words"]
    law = COPIES if re.search(_IID, words) else INDEPENDENT * ("independent" in words)
    if re.match(" of ", found.string[found.end() :]):
        law = ""
    members = phrases.subjects(found["s"])
    # Two sequences may be independent of each other, while the entries of each are not.
    if len(members) > 1 and any(is_entry(m.tree) and not m.span for m in members):
        law = ""
    for member in members:
        x = member.tree
        yield from (Said(Kind.FREE, member), Said(Kind.RANDOM, member, law=law))
        facts = {
            "non-?negative": call(">=", x, ZERO),
            "positive": call(">", x, ZERO),
            "cent|zero-mean": call("==", call("mean", x), ZERO),
            "bernoulli": call("or", call("==", x, ZERO), call("==", x, ONE)),
        }
        yield from (
            _given(member, f, Kind.LAW) for word, f in facts.items() if re.search(word, words)
        )


@_phrase(
    r"(?:with|and|,|has|have|of) (?:common |finite )?(?P<figure>mean|expectation"
    r"|variance)s? (?P<most>at most )?(?:<x>|zero)"
)
def _figure(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    value = phrases.value(found["x"]) if found["x"] else ZERO
    name = "variance" if found["figure"] == "variance" else "mean"
    for member in phrases.variables_before(found.start()):
        figure = _at_index(value, member)
        yield _given(
            member, call("<=" if found["most"] else "==", call(name, member.tree), figure), Kind.LAW
        )
    base = value.left if isinstance(value, Binary) and isinstance(value.right, Number) else value
    phrases.explained |= {int(found["x"])} if found["x"] else set()
    if symbol_of(base):
        yield Said(Kind.FREE, Member(Reading(base)))
        if name == "variance" and base is value:
            yield _given(Member(Reading(base)), call(">=", base, ZERO))


def _at_index(value: Formula, member: Member) -> Formula:
    """The mu_k of "X_1, ..., X_n with means mu_k" is that of each."""
    if not member.span:
        return value
    return substitute(value, dict.fromkeys(variables(value) & {*"ijkst"}, member.span.index))


@_phrase(r"(?:values|variables?|supported|bounded|independent|i\.i\.d\.?)(?: §\d+)? [io]n <set>")
def _values(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    values = phrases.sentence.clauses[int(found["set"])].chain.sides[-1]
    bounds, is_whole = phrases.formulas.bounds(phrases.formulas.tokens(values))
    for member in phrases.variables_before(found.start("set") - 1):
        yield _given(member, _of(bounds, member.tree))
        yield from [Said(Kind.WHOLE, member)] * is_whole


@_phrase(r"<x>-sub-? ?gaussian")
def _subgaussian(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    """Papers write either the deviation or its square. Some do not take the mean to be 0."""
    scale = phrases.value(found["x"])
    is_square = isinstance(scale, Binary) and scale.operator == "^" and scale.right == number(2)
    for member in phrases.variables_before(found.start()):
        for clause in phrases.sentence.clauses:
            if clause.is_step and clause.stated and re.search(" if ", found.string[found.end() :]):
                left = next(iter(children(clause.stated.links[0].tree)))
                is_plain = sum(node == member.tree for node in walk(left)) == 1
                phrases.glossary.has_centred_tails = is_plain and "-" not in text_of(left)
        proxy = _at_index(scale if is_square else Binary("^", scale, number(2)), member)
        s = _index("lam", proxy, member.tree)
        centred: Formula = Binary("-", member.tree, call("mean", member.tree))
        centred = member.tree if phrases.glossary.has_centred_tails else centred
        bound = Binary("/", Binary("*", Binary("^", s, number(2)), proxy), number(2))
        moment = call("<=", call("mean", call("exp", Binary("*", s, centred))), call("exp", bound))
        yield from (Said(kind, member) for kind in (Kind.RANDOM, Kind.DESCRIBED))
        yield _given(member, call("forall", moment, s), Kind.LAW)


@_phrase(
    r"(?:matrix|matrices|vectors?) {S}",
    r"{S}{IS}(?:(?!from|of|in)[\w-]+ ){0,4}(?:matrix|matrices|vectors?)\b",
)
def _vector(phrases: Phrases, found: re.Match[str]) -> Iterator[Said]:
    for hole in re.findall(HOLE, found["s"]):
        yield from (Said(Kind.NO_NUMBER, m) for m in phrases.members(hole) if not m.span)
