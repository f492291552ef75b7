from theorycheck.estimators.median_of_means import MedianOfMeans
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.policies.arguments import function_of
from theorycheck.policies.base import IndexPolicy


def r_ucb_g_mom(f: Formula, g: Formula) -> IndexPolicy:
    """R-UCB for heavy tails, by a median of means (Ashutosh et al. 2020, Algorithms 3 and 4).

    The printed blocks of ceil(u/q) rewards overrun the sample, so these have floor(u/q).
    """
    index = formula("mean + f*(32*log(t)/u)^g", f=function_of(f, "t"), g=function_of(g, "t"))
    return IndexPolicy(index, MedianOfMeans(blocks=formula("ceil(32*log(t))")))
