"""Levels that a worse arm's estimate stays at or above for ever, with a proved probability."""

from dataclasses import dataclass
from itertools import product

from flint import arb

from theorycheck.estimators.base import Estimator
from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.estimators.sample_variance import SampleVariance
from theorycheck.estimators.truncated_mean import TruncatedMean
from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Formula
from theorycheck.laws.base import Law
from theorycheck.numerics.decimals import decimal_below
from theorycheck.numerics.figures import as_ball, as_formula
from theorycheck.probability.reward_tails import UP, chance_beyond

_DUBINS_SAVAGE = "the Dubins–Savage inequality"
_SDS_BELOW_THE_MEAN = (1 / 64, 1 / 8, 1 / 2, 1, 3)
_SDS_OF_A_GOOD_START = (-1 / 1024, 1 / 2, 1, 2)
_GOOD_STARTS = (1, 2, 4, 8)


@dataclass(frozen=True)
class Rival:
    law: Law
    level: Formula
    chance: arb
    step: str
    trusts: tuple[str, ...] = ()


def rivals(law: Law, estimator: Estimator) -> list[Rival]:
    found, least = [], law.tails.left.end
    if least.is_finite and (estimator.within_rewards or isinstance(estimator, TruncatedMean)):
        # Truncation puts 0 in place of some rewards.
        level = as_formula(least if estimator.within_rewards else min(least, 0 * least))
        step = f"The estimate of `{law.text}` is never below `{text_of(level)}`."
        found.append(Rival(law, level, arb(1), step))
    averages = isinstance(estimator, SampleMean | SampleVariance)
    if averages and law.variance.is_finite and law.variance.is_positive:
        mean, sd = as_ball(law.mean), as_ball(law.variance).sqrt()
        levels = [decimal_below(mean - sds * sd) for sds in _SDS_BELOW_THE_MEAN]
        if least.is_finite:
            levels.append(decimal_below((mean + 31 * as_ball(least)) / 32))
        useful = (x for x in levels if least.is_infinite or to_ball(x, {}) > as_ball(least))
        found += [_after_a_good_start(law, level, mean, sd) for level in useful]
    return [rival for rival in found if rival.chance > 0]


def _after_a_good_start(law: Law, level: Formula, mean: arb, sd: arb) -> Rival:
    """The first rewards build a lead a over the level, and the later ones drift up by d each.

    By Dubins and Savage, they ever lose that lead with probability at most 1/(1 + a*d/sd^2).
    """
    floor = to_ball(level, {})

    def chance(count: int, good: Formula) -> arb:
        reward = to_ball(good, {})
        odds = count * (reward - floor) * (mean - floor) / sd**2
        if not (reward > floor and odds > 0):
            return arb(0)
        return (chance_beyond(law, UP, reward) ** count * odds / (1 + odds)).lower()

    rewards = [decimal_below(mean + sds * sd - sd / 4096) for sds in _SDS_OF_A_GOOD_START]
    count, good = max(product(_GOOD_STARTS, rewards), key=lambda start: float(chance(*start)))
    step = (
        f"With probability at least `{text_of(decimal_below(chance(count, good)))}`, the first "
        f"{count} of the rewards of `{law.text}` are at least `{text_of(good)}`, and its mean "
        f"never falls below `{text_of(level)}`."
    )
    return Rival(law, level, chance(count, good), step, (_DUBINS_SAVAGE,))
