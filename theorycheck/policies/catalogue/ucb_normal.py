from theorycheck.estimators.sample_variance import SampleVariance
from theorycheck.formulas.reading import formula
from theorycheck.policies.base import IndexPolicy, inequality


def ucb_normal() -> IndexPolicy:
    """For normal rewards of unknown mean and variance (Cowan, Honda and Katehakis 2015).

    It starts with three pulls of each arm. The paper's n counts finished rounds, so it is t - 1.
    """
    index = formula("mean + sqrt(var*((t - 1)^(2/(u - 2)) - 1))")
    return IndexPolicy(index, SampleVariance(), inequality("u < 3"))
