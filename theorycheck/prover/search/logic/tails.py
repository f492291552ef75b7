"""Concentration of independent terms, from the library's lemmas where they are on offer."""

import contextlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from theorycheck.formulas.logic import call, is_call
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Variable,
    children,
    map_children,
    substitute,
    variables,
    walk,
)
from theorycheck.prover.kernel.logic.lemmas import by_lemma
from theorycheck.prover.kernel.logic.meaning import (
    ONE,
    TWO,
    ZERO,
    as_call,
    index_of,
    variance,
)
from theorycheck.prover.kernel.logic.sequents import Sequent, written
from theorycheck.prover.kernel.logic.structure import by_any
from theorycheck.prover.kernel.logic.sums import by_adding_up
from theorycheck.prover.kernel.work import StuckError
from theorycheck.prover.search.logic import equalities, facts
from theorycheck.prover.search.logic.arguments import Argument, Found, Search, new_name
from theorycheck.prover.search.logic.cases import instead
from theorycheck.prover.search.logic.closing import solver
from theorycheck.prover.search.logic.shapes import (
    Combination,
    affine,
    calls,
    divided,
    is_chance,
    leaves,
    logarithm,
    minus,
    negated,
    plus,
    same,
    simplified,
    times,
)

HOEFFDING, SUBGAUSSIAN, GENERATING = (
    f"library/{name}" for name in ("mean/hoeffding", "mean/subgaussian", "one/hoeffding")
)


class _Law(NamedTuple):
    lemma: str
    centre: Formula
    deviation: Formula
    values: dict[str, Formula]
    """Of the lemma's own symbols."""


def bounded(search: Search, goal: Sequent, depth: int) -> Found | None:
    """Bound each chance, or each generating function, by what is known of the law."""
    argument, means = Argument(goal), search.open_in(goal.claim, "mean")
    for mean in means if len({*map(is_chance, means)}) == 1 else ():
        with contextlib.suppress(StuckError):
            if not is_chance(mean):
                _by_hoeffdings_lemma(search, argument, mean)
            elif (event := as_call(children(mean.arguments[0])[0])).name in ("<", "<=", ">", ">="):
                small, large = event.arguments[:: 1 if "<" in event.name else -1]
                _by_markov(search, argument, mean, small, large)
                _by_a_normal_tail(search, argument, mean, small, large)
    return argument.then(search.close) if argument.goal is not goal else None


def bounds_a_generating_function(hypothesis: Call) -> bool:
    parts = (x for x in walk(hypothesis) if is_call(x, "mean"))
    return hypothesis.name == "forall" and any(is_call(x.arguments[0], "exp") for x in parts)


def _cite(search: Search, argument: Argument, name: str, values: dict[str, Formula]) -> bool:
    texts = {symbol: written(value) for symbol, value in values.items()}
    return argument.apply(search.at(0), by_lemma, name, texts)


def _mean_of(goal: Sequent, term: Formula) -> Formula:
    mean, equations = call("mean", term), (h.arguments for h in goal.hypotheses if h.name == "==")
    return next((b for a, b in equations if same(a, mean) and not is_call(b, "mean")), mean)


def _by_hoeffdings_lemma(search: Search, argument: Argument, mean: Call) -> None:
    goal, body = argument.goal, mean.arguments[0]
    if not is_call(body, "exp") or GENERATING not in goal.theorems:
        return
    for leaf, low, high in facts.ranges(goal):
        line, centre = affine(body.arguments[0], leaf), _mean_of(goal, leaf)
        if line and not any(map(goal.is_random, line)):
            values = {"X": leaf, "mu": centre, "s": line[0], "low": low, "high": high}
            rest = simplified(plus(line[1], times(line[0], centre)))
            if _cite(search, argument, GENERATING, values) and rest != ZERO:
                centred = call("exp", times(line[0], minus(leaf, centre)))
                equalities.combine(search, argument, mean, [(call("exp", rest), centred)], ZERO)


def _by_markov(
    search: Search, argument: Argument, chance: Call, small: Formula, large: Formula
) -> None:
    """For each function of the same quantity whose mean a hypothesis bounds."""

    def at_level(node: Formula) -> Formula:
        is_size = node == large or call("abs", node) == large
        return small if is_size else map_children(node, at_level)

    goal = argument.goal
    for mean in calls(
        (h.arguments[0] for h in goal.hypotheses if h.name in ("<=", "<", "==")), "mean"
    ):
        if not (goal.is_random(level := at_level(body := mean.arguments[0])) or level == body):
            terms = [(level, chance.arguments[0]), (negated(ONE), body)]
            argument.apply(
                search.at(0), by_adding_up, chance, terms, ZERO, "<=", "Markov's inequality"
            )


