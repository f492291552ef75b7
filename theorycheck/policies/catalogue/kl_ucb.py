from theorycheck.estimators.kl_bound import KLBound
from theorycheck.formulas.reading import formula
from theorycheck.laws.classes import read_class
from theorycheck.policies.base import IndexPolicy


def kl_ucb() -> IndexPolicy:
    """KL-UCB with exploration log t (Garivier and Cappé 2011, Algorithm 1 with c = 0)."""
    return IndexPolicy(
        formula("upper"),
        KLBound(formula("log(t)/u")),
        rewards_within=(0, 1),
        consistent_on=read_class("bernoulli"),
    )
