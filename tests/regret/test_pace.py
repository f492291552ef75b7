"""Bounds for all late rounds, against the growth that a policy must have."""

import pytest

from theorycheck.claims.context import Context
from theorycheck.claims.kinds.regret import RegretClaim
from theorycheck.formulas.reading import formula
from theorycheck.laws.classes import read_class
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.pace import shortfall

COINS = ["bernoulli(0.8)", "bernoulli(0.3)"]
BELLS = ["normal(1, 1)", "normal(0, 1)"]


def finding(arms, policy, total, claimed_on=None):
    found = shortfall(Bandit(arms), read_policy(policy), formula(total), claimed_on)
    return found and ("proof" if found.steps else "doubt")


# The rates are the known limits of regret over log(n): 2/gap for ucb1, and gap/kl for thompson.
@pytest.mark.parametrize(
    ("arms", "policy", "total", "expected"),
    [
        (COINS, "ucb1", "3.99*log(n) + 1000", "proof"),
        (COINS, "ucb1", "4*log(n) + 1000", None),
        (COINS, "ucb1", "10^9*log(n)/log(log(n))", "proof"),
        ([*BELLS, "normal(-1, 2)"], "ucb1", "2.99*log(n)", "proof"),
        ([*BELLS, "normal(-1, 2)"], "ucb1", "3*log(n)", None),
        (COINS, "ucb_v", "3*log(n)", "proof"),
        (COINS, "ucb_v", "30*log(n)", None),
        (BELLS, "index(mean + t^(1/4)/sqrt(u))", "log(n)^9", "proof"),
        (BELLS, "index(mean + t^(1/4)/sqrt(u))", "sqrt(n)", None),
        # Each worse arm costs n^0.1, whatever its gap.
        ([*COINS, "bernoulli(0.7)"], "index(mean + t^0.1/u)", "1.99*n^0.1", "proof"),
        (BELLS, "ucb_normal", "3*log(n)", None),
        (["3 - poisson(0.1)", "constant(1)"], "ucb1", "100*log(n)", "doubt"),
        (COINS, "thompson", "0.85*log(n) + 100", "proof"),
        (COINS, "thompson", "0.86*log(n) + 100", None),
        (COINS, "kl_ucb", "100", "doubt"),
        (BELLS, "imed(normal(1))", "1.9*log(n)", "doubt"),
        (BELLS, "r_ucb_g(log(t))", "1000*log(n)", "doubt"),
        (BELLS, "ucb_uniform", "100", "doubt"),
        # A first reward of 0 can starve the worse arm too, so no count of its pulls is forced.
        (COINS, "index(mean + sqrt(var*log(t)/u))", "5", "doubt"),
        (COINS, "index(mean + 100/sqrt(u))", "n^0.9", "doubt"),
        (COINS, "index(mean + 100/sqrt(u))", "n/100", None),
        # The floor does not bind a policy that is not consistent.
        (["uniform(2, 3)", "uniform(0, 1)"], "greedy", "2", None),
    ],
)
def test_the_growth_that_a_policy_must_have(arms, policy, total, expected):
    assert finding(arms, policy, total) == expected


def test_a_bound_for_a_whole_class_must_clear_its_floor():
    bounded = read_class("bounded(0, 1)")
    apart = ["constant(0.8)", "constant(0.3)"]
    assert finding(apart, "greedy", "5", bounded) == "doubt"
    assert finding(apart, "greedy", "5") is None
    assert finding(apart, "greedy", "5*log(n)", bounded) is None


def check(policy, regret, arms, **more):
    more = {"horizon": 20_000, "runs": 20} | more
    return RegretClaim(id="c", policy=policy, regret=regret, instances=[arms], **more).check(
        Context()
    )


@pytest.mark.parametrize(
    ("policy", "holds", "verdict"),
    [
        ("ucb1", "eventually", "refuted"),
        ("ucb1", "from-threshold", "refuted"),
        ("ucb1", "to-horizon", "supported"),
        ("kl_ucb", "eventually", "undecided"),
    ],
)
def test_a_bound_that_grows_too_slowly(policy, holds, verdict):
    outcome = check(policy, "100*sqrt(log(n))", COINS, holds=holds, start=2)
    assert outcome.verdict == verdict
    assert "summed over the suboptimal arms" in outcome.evidence.summary


def test_arms_far_from_zero():
    arms, bound = ["normal(10^16 + 1, 1)", "normal(10^16, 1)"], "32*log(n)/gap + 4*gap"
    outcome = check("ucb(1, 4)", bound, arms)
    assert outcome.verdict == "supported"
    assert "summed" not in outcome.evidence.summary
    assert check("ucb(1, 4)", f"({bound})/10", arms).verdict == "refuted"
    unplayed = check("index(mean*(1 + 1/u))", bound, arms)
    assert (unplayed.verdict, "cannot tell" in unplayed.evidence.summary) == ("undecided", True)


def test_totals_past_64_bits():
    arms, bound = ["poisson(1e8)", "poisson(1e8 + 1e5)"], "100*1e8*log(n)/gap + 10*gap"
    assert check("ucb(1e4, 2)", bound, arms, horizon=10**13).verdict == "supported"


def test_the_best_arm_is_found_however_small_its_lead():
    assert check("greedy", "2*gap", ["constant(1)", "constant(1 + 10^-80)"]).verdict == "supported"


def test_rounding_does_not_make_a_vacuous_bound_a_test():
    outcome = check("ucb1", "gap*ceil(n/2)", ["constant(0)", "constant(0.1)"])
    assert (outcome.verdict, "vacuous" in outcome.evidence.summary) == ("undecided", True)


def test_terms_of_a_bound_that_cancel():
    assert check("ucb1", "(gap + 10^60*pi) - 10^60*pi", BELLS).verdict == "refuted"