def _laws(
    search: Search, goal: Sequent, draw: Formula, index: Variable, size: Formula
) -> Iterator[_Law]:
    """What the hypotheses say of the draw at any index."""
    about = Argument(
        goal.showing(call("forall", call("<=", call("mean", draw), ZERO), index, ONE, size))
    )
    about.apply(search.at(0), by_any, index.name)
    facts.gather(search, about, 0)
    mean = _mean_of(about.goal, draw)
    for _, low, high in facts.ranges(about.goal):
        yield _Law(HOEFFDING, mean, divided(minus(high, low), TWO), {"low": low, "high": high})
    for h in about.goal.hypotheses:
        match h:
            case Call("forall", (Call("<=", (Call("mean", (moment,)), bound)), Variable(s))):
                power, limit = (substitute(logarithm(x), {s: ONE}) for x in (moment, bound))
                if (line := affine(power, draw)) and line[0] == ONE:
                    centre = simplified(negated(line[1]))
                    sigma = call("sqrt", simplified(times(TWO, limit)))
                    yield _Law(
                        SUBGAUSSIAN,
                        mean if is_call(centre, "mean") else centre,
                        sigma,
                        {"sigma": sigma},
                    )


def _by_a_normal_tail(
    search: Search, argument: Argument, chance: Call, small: Formula, large: Formula
) -> None:
    """Where the event is that one sum of independent terms strays, to one side or to either."""
    goal = argument.goal
    is_two_sided = is_call(large, "abs") and not goal.is_random(small)
    gap, level = (children(large)[0], small) if is_two_sided else (minus(large, small), ZERO)
    total, outer = _linear_in(goal, gap)
    if HOEFFDING not in goal.theorems or not is_call(total, "sum") or total.arguments[2] != ONE:
        return
    index, size = Variable(new_name(goal, "i_")), total.arguments[3]
    draw, inner = _linear_in(goal, substitute(total.arguments[0], {index_of(total): index}))
    law = next(_laws(search, goal, draw, index, size), None)
    if not law or index.name in variables(plus(*inner, law.centre, law.deviation)):
        return
    # The gap is scale*(average - centre) + offset.
    scale = simplified(times(outer[0], size, inner[0]))
    offset = plus(outer[1], times(outer[0], size, plus(inner[1], times(inner[0], law.centre))))
    sign = ONE if solver(goal.showing(call(">", scale, ZERO))) else negated(ONE)
    values = law.values | {f"X[{index.name}]": draw, "mu": law.centre, "n": size}
    terms: Combination = [(ONE, chance.arguments[0])]
    for z, shift in ((sign, offset), (negated(sign), negated(offset)))[: 1 + is_two_sided]:
        a = divided(minus(level, shift), times(sign, scale))
        cost = Binary(
            "/", times(size, Binary("^", a, TWO)), times(TWO, Binary("^", law.deviation, TWO))
        )
        if not _cite(search, argument, law.lemma, values | {"z": z, "a": a, "L": cost}):
            return
        terms.append((negated(ONE), children(argument.goal.hypotheses[-1].arguments[0])[0]))
    argument.apply(search.at(0), by_adding_up, chance, terms, ZERO, "<=", "")


def _linear_in(goal: Sequent, node: Formula) -> tuple[Formula, tuple[Formula, Formula]]:
    """Its one random part, with the slope and the constant."""
    parts = [*filter(goal.is_random, leaves(node))]
    if len(parts) != 1 or not (line := affine(node, parts[0])):
        raise StuckError("it is not linear in one random term")
    return parts[0], line


def centred(search: Search, goal: Sequent, depth: int) -> Found | None:
    """The mean square of a sum of independent terms is its variance, if its mean is 0."""
    squares = (x for x in search.open_in(goal.claim, "mean") if _is_square_of_a_sum(x.arguments[0]))
    for square in squares if any(one.joint != "any" for one in goal.declared) else ():
        inner = children(body := square.arguments[0])[0]
        mean, spread = call("mean", inner), variance(inner)
        for argument, value in islice(equalities.values(search, goal, mean), 1):
            is_centred = argument.show(search.at(0), call("==", value, ZERO))
            if is_centred and equalities.combine(search, argument, spread, [(ONE, body)], ZERO):
                for later, value in islice(equalities.values(search, argument.goal, spread), 1):
                    argument.go_on(later)
                    return instead(search, argument, square, value, depth)
    return None


def _is_square_of_a_sum(node: Formula) -> bool:
    is_square = isinstance(node, Binary) and (node.operator, node.right) == ("^", TWO)
    return is_square and bool(calls([node], "sum")) and not calls([node], "mean")
