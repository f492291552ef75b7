"""Frozen `scipy.stats` laws: as one of our own families where there is one, else as they are."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import sympy

from theorycheck.core.errors import InputError, shorten
from theorycheck.laws.base import Law, moment_of_sum
from theorycheck.laws.families import FAMILIES
from theorycheck.laws.scipy_moments import MOST_MOMENTS, checked, moment_counts
from theorycheck.laws.tails import Decay, Tail, Tails

# Each of SciPy's names in our own text, given its shape parameters, location and scale.
_TRANSLATIONS = {
    **{family.scipy_name: family.from_scipy for family in FAMILIES.values()},
    "bernoulli": "bernoulli({p}) + {loc}",
}
_MOST_ATOMS = 1_000
_ROUNDING = 1e-7


class ScipyLaw(Law):
    """Known only through SciPy's floats, so an unbounded tail is taken at its worst: heavy, and
    with no moment beyond the fourth. SciPy's formulas for moments run on where the moments do not
    exist, so the fall of the density decides which of the first four do.
    """

    def __init__(self, text: str, frozen: Any) -> None:
        self.text = text
        self.frozen = frozen
        self._known: list[float] = []

    @cached_property
    def tails(self) -> Tails:
        ends = dict(zip((-1, 1), map(sympy.Float, self.frozen.support()), strict=True))
        limits = {side: moment_counts(self.frozen, side) for side in ends if ends[side].is_infinite}
        possible = min((most for _, most in limits.values()), default=0)
        # Where SciPy itself calls a moment infinite, it has a formula that says so.
        stated = next((k for k in range(possible) if math.isinf(self._stats(k + 1)[k])), None)

        def tail(side: int) -> Tail:
            if side not in limits:
                return Tail(ends[side])
            least, most = (n if stated is None else min(n, stated) for n in limits[side])
            if least != most:
                raise self._unknown(f"whether its moment of order {least + 1} is finite")
            # All that is known is that the order exceeds the last finite moment's.
            return Tail(ends[side], Decay.HEAVY, least + sympy.Rational(1, 10**9))

        return Tails(tail(-1), tail(1))

    def finite_moment(self, order: int, centre: sympy.Expr) -> sympy.Expr:
        if order > MOST_MOMENTS:
            return sympy.Float(self.frozen.expect(lambda x: (x - float(centre)) ** order))
        stated = checked(self.frozen, self._stats(order))
        mean, variance, skewness, excess = stated + [0.0] * (MOST_MOMENTS - order)
        is_possible = variance >= 0 and (order < 4 or excess + 2 >= skewness**2 - _ROUNDING)
        if not (is_possible and math.isfinite(mean + variance + skewness + excess)):
            raise self._unknown(f"its moment of order {order}")
        central = [1.0, 0.0, variance, skewness * variance**1.5, (excess + 3) * variance**2]
        offset = sympy.Float(mean) - centre
        return moment_of_sum(central[: order + 1], [offset**k for k in range(order + 1)])

    def _stats(self, count: int) -> list[float]:
        """The first so many of the mean, variance, skewness and excess kurtosis."""
        with np.errstate(all="ignore"):
            for name in "mvsk"[len(self._known) : count]:
                self._known.append(float(self.frozen.stats(name)))
        return self._known[:count]

    def _unknown(self, what: str) -> InputError:
        return InputError(
            f"{shorten(self.text)}: SciPy cannot tell {what}", "give samples of the law instead"
        )


def is_frozen_law(source: object) -> bool:
    return all(hasattr(source, name) for name in ("dist", "args", "kwds", "stats"))


def scipy_law(frozen: Any, read_text: Callable[[str], Law]) -> Law:
    name = frozen.dist.name
    names = [*(frozen.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    given = dict(zip(names, frozen.args, strict=False)) | frozen.kwds
    text = f"scipy.stats.{name}({', '.join(f'{key}={value}' for key, value in given.items())})"
    low, high = frozen.support()
    if getattr(low, "ndim", 0) or math.isnan(low):
        raise InputError(f"{text} is not one valid law", "give each parameter one allowed value")
    if name in _TRANSLATIONS:
        arguments = {key: float(value) for key, value in given.items()}
        return read_text(_TRANSLATIONS[name].format_map({"loc": 0, "scale": 1} | arguments))
    if hasattr(frozen.dist, "pmf") and high - low < _MOST_ATOMS:
        offsets = getattr(frozen.dist, "xk", None)
        steps = range(int(high - low) + 1) if offsets is None else offsets - offsets[0]
        values = [float(low + step) for step in steps]
        return read_text(f"discrete({values}, {frozen.pmf(values).tolist()})")
    return ScipyLaw(text, frozen)
