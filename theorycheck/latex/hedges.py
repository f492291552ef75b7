"""Words that may limit a symbol or a step, in a way that no formula states."""

import re
from collections.abc import Iterator

from theorycheck.formulas.tree import Call, Number, walk
from theorycheck.latex.facts import CHANCE, LAWS, LOGARITHM
from theorycheck.latex.sentences import Clause, Mood, Parsed

_LIMITING = re.compile(
    r"(?:large|small|big) enough(?! (?:so )?that §)|sufficiently|suitabl|appropriate|eventually"
    r"|asymptotic|for (?:large|small)|without loss|w\.?l\.?o\.?g|sorted|ordered|in (?:de"
    r"|in)creasing"
    r"|(?:non-?)?(?:de|in)creasing (?:sequence|order)|multiple of|divi(?:des|sible)"
    r"|power of (?:two|§)"
    r"|(?:is|are|be) (?:even|odd)\b|otherwise|(?:other|second|remaining|opposite"
    r"|latter) case|regime|trivial|nothing to prove|vacuous"
)
_BY_CHANCE = re.compile(r"with (?:high )?probability|\bevents?\b|condition(?:al|ed|ing)|w\.[hp]\.")
_CASE = re.compile(r"\b(?:cases?|if|when|whenever|once|unless|outside|holds|occurs|(?:on|under) §)")
_OTHER_CASE = re.compile(
    r"^\W*(?:otherwise|conversely|if not|case\b|in general\b)"
    r"|\b(?:other|second|remaining|opposite|general|next|last) case"
    r"|\b(?:drop|remove|lift|relax|without) (?:this|that|the) (?:assumption|restriction|condition)"
)
_DISMISSAL = re.compile(
    r"trivial|nothing to|obvious|immediate|vacuous|similar|symmetric|analogous|we are done"
)
_OF_OTHERS = re.compile(
    r"\b(?:previous|earlier|prior|existing|their) (?:work|paper|analys|result|bound)|\bunlike\b"
    r"|(?:@|\bet al\.?|\bthey|\bauthors) (?:assum|requir|consider|stud)"
    r"|\bin (?:our|the) (?:experiment|simulation)"
)
_BASE = re.compile(
    r"log\w* [^.]*\bbase[- ](?:2|two|10|§)|base[- ](?:2|two|10) log|binary log|in bits"
)
_COMPARING = re.compile(
    r"assum|suppos|requir|restrict|only|at least|at most|exceed|larger|smaller|greater"
    r"|less|more than"
    r"|fewer|twice|there (?:are|is) (?:one|two|three)|equal|distinct|same"
)
_JOINT = re.compile(r"\b(?:are|is|be) (?:\w+ )?(?:independent|uncorrelated|martingale)")
_QUALITY = re.compile(
    r"\b(?:small|large|tiny|big|less|smaller|greater|larger|below|above|under|most|least|even|odd"
    r"|prime|one(?! (?:has|gets|can|obtains|finds|sees))|unit|half|sums?|adds?|conjugate"
    r"|exceed\w*|bounded|simplex|restrict\w*|distinct|equal|symmetric|martingale|normal"
    r"|perfect|close|near|binary|negligible|huge"
    r"|gaussian|standard|uncorrelated|exchangeable|convex|concave|monotone|increasing|decreasing)\b"
)
_PRONOUN = re.compile(
    r"(?:we \w+ )?(?:it|its|they|them|their"
    r"|(?:these|both|each|all|none) (?:of them|is|are|has|have))\b"
)
_PROPERTY = re.compile(
    rf"{_QUALITY.pattern}|\b(?:means?|variances?|independent|positive|whole)\b|§"
)
_NOT_CLAIMED = re.compile(
    r"approximate|roughly|heuristic|informal|ignor|up to (?:a )?(?:const|log|lower)|contradict"
    r"|would|might|naive|tempting|conjectur|false|incorrect|is wrong|(?:this|it|which) fails"
    r"|not (?:true|hold)|in the limit|⇔|(?:first|second|leading)[- ]order(?! (?:term|bound))"
)
_CONDITIONAL = re.compile(
    r"only (?:if|when|for)|unless|either|\bor §|\b(?:if|when|provided) [^§,]*(?:,|then|§$)"
    r"|\bequality|\bmust\b|solv(?:e|ing) §|§[ .]*(?:on|near|in the|to)\b|(?:condition|constraint"
    r"|requirement|equation|restriction|hypothesis|assumption)s?:? (?:§|becomes|reads|is)"
)
_TUNING = re.compile(
    r"optimi[sz]|\bbest §|minim|maxim[iu]|derivative|balanc|\btun(?:e|ing)|attained|equat(?:e|ing)"
    r"|optimally|optimal (?:choice|value|tuning|§)|(?:choos|chosen|pick|select|tak).* so that §"
)
_RESTRICTED = re.compile(
    r"(?:^|, )(?:for an?|(?:after|before|during|beyond|past|within) (?:an?|the|this)) [^§,]*,"
    r"(?: \w+){0,3} ?$"
)
# A reason that no formula states may be all that makes the step true.
_BY_CONDUCT = re.compile(
    r"\b(?:since|because|as|by|from|using)\b[^,;§]*(?:§\d+ [^,;§]*)*"
    r"\b(?:(?:is|are|was|were|been|gets?) (?:not |never |always |still )?"
    r"(?:pulled|played|selected|chosen|eliminated|active|sampled|drawn)|surviv\w+|terminat\w+"
    r"|(?:stopping|selection|elimination|update|sampling) (?:rule|condition|criterion)"
    r"|(?:design|construction|definition) of the (?:algorithm|policy)|inducti\w+ (?:hypo|assum)\w+)"
)
_BY_CHOICE = re.compile(r"\b(?:choice|definition|value|tuning)s? of\b")
_TURN = re.compile(r"\b(?:so(?! that)|hence|thus|therefore|because|since)\b")


