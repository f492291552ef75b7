"""Every file of a report."""

import re
from pathlib import Path

from theorycheck.core.files import writable_folder, write_atomically
from theorycheck.render.junit import junit_report
from theorycheck.render.latex import latex_table
from theorycheck.render.outline import Outline
from theorycheck.render.summary import markdown_summary
from theorycheck.render.webpage import Drawing, html_report
from theorycheck.running.results import Results

_PLOTS = "plots"
_LONGEST_NAME = 100


def write_documents(results: Results, folder: Path) -> list[Path]:
    outline = Outline(results)
    drawings, plot_files = _draw_plots(results)
    files: dict[str, str | bytes] = {
        "report.html": html_report(outline, drawings),
        "report.md": markdown_summary(outline),
        "report.tex": latex_table(outline),
        "junit.xml": junit_report(outline),
        **plot_files,
    }
    if plot_files:
        writable_folder(folder / _PLOTS)
    for name, content in files.items():
        write_atomically(folder / name, content)
    return [folder / name for name in files]


def _draw_plots(results: Results) -> tuple[dict[str, list[Drawing]], dict[str, str | bytes]]:
    """The drawings of each claim, and the files that hold them."""
    drawings: dict[str, list[Drawing]] = {claim.id: [] for claim in results.claims}
    files: dict[str, str | bytes] = {}
    for claim, plot in [(c, plot) for c in results.claims for plot in c.evidence.plots]:
        # Matplotlib takes a second to load, and most claim files have no plot.
        from theorycheck.render.plots import data_csv, images

        stem = re.sub(r"[^a-z0-9]+", "-", claim.id.lower())[:_LONGEST_NAME].strip("-") or "claim"
        number = 1
        while (name := f"{_PLOTS}/{stem}_{number}") + ".csv" in files:
            number += 1
        drawn = images(plot, ["svg", "pdf"])
        files |= {f"{name}.{kind}": content for kind, content in drawn.items()}
        files[f"{name}.csv"] = data_csv(plot)
        drawings[claim.id].append(Drawing(plot, drawn["svg"], name))
    return drawings, files
