"""Exact tails against enumeration of every sample, and against SciPy."""

import math
import statistics
from fractions import Fraction
from itertools import product

import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from theorycheck.estimators.catoni import CatoniMean
from theorycheck.estimators.median_of_means import MedianOfMeans
from theorycheck.estimators.optimistic_mean import OptimisticMean
from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.estimators.truncated_mean import TruncatedMean
from theorycheck.formulas.reading import formula
from theorycheck.laws.reading import read_law
from theorycheck.numerics.reals import is_defined, value_of, working_precision
from theorycheck.probability.chances import at_least
from theorycheck.probability.events import Event, InexactError
from theorycheck.probability.populations import Population


@pytest.fixture(autouse=True, scope="module")
def _precision():
    with working_precision():
        yield


def exact(number):
    number = Fraction(str(number))
    return fmpq(number.numerator, number.denominator)


def event(law, n, x, side=1, strict=False):
    return Event(Population(read_law(law)).terms, n, side, exact(x), strict, None, 2000)


def assert_is(chance, truth, rel=1e-9, slack=0):
    assert chance.method == "exact"
    assert [float(chance.low), float(chance.high)] == pytest.approx([truth] * 2, rel=rel, abs=slack)


def enumerated(weights, n, statistic, x, side, strict):
    margins = ((side * (statistic(s) - x), s) for s in product(weights, repeat=n))
    hits = (s for margin, s in margins if margin > 0 or (margin == 0 and not strict))
    return sum(math.prod(weights[v] for v in s) for s in hits) / sum(weights.values()) ** n


def as_law(weights):
    chances = ", ".join(f"{weight}/{sum(weights.values())}" for weight in weights.values())
    return f"discrete({list(weights)}, [{chances}])"


def median_of_means(sample, blocks):
    size = len(sample) // blocks
    return statistics.median(sum(sample[j * size :][:size]) / Fraction(size) for j in range(blocks))


# Thresholds in sixths meet the means of small integer samples exactly, so ties are common.
small_cases = given(
    weights=st.dictionaries(st.integers(-3, 3), st.integers(1, 5), min_size=1, max_size=4),
    n=st.integers(1, 5),
    x=st.integers(-12, 12).map(lambda sixths: Fraction(sixths, 6)),
    side=st.sampled_from([1, -1]),
    strict=st.booleans(),
    choice=st.integers(1, 5),
)


@small_cases
def test_median_of_means_matches_enumeration(weights, n, x, side, strict, choice):
    blocks = min(choice, n)
    truth = enumerated(weights, n, lambda s: median_of_means(s, blocks), x, side, strict)
    tail = MedianOfMeans.tail(event(as_law(weights), n, x, side, strict), fmpq(blocks))
    assert_is(tail, truth)


@small_cases
def test_truncated_mean_matches_enumeration(weights, n, x, side, strict, choice):
    def truncated(sample):
        return Fraction(sum(value for value in sample if abs(value) <= choice), n)

    tail = TruncatedMean.tail(event(as_law(weights), n, x, side, strict), fmpq(choice))
    assert_is(tail, enumerated(weights, n, truncated, x, side, strict))


@pytest.mark.parametrize(("x", "side"), [(0.37, 1), (1.9, 1), (0.11, -1)])
def test_catoni_matches_its_root_on_every_sample(x, side):
    def root(sample):
        def influence(m):
            scaled = (0.7 * (value - m) for value in sample)
            return sum(math.copysign(math.log(1 + abs(y) + y * y / 2), y) for y in scaled)

        return optimize.brentq(influence, -9, 9)

    weights = {-1: 3, 0: 2, 6: 1}
    tail = CatoniMean.tail(event(as_law(weights), 4, x, side), exact(0.7))
    assert_is(tail, enumerated(weights, 4, root, x, side, False))


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("x", [0.5, 1.7, 2.9, 3.1, 3.4, 9])
def test_optimistic_mean_matches_its_supremum_on_every_sample(x, side):
    def supremum(sample):
        low, high = float(median_of_means(sample, 3)), 50.0
        centre = low
        for _ in range(20):
            theta = (low + high) / 2
            spread = median_of_means([(value - theta) ** 2 for value in sample], 3)
            low, high = (theta, high) if theta <= centre + (0.6 * spread) ** 0.5 else (low, theta)
        return low

    weights = {1: 2, 3: 1}
    tail = OptimisticMean.tail(event(as_law(weights), 6, x, side), fmpq(3), exact(0.3), exact(0.5))
    assert_is(tail, enumerated(weights, 6, supremum, x, side, False), slack=1e-40)


def test_a_threshold_that_balls_cannot_tell_from_an_atom_leaves_both_answers_open():
    terms = Population(read_law("bernoulli(0.25)")).terms
    nearly_one = value_of(formula("log(exp(1/3))*3"), {})
    tail = SampleMean.tail(Event(terms, 1 + 1, 1, nearly_one, False, None, 10))
    assert (float(tail.low), float(tail.high)) == pytest.approx((0, 1 / 16))


