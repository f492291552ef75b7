from dataclasses import replace

import pytest

from theorycheck.claims.context import Context
from theorycheck.claims.kinds.comparison import ComparisonClaim
from theorycheck.claims.kinds.regret import Experiment, RegretClaim
from theorycheck.engines.exact import exact_regret
from theorycheck.papers import BUILT_IN
from theorycheck.papers.ashutosh2020.kinds.lower_bound import LowerBoundClaim
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit

COINS = ["bernoulli(0.7)", "bernoulli(0.3)"]
STARVED = ["laplace(1, 2)", "constant(0)"]
AUER = RegretClaim(
    id="ucb1",
    policy="ucb1",
    regret="8*log(n)/gap + (1 + pi^2/3)*gap",
    instances=[COINS],
    horizon=10_000,
)


def check(claim=AUER, seed=0, **changes):
    return replace(claim, **changes).check(Context(seed=seed))


def test_a_bound_is_refuted_when_divided_by_just_more_than_its_slack():
    outcome = check()
    slack, margin = (outcome.evidence.figures[name] for name in ("slack", "margin"))
    assert outcome.verdict == "supported"
    assert 1e-6 <= outcome.evidence.figures["error_rate"] < 2e-6
    assert check(regret=f"({AUER.regret})/{1.01 * slack}").verdict == "refuted"
    assert check(regret=f"({AUER.regret})*{1.01 * margin}").verdict == "supported"


def test_the_exact_regret_is_never_refuted_and_a_tenth_less_is():
    exact = exact_regret(Bandit(COINS).arms, read_policy("ucb1"), 100)
    fields = {"horizon": 100, "start": 100, "runs": 400}
    assert all(check(seed=s, regret=f"{exact}", **fields).verdict != "refuted" for s in range(3))
    assert check(regret=f"{0.9 * exact}", **fields).verdict == "refuted"


def test_the_same_seed_gives_the_same_figures_and_another_does_not():
    assert check() == check() != check(seed=1)


def test_greedy_is_refuted_by_a_floor_with_no_error_rate():
    outcome = check(played="greedy", horizon=100_000, runs=0)
    assert (outcome.verdict, outcome.evidence.figures["error_rate"]) == ("refuted", 0)


def test_a_close_call_gets_more_runs():
    claim = replace(AUER, policy="ucb_v", regret="30", start=10_000, runs=5)
    assert claim.trials(Context())[0].refutation is None
    assert "from 50 runs" in check(claim).evidence.summary


# The probe has no exact bound here, as the index is not optimistic.
UNPROBED = replace(
    AUER,
    policy="index(mean - 1/1000)",
    regret="100",
    instances=[["discrete([-1, 1], [0.002, 0.998])", "constant(0)"]],
    horizon=1_000_000,
    runs=10,
)


def test_runs_given_a_bad_start_see_what_plain_runs_miss():
    # A first reward of -1 starves the best arm, so the regret is a little over 0.002*0.996*n.
    (trial,) = UNPROBED.trials(Context())
    assert trial.probe.limitation
    assert not trial.overshot
    assert 0.5 * 1992 < trial.conditioned_limit < 1992
    assert "given a bad start" in check(UNPROBED).evidence.summary
    assert check(UNPROBED).verdict == "refuted"


def test_runs_given_a_bad_start_spare_a_true_bound():
    claim = replace(AUER, policy="thompson", runs=20)
    claim = replace(claim, regret="40", start=10_000)
    (trial,) = claim.trials(Context())
    assert trial.conditioned.regret.mean() > trial.mean_regret(10_000)
    assert check(claim).verdict == "supported"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"regret": "gap*n"}, "vacuous"),
        ({"horizon": 100}, "vacuous"),
        ({"start": 10**6}, "after the horizon"),
        pytest.param({"assumes": ["semibounded(0.5)"]}, "is not in", marks=pytest.mark.slow),
        ({"regret": "100 + log(log(n))"}, "undefined at `n == 1`"),
        ({"instances": [["bernoulli(0.5)", "constant(0.5)"]]}, "same mean"),
        ({"policy": "kl_ucb", "regret": "1", "holds": "eventually"}, "No single horizon"),
    ],
)
def test_a_test_that_shows_nothing_is_undecided(changes, reason):
    outcome = check(**changes)
    assert outcome.verdict == "undecided"
    assert reason in outcome.evidence.summary


def test_an_instance_outside_the_hypotheses_refutes_nothing():
    assert check(played="greedy", assumes=["variance(0.01)"]).verdict == "undecided"


def test_a_rare_event_refutes_only_where_the_bound_is_claimed():
    claim = replace(AUER, policy="r_ucb(f=max(1, log(t)))", regret="4*f*log(n)/gap + 4*gap")
    verdicts = [
        check(claim, instances=[Experiment(STARVED, runs=0)], **scope).verdict
        for scope in ({"horizon": 1e6}, {"horizon": 1e8}, {"holds": "eventually"})
    ]
    assert verdicts == ["undecided", "refuted", "refuted"]


@pytest.mark.parametrize(
    ("thresholds", "verdict"),
    [
        ({"t0": ["1/t > gap"]}, "undecided"),
        ({"t0": ["1/t < gap"]}, "refuted"),
        ({"t0": ["log(log(t)) > 100"], "t1": ["log(t) > t0"]}, "refuted"),
        ({"t0": ["log(log(t)) > 100"], "t1": ["log(t) < t0"]}, "undecided"),
    ],
)
def test_a_limit_refutes_a_bound_only_if_its_thresholds_exist(thresholds, verdict):
    instances = [Experiment(["bernoulli(0.6)", "constant(0.5)"], runs=0)]
    scope = {"holds": "from-threshold", "thresholds": thresholds}
    assert check(policy="greedy", instances=instances, **scope).verdict == verdict


def test_a_policy_that_knows_its_horizon_is_judged_only_there():
    small_at_first = "min(n/100, 50)"
    assert check(policy="moss", regret=small_at_first).verdict == "supported"
    assert check(regret=small_at_first).verdict == "refuted"


def test_no_universal_constant_is_refuted_without_a_family_that_beats_it():
    (claim,) = (c for c in BUILT_IN["lattimore2017"].claims if c.id == "theorem-2")
    claim = replace(claim, instances=[replace(claim.instances[-1], runs=0)])
    assert check(claim).verdict == "refuted"
    assert check(claim, rate="gap*(kappa + variance/gap^2)").verdict == "undecided"
    outside = ("uniform(1 - 1/m, 1 + 1/m)", "uniform(-1/m, 1/m)")
    assert check(claim, family=outside).verdict == "undecided"


def test_a_comparison_agrees_with_the_exact_order():
    policies = ["ucb1", "round_robin"]
    better, worse = (exact_regret(Bandit(COINS).arms, read_policy(p), 100) for p in policies)
    claim = ComparisonClaim(id="", arms=COINS, better="", worse="", trials=[(100, 500)])
    assert better < worse
    assert check(claim, better="ucb1", worse="round_robin").verdict == "supported"
    assert check(claim, better="round_robin", worse="ucb1").verdict == "refuted"
    assert check(claim, better="ucb1", worse="ucb1").verdict == "undecided"


@pytest.mark.parametrize(
    ("at_least", "verdict"), [("n/200", "proved"), ("n/30", "undecided"), ("n/3", "refuted")]
)
def test_only_the_probe_proves_a_lower_bound(at_least, verdict):
    claim = LowerBoundClaim(id="", policy="greedy", arms=COINS, at_least=at_least, horizon=1000)
    assert check(claim).verdict == verdict
