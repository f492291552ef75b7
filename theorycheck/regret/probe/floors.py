"""What the probe finds."""

import math
from dataclasses import dataclass

from flint import arb

from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Formula
from theorycheck.numerics.decimals import decimal_below


@dataclass(frozen=True)
class Floor:
    """At most the expected regret at one horizon."""

    value: arb
    steps: tuple[str, ...] = ()
    trusts: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return text_of(decimal_below(self.value))


@dataclass(frozen=True)
class Growth:
    """At most the expected regret at every large enough horizon n."""

    formula: Formula
    power: arb
    """The limit of log(formula)/log(n), which is proved."""
    steps: tuple[str, ...]
    trusts: tuple[str, ...]

    @property
    def words(self) -> str:
        if not self.power > 0:
            return f"is at least `{text_of(self.formula)}` for large `n`"
        power = math.floor(1e4 * float(self.power)) / 1e4
        rate = "n" if power == 1 else f"n^{power:g}"
        return f"grows at least like `{rate}`, up to slower factors"


NO_FLOOR = Floor(arb(0))
