"""The files that `bounds --out` writes."""

from collections.abc import Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theorycheck.advice.findings import Bound, Findings
from theorycheck.core.files import write_atomically
from theorycheck.core.plots import Plot, Series
from theorycheck.core.spreadsheets import csv_text
from theorycheck.core.strict_json import dumps
from theorycheck.render.finding_tables import FIGURES, RACE, finding_tables, race_key
from theorycheck.render.pages import page
from theorycheck.render.plots import images

_MOMENTS = ("mean", "variance", "kurtosis")
_MOST_CURVES, _SPAN = 7, 1000


def write_findings(findings: Findings, folder: Path) -> None:
    # Stored first: if drawing fails, the figures are not lost.
    write_atomically(folder / "bounds.json", dumps(findings.to_json()))
    write_atomically(folder / "arms.csv", _arms_csv(findings))
    headings = [field.name for field in fields(Bound)]
    write_atomically(folder / "bounds.csv", csv_text(headings, map(astuple, findings.bounds)))
    curves = (
        (played.policy, *point)
        for played in findings.policies
        for point in zip(played.rounds, played.regret, played.stderr, strict=True)
    )
    write_atomically(
        folder / "regret.csv", csv_text(("policy", "round", "regret", "stderr"), curves)
    )
    plot = findings_plot(findings)
    drawn = images(plot, ["svg", "png"])
    write_atomically(folder / "regret.png", drawn["png"])
    tables = finding_tables(findings)
    html = page(
        "findings.html",
        findings=findings,
        race=[table for table in tables if table.title == RACE],
        key=race_key(findings),
        tables=[table for table in tables if table.title != RACE],
        right=FIGURES,
        plot=plot,
        svg=drawn["svg"],
    )
    write_atomically(folder / "bounds.html", html)


def _arms_csv(findings: Findings) -> str:
    others = ("gap", "samples", "missing", "tail_index")
    headings = [f"{name}{end}" for name in _MOMENTS for end in ("", "_low", "_high")]
    rows = []
    for arm in findings.arms:
        row = [arm.name]
        for name in _MOMENTS:
            row += [getattr(arm, name), *(getattr(arm, f"{name}_interval") or (None, None))]
        rows.append(row + [getattr(arm, name) for name in others])
    return csv_text(["name", *headings, *others], rows)


def _late(rounds: Sequence[int], *columns: ArrayLike) -> list[NDArray[Any]]:
    """Early on all policies are alike, and would squeeze the part in which they differ."""
    kept = np.array(rounds) * _SPAN >= rounds[-1]
    return [np.array(column)[kept] for column in (rounds, *columns)]


def findings_plot(findings: Findings) -> Plot:
    """The leading policies, with the best guarantee, the least lower bound and round robin."""
    learners = [played for played in findings.policies if played.policy != "round_robin"]
    shown, series = learners[:_MOST_CURVES], []
    for played in shown:
        rounds, mean, band = _late(played.rounds, played.regret, 2 * np.array(played.stderr))
        band[(band > 0.9 * mean) | (not played.recommended)] = np.nan  # it would flood the plot
        edges = (mean - band).tolist(), (mean + band).tolist()
        series.append(Series(played.policy, rounds.tolist(), mean.tolist(), *edges))
    said = []
    if shown:
        which = f"the first {len(shown)} policies" if learners != shown else "each policy"
        said += [f"Solid lines are the mean regret of {which} in the race."]
    if any(np.isfinite(np.array(curve.low, float)).any() for curve in series):
        said += ["Those recommended have a band of two standard errors each way."]
    for played in (played for played in findings.policies if played not in learners):
        rounds, mean = _late(played.rounds, played.regret)
        # Drawn to the end, it would squeeze the others together.
        top = 2 * max((one.regret[-1] for one in shown), default=np.inf)
        kept = max(2, np.count_nonzero(mean <= top))
        points = rounds[:kept].tolist(), mean[:kept].tolist()
        series.append(Series("round robin", *points, style="dotted"))
        said += ["The dotted line pulls the arms in turn, and goes on straight."]
    useful = [b for b in findings.bounds if b.applies and not b.vacuous]
    if upper := [bound for bound in useful if bound.side == "upper"]:
        best = min(upper, key=lambda bound: bound.value or 0)
        label = f"guarantee for {best.policy}"
        series.append(Series(label, [findings.horizon], [best.value], style="points"))
        said += ["The diamond is the best guarantee at the horizon."]
    if floors := [bound for bound in useful if 0 < (bound.per_log_n or 0) < np.inf]:
        least = min(floors, key=lambda bound: bound.per_log_n or 0)
        rounds = np.geomspace(max(2, findings.horizon / 100), max(2, findings.horizon), 20)
        heights = np.log(rounds) * (least.per_log_n or 0)
        series.append(Series(least.id, rounds.tolist(), heights.tolist(), style="dashed"))
        said += ["The dashed line is the least lower bound, which holds only in the limit."]
    labels = "Regret on these arms", "round", "regret"
    return Plot(*labels, series, log_x=True, log_y=True, caption=" ".join(said))
