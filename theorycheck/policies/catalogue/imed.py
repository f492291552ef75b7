import math

from theorycheck.divergence.fast import fast_kernel
from theorycheck.estimators.best_mean import MeanAndBest
from theorycheck.estimators.empirical_divergence import EmpiricalDivergence
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.laws.base import to_float
from theorycheck.laws.classes import class_of
from theorycheck.policies.base import IndexPolicy, inequality

_INDEX = "-(u*divergence + log(u))"
_THEOREM = "the regret bound of Honda and Takemura 2015"


def imed(class_: Formula) -> IndexPolicy:
    """Indexed minimum empirical divergence (Honda and Takemura 2015), negated to be maximised."""
    law_class = class_of(class_)
    low, high = map(to_float, law_class.ends)
    within = (low, high) if high < math.inf else None
    # Where KL-inf reads only the mean, no reward need be kept.
    if by_means := law_class.by_means():
        index, theorem = formula(_INDEX, divergence=by_means[0]), _THEOREM if within else ""
        return IndexPolicy(index, MeanAndBest(), None, within, by_means[1], theorem)
    fast_kernel(law_class)  # refuses a class in which KL-inf is always 0 or infinite
    fewest = law_class.fewest_rewards
    too_few = inequality(f"u < {fewest}") if fewest > 1 else None
    return IndexPolicy(formula(_INDEX), EmpiricalDivergence(law_class), too_few, within, law_class)
