"""What the defining commands of LaTeX define, and what a macro expands to."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from theorycheck.latex.lexemes import Lexeme, Lexemes, Stream, lexemes_of

ABSENT = r"\NoValue"
"""An optional argument or a star that was not given."""
SIZES = frozenset(rf"\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in " lrm")
SIZES = frozenset(size.strip() for size in SIZES)

Parameter = Callable[[Stream], Lexemes]
_PROGRAMMING = re.compile(
    r"\\(?:ifx|if|ifnum|ifdim|ifcat|ifcase|futurelet|loop|catcode|afterassignment|@for|@tfor)"
)


@dataclass(frozen=True)
class Macro:
    body: Lexemes
    parameters: list[Parameter] = field(default_factory=list)

    def expansion(self, call: Lexeme, stream: Stream) -> list[Lexeme]:
        """Its arguments keep their own lines, and its body takes that of the call."""
        arguments = {str(place): take(stream) for place, take in enumerate(self.parameters, 1)}
        expanded, body = list[Lexeme](), iter(self.body)
        for lexeme in body:
            if lexeme.text == "#" and (lexeme := next(body, lexeme)).text in arguments:
                expanded += [
                    a if a.file else call.saying(a.text)[0] for a in arguments[lexeme.text]
                ]
            else:
                expanded.append(Lexeme(lexeme.text, call.file, call.line, lexeme.is_frozen))
        return expanded

    @property
    def is_program(self) -> bool:
        """Only TeX could run it."""
        return any(_PROGRAMMING.fullmatch(lexeme.text) for lexeme in self.body)


Definitions = Mapping[str, Macro]


def written(source: str) -> list[Lexeme]:
    return list(lexemes_of(source))


def macro(specification: str, source: str = "") -> Macro:
    """With its arguments as xparse lists them."""
    return Macro(written(source), list(_parameters(Stream(written(specification)))))


def _optional(default: Lexemes | None, opener: str = "[", closer: str = "]") -> Parameter:
    absent = [Lexeme(x.text) for x in default] if default is not None else [Lexeme(ABSENT)]
    return lambda stream: absent if (found := stream.optional(opener, closer)) is None else found


def _flag(sign: str) -> Parameter:
    return lambda stream: [Lexeme(stream.take(sign) or ABSENT)]


def _delimited(before: list[str], closers: list[str]) -> Parameter:
    def take(stream: Stream) -> Lexemes:
        for text in before:
            stream.take(text)
        found = stream.until(closers[0]) if closers else stream.argument()
        for text in closers[1:]:
            stream.take(text)
        return found

    return take


def _parameters(letters: Stream) -> Iterator[Parameter]:
    while letters:
        match letters.pop().text:
            case "m":
                yield Stream.argument
            case "o":
                yield _optional(None)
            case "O":
                yield _optional(letters.argument())
            case "g":
                yield _optional(None, "{", "}")
            case "s":
                yield _flag("*")
            case "t":
                yield _flag(letters.name())
            case "d" | "r":
                yield _optional(None, letters.name(), letters.name())


def _counted(stream: Stream) -> list[Parameter]:
    r"""The [2][default] of \newcommand."""
    digits = "".join(lexeme.text for lexeme in stream.optional() or ()).strip()
    parameters: list[Parameter] = [Stream.argument] * (
        int(digits) if digits in [*"123456789"] else 0
    )
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = _optional(default)
    return parameters


def _command(stream: Stream) -> Definitions:
    name, parameters = stream.name(), _counted(stream)
    return {name: Macro(stream.argument(), parameters)}


def _document_command(stream: Stream) -> Definitions:
    name, parameters = stream.name(), list(_parameters(Stream(stream.argument())))
    return {name: Macro(stream.argument(), parameters)}


def _primitive(stream: Stream) -> Definitions:
    name, parts = stream.name(), list[list[str]]([[]])
    while stream.peek() not in ("", "{"):
        if (text := stream.pop().text) == "#" and stream.peek().isdigit():
            stream.pop()
            parts.append([])
        elif text != " ":
            parts[-1].append(text)
    parameters = [_delimited([] if i else parts[0], part) for i, part in enumerate(parts[1:])]
    return {name: Macro(stream.argument(), parameters)}


def _operator(stream: Stream) -> Definitions:
    name = stream.name()
    return {name: Macro([*written(r"\operatorname{"), *stream.argument(), Lexeme("}")])}


def _fenced(stream: Stream, has_body: bool = False, has_ends: bool = False) -> Definitions:
    """A paired delimiter of mathtools. Its star and its size change nothing."""
    name, parameters = stream.name(), _counted(stream) if has_body else [Stream.argument]
    before = stream.argument() if has_ends else []
    left, right = stream.argument() or written("."), stream.argument() or written(".")
    after = stream.argument() if has_ends else []
    inside = stream.argument() if has_body else written("#1")
    body = [*before, Lexeme(r"\left"), *left, *inside, Lexeme(r"\right"), *right, *after]

    def first(stream: Stream) -> Lexemes:
        stream.take("*")
        stream.optional()
        return stream.argument()

    return {name: Macro(body, [first, *parameters[1:]])}


def _environment(stream: Stream) -> Definitions:
    name, parameters = stream.name(), _counted(stream)
    start, end = Macro(stream.argument(), parameters), Macro(stream.argument())
    return {f"begin {name}": start, f"end {name}": end}


def _named(
    reader: Callable[[Stream], Definitions], names: str
) -> dict[str, Callable[..., Definitions]]:
    return {f"\\{name}": reader for name in names.split()}


DEFINERS = {
    **_named(_command, "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd"),
    **_named(_document_command, "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand"),
    **_named(_primitive, "def gdef edef xdef"),
    **_named(_operator, "DeclareMathOperator"),
    **_named(_fenced, "DeclarePairedDelimiter"),
    **_named(lambda stream: _fenced(stream, True), "DeclarePairedDelimiterX"),
    **_named(lambda stream: _fenced(stream, True, True), "DeclarePairedDelimiterXPP"),
    **_named(_environment, "newenvironment renewenvironment"),
}

_DROPPED = {
    "": "xspace relax protect noindent indent centering allowbreak nolimits limits displaystyle "
    "textstyle scriptstyle scriptscriptstyle nonumber notag qedhere qed mathstrut strut hfill "
    "makeatletter makeatother global long expandafter noexpand ignorespaces unskip delimsize "
    "nonscript small footnotesize scriptsize tiny normalsize large Large leanok mathlibok hfil "
    "smallskip medskip bigskip newpage clearpage maketitle boldmath nobreak negthinspace ! / - @",
    "o": "displaybreak allowdisplaybreaks linebreak pagebreak nopagebreak MoveEqLeft",
    "s m": "vspace",
    "m": "phantom vphantom hphantom index uses lean bibliography bibliographystyle thanks mspace "
    "pagestyle thispagestyle date usetikzlibrary hypersetup tikzset theoremstyle noalign",
    "o m": "color todo marginpar author documentclass",
    "s o m": "includegraphics caption",
    "m m": "setlength addtolength setcounter addtocounter numberwithin",
    "m m m": "definecolor",
}
_KEPT = {
    ("m", "#1"): "mathrel mathbin mathord mathop mathopen mathclose mathinner mathpunct lefteqn "
    "shoveleft shoveright mathclap mathllap mathrlap boxed Aboxed emph uline hl",
    ("o m", "#2"): "smash smashoperator",
    ("o m m", "{#3}"): "textcolor",
    ("m m", "#1"): "texorpdfstring",
    ("m m m m", "#1"): "mathchoice",
    ("o m", r"\eqref{#1}"): "hyperref",
    ("s m", r"\eqref{#2}"): "ref cref Cref autoref pageref nameref",
    (
        "s o o m",
        r"\@cited",
    ): "cite citep citet citealp citealt citeauthor citeyear parencite textcite",
    ("s m", r"\quad"): "hspace",
    ("", "{"): "bgroup",
    ("", "}"): "egroup",
}
STANDARD = {
    **{f"\\{name}": macro(takes) for takes, names in _DROPPED.items() for name in names.split()},
    **{f"\\{name}": macro(*form) for form, names in _KEPT.items() for name in names.split()},
}
"""Commands of LaTeX and its usual packages that change only how the page looks."""

USUAL = {
    r"\abs": macro("s m", r"\left|#2\right|"),
    r"\norm": macro("s m", r"\left\|#2\right\|"),
    r"\qty": macro(""),
    r"\E": macro("", r"\mathbb{E}"),
    **{f"\\{name}": macro("", rf"\operatorname{{{name}}}") for name in ("Var", "deg")},
    r"\gls": macro("m", r"\mathrm{#1}"),
}
"""Of physics, glossaries and most preambles. A paper may define them otherwise."""
