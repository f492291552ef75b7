"""What follows at once from the hypotheses, about the terms in hand."""

import contextlib
from collections.abc import Iterable, Iterator
from functools import partial

from theorycheck.formulas.logic import QUANTIFIERS, call, is_call, is_entry, name_of, parts_of
from theorycheck.formulas.tree import (
    COMPARISONS,
    Binary,
    Call,
    Formula,
    Variable,
    substitute,
    variables,
    walk,
)
from theorycheck.prover.kernel.logic.independence import by_copy, moved
from theorycheck.prover.kernel.logic.meaning import (
    EXTREMES,
    ONE,
    ZERO,
    index_of,
    is_limit,
    is_over_reals,
    within,
)
from theorycheck.prover.kernel.logic.sequents import Sequent
from theorycheck.prover.kernel.logic.structure import by_choosing, by_instance
from theorycheck.prover.kernel.logic.sums import (
    by_adding_up,
    by_extreme,
    by_multiplying,
    by_one_term,
    over,
)
from theorycheck.prover.kernel.work import StuckError
from theorycheck.prover.search.logic.arguments import (
    CHEAP,
    Argument,
    Found,
    Method,
    Search,
    new_name,
)
from theorycheck.prover.search.logic.closing import solver, unknowns
from theorycheck.prover.search.logic.matching import indices_for
from theorycheck.prover.search.logic.shapes import (
    LINEAR,
    calls,
    factors,
    ground,
    has,
    is_chance,
    leaves,
    minus,
    negated,
    outer,
    range_of,
    varying_in,
    with_index,
)

_ROUNDS, _MOST_INSTANCES = 3, 6


def in_hand(goal: Sequent) -> list[Call]:
    """The claim, and the hypotheses that share an unknown with it."""
    own = unknowns(goal.claim)
    near = (
        h for h in goal.hypotheses if h.name not in QUANTIFIERS and (unknowns(h) & own or not own)
    )
    return [goal.claim, *near]


def _terms(claims: Iterable[Call]) -> list[Formula]:
    return [*dict.fromkeys(part for claim in claims for part in ground(claim))]


def gather(search: Search, argument: Argument, depth: int) -> None:
    """Names what exists, and takes instances of what holds for all."""
    start, tried = argument.goal, set[object]()
    routine = search.at(min(depth, 0))
    for _ in range(_ROUNDS):
        before = argument.goal
        fresh = [h for h in before.hypotheses[len(start.hypotheses) :] if h.name not in QUANTIFIERS]
        claims = [*in_hand(start), *(h for h in start.local if h.name in COMPARISONS), *fresh]
        terms = _terms(claims)
        for extreme in calls(claims, *EXTREMES):
            argument.apply(solver, by_extreme, extreme)
        for mean in (term for term in terms if is_call(term, "mean") and term not in tried):
            tried.add(mean)
            first_copy(argument, mean)
        for hypothesis in argument.goal.hypotheses:
            if hypothesis.name == "exists" and not _is_chosen(argument.goal, hypothesis):
                name = new_name(argument.goal, index_of(hypothesis))
                argument.apply(solver, by_choosing, hypothesis, name, cites=(hypothesis,))
            elif hypothesis.name == "forall":
                for value in _values(argument.goal, hypothesis, terms):
                    if (hypothesis, value) not in tried:
                        tried.add((hypothesis, value))
                        argument.apply(solver, by_instance, hypothesis, value, cites=(hypothesis,))
            elif hypothesis.name == "implies" and hypothesis not in tried:
                guard, claim = parts_of(hypothesis)
                if claim not in argument.goal.known and (
                    hypothesis in fresh or hypothesis in claims
                ):
                    tried.add(hypothesis)
                    is_new = (hypothesis in fresh or depth > 0) and bool(
                        calls([claim], *LINEAR) or unknowns(start.claim) <= unknowns(claim)
                    )
                    _ = argument.show(routine if is_new else solver, guard) and argument.show(
                        solver, claim
                    )
        if argument.goal is before:
            return


def _values(goal: Sequent, general: Call, terms: list[Formula]) -> list[Formula]:
    values = indices_for(goal, general, terms)
    for name in sorted(goal.integers & goal.names - goal.random) if not values else ():
        if name.isidentifier():
            instance = substitute(general.arguments[0], {index_of(general): Variable(name)})
            own = [x for x in ground(instance) if isinstance(x, Call) and name in variables(x)]
            values += [Variable(name)] * (any(x in terms for x in own) or weighs(instance, terms))
    if (
        not values
        and is_over_reals(general)
        and not any(is_entry(p) or is_call(p, "mean") for p in walk(general))
    ):
        values = [leaf for leaf in leaves(goal.claim) if isinstance(leaf, Variable)]
    return [x for x in values if is_over_reals(general) or goal.is_whole(x)][:_MOST_INSTANCES]


def weighs(fact: Formula, terms: list[Formula]) -> bool:
    """Whether it fixes the total of what is a factor in a sum among the terms."""
    if not is_call(fact, "==") or not is_call(total := fact.arguments[0], "sum"):
        return False
    return any(
        with_index(total, index_of(term)).arguments[0] in factors(term.arguments[0])
        for term in terms
        if is_call(term, "sum") and range_of(term) == range_of(total)
    )


