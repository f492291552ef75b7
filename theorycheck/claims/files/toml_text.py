"""TOML as editors save it, and the line on which a key stands."""

import re
import tomllib
from bisect import bisect_left
from decimal import Decimal
from typing import Any

from theorycheck.claims.faults import FaultError, KeyPath
from theorycheck.core.errors import InputError, shorten
from theorycheck.core.text import decoded

_CLOSERS = ("", "]", "]]", "}]", "]}", "]}]", '"""', "'''", '"""]', "''']")
_HINTS = {
    "[“”‘’]": "replace the curly quotes by straight ones",
    r'"[^"]*\\': "put LaTeX in 'single quotes', where a backslash is not an escape",
    r"^\s*\[claim\]": "start each claim with [[claim]], in double brackets",
    "\u200b": "remove the zero-width space from it",
    r"^\s*\w+\s*=\s*[^\s\"'\[{]": "put text and formulas in quotes",
}


def cleaned(content: bytes) -> str:
    """The file's text, as editors, Windows and web pages leave it."""
    text = re.sub("\r+\n|\r", "\n", decoded(content)).replace("\u00a0", " ").rstrip("\x1a")
    # A file copied from Markdown keeps its fence. Its lines stay, to keep the numbering.
    return re.sub(r"(?s)\A(\s*)```\w*(\n.*\n)```\s*\Z", r"\1\2", text)


def parsed(text: str, source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
    except (ValueError, ArithmeticError, RecursionError):
        raise InputError(f"{source} has a value that is too large", "make it smaller") from None
    lines = text.rstrip().split("\n")
    number = min(len(lines), int(found[1])) if (found := re.match(r"line (\d+)", place)) else None
    line = lines[(number or 0) - 1]
    key = re.match(r"\s*([\w.-]+)\s*=", line)
    hints = (hint for pattern, hint in _HINTS.items() if re.search(pattern, line))
    fix = next(hints, "look for a missing quote, comma or bracket")
    if re.search("overwrite|twice|Duplicate", cause) and not line.lstrip().startswith("[claim]"):
        fix = "give each key once, and start each claim with [[claim]]"
    fault = FaultError((key[1],) if key else (), f"this is not TOML ({shorten(cause)})", fix)
    raise fault.located(source, number or len(lines))


def line_of(text: str, path: KeyPath) -> int:
    """The first line by which the file holds the key, or else the table that lacks it.

    `tomllib` keeps no positions, so it is asked about the beginnings of the file.
    """
    lines = text.split("\n")

    def depth_by(count: int) -> int:
        for end in range(count, len(lines) + 1):
            for closer in _CLOSERS:
                try:
                    return _depth(tomllib.loads("\n".join([*lines[:end], closer])), path)
                except tomllib.TOMLDecodeError:
                    continue
        return 0

    return max(1, bisect_left(range(len(lines)), depth_by(len(lines)), key=depth_by))


def _depth(value: Any, path: KeyPath) -> int:
    """How much of the path can be followed."""
    for depth, key in enumerate(path):
        is_item = isinstance(value, list) and isinstance(key, int) and key < len(value)
        if not (is_item or (isinstance(value, dict) and key in value)):
            return depth
        value = value[key]
    return len(path)
