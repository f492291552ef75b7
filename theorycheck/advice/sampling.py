"""One policy's expected regret, as a sum of parts that each get as many runs as they need.

A run is starved if the best arms have few pulls at an early round, the gate. Such runs are rare
and may decide the mean, but a start up to the gate is cheap: many are tried, and only the starved
ones are played on. The other runs differ most in their first tenth, which is cheap too. Each part
is the mean of independent figures that are never negative, so its lower limit assumes nothing.

No useful upper limit can: a run as yet unseen might lose every round. But given the greatest
figure of a part, the others are independent draws from the law below it. So a limit that takes it
as their ceiling is valid for the mean of that law, at a number of runs fixed in advance.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from theorycheck.advice.costs import quickest_plan, seconds_of, solves, start_seconds
from theorycheck.engines.arms import spreads_of
from theorycheck.engines.players import Counts, Player
from theorycheck.engines.simulation import Plan, plan
from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import to_float
from theorycheck.numerics.confidence import lower_limit, upper_limit
from theorycheck.policies.base import Policy, RoundRobin, knows_horizon
from theorycheck.regret.bandit import Bandit

CONFIDENCE = 0.95
"""Of each end of a policy's interval, however the runs were shared out."""
_FEWEST_PULLS, _NOISE_IN_GAPS, _GATE_IN_TURNS = 10, 2, 6

_MOST_ADDED = 256

_Flags = NDArray[np.bool_]
_Rows = tuple[Floats, Floats, _Flags, float]
"""The ends of each run's regret; whether it counts in the part; and the cost."""


@dataclass
class Part:
    """A row for each run so far, and a column for each checkpoint."""

    low: Floats
    high: Floats
    """The same, but from the bracket engine."""
    seconds: float = 0.0
    """What they cost, by a model and not by the clock."""
    mean: Floats = field(init=False)
    _limits: dict[tuple[int, int], tuple[float, float]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.low)

    def add(self, low: Floats, high: Floats, seconds: float) -> None:
        self.low, self.high = np.vstack([self.low, low]), np.vstack([self.high, high])
        self.seconds += seconds
        self.mean = self.middle.mean(axis=0)

    @property
    def middle(self) -> Floats:
        return (self.low + self.high) / 2

    def limits(self, column: int, alpha: float, looks: int) -> tuple[float, float]:
        """`looks` is how many different numbers of runs the race may stop at."""
        if (key := (len(self), column)) not in self._limits:
            low, high = self.low[:, column], self.high[:, column]
            upper = upper_limit(high, alpha / looks, high.max())
            self._limits[key] = lower_limit(low, alpha), upper
        return self._limits[key]


