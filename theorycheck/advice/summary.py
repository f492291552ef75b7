"""The answers in a sentence each."""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context

from theorycheck.advice.findings import CERTIFIED, Arm, Bound, Performance

_MOST_NAMED = 3
_RIVALS = {
    "recommended": "{} cannot be told from it",
    "ruined": "a ruinous run rules out {}",
    "unranked": "{} took too long to rank, and may be better",
}


def answer(
    arms: Sequence[Arm], bounds: Sequence[Bound], policies: Sequence[Performance], horizon: int
) -> list[str]:
    """Which policy and at what cost; how sure that is; and what it assumes."""
    chosen = [played for played in policies if played.recommended]
    if not (chosen and any(arm.gap for arm in arms)):
        return []
    best = chosen[0]
    in_turn = sum(arm.gap for arm in arms) / len(arms) * best.rounds[-1]
    stop = "" if best.rounds[-1] == horizon else ", where its simulation stopped,"
    cost = (
        f"Use {best.policy}: over {best.rounds[-1]:,} rounds{stop} it earns about "
        f"{_rough(max(best.regret[-1], best.probe_floor))} less than the best arm would, where "
        f"pulling the arms in turn loses {_rough(in_turn)}."
    )
    low, high = _rough(best.low, ROUND_FLOOR), _rough(best.high, ROUND_CEILING)
    span = f"between {low} and {high}"
    span = span if best.high < math.inf else f"at least {low}"
    proofs = (b for b in bounds if b.id == CERTIFIED and b.policy == best.policy and b.applies)
    proof = "".join(f" and is proved to be at most {math.ceil(b.value or 0):,}" for b in proofs)
    sure = f"That regret is {span} (95% confidence each way){proof}; {_rivals(policies, best)}."
    laws = "like those in the data" if arms[0].samples else "from the laws given"
    tuning = f"; the policy takes {best.assumes}" if best.assumes else ""
    assumed = (
        f"This assumes independent rewards {laws}{tuning}; and the upper limit leaves out any run "
        f"worse than those seen, in {_tried(best)}."
    )
    return [cost, sure, assumed]


def _tried(best: Performance) -> str:
    further = f" and {best.starts - best.runs:,} further starts" * (best.starts > best.runs)
    return f"{best.runs:,} whole run{'s' * (best.runs > 1)}{further}"


def _rivals(policies: Sequence[Performance], best: Performance) -> str:
    said = []
    # One that had lost more than this when it stopped is no rival, though too few runs show it.
    policies = [p for p in policies if p.outcome != "unranked" or p.regret[-1] <= best.high]
    for outcome, words in _RIVALS.items():
        names = [p.policy for p in policies if p.outcome == outcome and p is not best]
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
        if names:
            listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
            said.append(words.format(listed))
    return "; ".join(said) or "the others lost more"


def summary(arms: Sequence[Arm], bounds: Sequence[Bound]) -> list[str]:
    best = [arm for arm in arms if arm.gap == 0]
    if len(best) == len(arms):
        return ["Every arm has the same mean, so every policy has regret 0."]
    names = " and ".join(arm.name for arm in best)
    return [
        f"Highest mean: {names}, ahead by {min(arm.gap for arm in arms if arm.gap):.4g}.",
        _guarantee(bounds),
        _floor(bounds),
    ]


def _rough(value: float, rounding: str = ROUND_HALF_EVEN, digits: int = 3) -> str:
    return _rounded(float(Context(digits, rounding).create_decimal(f"{value:.12g}")))


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:.4g}"


def _guarantee(bounds: Sequence[Bound]) -> str:
    useful = [b for b in bounds if b.side == "upper" and b.applies and not b.vacuous]
    if not useful:
        return "No guarantee that applies at this horizon beats pulling the arms in turn."
    least = min(useful, key=lambda bound: bound.value or 0)
    most = _rough(least.value or 0, ROUND_CEILING, 4)
    return f"Best guarantee: regret at most {most} for {least.policy}, by {least.id}."


def _floor(bounds: Sequence[Bound]) -> str:
    floors = [b for b in bounds if b.side == "lower" and b.applies]
    if not floors:
        return "No lower bound says anything at this horizon."
    values = sorted(bound.value or 0 for bound in floors)
    span = " to ".join(dict.fromkeys(map(_rounded, (values[0], values[-1]))))
    return (
        f"Least possible regret: about {span}, by what the policy may assume. This extends a "
        "limit to the horizon, so a policy can fall below it."
    )
