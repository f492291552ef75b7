"""Leaps for a truncated mean, while rewards may still pass the level."""

import math

from theorycheck.engines.leaps.corridor import (
    absorb_atoms,
    count_in,
    law_at,
    length_between,
    whole_rounds,
)
from theorycheck.engines.loop import GAME
from theorycheck.estimators.base import add_exactly, arm_at
from theorycheck.estimators.heaps import SPACING
from theorycheck.formulas.native import Pointer, Record, call, floats_at, helper, native
from theorycheck.laws.small_terms import small_sum, suspect, suspicion
from theorycheck.laws.summands import NORMAL
from theorycheck.laws.variates import rng_at, uniform

COMMONEST_SUSPECT = 0.005
"""Where more of the rewards than this must be drawn singly, stepping is as fast."""
_STEPS_MEANWHILE = 4096.0
_STEPS_PER_DRAW = 10.0


@helper
def _crowded(arm: Record, entries: int) -> bool:
    """The store grows only when the buffer of rewards is refilled, so stepping makes room."""
    return bool(arm.used + SPACING * (entries + arm.buffered) > arm.room)


@helper
def _walk_of_atoms(arm: Record, law: Record, rarity: float) -> tuple[float, float, float, float]:
    """Of a finite law's rewards as they count; NaN if the level may pass an atom meanwhile."""
    table, left = floats_at(law.atom_table), 1.0
    mean = square = least = greatest = 0.0
    for atom in range(law.atoms):
        value, mass = table[3 * atom + 1], left * table[3 * atom + 2]
        left -= mass
        if abs(value) <= arm.setting_low:
            mean, square = mean + mass * value, square + mass * value * value
            least, greatest = min(least, value), max(greatest, value)
        elif abs(value) <= arm.setting_high:
            return math.nan, math.nan, math.nan, rarity
    return mean, abs(square - mean * mean) + 1e-12 * square, (greatest - least) / 3, rarity


@native(GAME, int, float)
def leap_atoms(game: Record, address: int, end: float) -> float:
    arm = arm_at(address)
    law = law_at(arm.law)
    walk, shortest = _walk_of_atoms(arm, law, game.rarity), _STEPS_PER_DRAW * law.common_atoms
    while arm.pulls < end and not arm.escaped:
        if walk[0] != walk[0] or _crowded(arm, law.atoms):
            return whole_rounds(_STEPS_MEANWHILE, end - arm.pulls)
        safe = length_between(arm.floor, arm.ceiling, arm.total + arm.total_error, arm.pulls, walk)
        length = whole_rounds(safe, end - arm.pulls)
        if length < shortest:
            return whole_rounds(2 * shortest, end - arm.pulls)
        absorb_atoms(game, address, law, length)
        count_in(arm, length)
    return 0.0


@helper
def cut_for(
    level: float, shift: float, kind: float, scale: float, terms: tuple[float, float]
) -> float:
    """While every term is under its cut, the reward is within the level. `terms` counts those
    that reach upwards and those that reach downwards, which share the room on their side.
    """
    up, down = (level - shift) / terms[0], (level + shift) / terms[1]
    if not level > abs(shift):
        return 0.0
    return ((up if up < down else down) if kind == NORMAL else up if scale > 0 else down) / abs(
        scale
    )


@helper
def _term(arm: Record, law: Record, table: Pointer, row: int) -> tuple[float, float, float, float]:
    kind, scale, shape = table[3 * row], table[3 * row + 1], table[3 * row + 2]
    cut = cut_for(arm.counted_up_to, table[1], kind, scale, (law.upward, law.downward))
    return kind, scale, shape, cut


@helper
def _absorb_suspect(game: Record, address: int, law: Record, chance: float) -> None:
    """Draw one reward, given that at least one of its terms is a suspect."""
    arm, rng, table = arm_at(address), rng_at(game.rng), floats_at(law.table)
    reward, found = table[1], False
    for row in range(1, law.rows):
        kind, scale, shape, cut = _term(arm, law, table, row)
        own = suspicion(kind, shape, cut)
        if uniform(rng) < own if found else row == law.rows - 1 or uniform(rng) * chance < own:
            reward, found = reward + scale * suspect(rng, kind, shape, cut), True
        else:
            reward += scale * small_sum(rng, kind, shape, 1.0, cut)
            chance = (chance - own) / (1 - own)
    call(game.copies, (address, reward, 1.0))
    count_in(arm, 1.0)


@native(GAME, int, float)
def leap_terms(game: Record, address: int, end: float) -> float:
    """Leap over the rewards whose terms are all small, and take each of the others singly."""
    arm, rng = arm_at(address), rng_at(game.rng)
    law = law_at(arm.law)
    table, chance = floats_at(law.table), 0.0
    for row in range(1, law.rows):
        kind, _, shape, cut = _term(arm, law, table, row)
        chance += (1 - chance) * min(1.0, suspicion(kind, shape, cut))
    # Conditioning a leap on an event of probability above 1/e costs at most 1 in rarity.
    walk = law.mean, law.variance, law.tail_scale, game.rarity + 1
    shortest = 2 * _STEPS_PER_DRAW * (law.rows - 1)
    while arm.pulls < end and not arm.escaped:
        if chance > COMMONEST_SUSPECT or _crowded(arm, 1):
            return whole_rounds(_STEPS_MEANWHILE, end - arm.pulls)
        safe = length_between(arm.floor, arm.ceiling, arm.total + arm.total_error, arm.pulls, walk)
        planned = whole_rounds(min(safe, 0.25 / chance), end - arm.pulls)
        if planned < shortest:
            return whole_rounds(2 * shortest, end - arm.pulls)
        length = whole_rounds(math.log1p(-uniform(rng)) / math.log1p(-chance), planned)
        gain = table[1] * length
        for row in range(1, law.rows if length else 1):
            kind, scale, shape, cut = _term(arm, law, table, row)
            gain += scale * small_sum(rng, kind, shape, length, cut)
        arm.total, arm.total_error = add_exactly(arm.total, arm.total_error, gain)
        count_in(arm, length)
        if length < planned:
            _absorb_suspect(game, address, law, chance)
    return 0.0
