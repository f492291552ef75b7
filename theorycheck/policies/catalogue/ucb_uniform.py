from theorycheck.estimators.extremes import Extremes
from theorycheck.formulas.reading import formula
from theorycheck.policies.base import IndexPolicy, inequality


def ucb_uniform() -> IndexPolicy:
    """For uniform rewards of unknown support (Cowan and Katehakis 2015).

    It starts with three pulls of each arm. The paper's n counts finished rounds, so it is t - 1.
    """
    index = formula("least + (greatest - least)/2*(t - 1)^(1/(u - 2))")
    return IndexPolicy(index, Extremes(), inequality("u < 3"))
