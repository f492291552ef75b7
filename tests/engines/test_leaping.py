"""Leaping against stepping: the same law of pull counts."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ks_2samp

from tests.engines.games import COINS, NORMALS, planned, played, record_draws, with_job
from theorycheck import InputError
from theorycheck.engines.game import Game
from theorycheck.engines.leaps.planning import TOTAL_VARIATION
from theorycheck.estimators.truncated_mean import TruncatedMean
from theorycheck.formulas.reading import formula
from theorycheck.policies.reading import read_policy

RUNS = 10_000
LEAST_P_VALUE = 1e-4
# So little exploration that, unlike r_ucb_g, it leaps often within the horizon.
TRUNCATING = replace(
    read_policy("ucb(1, 0.3)"), estimator=TruncatedMean(formula("3.2 + log(t)/16"))
)
FAR_TRUNCATING = replace(
    read_policy("ucb(1, 0.3)"), estimator=TruncatedMean(formula("7 + log(t)/16"))
)

PAIRS = {
    "normal": (NORMALS, "r_ucb(f=log(t))"),
    "equal means": (["normal(0, 1)", "normal(0, 2)"], "ucb(1, 0.2)"),
    "ten arms": ([f"normal({arm}, 1)" for arm in range(10)], "ucb(1, 0.5)"),
    "starved best arm": (["normal(0.1, 1)", "normal(0, 1)"], "greedy"),
    "starved by a constant": (["laplace(4, 2)", "constant(0)"], "r_ucb(f=max(1, log(t)))"),
    "bernoulli": (["bernoulli(0.8)", "bernoulli(0.3)"], "ucb(0.5, 0.5)"),
    "poisson": (["poisson(4)", "poisson(2)"], "ucb(1, 1)"),
    "gamma and exponential": (["gamma(8, 4)", "exponential(1)"], "moss"),
    "sum and mixture": (
        ["normal(1, 1) + 2*bernoulli(0.7)", "mixture([uniform(0, 1), poisson(1)], [0.5, 0.5])"],
        "ucb(1, 0.5)",
    ),
    "variance of normal": (["normal(3, 1)", "normal(0, 2)"], "index(mean + sqrt(var/u) + 1/u)"),
    "variance of finite": (COINS, "index(mean + sqrt(var/u) + 1/u)"),
    "r_ucb_g": (["normal(14, 1)", "-gamma(40, 3)"], "r_ucb_g(f=17 + log(t)/16)", 5_000),
    "truncated atoms": (
        ["discrete([2, 3, 3.6, 9], [0.3, 0.5, 0.1, 0.1])", "poisson(0.3)"],
        TRUNCATING,
    ),
    "truncated laplace": (["laplace(4, 0.6)", "normal(0, 2)"], FAR_TRUNCATING),
}


def least_p_value(leapt, stepped):
    """Over the first and last arm, halfway and at the end."""
    samples = (runs.pulls[:, :, [0, -1]].reshape(len(runs.pulls), -1) for runs in (leapt, stepped))
    return ks_2samp(*samples, method="asymp").pvalue.min()


def share_leapt(setup, runs=50):
    player, drawn, unused = Game(setup), record_draws(setup), 0
    for run in range(runs):
        player.start(run)
        while not player.advance():
            pass
        unused += player.snapshot()["arms"]["buffered"].sum()
    stepped = sum(len(array) for arm in drawn for array in arm) - unused
    return 1 - stepped / (runs * setup.design.horizon)


def both_engines(arms, policy, horizon=1_000):
    return (
        planned(arms, policy, horizon, RUNS, seed, engine, rounds=[horizon // 2])
        for seed, engine in enumerate(["leap", "step"])
    )


@pytest.mark.parametrize("pair", PAIRS)
def test_leaping_agrees_with_stepping(pair):
    leaping, stepping = both_engines(*PAIRS[pair])
    assert least_p_value(leaping.play(), stepping.play()) > LEAST_P_VALUE
    # The comparison would be empty if leaps were rare.
    assert share_leapt(leaping.setup) > 0.2


def test_a_loose_leap_test_fails_the_comparison():
    leaping, stepping = both_engines(["laplace(0.3, 1)", "constant(0)"], "greedy")
    stepped = stepping.play()
    assert least_p_value(leaping.play(), stepped) > LEAST_P_VALUE
    assert least_p_value(with_job(leaping, rarity=0.01).play(), stepped) < LEAST_P_VALUE**2


def test_a_trillion_rounds_follow_the_asymptote():
    # The worse arm is pulled until its width sqrt(log(t)^3/u) is the gap of 2.
    pulls = played(NORMALS, "r_ucb(f=log(t)**2)", 10**12, 10, engine="auto").pulls[:, -1]
    assert (pulls.sum(axis=1) == 10**12).all()
    assert pulls[:, 0].mean() == pytest.approx(np.log(1e12) ** 3 / 4, rel=0.02)


def test_a_trillion_rounds_under_a_level_that_rewards_still_pass():
    pulls = played(NORMALS, "r_ucb_g(f=log(t))", 10**12, engine="leap").pulls[0, -1]
    assert pulls[0] == pytest.approx(16 * np.log(1e12) ** 2 / 2, rel=0.03)


@pytest.mark.parametrize("runs", [1, 20_000])
def test_total_variation_is_reported_and_small(runs):
    assert 0 < played(COINS, "ucb1", 3, runs, engine="auto").total_variation <= TOTAL_VARIATION
    assert played(COINS, "ucb1", 3).total_variation == 0


@pytest.mark.parametrize(
    ("arms", "policy", "horizon", "reason"),
    [
        (["pareto(3, 1)", "constant(0)"], "ucb1", 100, "sums of pareto"),
        (COINS, "thompson", 100, "at random"),
        (NORMALS, "kurtosis_ucb(3)", 100, "blocks"),
        (["exponential(1)", "constant(0)"], "ucb_v", 100, "sums of squares"),
        (NORMALS, "r_ucb_g(f=2)", 10**12, "truncate"),
    ],
)
def test_elsewhere_leaping_is_refused_and_auto_steps(arms, policy, horizon, reason):
    with pytest.raises(InputError, match=reason):
        planned(arms, policy, horizon, engine="leap")
    chosen = planned(arms, policy, horizon, engine="auto")
    assert chosen.engine == "step"
    assert reason in chosen.why_not_leap
