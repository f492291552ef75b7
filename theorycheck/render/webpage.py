"""The report as one HTML file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from theorycheck.core.plots import Heatmap, Plot
from theorycheck.render.graph import BOX_HEIGHT, BOX_WIDTH, graphs
from theorycheck.render.outline import (
    MARKS,
    MEANINGS,
    Outline,
    anchor,
    formal_lines,
    repair_word,
    tells_witness,
)
from theorycheck.render.pages import page

MOST_STEPS, MOST_ROWS = 40, 100
"""Of one claim and of one table. The page says how many more `results.json` holds."""


class Drawing(NamedTuple):
    plot: Plot | Heatmap
    svg: bytes
    name: str
    """Of its files, without the suffix."""


def html_report(outline: Outline, drawings: Mapping[str, Sequence[Drawing]]) -> str:
    claims = outline.results.claims
    # Text may name a claim by its full id, or by its id within the paper.
    links = {
        chapter.anchor: {
            **{claim.id: f"#{anchor(claim.id)}" for claim in claims},
            **{chapter.short_id(claim): f"#{anchor(claim.id)}" for claim in chapter.claims},
        }
        for chapter in outline.chapters
    }
    return page(
        "report.html",
        outline=outline,
        drawings=drawings,
        links=links,
        trusts=Counter(name for claim in claims for name in claim.trusts).most_common(),
        controls=Counter(claim.mutant.verdict for claim in claims if claim.mutant),
        graphs=graphs,
        anchor=anchor,
        formal_lines=formal_lines,
        repair_word=repair_word,
        tells_witness=tells_witness,
        box=(BOX_WIDTH, BOX_HEIGHT),
        marks=MARKS,
        meanings=MEANINGS,
        most_steps=MOST_STEPS,
        most_rows=MOST_ROWS,
    )
