"""Advises the kernel on long sums: which bounds to take, and proofs of their steps."""

import contextlib
from collections.abc import Iterable, Iterator
from itertools import islice

from theorycheck.formulas.tree import Relation
from theorycheck.prover.kernel.proofs import Goal, Proof
from theorycheck.prover.kernel.rules.calculus import REMAINDERS, by_mean_value
from theorycheck.prover.kernel.sums import Advice, Tail, key_of
from theorycheck.prover.kernel.terms import ZERO, Term
from theorycheck.prover.kernel.work import StuckError, allowance
from theorycheck.prover.search import telescopes
from theorycheck.prover.search.strategy import Strategy


class Inductions:
    """With the bounds that it takes to prove the links, or to refute them if `aim` is -1.

    It never gives two answers to one question, so what it has answered can be replayed.
    """

    def __init__(self, links: tuple[Relation, ...], strategy: Strategy, head: int, aim: int = 1):
        self._links, self._strategy, self.head, self._aim = links, strategy, head, aim
        self._proofs: dict[Goal, Proof | None] = {}
        self._bounds: dict[str, list[tuple[int, Term]]] = {}
        self.forget_use()

    def forget_use(self) -> None:
        self._used, self._used_proofs, self.is_used = Advice(), dict[Goal, Proof | None](), False

    def advice(self) -> Advice:
        lemmas = {key_of(goal): p.written() for goal, p in self._used_proofs.items() if p}
        return Advice(self.head, self._used.inductions, self._used.growths, lemmas)

    def proof(self, goal: Goal) -> Proof | None:
        self.is_used = True
        return self._used_proofs.setdefault(goal, self._proofs.get(goal) or self._searched(goal))

    def bounds(self, tail: Tail) -> Iterable[tuple[int, Term]]:
        if tail.key not in self._bounds:
            self._bounds[tail.key] = list(self._found(tail))
        self.is_used = True
        return self._used.inductions.setdefault(tail.key, self._bounds[tail.key])

    def sizes(self, tail: Tail) -> Iterable[Term]:
        return self._used.growths.setdefault(tail.key, self._guesses(tail))

    def _guesses(self, tail: Tail) -> list[Term]:
        return [
            g
            for _, f in tail.pieces[:3]
            for g in telescopes.guesses(self._links, tail.call, f, tail.index, tail.region)
        ]

    def _found(self, tail: Tail) -> Iterator[tuple[int, Term]]:
        guesses = list(dict.fromkeys([*self._guesses(tail), ZERO]))
        needed = self._aim * telescopes.needed_side(self._links, tail.call)
        for side in (1, -1):
            if side != -needed:
                yield from islice(((side, g) for g in guesses if self._holds(tail, side, g)), 2)
            elif not isinstance(tail.last, Term):
                # Any bound will do to show that the sum converges.
                found = ((side, g) for g in [ZERO, *guesses] if self._holds(tail, side, g))
                yield from islice(found, 1)

    def _holds(self, tail: Tail, side: int, g: Term) -> bool:
        with contextlib.suppress(StuckError):
            goals, cases = tail.goals(side, g), len(tail.pieces)
            steps = (self._step(goal, tail.index, side * g) for goal in goals[:cases])
            if all(steps) and all(map(self._searched, goals[cases:])):
                tail.rise(g)
                return True
        return False

    def _step(self, goal: Goal, index: str, g: Term) -> Proof | None:
        # A step holds each logarithm and root twice, and a slope at most once.
        kinds, outlines = {atom.kind for atom in g.all_atoms if index in atom.variables}, []
        for lag in REMAINDERS if kinds & {"log", "root", "atan"} and goal.fact.term else ():
            with contextlib.suppress(StuckError):
                outlines.append(by_mean_value(goal, index, g, lag))
        for outline in sorted(outlines, key=lambda o: next(o.open_goals()).fact.term.size):
            if all(map(self._searched, outline.open_goals())):
                self._proofs[goal] = outline.extended(self._proofs.get)
                return self._proofs[goal]
        return self._searched(goal)

    def _searched(self, goal: Goal) -> Proof | None:
        if self._proofs.get(goal) is None:
            with allowance(300):
                self._proofs[goal] = self._strategy.prove(goal, 1) or self._strategy.prove(goal, 2)
        return self._proofs.get(goal)
