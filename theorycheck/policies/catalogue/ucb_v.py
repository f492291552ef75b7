from theorycheck.estimators.sample_variance import SampleVariance
from theorycheck.formulas.reading import formula
from theorycheck.policies.base import IndexPolicy


def ucb_v() -> IndexPolicy:
    """UCB-V with range 1 and exploration log t (Audibert, Munos and Szepesvári 2009)."""
    return IndexPolicy(formula("mean + sqrt(2*var*log(t)/u) + 3*log(t)/u"), SampleVariance())
