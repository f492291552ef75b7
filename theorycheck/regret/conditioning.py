"""Simulation given a bad start, for where the probe has no exact bound.

Regret is never negative, so its mean is at least the chance of an event times its mean given that
event. The chance is bounded in ball arithmetic, and the mean by a confidence limit. Pilot runs
choose the event and fresh runs judge it, so the choice does not spoil the error rate.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import sympy
from flint import arb

from theorycheck.engines.design import Opening
from theorycheck.engines.simulation import plan
from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.floats import Floats
from theorycheck.formulas.printing import text_of
from theorycheck.laws.combined import shifted
from theorycheck.laws.sampling import sampler_of
from theorycheck.numerics.decimals import decimal_above
from theorycheck.policies.base import Policy
from theorycheck.probability.reward_tails import DOWN, chance_beyond
from theorycheck.regret.bandit import Bandit

LONGEST_HORIZON = 10**6
"""These runs are stepped."""
_QUANTILES = (1e-4, 1e-3, 1e-2, 0.1, 0.4)
_LONGEST_OPENING = 200
# Plain runs see likelier events for themselves.
_LIKELIEST = 0.05
# Multiples of the least chance at which starving the best arm for good would break the bound.
_HEADROOMS = (3, 20)
_PILOT_RUNS, _FRESH_RUNS = 3, 40


@dataclass(frozen=True)
class BadStart:
    openings: tuple[Opening, ...]
    chance: float
    """At most its probability."""
    words: str


@dataclass(frozen=True)
class Conditioned:
    start: BadStart
    horizon: int
    regret: Floats
    """Of each fresh run, at the horizon."""


def condition(
    bandit: Bandit, policy: Policy, horizon: int, bound: float, seed_for: Callable[[str], int]
) -> Conditioned | None:
    """None if no rare start could add enough regret to pass the bound."""

    def regret(start: BadStart, runs: int, purpose: str) -> Floats:
        settings = bandit.arms, policy, horizon, runs, seed_for(purpose)
        return plan(*settings, rounds=[], openings=start.openings).play().regret[:, -1]

    least = bound / (bandit.largest_gap * horizon)
    chances = [room * least for room in _HEADROOMS if 0 < room * least <= _LIKELIEST]
    found = (_bad_start(bandit, quantile, chance) for chance in chances for quantile in _QUANTILES)
    if not (starts := list(dict.fromkeys(filter(None, found)))):
        return None
    worst = max(starts, key=lambda start: start.chance * regret(start, _PILOT_RUNS, "pilot").mean())
    return Conditioned(worst, horizon, regret(worst, _FRESH_RUNS, "fresh"))


def _bad_start(bandit: Bandit, quantile: float, chance: float) -> BadStart | None:
    """The longest run of rewards below this quantile, of each best arm, that has this chance."""
    best = [place for place, gap in enumerate(bandit.gaps) if gap == 0]
    openings, words, joint = [], [], arb(1)
    for place in best:
        arm = bandit.arms[place]
        draws = sampler_of(shifted(arm, sympy.S.Zero))(
            np.random.default_rng(0), round(20 / quantile)
        )
        level = float(np.quantile(draws, quantile, method="lower"))
        # A little above, so that an atom is on the same side as a float and as an exact number.
        ceiling = decimal_above(arb(level + 1e-9 * abs(level) + 1e-30))
        each = chance_beyond(arm, DOWN, to_ball(ceiling, {}))
        if not 0 < each < 1:
            return None
        count = min(_LONGEST_OPENING, int(math.log(chance) / float(each.log()) / len(best)))
        if count < 1:
            return None
        openings.append(Opening(place, count, float(to_ball(ceiling, {}))))
        words.append(
            f"the rewards of `{arm.text}` are at most `{text_of(ceiling)}` up to its pull {count}"
        )
        joint *= each**count
    return BadStart(tuple(openings), math.nextafter(float(joint.lower()), 0), " and ".join(words))
