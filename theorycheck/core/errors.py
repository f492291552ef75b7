"""The one error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 80


class InputError(ValueError):
    """Something the user gave cannot be used. Prints as one line: the cause, then the fix."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        line = " ".join(f"{self.cause}; {self.fix}".split())
        # Quoted input must not reach a terminal as control codes.
        return "".join(letter if letter.isprintable() else "?" for letter in line)


class OutOfRangeError(InputError):
    """The question is a fair one, and floating point cannot answer it."""


def shorten(text: object) -> str:
    """User input, cut to fit in a one-line message."""
    line = str(text)
    return line if len(line) <= _LONGEST_QUOTE else f"{line[: _LONGEST_QUOTE - 1]}…"


def suggest(name: str, known: Iterable[str]) -> str:
    """The fix for an unknown name: the nearest known one, or else all of them."""
    names = sorted(known)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.7)
    return f"did you mean {nearest[0]}?" if nearest else f"use one of {', '.join(names)}"
