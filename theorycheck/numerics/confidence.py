"""Confidence limits for a mean that assume nothing about the shape of its law.

Regret is heavy-tailed, so a normal interval is not valid for it. If non-negative X has mean at
most m, then for a fixed stake s in [0, 1] the product of 1 - s + s*X/m over independent runs has
mean at most 1, and so has its average over stakes. By Ville's inequality that average ever reaches
1/alpha, as runs are added, with probability at most alpha.
"""

import math

import numpy as np
from scipy.special import bdtrc

from theorycheck.formulas.floats import Floats

_SMALL_STAKES = 2.0 ** -np.arange(1, 9)
_STAKES = np.array([*_SMALL_STAKES, *(1 - _SMALL_STAKES[1:5]), 1.0])[:, None]
_BISECTIONS = 45


def lower_limit(samples: Floats, alpha: float) -> float:
    """Above the mean of a non-negative variable with probability at most alpha."""
    values, counts = np.unique(samples, return_counts=True)
    needed = math.log(len(_STAKES) / alpha)
    rejected, kept = 0.0, float(samples.mean())
    for _ in range(_BISECTIONS * (kept > 0)):
        mean = (rejected + kept) / 2
        with np.errstate(divide="ignore"):
            wealth = np.log(1 - _STAKES + _STAKES * (values / mean)) @ counts
        is_rich = np.logaddexp.reduce(wealth) >= needed
        rejected, kept = (mean, kept) if is_rich else (rejected, mean)
    return rejected


def quantile_limit(samples: Floats, chance: float, alpha: float) -> float:
    """If a non-negative variable passes x with at most this chance, then this is above x with
    probability at most alpha.
    """
    is_too_many = bdtrc(np.arange(len(samples)), len(samples), chance) <= alpha
    return float(np.sort(samples)[-1 - is_too_many.argmax()]) if is_too_many.any() else 0.0


def upper_limit(samples: Floats, alpha: float, most: float) -> float:
    """Below the mean of a variable that never exceeds `most` with probability at most alpha."""
    return most - lower_limit(np.maximum(most - samples, 0), alpha)
