"""Looks for points at which a fact fails. Nothing found here counts until it is rechecked."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import Any

import z3
from flint import arb, ctx

from theorycheck.formulas.balls import ball, to_ball
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.prover.kernel import functions
from theorycheck.prover.kernel.enclosures import INFINITY, exact
from theorycheck.prover.kernel.functions import Fact
from theorycheck.prover.kernel.regions import Region
from theorycheck.prover.kernel.terms import Term, constant
from theorycheck.prover.kernel.witnesses import Point
from theorycheck.prover.kernel.wording import formula_of
from theorycheck.prover.kernel.work import StuckError, allowance
from theorycheck.prover.search import numbers
from theorycheck.prover.search.sampling import Pick, Sample, Sampler
from theorycheck.prover.search.zeros import zeros

_GRID = (
    *("0", "1", "2", "1/2", "-1", "3", "10", "1/10", "-1/2", "100", "1/1000", "-10", "1000"),
    *("10^4", "10^12", "1/10^12", "10^100", "1/10^100", "ceil(exp(10^4))", "exp(-10^4)"),
    *("ceil(exp(10^9))", "exp(-10^9)", "ceil(exp(exp(60)))", "exp(-exp(60))"),
)


def grid(names: Sequence[str], most: int) -> Iterator[Point]:
    """Needs no algebra, so it also serves formulas that cannot be lowered."""
    width = max(2, int(most ** (1 / max(len(names), 1))))
    values = [formula(text) for text in _GRID[:width]]
    for chosen in islice(product(values, repeat=len(names)), most):
        yield dict(zip(names, chosen, strict=True))


def fails(found: arb, operator: str) -> bool:
    if operator == "!=":
        return found.is_zero()
    return bool(found < 0 or (found > 0 if operator == "==" else operator == ">" and found <= 0))


def quick(fact: Fact, region: Region) -> Iterator[Point]:
    sampler = Sampler(region, fact.term.variables)
    bad = (s for s in sampler.samples(80, reach=25) if fails(s.of(fact.term), fact.operator))
    for sample in islice(bad, 12):
        yield from _written(sample, region)


def descents(fact: Fact, region: Region) -> Iterator[Point]:
    if fact.term.variables:
        sampler = Sampler(region, fact.term.variables)
        for sample in _descents(fact, sampler, count=200, starts=4, reach=20):
            yield from _written(sample, region, recognise=True)


def thorough(fact: Fact, region: Region) -> Iterator[Point]:
    """Descends from the worst samples, then tries exact special points, then asks Z3."""
    yield from descents(fact, region)
    yield from islice(_special(fact, Sampler(region, fact.term.variables)), 400)
    yield from _from_solver(fact, region, 60)


def exhaustive(fact: Fact, region: Region) -> Iterator[Point]:
    yield from _from_solver(fact, region, 200)
    with ctx.workprec(1400):
        found = list(islice(_descents(fact, Sampler(region, fact.term.variables), 900, 10, 400), 6))
    for sample in found:
        yield from _written(sample, region, recognise=True)


def _written(sample: Sample, region: Region, recognise: bool = False) -> Iterator[Point]:
    typed = {name: x for name, x in sample.point.items() if name.isidentifier()}
    point = {name: numbers.formula_near(x, name in region.integers) for name, x in typed.items()}
    yield point
    # On an edge or at a point of equality, only the exact number will do.
    for tolerance in (1e-40, 1e-7) if recognise else (1e-40,):
        guesses = {name: next(numbers.recognised(x, tolerance), None) for name, x in typed.items()}
        yield point | {name: formula_of(x) for name, x in guesses.items() if x is not None}


def _descents(
    fact: Fact, sampler: Sampler, count: int, starts: int, reach: float
) -> Iterator[Sample]:
    term, operator = fact
    pieces = [(abs(ball(c)), powers) for c, powers in term.monomials]

    def slack(sample: Sample | None) -> arb:
        """The value, relative to the size of its parts."""
        if sample is None or not (found := sample.of(term)).is_finite():
            return INFINITY
        if fails(found, operator):
            return -INFINITY
        size = arb(0)
        for part, powers in pieces:
            for atom, power in powers:
                part = part * abs(sample.known[atom]) ** power
            size += part
        relative = abs(found * sample.of(term.denominator)) / size
        return relative.mid() if relative > 0 else INFINITY

    scored = sorted(((slack(s), s) for s in sampler.samples(count, reach, 1)), key=lambda p: p[0])
    yield from islice((sample for score, sample in scored if score < 0), 8)
    # The least slack is often at a harmless point of equality, so moderate points start too.
    moderate = [pair for pair in scored if all(abs(p.scale) < 2.5 for p in pair[1].picks)]
    spread = moderate[:: max(1, len(moderate) // (3 * starts))]
    for score, sample in [*moderate[:1], *scored[: starts // 2], *spread[1 : starts + 1]]:
        if score.is_finite():
            yield _descend(sample, score, sampler, slack)


def _descend(
    sample: Sample, score: arb, sampler: Sampler, slack: Callable[[Sample | None], arb]
) -> Sample:
    steps = [0.25] * len(sample.order)
    for _ in range(70):
        for place, step in enumerate(steps):
            pick = sample.picks[place]
            if abs(step) < 1e-15 or pick.plain is not None or abs(pick.scale) > 1e4:
                continue
            steps[place] = step / 3
            for move in (step, -step):
                moved = Pick(pick.scale + move, pick.side, None, pick.follows)
                picks = (*sample.picks[:place], moved, *sample.picks[place + 1 :])
                trial = sampler.place(sample.order, picks)
                if trial and (better := slack(trial)) < score:
                    sample, score, steps[place] = trial, better, max(-1, min(1, 1.7 * move))
                    break
            if score < 0:
                return sample
    return sample


def _special(fact: Fact, sampler: Sampler) -> Iterator[Point]:
    """Exact points on edges, at zeros and at stationary points."""
    names = sampler.names
    for turn in range(len(names)):
        order = names[turn:] + names[:turn]
        yield from islice(_extended(fact.term, sampler, order, {}), 400 // len(names))


def _extended(
    term: Term, sampler: Sampler, order: tuple[str, ...], chosen: dict[str, Term]
) -> Iterator[Point]:
    if len(chosen) == len(order):
        yield {name: formula_of(x) for name, x in chosen.items() if name.isidentifier()}
        return
    name, numbers_only = order[len(chosen)], Region()
    stage = sampler.stage(order[: len(chosen) + 1])
    options = [bound.at for bound in stage.bounds(name) if not bound.strict]
    with contextlib.suppress(StuckError):
        options += [*zeros(term, name), *zeros(functions.derivative(term, name), name)]
    options += [constant(Fraction(text)) for text in ("1", "0", "1/2", "2", "-1", "1/4", "4")]
    for option in dict.fromkeys(x for x in options if x.variables <= chosen.keys()):
        try:
            values = {**chosen, name: functions.substitute(option, chosen, numbers_only)}
            facts = [(functions.substitute(t, values, numbers_only), o) for t, o in stage.facts]
            if not all(numbers_only.shows(*fact) for fact in facts):
                continue
            rest = functions.substitute(term, values, numbers_only)
        except StuckError:
            continue
        yield from _extended(rest, sampler, order, values)


def _from_solver(fact: Fact, region: Region, effort: float) -> Iterator[Point]:
    if (found := region.query(fact, whole=bool(region.integers)).solution(effort)) is not None:
        near = {name: _rational(x) for name, x in found.items()}
        yield {name: numbers.written(x) for name, x in near.items() if name.isidentifier()}
        balls = {name: ball(x) for name, x in near.items() if name.isidentifier()}
        guesses = {name: next(numbers.recognised(x, 1e-30), None) for name, x in balls.items()}
        yield {
            name: numbers.written(near[name]) if x is None else formula_of(x)
            for name, x in guesses.items()
        }


def _rational(x: Any) -> Fraction:
    x = x.approx(40) if z3.is_algebraic_value(x) else x
    return Fraction(0 if x is None else x.as_string())


def simplified(point: Point, is_good: Callable[[Point], bool]) -> Point:
    """Make each number in turn as simple as it can be while the point stays good."""
    best: dict[str, Formula] = dict(point)
    with allowance(400):
        for name in [*sorted(point)] * min(2, len(point)):
            with ctx.workprec(1400):
                near = to_ball(best[name], {})
            if numbers.fraction_near(near) is None:
                continue
            for option in dict.fromkeys(numbers.simpler(exact(near))):
                trial = best | {name: numbers.written(option)}
                if trial == best or (len(repr(trial)) < len(repr(best)) + 200 and is_good(trial)):
                    best = trial
                    break
    return best
