"""A draw from the posterior of a Bernoulli mean, under a uniform prior."""

from dataclasses import dataclass

from theorycheck.estimators.base import ARM, Estimator
from theorycheck.formulas.native import Pointer, Record, native
from theorycheck.laws.variates import beta, rng_at, uniform


@native(ARM, Pointer, int)
def _absorb(arm: Record, rewards: Pointer, count: int) -> float:
    for place in range(count):
        reward = rewards[place]
        arm.total += reward if reward == 0 or reward == 1 else uniform(rng_at(arm.rng)) < reward
    arm.pulls += count
    return count


@native(ARM)
def _enclose(arm: Record) -> float:
    draw = beta(rng_at(arm.rng), 1 + arm.total, 1 + arm.pulls - arm.total)
    arm.first_low = arm.first_high = draw
    return 0.0


@dataclass(frozen=True)
class BetaPosterior(Estimator):
    """`draw` comes from the posterior; a reward x is a success with probability x"""

    statistics = ("draw",)
    absorb = _absorb
    enclose = _enclose
    cannot_leap = "draws at random in every round"
    single_rounds = True