def _is_chosen(goal: Sequent, exists: Call) -> bool:
    stem = index_of(exists)
    for name in (name for name in goal.names if name.startswith(stem) and name.isidentifier()):
        if is_over_reals(exists) or name in goal.integers:
            body = goal.put(exists.arguments[0], stem, Variable(name))
            if body in goal.known or (is_call(body, "and") and {*body.arguments} <= goal.known):
                return True
    return False


def first_copy(argument: Argument, mean: Call, method: Method = solver) -> None:
    """A mean of one copy is that of the first, through which all copies meet."""
    goal = argument.goal
    copies = {one.name for one in goal.declared if one.joint == "copies"}
    read = [p for p in ground(mean.arguments[0]) if is_entry(p) and name_of(p) in copies]
    for own in dict.fromkeys(entry.arguments for entry in read if {*entry.arguments} != {ONE}):
        ones = [ONE] * len(own)
        if not argument.apply(solver, by_copy, mean, [*own], ones):
            with contextlib.suppress(StuckError):
                first = call("mean", moved(goal, mean.arguments[0], own, ones))
                argument.apply(method, by_copy, first, ones, [*own])


def signs(search: Search, argument: Argument, depth: int) -> None:
    """Of the sums, means and products in hand; and that a sum with a sign is above each term."""
    claims = in_hand(argument.goal) if depth > CHEAP else [argument.goal.claim]
    linears = [x for x in calls(claims, *LINEAR) if not is_chance(x)][:6]
    cheap = search.holding(linears, CHEAP)
    strict = [p for p in outer(argument.goal.claim) if is_call(p, "<", ">", "!=", "log")]
    for linear in linears:
        body, goal = linear.arguments[0], argument.goal
        is_strict = any(p.name != "log" or calls([p], *LINEAR) for p in strict)
        if search.open_in(linear, *LINEAR) and solver(goal.showing(*goal.conditions(linear))):
            for sign in (">", ">=")[not is_strict or is_limit(linear) :]:
                if argument.apply(cheap, by_adding_up, linear, [(ONE, body)], ZERO, sign, ""):
                    break
        is_constant = linear.name != "integral" and not varying_in(goal, linear)(body)
        if is_constant and (body != ONE or linear.name == "mean"):
            argument.apply(cheap, by_adding_up, linear, [(ONE, body)], negated(body), "==", "")
        has_sign = any(call(sign, linear, ZERO) in argument.goal.known for sign in (">", ">="))
        if linear.name == "sum" and has_sign and depth > CHEAP:
            values = indices_for(argument.goal, linear, _terms([*claims, *goal.local]))
            if not values and search.matches_inner_sums:
                values = _by_inner_sums(argument.goal, linear)
            _above_its_terms(cheap, argument, linear, values)
    for product in calls(claims, "prod"):
        body = product.arguments[0]
        method = search.holding([product, *linears], CHEAP)
        if is_call(body, "exp"):
            argument.apply(method, by_multiplying, product, body.arguments[0])
        elif search.open_in(product, "prod"):
            argument.show(partial(_by_its_factors, method, product), call("<=", ZERO, product))


def _by_its_factors(method: Method, product: Call, goal: Sequent) -> Found | None:
    argument = Argument(goal)
    argument.apply(method, by_multiplying, product, minus(product.arguments[0], ONE))
    return argument.then(solver)


def _by_inner_sums(goal: Sequent, total: Call) -> list[Formula]:
    """The indices at which a sum within its term also stands in the claim."""
    index = index_of(total)
    inner = [x for x in calls([total.arguments[0]], "sum") if index in variables(x)]
    named = (Variable(name) for name in sorted(variables(goal.claim) & goal.integers))
    return [x for x in named if any(has(goal.claim, substitute(y, {index: x})) for y in inner)]


def _above_its_terms(cheap: Method, argument: Argument, total: Call, values: list[Formula]) -> None:
    goal, (body, *_) = argument.goal, total.arguments

    def by_the_others(part: Sequent, value: Formula) -> Found | None:
        inner = Argument(part)
        if not inner.apply(solver, by_one_term, total, value):
            return None
        first, last = total.arguments[2:]
        for rest in (
            over(total, first, minus(value, ONE)),
            over(total, Binary("+", value, ONE), last),
        ):
            inner.apply(cheap, by_adding_up, rest, [(ONE, body)], ZERO, ">=", "")
        return inner.then(solver)

    for value in filter(goal.is_whole, values[:2]):
        if solver(goal.showing(*within(total, value))):
            claim = call("<=", goal.at(total, value), total)
            argument.show(partial(by_the_others, value=value), claim)


def ranges(goal: Sequent) -> Iterator[tuple[Formula, Formula, Formula]]:
    """Each random unknown under a mean in the claim that lies between two constants, with those."""
    links = [
        h.arguments[:: 1 if "<" in h.name else -1]
        for h in goal.hypotheses
        if h.name in ("<", "<=", ">", ">=")
    ]
    inside = (leaf for mean in calls([goal.claim], "mean") for leaf in leaves(mean.arguments[0]))
    for leaf in dict.fromkeys(filter(goal.is_random, inside)):
        lows = [low for low, x in links if x == leaf and not goal.is_random(low)]
        highs = [high for x, high in links if x == leaf and not goal.is_random(high)]
        if lows and highs:
            yield leaf, lows[0], highs[0]
