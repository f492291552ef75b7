from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.formulas.reading import formula
from theorycheck.policies.base import IndexPolicy


def moss() -> IndexPolicy:
    """MOSS, which knows the horizon (Audibert and Bubeck 2009)."""
    return IndexPolicy(formula("mean + sqrt(max(0, log(n/(k*u)))/u)"), SampleMean())
