"""Policies raced on the instance: runs go to those that cannot yet be told from the best."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

from theorycheck.advice.costs import affordable_plan
from theorycheck.advice.entrants import about
from theorycheck.advice.findings import Outcome, Performance
from theorycheck.advice.sampling import Part, Sampling
from theorycheck.advice.starving import Probed, probed
from theorycheck.core.errors import InputError, shorten
from theorycheck.core.progress import Progress
from theorycheck.engines.simulation import plan
from theorycheck.policies.base import Policy
from theorycheck.regret.bandit import Bandit

_BUDGET, _BUDGET_FOR_STARTS = 3.0, 1.0
"""Seconds of the model: for the race, and for the starts of each contender."""
_OVERTIME = 4
"""Times the budget, while a policy that looks far behind is not yet shown to be."""
_MOST_RUNS, _MOST_RESULTS = 4096, 40_000
_FIRST_RUNS, _FEWEST_TO_LEAD = 2, 16
_FEWEST_STARTS, _USUAL_STARTS = 128, 2048
_SHORTEST_TRIAL = 20_000
_RUINOUS, _HOPELESS, _CLOSE = 20, 10, 1.5
"""Times the leader's regret."""
_FLUKE = 0.9
"""The share of a single ruin that may be bad luck."""
_PRECISE = 0.3
"""The width of an interval, as a share of the leader's regret."""


class Rules(NamedTuple):
    horizon: int
    runs: int | None
    """For each policy, all played to the horizon; None to share them out."""
    seed: int
    named: Collection[str] = ()
    """The user's own policies, which may take longer."""
    outsiders: Collection[str] = ()
    """Those that are likely to be beaten in a tenth of the horizon, and are tried on that first."""


@dataclass(eq=False)
class _Entrant:
    runs: Sampling
    probe: Probed | None = None
    spent: float = 0.0
    """Of the budget, which does not count first runs."""

    @property
    def reach(self) -> int:
        return self.runs.rounds[-1]

    def _floor(self, round_: int) -> float:
        return self.probe.floor if self.probe and round_ == self.reach else 0.0

    def mean(self, round_: int) -> float:
        return max(float(self.runs.mean[self.runs.rounds.index(round_)]), self._floor(round_))

    def limits(self, round_: int) -> tuple[float, float]:
        """Runs that the probe outdoes have missed something, so they set no upper limit."""
        (low, high), floor = self.runs.limits(round_), self._floor(round_)
        return max(low, floor), high if floor <= high else math.inf

    @property
    def unseen(self) -> float:
        """What a ruin that all the starts have missed could add, with 95% confidence."""
        return 3 * self.reach * self.runs.bandit.largest_gap / self.runs.tried

    def wants(self) -> Part | None:
        """What it lacks before it may be recommended, or may beat a close rival."""
        runs = self.runs
        if runs.is_exact:
            return None
        starts = runs.late if runs.starts is None else runs.starts
        is_blind = self.unseen > self.mean(self.reach) and len(starts) < _USUAL_STARTS
        is_cheap = starts.seconds < _BUDGET_FOR_STARTS / 2 or (
            len(starts) < _FEWEST_STARTS and starts.seconds < 2 * _BUDGET_FOR_STARTS
        )
        if is_blind and is_cheap and len(starts) < runs.most_runs:
            return starts
        usual = runs.late if runs.early is None else runs.early
        needs = (usual, _FEWEST_TO_LEAD), (runs.late, 2 * _FIRST_RUNS)
        return next((part for part, fewest in needs if len(part) < fewest), None)

    def beats(self, other: "_Entrant", round_: int) -> bool:
        """Regret only grows, so the other may have stopped earlier."""
        return self.limits(round_)[1] < other.limits(min(round_, other.reach))[0]

    def displaces(self, other: "_Entrant", round_: int, is_final: bool) -> bool:
        if self.mean(round_) >= other.mean(round_):
            return False
        high = self.limits(round_)[1] * (1 if is_final or not self.wants() else _HOPELESS)
        # A rule, not an interval: a ruin is too rare to have a useful lower limit.
        is_ruined = other.runs.worst > _RUINOUS * max(high, self.runs.worst)
        if not is_ruined:
            return high < other.limits(round_)[0]
        # One ruin in few starts overstates the mean, so while the race lasts more are tried.
        return high < other.mean(round_) - (0 if is_final else _FLUKE * other.runs.heaviest)


