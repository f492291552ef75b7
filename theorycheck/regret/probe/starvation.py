"""The starvation bound at a given horizon.

Suppose that a best arm's first m rewards are bad enough to keep its index below some level up to
round s, and that a worse arm's index stays at or above that level. Then the best arm has at most
m pulls by round s. The arms' rewards are independent, so the probabilities multiply. Floating
point only chooses the level, the event and s; the bound itself is computed in ball arithmetic.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb

from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.floats import Floats, to_floats
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Formula
from theorycheck.laws.base import Law
from theorycheck.numerics.decimals import decimal_below
from theorycheck.numerics.figures import as_ball
from theorycheck.probability.reward_tails import DOWN, chance_beyond
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.probe.events import BadReward, Index
from theorycheck.regret.probe.floors import NO_FLOOR, Floor
from theorycheck.regret.probe.rivals import Rival
from theorycheck.regret.probe.rounds import highest

_COUNTS = np.unique(np.geomspace(1, 1e6, 1000).round())
_MOST_STOPS = 64
_LEAST_LOG_CHANCE = -2000


@dataclass(frozen=True)
class _Plan:
    """How to starve one arm. With no event, one reward is as far down as it needs to be."""

    log_chance: float
    count: int = 1
    event: BadReward | None = None


@dataclass(frozen=True)
class Starvation:
    bandit: Bandit
    index: Index
    forced: Formula | None
    rivals: Sequence[Rival]

    def floors(self, rounds: Sequence[int], horizon: int) -> list[Floor]:
        """A floor for each number of rounds. Regret never falls, so starving may stop early."""
        first, last = len(self.bandit.arms) + 1, max(rounds)
        if last < first or not self.rivals:
            return [NO_FLOOR] * len(rounds)
        spread = np.geomspace(first, float(last), min(_MOST_STOPS, 2 * last.bit_length()))
        stops = sorted({s for s in (first, *rounds, *map(int, spread)) if first <= s <= last})
        options = [self._options(rival, stops, horizon) for rival in self.rivals]
        best = [max(choices, key=lambda c: c[0]) for choices in zip(*options, strict=True)]
        certified: dict[int, Floor] = {}

        def floor(limit: int) -> Floor:
            reachable = [i for i, stop in enumerate(stops) if stop <= limit]
            if not reachable or best[i := max(reachable, key=lambda i: best[i][0])][0] == -math.inf:
                return NO_FLOOR
            if i not in certified:
                certified[i] = self._certify(best[i][1], best[i][2], stops[i], horizon)
            return certified[i]

        return [floor(limit) for limit in rounds]

    def _options(
        self, rival: Rival, stops: list[int], horizon: int
    ) -> list[tuple[float, Rival, list[_Plan]]]:
        """For each stop, the logarithm of the bound that this rival promises, and the plans."""
        by_arm = [self._plans(arm, rival.level, stops, horizon) for arm in self.bandit.optimal]
        options = []
        for stop, *plans in zip(stops, *by_arm, strict=True):
            lost = stop - sum(plan.count for plan in plans)
            chance = float(rival.chance.log()) + sum(plan.log_chance for plan in plans)
            possible = lost > 0 and chance > _LEAST_LOG_CHANCE
            options.append((chance + math.log(lost) if possible else -math.inf, rival, plans))
        return options

    def _plans(self, arm: Law, level: Formula, stops: list[int], horizon: int) -> list[_Plan]:
        counts = _COUNTS[:, None]
        grid = {"u": counts, "t": np.array(stops, float), "n": np.array(float(horizon))}
        top = float(to_floats(level, {}))

        def running_max(node: Formula) -> Floats:
            values = np.broadcast_to(to_floats(node, grid), (len(_COUNTS), len(stops)))
            return np.maximum.accumulate(np.where(np.isnan(values), np.inf, values), axis=1)

        unforced = np.ones((len(_COUNTS), len(stops)), bool)
        if self.forced is not None:
            unforced = counts > running_max(self.forced)
        candidates = [[_Plan(-math.inf)] for _ in stops]
        for event in self.index.bad_rewards(arm, level):
            starved = unforced & (running_max(event.ceiling) < top)
            for plans, column in zip(candidates, starved.T, strict=True):
                count = int(_COUNTS[column.argmax()])
                if column.any():
                    plans.append(_Plan(count * float(event.chance.log()), count, event))
        if self.index.first_bonus is not None and self.index.estimator.within_rewards:
            bonuses = running_max(self.index.first_bonus)[0]
            for plans, bonus, free in zip(candidates, bonuses, unforced[0], strict=True):
                if free and (chance := chance_beyond(arm, DOWN, _below(arb(top - bonus)))) > 0:
                    plans.append(_Plan(float(chance.log())))
        return [max(plans, key=lambda plan: plan.log_chance) for plans in candidates]

    def _certify(self, rival: Rival, plans: list[_Plan], stop: int, horizon: int) -> Floor:
        chance, pulls, steps = rival.chance, 0, [rival.step]
        for arm, plan in zip(self.bandit.optimal, plans, strict=True):
            if (starved := self._starve(arm, plan, rival.level, stop, horizon)) is None:
                return NO_FLOOR
            count, event = starved
            chance, pulls = chance * event.chance**count, pulls + count
            steps.append(
                f"With probability at least `{text_of(decimal_below(event.chance**count))}`, the "
                f"rewards of `{arm.text}` {event.words} up to its pull {count:,}. Its index then "
                f"stays below `{text_of(rival.level)}` up to round {stop:,}, so it is not pulled."
            )
        least_gap = as_ball(min(gap for _, gap in self.bandit.suboptimal))
        floor = Floor((chance * least_gap * max(0, stop - pulls)).lower())
        steps.append(f"So the expected regret is at least `{floor.text}`.")
        return Floor(floor.value, tuple(steps), ("Arb", *self.index.trusts, *rival.trusts))

    def _starve(
        self, arm: Law, plan: _Plan, level: Formula, stop: int, horizon: int
    ) -> tuple[int, BadReward] | None:
        top, event = to_ball(level, {}), plan.event

        def peak(node: Formula, count: int) -> arb:
            values = {"u": arb(count), "n": arb(horizon)}
            return highest(node, values, len(self.bandit.arms) + 1, stop)

        if event is None and (bonus := self.index.first_bonus) is not None:
            if not (needed := top - peak(bonus, 1)).is_finite():
                return None
            event = self.index.at_most(arm, decimal_below(_below(needed)), bonus)
        # A count that only just does it in floating point may not in ball arithmetic.
        # But `first_bonus` holds for one pull only.
        counts = [plan.count, plan.count + 1 + plan.count // 1000] if plan.event else [1]
        for count in counts:
            unforced = self.forced is None or count > peak(self.forced, count)
            if event is not None and unforced and peak(event.ceiling, count) < top:
                return count, event
        return None


def _below(point: arb) -> arb:
    """The starved index must be strictly below the level, or it could win a tie."""
    return point - abs(point) / 10**5 - arb(10) ** -30
