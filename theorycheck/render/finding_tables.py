"""The tables of `bounds`, as the terminal and the page both show them. All of it is plain text."""

import math
from typing import NamedTuple

from theorycheck.advice.findings import Arm, Bound, Findings, Interval, Performance
from theorycheck.render.cells import cell_text


class TextTable(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]


FIGURES = {
    *("rewards", "missing", "gap", "value", "from round"),
    *("regret", "95% limits", "worst run", "runs", "starved", "probe"),
}
"""The headings of columns that align to the right."""
RACE = "The race"
_RACE_KEY = {
    "regret": "The reward lost against always pulling the best arm, on average.",
    "95% limits": "Each holds with 95% confidence. The lower one assumes nothing. The upper one "
    "leaves out runs that are worse than any seen: only a guarantee covers those.",
    "beaten": "Its lower limit is above another policy's upper one. It then got no more runs, so "
    "its true regret may be far above the figure shown.",
    "ruined": "One of its runs lost 20 times as much as a better policy's worst. It is left out "
    "by that rule; its limits do not show that its mean is higher.",
    "unranked": "Too slow to simulate to the horizon. It may be the best.",
    "starved": "The starts in which the best arm got few early pulls. Each was played to the end.",
    "probe": "A proved lower bound on regret, from a bad start too rare to simulate.",
}


def finding_tables(findings: Findings) -> list[TextTable]:
    upper, lower = ([b for b in findings.bounds if b.side == side] for side in ("upper", "lower"))
    at_horizon = f"at round {findings.horizon:,}"
    tables = [
        _arms(findings),
        TextTable(
            "Assumptions",
            ["class", "fits", "why"],
            [[found.law_class, found.fits, found.reason] for found in findings.assumptions],
        ),
        TextTable(
            f"Guarantees: regret {at_horizon} is at most",
            ["bound", "value", "applies", "from round", "why"],
            [
                [b.id, cell_text(b.value), _status(b), cell_text(b.from_round), _about(b)]
                for b in upper
            ],
        ),
        TextTable(
            f"Least possible regret {at_horizon}, for a policy consistent on the class",
            ["bound", "value", "applies", "why"],
            [[b.id, cell_text(b.value), "yes" if b.applies else "no", b.reason] for b in lower],
        ),
        _race(findings),
    ]
    return [table for table in tables if table.rows]


def _race(findings: Findings) -> TextTable:
    headings = [
        "policy",
        "verdict",
        "regret",
        "95% limits",
        "worst run",
        "runs",
        "starved",
        "probe",
    ]
    rows = [
        [
            played.policy,
            _standing(played, findings),
            cell_text(played.regret[-1]),
            _limits(played),
            cell_text(played.worst),
            cell_text(played.runs),
            "–" if played.starved is None else f"{played.starved:,} of {played.starts:,}",
            f"≥ {cell_text(played.probe_floor)}" if played.probe_floor else "–",
        ]
        for played in findings.policies
    ]
    return TextTable(RACE, headings, rows)


def race_key(findings: Findings) -> dict[str, str]:
    """What the words in the race's table mean."""
    used = {*_race(findings).headings, *(played.outcome for played in findings.policies)}
    return {word: text for word, text in _RACE_KEY.items() if word in used and findings.policies}


def _limits(played: Performance) -> str:
    """One that is out of the race may have had too few runs for its upper limit to say much."""
    low = cell_text(played.low)
    return f"{low} to {cell_text(played.high)}" if played.recommended else f"≥ {low}"


def _standing(played: Performance, findings: Findings) -> str:
    last = played.rounds[-1]
    return played.outcome + f", at round {cell_text(last)}" * (last < findings.horizon)


def _status(bound: Bound) -> str:
    if not bound.applies:
        return "no"
    return "yes, vacuous" if bound.vacuous else "yes"


def _about(bound: Bound) -> str:
    return f"for {bound.policy}: {bound.reason}" if bound.policy else bound.reason


def _arms(findings: Findings) -> TextTable:
    headings = ["arm", "mean", "variance", "kurtosis", "gap"]
    if findings.source is None:
        return TextTable("Arms", headings, [*map(_moments, findings.arms)])
    rows = [
        [*_moments(arm), cell_text(arm.samples), cell_text(arm.missing)] for arm in findings.arms
    ]
    return TextTable("Arms, with 95% intervals", [*headings, "rewards", "missing"], rows)


def _moments(arm: Arm) -> list[str]:
    return [
        arm.name,
        _estimate(arm.mean, arm.mean_interval),
        _estimate(arm.variance, arm.variance_interval),
        _estimate(arm.kurtosis, arm.kurtosis_interval),
        cell_text(arm.gap),
    ]


def _estimate(value: float | None, interval: Interval | None) -> str:
    if value is None or interval is None:
        return cell_text(value)
    figures, width = (value, *interval), interval[1] - interval[0]
    if 0 < width < abs(value) / 100:  # four digits would show the three alike
        places = min(20, max(0, 1 - math.floor(math.log10(width))))
        return "{} ({} to {})".format(*(f"{figure:,.{places}f}" for figure in figures))
    return "{} ({} to {})".format(*map(cell_text, figures))
