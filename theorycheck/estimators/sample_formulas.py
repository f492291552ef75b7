"""Formulas in the statistics of one sample, evaluated exactly or in ball arithmetic.

In the first argument of a statistic, `Y` is a draw. `mean(f)` averages f over the sample, or over
the block if it stands in a `block_median`. `block_median(g, blocks)` is the median of g over the
blocks, and `median_of_means(f, blocks)` is short for `block_median(mean(f), blocks)`.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from flint import fmpq

from theorycheck.core.errors import InputError, shorten
from theorycheck.estimators.median_of_means import block_count, exact_median, in_blocks
from theorycheck.formulas.calls import bind
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import checked
from theorycheck.formulas.tree import Call, Formula, children, map_children, number
from theorycheck.numerics.reals import Real, Values, value_of

DRAW = "Y"
_STATISTICS = {
    "mean": ("f",),
    "median_of_means": ("f", "blocks"),
    "block_median": ("g", "blocks"),
}


@dataclass
class SampleFormulas:
    draws: Sequence[fmpq]
    values: Values
    _known: dict[tuple[int, range], Real] = field(default_factory=dict)

    def value(self, node: Formula, block: range | None = None, draw: Real = None) -> Real:
        within = block or range(len(self.draws))
        values = self.values if draw is None else {**self.values, DRAW: draw}
        return value_of(node, values, lambda call: self._statistic(call, within))

    def _statistic(self, call: Call, block: range) -> Real:
        key = id(call), block if call.name == "mean" else range(0)
        if key not in self._known:
            inner, *blocks = bind(call, _STATISTICS[call.name]).values()
            if call.name == "mean":
                self._known[key] = self._mean(inner, block)
            else:
                count = block_count(self.value(blocks[0]), len(self.draws))
                of_block = self._mean if call.name == "median_of_means" else self.value
                (places,) = in_blocks(np.arange(len(self.draws))[None], count).tolist()
                figures = [of_block(inner, range(own[0], own[-1] + 1)) for own in places]
                self._known[key] = exact_median(figures)
        return self._known[key]

    def _mean(self, node: Formula, block: range) -> Real:
        return sum(self.value(node, block, self.draws[place]) for place in block) / len(block)


def in_statistics(node: Formula, names: Collection[str]) -> Formula:
    """The tree itself, if it uses only the given variables, and a draw only within a mean."""

    def plain(part: Formula) -> Formula:
        if isinstance(part, Call) and part.name in ("sum", "diff"):
            raise InputError(f"a claim about samples cannot use {part.name}", "use mean")
        if not (isinstance(part, Call) and part.name in _STATISTICS):
            return map_children(part, plain)
        inner, *blocks = bind(part, _STATISTICS[part.name]).values()
        checked(plain(inner), {*names, *[DRAW] * (part.name != "block_median")})
        return plain(blocks[0]) if blocks else number(1)

    checked(plain(node), names)
    return node


def refuse_unclear_means(nodes: Iterable[Formula]) -> None:
    """Every use of a definition is one object, and its mean cannot be of both sample and block."""
    seen: dict[int, str] = {}

    def visit(part: Formula, within: str) -> None:
        if isinstance(part, Call) and part.name == "mean":
            if within == "median_of_means" or seen.setdefault(id(part), within) != within:
                raise InputError(
                    f"{shorten(text_of(part))} may be over one block, or over the whole sample",
                    fix="write out a block's mean in block_median, and the sample's outside it",
                )
        elif isinstance(part, Call) and part.name in _STATISTICS:
            within = part.name
        for child in children(part):
            visit(child, within)

    for node in nodes:
        visit(node, "")
