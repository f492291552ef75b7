import csv
import io
import math
import re
import unicodedata
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from tests.render.samples import CURVES, GRID
from theorycheck.core.plots import Mark, Plot, Series
from theorycheck.core.spreadsheets import csv_text
from theorycheck.render.cells import cell_text
from theorycheck.render.pages import _svg_address
from theorycheck.render.plots import data_csv, draw, image


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def test_a_plot_has_labels_a_band_and_its_marks():
    figure = draw(CURVES)
    (axes,) = figure.axes
    assert (axes.get_xlabel(), axes.get_ylabel(), axes.get_yscale()) == ("round n", "regret", "log")
    assert len(axes.collections) == 1
    assert axes.lines[-1].get_xdata()[0] == 2.2e7
    assert axes.get_xlim()[1] < 1e14
    assert [text.get_text() for text in figure.legends[0].get_texts()] == [
        "simulated",
        "bound in Δ",
        "the bound starts",
        "a later one starts (off the axis, at 10¹¹³)",
    ]


def test_each_curve_has_its_own_colour_and_a_bound_keeps_its_own():
    def colours(*styles):
        series = [Series("", [1, 2], [1, 2], style=style) for style in styles]
        return [line.get_color() for line in draw(Plot("", "", "", series)).axes[0].lines]

    many = colours(*["line"] * 9, "points", "dotted", "dashed")
    assert len(set(many)) == 12
    assert many[-1] == colours("dashed", "line")[0]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("ends", [(1, 1.00001), (2, 3), (1, 30), (1e-9, 1e12)])
def test_ticks_are_labelled_with_their_values(ends, log):
    figure = draw(Plot("", "", "", [Series("", ends, ends)], log_y=log))
    figure.draw_without_rendering()
    (axes,) = figure.axes
    low, high = axes.get_ylim()
    shown = [t for t in axes.get_yticklabels() if low <= t.get_position()[1] <= high]
    assert len({tick.get_text() for tick in shown}) == len(shown) >= 2
    for tick in shown:
        text = re.sub("10(?=[⁻⁰¹²³⁴-⁹])", "1e", tick.get_text()).replace("·1e", "e")
        read = float(unicodedata.normalize("NFKC", text).replace("−", "-"))
        assert read == pytest.approx(tick.get_position()[1], rel=1e-9)


@pytest.mark.parametrize(
    "plot",
    [
        replace(CURVES, series=[]),
        replace(CURVES, series=[Series("none above 0", [0, 1], [0, None])]),
        replace(CURVES, series=[Series("ragged", [1, 2, 3], [1, math.inf], [1])]),
        replace(CURVES, marks=[Mark("never", math.inf)]),
        replace(GRID, values=[[None], []], log_values=True),
    ],
)
def test_empty_and_ragged_data_still_draw(plot):
    assert image(plot, "svg").startswith(b"<?xml")
    assert len(rows_of(data_csv(plot))) >= 2


def test_the_data_of_a_plot_keep_every_digit():
    rows = rows_of(data_csv(CURVES))
    assert rows[0] == ["series", "round n", "regret", "low", "high"]
    assert [float(cell) for cell in rows[1][1:]] == [10, 10**0.5, 0, 10**0.6]
    assert rows[13] == ["bound in Δ", "10.0", "", "", ""]
    assert rows_of(data_csv(GRID))[-1] == ["3", "1", "300"]


def test_a_spreadsheet_runs_no_text_and_keeps_negative_numbers():
    rows = rows_of(csv_text(["a"], [["=1+1", " @x", "-pareto(3, 1)", "b;=c", -1.5, math.nan]]))
    assert rows[1] == ["'=1+1", "' @x", "'-pareto(3, 1)", "b;=c", "-1.5", ""]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (142680.4, "142,680"),
        (9.7594e9, "9.759·10⁹"),
        (-1e-6, "−10⁻⁶"),
        (0.012345, "0.01235"),
        (0, "0"),
        ("inf", "∞"),
        (math.nan, "–"),
    ],
)
def test_figures(value, text):
    assert cell_text(value) == text


def test_a_drawing_in_a_page_keeps_its_text_and_is_far_smaller():
    label = """1.23456 "a" 'b' #%20 & <g id="c"> M 1"""
    svg = image(Plot(label, "x", "y", [Series("one", [1, 2], [3, 4])]), "svg")
    address = _svg_address(svg)
    assert not set(address) & set('"#&')
    assert len(address) < 0.7 * len(svg)
    root = ElementTree.fromstring(unquote(address.partition(",")[2]))
    assert label in root.itertext()
