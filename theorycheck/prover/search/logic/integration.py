"""The value of an integral, from an antiderivative that SymPy proposes."""

import contextlib
from collections.abc import Iterator

import sympy

from theorycheck.formulas.logic import call, is_real
from theorycheck.formulas.symbolic import from_sympy, to_sympy
from theorycheck.formulas.tree import COMPARISONS, Call, Formula, Variable, variables
from theorycheck.prover.kernel.logic.integrals import by_antiderivative, calculus
from theorycheck.prover.kernel.logic.meaning import (
    ONE,
    ZERO,
    index_of,
    throughout,
    with_body,
    within,
)
from theorycheck.prover.kernel.logic.sequents import Sequent
from theorycheck.prover.kernel.logic.sums import by_adding_up, by_domination, by_splitting, over
from theorycheck.prover.kernel.work import spend
from theorycheck.prover.search import limits, relations
from theorycheck.prover.search.logic.arguments import Argument, Search
from theorycheck.prover.search.logic.closing import solver
from theorycheck.prover.search.logic.shapes import calls, minus, negated, plus, replaced, size

_EFFORT, _LARGEST = 600, 40


def evaluated(search: Search, argument: Argument, integral: Call) -> Formula | None:
    if (
        integral.name != "integral"
        or not is_real(body := integral.arguments[0])
        or size(body) > _LARGEST
    ):
        return None
    corners = [x for x in calls([body], "min", "max", "abs") if index_of(integral) in variables(x)]
    if corners:
        return _in_pieces(search, argument, integral, corners[-1])
    goal = argument.goal
    names = variables(integral)
    using = [h for h in goal.hypotheses if h.name in COMPARISONS and all(map(is_real, h.arguments))]
    using = [h for h in using if variables(h) & names and index_of(integral) not in variables(h)]
    for primitive in _antiderivatives(goal, integral):
        slope, ends = calculus(goal, integral, primitive, using)
        if not (attempt := relations.settled(slope, _EFFORT)).is_proved:
            continue
        proofs = (attempt.written(), *(limits.expand(end, _EFFORT).proof for end in ends))
        if all(proofs) and argument.apply(
            search.at(0), by_antiderivative, integral, primitive, using, proofs, cites=tuple(using)
        ):
            return next(
                h.arguments[1]
                for h in argument.goal.hypotheses
                if h.name == "==" and h.arguments[0] == integral
            )
    return None


def _symbols(goal: Sequent, integral: Call) -> dict[str, sympy.Expr]:
    def symbol(name: str) -> sympy.Expr:
        is_positive = solver(goal.showing(call(">", Variable(name), ZERO)))
        return sympy.Symbol(name, positive=True) if is_positive else sympy.Symbol(name, real=True)

    x = index_of(integral)
    return {name: symbol(name) for name in variables(integral)} | {x: sympy.Symbol(x, real=True)}


def _antiderivatives(goal: Sequent, integral: Call) -> Iterator[Formula]:
    spend(150 + size(integral.arguments[0]) ** 2 / 2)
    symbols = _symbols(goal, integral)
    with contextlib.suppress(ValueError, TypeError, NotImplementedError, sympy.PolynomialError):
        found = sympy.integrate(
            to_sympy(integral.arguments[0], symbols), symbols[index_of(integral)], conds="none"
        )
        yield from_sympy(found.replace(sympy.erfc, lambda x: 1 - sympy.erf(x)))


def _in_pieces(search: Search, argument: Argument, integral: Call, corner: Call) -> Formula | None:
    body, _, first, last = integral.arguments
    one = corner.arguments[0]
    branches = [one, negated(one)] if corner.name == "abs" else [*corner.arguments]
    for branch in branches:
        plain = with_body(integral, replaced(body, corner, branch))
        trial = argument.copy()
        if trial.show(search.at(0), throughout(integral, call("==", body, plain.arguments[0]))):
            value, terms = evaluated(search, trial, plain), [(ONE, plain.arguments[0])]
            if value is None or not trial.apply(
                solver, by_domination, integral, terms, ZERO, "equal"
            ):
                return None
            terms.append((negated(ONE), body))
            if trial.apply(search.at(0), by_adding_up, integral, terms, ZERO, "==", ""):
                argument.adopt(trial)
                return value
    symbols = _symbols(argument.goal, integral)
    spend(60)
    with contextlib.suppress(ValueError, TypeError, NotImplementedError):
        crossings = sympy.solve(
            to_sympy(minus(*branches[:2]), symbols), symbols[index_of(integral)]
        )
        for at in map(from_sympy, crossings):
            trial = argument.copy()
            if not all(trial.show(search.at(0), c) for c in within(integral, at)):
                continue
            parts = [
                evaluated(search, trial, piece)
                for piece in (over(integral, first, at), over(integral, at, last))
            ]
            if None not in parts and trial.apply(search.at(0), by_splitting, integral, at):
                argument.adopt(trial)
                return plus(*filter(None, parts))
    return None
