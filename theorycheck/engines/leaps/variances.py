"""Leaps for an index that reads the variance too, on finite and normal laws.

The variance is the average of (reward - mu)^2, which is a second walk, less (mean - mu)^2, which
a narrow corridor for the mean keeps small.
"""

import math

from theorycheck.engines.leaps.corridor import (
    absorb_atoms,
    count_in,
    law_at,
    length_between,
    whole_rounds,
)
from theorycheck.engines.loop import GAME
from theorycheck.estimators.sample_variance import variance_arm_at, variance_of
from theorycheck.formulas.native import Record, call, native
from theorycheck.laws.variates import gamma, normal, rng_at


@native(GAME, int, float)
def leap_variances(game: Record, address: int, end: float) -> float:
    arm, rng = variance_arm_at(address), rng_at(game.rng)
    law = law_at(arm.law)
    rewards = law.mean, law.variance, law.tail_scale, game.rarity
    squares = law.variance, law.square_variance, law.square_scale, game.rarity
    while arm.pulls < end and not arm.escaped:
        total, left = arm.total + arm.total_error, end - arm.pulls
        mean, variance = total / arm.pulls, variance_of(arm.offsets, arm.squares, arm.pulls)
        off = abs(mean - law.mean)
        spare = variance - arm.second_low if arm.second_low > 0 else math.inf
        radius = math.sqrt(off * off + spare / 2) - off
        low, high = max(arm.floor, mean - radius), min(arm.ceiling, mean + radius)
        nearest = max(0.0, low - law.mean, law.mean - high)
        square = variance + off * off
        least, most = square - spare / 2, arm.second_high + nearest * nearest
        length = min(
            length_between(low, high, total, arm.pulls, rewards),
            length_between(least, most, square * arm.pulls, arm.pulls, squares),
        )
        length = whole_rounds(length, left)
        if length < law.shortest:
            return whole_rounds(2 * law.shortest, left)
        if law.is_normal:
            # Two values with the average and the scatter of so many normal rewards.
            centre = law.mean + math.sqrt(law.variance / length) * normal(rng)
            scatter = math.sqrt(law.variance * 2 * gamma(rng, (length - 1) / 2) / length)
            call(game.copies, (address, centre - scatter, length / 2))
            call(game.copies, (address, centre + scatter, length / 2))
        else:
            absorb_atoms(game, address, law, length)
        count_in(arm, length)
        if (
            not arm.second_low
            <= variance_of(arm.offsets, arm.squares, arm.pulls)
            <= arm.second_high
        ):
            arm.escaped = 1
    return 0.0
