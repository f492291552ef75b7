from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.formulas.reading import formula
from theorycheck.policies.base import IndexPolicy


def ucb1() -> IndexPolicy:
    """UCB1 (Auer, Cesa-Bianchi and Fischer 2002, Figure 1)."""
    return IndexPolicy(formula("mean + sqrt(2*log(t)/u)"), SampleMean())
