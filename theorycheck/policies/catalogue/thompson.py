from theorycheck.estimators.beta_posterior import BetaPosterior
from theorycheck.formulas.reading import formula
from theorycheck.laws.classes import read_class
from theorycheck.policies.base import IndexPolicy


def thompson() -> IndexPolicy:
    """Thompson sampling from a Beta(1, 1) prior (Agrawal and Goyal 2012, Algorithm 2)."""
    return IndexPolicy(
        formula("draw"),
        BetaPosterior(),
        rewards_within=(0, 1),
        consistent_on=read_class("bernoulli"),
        consistency="the regret bound of Agrawal and Goyal 2012",
    )
