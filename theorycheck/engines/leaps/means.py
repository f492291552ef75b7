"""Leaps for an index that reads the average alone."""

import math

from theorycheck.engines.leaps.corridor import (
    count_in,
    law_at,
    length_between,
    safe_length,
    whole_rounds,
)
from theorycheck.engines.loop import GAME
from theorycheck.estimators.base import add_exactly, arm_at
from theorycheck.formulas.native import Record, floats_at, helper, native
from theorycheck.laws.sums import draw_sum
from theorycheck.laws.variates import inverse_gaussian, normal, rng_at, uniform


@helper
def _until_touching(
    rng: Record, law: Record, distance: float, floor: float, most: float
) -> tuple[float, float]:
    """Normal rewards are a Brownian motion seen at whole times. Follow it for `most` rounds, or
    to the first whole time after it touches the floor, and return the rounds and their sum.
    """
    variance = law.variance * most
    gain = law.mean * most + math.sqrt(variance) * normal(rng)
    final = distance + gain - floor * most
    if final > 0 and uniform(rng) >= math.exp(-2 * distance * final / variance):
        return most, gain
    # When a Brownian bridge first touches 0, by a change of time.
    odds = inverse_gaussian(rng, distance / abs(final), distance * distance / variance)
    touched = most * odds / (1 + odds) if odds < math.inf else most
    rounds = float(int(touched) + 1) if touched < most else most
    rest = rounds - touched if rounds > touched else 0.0
    after = law.mean * rest + math.sqrt(law.variance * rest) * normal(rng)
    return rounds, floor * touched - distance + after


@native(GAME, int, float)
def leap_means(game: Record, address: int, end: float) -> float:
    arm, rng = arm_at(address), rng_at(game.rng)
    law = law_at(arm.law)
    walk = law.mean, law.variance, law.tail_scale, game.rarity
    while arm.pulls < end and not arm.escaped:
        total, left = arm.total + arm.total_error, end - arm.pulls
        above, below = total - arm.floor * arm.pulls, arm.ceiling * arm.pulls - total
        follows_floor = law.is_normal and above > 0
        if follows_floor:
            length = safe_length(below, law.mean - arm.ceiling, law.variance, 0.0, game.rarity)
        else:
            length = length_between(arm.floor, arm.ceiling, total, arm.pulls, walk)
        length = planned = whole_rounds(length, left)
        if length < law.shortest:
            return whole_rounds(2 * law.shortest, left)
        if follows_floor:
            length, gain = _until_touching(rng, law, above, arm.floor, planned)
            arm.escaped = length < planned
        else:
            gain = draw_sum(rng, floats_at(law.table), law.rows, length)
        arm.total, arm.total_error = add_exactly(arm.total, arm.total_error, gain)
        count_in(arm, length)
    return 0.0
