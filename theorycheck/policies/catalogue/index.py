from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.estimators.sample_variance import SampleVariance
from theorycheck.formulas.tree import Formula, variables
from theorycheck.policies.arguments import function_of
from theorycheck.policies.base import IndexPolicy


def index(formula: Formula) -> IndexPolicy:
    """The user's own index."""
    function_of(formula, "mean", "var", "u", "t", "n", "k")
    return IndexPolicy(formula, SampleVariance() if "var" in variables(formula) else SampleMean())
