"""The median of the means of q consecutive blocks of floor(u/q) rewards; the rest go unused.

Running sums are stored, so a block's sum is a difference of two. The blocks change once in q
pulls and cost O(q) to rebuild, which is O(1) a pull. Each running sum is kept in two parts, so
that one huge reward does not round away the blocks after it.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from theorycheck.estimators.base import ARM, Estimator, add_exactly
from theorycheck.formulas.floats import Floats
from theorycheck.formulas.native import Pointer, Record, floats_at, helper, native, struct
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula

MOST_BLOCKS = 2048
"""32 log t reaches this only at t = 6e27."""

# The store holds four rows of MOST_BLOCKS (block means, block variances and two of scratch),
# then the running sums after 0, 1, 2, ... rewards.
BLOCKED = struct(ARM, floats="median", integers="blocks block_size")
HEADER_FLOATS = 4 * MOST_BLOCKS + 4


@helper
def row(arm: Record, number: int) -> Pointer:
    return floats_at(arm.store + 8 * MOST_BLOCKS * number)


@helper
def median(values: Pointer, spare: Pointer, count: int) -> float:
    """Quickselect, which overwrites both arrays. Its inner loop has no branch to mispredict."""
    rank, even, next_above = (count - 1) >> 1, count & 1 == 0, math.inf
    while True:
        first, middle, last = values[0], values[count >> 1], values[count - 1]
        pivot: float = max(min(first, middle), min(max(first, middle), last))
        below = above = 0
        for place in range(count):
            value = values[place]
            values[below] = spare[above] = value
            below, above = below + (value < pivot), above + (value > pivot)
        if rank < below:
            count, next_above = below, pivot
        elif rank >= count - above:
            values, spare, rank, count = spare, values, rank - (count - above), above
        elif even and rank + 1 == count - above:
            for place in range(above):
                next_above = min(next_above, spare[place])
            return (pivot + next_above) / 2
        else:
            return pivot


@helper
def block_mean(sums: Pointer, start: int, end: int, size: int) -> float:
    mean: float = ((sums[end] - sums[start]) + (sums[end + 1] - sums[start + 1])) / size
    return mean


@helper
def settled(arm: Record) -> bool:
    """Whether the range of the setting gives one number of blocks."""
    blocks = arm.setting_low if arm.setting_low < arm.pulls else arm.pulls
    defined = arm.setting_low <= arm.setting_high and 1 <= blocks <= MOST_BLOCKS
    return bool(defined and (arm.setting_low == arm.setting_high or blocks == arm.pulls))


@helper
def rebuild(arm: Record, spacing: int) -> bool:
    """Bring the block means and their median up to date, and say whether they were not."""
    pulls = int(arm.pulls)
    blocks = int(arm.setting_low) if arm.setting_low < pulls else pulls
    size = pulls // blocks
    arm.lapses_at = (size + 1) * blocks if blocks == arm.setting_high else pulls + 1
    if blocks == arm.blocks and size == arm.block_size:
        return False
    arm.blocks, arm.block_size = blocks, size
    means, scratch, sums = row(arm, 0), row(arm, 2), row(arm, 4)
    for block in range(blocks):
        start = spacing * size * block
        means[block] = scratch[block] = block_mean(sums, start, start + spacing * size, size)
    arm.median = median(scratch, row(arm, 3), blocks)
    return True


@native(BLOCKED, Pointer, int)
def _absorb(arm: Record, rewards: Pointer, count: int) -> float:
    sums, total, error, end = row(arm, 4), arm.total, arm.total_error, arm.used
    sums[0] = sums[1] = 0.0
    for place in range(count):
        total, error = add_exactly(total, error, rewards[place])
        end += 2
        sums[end], sums[end + 1] = total, error
    arm.total, arm.total_error, arm.used = total, error, end
    arm.pulls += count
    return count


@native(BLOCKED)
def _enclose(arm: Record) -> float:
    if settled(arm):
        rebuild(arm, 2)
        arm.first_low = arm.first_high = arm.median
    else:
        arm.first_low = math.nan
    return 0.0


@dataclass(frozen=True)
class MedianOfMeans(Estimator):
    """With fewer rewards than `blocks`, each reward is a block."""

    blocks: Formula

    statistics = ("mean",)
    record = BLOCKED
    absorb = _absorb
    enclose = _enclose
    cannot_leap = "moves its blocks as rewards arrive, so it needs each reward"
    header_floats = HEADER_FLOATS
    floats_per_reward = 2

    @property
    def settings(self) -> tuple[Formula, ...]:
        return (self.blocks,)

    @property
    def locations(self) -> tuple[str, ...]:
        return ("mean",)

    @property
    def on_equal_rewards(self) -> Mapping[str, Formula]:
        return {"mean": formula("x")}

    def on_counts(
        self, values: Floats, counts: Floats, settings: list[Floats]
    ) -> Mapping[str, Floats] | None:
        pulls, up_to = counts.sum(axis=1, keepdims=True), counts.cumsum(axis=1)
        if (settings[0] < pulls[:, 0]).any():
            return None
        lower, upper = (values[(up_to < rank).sum(axis=1)] for rank in (pulls / 2, (pulls + 1) / 2))
        return {"mean": np.asarray((lower + upper) / 2)}
