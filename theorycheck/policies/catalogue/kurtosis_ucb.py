from theorycheck.estimators.block_variances import SelfBoundedReach
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.policies.arguments import at_least
from theorycheck.policies.base import IndexPolicy, inequality

# Round t uses the index of round t - 1, whose confidence level is 1/((t - 1)^2 * log t).
LOG_CONFIDENCE = formula("1/8 + 2*log(t - 1) + log(log(t))")
"""log(C2/delta), with C2 = exp(1/8)."""
BLOCKS = formula("2*floor(4*L - 1/2) + 1", L=LOG_CONFIDENCE)
"""The paper leaves the count open. This is the largest odd one up to the 8L of its source."""


def inflation(kappa: Formula) -> Formula:
    """What multiplies the estimated variance under the square root; C1^2 is 192."""
    return formula("192*L/u/(1 - sqrt(192*(kappa - 1)*L/u))", L=LOG_CONFIDENCE, kappa=kappa)


def kurtosis_ucb(kappa: Formula) -> IndexPolicy:
    """The scale-free index for kurtosis at most kappa (Lattimore 2017, section 2).

    It is the supremum of the means that lie within the confidence width that they themselves
    imply, and is finite once the inflation is between 0 and 1.
    """
    at_least(1, "kappa", kappa)
    unbounded = "u <= 48*(sqrt(kappa - 1) + sqrt(kappa + 3))^2*L"
    return IndexPolicy(
        formula("mean + reach"),
        SelfBoundedReach(BLOCKS, inflation(kappa)),
        inequality(unbounded, L=LOG_CONFIDENCE, kappa=kappa),
    )
