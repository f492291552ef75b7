"""A paper as a run of headings, environments and sentences. A sentence holds its displays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from theorycheck.latex.displays import Chain, Piece, named_terms, pieces_of
from theorycheck.latex.expansion import Expanded
from theorycheck.latex.lexemes import DIRECTIVE, PARAGRAPH, Lexeme, Lexemes, Stream, source_of

_LEVELS = {r"\part": 0, r"\chapter": 0, r"\section": 1, r"\subsection": 2, r"\subsubsection": 3}
_DISPLAY = re.compile(
    r"\\begin\{((?:equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|displaymath"
    r"|dmath)\*?)\}"
)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*?)\*?\}")
_KINDS = {
    "proof": r"proof|^pf$|^dem",
    "setting": r"^ass|^def|^dfn|^notation|^condition|^hyp|^setting",
    "statement": r"theorem|^th[em]|lem|^prop|^cor|^claim|^fact|^conj|^obs|^restatable|^result",
    "aside": r"^rem|^rmk|^ex[ae]|^note|^algo|^abstract|^solution|^problem|^question",
    "hidden": r"^(?:tikz|figure|wrapfigure|table|tabular|thebibliography|picture|axis)",
}
_ABBREVIATION = re.compile(
    r"(?:\b(?:[a-z]\.[a-z]|eqs?|eqn|cf|resp|thm|lem|prop|sec|fig|al|vs|def|alg|app))$", re.I
)
_SPACES = {"~", "\\ ", r"\,", r"\;", r"\\", r"\quad", r"\qquad", r"\newline", "\xa0"}


@dataclass
class Sentence:
    pieces: list[Piece]
    """Words and mathematics in turn."""
    at: Lexeme | None = None
    """Its last lexeme."""

    @property
    def chains(self) -> list[Chain]:
        return [piece for piece in self.pieces if isinstance(piece, Chain)]

    @property
    def words(self) -> str:
        return " $ ".join(piece for piece in self.pieces if isinstance(piece, str)).lower()


@dataclass
class Mark:
    kind: Literal["heading", "open", "close", "paragraph", "item", "label", "directive", "gap"]
    at: Lexeme
    text: str = ""
    """The words of a heading or a directive, the kind of an environment, or a label."""
    level: int = 0
    cites: list[str] = field(default_factory=list)


Event = Sentence | Mark


def outline(paper: Expanded) -> tuple[str, list[Event]]:
    """With the paper's title."""
    reader = _Outliner(paper)
    reader.read()
    return reader.title, reader.events


def _cited(lexemes: Lexemes) -> list[str]:
    return re.findall(r"\\eqref\{([^{}]*)\}", source_of(lexemes))


def _plain(lexemes: Lexemes) -> str:
    return " ".join(
        re.sub(r"\\eqref\{[^{}]*\}|\\[a-zA-Z]+|[{}$\\~]", " ", source_of(lexemes)).split()
    )


