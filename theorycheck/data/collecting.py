"""Each arm's rewards, gathered from the columns of a table."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from theorycheck.core.errors import InputError, shorten
from theorycheck.data.cells import Cell, key_of, numeral, text_of
from theorycheck.data.layouts import Long, Wide, refuse_disguised_long_form
from theorycheck.data.numerals import NumberReader
from theorycheck.data.tables import Batch, Table
from theorycheck.formulas.floats import Floats

MOST_ARMS = 1000
_MOST_LISTED = 3
_SUMMARY = re.compile(r"(grand |sub)?totals?:?|sum|summe|gesamt|mean|average")
_T = TypeVar("_T")


@dataclass(frozen=True)
class ArmRewards:
    name: str
    rewards: Floats
    missing: int


@dataclass(frozen=True)
class Collected:
    arms: list[ArmRewards]
    form: str
    warnings: list[str] = field(default_factory=list)


class _Codes(dict[Cell, int]):
    """Numbers the arms in the order met. Code 0 is for rows without an arm."""

    def __init__(self) -> None:
        self.names = {"": 0}

    def __missing__(self, cell: Cell) -> int:
        self[cell] = self.names.setdefault(text_of(cell), len(self.names))
        return self[cell]


def collect_long(table: Table, layout: Long, numbers: NumberReader) -> Collected:
    codes, code_parts, reward_parts = _Codes(), [], []
    first_lines: dict[int, int] = {}
    arm, reward = shorten(table.name(layout.arm)), shorten(table.name(layout.reward))
    for batch in table.batches():
        found = np.fromiter(map(codes.__getitem__, batch.column(layout.arm)), np.int32)
        if len(codes.names) > MOST_ARMS + 1:
            raise InputError(
                f"{table.source}: {arm} names more than {MOST_ARMS:,} arms",
                fix="give --arm-column the column that names the arms",
            )
        rewards = numbers.read(batch.column(layout.reward), batch.lines, layout.reward)
        kept = np.flatnonzero((found > 0) | ~np.isnan(rewards))
        for code, row in zip(*np.unique(found[kept], return_index=True), strict=True):
            first_lines.setdefault(int(code), batch.lines[kept[row]])
        code_parts.append(found[kept].astype(np.int16))
        reward_parts.append(rewards[kept])
    every_code = np.concatenate(code_parts)
    counts = np.bincount(every_code, minlength=len(codes.names))
    ordered = np.concatenate(reward_parts)[np.argsort(every_code, kind="stable")]
    groups = dict(zip(codes.names, np.split(ordered, np.cumsum(counts)[:-1]), strict=True))
    lines = {name: first_lines.get(code, 0) for name, code in codes.names.items()}
    warnings = _drop_strays(table, groups, lines) + _compare_spellings(table, groups, lines)
    arms = [_arm(name, values) for name, values in groups.items()]
    return Collected(arms, f"long form: arms in {arm}, rewards in {reward}", warnings)


def _drop_strays(table: Table, groups: dict[str, Floats], lines: dict[str, int]) -> list[str]:
    warnings = []
    if nameless := len(groups.pop("")):
        if nameless > sum(map(len, groups.values())):
            cause = f"{table.place(lines[''])}: this reward has no arm, nor have most others"
            raise InputError(cause, "write the arm's name in every row")
        warnings.append(
            f"rewards without an arm were left out: {nameless:,}, "
            f"the first on {table.unit} {lines['']}"
        )
    for name in [name for name in groups if _SUMMARY.fullmatch(key_of(name))]:
        if len(groups[name]) == 1:
            del groups[name]
            warnings.append(_left_out(table, lines[name], name))
    return warnings


def _compare_spellings(table: Table, groups: dict[str, Floats], lines: dict[str, int]) -> list[str]:
    spellings = defaultdict(list)
    for name in sorted(groups, key=lambda name: -len(groups[name])):
        spellings[re.sub(r"^(-?\d+)\.0+$", r"\1", key_of(name))].append(name)
    warnings = []
    for usual, *others in spellings.values():
        for other in others:
            pair = f"'{shorten(other)}' and '{shorten(usual)}'"
            if len(groups[other]) <= max(1, len(groups[usual]) / 20):
                raise InputError(
                    f"{table.place(lines[other])}: {pair} look like one arm, spelled in two ways",
                    fix="spell them alike, or give them clearly different names",
                )
            warnings.append(f"{pair} were read as two arms")
    return warnings


def collect_wide(table: Table, layout: Wide, numbers: NumberReader, certain: bool) -> Collected:
    """`certain` is whether the user said that the form is wide."""
    if len(layout.arms) > MOST_ARMS:
        cause = f"{table.source} has more than {MOST_ARMS:,} columns of numbers"
        raise InputError(cause, "put each arm in a column, not in a row")
    others = [column for column in range(len(table.header)) if column not in layout.arms]
    parts: dict[int, list[Floats]] = {column: [] for column in layout.arms}
    # Empty cells below the end of a column only pad it: they are not missing values.
    lengths, height, last_line = dict.fromkeys(layout.arms, 0), 0, 0
    labels, summaries = [column for column in others if column not in layout.remarks], []
    nameless, unread = [column for column in others if not table.header[column]], set[int]()
    for batch in table.batches():
        unread |= {c for c in nameless if c not in unread and _may_be_an_arm(c, batch.column(c))}
        marked = _summary_rows(batch, labels)
        summaries += [(batch.lines[row], name) for row, name in sorted(marked.items())]
        lines = _without(marked, batch.lines)
        for column in layout.arms:
            cells = _without(marked, batch.column(column))
            parts[column].append(numbers.read(cells, lines, column))
            written = (row for row in reversed(range(len(cells))) if text_of(cells[row]))
            if (last := next(written, None)) is not None:
                lengths[column] = height + last + 1
                last_line = max(last_line, lines[last])
        height += len(lines)
    columns = {table.name(c): np.concatenate(parts.pop(c))[: lengths[c]] for c in layout.arms}
    if not certain:
        refuse_disguised_long_form(table.source, columns)
        if all(map(_ends_in_its_sum, columns.values())):
            raise InputError(
                f"{table.place(last_line)}: each number is the sum of those above it",
                fix="remove this row of totals, or give --wide if they are rewards",
            )
    warnings = [_left_out(table, line, name) for line, name in summaries[:_MOST_LISTED]]
    if len(summaries) > _MOST_LISTED:
        warnings.append(f"in all, {len(summaries):,} summaries were left out")
    warnings += [
        f"{shorten(name)} counts up in ones, and was read as an arm; name it 'round' to skip it"
        for name, values in columns.items()
        if len(values) >= 20 and (np.diff(values) == 1).all()
    ]
    warnings += [
        f"{table.name(column)} holds numbers, and was left out; give it a name if it is an arm"
        for column in sorted(unread)
    ]
    form = "wide form: a column an arm"
    if skipped := [table.header[column] for column in others if table.header[column]]:
        form += f", without {shorten(', '.join(skipped))}"
    return Collected([_arm(name, values) for name, values in columns.items()], form, warnings)


def _may_be_an_arm(column: int, cells: Sequence[Cell]) -> bool:
    """A data frame writes its index first, in whole numbers and with no name."""
    return any(numeral(cell) for cell in cells if column or not text_of(cell).isdigit())


def _summary_rows(batch: Batch, labels: list[int]) -> dict[int, str]:
    """Each row that one of these columns calls a total or a mean, with that word."""
    return {
        row: text_of(cell)
        for column in labels
        for row, cell in enumerate(batch.column(column))
        # Not `key_of`, which is too slow for every date of a long file.
        if isinstance(cell, str) and _SUMMARY.fullmatch(cell.strip(" .\xa0").lower())
    }


def _without(rows: Collection[int], items: Sequence[_T]) -> Sequence[_T]:
    return [item for row, item in enumerate(items) if row not in rows] if rows else items


def _left_out(table: Table, line: int, name: str) -> str:
    return f"{table.unit} {line} ({name}) was left out, as a summary"


def _ends_in_its_sum(values: Floats) -> bool:
    above = values[:-1][~np.isnan(values[:-1])]
    return bool(np.count_nonzero(above) > 2 and np.isclose(above.sum(), values[-1], 1e-6, 0))


def _arm(name: str, values: Floats) -> ArmRewards:
    missing = np.isnan(values)
    return ArmRewards(name, values[~missing], int(missing.sum()))
