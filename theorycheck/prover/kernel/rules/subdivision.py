"""Branch and bound in Arb."""

from flint import arb, arb_series

from theorycheck.prover.kernel import functions
from theorycheck.prover.kernel.enclosures import REALS, Box, Interval, span, value
from theorycheck.prover.kernel.proofs import Goal, Proof, rule
from theorycheck.prover.kernel.regions import Region
from theorycheck.prover.kernel.rules.algebra import need_inequality
from theorycheck.prover.kernel.terms import Atom, Term
from theorycheck.prover.kernel.work import memoised, spend

_ORDER = 7
_MOST_CELLS = 100_000


@rule
def by_subdivision(goal: Goal) -> Proof | None:
    """Ball arithmetic shows the term to be positive on each of some cells that cover the region."""
    (term, operator), region = goal
    need_inequality(operator)
    if (count := _cells(term, region, region.facts)) is None:
        return None
    return Proof(goal, f"{{}}, by ball arithmetic on {count} cells.", (goal.fact,))


@memoised
def _cells(term: Term, region: Region, facts: tuple[functions.Fact, ...]) -> int | None:
    linked = [fact for fact in facts if len(fact.term.variables) > 1 or fact.term.depth]
    linked += [fact for fact in facts if fact.term.size > 2 and fact not in linked]
    names = sorted(term.variables.union(*(fact.term.variables for fact in linked)))
    slopes = {name: functions.derivative(term, name) for name in sorted(term.variables)}
    pending = [({name: region.box.get(name, REALS) for name in names}, 0)]
    for count in range(_MOST_CELLS):
        if not pending:
            return count
        cell, depth = pending.pop()
        known: dict[Atom, Interval] = {}
        if any(o != "!=" and span(u, cell, known).high < 0 for u, o in linked):
            continue
        if span(term, cell, known).low > 0 or _is_positive_by_taylor(term, slopes, cell):
            continue
        if not names or depth > 90 * len(names):
            return None
        name = names[depth % len(names)]
        low, high = cell[name]
        middle = _middle(low, high)
        if not low <= middle <= high:
            return None
        halves = (Interval(low, middle), Interval(middle, high))
        pending += [({**cell, name: half}, depth + 1) for half in halves]
    return None


def _middle(low: arb, high: arb) -> arb:
    if high <= 0 and low < 0:
        return -_middle(-high, -low)
    if not high.is_finite():
        return (2 + low * low).mid() if low >= 0 else arb(0)
    if not low.is_finite():
        return arb(0)
    if low >= 0 and high > 16 * low + 16:
        return ((low + 1) * high).sqrt().mid()
    return ((low + high) / 2).mid()


def _is_positive_by_taylor(term: Term, slopes: dict[str, Term], cell: Box) -> bool:
    if not all(cell[name].is_finite for name in slopes):
        return False
    balls = {name: cell[name].low.union(cell[name].high) for name in slopes}
    centre = {name: ball.mid() for name, ball in balls.items()}
    known: dict[Atom, arb] = {}
    # A finite ball shows that the term is smooth on the whole cell.
    if not value(term, balls, known).is_finite():
        return False
    if len(slopes) != 1:
        change = (value(slopes[n], balls, known) * (balls[n] - centre[n]) for n in slopes)
        return bool(sum(change, value(term, centre)) > 0)
    (name,) = slopes
    spend(0.05 * term.size)
    try:
        near, wide = (
            value(term, {name: arb_series([at[name], 1], prec=_ORDER + 1)})
            for at in (centre, balls)
        )
    except (ValueError, ZeroDivisionError):
        return False
    if min(near.prec, wide.prec) <= _ORDER:
        return False
    step, bound = balls[name] - centre[name], wide[_ORDER]
    for k in reversed(range(_ORDER)):
        bound = near[k] + step * bound
    return bool(bound > 0)
