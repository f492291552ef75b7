import math
from dataclasses import replace

from theorycheck.divergence.fast import fast_kernel
from theorycheck.estimators.best_mean import MeanAndBest
from theorycheck.estimators.empirical_divergence import EmpiricalDivergence
from theorycheck.formulas.reading import formula
from theorycheck.formulas.symbolic import from_sympy
from theorycheck.formulas.tree import Formula
from theorycheck.laws.base import to_float
from theorycheck.laws.classes import class_of
from theorycheck.policies.base import IndexPolicy, inequality

_INDEX = "-(u*divergence + log(u))"
_THEOREM = "the regret bound of Honda and Takemura 2015"


def imed(class_: Formula) -> IndexPolicy:
    """Indexed minimum empirical divergence (Honda and Takemura 2015), negated to be maximised."""
    law_class = class_of(class_)
    name, parameters = law_class.name, law_class.parameters
    # Where KL-inf reads only the mean, no reward need be kept.
    if name == "bernoulli":
        index = formula(_INDEX, divergence=formula("kl(mean, best)"))
        return IndexPolicy(
            index,
            MeanAndBest(),
            rewards_within=(0, 1),
            consistent_on=law_class,
            consistency=_THEOREM,
        )
    if name in ("normal", "subgaussian") and parameters:
        divergence = formula("(best - mean)^2/(2*sd^2)", sd=from_sympy(parameters[0]))
        normals = replace(law_class, text=f"normal({parameters[0]})", name="normal")
        return IndexPolicy(
            formula(_INDEX, divergence=divergence), MeanAndBest(), consistent_on=normals
        )
    fast_kernel(law_class)  # refuses a class in which KL-inf is always 0 or infinite
    within = None
    if name in ("bounded", "semibounded", "support"):
        low = -math.inf if name == "semibounded" else to_float(parameters[0])
        within = low, to_float(parameters[-1])
    # One reward shows no spread, and would give an infinite divergence for ever.
    too_few = inequality("u < 2") if name in ("normal", "uniform") else None
    # The arm with the best mean scores log(u) < log(t), so it beats any that scores more.
    estimator = EmpiricalDivergence(law_class, enough=formula("log(t/u)/u"))
    return IndexPolicy(formula(_INDEX), estimator, too_few, within, law_class)
