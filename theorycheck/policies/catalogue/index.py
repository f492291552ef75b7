from theorycheck.core.errors import InputError
from theorycheck.estimators.base import Estimator
from theorycheck.estimators.reading import read_estimator
from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.estimators.sample_variance import SampleVariance
from theorycheck.formulas.tree import Formula, variables
from theorycheck.policies.arguments import function_of
from theorycheck.policies.base import IndexPolicy


def index(formula: Formula, estimator: Formula | None = None) -> IndexPolicy:
    """The user's own index. An `estimator` is optional, and takes the sample mean's place."""
    chosen: Estimator = SampleVariance() if "var" in variables(formula) else SampleMean()
    if estimator is not None:
        chosen, arguments = read_estimator(estimator)
        if not hasattr(chosen, "absorb"):
            raise InputError(f"{chosen.name} has no running form", "use it in a tail claim")
        for argument in arguments:
            function_of(argument, *chosen.variables)
    known = chosen.statistics if estimator else ("mean", "var")
    return IndexPolicy(function_of(formula, *known, "u", "t", "n", "k"), chosen)
