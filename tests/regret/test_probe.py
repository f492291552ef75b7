import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck.engines.arms import gaps_of
from theorycheck.engines.exact import expected_pulls
from theorycheck.engines.simulation import plan
from theorycheck.formulas.floats import to_floats
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.probe.probing import Probe

COINS = ["bernoulli(0.6)", "bernoulli(0.35)"]
POLICIES = [
    "greedy",
    "ucb1",
    "moss",
    "ucb_v",
    "index(mean + 1/sqrt(u))",
    "index(3*mean + sqrt(var/u) + 1/u)",
    "index(mean + abs(sin(t))/u)",
    "r_ucb(f=log(1 + t)/20)",
    "r_ucb_g(f=1 + log(t)/2)",
    "r_ucb_g_mom(f=log(t)/4, g=1/log(t + 20))",
    "r_ucb_g_mom_forced(f=1, g=1/2)",
]
two_values = st.builds(
    "discrete([{0}, {0} + {1}], [{2}/10, 1 - {2}/10])".format,
    st.integers(-9, 3),
    st.sampled_from([0, 1, 4, 15]),
    st.integers(1, 9),
)


def probe(policy, arms):
    return Probe(Bandit(arms), read_policy(policy))


def exact_regret(policy, arms, horizon):
    laws = Bandit(arms).arms
    return expected_pulls(laws, read_policy(policy), horizon) @ gaps_of(laws)


@settings(max_examples=80)
@given(st.sampled_from(POLICIES), st.lists(two_values, min_size=2, max_size=3))
def test_a_floor_never_exceeds_the_exact_regret(policy, arms):
    rounds = [2, 5, 12] if len(arms) == 3 else [2, 5, 12, 30]
    exact = exact_regret(policy, arms, rounds[-1])
    for n, floor in zip(rounds, probe(policy, arms).floors(rounds, rounds[-1]), strict=True):
        assert floor.value <= exact[n - 1] + 1e-9


def test_that_comparison_is_tight_enough_to_catch_a_tenth_too_much():
    arms = ["discrete([-100, 100], [0.1, 0.9])", "constant(-99)"]
    (floor,) = probe("greedy", arms).floors([200], 200)
    assert floor.value <= exact_regret("greedy", arms, 200)[-1] < 1.1 * floor.value


@pytest.mark.parametrize(
    ("policy", "arms", "power"),
    [
        ("greedy", COINS, 1),
        ("greedy", ["uniform(0, 2)", "uniform(0, 1)", "uniform(0, 2)"], 1),
        ("index(mean + 1/sqrt(u))", COINS, 1),
        ("ucb1", ["100*bernoulli(0.5)", "constant(30)"], 1 - 2 * math.log(2) / 900),
        ("r_ucb(f=max(1, log(t)))", ["laplace(1, 4)", "constant(0)"], 1 - 1 / 4),
        ("ucb(sigma=1, alpha=2)", ["normal(1, 6)", "normal(0, 1)"], 1 - 2 / 36),
    ],
)
def test_starvation_is_proved_to_grow_as_a_power(policy, arms, power):
    found = probe(policy, arms)
    assert power - 1e-3 < float(found.growth.power) <= power + 1e-12
    # The formula gives up a little for its simplicity, so the sharper floor must be above it.
    assert (
        0
        < to_floats(found.growth.formula, {"n": 1e30})
        <= 1.001 * found.floors([10**30], 10**30)[0].value
    )


@settings(max_examples=15)
@given(st.integers(1, 99), st.integers(1, 99), st.sampled_from(["bernoulli", "constant"]))
def test_ucb1_is_never_starved_on_rewards_in_the_unit_interval(first, second, rival):
    assert probe("ucb1", [f"bernoulli({first}/100)", f"{rival}({second}/100)"]).growth is None


def test_the_floor_for_one_laplace_reward_is_its_closed_form():
    n = 10**9
    (floor,) = probe("r_ucb(f=max(1, log(t)))", ["laplace(1, 2)", "constant(0)"]).floors([n], n)
    closed_form = (n - 1) * math.exp(-(1 + math.log(n)) / 2) / 2
    assert 0.999 * closed_form < floor.value <= closed_form


def test_forced_pulls_are_below_the_simulated_ones_and_near_them():
    arms, n = ["uniform(1, 1.01)", "uniform(0, 0.01)"], 100_000
    (floor,) = probe("kurtosis_ucb(kappa=2)", arms).floors([n], n)
    runs = plan(Bandit(arms).arms, read_policy("kurtosis_ucb(kappa=2)"), n, 2, seed=1).play()
    assert 0.9 * runs.regret[:, -1].max() < floor.value <= runs.regret[:, -1].min()


@pytest.mark.parametrize(
    ("policy", "arms", "reason"),
    [
        ("round_robin", COINS, "no index"),
        ("thompson", COINS, "not a formula"),
        ("index(mean - 1/u)", COINS, "at least the estimated mean"),
        ("greedy", ["bernoulli(0.5)", "constant(0.5)"], "same mean"),
        ("greedy", ["normal(1, 1)", "student_t(2)"], "stay above"),
    ],
)
def test_the_probe_says_when_it_does_not_apply(policy, arms, reason):
    found = probe(policy, arms)
    assert reason in found.limitation
    assert (found.growth, found.floors([100], 100)[0].value) == (None, 0)
