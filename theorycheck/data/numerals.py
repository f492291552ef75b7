"""Columns of cells as numbers, under one decimal mark for the whole file."""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

import numpy as np

from theorycheck.core.errors import InputError, shorten
from theorycheck.data.cells import MARKS, Cell, Mark, Numeral, is_missing, numeral, text_of
from theorycheck.data.tables import Table
from theorycheck.formulas.floats import Floats

# Beyond this the fourth power of a difference overflows.
_LARGEST = 1e70
_WORDS = {".": "point", ",": "comma"}


class NumberReader:
    """Learns the decimal mark from the first cell that only one mark fits.

    Until then it reads 1,234 and 1.234 as a little over one; `correction` says if that was wrong.
    """

    def __init__(self, table: Table, mark: Mark | None) -> None:
        self.mark = mark
        self._table = table
        self._evidence = "the rest of the file"
        self._guesses: dict[Mark, tuple[int, str]] = {}
        self._currency = ""

    def read(self, cells: Sequence[Cell], lines: Sequence[int], column: int) -> Floats:
        """A missing value becomes NaN."""
        values = self._plain(cells)
        if values is None:
            known: dict[Cell, float] = {}
            for cell, line in zip(cells, lines, strict=True):
                if cell not in known:
                    known[cell] = self._number(cell, line, column)
            values = np.array([known[cell] for cell in cells], dtype=np.float64)
        for row in np.flatnonzero(np.abs(values) > _LARGEST)[:1]:
            raise InputError(
                f"{self._quote(cells[row], lines[row], column)} is too large to be a reward",
                fix="empty the cell to count it as missing, or use a larger unit",
            )
        return values

    def correction(self) -> Mark | None:
        """After the last cell: the mark to read the file again with, if a guess was wrong."""
        if self.mark is not None:
            return self.mark if self._guesses.keys() - {self.mark} else None
        for mark, (line, text) in self._guesses.items():
            if mark == "," or not self._table.point_is_usual:
                raise InputError(
                    f"{self._table.place(line)}: {text} could have a decimal {_WORDS[mark]} or a "
                    "thousands separator, and no other cell settles it",
                    fix="give --decimal point or --decimal comma",
                )
        return None

    def _plain(self, cells: Sequence[Cell]) -> Floats | None:
        """The whole column at once, if none of it needs a closer look."""
        kinds = set(map(type, cells))
        if str not in kinds:
            return np.array(cells, dtype=np.float64)
        if kinds != {str}:
            return None
        texts = cast("Sequence[str]", cells)
        joined = "".join(texts)
        if "_" in joined or any(mark in joined for mark in MARKS if mark != self.mark):
            return None
        if self.mark == ",":
            texts = [text.replace(",", ".") for text in texts]
        with suppress(ValueError):
            return np.fromiter(map(float, texts), np.float64, len(texts))
        with suppress(ValueError):
            return np.array([np.nan if text in ("", "NA") else float(text) for text in texts])
        return None

    def _number(self, cell: Cell, line: int, column: int) -> float:
        if (found := numeral(cell)) is None:
            if is_missing(cell):
                return np.nan
            raise InputError(
                f"{self._quote(cell, line, column)} is not a finite number",
                fix="correct the cell, or empty it to count it as missing",
            )
        self._currency = self._currency or found.currency
        if found.currency not in ("", self._currency):
            raise InputError(
                f"{self._quote(cell, line, column)} follows rewards in {self._currency}",
                fix="convert them to one currency",
            )
        return self._under_mark(found, cell, line, column)

    def _under_mark(self, found: Numeral, cell: Cell, line: int, column: int) -> float:
        if self.mark is None and len(found.readings) == 1:
            (self.mark,) = found.readings
            self._evidence = f"{text_of(cell)} on {self._table.unit} {line}"
        if self.mark is None:
            guess: Mark = "," if "," in str(cell) else "."
            if found.readings["."] != found.readings[","]:
                self._guesses.setdefault(guess, (line, text_of(cell)))
            return found.readings[guess]
        if self.mark not in found.readings:
            raise InputError(
                f"{self._quote(cell, line, column)} does not fit the decimal "
                f"{_WORDS[self.mark]} of {self._evidence}",
                fix="use one decimal mark throughout",
            )
        return found.readings[self.mark]

    def _quote(self, cell: Cell, line: int, column: int) -> str:
        name = shorten(self._table.name(column))
        return f"{self._table.place(line)}: '{shorten(text_of(cell))}' under {name}"
