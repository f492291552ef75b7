import math

import mpmath
import numpy as np
import pytest
import sympy
from scipy import stats

import theorycheck
from theorycheck.laws.families import FAMILIES
from theorycheck.laws.reading import read_law

MEMBERS = {
    "normal(1.5, 2)": stats.norm(1.5, 2),
    "uniform(-1, 4)": stats.uniform(-1, 5),
    "exponential(4)": stats.expon(scale=0.25),
    "laplace(0, 3)": stats.laplace(0, 3),
    "gamma(2.5, 2)": stats.gamma(2.5, scale=0.5),
    "beta(2, 5)": stats.beta(2, 5),
    "poisson(3.5)": stats.poisson(3.5),
    "pareto(6, 2)": stats.pareto(6, scale=2),
    "student_t(7)": stats.t(7),
    "lognormal(0.2, 0.5)": stats.lognorm(0.5, scale=math.exp(0.2)),
    "weibull(1.5, 2)": stats.weibull_min(1.5, scale=2),
}


def figures(source):
    summary = theorycheck.law(source)
    return summary.mean, summary.variance, summary.skewness, summary.kurtosis


def scipy_figures(frozen):
    return pytest.approx(np.array(frozen.stats("mvsk")) + np.array([0, 0, 0, 3]))


def test_every_family_is_tested():
    assert {read_law(text).name for text in MEMBERS} == set(FAMILIES)


@pytest.mark.parametrize("text", MEMBERS)
def test_moments_match_scipy(text):
    expected = scipy_figures(MEMBERS[text])
    assert figures(text) == expected
    assert figures(MEMBERS[text]) == expected
    assert read_law(text).frozen.cdf(2.1) == pytest.approx(MEMBERS[text].cdf(2.1))


@pytest.mark.parametrize("text", MEMBERS)
def test_the_density_integrates_to_the_fourth_moment(text):
    law, x = read_law(text), sympy.Symbol("x")
    term = sympy.lambdify(x, x**4 * law.family.density(x, *law.parameters), "mpmath")
    low, high = float(law.tails.left.end), float(law.tails.right.end)
    if law.family.on_integers:
        total = mpmath.nsum(term, [low, high])
    else:
        total = mpmath.quad(term, [low, float(law.mean), high])
    assert float(total) == pytest.approx(float(law.moment(4)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pareto(1, 1)", (math.inf, None, None, None)),
        ("student_t(1)", (None, None, None, None)),
        ("student_t(2)", (0, math.inf, None, None)),
        ("student_t(3)", (0, 3, None, math.inf)),
        ("2.5 - pareto(3, 1)", (1, 0.75, -math.inf, math.inf)),
        ("pareto(1, 1) - pareto(1, 1)", (None, None, None, None)),
        ("constant(3)", (3, 0, None, None)),
        ("0*student_t(1)", (0, 0, None, None)),
        ("mixture([student_t(1), normal(0, 1)], [0, 1])", (0, 1, 0, 3)),
        ("normal(1e9, 1)", (1e9, 1, 0, 3)),
    ],
)
def test_infinite_and_undefined_moments(text, expected):
    assert figures(text) == expected


def test_sums_and_mixtures_match_laws_that_they_equal():
    assert figures("exponential(2) + exponential(2) + 1") == scipy_figures(stats.gamma(2, 1, 0.5))
    assert figures("bernoulli(0.2) + bernoulli(0.2)") == scipy_figures(stats.binom(2, 0.2))
    halves = "mixture([exponential(1), -exponential(1)], [1/2, 1/2])"
    assert figures(halves) == scipy_figures(stats.laplace())


@pytest.mark.parametrize("frozen", [stats.weibull_min(1.5), stats.binom(9, 0.3), stats.geom(0.2)])
def test_any_frozen_scipy_law_is_taken(frozen):
    assert figures(frozen) == scipy_figures(frozen)


def test_samples_far_from_zero_keep_their_digits():
    noise = np.random.default_rng(1).integers(0, 1000, 500) / 256
    expected = noise.var(), stats.skew(noise), stats.kurtosis(noise, fisher=False)
    assert figures(noise + 1e9)[1:] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("norml(0, 1)", "did you mean normal?"),
        ("normal(0, -1)", "sd must be above 0, not -1"),
        ("normal(0)", "normal(mean, sd)"),
        ("normal(x, 1)", "x has no value"),
        ("normal(1/0, 1)", "not a finite real number"),
        ("normal(sqrt(-1), 1)", "not a finite real number"),
        ("uniform(2, 1)", "b must be above a"),
        ("bernoulli(1.5)", "p must be at most 1"),
        ("discrete([0, 1], [0.5, 0.6])", "add up to 1.1"),
        ("discrete([0, 1], [1])", "equally long"),
        ("discrete([0, 1], [2, -1])", "at least 0"),
        ("normal(0, 1)*normal(0, 1)", "shift and scale"),
        ("normal(0, 1)/0", "divides by 0"),
        ("3", "constant(3)"),
    ],
)
def test_a_bad_law_gets_one_line(cli, text, named):
    assert named in cli("law", text).error


@pytest.mark.parametrize("source", [[], [1.0, math.nan], [[1, 2]], None, stats.norm(0, -1)])
def test_bad_python_input_is_refused(source):
    with pytest.raises(theorycheck.InputError):
        theorycheck.law(source)


def test_json_spells_infinity_and_undefined(cli):
    answer = cli("law", "student_t(3)", "--json").json
    assert (answer["skewness"], answer["kurtosis"]) == (None, "inf")
