"""An instance: two or more arms with finite means."""

from collections.abc import Iterable
from functools import cached_property

import sympy

from theorycheck.core.errors import InputError
from theorycheck.engines.arms import best_of, gaps_of
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.reading import read_law
from theorycheck.numerics.figures import sign


class Bandit:
    def __init__(self, arms: Iterable[object]) -> None:
        self.arms: tuple[Law, ...] = tuple(map(read_law, arms))
        if len(self.arms) < 2:
            raise InputError("an instance has fewer than two arms", "list two or more laws")
        self.largest_gap = float(gaps_of(self.arms).max())

    @cached_property
    def gaps(self) -> tuple[sympy.Expr, ...]:
        best = best_of(self.arms).mean
        gaps = (sympy.expand(best - arm.mean) for arm in self.arms)
        return tuple(gap if gap.is_positive or sign(gap) == 1 else sympy.S.Zero for gap in gaps)

    @property
    def optimal(self) -> list[Law]:
        return [arm for arm, gap in zip(self.arms, self.gaps, strict=True) if gap == 0]

    @property
    def suboptimal(self) -> list[tuple[Law, sympy.Expr]]:
        """Each with its gap."""
        return [(arm, gap) for arm, gap in zip(self.arms, self.gaps, strict=True) if gap != 0]

    def round_robin_regret(self, rounds: int) -> float:
        count = len(self.arms)
        pulls = ((rounds + count - 1 - turn) // count for turn in range(count))
        return sum(n * to_float(gap) for n, gap in zip(pulls, self.gaps, strict=True))

    def __str__(self) -> str:
        return " against ".join(f"`{arm.text}`" for arm in self.arms)
