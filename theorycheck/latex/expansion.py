"""A paper's lexemes with its files read in and its macros expanded. No TeX is run."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from theorycheck.core.errors import shorten
from theorycheck.latex.lexemes import (
    MOST_DEPTH,
    Lexeme,
    Lexemes,
    Stream,
    lexemes_of,
    source_of,
)
from theorycheck.latex.macros import ABSENT, DEFINERS, SIZES, STANDARD, USUAL, Macro
from theorycheck.latex.sources import Sources

MOST_EXPANDED = 200_000
"""Lexemes that one command may expand to. The whole paper may expand to 25 times as many."""
MOST_INPUTS = 30
"""Deep."""
_END_OF_FILE = r"\@endoffile"
# Styles redefine these for their looks. The meaning is what counts here.
_FIXED = {
    *STANDARD,
    *SIZES,
    *DEFINERS,
    *[
        r"\begin",
        r"\end",
        r"\item",
        r"\label",
        r"\eqref",
        r"\left",
        r"\right",
        r"\middle",
        r"\frac",
        r"\sqrt",
        r"\sum",
        r"\prod",
        r"\int",
        r"\par",
        r"\[",
        r"\]",
        r"\(",
        r"\)",
        r"\\",
        r"\part",
        r"\chapter",
        r"\section",
        r"\subsection",
        r"\subsubsection",
        r"\paragraph",
        r"\subparagraph",
        r"\appendix",
        r"\footnote",
        r"\title",
        r"\input",
        r"\include",
        r"\text",
        r"\mathrm",
        r"\mathbb",
        r"\mathcal",
        r"\hat",
        r"\widehat",
        r"\bar",
        r"\overline",
        r"\tilde",
        r"\widetilde",
        r"\tag \underbrace",
        r"\quad",
        r"\qquad",
        r"\newtheorem",
        r"\operatorname",
        r"\else",
        r"\fi",
    ],
}
_DISPLAYS = ("equation", "align", "gather", "multline", "eqnarray", "document", "proof", "abstract")
_NO_CONDITIONALS = (r"\iff", r"\ifthenelse", r"\iftoggle", r"\ifbool", r"\ifstrempty", r"\ifblank")


@dataclass
class Expanded:
    lexemes: list[Lexeme] = field(default_factory=list)
    theorems: dict[str, str] = field(default_factory=dict)
    """The heading of each environment that the paper declares as a theorem."""
    warnings: list[str] = field(default_factory=list)


def expanded(sources: Sources, main: str, preambles: Iterable[tuple[str, str]] = ()) -> Expanded:
    """`preambles` are names and texts, of which only the definitions count."""
    expander = _Expander(sources, main)
    for name, text in preambles:
        expander.read(text.partition(r"\begin{document}")[0], name, is_silent=True)
    expander.read(sources.text(main) or "", main)
    return expander.result


class _Expander:
    def __init__(self, sources: Sources, main: str) -> None:
        self.result = Expanded()
        self._sources, self._home = sources, posixpath.dirname(main)
        self._stream, self._macros = Stream(), STANDARD | USUAL
        self._flags = {r"\iftrue": True, r"\iffalse": False}
        self._groups: list[dict[str, Macro | None]] = []
        """For each open environment, what its definitions hide."""
        self._files: list[tuple[str, bool]] = []
        """Those being read, and whether only their definitions count."""
        self._packages: set[str] = set()
        self._floor = self._burst = self._total = 0
        self._commands: dict[str, Callable[[Lexeme], object]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys((r"\input", r"\include", r"\subfile"), self._input),
            **dict.fromkeys((r"\import", r"\subimport"), self._input),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage"), self._use_packages),
            **dict.fromkeys((r"\newtheorem", r"\spnewtheorem", r"\declaretheorem"), self._theorem),
            **dict.fromkeys((r"\begin", r"\end"), self._environment),
            **dict.fromkeys((r"\IfBooleanTF", r"\IfValueTF", r"\IfNoValueTF"), self._branch),
            **dict.fromkeys(
                (r"\IfValueT", r"\IfBooleanT", r"\ifstrempty", r"\ifblank"), self._branch
            ),
            **dict.fromkeys((r"\@ifstar", r"\@ifnextchar"), self._look_ahead),
            r"\ifthenelse": self._if_then_else,
            r"\let": self._let,
            r"\newif": lambda _: self._flags.setdefault(self._stream.name(), False),
            r"\csname": self._built_name,
            r"\expandafter": self._build_name_first,
            r"\else": lambda _: self._skip(r"\fi"),
            r"\fi": lambda _: None,
            r"\endinput": lambda _: self._leave_file(),
            _END_OF_FILE: lambda _: self._files.pop(),
        }

    def read(self, text: str, name: str, is_silent: bool = False) -> None:
        self._open(text, name, is_silent)
        while self._stream:
            lexeme = self._stream.pop()
            if not (lexeme.is_command and self._obeys(lexeme)):
                self._emit([lexeme])

    def _emit(self, lexemes: Lexemes) -> None:
        if not self._is_silent:
            self.result.lexemes += lexemes

    @property
    def _is_silent(self) -> bool:
        return bool(self._files) and self._files[-1][1]

    def _obeys(self, command: Lexeme) -> bool:
        name = command.text
        macro = (STANDARD if command.is_frozen else self._macros).get(name)
        if name in self._commands:
            self._commands[name](command)
        elif macro:
            if not self._is_silent:
                self._expand(macro, command)
        elif _is_conditional(name):
            self._condition(name)
        else:
            flag = rf"\if{name[1:].removesuffix('true').removesuffix('false')}"
            if is_switch := flag in self._flags and name.endswith(("true", "false")):
                self._flags[flag] = name.endswith("true")
            return is_switch
        return True

    def _expand(self, macro: Macro, call: Lexeme) -> None:
        is_fresh = len(self._stream) < self._floor
        lexemes = macro.expansion(call, self._stream)
        if is_fresh:
            self._floor, self._burst = len(self._stream), 0
        self._floor = min(self._floor, len(self._stream))
        # An argument may be long, but only once.
        self._burst += 0 if is_fresh else len(lexemes) + 4
        self._total += len(lexemes) + 1
        if self._burst > MOST_EXPANDED or self._total > 25 * MOST_EXPANDED:
            raise call.error(
                f"{shorten(call.text)} expands without end, or to too much",
                "define it without recursion",
            )
        self._stream.push(lexemes)

    def _set(self, name: str, macro: Macro, is_global: bool = False) -> None:
        if name in _FIXED or name.partition(" ")[2].rstrip("*") in _DISPLAYS:
            return
        if self._groups and not is_global:
            self._groups[-1].setdefault(name, self._macros.get(name))
        self._macros[name] = macro
        is_internal = "@" in name or any(x.text.startswith(r"\@") for x in macro.body)
        if macro.is_program or (is_internal and any(x.text == name for x in macro.body)):
            del self._macros[name]

    def _define(self, command: Lexeme) -> None:
        self._stream.take("*")
        for name, macro in DEFINERS[command.text](self._stream).items():
            if command.text in (r"\edef", r"\xdef") and (old := self._macros.get(name)):
                macro = Macro(
                    [y for x in macro.body for y in (old.body if x.text == name else [x])]
                )
            if command.text != r"\providecommand" or self._macros.get(name) is USUAL.get(name):
                self._set(name, macro, is_global=command.text in (r"\gdef", r"\xdef"))

    def _let(self, command: Lexeme) -> None:
        name, _, other = self._stream.name(), self._stream.take("="), self._stream.argument()[:1]
        meaning = other[0].text if other else ""
        if meaning in self._flags:
            self._flags[name] = self._flags[meaning]
        elif meaning in (r"\relax", r"\undefined", r"\@undefined") and name not in _FIXED:
            self._macros.pop(name, None)
        elif not _is_conditional(meaning):
            frozen = Macro([lexeme._replace(is_frozen=True) for lexeme in other])
            self._set(name, self._macros.get(meaning, frozen))

    def _built_name(self, command: Lexeme) -> None:
        if (name := source_of(self._stream.until(r"\endcsname", _END_OF_FILE))).isalpha():
            self._stream.push(command.saying(f"\\{name}"))

    def _build_name_first(self, command: Lexeme) -> None:
        if self._stream.peek(1) == r"\csname":
            first = self._stream.pop()
            name = source_of(self._stream.until(r"\endcsname", _END_OF_FILE)[1:])
            self._stream.push([first, *command.saying(f"\\{name}")])

    def _theorem(self, command: Lexeme) -> None:
        stream = self._stream
        stream.take("*")
        stream.optional()
        name, _ = stream.name(), stream.optional()
        self.result.theorems[name] = name if command.text == r"\declaretheorem" else stream.name()
        stream.optional()

    def _environment(self, command: Lexeme) -> None:
        argument = self._stream.argument()
        name, is_start = source_of(argument), command.text == r"\begin"
        if self._is_silent:
            return
        if name == "document" and len(self._files) == 1:
            self.result.lexemes += command.saying(command.text + "document")
            if not is_start:
                self._leave_file()
        elif macro := self._macros.get(f"{command.text[1:]} {name}"):
            self._emit(command.saying(f"{command.text}{{{name}}}"))
            self._expand(macro, command._replace(text=name))
        else:
            self._emit(command.saying(f"{command.text}{{{name}}}"))
        if is_start:
            self._groups.append({})
            if len(self._groups) > MOST_DEPTH:
                raise command.error(f"environments nest more than {MOST_DEPTH} deep", "close them")
        elif self._groups:
            for hidden, old in self._groups.pop().items():
                self._macros.pop(hidden, None)
                self._macros |= {hidden: old} if old else {}

    def _condition(self, name: str) -> None:
        """One that only TeX could settle takes its first branch."""
        holds = self._flags.get(name, True)
        if name == r"\ifdefined":
            holds = self._stream.name() in self._macros
        elif name == r"\ifx":
            first, second = (self._macros.get(self._stream.name()) for _ in range(2))
            holds = source_of(first.body if first else []) == source_of(
                second.body if second else []
            )
        elif name == r"\if" and (self._stream.peek() + self._stream.peek(1)).strip().isdigit():
            holds = self._stream.pop().text == self._stream.pop().text
        if not holds:
            self._skip(r"\else", r"\fi")

    def _skip(self, *ends: str) -> None:
        depth, last = 0, ""
        while self._stream.peek() not in ("", _END_OF_FILE):
            text = self._stream.pop().text
            if not depth and text in ends:
                return
            depth += (_is_conditional(text) and last != r"\newif") - (text == r"\fi")
            last = text

    def _branch(self, command: Lexeme) -> None:
        holds = self._stream.name() not in (ABSENT, "")
        holds ^= command.text in (r"\IfNoValueTF", r"\ifstrempty", r"\ifblank")
        first = self._stream.argument()
        second = [] if command.text.endswith("T") else self._stream.argument()
        self._stream.push(first if holds else second)

    def _if_then_else(self, command: Lexeme) -> None:
        """A test of any other kind stays, so that a step with it is unread."""
        written = self._stream.argument()
        test = Stream(written)
        if name := test.take(r"\equal", r"\isempty"):
            holds = test.name() == (test.name() if name == r"\equal" else "")
            first, second = self._stream.argument(), self._stream.argument()
            self._stream.push(first if holds else second)
        else:
            self._emit([command])
            self._stream.push([*command.saying("{"), *written, *command.saying("}")])

    def _look_ahead(self, command: Lexeme) -> None:
        sign = "*" if command.text == r"\@ifstar" else self._stream.name()
        first, second = self._stream.argument(), self._stream.argument()
        holds = self._stream.take("*") if sign == "*" else self._stream.next_word() == sign
        self._stream.push(first if holds else second)

    def _input(self, command: Lexeme) -> None:
        stream = self._stream
        folder = stream.name() if command.text.endswith("import") else ""
        if stream.next_word() == "{":
            written = stream.argument()
        else:
            written = []
            while stream.peek().strip() and not stream.peek().startswith("\\"):
                written.append(stream.pop())
        parts = (self._macros[x.text].body if x.text in self._macros else [x] for x in written)
        name = "".join(lexeme.text for part in parts for lexeme in part).strip('" ')
        name = posixpath.join(folder, name)
        if not self._load(command, [f"{name}.tex", name], self._is_silent) and not self._is_silent:
            self.result.warnings.append(
                f"{command.file}:{command.line}: {shorten(name)} is not in the paper's folder, "
                "and was left out"
            )
            self._emit(command.saying(r"\missinginput"))

    def _use_packages(self, command: Lexeme) -> None:
        self._stream.optional()
        for name in reversed(self._stream.name().replace(" ", "").split(",")):
            if name not in self._packages:
                self._packages.add(name)
                self._load(command, [f"{name}.sty"], is_silent=True)

    def _load(self, command: Lexeme, names: list[str], is_silent: bool) -> bool:
        for folder in (self._home, posixpath.dirname(command.file)):
            for name in (posixpath.normpath(posixpath.join(folder, name)) for name in names):
                if (text := self._sources.text(name)) is None:
                    continue
                if name in dict(self._files) or len(self._files) > MOST_INPUTS:
                    raise command.error(
                        f"{shorten(name)} reads itself, or files nest over {MOST_INPUTS} deep",
                        rf"remove this {command.text}",
                    )
                self._open(text, name, is_silent)
                return True
        return False

    def _open(self, text: str, name: str, is_silent: bool) -> None:
        self._files.append((name, is_silent))
        self._stream.push([*lexemes_of(text, name), Lexeme(" ", name), Lexeme(_END_OF_FILE)])
        self._floor = len(self._stream)

    def _leave_file(self) -> None:
        while self._stream.peek() not in ("", _END_OF_FILE):
            self._stream.pop()


def _is_conditional(name: str) -> bool:
    return name.startswith(r"\if") and name not in _NO_CONDITIONALS
