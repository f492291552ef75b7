"""The regret that a policy is forced into while its index is infinite.

Say the index is infinite just while u <= phi(t). An arm that ends with u below the least phi of
the last n/2 rounds was infinite in all of them, so each of those rounds pulled an infinite arm.
But k arms allow only k*max(phi) such pulls.
"""

from flint import arb

from theorycheck.formulas.envelope import UnboundedError, envelope
from theorycheck.formulas.printing import text_of, tidied
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula, Negation, Relation, Variable, number, substitute
from theorycheck.policies.base import IndexPolicy
from theorycheck.regret.asymptotics import holds_eventually, power_of_n
from theorycheck.regret.probe.floors import NO_FLOOR, Floor, Growth
from theorycheck.regret.probe.rounds import highest


def forced_count(policy: IndexPolicy, arms: int) -> Formula | None:
    """The formula phi, in t and n."""
    match policy.infinite_while:
        case None:
            return None
        case Relation(Variable("u"), "<=" | "<", count):
            return substitute(count, {"k": number(arms)})
    raise ValueError(f"{policy.text} does not state its forced pulls as u below a formula")


def forced_floor(count: Formula, arms: int, gaps: arb, rounds: int, horizon: int) -> Floor:
    """`gaps` is the sum of the gaps."""
    first, values = rounds // 2 + 1, {"n": arb(horizon)}
    if first <= arms:
        return NO_FLOOR
    least = -highest(Negation(count), values, first, rounds)
    if not (least > 0 and arms * highest(count, values, first, rounds) < rounds - first):
        return NO_FLOOR
    pulls = Floor(least).text
    step = f"{_rule(count)} So by round {rounds:,} every arm has at least `{pulls}` pulls."
    return Floor((gaps * least).lower(), (step,), ("Arb",))


def forced_growth(count: Formula, arms: int, gaps: Formula) -> Growth | None:
    last_half = {"t": (formula("n/2"), formula("n"))}
    try:
        least, most = envelope(count, last_half, holds_eventually)
    except UnboundedError:
        return None
    power = power_of_n(least)
    fits = Relation(formula("k*most", k=number(arms), most=most), "<", formula("n/2 - 1"))
    if power is None or not holds_eventually(fits):
        return None
    step = f"{_rule(count)} So for large `n` every arm has at least `{text_of(least)}` pulls."
    return Growth(tidied(formula("gaps*least", gaps=gaps, least=least)), power, (step,), ("Arb",))


def _rule(count: Formula) -> str:
    return f"An arm's index is infinite while it has fewer than `{text_of(count)}` pulls."
