"""The two ways in which a branch of a proof ends: by Z3, and as a relation between reals."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import z3

from theorycheck.formulas.logic import TRUE, call, is_call
from theorycheck.formulas.tree import (
    BINDERS,
    COMPARISONS,
    Call,
    Formula,
    Variable,
    children,
    map_children,
    variables,
)
from theorycheck.prover.kernel.logic.encoding import Mode, denial, refutation
from theorycheck.prover.kernel.logic.keys import key
from theorycheck.prover.kernel.logic.meaning import ONE, ZERO, as_call
from theorycheck.prover.kernel.logic.sequents import Sequent, written
from theorycheck.prover.kernel.logic.structure import (
    between_reals,
    by_reals,
    by_solver,
    engine,
    is_hidden,
)
from theorycheck.prover.kernel.proofs import step_of
from theorycheck.prover.kernel.solver import run
from theorycheck.prover.kernel.statements import Problem
from theorycheck.prover.kernel.work import StuckError, memoised, spend
from theorycheck.prover.search import counterexamples, relations
from theorycheck.prover.search.attempts import Attempt
from theorycheck.prover.search.logic.arguments import Argument, Found, Method
from theorycheck.prover.search.logic.shapes import (
    calls,
    has,
    is_algebraic,
    is_chance,
    is_whole_term,
    leaves,
    outer,
    size,
)

_GLANCE, _ALGEBRA = 8, 15
_SIMPLE, _LIGHT = 5, 8
"""The sizes of hypotheses that are tried before the others."""
_REPLAY_ROOM = 30
"""With fewer hypotheses Z3 takes another path, which may be longer."""
_EFFORTS = (120, 700, 6000)


def solver(goal: Sequent, effort: int = _GLANCE, mode: Mode = "glance") -> Found | None:
    using = [goal.claim] * (goal.claim in goal.known)
    if not using and goal.claim != TRUE:
        answer, core = _asked(goal, effort, mode)
        if answer != z3.unsat:
            return None
        using = [goal.hypotheses[place] for place in core]
        # What is known of the terms of the other hypotheses may have played a part.
        if _asked(replace(goal, hypotheses=tuple(using)), 2 * effort, mode)[0] != z3.unsat:
            using = [*goal.hypotheses]
    step = step_of(by_solver, [*map(written, using)], _REPLAY_ROOM * effort, mode)
    return Found(step, frozenset(using))


@memoised
def _asked(goal: Sequent, effort: int, mode: Mode) -> tuple[object, list[int]]:
    return _core(
        *denial(goal.hypotheses, goal.claim, goal.integers, goal.random, mode), effort, mode
    )


@memoised
def _context() -> tuple[z3.Context, list[z3.BoolRef]]:
    """One serves the whole search, since making it costs more than most questions do."""
    return z3.Context(), []


@memoised
def _core(text: str, given: tuple[str, ...], effort: int, mode: Mode) -> tuple[object, list[int]]:
    """Z3's answer, and the places of hypotheses that suffice."""
    context, switches = _context()
    switches += (z3.Bool(f"h{place}", context) for place in range(len(switches), len(given)))
    text += "".join(f"(declare-const h{i} Bool)(assert (=> h{i} {h}))" for i, h in enumerate(given))
    answer, found, work = run(engine(context, mode), text, effort, switches[: len(given)])
    spend(1.5 + work + len(text) / 8000)
    return answer, sorted(
        int(x.sexpr()[1:]) for x in found.unsat_core()
    ) if answer == z3.unsat else []


@memoised
def _by_algebra(text: str, effort: int) -> object:
    """In a context of its own, since the replay must get just as far."""
    answer, _, work = run(engine(z3.Context(), "algebra"), text, effort)
    spend(3 + work)
    return answer


def _is_about_integers(goal: Sequent) -> bool:
    return all(map(goal.is_whole, leaves(goal.claim))) or bool(calls([goal.claim], "floor", "ceil"))


@memoised
def unknowns(claim: Formula) -> frozenset[str]:
    """Those that the prover for reals would see."""
    found: set[str] = set()
    for leaf in leaves(claim):
        is_open = is_call(leaf, "sum") and not is_hidden(leaf)
        found |= {key(leaf), *(key(Variable(name)) for name in variables(leaf) if is_open)}
    return frozenset(found)


