"""The search for a step as a paper writes it: long, but with one small change from side to side.

It follows the form of the claim as far as that leads, and only then searches.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from theorycheck.formulas.logic import call, is_call
from theorycheck.formulas.tree import COMPARISONS, Call, walk
from theorycheck.prover.kernel.logic.meaning import ONE, ZERO
from theorycheck.prover.kernel.logic.sequents import Sequent
from theorycheck.prover.kernel.logic.structure import by_cases
from theorycheck.prover.search.logic import classical, facts, layers, moves, ranges, tails, tangents
from theorycheck.prover.search.logic.arguments import CHEAP, Argument, Found, Method
from theorycheck.prover.search.logic.cases import instead
from theorycheck.prover.search.logic.closing import solver
from theorycheck.prover.search.logic.shapes import (
    BUILT,
    LINEAR,
    affine,
    calls,
    ground,
    has,
    is_chance,
    range_of,
    size,
)
from theorycheck.prover.search.logic.strategy import Strategy

_SHORT = 14
"""The size of a claim that the prover for reals had best see whole."""


class Direct(Strategy):
    matches_inner_sums = True
    rounds = ((0, 1), (0, 2), (1, 1), (1, 2), (2, 2), (0, 3), (3, 2))

    def _searched(self, argument: Argument, depth: int) -> Found | None:
        claim = argument.goal.claim
        if depth == CHEAP or claim.name not in ("<", "<=", "==", ">=", ">"):
            return super()._searched(argument, depth)
        if calls([claim], "indicator") and not self.open_in(claim, *BUILT):
            return super()._searched(argument, depth)
        if ZERO in claim.arguments and claim.name != "==" and calls([claim], *BUILT):
            facts.signs(self, argument, CHEAP)
            if found := argument.then(solver):
                return found
        for first in (x.arguments[2] for x in ground(claim) if is_call(x, "sum")):
            if any(len(layers.factors_of(x)) > 1 for _, x in layers.terms_of(first)):
                # A glance misses where a block starts, and so what holds of its terms.
                argument.show(self.close, call(">=", first, ONE))
        for method, is_final in self._by_form(argument.goal, depth):
            if (found := argument.then(method)) or is_final:
                return found
        if found := super()._searched(argument, depth):
            return found
        return next(filter(None, map(argument.then, self._last(argument.goal, depth))), None)

    def _by_form(self, goal: Sequent, depth: int) -> Iterator[tuple[Method, bool]]:
        """With whether each loses nothing, so that no other need be tried after it."""
        claim, peeled = goal.claim, partial(self._by_layers, depth=depth)
        linears, built = self.open_in(claim, *LINEAR), self.open_in(claim, *BUILT)
        if not built and size(claim) < _SHORT:
            yield self.close, False
            return
        spoken = [
            h for h in facts.in_hand(goal)[1:] if h.name != "defined" and ZERO not in h.arguments
        ]
        if inner := layers.cancelled(claim):
            yield partial(peeled, inner), True
        for inner in islice(layers.onward(claim, spoken), 2):
            yield partial(peeled, inner), False
        if any(has(h, x) for h in spoken for x in built):
            yield partial(moves.chaining, self, depth=depth), False
        yield from ((partial(peeled, inner), inner.is_equivalent) for inner in layers.inners(claim))
        if not built:
            yield from ((partial(peeled, inner), False) for inner in layers.in_pairs(claim))
            yield self.close, False
            return
        yield partial(tails.bounded, self, depth=depth), False
        yield partial(tails.centred, self, depth=depth), False
        for rewriting in ranges.by_independence(self, goal, linears):
            yield partial(self._rewritten, rewriting, depth=depth), False
        straight = [x for x in linears if affine(tangents.excess(claim), x)]
        is_straight = len(straight) == len(linears)
        if len(straight) > 1 and len({*map(range_of, linears)}) == 1:
            yield from self._added_up(goal, linears, depth)
        for rewriting in ranges.plainer(self, goal, linears, spoken):
            yield partial(self._rewritten, rewriting, depth=depth), True
        for inner in layers.by_ranges(claim) if is_straight else layers.isolated(claim):
            yield partial(peeled, inner), False
        if len(linears) == 1 and is_straight:
            yield from self._of_one(goal, linears[0], depth)
        if claim.name == "==" and any(
            classical.known_like(goal, x) for x in linears if x.name == "mean"
        ):
            yield partial(moves.expanding, self, depth=depth), False
        yield partial(moves.multiplying, self, depth=depth), False
        yield partial(self._by_side, depth=depth), False
        if not is_straight:
            yield self._with_signs, depth == 0

    def _of_one(self, goal: Sequent, linear: Call, depth: int) -> Iterator[tuple[Method, bool]]:
        """For a claim that is affine in its only sum or mean."""
        if linear.name == "sum":
            yield from self._added_up(goal, [linear], depth)
        if goal.claim.name != "==" and (
            classical.known_like(goal, linear)
            or any(map(tails.bounds_a_generating_function, goal.hypotheses))
        ):
            is_plain = linear.name == "mean" and not is_chance(linear)
            first = moves.hypotheses if is_plain else moves.bounding
            for move in (first, moves.comparing, *[moves.bounding] * is_plain):
                yield partial(move, self, depth=1), False

    def _added_up(
        self, goal: Sequent, linears: list[Call], depth: int
    ) -> Iterator[tuple[Method, bool]]:
        if any(facts.weighs(h, [*linears]) for h in goal.hypotheses):
            yield partial(tangents.with_constraints, self, depth=0), False
        yield partial(tangents.term_by_term, self, depth=depth), False

    def _last(self, goal: Sequent, depth: int) -> Iterator[Method]:
        if linears := self.open_in(goal.claim, *LINEAR):
            yield from (
                partial(self._by_layers, x, depth=depth) for x in layers.in_pairs(goal.claim)
            )
        for rewriting in ranges.turned(self, goal, linears) if depth > 0 else ():
            yield partial(self._rewritten, rewriting, depth=depth - 1)

    def _with_signs(self, goal: Sequent) -> Found | None:
        facts.signs(self, argument := Argument(goal), 0)
        return argument.then(self.close)

    def _rewritten(self, rewriting: ranges.Rewriting, goal: Sequent, depth: int) -> Found | None:
        old, (argument, new) = rewriting
        return instead(self, argument, old, new, depth)

    def _by_layers(self, inner: layers.Inner, goal: Sequent, depth: int) -> Found | None:
        argument = Argument(goal)
        if not all(argument.show(self.at(depth), claim) for claim in inner.claims):
            return None
        circle = [*inner.claims, *(c for c in goal.conditions(goal.claim) if c.name in COMPARISONS)]
        return (
            argument.then(solver)
            or self._reals.generalised(argument.copy(), circle, [*inner.named], self.at(0))
            or argument.then(self.close)
        )

    def _by_side(self, goal: Sequent, depth: int) -> Found | None:
        """Where a sum counts what is far from a level, by cases on the side of the level."""
        counts = any(
            is_call(x, "abs") for total in self.open_in(goal.claim, "sum") for x in walk(total)
        )
        for corner in calls(goal.local, "abs")[:counts]:
            event, case = (
                call(">=", corner.arguments[0], ZERO),
                partial(moves.comparing, self, depth=1),
            )
            return Argument(goal).end([self.at(0), case], by_cases, event)
        return None