def race(
    bandit: Bandit, policies: Sequence[Policy], rules: Rules, progress: Progress
) -> tuple[list[Performance], list[str]]:
    """The ranking, and warnings."""
    entrants: list[_Entrant] = []
    warnings, last = [], rules.horizon
    outsiders = [p for p in policies if p.text in rules.outsiders and rules.runs is None]
    for heat in ([p for p in policies if p not in outsiders], outsiders):
        leaders = _standing(entrants, last)[:1]
        for done, policy in enumerate(heat):
            progress(f"first runs of {shorten(policy.text)}", done, len(heat))
            try:
                beaten = leaders and _beaten_early(policy, leaders[0], rules.seed)
                entrants.append(beaten or _Entrant(_entered(bandit, policy, rules, progress)))
            except InputError as error:
                # One policy that cannot be played must not cost the user every other answer.
                warnings.append(f"{shorten(policy.text)} was not simulated: {error.cause}")
        last = max((e.reach for e in entrants if not e.runs.is_exact), default=rules.horizon)
        if rules.runs is None:
            warnings += _run(entrants, last, progress)
    for entrant in entrants:
        _probe(entrant, progress)
        warnings += entrant.runs.warnings
    standing = _standing(entrants, last, is_final=True)
    entrants.sort(key=lambda entrant: (-entrant.reach, entrant.mean(entrant.reach)))
    outcomes = {entrant: _outcome(entrant, entrants, standing, last) for entrant in entrants}
    short = [e for e in entrants if e.reach < rules.horizon and outcomes[e] != "beaten"]
    return [*starmap(_performance, outcomes.items())], warnings + _stopped(short, standing)


def _outcome(
    entrant: _Entrant, entrants: list[_Entrant], standing: list[_Entrant], last: int
) -> Outcome:
    if entrant in standing:
        return "recommended"
    if any(other.beats(entrant, last) for other in entrants if other.reach >= last):
        return "beaten"
    return "unranked" if entrant.reach < last else "ruined"


def _beaten_early(policy: Policy, leader: _Entrant, seed: int) -> _Entrant | None:
    bandit, tenth = leader.runs.bandit, leader.reach // 10
    if tenth < _SHORTEST_TRIAL:
        return None
    trial = affordable_plan(bandit, policy, tenth, _FIRST_RUNS, seed, patient=False)
    entrant = _Entrant(Sampling(bandit, policy, trial, seed, False))
    entrant.runs.extend(entrant.runs.late, _FIRST_RUNS)
    return entrant if leader.beats(entrant, leader.reach) else None