@memoised
def _built(claim: Formula) -> frozenset[str]:
    return frozenset(map(key, calls([claim], *BINDERS, "mean", "indicator")))


def neighbours(goal: Sequent) -> Iterator[list[Call]]:
    """Ever wider circles of the comparisons that bear on the claim."""
    facts = [h for h in goal.hypotheses if h.name in COMPARISONS]
    own = unknowns(goal.claim)
    aliases = [h for h in facts if h.name == "==" and all(map(is_whole_term, h.arguments))]
    for _ in range(2):
        own = own.union(*(unknowns(h) for h in aliases if unknowns(h) & own))
    wide, light = (
        _around(own, _built(goal.claim), some)
        for some in (facts, [h for h in facts if len(outer(h)) <= _LIGHT])
    )
    circles = [[h for h in facts if unknowns(h) <= own and size(h) <= _SIMPLE], wide[0]]
    circles += [[*dict.fromkeys([*wide[0], *light[1]])], light[2], *wide[1:], *[facts] * (not own)]
    yield from (circle for i, circle in enumerate(circles) if circle not in circles[:i])


def _around(reach: frozenset[str], own: frozenset[str], facts: list[Call]) -> list[list[Call]]:
    circles = []
    for turn in range(5):
        circles.append([h for h in facts if unknowns(h) <= reach])
        # A shared variable brings in no further sum or mean, until all else has failed.
        near = [
            h
            for h in facts
            if _built(h) & own or (unknowns(h) & reach and (turn > 2 or not _built(h)))
        ]
        reach, own = reach.union(*map(unknowns, near)), own.union(*map(_built, near))
    return circles


def _open_sums(claims: list[Call]) -> list[Formula]:
    """Those that the prover for reals could look into."""
    return [x for claim in claims for x in outer(claim) if is_call(x, "sum") and not is_hidden(x)]


def _repeated(claim: Call, circle: list[Call], alone: bool) -> tuple[Formula, ...]:
    """Terms that recur. If `alone`, their unknowns stand nowhere else in the claim."""

    def parts(node: Formula) -> Iterator[Formula]:
        yield node
        for child in () if is_whole_term(node) else children(node):
            yield from parts(child)

    def without(node: Formula, part: Formula) -> Formula:
        return (
            ZERO
            if node == part
            else node
            if is_whole_term(node)
            else map_children(node, lambda x: without(x, part))
        )

    counts, rest, found = (
        Counter(x for h in (claim, *circle) for side in h.arguments for x in parts(side)),
        claim,
        [],
    )
    for part in sorted(
        (x for x in outer(claim) if counts[x] > 1 and len(unknowns(x)) > 1), key=size, reverse=True
    ):
        if (fewer := without(rest, part)) != rest and not (
            alone and unknowns(part) & unknowns(fewer)
        ):
            rest = as_call(fewer)
            found.append(part)
    return tuple(found)


