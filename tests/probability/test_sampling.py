"""Simulated tails against exact ones, which the simulation is kept from seeing."""

from dataclasses import replace

import numpy as np
import pytest
from flint import fmpq
from scipy import integrate, stats

from theorycheck.estimators.median_of_means import MedianOfMeans
from theorycheck.estimators.optimistic_mean import OptimisticMean
from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.laws.reading import read_law
from theorycheck.numerics.reals import UnsettledError
from theorycheck.probability.events import Event
from theorycheck.probability.monte_carlo import MonteCarlo
from theorycheck.probability.populations import Population


def sampler(seed=0, draws=100_000, error_rate=1e-6):
    return MonteCarlo(np.random.default_rng(seed), draws, error_rate)


def terms(law):
    return Population(read_law(law)).terms


def both_ways(estimator, law, n, x, *arguments):
    event = Event(terms(law), n, 1, x, False, sampler(), 100)
    disguised = replace(event, terms=event.terms.mapped(lambda x: x, lambda x: x))
    return float(estimator(event, *arguments).low), estimator(disguised, *arguments)


@pytest.mark.parametrize(
    ("law", "n", "x"),
    [("normal(0, 1)", 25, 2), ("laplace(0, 1)", 10, 9), ("-exponential(1)", 8, 0)],
)
def test_importance_sampling_reaches_tails_that_plain_runs_never_meet(law, n, x):
    truth, tail = both_ways(SampleMean.tail, law, n, x - fmpq(1, 100))
    assert truth < 1e-12
    assert tail.method == "importance sampling"
    assert truth / 3 < tail.low < truth
    assert float(tail.estimate / truth) == pytest.approx(1, rel=0.25)


def test_importance_sampling_finds_the_single_large_draw_of_a_heavy_tail():
    law = stats.pareto(3)
    half, _ = integrate.quad(lambda y: law.pdf(y) * law.sf(2000 - y), 1, 1000, points=[2, 10, 100])
    truth = 2 * half + law.sf(1000) ** 2
    tail = sampler().mean_tail(terms("pareto(3, 1)"), 2, 1000, False)
    assert truth / 2 < tail.low < truth < 1e-9


def test_a_median_of_means_is_simulated_through_one_block():
    truth, tail = both_ways(MedianOfMeans.tail, "normal(0, 1)", 404, fmpq(1, 2), fmpq(101))
    assert tail.method == "block simulation"
    assert truth / 1000 < tail.low < truth < tail.high < 1e-12


@pytest.mark.parametrize("x", [0.2, 1.2])
def test_lower_limits_keep_their_error_rate(x):
    truth, normal = stats.norm.sf(3 * x), terms("normal(0, 1)")
    tails = [sampler(seed, 2000, 0.4).mean_tail(normal, 9, x, False) for seed in range(80)]
    assert sum(tail.low > truth for tail in tails) <= 16
    assert sum(tail.estimate > truth for tail in tails) > 16  # the estimate itself would not


def test_rounding_cannot_turn_a_tie_into_a_hit():
    tail = sampler().mean_tail(terms("constant(0.1)"), 3, 0.1, True)  # 0.1 + 0.1 + 0.1 > 0.3
    assert tail.low == 0


def test_a_law_that_floats_cannot_resolve_is_left_out():
    with pytest.raises(UnsettledError, match="too far from 0"):
        sampler().mean_tail(terms("pareto(3, 1) + 1e17"), 2, 1e17, False)


def test_simulated_optimistic_means_match_the_exact_tail():
    two_values = terms("bernoulli(0.3)")
    event = Event(two_values, 50, -1, fmpq(47, 100), False, None, 100)
    truth = OptimisticMean.tail(event, fmpq(5), fmpq(1, 10), fmpq(1, 2)).low
    tail = sampler().frequency(
        two_values, 50, lambda r: -OptimisticMean.on_samples(r, 5, 1, 5), -0.47, False
    )
    assert truth - 0.1 < tail.low < truth < tail.high < truth + 0.1
