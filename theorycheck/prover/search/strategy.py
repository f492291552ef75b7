"""The search for a proof: screen each possible step on samples, and try the simplest first."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from theorycheck.prover.kernel.proofs import Goal, Proof
from theorycheck.prover.kernel.rules import algebra
from theorycheck.prover.kernel.rules.polynomials import by_differences
from theorycheck.prover.kernel.rules.subdivision import by_subdivision
from theorycheck.prover.kernel.terms import Term
from theorycheck.prover.kernel.work import StuckError, allowance, spend
from theorycheck.prover.search import (
    contacts,
    cycles,
    forms,
    hypotheses,
    lines,
    logarithms,
    moves,
    radicals,
    squares,
    tangents,
    taylor,
)
from theorycheck.prover.search.moves import Move
from theorycheck.prover.search.screening import Screen

Maker = Callable[[Goal, Screen], Iterable[Move]]
_ALGEBRAIC = 12
_SHAPERS: dict[Maker, int] = {
    hypotheses.steps: 3,
    squares.steps: 0,
    forms.homogenised: 3,
    forms.coordinates: 3,
    forms.rescaled: 0,
    cycles.steps: 3,
    radicals.steps: 3,
    taylor.steps: 0,
    contacts.steps: 3,
    logarithms.steps: 3,
    tangents.separated: 3,
}
"""Each with the least depth of search for the goals that it leaves; 0 for no search."""


class Strategy:
    def __init__(self) -> None:
        self._screen = Screen()
        self._proved: dict[Goal, Proof] = {}
        self._failed: dict[Goal, tuple[int, int]] = {}
        self._steps: dict[tuple[Goal, int | Maker], list[Proof]] = {}
        self._closing: dict[Goal, int] = {}
        self._exhausted: dict[Goal, int] = {}
        self._path: list[Goal] = []
        self._level = 1

    def prove(self, goal: Goal, level: int) -> Proof | None:
        """A higher level searches deeper, and gives Z3 and subdivision longer."""
        self._level = level
        for depth in ((2,), (3, 5), (7, 10))[level - 1]:
            if proof := self._solve(goal, depth):
                return proof
        return None

    def _solve(self, goal: Goal, depth: int) -> Proof | None:
        if goal in self._proved:
            return self._proved[goal]
        failed_depth, failed_level = self._failed.get(goal, (-1, 0))
        if (failed_depth >= depth and failed_level >= self._level) or goal in self._path:
            return None
        if len(self._path) > 60:
            return None
        spend(0.1)
        self._path.append(goal)
        try:
            proof = self._search(goal, depth)
        except StuckError:
            proof = None
        finally:
            self._path.pop()
        if proof:
            self._proved[goal] = proof
        else:
            self._failed[goal] = depth, self._level
        return proof

    def _search(self, goal: Goal, depth: int) -> Proof | None:
        # Samples miss a variable that is fixed at a number such as 1/3, and it is replaced next.
        # They also round one that others fix, which spoils an equation.
        fixed = (at for name in goal.fact.term.variables for at in goal.region.fixed_at(name))
        is_fair = (at.variables and goal.fact.operator != "==" for at in fixed)
        if not self._screen.is_plausible(goal) and all(is_fair):
            return None
        if (_is_small(goal) or goal.region.plainly_shows(*goal.fact)) and (
            proof := algebra.by_inspection(goal)
        ):
            return proof
        if proof := self._reshaped(goal, depth):
            return proof
        if step := moves.forced(goal, self._screen):
            return self._finished(step, depth)
        if proof := self._closed(goal):
            return proof
        if depth and _is_small(goal) and self._screen.is_refuted(goal):
            return None
        for tier in range(1 + min(self._level, 2) if depth and goal.fact.operator != "!=" else 0):
            for step in islice(self._ranked(goal, tier), 1 + 2 * self._level):
                is_free = tier == 0 and any(g.fact == goal.fact for g in step.open_goals())
                if proof := self._finished(step, depth if is_free else depth - 1):
                    return proof
        return None

    def _reshaped(self, goal: Goal, depth: int) -> Proof | None:
        """By steps that use the symmetry of a goal, which replacing a variable would spoil."""
        if self._level == 1 or not depth or ">" not in goal.fact.operator:
            return None
        for maker, least in _SHAPERS.items():
            for step in self._listed(maker, goal):
                if proof := self._finished(step, least and max(depth, least), self._bounded):
                    return proof
        return None

    def _bounded(self, goal: Goal, depth: int) -> Proof | None:
        """A goal that once used up its allowance is given no second one at that level."""
        if goal in self._proved or self._exhausted.get(goal, 0) < self._level:
            with allowance((0, 900, 1800)[self._level - 1]):
                return self._solve(goal, depth)
            self._exhausted[goal] = self._level
        return None

    def _listed(self, maker: Maker, goal: Goal) -> list[Proof]:
        if (goal, maker) not in self._steps:
            self._steps[goal, maker] = list(islice(self._plausible(maker, goal), 3))
        return self._steps[goal, maker]

    def _closed(self, goal: Goal) -> Proof | None:
        """By one method alone."""
        if self._closing.get(goal, 0) >= self._level:
            return None
        self._closing[goal] = self._level
        (term, _), region = goal
        terms = [term, *(fact.term for fact in region.facts)]
        rich = any(map(_transcendence, terms))
        effort = (15, 40, 120)[self._level - 1] * (1 if _transcendence(term) else 3)
        is_expanded = term.is_polynomial and not _transcendence(term) and len(term.variables) > 1
        if is_expanded and (proof := self._expanded(goal)):
            return proof
        if not _is_small(goal) and self._level < 3:
            return None
        tries = [(rich, False, 0)]
        tries += [(False, False, seed) for seed in range(1, self._level) if not rich]
        if region.integers & (term.variables | region.variables):
            tries.append((rich, True, 0))
        for aided, whole, seed in tries:
            if proof := algebra.by_solver(goal, effort, aided, whole, seed):
                return proof
        if term.variables and self._screen.has_room(goal):
            with allowance((30, 150, 700)[self._level - 1]), contextlib.suppress(StuckError):
                return by_subdivision(goal)
        return None

    def _expanded(self, goal: Goal) -> Proof | None:
        with allowance((20, 250, 700)[self._level - 1]), contextlib.suppress(StuckError):
            return by_differences(goal)
        return None

    def _ranked(self, goal: Goal, tier: int) -> Iterator[Proof]:
        """Cheapest first; but a step that leaves only algebra is tried as soon as it is found."""
        if (goal, tier) not in self._steps:
            maker = (moves.first_choices, moves.calculus, moves.last_resorts)[tier]
            steps = []
            for step in self._plausible(maker, goal):
                steps.append((cost := _cost(step), step))
                if cost < _ALGEBRAIC:
                    yield step
            if tier == 1:
                cuts = islice(self._plausible(lines.cuts, goal), 2)
                steps += [(0.6 * _cost(step), step) for step in cuts]
            self._steps[goal, tier] = [step for _, step in sorted(steps, key=lambda pair: pair[0])]
        yield from self._steps[goal, tier]

    def _plausible(self, maker: Maker, goal: Goal) -> Iterator[Proof]:
        with contextlib.suppress(StuckError):
            for move in maker(goal, self._screen):
                step = None
                with allowance(400 if maker in _SHAPERS else 250), contextlib.suppress(StuckError):
                    trial = move()
                    if all(map(self._screen.is_plausible, trial.open_goals())):
                        step = trial
                if step:
                    yield step

    def _finished(
        self, step: Proof, depth: int, solve: Callable[[Goal, int], Proof | None] | None = None
    ) -> Proof | None:
        found = {}
        for part in step.open_goals():
            if not (proof := (solve or self._solve)(part, depth)):
                return None
            found[part] = proof
        return step.extended(found.get)


def _is_small(goal: Goal) -> bool:
    """Z3 does not count its work on a large polynomial, and seldom finishes it."""
    term = goal.fact.term
    return len(term.variables) < 3 or forms.top_degree(term) < 5 or term.size < 60


def _transcendence(term: Term) -> int:
    return sum(atom.kind not in ("variable", "root") for atom in term.all_atoms if atom.variables)


def _cost(step: Proof) -> float:
    costs = []
    for term in {goal.fact.term for goal in step.open_goals()}:
        factors = [factor for factor, power in term.factors[1] if power > 0] if term else []
        sums = [factor for factor in factors if factor.size > 1]
        hard = sum(map(_transcendence, sums))
        roots = sum(atom.kind == "root" for atom in term.all_atoms if atom.variables)
        size = sum(factor.size for factor in sums)
        costs.append((10 * hard + roots) * (1 + len(term.variables)) / 2 + size / 2)
    is_mere_split = any(goal.fact == step.goal.fact for goal in step.open_goals())
    return (max(costs, default=0) + sum(costs) / 5) * (1.5 if is_mere_split else 1)
