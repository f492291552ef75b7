from theorycheck.estimators.truncated_mean import TruncatedMean
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.policies.arguments import function_of
from theorycheck.policies.base import IndexPolicy


def r_ucb_g(f: Formula) -> IndexPolicy:
    """R-UCB for heavy tails, by truncation at f(t) (Ashutosh et al. 2020, Algorithm 2)."""
    index = formula("mean + 1/log(f) + 16*f*log(t)/u", f=function_of(f, "t"))
    return IndexPolicy(index, TruncatedMean(level=f))
