"""Draws plot data. The same data always gives the same bytes."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, zip_longest
from typing import Literal

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, MaxNLocator, NullLocator
from numpy.typing import NDArray

from theorycheck.core.plots import Heatmap, Mark, Plot, Series
from theorycheck.core.spreadsheets import csv_text
from theorycheck.formulas.prose import plain_text
from theorycheck.render.cells import cell_text, power_of_ten

Format = Literal["svg", "pdf", "png"]

# Okabe and Ito's colours and then Tol's, for colour-blind readers. Markers do the same in grey.
_COLOURS = (
    *("#0072B2", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"),
    *("#332288", "#999933", "#882255", "#44AA99", "#AA4499"),
)
_MARKERS = "os^vPX*<>h"
_KEPT_FOR = {"dashed": ("#D55E00", ""), "dotted": ("#777777", ""), "points": ("#000000", "D")}
"""The first series of each style. A bound is dashed, so it looks the same in every plot."""
_LINES = {"line": "-", "dashed": "--", "dotted": ":", "points": "none"}
_NO_DATES = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_WIDTH, _HEIGHT, _LEGEND_LINE = 5.5, 3.4, 0.18  # inches
_LINE_OF_TEXT = 66  # characters
_MOST_LINES = 4
_LARGEST = 1e250
"""Past this, the margins of an axis overflow."""


class _Drawing(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows other figures only once pyplot has been used."""
        return _saved(self, "png")


def image(plot: Plot | Heatmap, kind: Format) -> bytes:
    return images(plot, [kind])[kind]


def images(plot: Plot | Heatmap, kinds: Sequence[Format]) -> dict[Format, bytes]:
    """Several formats of one drawing, which is laid out only once."""
    figure, files = draw(plot), {}
    for kind in kinds:
        files[kind] = _saved(figure, kind)
        figure.set_layout_engine(None)
    return files


def draw(plot: Plot | Heatmap) -> Figure:
    with _style():
        figure = _Drawing(figsize=(_WIDTH, _HEIGHT), layout="constrained")
        axes = figure.add_subplot()
        figure.suptitle(_wrapped(plot.title, _LINE_OF_TEXT), fontsize=10)
        axes.set_xlabel(_wrapped(plot.x_label, 60))
        axes.set_ylabel(_wrapped(plot.y_label, 36))
        if isinstance(plot, Heatmap):
            _draw_heatmap(figure, axes, plot)
        else:
            _draw_curves(figure, axes, plot)
    return figure


def data_csv(plot: Plot | Heatmap) -> str:
    """One row for each point, cell or mark."""
    if isinstance(plot, Heatmap):
        cells = (
            (x, y, value)
            for y, row in zip(plot.y, plot.values, strict=False)
            for x, value in zip(plot.x, row, strict=False)
        )
        labels = (plot.x_label, plot.y_label, plot.value_label)
        return csv_text([plain_text(label) for label in labels], cells)
    points = [
        (plain_text(series.label), *point)
        for series in plot.series
        for point in zip_longest(series.x, series.y, series.low, series.high)
    ]
    marks = [(plain_text(mark.label), mark.x, None, None, None) for mark in plot.marks]
    headings = ["series", plain_text(plot.x_label), plain_text(plot.y_label), "low", "high"]
    return csv_text(headings, [*points, *marks])


def _saved(figure: Figure, kind: Format) -> bytes:
    buffer = io.BytesIO()
    with _style():
        figure.savefig(buffer, format=kind, dpi=120, metadata=_NO_DATES[kind])
    return buffer.getvalue()


