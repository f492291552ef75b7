"""Sums of series in ball arithmetic."""

from collections.abc import Callable

from flint import arb

from theorycheck.numerics.reals import Real

NEGLIGIBLE = 1e-12
"""The share of a sum that may be bounded, and not added up."""
_MOST_TERMS = 3000


def falling_series(ratio: Callable[[int], Real]) -> arb:
    """1 + r(0) + r(0)*r(1) + ..., for ratios that fall; undefined if that takes too many terms."""
    total = term = arb(1)
    for place in range(_MOST_TERMS):
        term *= (step := ratio(place))
        if term < NEGLIGIBLE and step < 1:  # a geometric series bounds the terms that are left
            return total.union(total + term / (1 - step))
        total += term
    return arb.nan()
