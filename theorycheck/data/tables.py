"""A table of cells, whatever kind of file it came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from theorycheck.data.cells import Cell

SAMPLE_ROWS = 500
"""How many rows are looked at to tell a file's form."""


@dataclass(frozen=True)
class DataOptions:
    """What a file may leave open. Each is a flag of the commands that take --data."""

    arm_column: str | None = None
    reward_column: str | None = None
    wide: bool = False
    sheet: str | None = None
    header_line: int | None = None
    """Counted from 1; 0 says that there is no header."""
    decimal: str | None = None


@dataclass(frozen=True)
class Batch:
    """Consecutive rows. Reading in batches keeps the memory to 16 bytes or so a reward."""

    lines: Sequence[int]
    column: Callable[[int], Sequence[Cell]]


@dataclass(frozen=True)
class Table:
    source: str
    header: list[str]
    """A column without a name has the empty text."""
    batches: Callable[[], Iterator[Batch]]
    """Starts from the top on each call."""
    unit: str = "line"
    point_is_usual: bool = True
    """Whether 1.234 can be taken as a little over one when no other cell settles it."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Complete once the batches have been read."""

    def place(self, line: int) -> str:
        return f"{self.source}, {self.unit} {line}"

    def name(self, column: int) -> str:
        return self.header[column] or f"column {column + 1}"
