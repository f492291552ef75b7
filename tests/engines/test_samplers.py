import ctypes

import numpy as np
import pytest
from scipy import stats

from theorycheck.formulas.native import Pointer, native
from theorycheck.laws.base import to_float
from theorycheck.laws.reading import read_law
from theorycheck.laws.sampling import sampler_of
from theorycheck.laws.small_terms import small_sum, suspect, suspicion
from theorycheck.laws.summands import GAMMA, NORMAL
from theorycheck.laws.sums import draw_sum, summable
from theorycheck.laws.variates import Rng, rng_at

SIZE = 40_000
NAMED = [
    *("normal(1, 2)", "uniform(-1, 3)", "exponential(4)", "laplace(1, 2)", "gamma(0.5, 3)"),
    *("beta(2, 5)", "pareto(3, 2)", "student_t(3)", "lognormal(1, 0.5)"),
]
SUMMABLE = [
    *NAMED[:5],
    *("poisson(2.5)", "bernoulli(0.1)", "discrete([-1, 0, 5], [0.2, 0.7, 0.1])"),
    *("3 - 2*poisson(1) + normal(0, 1)", "mixture([exponential(1), -uniform(0, 4)], [0.3, 0.7])"),
]


@native(int, Pointer, int, float)
def one_sum(rng, table, rows, count):
    return draw_sum(rng_at(rng), table, rows, count)


@native(int, Pointer, int, float)
def one_small_sum(rng, term, as_suspect, count):
    if as_suspect:
        return (
            suspect(rng_at(rng), term[0], term[1], term[2])
            if count
            else suspicion(term[0], term[1], term[2])
        )
    return small_sum(rng_at(rng), term[0], term[1], count, term[2])


def repeated(function, table, number, count, size=SIZE):
    kinds = ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_double
    call, rng = ctypes.CFUNCTYPE(*kinds)(function.address), Rng(np.random.default_rng(1))
    arguments = rng.address, table.ctypes.data, number, count
    return np.array([call(*arguments) for _ in range(size)])


def draws(law, size=SIZE):
    return sampler_of(read_law(law))(np.random.default_rng(2), size)


@pytest.mark.parametrize("law", NAMED)
def test_rewards_follow_their_law(law):
    assert stats.kstest(draws(law), read_law(law).frozen.cdf).pvalue > 1e-3


@pytest.mark.parametrize(
    "law", [*SUMMABLE[5:], stats.triang(0.2), stats.nbinom(3, 0.5), np.arange(30.0) ** 2]
)
def test_built_and_given_laws_have_their_moments(law):
    rewards, read = draws(law), read_law(law)
    squares = (rewards - to_float(read.mean)) ** 2
    assert stats.ttest_1samp(rewards, to_float(read.mean)).pvalue > 1e-3
    assert stats.ttest_1samp(squares, to_float(read.variance)).pvalue > 1e-3


@pytest.mark.parametrize("law", SUMMABLE)
def test_a_drawn_sum_is_a_sum_of_draws(law):
    table = summable(read_law(law)).table()
    added = draws(law, 5 * 10_000).reshape(-1, 5).sum(axis=1)
    assert stats.ks_2samp(repeated(one_sum, table, len(table), 5, 10_000), added).pvalue > 1e-3
    read = read_law(law)
    huge = repeated(one_sum, table, len(table), 1e13, 2_000) - 1e13 * to_float(read.mean)
    assert stats.kstest(huge / np.sqrt(1e13 * to_float(read.variance)), "norm").pvalue > 1e-3


@pytest.mark.parametrize("law", SUMMABLE)
def test_sub_gamma_constants_bound_the_generating_function(law):
    mean, variance, scale = summable(read_law(law)).sub_gamma()
    rewards = draws(law, 400_000)
    for s in np.array([-0.3, -0.1, 0.1, 0.3]) / max(scale, np.sqrt(variance)):
        measured = np.log(np.exp(s * (rewards - rewards.mean())).mean())
        assert measured <= 1.02 * variance * s**2 / (2 * (1 - scale * abs(s)))
    assert mean == pytest.approx(to_float(read_law(law).mean))


@pytest.mark.parametrize(
    ("kind", "shape", "cut", "count"),
    [
        (NORMAL, 1, 2.2, 12),
        (NORMAL, 1, 1.5, 2),
        (GAMMA, 1, 3.5, 12),
        (GAMMA, 0.4, 2, 15),
        (GAMMA, 90, 108, 14),
    ],
)
def test_conditioned_sums_match_rejection(kind, shape, cut, count):
    terms = draws("normal(0, 1)" if kind == NORMAL else f"gamma({shape}, 1)", 80_000 * count)
    terms = terms.reshape(-1, count)
    kept, term = terms[(abs(terms) <= cut).all(axis=1)], np.array([kind, shape, cut], float)
    conditioned = repeated(one_small_sum, term, False, count)
    assert stats.ks_2samp(conditioned, kept.sum(axis=1)).pvalue > 1e-3
    assert stats.ks_2samp(conditioned, terms.sum(axis=1)).pvalue < 1e-6

    chance, suspects = (
        repeated(one_small_sum, term, True, 0, 1)[0],
        repeated(one_small_sum, term, True, 1),
    )
    large, truly_large = suspects[abs(suspects) > cut], terms[abs(terms) > cut]
    assert chance * len(large) / SIZE == pytest.approx(len(truly_large) / terms.size, rel=0.03)
    assert stats.ks_2samp(large, truly_large).pvalue > 1e-3
