"""CSV and TSV files, in any usual encoding and with any usual separator."""

import csv
import gzip
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, cast

from theorycheck.core.errors import InputError
from theorycheck.core.text import opened
from theorycheck.data.cells import numeral
from theorycheck.data.headers import Row, table_of_rows
from theorycheck.data.tables import SAMPLE_ROWS, DataOptions, Table

# In order of trust: a comma may be a decimal mark, and a space part of a name.
_SEPARATORS = "\t;|, "


def text_table(path: Path, source: str, options: DataOptions) -> Table:
    def lines() -> Iterator[str]:
        with opened(_open(path)) as file:
            yield from file

    sample = list(islice(filter(str.strip, lines()), SAMPLE_ROWS))
    head = "".join(sample)[:100_000]
    if sum(not (letter.isprintable() or letter.isspace()) for letter in head) > 2 + len(head) / 20:
        raise InputError(f"{source} is not a table", "save it as CSV, Excel or Parquet")
    separator = _separator(sample)
    warnings: list[str] = []
    table = table_of_rows(
        source,
        lambda: _rows(lines(), separator, source, warnings),
        options,
        point_is_usual=separator != ";",
    )
    return replace(table, warnings=warnings)


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        compressed = file.read(2) == b"\x1f\x8b"
    return cast(IO[bytes], gzip.open(path)) if compressed else path.open("rb")


def _separator(sample: list[str]) -> str:
    """The most trusted separator that sets a number apart in about as many lines as any does."""
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?', sample[0].rstrip("\r\n"))):
        return declared[1] if declared[1] in _SEPARATORS else ","
    scores = {}
    for separator in _SEPARATORS:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(csv.reader(sample, delimiter=separator, skipinitialspace=True))
        numeric = [row for row in rows if any(map(numeral, row))]
        if sum(len(row) > 1 for row in rows) > 1 and any(len(row) > 1 for row in numeric):
            scores[separator] = len(numeric)
    trusted = (s for s, score in scores.items() if score >= 0.6 * max(scores.values()))
    return next(trusted, None) or max(",;\t|", key="".join(sample).count)


def _rows(lines: Iterable[str], separator: str, source: str, warnings: list[str]) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:
                place = f"lines {line} to {reader.line_num}"
                _refuse_quoted_rows(cells, separator, f"{source}, {place}")
                if not warnings and any(_may_hold_a_row(cell, separator) for cell in cells):
                    warnings.append(f"{place} were read as one row, since quotes enclose them")
            if len(cells) != 1 or not cells[0].startswith("```"):  # pasted with its code fence
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{source}, line {line}: a cell's quotation marks do not enclose it, or it is too long",
            fix='close the quotes just before the separator, and write "" for a quote inside them',
        ) from None


def _refuse_quoted_rows(cells: list[str], separator: str, place: str) -> None:
    """Two stray quotes make one valid cell of all the rows between them."""
    parted = [line.split(separator) for line in separator.join(cells).splitlines()]
    if sum(len(row) >= max(2, len(cells)) and any(map(numeral, row)) for row in parted) > 1:
        raise InputError(
            f"{place}: quotation marks make one cell of lines that look like rows",
            fix="remove the stray quotes, or the line breaks if it is one cell",
        )


def _may_hold_a_row(cell: str, separator: str) -> bool:
    lines = cell.splitlines()
    return len(lines) > 1 and any(numeral(part) for line in lines for part in line.split(separator))
