"""The cells of a workbook that hold an error, which calamine gives as empty or as 0."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile, is_zipfile

ErrorCells = dict[tuple[int, int], str]
"""What each says, by its row and column, counted from 0."""

_EXCEL_BOOK, _OPEN_DOCUMENT = "xl/workbook.xml", "content.xml"


def error_cells(path: Path, sheet: str) -> ErrorCells | None:
    """None for the binary formats, .xls and .xlsb."""
    if not is_zipfile(path):
        return None
    with ZipFile(path) as archive:
        if _EXCEL_BOOK in archive.namelist():
            return dict(_of_excel(archive, sheet))
        if _OPEN_DOCUMENT in archive.namelist():
            return dict(_of_open_document(archive, sheet))
    return None


def _of_excel(archive: ZipFile, sheet: str) -> Iterator[tuple[tuple[int, int], str]]:
    sheets = fromstring(archive.read(_EXCEL_BOOK)).iterfind(".//{*}sheet")
    key = {about.get("name"): _attribute(about, "id") for about in sheets}[sheet]
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.get("Target", "") for link in links}[key]
    number = 0
    with archive.open(str(PurePosixPath("/xl", target))[1:]) as file:
        for _, row in iterparse(file):
            if not row.tag.endswith("}row"):
                continue
            number, column = int(row.get("r", number + 1)), 0
            for cell in row:
                column = _column(cell.get("r", "")) or column + 1
                value, kind = cell.findtext("{*}v"), cell.get("t", "n")
                if kind == "e":
                    yield (number - 1, column - 1), f"{value or ''} error"
                elif kind == "n" and not value and cell.find("{*}f") is not None:
                    yield (number - 1, column - 1), "a formula with no stored result"
            row.clear()


def _column(reference: str) -> int:
    letters = re.sub("[^A-Z]", "", reference.upper())
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _of_open_document(archive: ZipFile, sheet: str) -> Iterator[tuple[tuple[int, int], str]]:
    tables = fromstring(archive.read(_OPEN_DOCUMENT)).iterfind(".//{*}table")
    table, top = {_attribute(table, "name"): table for table in tables}[sheet], 0
    for row in table.iterfind(".//{*}table-row"):
        left, height = 0, int(_attribute(row, "number-rows-repeated") or 1)
        for cell in row:
            shown = cell.findtext("{*}p") or ""
            is_shown = _attribute(cell, "formula") and re.fullmatch(
                r"#[A-Z/0]+[!?]?|Err:\d+", shown
            )
            # One cell of a repeated block is enough to have it refused.
            if is_shown or "error" in cell.attrib.values():
                yield (top, left), f"{shown} error"
            left += int(_attribute(cell, "number-columns-repeated") or 1)
        top += height


def _attribute(element: Element, name: str) -> str | None:
    """In whichever namespace."""
    return next((v for key, v in element.attrib.items() if key.endswith(f"}}{name}")), None)
