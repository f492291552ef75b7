"""The report as one HTML file."""

import math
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
from theorycheck.render.proofs import citing, lemma_entries, lemma_links, lemma_tree, step_tree

MOST_STEPS, MOST_ROWS = 40, 100
"""Of one claim and of one table. The page says how many more `results.json` holds."""
_TERMS = {
    "starvation probe": "The starvation probe works out the chance of a start so bad that the best "
    "arm is left alone, and from it a proved lower bound on regret.",
    "round robin": "Round robin pulls the arms in turn: a bound above its regret says nothing.",
}
"""Explained under any table that uses them."""


class Drawing(NamedTuple):
    plot: Plot | Heatmap
    svg: bytes
    name: str
    """Of its files, without the suffix."""


def telling(drawings: Sequence[Drawing]) -> Drawing | None:
    """The one in which something ends furthest above the bound, which is dashed."""

    def excess(drawing: Drawing) -> float:
        series = drawing.plot.series if isinstance(drawing.plot, Plot) else ()
        ends = [(one.style, one.y[-1]) for one in series if one.y and one.y[-1]]
        bound = min((y for style, y in ends if style == "dashed"), default=math.inf)
        return max((y / bound for style, y in ends if style in ("line", "points")), default=0)

    return max(drawings, key=excess, default=None)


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
        lemmas=lemma_entries(claims),
        lemma_links=lemma_links,
        citing=citing,
        lemma_tree=lemma_tree,
        step_tree=step_tree,
        telling=telling,
        terms=_TERMS,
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
