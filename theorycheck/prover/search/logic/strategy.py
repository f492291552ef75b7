"""The order in which things are tried. `depth` is how many times a claim may still be changed."""

from collections.abc import Iterable, Iterator
from functools import partial

from theorycheck.formulas.logic import TRUE, as_link, is_real, parts_of
from theorycheck.formulas.tree import COMPARISONS, Call, Formula, Variable
from theorycheck.prover.kernel.logic.keys import key
from theorycheck.prover.kernel.logic.meaning import ONE, ZERO, index_of
from theorycheck.prover.kernel.logic.sequents import Sequent
from theorycheck.prover.kernel.logic.structure import (
    by_any,
    by_assuming,
    by_cases,
    by_parts,
    by_witness,
)
from theorycheck.prover.kernel.work import StuckError, spend
from theorycheck.prover.search.logic import cases, facts, finiteness, inductions, moves, tangents
from theorycheck.prover.search.logic.arguments import CHEAP, Argument, Found, Method, new_name
from theorycheck.prover.search.logic.closing import Reals, solver
from theorycheck.prover.search.logic.matching import indices_for
from theorycheck.prover.search.logic.shapes import LINEAR, calls, ground, has, is_chance, same

_DEEPEST_PATH = 40
ROUNDS: tuple[tuple[int, int], ...] = (
    (0, 1),
    (1, 1),
    (0, 2),
    (2, 1),
    (1, 2),
    (3, 2),
    (0, 3),
    (5, 2),
    (2, 3),
)
"""Each is a depth, and a level for the prover for reals."""