def doubted(
    sentence: Parsed,
    bare: set[str],
    mentioned: set[str],
    named: set[str],
    is_argued: bool,
    is_understood: bool,
) -> Iterator[frozenset[str]]:
    """Each set of symbols that its words may limit; an empty one is any symbol.

    The sentence has `bare` symbols alone in a formula, `mentioned` ones in any inline formula,
    and `named` ones by a noun such as "horizon". It `is_argued` in a statement or a proof, and
    `is_understood` if the vocabulary has read something in it.
    """
    words, clauses = sentence.words, sentence.clauses
    is_worded = not is_understood and not any(clause.chain.signs for clause in clauses)
    if _BY_CHANCE.search(words):
        yield frozenset({CHANCE})
    if _BASE.search(words):
        yield frozenset({LOGARITHM})
    if not is_understood and _JOINT.search(words):
        yield frozenset({LAWS})
    if _LIMITING.search(words):
        is_set_aside = _DISMISSAL.search(words) and names_a_case(sentence)
        if (
            mentioned
            or named
            or is_argued
            or is_set_aside
            or any(clause.is_step for clause in clauses)
        ):
            yield frozenset(mentioned | named)
    elif is_worded and (named or (bare and assumes(sentence))) and _COMPARING.search(words):
        if assumes(sentence) or re.search(r"horizon|number of|sample size|two arms", words):
            yield frozenset(named | bare)
    elif is_worded and assumes(sentence) and is_argued:
        yield frozenset()


def names_a_case(sentence: Parsed) -> bool:
    return bool(_CASE.search(sentence.words))


def turns(sentence: Parsed) -> bool:
    """Whether it leaves the case in hand, and does not merely dismiss the other."""
    return bool(_OTHER_CASE.search(sentence.words)) and not _DISMISSAL.search(sentence.words)


def is_reported(sentence: Parsed) -> bool:
    """Whether it says what others assume, or what an example does."""
    return bool(_OF_OTHERS.search(sentence.words)) and not any(c.is_step for c in sentence.clauses)


def says_more(sentence: Parsed) -> bool:
    """Whether a pronoun limits what the sentence before has named: "it never exceeds 1"."""
    is_worded = not any(clause.chain.signs for clause in sentence.clauses)
    return is_worded and bool(_PRONOUN.match(sentence.words) and _PROPERTY.search(sentence.words))


def assumes(sentence: Parsed) -> bool:
    return bool(re.search(r"\b(?:assum(?:e|ed|ing)|suppos(?:e|ing))\b", sentence.words))


def is_qualified(sentence: Parsed, place: int) -> bool:
    """Whether words go on about a symbol, as in "a small $x$" or "$a, b$ sum to one"."""
    before = sentence.clauses[place].lead.rpartition(" ")[2]
    after = re.split(
        r"[;:§]|\b(?:then|we|so|by|since|(?:and|,) (?:let|the|an?))\b", sentence.after(place)
    )[0]
    is_limited = _QUALITY.search(after) or _LIMITING.search(f"{after}§")
    return bool(is_limited or re.fullmatch("small|large|tiny|even|odd", before))


def has_unread_reason(sentence: Parsed, clause: Clause, has_definition: bool) -> bool:
    """`has_definition` if some symbol of the step was read as defined."""
    before = sentence.words.partition(f"§{sentence.clauses.index(clause)}")[0]
    return bool(_BY_CONDUCT.search(before) or (_BY_CHOICE.search(before) and not has_definition))


def may_not_be_claimed(sentence: Parsed, clause: Clause, claim: Call, is_lone: bool) -> bool:
    """`is_lone` if a free symbol is all of its first side, so that it looks like a condition."""
    before, _, after = sentence.words.partition(f"§{sentence.clauses.index(clause)}")
    near = f"{_TURN.split(before)[-1]}§{_TURN.split(after)[0]}"
    is_set = any(
        not c.is_step and c.chain.signs[:1] and "=" in c.chain.source for c in sentence.clauses
    )
    decimals = (part.value for part in walk(claim) if isinstance(part, Number))
    return bool(
        clause.mood in (Mood.BARRED, Mood.SOME)
        or _NOT_CLAIMED.search(sentence.words)
        or _CONDITIONAL.search(near)
        or _RESTRICTED.search(before)
        or (_TUNING.search(near) and not is_set)
        or (
            is_lone
            and clause.mood != Mood.CLAIM
            and not any(c.mood == Mood.FOR for c in sentence.clauses)
        )
        or (claim.name == "==" and any((10 * value).denominator > 4 for value in decimals))
    )