@contextmanager
def _style() -> Iterator[None]:
    settings = {
        # Labels may hold users' text, so a dollar sign must not start Matplotlib's maths.
        "text.parse_math": False,
        "text.usetex": False,
        "svg.hashsalt": "theorycheck",
        "svg.fonttype": "none",
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _draw_curves(figure: Figure, axes: Axes, plot: Plot) -> None:
    log_x = plot.log_x and any(np.isfinite(_drawable(s.x, True)).any() for s in plot.series)
    log_y = plot.log_y and any(np.isfinite(_drawable(s.y, True)).any() for s in plot.series)
    axes.set(xscale="log" if log_x else "linear", yscale="log" if log_y else "linear")
    keys = [
        (_draw_series(axes, series, *look, log_x, log_y), series.label)
        for series, look in zip(plot.series, _looks(plot.series), strict=True)
    ]
    keys += _draw_marks(axes, plot.marks, log_x)
    _set_ticks(axes.xaxis, *axes.get_xlim(), log_x)
    _set_ticks(axes.yaxis, *axes.get_ylim(), log_y)
    axes.grid(alpha=0.25)
    if keys:
        labels = [_wrapped(label, _LINE_OF_TEXT + 8) for _, label in keys]
        columns = max(1, min(3, _LINE_OF_TEXT // (max(map(len, labels)) + 4)))
        columns = 2 if (len(labels), columns) == (4, 3) else columns  # no entry on its own
        lines = math.ceil(sum(label.count("\n") + 1 for label in labels) / columns)
        figure.set_figheight(_HEIGHT + _LEGEND_LINE * lines)
        # Matplotlib leaves out a label that starts with an underscore.
        shown = [f" {label}" if label.startswith("_") else label for label in labels]
        handles = [handle for handle, _ in keys]
        figure.legend(
            handles, shown, loc="outside lower center", ncols=columns, frameon=False, fontsize=8.5
        )


def _looks(series: Sequence[Series]) -> list[tuple[str, str]]:
    """A colour and a marker for each."""
    kept, others = dict(_KEPT_FOR), cycle(zip(_COLOURS, _MARKERS, strict=True))
    return [kept.pop(one.style) if one.style in kept else next(others) for one in series]


def _draw_series(
    axes: Axes, series: Series, colour: str, marker: str, log_x: bool, log_y: bool
) -> Line2D:
    count = min(len(series.x), len(series.y))
    x, y = _drawable(series.x[:count], log_x), _drawable(series.y[:count], log_y)
    alone = series.style == "points" or np.isfinite(x + y).sum() == 1
    (line,) = axes.plot(
        x,
        y,
        color=colour,
        linestyle=_LINES[series.style],
        marker=(marker or "_") if alone or series.style == "line" else "",
        markersize=5 if alone else 3.5,
        markevery=1 if alone else max(1, count // 8),
    )
    if len(series.low) == len(series.high) == count:
        # On a logarithmic axis, a band that reaches 0 runs off the bottom.
        low, high = _drawable(series.low, False), _drawable(series.high, log_y)
        if series.style == "points":
            axes.vlines(x, low, high, color=colour, linewidth=1)
        else:
            axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
    return line


def _draw_marks(axes: Axes, marks: Sequence[Mark], log: bool) -> list[tuple[Line2D, str]]:
    """A mark far outside the data would squeeze it into a corner, so it is only in the legend."""
    scale = np.log if log else np.asarray
    left, right = scale(axes.get_xlim())
    keys = []
    for mark, dashes in zip(marks, cycle([(6, 2, 1, 2), (1, 2), (8, 3), (3, 2, 1, 2, 1, 2)])):
        (position,) = scale(_drawable([mark.x], log))
        if abs(position - (left + right) / 2) <= right - left:
            keys.append((axes.axvline(mark.x, color="0.3", dashes=dashes, lw=1), mark.label))
        else:
            keys.append(
                (Line2D([], [], ls=""), f"{mark.label} (off the axis, at {cell_text(mark.x)})")
            )
    return keys


def _set_ticks(axis: Axis, low: float, high: float, log: bool) -> None:
    """Plain text and no minor ticks: Matplotlib's own take most of the time of a drawing."""
    axis.set_minor_locator(NullLocator())
    if log and high / 50 > low:
        exponents = MaxNLocator(7, integer=True).tick_values(math.log10(low), math.log10(high))
        axis.set_major_locator(FixedLocator([10.0**e for e in exponents if abs(e) < 308]))
        axis.set_major_formatter(lambda x, _: power_of_ten(round(math.log10(x))))
        return
    if log and high / 4 > low:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        ticks = [digit * 10.0**decade for decade in decades for digit in (1, 2, 5, 10)]
    else:
        ticks = list(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high))
    axis.set_major_locator(FixedLocator(sorted(set(ticks))))
    four_digits_suffice = len(set(map(cell_text, ticks))) == len(set(ticks))
    axis.set_major_formatter(lambda x, _: cell_text(x) if four_digits_suffice else f"{x:,.12g}")


def _draw_heatmap(figure: Figure, axes: Axes, plot: Heatmap) -> None:
    values = np.full((len(plot.y), len(plot.x)), np.nan)
    for target, row in zip(values, plot.values, strict=False):
        target[: len(row)] = _drawable(row[: len(target)], plot.log_values)
    if not np.isfinite(values).any():
        return
    mesh = axes.pcolormesh(values, norm=LogNorm() if plot.log_values else None, cmap="cividis")
    for axis, ticks in ((axes.xaxis, plot.x), (axes.yaxis, plot.y)):
        shown = range(0, len(ticks), math.ceil(len(ticks) / 8))
        axis.set_ticks([i + 0.5 for i in shown], [cell_text(_rounded(ticks[i])) for i in shown])
    if max(values.shape) <= 10:
        for (i, j), value in np.ndenumerate(values):
            if np.isfinite(value):
                ink = "white" if np.asarray(mesh.norm(value)) < 0.5 else "black"
                text = cell_text(_rounded(value))
                axes.text(j + 0.5, i + 0.5, text, ha="center", va="center", color=ink, size=7)
    bar = figure.colorbar(mesh, label=_wrapped(plot.value_label, 36))
    _set_ticks(bar.ax.yaxis, *bar.ax.get_ylim(), plot.log_values)


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


def _wrapped(text: str, width: int) -> str:
    lines = [line for part in text.splitlines() for line in textwrap.wrap(plain_text(part), width)]
    return "\n".join(lines[:_MOST_LINES]) + "…" * (len(lines) > _MOST_LINES)


def _drawable(values: Sequence[float | None], log: bool) -> NDArray[np.float64]:
    array = np.array(values, dtype=np.float64)
    least = 1 / _LARGEST if log else -_LARGEST
    return np.where((least < array) & (array < _LARGEST), array, np.nan)
