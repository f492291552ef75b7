from itertools import pairwise
from math import inf, log, log1p

import numpy as np
import pytest

from tests.engines.games import COINS, planned, played, record_draws, with_job
from theorycheck.divergence.fast import WARM_SIZE, fast_kernel
from theorycheck.laws.classes import read_class


def cold_start(law_class):
    kernel, parameters = fast_kernel(read_class(law_class))
    return lambda x, best: kernel(x, np.ones(len(x)), best, parameters, np.zeros(WARM_SIZE))


@pytest.mark.parametrize(
    ("law_class", "divergence"),
    [
        ("normal(0.3)", lambda x, best: (best - x.mean()) ** 2 / 0.18),
        (
            "normal",
            lambda x, best: log1p((best - x.mean()) ** 2 / x.var()) / 2 if x.var() else -inf,
        ),
        ("bounded(0, 1)", None),
    ],
)
def test_each_choice_has_the_least_score(law_class, divergence):
    divergence = divergence or cold_start(law_class)
    arms = ["beta(3, 2)", "beta(2, 2)", "uniform(0, 0.9)"]
    game = planned(arms, f"imed({law_class})", 600, rounds=range(1, 600))
    drawn = record_draws(game.setup)
    pulls = game.play().pulls[0]
    rewards = [np.concatenate(arrays) for arrays in drawn]
    for before, after in pairwise(pulls[2:]):
        samples = [x[:u] for x, u in zip(rewards, before, strict=True)]
        best = max(x.mean() for x in samples)
        scores = [len(x) * divergence(x, best) + log(len(x)) for x in samples]
        assert scores[np.argmax(after - before)] <= min(scores) + 1e-4
    assert pulls[-1].min() > 5


def test_on_coins_the_bounded_class_acts_as_the_bernoulli_one():
    general, special = (
        played(COINS, f"imed({name})", 150, 3_000, seed).regret[:, -1]
        for seed, name in enumerate(["bounded(0, 1)", "bernoulli"])
    )
    assert abs(general.mean() - special.mean()) < 4 * np.sqrt(
        (general.var() + special.var()) / 3_000
    )


@pytest.mark.parametrize(
    ("law_class", "arms"),
    [
        ("bernoulli", ["bernoulli(0.5)", "bernoulli(0.45)", "bernoulli(0.5)"]),
        ("normal", ["normal(0, 1)", "normal(-0.3, 2)", "normal(-1, 0.1)"]),
        ("bounded(0, 1)", ["bernoulli(0.98)", "bernoulli(0.9)", "beta(9, 1)"]),
        ("variance(3)", ["student_t(3) - 0.5", "student_t(3)", "poisson(1) - 1.4"]),
    ],
)
def test_stretches_of_the_arm_with_the_best_mean_change_no_choice(law_class, arms):
    game = planned(arms, f"imed({law_class})", 4000, runs=3, rounds=range(7, 4000, 97))
    assert (game.play().pulls == with_job(game, stretches=False).play().pulls).all()


@pytest.mark.parametrize("limit", [0.7, 2, 6])
def test_a_warm_start_for_bounded_variance_gives_what_a_cold_one_does(limit):
    """The limits put the optimum inside the dual's cone, on its edge, and each by turns."""
    kernel, parameters = fast_kernel(read_class(f"variance({limit})"))
    cold, warm = cold_start(f"variance({limit})"), np.zeros(WARM_SIZE)
    random = np.random.default_rng(0)
    for rewards in (random.standard_t(3, 300), random.poisson(1, 300) * 1.0):
        for count in range(1, 300):
            x, best = rewards[:count], rewards.mean() + 0.4 + random.normal(0, 0.02)
            found = kernel(x, np.ones(count), best, parameters, warm)
            assert found == pytest.approx(cold(x, best), rel=1e-5)