class Strategy:
    rounds = ROUNDS
    matches_inner_sums = False

    def __init__(self) -> None:
        self._reals = Reals()
        self._proved: dict[Call, list[tuple[Sequent, Found]]] = {}
        self._failed: dict[Sequent, tuple[int, int]] = {}
        self._path: list[Sequent] = []
        self._held = frozenset[str]()
        self.stuck: Call | None = None
        """The part of the claim at which the last attempt stopped."""

    def at(self, depth: int) -> Method:
        return partial(self.prove, depth=depth)

    def holding(self, constants: Iterable[Call], depth: int) -> Method:
        def method(goal: Sequent) -> Found | None:
            before, self._held = self._held, self._held | {*map(key, constants)}
            try:
                return self.prove(goal, depth)
            finally:
                self._held = before

        return method

    def open_in(self, claim: Call, *names: str) -> list[Call]:
        return [x for x in calls([claim], *names) if key(x) not in self._held]

    def deepening(self, goal: Sequent, rounds: slice = slice(None)) -> Found | None:
        """Each part of the claim in turn, ever harder."""
        argument = Argument(goal)
        while argument.goal.claim.name == "and":
            if not argument.apply(partial(self.deepening, rounds=rounds), by_parts):
                return None
        self.stuck = argument.goal.claim
        is_plain = self.stuck.name in COMPARISONS and is_real(as_link(self.stuck))
        listed = sorted(self.rounds) if is_plain else self.rounds
        for depth, self._reals.level in listed[rounds]:
            if found := argument.then(self.at(depth)):
                return found
        return None

    def close(self, goal: Sequent) -> Found | None:
        return solver(goal) or self._reals.prove(goal, self.at(0))

    def prove(self, goal: Sequent, depth: int) -> Found | None:
        if goal.claim == TRUE or goal.claim in goal.known:
            return solver(goal)
        for earlier, found in self._proved.get(goal.claim, ()):
            if _carries_over(found, earlier, goal):
                return found
        depth_before, level_before = self._failed.get(goal, (CHEAP - 1, 0))
        if (depth_before >= depth and level_before >= self._reals.level) or self._is_circular(goal):
            return None
        spend(0.3)
        self._path.append(goal)
        try:
            proof = solver(goal) or self._opened(goal, depth)
        except StuckError:
            proof = None
        finally:
            self._path.pop()
        if proof is None:
            self._failed[goal] = depth, self._reals.level
            return None
        proof = proof._replace(uses=proof.uses & goal.known)
        self._proved.setdefault(goal.claim, []).append((goal, proof))
        return proof

    def _is_circular(self, goal: Sequent) -> bool:
        again = sum(above.claim == goal.claim for above in self._path)
        return (
            len(self._path) > _DEEPEST_PATH
            or again > (0 if goal.claim.name == "defined" else 2)
            or goal in self._path
        )

    def _opened(self, goal: Sequent, depth: int) -> Found | None:
        argument, claim, go_on = Argument(goal), goal.claim, self.at(depth)
        match claim.name:
            case "and":
                while argument.goal.claim.name == "and":
                    if not argument.apply(go_on, by_parts):
                        return None
                return argument.then(go_on)
            case "implies":
                return argument.then(go_on) if argument.apply(solver, by_assuming) else None
            case "forall":
                is_open = argument.apply(self.at(0), by_any, new_name(goal, index_of(claim)))
                found = argument.then(go_on) if is_open else None
                return found or (inductions.by_steps(self, goal, depth - 1) if depth > 1 else None)
        return self._atomic(argument, depth)

    def _atomic(self, argument: Argument, depth: int) -> Found | None:
        goal, claim = argument.goal, argument.goal.claim
        facts.gather(self, argument, depth)
        if claim.name in COMPARISONS or claim.name == "defined":
            for condition in goal.conditions(*claim.arguments):
                method = self.at(min(depth, bool(calls([condition], "prod"))))
                if condition != claim and not argument.show(method, condition):
                    return None
        if found := argument.then(solver):
            return found
        if claim.name == "defined":
            return argument.then(partial(finiteness.prove, self))
        return self._searched(argument, depth)

    def _searched(self, argument: Argument, depth: int) -> Found | None:
        facts.signs(self, argument, depth)
        if found := argument.then(solver):
            return found
        methods = self._methods(argument.goal, depth) if depth > CHEAP else ()
        return next(filter(None, map(argument.then, methods)), None)

    def _methods(self, goal: Sequent, depth: int) -> Iterator[Method]:
        claim = goal.claim
        if claim.name == "exists":
            yield partial(self._witness, depth=depth)
            yield partial(cases.contradiction, self, depth=depth)
        elif claim.name == "or":
            yield partial(self._either, depth=depth)
        elif calls([claim], "indicator") and claim.name in COMPARISONS:
            yield partial(cases.corners, self, depth=depth)
        else:
            yield partial(moves.tidying, self, depth=depth)
            yield partial(moves.unwrapping, self, depth=depth)
            yield partial(moves.chaining, self, depth=depth)
            yield partial(cases.alternatives, self, depth=depth, nearest=True)
            linears = self.open_in(claim, *LINEAR)
            if len(linears) == 1 and is_chance(linears[0]):
                # Taking means would show only that the event cannot happen.
                reals = partial(self._reals.prove, routine=self.at(0))
                compare = partial(moves.comparing, self, depth=max(depth, 1))
                is_known = any(has(h, linears[0]) for h in facts.in_hand(goal)[1:])
                yield from (reals, compare) if is_known or depth else (compare,)
                yield partial(tangents.prove, self, depth=CHEAP if depth < 2 else 0)
            else:
                reals = partial(self._reals.prove, routine=self.at(0))
                main = partial(tangents.prove, self, depth=0)
                near = calls(
                    (
                        h
                        for h in facts.in_hand(goal)[1:]
                        if h.name in COMPARISONS and ZERO not in h.arguments
                    ),
                    *LINEAR,
                )
                is_new = any(not any(same(x, y) for y in near) for x in linears)
                is_new = is_new and not tangents.is_alike_on_both_sides(claim, linears)
                yield from (main, reals) if is_new else (reals, main)
                yield partial(tangents.with_constraints, self, depth=0)
            yield partial(cases.corners, self, depth=depth)
        yield partial(cases.alternatives, self, depth=depth)
        if (
            depth > 0
            and claim.name in COMPARISONS
            and (not self._held or self.open_in(claim, *LINEAR, "prod"))
        ):
            yield from (partial(move, self, depth=depth) for move in moves.MOVES)
        if depth > 0 and len(self._path) < 4:
            yield partial(solver, effort=30 * self._reals.level**2, mode="thorough")

    def _either(self, goal: Sequent, depth: int) -> Found | None:
        """Suppose that all the others fail, and show one."""
        parts = parts_of(goal.claim)
        for last in reversed(parts):
            if found := self._supposing(
                goal, [part for part in parts if part != last], last, depth
            ):
                return found
        return None

    def _supposing(self, goal: Sequent, others: list[Call], last: Call, depth: int) -> Found | None:
        argument = Argument(goal)
        if not others:
            return argument.then(solver) if argument.show(self.at(depth), last) else None
        rest = partial(self._supposing, others=others[1:], last=last, depth=depth)
        return argument.end([self.at(0), solver, rest], by_cases, others[0])

    def _witness(self, goal: Sequent, depth: int) -> Found | None:
        claim = goal.claim
        terms = [x for h in (claim, *goal.hypotheses) for x in ground(h)]
        plain: list[Formula] = [
            *claim.arguments[2:],
            *(Variable(n) for n in sorted(goal.names) if n.isidentifier()),
            ZERO,
            ONE,
        ]
        for value in dict.fromkeys([*indices_for(goal, claim, terms), *plain]):
            argument = Argument(goal)
            if argument.apply(solver, by_witness, value) and (
                found := argument.then(self.at(min(depth, 0)))
            ):
                return found
        return None


def _carries_over(found: Found, earlier: Sequent, goal: Sequent) -> bool:
    return (
        found.uses <= goal.known
        and not found.names & goal.names
        and earlier.integers <= goal.integers
        and found.uses & goal.local <= earlier.local
        and (bool(earlier.local) or not goal.local)
    )
