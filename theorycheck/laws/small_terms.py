"""Exact sums of standard normal or gamma terms that are each conditioned to stay under a cut.

Draw the unconditioned sum, decide whether any of its terms passed the cut, and draw again if so.
The decision costs O(1). With probability h*P(the first term passes | the sum), let the first term
pass; count the N terms that pass in all, by the same method on the others; and keep the outcome
with probability 1/N, else say that none passed. An outcome with N large terms can be proposed
through any of them, so it is kept with exactly its own probability (as in Karp and Luby's method
for unions).
"""

import math

from theorycheck.formulas.native import Record, helper
from theorycheck.laws.summands import NORMAL
from theorycheck.laws.variates import beta, gamma, normal, uniform

_UNCONDITIONED = 0.0
"""As a count of terms: no sum is given."""


@helper
def _log_density(kind: float, shape: float, count: float, total: float, x: float) -> float:
    """Of one term, given the total of `count` terms."""
    if kind == NORMAL:
        mean, variance = (total / count, 1 - 1 / count) if count else (0.0, 1.0)
        return -((x - mean) * (x - mean) / variance + math.log(2 * math.pi * variance)) / 2
    power = (shape - 1) * math.log(x) - math.lgamma(shape)
    if not count:
        return power - x
    if x >= total:
        return -math.inf
    rest = (count - 1) * shape
    if rest < 1000:
        ratio = math.lgamma(rest + shape) - math.lgamma(rest)
    else:  # Stirling's series, since the difference would lose its digits
        ratio = (rest - 0.5) * math.log1p(shape / rest) + shape * (math.log(rest + shape) - 1)
        ratio -= shape / (12 * rest * (rest + shape))
    return power + (rest - 1) * math.log1p(-x / total) + ratio - shape * math.log(total)


@helper
def _envelope(
    kind: float, shape: float, count: float, total: float, cut: float
) -> tuple[float, float, float]:
    """An exponential curve above the density beyond the cut: the logarithm of its height there,
    its rate of decay, and its mass, which is infinite if there is no such curve.
    """
    if kind == NORMAL:
        decay = (cut - abs(total) / count) / (1 - 1 / count) if count else cut
    elif count and (count - 1) * shape < 1:
        decay = 0.0
    else:
        decay = ((count - 1) * shape - 1) / (total - cut) if count else 1.0
        decay -= (shape - 1) / cut if shape > 1 else 0.0
    if not (cut > 0 and 0 < decay < math.inf):
        return 0.0, 0.0, math.inf
    height = _log_density(kind, shape, count, abs(total), cut)
    return height, decay, (2 if kind == NORMAL else 1) * math.exp(height) / decay


@helper
def _thinned(
    rng: Record, kind: float, shape: float, count: float, total: float, cut: float
) -> float:
    """A point under the envelope if it is under the density too, and else NaN."""
    height, decay, _ = _envelope(kind, shape, count, total, cut)
    excess = -math.log1p(-uniform(rng))
    x = cut + excess / decay
    if kind == NORMAL and uniform(rng) < 0.5:
        x = -x
    share = math.exp(_log_density(kind, shape, count, total, x) - height + excess)
    return x if uniform(rng) < share else math.nan


@helper
def _count_one_by_one(
    rng: Record, kind: float, shape: float, count: float, total: float, cut: float
) -> int:
    large = 0
    while count > 1:
        if kind == NORMAL:
            x = total / count + math.sqrt(1 - 1 / count) * normal(rng)
        else:
            x = total * beta(rng, shape, (count - 1) * shape)
        large, count, total = large + (abs(x) > cut), count - 1, total - x
    return large + (abs(total) > cut)


@helper
def _count_large(
    rng: Record, kind: float, shape: float, count: float, total: float, cut: float
) -> int:
    proposals = large = 0
    while kind == NORMAL or total > cut:
        chance = count * _envelope(kind, shape, count, total, cut)[2]
        if not chance <= 1:
            large = _count_one_by_one(rng, kind, shape, count, total, cut)
            break
        x = _thinned(rng, kind, shape, count, total, cut) if uniform(rng) < chance else math.nan
        if x != x:
            break
        proposals, count, total = proposals + 1, count - 1, total - x
    for _ in range(proposals):
        large = large + 1 if uniform(rng) * (large + 1) < 1 else 0
    return large


@helper
def small_sum(rng: Record, kind: float, shape: float, count: float, cut: float) -> float:
    """Quick while count*suspicion is well below 1."""
    while True:
        total = math.sqrt(count) * normal(rng) if kind == NORMAL else gamma(rng, count * shape)
        if not _count_large(rng, kind, shape, count, total, cut):
            return total


@helper
def suspicion(kind: float, shape: float, cut: float) -> float:
    """At least the chance that a term passes the cut. A term has its true law if it is drawn by
    `suspect` with this probability, and otherwise as a small one.
    """
    return _envelope(kind, shape, _UNCONDITIONED, 0.0, cut)[2]


@helper
def suspect(rng: Record, kind: float, shape: float, cut: float) -> float:
    x = _thinned(rng, kind, shape, _UNCONDITIONED, 0.0, cut)
    return x if x == x else small_sum(rng, kind, shape, 1.0, cut)
