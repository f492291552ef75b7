"""What runs cost, in seconds of a model: the race's budget must not depend on a clock."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from theorycheck.core.errors import InputError
from theorycheck.engines.game import Game
from theorycheck.engines.players import Counts
from theorycheck.engines.simulation import Plan, Runs, checkpoints_for, plan
from theorycheck.estimators.empirical_divergence import EmpiricalDivergence
from theorycheck.estimators.sample_variance import SampleVariance
from theorycheck.laws.base import Law
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.law_class import Constraint
from theorycheck.policies.base import IndexPolicy, Policy, RoundRobin
from theorycheck.regret.bandit import Bandit

_START_SECONDS = 3e-4
_STATEFUL_NANOSECONDS = 25
"""For each arm."""
_CONTESTED_NANOSECONDS, _BRACKET_NANOSECONDS = 600, 2000
"""For each pull of an arm that is not the leader."""
_IMED_NANOSECONDS = 30
_SOLVING_NANOSECONDS: dict[object, int] = {
    Constraint.SUPPORT: 50,
    Constraint.VARIANCE: 60,
    Constraint.KURTOSIS: 5000,
}
_USUAL_SOLVING_NANOSECONDS = 400
"""For each distinct reward, each time that an arm's KL-inf is wanted."""
_STEPPED_AMONG_LEAPS, _ROUNDS_PER_ATOM = 500_000, 5000
_SETTLED_ROUNDS, _PILOT_ROUNDS, _PATIENCE = 10_000, 2_500_000, 10
_DEAREST_RUN, _DEAREST_ROUND = 0.4, 5e-6
"""Past the second, even a bracket takes seconds."""


def solves(policy: Policy) -> bool:
    """Whether it finds KL-inf numerically, which costs nearly as much early in a run as late."""
    return isinstance(policy, IndexPolicy) and isinstance(policy.estimator, EmpiricalDivergence)


def _solving_seconds(own: Plan, pulls: Counts) -> float:
    """From the pulls by run and arm. The leader's KL-inf is 0, and a rival's is wanted at each of
    its pulls and whenever the best mean has moved.
    """
    estimator = getattr(own.policy, "estimator", None)
    if not isinstance(estimator, EmpiricalDivergence):
        return 0.0
    distinct = [len(law.values) if isinstance(law, Finite | Sample) else np.inf for law in own.arms]
    atoms = 10 + np.where(np.less(distinct, 100), np.minimum(distinct, pulls / 2), pulls / 2)
    work = (pulls + 2 * np.log1p(pulls.sum(axis=1, keepdims=True)) ** 2) * atoms
    work[range(len(pulls)), pulls.argmax(axis=1)] = 0
    each = _SOLVING_NANOSECONDS.get(estimator.law_class.constraint, _USUAL_SOLVING_NANOSECONDS)
    return float(work.sum()) * each * 1e-9


def start_seconds(own: Plan, pulls: Counts) -> float:
    """From the pulls by start and arm."""
    stepped = _stepped_seconds(own, pulls.sum())
    return len(pulls) * _START_SECONDS + stepped + _solving_seconds(own, pulls)


def _stepped_seconds(own: Plan, rounds: float) -> float:
    return rounds * _nanoseconds(own.policy, len(own.arms)) * 1e-9


def _nanoseconds(policy: Policy, k: int) -> float:
    if not isinstance(policy, IndexPolicy):
        return _STATEFUL_NANOSECONDS * k
    if policy.estimator.against_best:
        return _IMED_NANOSECONDS
    return policy.estimator.nanoseconds * (k if policy.estimator.single_rounds else 1)


def _atoms(arms: Sequence[Law]) -> int:
    return max(len(arm.values) if isinstance(arm, Sample) else 0 for arm in arms)


def _reads_variance(policy: Policy) -> bool:
    return isinstance(policy, IndexPolicy) and isinstance(policy.estimator, SampleVariance)


def _leaping_seconds(arms: Sequence[Law], policy: Policy, horizon: int) -> float:
    """On samples, as measured. A corridor for the variance too makes the leaps much shorter."""
    factor, power = (1.3e-8, 0.75) if _reads_variance(policy) else (5e-8, 0.5)
    return _atoms(arms) * factor * math.pow(horizon, power)


