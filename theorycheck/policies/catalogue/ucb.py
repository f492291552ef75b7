from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.policies.arguments import at_least
from theorycheck.policies.base import IndexPolicy


def ucb(sigma: Formula, alpha: Formula) -> IndexPolicy:
    """UCB for sigma-subgaussian rewards (Bubeck and Cesa-Bianchi 2012, section 2.2)."""
    index = formula(
        "mean + sqrt(2*alpha*sigma^2*log(t)/u)",
        sigma=at_least(0, "sigma", sigma),
        alpha=at_least(0, "alpha", alpha),
    )
    return IndexPolicy(index, SampleMean())
