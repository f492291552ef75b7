"""Tables that are stored by column: Parquet files, data frames and dictionaries."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

from arro3.core import DataType, RecordBatch
from arro3.io import read_parquet

from theorycheck.core.errors import InputError, shorten
from theorycheck.data.cells import Cell, text_of
from theorycheck.data.tables import Batch, Table

PARQUET_MARK = b"PAR1"
"""Such a file starts and ends with it."""
_BATCH_ROWS = 65_536
_PLAIN = {str, int, float, bool, type(None)}


def parquet_table(path: Path, source: str) -> Table:
    def column(batch: RecordBatch, index: int) -> Sequence[Cell]:
        array = batch.column(index)
        if DataType.is_nested(array.type):
            return [None] * len(array)
        with _reading(source):
            is_number = DataType.is_numeric(array.type) or DataType.is_boolean(array.type)
            return _cells((array if is_number else array.cast(DataType.string())).to_pylist())

    def batches() -> Iterator[Batch]:
        first = 1
        with _reading(source):
            for batch in read_parquet(path, batch_size=_BATCH_ROWS):
                yield Batch(range(first, first + batch.num_rows), partial(column, batch))
                first += batch.num_rows

    with path.open("rb") as file:
        file.seek(-len(PARQUET_MARK), os.SEEK_END)
        if file.read() != PARQUET_MARK:
            raise InputError(f"{source} is a Parquet file cut short", "copy or write it again")
    with _reading(source):
        names = read_parquet(path).schema.names
    return Table(source, [*map(text_of, names)], batches, unit="row")


def frame_table(frame: Any) -> Table:
    """From a pandas or Polars data frame, or a dictionary of columns of any lengths."""
    try:
        names = list(frame.columns if hasattr(frame, "columns") else frame.keys())
        columns = [_cells(_listed(frame[name])) for name in names]
    except (AttributeError, TypeError):
        raise InputError(
            f"{shorten(repr(frame))} is not a table of rewards",
            fix="give a file's path, a data frame, or a dictionary from names to lists",
        ) from None
    height = max(map(len, columns), default=0)
    batch = Batch(range(1, height + 1), lambda c: columns[c] + [None] * (height - len(columns[c])))
    return Table("the data", [*map(text_of, _cells(names))], lambda: iter([batch]), unit="row")


def _listed(column: Any) -> list[Any]:
    if isinstance(column, str):
        raise TypeError
    if isinstance(column, Mapping):  # as a data frame's to_dict gives
        return list(column.values())
    return list(column.tolist() if hasattr(column, "tolist") else column)


def _cells(values: list[Any]) -> list[Cell]:
    if set(map(type, values)) <= _PLAIN:
        return values
    return [value if type(value) in _PLAIN else _cell(value) for value in values]


def _cell(value: object) -> Cell:
    return float(value) if isinstance(value, Real | Decimal) else str(value)


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # arro3 raises a bare Exception, or a panic, which is not one
        raise InputError(
            f"{source} cannot be read as Parquet ({shorten(error)})",
            fix="write it again, or save it as CSV",
        ) from None
