"""The Weibull family is one file, and so works wherever a law does."""

import math
from dataclasses import replace

import pytest
from scipy import stats

import theorycheck
from theorycheck import InputError
from theorycheck.claims.context import Context
from theorycheck.engines.simulation import plan
from theorycheck.laws.reading import read_law
from theorycheck.policies.reading import read_policy

ARMS = ["weibull(3, 2)", "weibull(1.5, 1)"]
GAP = stats.weibull_min(3, scale=2).mean() - stats.weibull_min(1.5).mean()


def verdicts(claim, **false):
    return [one.check(Context()).verdict for one in (claim, replace(claim, **false))]


@pytest.mark.parametrize(
    ("shape", "light", "subgaussian"),
    [("1 - 10^-9", "no", "no"), (1, "yes", "no"), ("2 - 10^-9", "yes", "no"), (2, "yes", "yes")],
)
def test_its_classes_change_at_shapes_1_and_2(shape, light, subgaussian):
    classes = theorycheck.law(f"weibull({shape}, 3)").classes
    assert (classes["subexponential"].answer, classes["subgaussian"].answer) == (light, subgaussian)


@pytest.mark.parametrize("shape", [0, 0.019, 1e7])
def test_a_shape_out_of_range_is_refused(shape):
    with pytest.raises(InputError, match="shape must be"):
        read_law(f"weibull({shape}, 1)")


def test_shape_1_is_exponential():
    ours, known = (
        [f"{law} + {by}" for by in (0, 1)] for law in ("weibull(1, 2)", "exponential(0.5)")
    )
    first, second = (
        plan([*map(read_law, arms)], read_policy("ucb1"), 999, 5, 0, engine="step").play().pulls
        for arms in (ours, known)
    )
    assert (first == second).all()
    first, second = (theorycheck.klinf(arms[0], 3, "variance(9)").value for arms in (ours, known))
    assert first == pytest.approx(second)


def test_moment_claims():
    kurtosis = stats.weibull_min(3).stats("k") + 3
    near = f"abs(kurtosis - {kurtosis:.9f})"
    claim = theorycheck.MomentClaim(
        id="a", law="weibull(3, s)", given=["s > 0"], relation=f"{near} < 1e-9"
    )
    assert verdicts(claim, relation=f"{near} > 1e-9") == ["proved", "refuted"]


def test_tail_claims():
    chance = math.exp(-((1 + math.gamma(1 + 1 / 1.5)) ** 1.5))
    claim = theorycheck.TailClaim(
        id="a",
        side="upper",
        deviation="1",
        probability=f"{1.0001 * chance}",
        laws=ARMS[1:],
        sizes=[1, 9],
    )
    assert verdicts(claim, probability=f"{0.9999 * chance}") == ["supported", "refuted"]


def test_regret_claims():
    claim = theorycheck.RegretClaim(
        id="a", policy="ucb(2, 2)", regret="64*log(n)/gap + 5*gap", instances=[ARMS], horizon=2000
    )
    assert verdicts(claim, regret="log(n)/gap") == ["supported", "refuted"]


def test_bounds():
    found = theorycheck.bounds(ARMS, horizon=10_000, runs=0)
    assert found.arms[1].gap == pytest.approx(GAP)
    assert {bound.side for bound in found.bounds if bound.applies} == {"upper", "lower"}
