"""What a plot shows, as data. Checks make these, and `render` draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

Number = int | float
"""A whole number stays one when it is read back."""


@dataclass(frozen=True)
class Series:
    """`low` and `high` edge a band of uncertainty. A value of None leaves a gap."""

    label: str
    x: Sequence[Number]
    y: Sequence[Number | None]
    low: Sequence[Number | None] = ()
    high: Sequence[Number | None] = ()
    style: Literal["line", "dashed", "dotted", "points"] = "line"


@dataclass(frozen=True)
class Mark:
    """A vertical line, such as the round from which a bound applies."""

    label: str
    x: Number


class Plot(Struct, frozen=True, tag_field="kind", tag="curves"):
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    marks: Sequence[Mark] = ()
    log_x: bool = False
    log_y: bool = False
    caption: str = ""


class Heatmap(Struct, frozen=True, tag_field="kind", tag="heatmap"):
    """`values[row][column]` belongs to `y[row]` and `x[column]`."""

    title: str
    x_label: str
    y_label: str
    value_label: str
    x: Sequence[Number]
    y: Sequence[Number]
    values: Sequence[Sequence[Number | None]]
    log_values: bool = False
    caption: str = ""