def test_three_values_off_any_lattice_match_a_double_sum():
    counts = [(i, j) for i in range(61) for j in range(61 - i) if i * math.pi - j >= 60 * 0.9]
    truth = sum(stats.multinomial.pmf([i, j, 60 - i - j], 60, [0.1, 0.2, 0.7]) for i, j in counts)
    assert_is(SampleMean.tail(event("discrete([pi, -1, 0], [0.1, 0.2, 0.7])", 60, 0.9)), truth)


@pytest.mark.parametrize(
    ("successes", "trials", "p"),
    [(3, 10, 0.2), (1, 10, 0.9), (400, 1000, 0.3), (250, 1000, 0.3), (500_200_000, 10**9, 0.5)],
)
def test_binomial_tails_match_scipy(successes, trials, p):
    truth = stats.binom.sf(successes - 1, trials, p)
    assert float(at_least(successes, trials, exact(p))) == pytest.approx(truth, rel=1e-7, abs=0)


@pytest.mark.parametrize(
    ("law", "n", "total", "thresholds"),
    [
        ("normal(1, 2)", 9, stats.norm(9, 6), [-7, 1, 1.5, 20]),
        ("exponential(2)", 5, stats.gamma(5, scale=0.5), [0.001, 0.5, 9]),
        ("gamma(1.5, 3)", 1000, stats.gamma(1500, scale=1 / 3), [0.4, 0.5, 0.51, 0.7]),
        ("uniform(1, 3)", 12, stats.irwinhall(12, 12, 2), [1.01, 2, 2.7]),
        ("laplace(1, 2)", 1, stats.laplace(1, 2), [-50, 1, 4]),
        ("pareto(3, 2)", 1, stats.pareto(3, scale=2), [1, 2, 2.5, 1000]),
        ("student_t(3)", 1, stats.t(3), [-100, 0, 2]),
        ("lognormal(0, 2)", 1, stats.lognorm(2), [-1, 0.1, 900]),
        ("beta(2, 5)", 1, stats.beta(2, 5), [-1, 0.2, 0.99]),
        ("3 - 2*normal(1, 1)", 4, stats.norm(4, 4), [-5, 2]),
    ],
)
def test_continuous_means_match_scipy(law, n, total, thresholds):
    for x in thresholds:
        assert_is(SampleMean.tail(event(law, n, x)), total.sf(n * x), rel=1e-6)
        assert_is(SampleMean.tail(event(law, n, x, side=-1)), total.cdf(n * x), rel=1e-6)


@pytest.mark.parametrize("x", [-2, 0, 0.5, 6])
def test_laplace_means_match_a_convolution(x):
    gamma = stats.gamma(7)
    truth, _ = integrate.quad(lambda h: gamma.pdf(h) * gamma.sf(h + 7 * x), 0, 80, epsabs=0)
    assert_is(SampleMean.tail(event("laplace(0, 1)", 7, x)), truth, rel=1e-6)


@pytest.mark.parametrize(("n", "x"), [(5, 0), (5, 2), (5, 7), (400, 2.2), (400, 1.5)])
def test_poisson_means_count_ties(n, x):
    total, k = stats.poisson(2 * n), round(n * x)
    truths = [total.sf(k - 1), total.sf(k), total.cdf(k), total.cdf(k - 1)]
    for (side, strict), truth in zip(product([1, -1], [False, True]), truths, strict=True):
        assert_is(SampleMean.tail(event("poisson(2)", n, x, side, strict)), truth)


def test_a_sum_with_no_closed_form_is_not_called_exact():
    with pytest.raises(InexactError):
        SampleMean.tail(event("pareto(3, 1)", 2, 5))


@pytest.mark.parametrize(
    ("law", "reference"),
    [
        ("laplace(1, 2)", stats.laplace(1, 2)),
        ("2*exponential(1) - 1", stats.expon(-1, 2)),
        ("gamma(2, 3)", stats.gamma(2, scale=1 / 3)),
        ("uniform(-1, 4)", stats.uniform(-1, 5)),
        ("beta(2, 5)", stats.beta(2, 5)),
        ("normal(0, 3) + normal(1, 4)", stats.norm(1, 5)),
        ("mixture([uniform(0, 1), uniform(1, 4)], [1/4, 3/4])", stats.uniform(0, 4)),
        ("poisson(3)", stats.poisson(3)),
        ("bernoulli(0.2)", stats.bernoulli(0.2)),
    ],
)
def test_centred_mgf_matches_integration(law, reference):
    ends = {"lb": max(-200, reference.support()[0]), "ub": min(200, reference.support()[1])}
    mean = reference.mean()
    truth = reference.expect(lambda x: math.e ** ((x - mean) / 4), **ends)
    assert float(Population(read_law(law)).figure("mgf", fmpq(1, 4))) == pytest.approx(truth)


def test_figures_that_do_not_exist_are_undefined():
    assert not is_defined(Population(read_law("laplace(0, 2)")).figure("mgf", fmpq(1, 2)))
    assert not is_defined(Population(read_law("pareto(2, 1)")).figure("variance"))
    assert not is_defined(Population(read_law("constant(1)")).figure("kurtosis"))
    moment = Population(read_law("pareto(2, 1)")).figure("moment", fmpq(3, 2))
    assert arb(moment).contains(4)