class Sampling:
    def __init__(self, bandit: Bandit, policy: Policy, main: Plan, seed: int, splits: bool) -> None:
        self.bandit, self.policy, self._main, self._seed = bandit, policy, main, seed
        self.rounds, self.engine = main.rounds, main.engine
        self._best = np.array([gap == 0 for gap in bandit.gaps])
        self._whole: dict[int, tuple[Floats, Floats, Floats]] = {}
        self._starved: dict[int, bool] = {}
        self._start_pulls: dict[int, Counts] = {}
        self.warnings: dict[str, None] = {}
        self.is_exact = isinstance(policy, RoundRobin) or not bandit.suboptimal
        self._looks = main.runs.bit_length() + main.runs // _MOST_ADDED if splits else 1
        self.late = self._part()
        self.early: Part | None = None
        self.starts: Part | None = None
        if splits and not self.is_exact:
            self._split()

    def _part(self) -> Part:
        return Part(*np.empty((2, 0, len(self.rounds))))

    def _split(self) -> None:
        bandit, tenth = self.bandit, self.rounds[-1] / 10
        gap = min(to_float(gap) for _, gap in bandit.suboptimal)
        noise = min(float(spreads_of(bandit.optimal).max()) / gap, 1e9)
        self._enough = _FEWEST_PULLS + (_NOISE_IN_GAPS * noise) ** 2
        gate = max(_GATE_IN_TURNS * len(bandit.arms) * self._enough, tenth / 30)
        early = [n for n in self.rounds if n <= tenth]
        if not early or (self.engine == "bracket" and knows_horizon(self.policy)):
            return
        self._gate = min(len(early) - 1, int(np.searchsorted(early, gate)))
        self._enough = min(self._enough, early[self._gate] / (_GATE_IN_TURNS * len(bandit.arms)))
        self.starts = self._part()
        if not (knows_horizon(self.policy) or solves(self.policy)):
            settings = bandit, self.policy, early[-1], self._main.runs, self._seed
            self.early, self._shorter = self._part(), quickest_plan(*settings)

    @property
    def parts(self) -> list[Part]:
        return [part for part in (self.starts, self.early, self.late) if part is not None]

    @property
    def most_runs(self) -> int:
        return self._main.runs

    @property
    def tried(self) -> int:
        """How many runs have had the chance of a bad start."""
        return len(self.late if self.starts is None else self.starts)

    @property
    def starved(self) -> int | None:
        if self.starts is None:
            return None
        return sum(self._starved[run] for run in range(len(self.starts)))

    @property
    def mean(self) -> Floats:
        return np.asarray(sum(part.mean for part in self.parts))

    @property
    def stderr(self) -> Floats:
        if any(len(part) < 2 for part in self.parts):
            return np.full(len(self.rounds), math.nan)
        shifted = (part.middle - part.middle[0] for part in self.parts)  # equal runs give 0
        return np.asarray(np.sqrt(sum(rows.var(axis=0, ddof=1) / len(rows) for rows in shifted)))

    @property
    def worst(self) -> float:
        return max(float(high[-1]) for _, high, _ in self._whole.values())

    @property
    def heaviest(self) -> float:
        """The most that one run adds to the mean at the last round."""
        return max(float(part.high[:, -1].max()) / len(part) for part in self.parts)

    @property
    def pulls(self) -> Floats:
        """At the last round. Starved runs and the others are weighed by their shares of starts."""
        if not (starved := self.starved):
            return np.asarray(np.mean([x for _, _, x in self._whole.values()], axis=0))
        share, total = starved / self.tried, []
        for kind, weight in ((True, share), (False, 1 - share)):
            if own := [x for run, (_, _, x) in self._whole.items() if self._starved[run] == kind]:
                total.append((np.mean(own, axis=0), weight))
        return np.asarray(np.average([x for x, _ in total], axis=0, weights=[w for _, w in total]))

    def limits(self, round_: int, parts: Sequence[Part] = ()) -> tuple[float, float]:
        column, alpha = self.rounds.index(round_), (1 - CONFIDENCE) / len(self.parts)
        if self.is_exact:
            return float(self.mean[column]), float(self.mean[column])
        ends = (part.limits(column, alpha, self._looks) for part in parts or self.parts)
        low, high = zip(*ends, strict=True)
        return sum(low), sum(high)

    def grow(self, part: Part) -> None:
        self.extend(part, len(part) + min(len(part), _MOST_ADDED))

    def extend(self, part: Part, count: int) -> None:
        """To this many runs."""
        if not (runs := range(len(part), min(count, self.most_runs))):
            return
        play = self._early if part is self.early else self._late
        low, high, kept, seconds = (self._starts if part is self.starts else play)(runs)
        part.add(low * kept[:, None], high * kept[:, None], seconds)

    def _starts(self, runs: range) -> _Rows:
        kept = self._are_starved(runs)
        low, high, seconds = self._play_whole(runs, kept)
        pulls = np.array([self._start_pulls[run] for run in runs])
        return low, high, kept, seconds + start_seconds(self._main, pulls)

    def _early(self, runs: range) -> _Rows:
        played = self._shorter.play(only=runs)
        edge = ((0, 0), (0, len(self.rounds) - len(played.rounds)))
        low, high = (np.pad(ends @ played.gaps, edge, mode="edge") for ends in played.ends)
        if played.engine == "bracket":
            kept = ~self._are_starved(runs)
        else:  # a leap's draws depend on its horizon, so these need not be the runs scouted
            kept = played.pulls[:, self._gate] @ self._best >= self._enough
        return low, high, kept, seconds_of(self._shorter, played)

    def _late(self, runs: range) -> _Rows:
        low, high, seconds = self._play_whole(runs, kept := np.full(len(runs), True))
        if self.early is not None:
            since = len(self._shorter.rounds) - 1
            low, high = np.maximum(low - high[:, [since]], 0), high - low[:, [since]]
            high[:, : since + 1] = 0
        return low, high, kept if self.starts is None else ~self._are_starved(runs), seconds

    def _play_whole(self, runs: range, wanted: _Flags) -> tuple[Floats, Floats, float]:
        """The ends of the regret of the runs that are wanted, and zeros for the others."""
        low, high = np.zeros((2, len(runs), len(self.rounds)))
        chosen, seconds = [run for run, yes in zip(runs, wanted, strict=True) if yes], 0.0
        if new := [run for run in chosen if run not in self._whole]:
            played = self._main.play(only=new)
            rows = zip(*(x @ played.gaps for x in played.ends), played.pulls[:, -1], strict=True)
            self._whole |= dict(zip(new, rows, strict=True))
            self.warnings |= dict.fromkeys(played.warnings)
            seconds = seconds_of(self._main, played)
        for run in chosen:
            low[run - runs[0]], high[run - runs[0]], _ = self._whole[run]
        return low, high, seconds

    @cached_property
    def _scout(self) -> tuple[Player, int]:
        """A player of the same runs as far as the gate; and its horizon."""
        own = self._main
        if own.engine == "bracket":
            sizes = self.rounds[self._gate], own.runs, self._seed
            own = plan(own.arms, self.policy, *sizes, engine="step")
        assert own.setup is not None
        return own.setup.player(), own.rounds[-1]

    def _are_starved(self, runs: range) -> _Flags:
        player, horizon = self._scout
        for run in (run for run in runs if run not in self._starved):
            player.start(run)
            while run not in self._starved:
                is_over = player.advance()
                played = horizon if is_over else round(player.share_done * horizon) - 1
                # Later rows are left over from another run. Pulls only grow, so enough is enough.
                row = min(self._gate, int(np.searchsorted(self.rounds, played, "right")) - 1)
                is_fed = row >= 0 and (pulls := player.pulls[row]) @ self._best >= self._enough
                if is_fed or row == self._gate:
                    self._starved[run] = not is_fed
                    self._start_pulls[run] = pulls
        return np.array([self._starved[run] for run in runs])
