import math

import numpy as np
import pytest

from theorycheck.claims.kinds.regret import RegretClaim
from theorycheck.laws.base import to_float
from theorycheck.laws.figures import subexponential_constants
from theorycheck.laws.reading import read_law
from theorycheck.laws.sampling import sampler_of
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit

NORMALS = ["normal(1, 2)", "normal(0, 1)", "normal(-1, 1)"]


def applied(policy="r_ucb(f=log(t))", arms=NORMALS, regret="f/gap", **fields):
    claim = RegretClaim(id="", policy=policy, regret=regret, instances=[], **fields)
    return claim.bound.on(Bandit(arms), read_policy(policy))


def test_a_bound_adds_up_over_the_suboptimal_arms():
    bound = applied(regret="k*f*variance/gap + kurtosis")
    assert float(bound.at(100)) == pytest.approx(3 * math.log(100) * (1 + 1 / 2) + 6)


def test_thresholds_match_a_plain_search():
    thresholds = {"t_0": ["f > sigma^2"], "t_1": ["4*f*log(t)/gap^2 >= t_0"]}
    bound = applied(assumes=["subgaussian"], thresholds=thresholds)
    first = next(t for t in range(1, 10**4) if math.log(t) > 4)
    second = next(t for t in range(1, 10**4) if math.log(t) ** 2 >= first)
    assert (bound.thresholds, bound.start) == ({"t_0": first, "t_1": second}, second + 1)


def test_a_threshold_that_never_comes_gives_no_start():
    bound = applied(thresholds={"t_0": ["f > t"]})
    assert bound.start is None
    assert "t_0" in bound.reason


@pytest.mark.parametrize(
    ("assumption", "met", "unmet"),
    [
        ("subgaussian", {}, {"arms": ["laplace(1, 1)", "constant(0)"]}),
        ("subexponential", {}, {"arms": ["lognormal(0, 1)", "constant(0)"]}),
        ("kurtosis(3)", {}, {"arms": ["normal(1, 1)", "laplace(0, 1)"]}),
        ("f > 1", {}, {"policy": "r_ucb(f=log(t)/2)"}),
        ("slowly_growing(f)", {}, {"policy": "r_ucb(f=t^0.001)"}),
        ("slowly_growing(f)", {}, {"policy": "r_ucb(f=2 - 1/t)"}),
        ("slowly_growing(f)", {}, {"policy": "r_ucb(f=log(t) + 100/t)"}),
        ("slowly_decaying(1/f)", {}, {"policy": "r_ucb(f=2 - 1/t)"}),
    ],
)
def test_each_assumption_is_met_by_one_setting_and_not_by_another(assumption, met, unmet):
    assert applied(assumes=[assumption], **met).total is not None
    assert applied(assumes=[assumption], **unmet).total is None


def test_the_moment_constants_match_a_closed_form():
    bound = applied(arms=["pareto(2, 1)", "constant(0)"], regret="B/epsilon", assumes=["moment"])
    assert float(bound.at(1)) == pytest.approx((2 / (2 - 1.5)) / 0.5, rel=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        "laplace(1, 2)",
        "1 - 3*gamma(0.5, 2)",
        "poisson(0.3) + normal(0, 1)",
        "mixture([exponential(1), constant(5)], [0.9, 0.1])",
    ],
)
def test_subexponential_constants_bound_the_generating_function(text):
    law = read_law(text)
    square, alpha = map(to_float, subexponential_constants(law))
    centred = sampler_of(law)(np.random.default_rng(1), 400_000) - to_float(law.mean)
    slopes = np.array([-0.95, -0.4, 0.4, 0.95]) / alpha
    shares = [math.log(np.exp(x * centred).mean()) / (x**2 * square / 2) for x in slopes]
    assert 0.25 < max(shares) <= 1
