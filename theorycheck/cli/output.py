"""Tables, JSON and progress bars. Text is printed as it is, never read as markup."""

import math
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars
from rich.table import Table
from rich.text import Text

from theorycheck.core.progress import Progress, silent
from theorycheck.core.strict_json import dumps

_PIPE_WIDTH = 200


def print_json(result: Any) -> None:
    """A result with no JSON of its own is the file, or the files, that were written."""
    files = result if isinstance(result, list) else [result]
    print(dumps(result.to_json() if hasattr(result, "to_json") else {"files": [*map(str, files)]}))


def print_warnings(warnings: Iterable[str]) -> None:
    sys.stdout.flush()
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Text]], right: Collection[str] = ()
) -> None:
    """`right` names the columns of figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        justify = "right" if heading in right else "left"
        table.add_column(Text(heading), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in rows:
        table.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
    console = Console()
    (console if console.is_terminal else Console(width=_PIPE_WIDTH)).print(table)


def figure(value: float | None, digits: int = 6) -> str:
    return "undefined" if value is None or math.isnan(value) else f"{value:,.{digits}g}"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield silent
        return
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    with Bars(*columns, console=console, transient=True) as bars:
        bar = bars.add_task("starting", total=None)
        yield lambda task, done, total: bars.update(
            bar, description=task, completed=done, total=total
        )
