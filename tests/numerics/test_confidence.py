import numpy as np
import pytest
from scipy import stats

from theorycheck.numerics.confidence import lower_limit, upper_limit

RUNS, ALPHA = 30, 0.05


def miss_rate(limit, chance):
    """Exactly how often an upper limit falls below the mean of a rare loss of 1."""
    samples = ((np.arange(RUNS) < losses).astype(float) for losses in range(RUNS + 1))
    missed = [limit(sample) < chance for sample in samples]
    return stats.binom.pmf(np.arange(RUNS + 1), RUNS, chance) @ missed


@pytest.mark.parametrize("chance", [0.01, 0.05, 0.2, 0.5, 0.9])
def test_the_limits_keep_their_error_rate(chance):
    assert miss_rate(lambda sample: upper_limit(sample, ALPHA, most=1), chance) <= ALPHA
    assert miss_rate(lambda sample: 1 - lower_limit(1 - sample, ALPHA), chance) <= ALPHA


def test_a_normal_interval_does_not():
    def normal(sample):
        return sample.mean() + stats.norm.isf(ALPHA) * stats.sem(sample)

    assert miss_rate(normal, 0.01) > 10 * ALPHA


def test_equal_samples_give_nearly_the_best_possible_limit():
    # A law that is 0 or 5 gives 200 fives with probability alpha when its mean is this.
    best = 5 * 1e-6 ** (1 / 200)
    assert 0.98 * best < lower_limit(np.full(200, 5.0), 1e-6) <= best


def test_no_regret_gives_a_limit_of_zero():
    assert lower_limit(np.zeros(10), ALPHA) == 0


def test_the_upper_limit_mirrors_the_lower_one():
    assert 1 < upper_limit(np.ones(200), 1e-6, most=6) < 6 - 0.98 * 5 * 1e-6 ** (1 / 200)
