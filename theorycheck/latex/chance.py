"""Which symbols are random. Papers seldom say.

A constant is a random variable too. So a proof holds either way if it takes a symbol to be random,
and a witness does if it takes one to be constant.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

from theorycheck.formulas.logic import is_call
from theorycheck.formulas.tree import Call, Formula, children, map_children, number, walk
from theorycheck.latex.facts import Kind, ends_in, is_of_reals
from theorycheck.latex.mathematics import UnreadError
from theorycheck.latex.notation import symbols_of
from theorycheck.latex.relations import Formulas
from theorycheck.latex.sentences import Parsed
from theorycheck.latex.setting import Setting

OF_CHANCE = ("mean", "prob", "variance")
_MARKS = r"(?:_(?:star|prime|min|max|up|of|\d+))*"
_GREEK = "alpha|beta|gamma|delta|eta|theta|kappa|lambda|mu|nu|rho|sigma|omega|Delta|Upsilon"
_PARAMETER = re.compile(
    rf"(?:[a-dijkmnpqstuCKLMT]|{_GREEK}|eps|epsilon|(?:first|last)_\w+){_MARKS}"
)
_OF_THE_MODEL = re.compile(rf"(?:mu|Delta|sigma|[fgh]_of){_MARKS}")
_COUNTER = re.compile(rf"[ijkmnstKMNT]{_MARKS}")
_SCHEDULE = re.compile(rf"(?:{_GREEK}){_MARKS}")
_LOOKS_RANDOM = re.compile(r"[U-Z](?![a-z])|\w+_(?:hat|bar|tilde)|tau|xi|zeta")
_NAMED_SO = re.compile(
    r"\b(?:rewards?|payoffs?|noises?|observations?|samples?|estimat(?:e|or)s?|iterates?|outcomes?"
    r"|(?:stochastic|noisy|random|adaptive|empirical|posterior|observed|stopping)(?: [\w-]+){0,2}"
    r"|(?:receives|observes|incurs|suffers|draws|samples)(?: an?| the)?(?: \w+)?)$"
)
_DONE_SO = re.compile(
    r"\b(?:plays|pulls|chooses|selects|picks|outputs|returns)(?: an?| the)?(?: \w+)?$"
)
_SAID_SO = re.compile(
    r"\b(?:rewards?\b|payoff|noise|observ|sampled|drawn|random|empirical|sample (?:mean|av)|estimat"
    r"|played|pulled|chosen|selected|returned|stopping|(?:first|last) (?:time|round)|posterior"
    r"|number of (?:pulls|times|plays)|iterate|stochastic|adapt|measurable|predictable|gaussian"
    r"|normal\b|uniform\b|rademacher|bernoulli|distributed|depends? on the (?:past|history|data))"
)
_OBJECT = re.compile(r"\b(?:of|to|at|in|on|after|before|until|than|arm|action|round|time|horizon)$")
_SAID_NOT = re.compile(
    r"\b(?<!empirical )(?<!sample )(?<!posterior )(?:mean|variance)s?\b"
    r"|expect|\bgap|determin|non-?random"
)
_SOUNDS_FIXED = re.compile(
    rf"{_SAID_NOT.pattern}|constant|parameter|fixed|horizon|number of (?:arms|rounds|actions)"
    r"|\brate|level|threshold|optimal|best|dimension|function"
)


def outside_means(node: Formula) -> frozenset[str]:
    def without(part: Formula) -> Formula:
        return number(0) if is_call(part, *OF_CHANCE) else map_children(part, without)

    return symbols_of(without(node))


def means_in(*nodes: Formula) -> list[Call]:
    return [part for node in nodes for part in walk(node) if is_call(part, *OF_CHANCE)]


def drawn(sentences: Iterable[Parsed], formulas: Formulas) -> frozenset[str]:
    """The symbols that the paper anywhere treats as random, in words or in a formula."""
    found = formulas.notation.averaged - {*"knst"}
    for sentence in sentences:
        for place, clause in enumerate(sentence.clauses):
            with suppress(UnreadError):
                found.update(_drawn_in_words(sentence, place, formulas))
            for side in clause.chain.sides:
                with suppress(UnreadError):
                    for mean in means_in(formulas.term(side).tree):
                        inside = _averaged(mean, formulas.indices)
                        found |= inside if len(inside) == 1 else set()
    return frozenset(found)


def _drawn_in_words(sentence: Parsed, place: int, formulas: Formulas) -> Iterator[str]:
    clause = sentence.clauses[place]
    said = re.split(r"[;:.§]|(?<=\w),|\band\b", sentence.after(place))[0]
    named = " ".join(re.split(r"[,;:]|\band\b", clause.lead)[-1].split()[-4:])
    verbs = "be|is|are|denotes?|to denote" + "|for|,? ?the" * (not clause.chain.signs)
    is_subject = re.match(rf"(?:{verbs})\b", said) and not _OBJECT.search(clause.lead)
    is_said = is_subject and _SAID_SO.search(said) and not _SAID_NOT.search(said)
    is_said = is_said or [sign.text for sign in clause.chain.signs[:1]] == [r"\sim"]
    is_named = (_NAMED_SO.search(named) or _DONE_SO.search(named)) and not _SAID_NOT.search(named)
    if is_said or is_named:
        members = (
            clause.stated.subjects if clause.stated else formulas.members(clause.chain.sides[0])
        )
        symbols = (member.symbol for member in members if member.symbol)
        yield from (symbol for symbol in symbols if is_said or symbol not in formulas.counters)


def _averaged(mean: Call, indices: Collection[str]) -> frozenset[str]:
    """The symbols that may be why it is written."""
    body = children(mean)[0]
    return outside_means(body) - ends_in([body]) - {*indices}


def random_in(claim: Call, given: Sequence[Call], setting: Setting) -> set[str]:
    """For a proof. A symbol that stands in no mean is just a number at each outcome."""
    inside = symbols_of(*means_in(claim, *given))
    plain = (statement for statement in given if means_in(statement) or is_of_reals(statement))
    fixed = set[str]().union(*map(outside_means, plain))
    # That "the number of pulls" is at least 0 does not make it a constant.
    counted = {s for s in fixed if setting.about(s, Kind.DESCRIBED)}
    outside = outside_means(claim) | (fixed - (counted - ends_in([claim, *given], setting.indices)))
    found = declared_in(claim, given, setting) | {
        s for s in inside if _may_be_random(s, outside, setting)
    }
    for mean in means_in(claim):
        # Nobody writes the mean of a constant.
        if not outside_means(body := children(mean)[0]) & found:
            found |= _averaged(mean, setting.indices) or outside_means(body)
    return found


def declared_in(claim: Call, given: Sequence[Call], setting: Setting) -> set[str]:
    """For a witness."""
    symbols = symbols_of(claim, *given) if means_in(claim, *given) else ()
    return {symbol for symbol in symbols if setting.about(symbol, Kind.RANDOM)}


def presumed_constant(claim: Call, random: Collection[str], setting: Setting) -> list[str]:
    """Those in its means that are taken to be constant by their looks alone."""
    said = (Kind.FREE, Kind.DEFINED, Kind.WHOLE)
    inside = symbols_of(*means_in(claim)) - {*random} - setting.indices - ends_in([claim])
    return sorted(s for s in inside if not any(setting.about(s, kind) for kind in said))


def _may_be_random(symbol: str, outside: Collection[str], setting: Setting) -> bool:
    """`outside` are the symbols that also stand outside all means, as a constant would."""
    name, _, count = symbol.partition("/")
    if symbol.startswith("?") or setting.about(symbol, Kind.RANDOM):
        return True
    if definition := setting.definitions.get(symbol):
        inner = outside_means(definition.statement.arguments[1]) - {*definition.parameters, symbol}
        is_drawn = bool(inner and setting.about(symbol, Kind.DRAWN))
        return is_drawn or any(_may_be_random(other, outside, setting) for other in inner)
    described = [fact.text for fact in setting.about(symbol, Kind.DESCRIBED)]
    is_obscure = described and not any(map(_SOUNDS_FIXED.search, described))
    is_counting = setting.about(symbol, Kind.FREE) or symbol in setting.indices & {*"st"}
    if _COUNTER.fullmatch(symbol) and is_counting and not described:
        return False
    if setting.about(symbol, Kind.DRAWN) or (is_obscure and not _COUNTER.fullmatch(name)):
        return True
    if symbol in setting.indices or (count and _OF_THE_MODEL.fullmatch(name)):
        return False
    is_declared = setting.about(symbol, Kind.FREE) and not described
    if is_declared:
        return symbol not in outside and bool(count or re.match("[U-Z]", name))
    is_unread = any(fact.is_new for fact in setting.about(symbol, Kind.DOUBT))
    if is_unread or symbol not in outside:
        return is_unread or bool(count) or not _PARAMETER.fullmatch(name)
    return not _SCHEDULE.fullmatch(name) if count else bool(_LOOKS_RANDOM.match(name))