class Reals:
    """`level` is how hard it tries, from 1 to 3."""

    def __init__(self) -> None:
        self.level = 1
        self._attempts: dict[Problem, tuple[Attempt, int]] = {}

    def prove(self, goal: Sequent, routine: Method) -> Found | None:
        if goal.claim.name not in COMPARISONS:
            return None
        has_model = _asked(goal, _GLANCE, "glance")[0] == z3.sat
        if has_model and all(map(is_algebraic, (goal.claim, *[*neighbours(goal)][-1]))):
            return self._with_sums_open(goal, routine)
        return self._closed(goal, routine, has_model) or self._with_sums_open(goal, routine)

    def _with_sums_open(self, goal: Sequent, routine: Method) -> Found | None:
        if not _open_sums([goal.claim]):
            return None
        circle = [h for h in [*neighbours(goal)][-1] if not _built(h)]
        circle = [h for h in circle if unknowns(h) & unknowns(goal.claim)]
        with contextlib.suppress(StuckError):
            if (attempt := self._attempt(between_reals(goal, circle, [])[0])).is_proved:
                return Argument(goal).end(
                    [routine], by_reals, circle, [], attempt.written(), cites=tuple(circle)
                )
        return None

    def _closed(self, goal: Sequent, routine: Method, has_model: bool) -> Found | None:
        unsettled, left = 0, []
        for circle, argument in self._circles(goal):
            is_plain = all(map(is_algebraic, (goal.claim, *circle)))
            if has_model and is_plain:
                continue
            using = [
                *circle,
                *(c for c in goal.conditions(goal.claim) if c in goal.known and c not in circle),
            ]
            text = refutation(using, goal.claim, goal.integers, goal.random, "algebra")
            answer = _by_algebra(text, effort := _ALGEBRA * self.level**2)
            if answer == z3.unsat:
                step = step_of(by_solver, [*map(written, using)], _REPLAY_ROOM * effort, "algebra")
                return argument.finished(Found(step, frozenset(using)))
            if not (answer == z3.sat and is_plain) or _is_about_integers(goal):
                left.append((circle, argument))
            if answer == z3.unknown:
                break
        for circle, argument in left:
            with contextlib.suppress(StuckError):
                sums = _open_sums([goal.claim, *circle])
                attempt = self._attempt(between_reals(argument.goal, circle, sums)[0])
                if attempt.is_proved:
                    return argument.end(
                        [routine], by_reals, circle, sums, attempt.written(), cites=tuple(circle)
                    )
                if attempt.witness is None and attempt.undefined is None:
                    for named in dict.fromkeys(
                        _repeated(goal.claim, circle, alone) for alone in (True, False)
                    ):
                        if named and (
                            found := self.generalised(argument.copy(), circle, [*named], routine)
                        ):
                            return found
                    # It is likely true already, and more hypotheses would only make it harder.
                    if (unsettled := unsettled + 1) > (self.level > 1):
                        break
        return None

    def generalised(
        self, argument: Argument, circle: list[Call], named: list[Formula], routine: Method
    ) -> Found | None:
        circle = [
            h
            for h in argument.goal.hypotheses
            if h in circle
            or (h.name in COMPARISONS and unknowns(h) <= unknowns(argument.goal.claim))
        ]
        named = [*filter(leaves, named), *_open_sums([argument.goal.claim, *circle])]
        for term in named:
            signs = (call(sign, term, ZERO) for sign in (">", ">="))
            circle = [*circle, *islice((sign for sign in signs if argument.show(solver, sign)), 1)]
        problem = between_reals(argument.goal, circle, named)[0]
        names = variables(problem.links[0])
        circle = [
            h for h, link in zip(circle, problem.given, strict=True) if variables(link) <= names
        ]
        attempt = self._attempt(between_reals(argument.goal, circle, named)[0])
        if not attempt.is_proved:
            return None
        return argument.end(
            [routine], by_reals, circle, named, attempt.written(), cites=tuple(circle)
        )

    def _circles(self, goal: Sequent) -> Iterator[tuple[list[Call], Argument]]:
        """A sign that Z3 finds often spares the hypotheses that it comes from."""
        argument = Argument(goal)
        first, *wider = neighbours(goal)
        if not wider and not _built(goal.claim):
            yield first, argument
            return
        for leaf in leaves(goal.claim):
            if is_chance(leaf) or is_call(leaf, "indicator"):
                argument.show(solver, call("<=", leaf, ONE))
            if not any(
                leaf in h.arguments and h.name != "!=" and unknowns(h) == {key(leaf)} for h in first
            ):
                for sign in (
                    (">", ">=")
                    if any(has(h, leaf) for h in goal.hypotheses) or _built(leaf)
                    else ()
                ):
                    if argument.show(solver, call(sign, leaf, ZERO)):
                        break
        yield from ((circle, argument) for circle in neighbours(argument.goal))

    def _attempt(self, problem: Problem) -> Attempt:
        attempt, reached = self._attempts.get(problem) or (Attempt(problem), 0)
        if reached >= self.level or attempt.is_proved or attempt.witness is not None:
            return attempt
        effort = _EFFORTS[self.level - 1]
        if calls((side for link in problem.links for side in (link.left, link.right)), "sum"):
            attempt = relations.settled(problem, 5 * effort)
        else:
            if not reached:
                attempt.list_obligations(_EFFORTS[1])
            finder = counterexamples.quick if self.level == 1 else counterexamples.thorough
            if not attempt.refute(finder, effort / 5) and attempt.undefined is None:
                _ = (self.level == 3 and attempt.prove(2, effort / 3)) or attempt.prove(
                    self.level, effort
                )
        self._attempts[problem] = attempt, self.level
        return attempt
