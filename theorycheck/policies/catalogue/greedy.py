from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.formulas.reading import formula
from theorycheck.policies.base import IndexPolicy


def greedy() -> IndexPolicy:
    """A control that never explores."""
    return IndexPolicy(formula("mean"), SampleMean())
