"""A piece of mathematics as chains of comparisons, and the words that stand between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile
from typing import Literal, NamedTuple

from theorycheck.formulas.pasted.symbols import SIGNS
from theorycheck.formulas.tree import COMPARISONS
from theorycheck.latex.lexemes import (
    DIRECTIVE,
    PARAGRAPH,
    Lexeme,
    Lexemes,
    Stream,
    lexemes_of,
    source_of,
)
from theorycheck.latex.macros import SIZES

ROW = " ¶ "
"""The words between two statements in rows of their own."""
DEFINES, IS_DEFINED_AS = ":=", "=:"
ROUGH = frozenset(
    [
        r"\approx",
        r"\simeq",
        r"\asymp",
        r"\lesssim",
        r"\gtrsim",
        r"\ll",
        r"\gg",
        r"\propto",
        r"\preceq",
        r"\succeq",
        r"≈",
        r"≲",
        r"≳",
    ]
)
"""Comparisons that are steps, and that no formula can state."""
_OTHER = (
    r"\in \notin \sim \subset \subseteq \supset \supseteq \to \rightarrow \longrightarrow \mapsto"
)
_RELATIONS = {
    **{spelling: sign for spelling, sign in SIGNS.items() if sign in (*COMPARISONS, r"\in")},
    **{spelling: spelling for spelling in (*ROUGH, *_OTHER.split(), r"\gets", r"\leftarrow")},
    **dict.fromkeys(
        [r"\coloneqq", r"\coloneq", r"\triangleq", r"\doteq", r"\defeq", r"\eqdef", r"≔", r"≜"],
        DEFINES,
    ),
    **dict.fromkeys(("=", r"\equiv"), "=="),
    r"\eqqcolon": IS_DEFINED_AS,
}
_PAIRS = {
    (":", "="): r"\coloneqq",
    ("=", ":"): r"\eqqcolon",
    (r"\not", "="): r"\ne",
    (r"\not", r"\in"): r"\notin",
}
_WORDS = {
    **dict.fromkeys((r"\forall", "∀"), " for all "),
    **dict.fromkeys((r"\exists", "∃"), " there exists "),
    **dict.fromkeys((r"\implies", r"\Rightarrow", r"\Longrightarrow", "⇒"), " ⇒ "),
    **dict.fromkeys(
        [r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow", r"\Leftarrow", r"\impliedby", r"⇔"],
        " ⇔ ",
    ),
    **dict.fromkeys((r"\land",), " and "),
    **dict.fromkeys((r"\lor",), " or "),
    **{mark: f"{mark} " for mark in ",;:."},
    r"\colon": ": ",
}
TEXTS = frozenset(
    [
        r"\text",
        r"\textrm",
        r"\textit",
        r"\textbf",
        r"\textsf",
        r"\texttt",
        r"\textsc",
        r"\textnormal",
        r"\textup",
        r"\mbox",
        r"\hbox",
    ]
)
_OPENERS = {
    *"([{⌊⌈⟨",
    *[r"\{", r"\lbrace", r"\lbrack", r"\lfloor", r"\lceil", r"\langle", r"\lvert", r"\lVert"],
}
_CLOSERS = {
    *")]}⌋⌉⟩",
    *[r"\}", r"\rbrace", r"\rbrack", r"\rfloor", r"\rceil", r"\rangle", r"\rvert", r"\rVert"],
}
_OPERATORS = {*"+-−/*×·", r"\times", r"\cdot", r"\pm", r"\cup", r"\cap", r"\vee", r"\wedge"}
_THIN = {" ", r"\,", r"\:", r"\>", r"\thinspace", PARAGRAPH, "\xa0"}
_SLIGHT, _WIDE = {"~", "\\ ", r"\;", r"\enspace"}, {r"\quad", r"\qquad"}
_ROWS = re.compile(r"\\(?:begin|end)\{(split|aligned|gathered|multlined|alignedat|array|small)\}")
_HYPOTHESIS_IN_A_NOTE = re.compile(
    r"\\(?:tag\*?|stackrel|overset)\{(?:\\text\{)?[^{}]*(?:[<>]|\\[lg]e|\\in\b)"
)
_BRACES = (r"\underbrace", r"\overbrace", r"\underbracket")
_TERM_NAME = re.compile(
    r"(\([a-zA-Z]\))|(?::=|=:|\\eqqcolon|\\coloneqq|\\triangleq)(\([a-zA-Z]\)|[a-zA-Z](?:_\w)?)"
)
_GAPS = ("row", "tab", "gap")
_DOTS = re.compile(r"\\[lc]?dots[a-z]?|\.\.|…")
_SYMBOL = re.compile(
    r"(?:\\[a-z]+ ?)?\{?(?:\\[a-zA-Z]+|[a-zA-Z])\}?(?:'|[_^](?:\{[^{}]*\}|\\?\w+|\*))*"
)
_LINKING = re.compile(
    r"and|or|for|if|where|with|when|then|so|as|since|by|i\.e\.|s\.t\.|a\.s\.", re.I
)


@dataclass
class Chain:
    """Sides with a sign between each two. One side alone is a symbol, or any other formula."""

    sides: list[list[Lexeme]]
    signs: list[Lexeme] = field(default_factory=list)
    """Each with the text that `_RELATIONS` gives it."""
    is_displayed: bool = False
    is_remark: bool = False
    """Whether it stands at the end of a row, after words."""
    labels: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)
    doubt: str = ""
    """Why its rows may have been joined wrongly."""

    @property
    def start(self) -> Lexeme:
        return next(iter([*self.sides[0], *self.signs]))

    @property
    def source(self) -> str:
        parts = [source_of(self.sides[0])]
        for sign, side in zip(self.signs, self.sides[1:], strict=True):
            parts += [written(sign.text), source_of(side)]
        return " ".join(parts).strip()


Piece = str | Chain


def written(sign: str) -> str:
    return {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}.get(sign, sign)


class _Item(NamedTuple):
    """What stands outside all brackets."""

    kind: Literal["term", "operator", "relation", "words", "row", "tab", "gap"]
    lexemes: list[Lexeme]


def pieces_of(lexemes: Lexemes, is_displayed: bool, earlier: Chain | None = None) -> list[Piece]:
    """A first row that starts with a comparison goes on from the `earlier` chain."""
    source = source_of(lexemes)
    pieces = _Splitter(list(_items(list(_tidied(lexemes)))), is_displayed).split()
    chains = [piece for piece in pieces if isinstance(piece, Chain)]
    if earlier and chains and not chains[0].sides[0]:
        chains[0].sides[0] = earlier.sides[-1]
    for chain in chains:
        if _HYPOTHESIS_IN_A_NOTE.search(source):
            chain.doubt = chain.doubt or "a note in its display may be a hypothesis"
        chain.labels = re.findall(r"\\label\{([^{}]*)\}", source)
        chain.cites = re.findall(r"\\eqref\{([^{}]*)\}", source)
    return pieces


def named_terms(lexemes: Lexemes) -> Iterator[Chain]:
    """The definition in each brace that gives its term a name, such as (a) or =: S."""
    stream = Stream(lexemes)
    while stream:
        if (brace := stream.pop()).text in _BRACES:
            inside = stream.argument()
            label = _script(stream) if stream.take("_", "^") else []
            words = re.sub(r"\\(?:text|math)\w*|\\[,;: ]|[{}$\s]", "", source_of(label))
            if found := _TERM_NAME.fullmatch(words):
                name = list(lexemes_of(found[1] or found[2], brace.file, brace.line))
                yield Chain([name, list(_tidied(inside))], brace.saying(DEFINES))


def _tidied(lexemes: Lexemes) -> Iterator[Lexeme]:
    """Without labels and braces of annotation, and with one lexeme for a sign that has a note."""
    stream = Stream(lexemes)
    while stream:
        lexeme = stream.pop()
        text = lexeme.text
        if text in (r"\label", r"\tag"):
            stream.take("*")
            stream.argument()
        elif text == r"\ensuremath":
            stream.push([x for x in stream.argument() if x.text != "$"])
        elif text in _BRACES:
            inside = stream.argument()
            if stream.take("_", "^"):
                _script(stream)
            stream.push([*lexeme.saying("{"), *inside, *lexeme.saying("}")])
        elif text in (r"\stackrel", r"\overset", r"\underset"):
            stream.push(_noted(lexeme, stream.argument(), stream.argument()))
        elif text == "{" and stream.peek(1) == "}" and stream.peek() in _RELATIONS:
            stream.push(stream.until("}"))
        elif text == "{" and stream.peek() == "}" and stream.peek(1) not in ("^", "_"):
            yield from [lexeme, stream.pop()] if stream.peek(1) == "{" else stream.until("}")
        elif joined := _PAIRS.get((text, stream.next_word())):
            stream.take(stream.next_word())
            yield from lexeme.saying(joined)
        elif text == r"\\":
            stream.take("*")
            if stream.peek() == "[":
                stream.optional()
            yield lexeme
        elif not text.startswith(DIRECTIVE):
            yield lexeme


def _script(stream: Stream) -> list[Lexeme]:
    r"""Take one, which may be written _\text{so}."""
    is_bare = stream.next_word() != "{"
    found = stream.argument()
    if found and is_bare and found[0].is_command and stream.next_word() == "{":
        return [*found, *stream.argument()]
    return found


def _noted(command: Lexeme, note: list[Lexeme], base: list[Lexeme]) -> list[Lexeme]:
    sign = source_of(base)
    if sign in _RELATIONS or sign in _WORDS:
        defines = sign == "=" and re.search(r"def|^\.$|triangle|Delta$|\\cdot", source_of(note))
        place = next(lexeme for lexeme in base if lexeme.text != " ")
        return place.saying(
            r"\coloneqq" if defines else r"\asymp" if r"\infty" in source_of(note) else sign
        )
    script = "_" if command.text == r"\underset" else "^"
    return [*base, *command.saying(script, "{"), *note, *command.saying("}")]


def _depth_change(lexemes: Lexemes, place: int) -> int:
    text, before = lexemes[place].text, lexemes[place - 1].text if place else ""
    if before in (r"\left", r"\right") or _ROWS.match(text):
        return 0
    opens = text in _OPENERS or text == r"\left" or text.startswith(r"\begin{")
    return opens - (text in _CLOSERS or text == r"\right" or text.startswith(r"\end{"))


def _items(lexemes: list[Lexeme]) -> Iterator[_Item]:
    changes = [_depth_change(lexemes, place) for place in range(len(lexemes))]
    place, spaces = 0, 0
    while place < len(lexemes):
        lexeme, end = lexemes[place], place + 1
        text = lexeme.text
        spaces = spaces + (text in _SLIGHT) if text in _SLIGHT or text in _THIN else 0
        if text in _WIDE or (text in _SLIGHT and spaces > 1):
            yield _Item("gap", [lexeme])
        elif found := _ROWS.match(text):
            if found[1] in ("array", "alignedat") and "begin" in text:
                end = _group_end(lexemes, changes, end, is_loose=False)
        elif text in (r"\\", "&"):
            yield _Item("tab" if text == "&" else "row", [lexeme])
        elif text in _RELATIONS:
            sign = _RELATIONS[text]
            if text in "<>" and end < len(lexemes) and lexemes[end].text == "=":
                sign, end = f"{text}=", end + 1
            if end < len(lexemes) and lexemes[end].text in ("_", "^"):
                sign, end = r"\asymp", _group_end(lexemes, changes, end + 1, is_loose=False)
            yield _Item("relation", lexeme.saying(sign))
        elif text in _WORDS and not _is_in_number(lexemes, place):
            yield _Item("words", [lexeme])
        elif text not in _THIN and text not in _SLIGHT:
            end = _term_end(lexemes, changes, place)
            part = lexemes[place:end]
            yield _Item("operator" if text in _OPERATORS else _kind(part), part)
        place = end


def _is_in_number(lexemes: Lexemes, place: int) -> bool:
    """Or among dots."""
    before, _, after = [*(x.text for x in lexemes[max(0, place - 1) : place + 2]), "", ""][:3]
    return lexemes[place].text == "." and (after.isdigit() or "." in (before, after))


def _term_end(lexemes: Lexemes, changes: list[int], place: int) -> int:
    """A script or a command keeps the group after it."""
    text = lexemes[place].text
    if text in TEXTS or text in ("_", "^", r"\eqref") or text in SIZES:
        place += 1
        while place < len(lexemes) - 1 and lexemes[place].text == " ":
            place += 1
    return _group_end(lexemes, changes, place, is_loose=sum(changes) != 0)


def _group_end(lexemes: Lexemes, changes: list[int], place: int, is_loose: bool) -> int:
    """If the brackets do not match, a row that starts with a comparison still starts a step."""
    depth = 0
    for end in range(place, len(lexemes)):
        depth += changes[end]
        if depth <= 0 and lexemes[end].text not in (r"\left", r"\right"):
            return end + 1
        if is_loose and lexemes[end].text == r"\\":
            after = (x.text for x in lexemes[end + 1 : end + 9] if x.text not in (" ", "&"))
            if next(after, "") in _RELATIONS:
                return end
    return len(lexemes)


def _kind(term: Lexemes) -> Literal["term", "words"]:
    """A word in a text font is a name, unless it links statements or has others beside it."""
    texts = [lexeme.text for lexeme in term]
    if texts[0] in TEXTS:
        words = "".join(texts[1:]).strip("{}")
        return "words" if _LINKING.fullmatch(words) or re.search(r"[\s($~,.]", words) else "term"
    return "term"


class _Splitter:
    def __init__(self, items: list[_Item], is_displayed: bool) -> None:
        self._items, self._is_displayed = items, is_displayed
        self._pieces: list[Piece] = []
        self._chain: Chain | None = None
        """The one being read."""
        self._main: Chain | None = None
        """The one that a row goes on from, whatever remark stands between."""
        self._in_remark = False

    def split(self) -> list[Piece]:
        gaps: set[str] = set()
        for place, item in enumerate(self._items):
            if item.kind in _GAPS:
                gaps.add("gap" if item.kind == "tab" and "tab" in gaps else item.kind)
                self._in_remark &= item.kind != "row"
                continue
            if self._is_prose(place, gaps):
                self._words(item.lexemes)
            elif place < len(self._items) - 1 or item.lexemes[0].text != r"\cdot":
                self._join(place, gaps)
            gaps = set()
        return self._pieces

    def _ahead(self, place: int, *ends: str) -> list[_Item]:
        return list(takewhile(lambda item: item.kind not in ends, islice(self._items, place, None)))

    @property
    def _is_whole(self) -> bool:
        """Whether the chain could end here."""
        if not (self._chain and self._chain.signs and self._chain.sides[-1]):
            return False
        return self._chain.sides[-1][-1].text not in _OPERATORS

    def _is_prose(self, place: int, gaps: set[str]) -> bool:
        item = self._items[place]
        if item.kind == "words":
            return item.lexemes[0].text != "," or not self._is_in_list(place)
        texts = [x.text for x in item.lexemes if x.text not in (*SIZES, r"\left", " ")]
        is_apart = ("gap" in gaps and self._is_whole) or (self._in_remark and not self._chain)
        if not (texts and item.kind == "term" and (is_apart or self._is_whole)):
            return False
        if texts[0] in ("(", "[") and len(texts) > 1:
            is_note = any(text in (*TEXTS, *_RELATIONS, r"\eqref") for text in texts)
            return is_note if is_apart else texts[1] in TEXTS and " " in source_of(item.lexemes)
        is_alone = all(x.kind != "relation" for x in self._ahead(place, "row", "words"))
        return is_apart and is_alone and texts[0] in (*TEXTS, r"\eqref", r"\@cited")

    def _is_in_list(self, place: int) -> bool:
        """Whether a comma is that of x, y > 0 or of i = 1, ..., n."""
        after = self._ahead(place + 1, "words", *_GAPS)
        if not (self._chain and after):
            return False
        if all(item.kind != "relation" for item in after):
            return bool(self._chain.signs) or not self._follows_quantifier or len(after) < 4
        last = source_of(self._chain.sides[-1]).rpartition(",")[2]
        following = source_of(
            x for item in self._ahead(place + 1, "relation") for x in item.lexemes
        )
        if _DOTS.search(last):
            return True
        is_bounded = len(self._chain.signs) == 1 and source_of(self._chain.sides[0])[:1].isdigit()
        is_alike = not self._follows_quantifier or ("_" in last) == ("_" in following)
        are_symbols = _SYMBOL.fullmatch(last.strip()) and _SYMBOL.fullmatch(following)
        return bool(are_symbols) and is_alike and (is_bounded or not self._chain.signs)

    @property
    def _follows_quantifier(self) -> bool:
        return self._pieces[-2:-1] == [_WORDS[r"\forall"]]

    def _words(self, lexemes: list[Lexeme]) -> None:
        pieces = _prose(lexemes)
        words = "".join(piece for piece in pieces if isinstance(piece, str))
        is_link = re.fullmatch(r"[\W]*(?:and|then|so|thus|hence)?\W*", words)
        self._in_remark |= self._is_whole and self._chain is self._main and not is_link
        self._pieces += pieces
        self._chain = None

    def _join(self, place: int, gaps: set[str]) -> None:
        item = self._items[place]
        if item.kind != "term" and self._main and ("row" in gaps or not self._chain):
            is_resumed = item.kind == "relation" or "row" in gaps
            self._chain = self._main if is_resumed else self._chain
        doubt = ""
        if gaps & {"row", "gap"} and self._is_whole and item.kind != "relation":
            row = self._ahead(place, "row", "words")
            kinds = [other.kind for other in row]
            is_aligned = ("tab", "relation") in pairwise(kinds) and "tab" not in gaps
            if "relation" in kinds and (item.kind == "term" or (is_aligned and "row" in gaps)):
                self._pieces.append(ROW if "row" in gaps else ", ")
                self._chain = None
            elif item.kind == "term":
                doubt = f"no operator stands before {source_of(item.lexemes)[:30]}"
        if not self._chain:
            self._chain = Chain([[]], is_displayed=self._is_displayed, is_remark=self._in_remark)
            self._pieces.append(self._chain)
            self._main = self._main if self._in_remark else self._chain
        self._chain.doubt = self._chain.doubt or doubt
        side = self._chain.sides[-1]
        if item.kind == "relation":
            self._chain.signs += item.lexemes
            self._chain.sides.append([])
        elif not ("row" in gaps and side and side[-1].text == item.lexemes[0].text == "+"):
            side += item.lexemes


def _prose(lexemes: list[Lexeme]) -> list[Piece]:
    """A mark, a piece of text, or a remark in brackets."""
    if (first := lexemes[0].text) in _WORDS:
        return [_WORDS[first]]
    if first in (r"\eqref", r"\@cited"):
        return [" @@ "]
    if first not in TEXTS:
        inside = [x for x in lexemes if x.text not in (*SIZES, r"\left", r"\right")][1:-1]
        return [" (for ", *pieces_of(inside, False), ") "]
    pieces, stream = list[Piece](), Stream(lexemes[1:])
    stream = Stream(stream.argument())
    while stream:
        words = re.sub(
            r"\\eqref\{.*?\}|\\[a-zA-Z]+|[{}~\\]", " ", source_of(stream.until("$", r"\("))
        )
        pieces += [f" {words} ", *pieces_of(stream.until("$", r"\)"), False)]
    return pieces
