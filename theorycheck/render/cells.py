"""Numbers as a reader wants them in a table."""

import math
import re
from collections.abc import Sequence

from theorycheck.claims.evidence import Cell
from theorycheck.formulas.prose import is_formula

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_PAGE_WIDTH, _PADDING = 96, 3
"""In characters."""


def cell_text(value: Cell) -> str:
    """Four significant digits, or every digit before the point if that is more."""
    if isinstance(value, str):
        return {"inf": "∞", "-inf": "−∞"}.get(value, value)
    if value is None or value != value:
        return "–"
    if value < 0:
        return f"−{cell_text(-value)}"
    if value == math.inf:
        return "∞"
    if value == 0 or 1e-3 <= value < 1e7:
        return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
    if value > 1e308:
        return str(value)
    digits, exponent = f"{value:.3e}".split("e")
    digits = digits.rstrip("0").rstrip(".")
    return f"{digits}·" * (digits != "1") + power_of_ten(int(exponent))


def power_of_ten(exponent: int) -> str:
    return f"10{str(exponent).translate(_RAISED)}"


def is_figure(value: Cell) -> bool:
    """Whether the cell aligns to the right."""
    return not isinstance(value, str) or value in ("inf", "-inf")


def columns_of(
    headings: Sequence[str], rows: Sequence[Sequence[Cell]]
) -> tuple[list[int], list[int]]:
    """Those of long text, which go above a row until the rest fit across a page; and the rest
    that are not empty.
    """

    def width(column: int) -> int:
        texts = (cell_text(row[column]) for row in rows if column < len(row))
        return _PADDING + max(map(len, (*texts, *headings[column].split(), "")))

    widths, above = [*map(width, range(len(headings)))], set[int]()
    for column in sorted(range(len(widths)), key=widths.__getitem__, reverse=True)[:-1]:
        if sum(w for place, w in enumerate(widths) if place not in above) > _PAGE_WIDTH:
            above.add(column)
    empty = {
        c
        for c in range(len(widths))
        if rows and all(row[c : c + 1] == [""] for row in map(list, rows))
    }
    return sorted(above), [c for c in range(len(widths)) if c not in above | empty]


def entry_text(name: str, value: Cell) -> str:
    """One entry of a witness or of named figures, as prose. Text may be a formula, or words."""
    if not isinstance(value, str) or not is_formula(value):
        return f"{name.replace('_', ' ')}: {cell_text(value)}"
    if is_formula(f"{name} == {value}") and not re.fullmatch("[a-z]{3,}(_[a-z]{2,})+", name):
        return f"`{name} == {value}`"
    return f"{name.replace('_', ' ')}: `{value}`"