class _Outliner:
    def __init__(self, paper: Expanded) -> None:
        self.title, self.events = "", list[Event]()
        self._stream, self._theorems = Stream(paper.lexemes), paper.theorems
        self._pieces: list[Piece] = []
        self._words: list[str] = []
        self._at: Lexeme | None = None
        self._held: list[Event] = []
        """Footnotes, which wait for the end of their sentence."""

    def read(self) -> None:
        stream = self._stream
        while stream:
            self._at = lexeme = stream.pop()
            if (text := lexeme.text) in ("$", r"\(", r"\[", r"\ensuremath") or _DISPLAY.match(text):
                self._mathematics(lexeme)
            elif text.startswith(DIRECTIVE):
                self.events.append(Mark("directive", lexeme, text.removeprefix(DIRECTIVE)))
            elif text in _SPACES:
                self._words.append(" ")
            elif lexeme.is_command:
                self._command(lexeme)
            elif text in ".?!" and self._is_full_stop():
                self._end_sentence()
            elif text not in "{}":
                self._words.append(text)
        self._end_sentence()

    def _is_full_stop(self) -> bool:
        after = self._stream.peek()
        is_inside = (
            after.isalnum() or after in ("~", "\\ ", ",") or self._stream.next_word().islower()
        )
        is_inside &= not self._stream.next_word().startswith("\\") or after != " "
        is_inside &= after in ("~", "\\ ") or not after.startswith("\\")
        return not is_inside and not _ABBREVIATION.search("".join(self._words[-8:]))

    def _end_sentence(self) -> None:
        self._add()
        if any(isinstance(piece, Chain) or piece.strip() for piece in self._pieces):
            self.events.append(Sentence(self._pieces, self._at))
        self.events += self._held
        self._pieces, self._held = [], []

    def _add(self, *pieces: Piece) -> None:
        for piece in ("".join(self._words), *pieces):
            if isinstance(piece, str) and self._pieces and isinstance(self._pieces[-1], str):
                self._pieces[-1] += piece
            else:
                self._pieces.append(piece)
        self._words = []

    def _mark(self, mark: Mark) -> None:
        self._end_sentence()
        self.events.append(mark)

    def _command(self, command: Lexeme) -> None:
        stream, text = self._stream, command.text
        if found := _ENVIRONMENT.match(text):
            self._environment(command, found[2], found[1] == "begin")
        elif text in (*_LEVELS, r"\paragraph", r"\subparagraph", r"\title"):
            self._heading(command)
        elif text == r"\begindocument":
            self._pieces, self._words = [], []
            self.events = [e for e in self.events if isinstance(e, Mark) and e.kind == "directive"]
        elif text == PARAGRAPH:
            # A blank line beside a display often parts no sentence.
            if not ("".join(self._words).strip() or self._pieces) or not self._goes_on():
                self._mark(Mark("paragraph", command))
        elif text == r"\item":
            self._mark(Mark("item", command))
            stream.push(stream.optional() or [])
        elif text == r"\label":
            self.events.append(Mark("label", command, stream.name()))
        elif text in (r"\eqref", r"\@cited"):
            self._words.append(
                f" @{stream.name().replace(' ', '')}@ " if text == r"\eqref" else " @@ "
            )
        elif text == r"\footnote":
            stream.optional()
            self._aside(command, stream.argument())
        elif text == r"\missinginput":
            self._mark(Mark("gap", command))

    def _aside(self, at: Lexeme, lexemes: list[Lexeme]) -> None:
        """A footnote, a title or a table, whose formulas may be hypotheses."""
        if any(lexeme.text in ("$", r"\(", r"\[") for lexeme in lexemes):
            note = [*at.saying(r"\begin{note}"), *lexemes, *at.saying(r"\end{note}")]
            self._held += outline(Expanded(note))[1]

    def _goes_on(self) -> bool:
        after = self._stream.next_word()
        return after in (r"\[", PARAGRAPH) or bool(
            _DISPLAY.match(after) or re.match("[a-z]", after)
        )

    def _heading(self, command: Lexeme) -> None:
        self._stream.take("*")
        self._stream.optional()
        title = self._stream.argument()
        if command.text == r"\title":
            self.title = _plain(title)
        elif command.text in _LEVELS:
            self._mark(
                Mark("heading", command, _plain(title), _LEVELS[command.text], _cited(title))
            )
            self._aside(command, title)
            self._end_sentence()
        else:
            self._mark(Mark("paragraph", command, _plain(title), cites=_cited(title)))
            self._stream.push([*title, *command.saying(".", " ")])

    def _environment(self, command: Lexeme, name: str, is_start: bool) -> None:
        names = [self._theorems.get(name, name).lower(), name.lower()]
        kinds = (k for n in names for k, pattern in _KINDS.items() if re.search(pattern, n))
        kind = next(kinds, "statement" if name in self._theorems else "")
        if kind == "hidden":
            if is_start:
                hidden = self._stream.until(command.text.replace("begin", "end", 1))
                self._aside(command, hidden if name.startswith("tab") else [])
                self._end_sentence()
        elif kind and is_start:
            title = self._stream.optional() or []
            if name == "restatable":
                self._stream.argument(), self._stream.argument()
            self._mark(Mark("open", command, kind, cites=_cited(title)))
            self._aside(command, title)
            self._end_sentence()
        elif kind:
            self._mark(Mark("close", command, kind))
        elif is_start and name in ("itemize", "enumerate"):
            self._stream.optional()

    def _mathematics(self, opener: Lexeme) -> None:
        stream, is_display = self._stream, opener.text not in ("$", r"\(", r"\ensuremath")
        if opener.text == r"\ensuremath":
            inside = stream.argument()
        elif found := _DISPLAY.match(opener.text):
            if found[1].startswith(("alignat", "IEEE")):
                stream.argument()
            inside = self._until(opener, rf"\end{{{found[1]}}}")
        elif opener.text == "$" and stream.peek() == "$":
            stream.pop()
            inside, is_display = self._until(opener, "$"), True
            stream.take("$")
        else:
            inside = self._until(opener, {"$": "$", r"\(": r"\)", r"\[": r"\]"}[opener.text])
        pieces: list[Piece] = []
        for part, prose in _around_text(inside):
            self.events += [
                Mark("directive", lexeme, lexeme.text.removeprefix(DIRECTIVE))
                for lexeme in part
                if lexeme.text.startswith(DIRECTIVE)
            ]
            pieces = pieces_of(part, is_display, self._last_chain() if part is not inside else None)
            self._add(*pieces)
            if prose:
                self._add(" ", *(p for e in outline(Expanded(prose))[1] for p in _pieces(e)), " ")
        self._held += [Sentence(["where ", chain], opener) for chain in named_terms(inside)]
        closing = takewhile(lambda p: isinstance(p, str) or p.is_remark, reversed(pieces))
        if any(isinstance(piece, str) and piece.strip() == "." for piece in closing):
            self._end_sentence()

    def _last_chain(self) -> Chain | None:
        chains = (p for p in reversed(self._pieces) if isinstance(p, Chain) and p.is_displayed)
        return next(chains, None)

    def _until(self, opener: Lexeme, closer: str) -> list[Lexeme]:
        """Inline mathematics ends with its paragraph, so a lost $ costs no more than that."""
        found, depth = list[Lexeme](), 0
        while self._stream:
            lexeme = self._stream.pop()
            if lexeme.text == closer and (depth <= 0 or closer != "$"):
                break
            if lexeme.text == PARAGRAPH and opener.text in ("$", r"\("):
                break
            depth += (lexeme.text == "{") - (lexeme.text == "}")
            found.append(lexeme)
        return found


def _pieces(event: Event) -> list[Piece]:
    return [*event.pieces, "; "] if isinstance(event, Sentence) else []


def _around_text(display: list[Lexeme]) -> Iterator[tuple[list[Lexeme], list[Lexeme]]]:
    r"""Each run of rows, and the \intertext after it."""
    breaks = (r"\intertext", r"\shortintertext")
    if not any(lexeme.text in breaks for lexeme in display):
        yield display, []
        return
    stream = Stream(display)
    while stream:
        yield stream.until(*breaks), stream.argument()
