from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.policies.arguments import function_of
from theorycheck.policies.base import IndexPolicy


def r_ucb(f: Formula) -> IndexPolicy:
    """UCB with a slowly growing f(t) in place of a known scale (Ashutosh et al. 2020, Alg. 1)."""
    return IndexPolicy(formula("mean + sqrt(f*log(t)/u)", f=function_of(f, "t")), SampleMean())
