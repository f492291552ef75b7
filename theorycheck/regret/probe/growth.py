"""The starvation bound as a formula in n, for all large horizons."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from flint import arb

from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.envelope import Range, UnboundedError, envelope
from theorycheck.formulas.floats import to_floats
from theorycheck.formulas.printing import text_of, tidied
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula, Relation, number, variables
from theorycheck.laws.base import Law
from theorycheck.numerics.decimals import decimal_above, decimal_below
from theorycheck.numerics.figures import as_formula
from theorycheck.probability.reward_tails import DOWN, far_tail
from theorycheck.regret.asymptotics import holds_eventually, power_of_n, tends_to_infinity
from theorycheck.regret.probe.events import BadReward
from theorycheck.regret.probe.floors import Growth
from theorycheck.regret.probe.rivals import Rival
from theorycheck.regret.probe.starvation import Starvation

# Candidates are ranked, and hopeless ones dropped, by how they fare at this horizon.
_FAR, _FURTHER = 1e300, 10**12
_ROUNDS = np.geomspace(1, _FAR, 300)
_COUNTS = np.unique(np.geomspace(1, 1e7, 1500).round())
_MARGIN = 1.02
_MOST_ATTEMPTS = 3


@dataclass(frozen=True)
class _Guess:
    """A way to starve one arm for n rounds. With no event, one reward is far enough down."""

    log_chance: float
    event: BadReward | None = None
    count: int = 1
    grows: bool = False


@dataclass(frozen=True)
class _Starved:
    chance: Formula
    pulls: Formula
    step: str


def starvation_growth(probe: Starvation) -> Growth | None:
    """A bound that grows as a power of n, if the probe finds one."""
    options = []
    for rival in probe.rivals:
        guesses = [
            max(_guesses(probe, arm, rival.level), key=lambda guess: guess.log_chance)
            for arm in probe.bandit.optimal
        ]
        log_chance = float(rival.chance.log()) + sum(guess.log_chance for guess in guesses)
        options.append((log_chance, rival, guesses))
    options.sort(key=lambda option: option[0], reverse=True)
    for log_chance, rival, guesses in options[:_MOST_ATTEMPTS]:
        try:
            if log_chance > -math.log(_FAR) and (growth := _certify(probe, rival, guesses)):
                return growth
        except UnboundedError:
            continue
    return None


def _guesses(probe: Starvation, arm: Law, level: Formula) -> Iterator[_Guess]:
    yield _Guess(-math.inf)
    rounds = _ROUNDS + len(probe.bandit.arms)
    grid = {"u": _COUNTS[:, None], "t": rounds, "n": np.array(_FAR)}
    top = float(to_floats(level, {}))
    forced = 0 if probe.forced is None else to_floats(probe.forced, grid).max()
    for event in probe.index.bad_rewards(arm, level):
        ceiling = to_floats(event.ceiling, grid) + np.zeros((len(_COUNTS), 1))
        if (starved := (ceiling < top).all(axis=1) & (forced < _COUNTS)).any():
            count = int(_COUNTS[starved.argmax()])
            grows = probe.forced is not None or bool(variables(event.ceiling) & {"t", "n"})
            yield _Guess(count * float(event.chance.log()), event, count, grows)
    bonus = probe.index.first_bonus
    if bonus is not None and probe.forced is None and probe.index.estimator.within_rewards:
        tail = far_tail(arm, DOWN, formula("z"))
        if tail is not None and variables(bonus):
            yield _Guess(_log_chance_of_one(tail, bonus, top))


def _log_chance_of_one(tail: Formula, bonus: Formula, level: float) -> float:
    """Of a reward far enough down. If that is hopeless, its power of n may yet be above -1, so it
    is taken again much further out.
    """
    for stretch in (1, _FURTHER):
        n = arb(_FAR) ** stretch
        depth = to_ball(bonus, {"t": n, "n": n}) - level
        log_chance = to_ball(tail, {"z": depth}).log() / stretch
        if depth > 0 and log_chance > -math.log(_FAR):
            return float(log_chance)
    return -math.inf


def _certify(probe: Starvation, rival: Rival, guesses: list[_Guess]) -> Growth | None:
    least_gap = as_formula(min(gap for _, gap in probe.bandit.suboptimal))
    chance = formula("gap*q", gap=least_gap, q=decimal_below(rival.chance))
    lost, steps = formula("n"), [rival.step]
    for arm, guess in zip(probe.bandit.optimal, guesses, strict=True):
        if guess.event is None:
            starved = _by_one_reward(probe, arm, rival.level)
        else:
            starved = _by_a_run(probe, arm, rival.level, guess, guess.event)
        if starved is None:
            return None
        chance = formula("a*b", a=chance, b=starved.chance)
        lost = formula("a - b", a=lost, b=starved.pulls)
        steps.append(
            f"With probability at least `{text_of(starved.chance)}`, {starved.step}. Its index "
            f"then stays below `{text_of(rival.level)}` up to round `n`, so it is not pulled."
        )
    bound = tidied(formula("chance*lost", chance=chance, lost=lost))
    power = power_of_n(bound)
    if power is None or not power > 0:
        return None
    steps.append(f"So for large `n` the expected regret is at least `{text_of(bound)}`.")
    trusts = dict.fromkeys(("Arb", *probe.index.trusts, *rival.trusts))
    return Growth(bound, power, tuple(steps), tuple(trusts))


def _by_one_reward(probe: Starvation, arm: Law, level: Formula) -> _Starved | None:
    if probe.index.first_bonus is None:
        return None
    bonus = _ceiling(probe, probe.index.first_bonus, (number(1), number(1)))
    depth = tidied(formula("bonus + 1 - level", bonus=bonus, level=level))
    chance = far_tail(arm, DOWN, depth)
    if chance is None or not tends_to_infinity(depth):
        return None
    step = f"the first reward of `{arm.text}` is at most `-({text_of(depth)})`"
    return _Starved(tidied(chance), number(1), step)


def _by_a_run(
    probe: Starvation, arm: Law, level: Formula, guess: _Guess, event: BadReward
) -> _Starved | None:
    least = most = number(guess.count)
    if guess.grows:
        # A run any longer than a multiple of log n is too unlikely to give a power of n.
        rate = decimal_above(arb(_MARGIN * guess.count / math.log(_FAR)))
        least, most = formula("c*log(n)", c=rate), formula("c*log(n) + 1", c=rate)
    needs = [Relation(_ceiling(probe, event.ceiling, (least, most)), "<", level)]
    if probe.forced is not None:
        needs.append(Relation(_ceiling(probe, probe.forced, (least, most)), "<", least))
    if not all(map(holds_eventually, needs)):
        return None
    chance = tidied(formula("p^most", p=decimal_below(event.chance), most=most))
    count = f"ceil({text_of(least)})" if guess.grows else guess.count
    return _Starved(
        chance, most, f"the rewards of `{arm.text}` {event.words} up to its pull `{count}`"
    )


def _ceiling(probe: Starvation, node: Formula, pulls: Range) -> Formula:
    rounds = number(len(probe.bandit.arms) + 1), formula("n")
    return envelope(node, {"u": pulls, "t": rounds}, holds_eventually)[1]
