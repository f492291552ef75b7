"""Short ways to set up a game, and to look inside one."""

from dataclasses import replace

import numpy as np

from theorycheck.engines.game import Game, Setup
from theorycheck.engines.simulation import plan
from theorycheck.laws.reading import read_law
from theorycheck.policies.reading import read_policy

NORMALS = ["normal(1.7, 1)", "normal(3.7, 3)"]
COINS = ["bernoulli(0.6)", "bernoulli(0.35)"]


def planned(arms, policy, horizon, runs=1, seed=1, engine="step", **options):
    options.setdefault("workers", 1)
    laws = [read_law(arm) for arm in arms]
    return plan(laws, read_policy(policy), horizon, runs, seed, engine=engine, **options)


def played(*arguments, **options):
    return planned(*arguments, **options).play()


def with_job(original, **changes):
    return replace(original, setup=Setup(replace(original.setup.design, **changes)))


def record_draws(setup):
    """For each arm, a list that gathers the arrays of rewards drawn one by one."""
    drawn = [[] for _ in setup.samplers]

    def recording(sampler, arrays):
        return lambda rng, size: arrays.append(sampler(rng, size)) or arrays[-1]

    setup.samplers = list(map(recording, setup.samplers, drawn))
    return drawn


def indices_seen(arms, policy, rounds, seed=1):
    """From one run of the step engine: (t, an arm's rewards before round t, its index then)."""
    stops = sorted({*rounds, *(t - 1 for t in rounds)})
    setup = planned(arms, policy, stops[-1], seed=seed, rounds=stops).setup
    drawn, player = record_draws(setup), Game(setup)
    player.start(0)
    for t in stops:
        before = player._arms["pulls"].astype(int)
        # No bracket reaches past the horizon, so the round after it computes every index.
        player._game["horizon"] = t
        while not player.advance():
            pass
        if t in rounds:
            for arrays, u, index in zip(drawn, before, player._arms["index"], strict=True):
                yield t, np.concatenate(arrays)[:u], index
