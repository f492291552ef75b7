"""Rounding decides no verdict: it is the true one, or undecided."""

import numpy as np
import pytest
from flint import arb, ctx

from theorycheck.claims.context import Context
from theorycheck.claims.kinds.sample import SampleClaim
from theorycheck.claims.kinds.tail import TailClaim
from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.reading import formula
from theorycheck.numerics.spans import Span, span_of


def verdict(law, deviation, **keys):
    keys = {"sizes": [10], "probability": "0.05", **keys}
    return TailClaim(id="", laws=[law], deviation=deviation, **keys).check(Context()).verdict


@pytest.mark.parametrize(
    ("law", "estimator"),
    [
        ("lognormal(1, 1/10) + 10^17", "mean"),
        ("normal(10^17, 1) + (lognormal(0, 1/10) - 10^17)", "mean"),
        ("uniform(10^60, 10^60 + 1)", "median_of_means(2)"),
        ("bernoulli(1/2) + 10^60", "mean"),
        ("mixture([normal(10^17, 1), laplace(10^17, 1)], [1/2, 1/2])", "catoni(1/10)"),
        ("lognormal(0, 1/10)/10^200", "mean"),
    ],
)
def test_shift_and_scale_change_no_verdict(law, estimator):
    verdicts = [verdict(law, f"sd*sqrt({c}/n)", estimator=estimator) for c in ("20", "1/2")]
    assert verdicts == ["supported", "refuted"]


@pytest.mark.parametrize("scale", ["1", "10^200", "1/10^200"])
def test_an_optimistic_mean_keeps_its_squares(scale):
    keys = {"estimator": "optimistic_mean(1, 1, 2)", "side": "lower", "strict": True}
    assert verdict(f"normal(0, {scale})", "0", **keys) == "supported"
    assert verdict(f"normal(0, {scale})", "-sd", **keys) == "refuted"


@pytest.mark.parametrize(
    ("law", "deviation", "keys"),
    [
        ("lognormal(1, 1/10)", "sd*sqrt(20/n)", {"of": "(x + 10^17) - 10^17"}),
        ("lognormal(1, 1/10)", "sd*sqrt(20/n)", {"of": "x/10^200/10^200*10^200*10^200"}),
        ("lognormal(1, 1/10)", "0.001", {"of": "log(1 + x/10^17)*10^17 - x", "centre": "0"}),
        ("normal(10^17, 1) - 10^17", "sqrt(20/n)", {"estimator": "truncated_mean(100)"}),
        ("10^17*(pareto(10^17, 1) - 1)", "sd*sqrt(20/n)", {}),
        ("lognormal(0, 1e-17)", "20*central_moment(1)", {"sizes": [1]}),
        ("pareto(1e17, 1)", "20*central_moment(1)", {"sizes": [1]}),
        ("normal(0, 1e-200)", "(20*central_moment(3))^(1/3)", {"sizes": [1]}),
        # P(X > 3) is 0.353 for poisson(3), and P(X >= 3) is 0.577.
        (
            "poisson(3)/10",
            "0",
            {"of": "x - 0.3", "side": "upper", "strict": True, "sizes": [1], "probability": "0.45"}
            | {"centre": "0"},
        ),
    ],
)
def test_a_true_bound_is_not_refuted(law, deviation, keys):
    assert verdict(law, deviation, **keys) != "refuted"


@pytest.mark.parametrize(
    ("law", "deviation", "keys"),
    [
        ("bernoulli(1/2)", "log(exp(1/2))", {}),
        ("sqrt(2)*bernoulli(1/2)", "sd", {}),
        ("mixture([constant(1), uniform(0, 1/2)], [1/2, 1/2])", "1", {"centre": "0"}),
        ("lognormal(0, 1)", "1/100", {"of": "(x + 10^30) - 10^30 - x + x/2", "centre": "0"}),
    ],
)
def test_a_false_bound_is_not_supported(law, deviation, keys):
    assert verdict(law, deviation, sizes=[1], **keys) != "supported"


@pytest.mark.parametrize(
    "text",
    [
        "(x + 10^17) - 10^17",
        "(x - 1/3)^2 - x^3/(1 + abs(x))",
        "log(1 + x^2/10^15)*10^15",
        "exp(-800*abs(x))*10^300",
        "sin(10^9*x) + cos(x) - cosh(x/9)*tanh(x) + atan(x)*sinh(x/9)",
        "min(floor(10*x), 1/3) + max(ceil(x/3), sqrt(abs(x)))",
        "kl(1/(1 + x^2), 1/3) + 2^x + abs(x)^(1/3) - x^(-3)",
    ],
)
def test_a_span_holds_the_exact_value(text):
    draws = np.append(np.random.default_rng(0).normal(0, 3, 40), [0.3, 3.0, 1 / 3])
    with np.errstate(all="ignore"):
        span = span_of(formula(text), {}, "x", Span(draws, draws))
    with ctx.workprec(300):
        for x, low, high in zip(draws, *span, strict=True):
            assert arb(low) <= to_ball(formula(text), {"x": arb(x)}) <= arb(high)


@pytest.mark.parametrize(
    ("relation", "law"),
    [
        ("mean(Y^2) == mean(Y)^2", "normal(10^6, 1)"),
        ("mean(Y^2) == mean(Y)^2", "poisson(10^9)"),
        ("mean(exp(Y)) + 10^60 == exp(mean(Y)) + 10^60", "normal(0, 1)"),
    ],
)
def test_a_sample_far_from_zero_still_refutes(relation, law):
    claim = SampleClaim(id="", for_every_sample=[relation], laws=[law])
    assert claim.check(Context()).verdict == "refuted"
