"""Searching a family of laws for the one that uses up most of a bound.

The search draws no random numbers of the run's own, so it finds the same law under every seed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count

from theorycheck.probability.law_spaces import LawSpace, Member, Point
from theorycheck.probability.tail_bounds import TailTrial

Attempt = Callable[[Member, int], TailTrial | None]
"""Tries a law in the setting of the given number."""

_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
MOST_DIMENSIONS = len(_PRIMES)
_SIMULATION_COST = 4
_STARTS = 2


@dataclass
class WorstLaws:
    family: LawSpace
    attempt: Attempt
    budget: int
    """Exact trials that are left. A simulated one counts as several."""
    tried: int = 0
    _best: dict[int, tuple[TailTrial, Point]] = field(default_factory=dict)

    def worst(self, settings: int) -> list[TailTrial]:
        """The worst trial found in each setting in which some law met the hypotheses."""
        third = self.budget // 3
        for index in count():
            self._try(_spread(index, self.family.dimensions), range(settings))
            if self._refuted or (self.budget <= 2 * third and index >= 4):
                break
        # A short climb everywhere first, since a coarse scan ranks the settings badly.
        for setting in self._ranked():
            self._climb(setting, third // len(self._best), 1 / 8)
        for setting in self._ranked()[:_STARTS]:
            self._climb(setting, third // _STARTS, 1 / 16)
        return [trial for trial, _ in self._best.values()]

    def _ranked(self) -> list[int]:
        return sorted(self._best, key=lambda setting: -self._best[setting][0].log_use)

    @property
    def _refuted(self) -> bool:
        return any(t.refutes and t.chance.method == "exact" for t, _ in self._best.values())

    def _climb(self, setting: int, allowance: int, step: float) -> None:
        """Compass search. Tails of discrete laws jump, so slopes would be of no use."""
        stop = self.budget - allowance
        while self.budget > stop and step > 1e-5 and not self._refuted:
            centre = self._best[setting][1]
            moves = (
                [u + sign * step * (axis == moved) for axis, u in enumerate(centre)]
                for moved in range(len(centre))
                for sign in (1, -1)
            )
            if not any(self._try(p, [setting]) for p in moves if min(p) >= 0 and max(p) <= 1):
                step /= 2

    def _try(self, point: Point, settings: Sequence[int]) -> bool:
        """Whether the point is the worst so far in one of the settings."""
        self.budget -= 1
        if (member := self.family.member(point)) is None:
            return False
        self.tried += 1
        improved = False
        for setting in settings:
            trial = self.attempt(member, setting)
            self.budget -= _SIMULATION_COST if trial and trial.chance.method != "exact" else 1
            best = self._best.get(setting)
            if trial and (best is None or trial.log_use > best[0].log_use):
                self._best[setting], improved = (trial, point), True
        return improved


def _spread(index: int, dimensions: int) -> Point:
    """Two opposite corners, the middle, and then Halton's sequence."""
    if index < 3:
        return [(1.0, 0.0, 0.5)[index]] * dimensions
    return [_reversed_digits(index - 1, base) for base in _PRIMES[:dimensions]]


def _reversed_digits(index: int, base: int) -> float:
    return (index % base + _reversed_digits(index // base, base)) / base if index else 0.0