def _entered(bandit: Bandit, policy: Policy, rules: Rules, progress: Progress) -> Sampling:
    horizon, runs, seed, named, _ = rules
    if runs:
        own = Sampling(bandit, policy, plan(bandit.arms, policy, horizon, runs, seed), seed, False)
        for count in range(step := runs // 20 + 4, runs + step, step):
            progress(shorten(policy.text), len(own.late), runs)
            own.extend(own.late, count)
        return own
    most = max(_FEWEST_TO_LEAD, min(_MOST_RUNS, _MOST_RESULTS // len(bandit.arms)))
    main = affordable_plan(bandit, policy, horizon, most, seed, patient=policy.text in named)
    own = Sampling(bandit, policy, main, seed, True)
    for part in own.parts:
        own.extend(part, 2 * _FIRST_RUNS if part is own.early else _FIRST_RUNS)
    return own


def _stopped(short: list[_Entrant], standing: list[_Entrant]) -> list[str]:
    if not short:
        return []
    names = ", ".join(
        dict.fromkeys(entrant.runs.policy.text.partition("(")[0] for entrant in short)
    )
    slow = f"{names} would be slow to simulate to the horizon, and stopped early"
    return [f"{slow}; give --runs to play every round"] + [
        f"{shorten(entrant.runs.policy.text)} is not ranked, but was close to the leader or ahead "
        f"when it stopped at round {entrant.reach:,}; name it with --policy to give it more time"
        for entrant in short
        if entrant.reach < standing[0].reach
        and entrant.mean(entrant.reach) < _CLOSE * standing[0].mean(entrant.reach)
    ]


def _standing(entrants: Sequence[_Entrant], last: int, is_final: bool = False) -> list[_Entrant]:
    """Worked out afresh each time, so one that a lucky leader had beaten comes back. One that
    stops before the last round may yet be ruined, and is not ranked.
    """
    ranked = [entrant for entrant in entrants if entrant.reach >= last]
    left = [e for e in ranked if not any(other.displaces(e, last, is_final) for other in ranked)]
    return sorted(left, key=lambda entrant: entrant.mean(last))


def _run(entrants: list[_Entrant], last: int, progress: Progress) -> list[str]:
    warnings = []
    while standing := _standing(entrants, last):
        _probe(standing[0], progress)
        spent = sum(entrant.spent for entrant in entrants)
        if (chosen := _next(standing, last, spent)) is None:
            break
        entrant, part = chosen
        task = f"{len(standing)} left in the race: {shorten(entrant.runs.policy.text)}"
        progress(task, spent, max(_BUDGET, spent + part.seconds))
        before = part.seconds
        try:
            entrant.runs.grow(part)
        except InputError as error:
            entrants.remove(entrant)
            warnings.append(f"{shorten(entrant.runs.policy.text)} was withdrawn: {error.cause}")
        entrant.spent += part.seconds - before
    return warnings


def _next(standing: list[_Entrant], last: int, spent: float) -> tuple[_Entrant, Part] | None:
    """The part that is to get more runs."""
    leader = standing[0]
    if part := leader.wants():
        return leader, part

    least = leader.mean(last) or 1e-300

    def gain(entrant: _Entrant, part: Part) -> float:
        low, high = entrant.runs.limits(last, [part])
        return min(high - low, entrant.mean(last)) / max(part.seconds, 1e-3)

    def is_vague(entrant: _Entrant) -> bool:
        low, high = entrant.runs.limits(last)
        return high - low > _PRECISE * least

    # Those far behind must be shown to be so. Close ones may be recommended, so need their starts.
    behind = [entrant for entrant in standing if entrant.mean(last) > _CLOSE * least]
    for entrant in standing:
        if entrant not in behind and (part := entrant.wants()):
            return entrant, part
    open_parts = [
        (entrant, part)
        for entrant in filter(is_vague, [leader, *behind] if behind else standing)
        for part in entrant.runs.parts
        if len(part) < entrant.runs.most_runs and part.seconds < _BUDGET
    ]
    if not (open_parts and spent < _BUDGET * (_OVERTIME if behind else 1)):
        return None
    return max(open_parts, key=lambda pair: gain(*pair))


def _probe(entrant: _Entrant, progress: Progress) -> None:
    if entrant.probe is None:
        runs = entrant.runs
        progress(f"probing {shorten(runs.policy.text)} for starvation", 0, 1)
        entrant.probe = probed(runs.bandit, runs.policy, entrant.reach)


def _performance(entrant: _Entrant, outcome: Outcome) -> Performance:
    runs, probe = entrant.runs, entrant.probe
    assert probe is not None
    low, high = entrant.limits(entrant.reach)
    return Performance(
        runs.policy.text,
        runs.engine,
        len(runs.late),
        list(runs.rounds),
        runs.mean.tolist(),
        runs.stderr.tolist(),
        runs.pulls.tolist(),
        low=low,
        high=high,
        worst=runs.worst,
        starts=runs.tried,
        starved=runs.starved,
        probe_floor=probe.floor,
        probe=probe.words,
        recommended=outcome == "recommended",
        outcome=outcome,
        about=about(runs.policy).does,
        assumes=about(runs.policy).assumes,
    )