def seconds_of(own: Plan, played: Runs) -> float:
    if own.setup is None:
        return 0.0
    horizon, runs = own.rounds[-1], len(played.pulls)
    others = float((horizon - played.pulls[:, -1].max(axis=1)).sum())
    seconds = _solving_seconds(own, played.pulls[:, -1])
    if own.engine == "bracket":
        return seconds + runs * _stepped_seconds(own, 1e4) + others * _BRACKET_NANOSECONDS * 1e-9
    stepped = horizon if own.engine == "step" else min(horizon, _STEPPED_AMONG_LEAPS)
    seconds += others * _CONTESTED_NANOSECONDS * 1e-9 * isinstance(own.policy, IndexPolicy)
    seconds += runs * _leaping_seconds(own.arms, own.policy, horizon) * (own.engine == "leap")
    return seconds + runs * (_START_SECONDS + _stepped_seconds(own, stepped))


def quickest_plan(bandit: Bandit, policy: Policy, horizon: int, runs: int, seed: int) -> Plan:
    """By leaps if they apply, and by brackets where stepping is dear."""
    is_dear = horizon * _nanoseconds(policy, len(bandit.arms)) * 1e-9 > _DEAREST_RUN
    # A leap draws a count for every distinct reward, which pays only over many rounds.
    pays = _atoms(bandit.arms) * _ROUNDS_PER_ATOM < horizon
    pays &= _leaping_seconds(bandit.arms, policy, horizon) < _DEAREST_RUN
    # A run that a few alike rewards have starved cannot be bracketed, and is stepped for long.
    is_dear &= not (_atoms(bandit.arms) and _reads_variance(policy))
    engines = ["leap"] * pays + ["bracket"] * is_dear
    for engine in engines if isinstance(policy, IndexPolicy) else ():
        with suppress(InputError):
            return plan(bandit.arms, policy, horizon, runs, seed, engine=engine)
    return plan(bandit.arms, policy, horizon, runs, seed, engine="step")


def affordable_plan(
    bandit: Bandit, policy: Policy, horizon: int, runs: int, seed: int, patient: bool
) -> Plan:
    """It stops short of the horizon where one run would be slow."""
    patience = _PATIENCE if patient else 1
    each = _nanoseconds(policy, len(bandit.arms)) * 1e-9 / patience
    if solves(policy):
        horizon = _solved_reach(bandit, policy, horizon, seed, _DEAREST_RUN * patience)
    if isinstance(policy, RoundRobin) or horizon * each <= _DEAREST_RUN:
        return quickest_plan(bandit, policy, horizon, runs, seed)
    reach = max(n for n in checkpoints_for(horizon) if n * each <= _DEAREST_RUN or n == 1)
    # Leaps and brackets need a leader, and equal best arms take turns for ever.
    if len(bandit.optimal) == 1 and isinstance(policy, IndexPolicy) and each < _DEAREST_ROUND:
        with suppress(InputError):
            whole = quickest_plan(bandit, policy, horizon, runs, seed)
            if whole.engine != "step" and _finds_a_leader(bandit, policy, reach, seed):
                return whole
    return quickest_plan(bandit, policy, reach, runs, seed)


def _finds_a_leader(bandit: Bandit, policy: Policy, reach: int, seed: int) -> bool:
    rounds = min(reach, _PILOT_ROUNDS)
    pilot = quickest_plan(bandit, policy, rounds, 1, seed).play()
    return bool(pilot.pulls[0, -1].max() > 0.8 * rounds)


def _solved_reach(bandit: Bandit, policy: Policy, horizon: int, seed: int, seconds: float) -> int:
    """Close arms with many distinct rewards make the cost grow as the square of the rounds."""
    rounds = [n for n in checkpoints_for(horizon) if n <= _PILOT_ROUNDS]
    pilot = plan(bandit.arms, policy, rounds[-1], 1, seed, engine="step", rounds=rounds)
    game = pilot.setup and pilot.setup.player()
    assert isinstance(game, Game)
    game.start(0)
    for place, round_ in enumerate(rounds):
        game.go_on_until(round_)
        while not game.advance():
            pass
        if _solving_seconds(pilot, game.pulls[[place]]) > seconds:
            return round_
        if round_ >= _SETTLED_ROUNDS and game.pulls[place].max() > 0.9 * round_:
            break  # from here on the rivals' pulls grow like log(n)
    return horizon
