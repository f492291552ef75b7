"""What `bounds` returns."""

from dataclasses import KW_ONLY, asdict, dataclass
from typing import Any, Literal

from theorycheck.core.display import Displayed
from theorycheck.core.strict_json import plain

FORMAT = 1
CERTIFIED = "derive"
"""The id of a bound that is proved for one policy on these arms."""

Interval = tuple[float, float]
Outcome = Literal["recommended", "beaten", "ruined", "unranked"]
"""`beaten` is by the limits. `ruined` is left out for a ruinous run, though they overlap."""


@dataclass(frozen=True)
class Arm:
    """A figure is `inf` if infinite and None if undefined. Only data fill in `samples` onward."""

    name: str
    mean: float
    variance: float | None
    kurtosis: float | None
    gap: float
    samples: int | None = None
    missing: int | None = None
    mean_interval: Interval | None = None
    variance_interval: Interval | None = None
    kurtosis_interval: Interval | None = None
    tail_index: float | None = None


@dataclass(frozen=True)
class ClassFit:
    """Whether every arm lies in a class of laws."""

    law_class: str
    fits: Literal["yes", "no", "unknown"]
    reason: str


@dataclass(frozen=True, kw_only=True)
class Bound:
    id: str
    side: Literal["upper", "lower"]
    value: float | None = None
    """At the horizon. For a lower bound it is `per_log_n` times log(horizon)."""
    applies: bool = False
    reason: str
    policy: str | None = None
    """The tuning that an upper bound is about."""
    from_round: int | None = None
    vacuous: bool = False
    """Whether pulling the arms in turn has no more regret than the value."""
    refuted: bool = False
    per_log_n: float | None = None


@dataclass(frozen=True)
class Performance:
    """`rounds`, `regret` and `stderr` are parallel. They may stop short of the horizon."""

    policy: str
    engine: str
    runs: int
    rounds: list[int]
    regret: list[float]
    stderr: list[float]
    pulls: list[float]
    _: KW_ONLY
    low: float
    """Of the expected regret at the last round, with 95% confidence."""
    high: float
    """The same from above, but leaving out runs that are worse than any seen."""
    worst: float
    starts: int
    """How many runs were begun. `runs` counts those played to the end whatever their start."""
    starved: int | None
    """How many of them gave the best arm few early pulls; None if that was not looked at."""
    probe_floor: float
    """Proved by the starvation probe; 0 if it found nothing."""
    probe: str
    recommended: bool
    outcome: Outcome
    about: str
    assumes: str


@dataclass(frozen=True, kw_only=True)
class Findings(Displayed):
    format: int = FORMAT
    source: str | None
    """None if the arms were given as laws."""
    horizon: int
    seed: int
    recommended: list[str]
    """The policies that cannot be told from the best, best first."""
    answer: list[str]
    """The sentences with which `summary` opens."""
    summary: list[str]
    arms: list[Arm]
    assumptions: list[ClassFit]
    bounds: list[Bound]
    policies: list[Performance]
    """From least regret to most; those that stop short come last."""
    notes: list[str]
    warnings: list[str]

    def to_json(self) -> Any:
        return plain(asdict(self))
