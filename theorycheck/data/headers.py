"""A table from rows as people lay them out: the header may follow a title, or be absent."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile, islice, zip_longest

from theorycheck.core.errors import InputError, shorten
from theorycheck.data.cells import Cell, is_text, key_of, numeral, text_of
from theorycheck.data.tables import SAMPLE_ROWS, Batch, DataOptions, Table

Row = tuple[int, Sequence[Cell]]
"""A line number and its cells."""

_BATCH_ROWS = 2000
_UNIT = re.compile(r"\(.*\)|\[.*\]|[-%$€£]?")


def table_of_rows(
    source: str,
    rows: Callable[[], Iterator[Row]],
    options: DataOptions,
    unit: str = "line",
    point_is_usual: bool = True,
) -> Table:
    sample = list(islice((row for row in rows() if _filled(row[1])), SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{source} is empty", "give a file with a header and rewards")
    line = options.header_line
    if line is None:
        line = _Survey(source, unit, sample, options).header_line()
    header = next(([*map(text_of, cells)] for at, cells in sample if at == line), None)
    if line and header is None:
        raise InputError(f"{source}, {unit} {line} is empty", "give --header-line the header's")
    body = [row for row in sample if row[0] > line]
    notes = []
    if above := sum(at < line for at, _ in sample):
        notes.append(f"skipped {above} {unit}{'s' * (above > 1)} above the header on {unit} {line}")
    if header and body and _gives_units(body[0][1]):
        line = body.pop(0)[0]
        notes.append(f"skipped the units on {unit} {line}")
    if not body:
        raise InputError(f"{source} has a header and no rows", "add the rewards below it")
    if header is None:
        header = [""] * max(max(_filled(cells)) + 1 for _, cells in body)
        notes.append("there is no header, so the columns are numbered")

    def batches() -> Iterator[Batch]:
        remaining = dropwhile(lambda row: row[0] <= line, rows())
        while chunk := list(islice(remaining, _BATCH_ROWS)):
            if batch := _batch(table, chunk):
                yield batch

    table = Table(source, header, batches, unit, point_is_usual, notes)
    return table


def _batch(table: Table, chunk: list[Row]) -> Batch | None:
    # Files joined end to end repeat their header. A numeric header could also be a row of rewards.
    repeated = table.header if any(map(is_text, table.header)) else None
    lines, rows = zip(*chunk, strict=True)
    if repeated in rows or not all(map(any, rows)):
        kept = [row for row in chunk if row[1] != repeated and row[1].count("") < len(row[1])]
        if not kept:
            return None
        lines, rows = zip(*kept, strict=True)
    columns: list[Sequence[Cell]] = list(zip_longest(*rows, fillvalue=""))
    for extra in columns[len(table.header) :]:
        for line, cell in zip(lines, extra, strict=True):
            if cell != "" and text_of(cell):
                raise InputError(
                    f"{table.place(line)}: '{shorten(text_of(cell))}' lies beyond the "
                    f"{len(table.header)} columns of the header",
                    fix="name its column, or put quotes round a cell that holds the separator",
                )
    columns += [[""] * len(lines)] * (len(table.header) - len(columns))
    return Batch(lines, columns.__getitem__)


def _filled(cells: Sequence[Cell]) -> list[int]:
    return [column for column, cell in enumerate(cells) if text_of(cell)]


def _gives_units(cells: Sequence[Cell]) -> bool:
    return all(_UNIT.fullmatch(text) and not numeral(text) for text in map(text_of, cells))


class _Survey:
    """What the first rows show: which columns hold numbers, and which hold recurring labels."""

    def __init__(self, source: str, unit: str, sample: list[Row], options: DataOptions) -> None:
        self.source, self.unit, self.sample = source, unit, sample
        self.names = {
            key_of(options.arm_column or "arm"),
            key_of(options.reward_column or "reward"),
        }
        self.numeric: set[int] = set()
        self.labels: dict[int, Counter[Cell]] = {}
        for column, cells in enumerate(zip_longest(*(cells for _, cells in sample))):
            texts = Counter(filter(is_text, cells))
            recurring = sum(count for count in texts.values() if count > 1)
            numbers = sum(numeral(cell) is not None for cell in cells)
            if recurring > numbers:
                self.labels[column] = texts
            elif numbers:
                self.numeric.add(column)

    def header_line(self) -> int:
        for line, cells in self.sample:
            if self.names <= set(map(key_of, cells)):
                return line
        if all(len(_filled(cells)) < 2 for _, cells in self.sample):
            raise InputError(
                f"{self.source} has only one column",
                fix="give a column of arms and one of rewards, or a column for each arm",
            )
        data = [row for row in self.sample if self._is_data(row[1])]
        if not data:
            return next(line for line, cells in self.sample if len(_filled(cells)) > 1)
        first = next((line for line, cells in data if self._recurs(cells)), data[0][0])
        used = {c for line, cells in data if line >= first for c in _filled(cells)} & self.numeric
        lead = [row for row in self.sample if row[0] < first]
        candidates = [row for row in lead if self._could_head(row[1], used)]
        return self._choose(candidates) if candidates else self._no_header(lead, first)

    def _is_data(self, cells: Sequence[Cell]) -> bool:
        figures = [cell for column, cell in enumerate(cells) if column in self.numeric]
        return any(map(numeral, figures)) and not any(map(is_text, figures))

    def _recurs(self, cells: Sequence[Cell]) -> bool:
        """False for a line such as "Rows: ,120" above a table whose first column names arms."""
        counts = [self.labels[c][cell] for c, cell in enumerate(cells) if c in self.labels]
        return not counts or max(counts) > 1

    def _could_head(self, cells: Sequence[Cell], used: set[int]) -> bool:
        filled = _filled(cells)
        # The index that a data frame writes first has no name.
        covers = len(filled) > 1 and used - {0} <= set(filled)
        names_figures = any(is_text(cells[c]) for c in filled if c in self.numeric)
        return covers and names_figures and not _gives_units(cells)

    def _choose(self, candidates: list[Row]) -> int:
        occupied = {line for line, _ in self.sample}
        last_gap = max(set(range(candidates[-1][0])) - occupied)
        preferences: list[Callable[[int, list[str]], bool]] = [
            lambda _, names: not names[0].startswith("#") and not names[0].endswith(":"),
            lambda _, names: not any(map(numeral, names)),
            lambda _, names: not (self.labels and self._recurs(names)),
            lambda line, _: line > last_gap,
            lambda _, names: len(set(names)) == len(names),
        ]
        for prefers in preferences:
            liked = [(at, cells) for at, cells in candidates if prefers(at, [*map(text_of, cells)])]
            candidates = liked or candidates
        if len(candidates) > 1:
            (first, _), (second, _) = candidates[-2:]
            raise InputError(
                f"{self.source}: the header could be {self.unit} {first} or {self.unit} {second}",
                fix="give --header-line, and remove any text between the header and the rewards",
            )
        return candidates[0][0]

    def _no_header(self, lead: list[Row], first: int) -> int:
        if self.labels and all(self._is_data(cells) for _, cells in lead):
            return 0
        raise InputError(
            f"{self.source}, {self.unit} {first}: numbers begin here, and no {self.unit} above "
            "names each of their columns",
            fix=f"add a header, or give --header-line {first} if these numbers are the names, "
            "or --header-line 0 if they are rewards",
        )
