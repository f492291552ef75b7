from theorycheck.estimators.block_variances import MedianOfSquares
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.policies.arguments import at_least
from theorycheck.policies.base import IndexPolicy, inequality
from theorycheck.policies.catalogue.kurtosis_ucb import BLOCKS, LOG_CONFIDENCE, inflation


def kurtosis_ucb_fast(kappa: Formula) -> IndexPolicy:
    """The cheaper variant of Lattimore 2017, section 4, which is not translation invariant.

    The paper gives the variance estimate and leaves the index to the reader. Here the estimate
    is floored at 0 and inflated as in section 2.
    """
    at_least(1, "kappa", kappa)
    return IndexPolicy(
        formula("mean + sqrt(c*max(0, square - mean^2))", c=inflation(kappa)),
        MedianOfSquares(BLOCKS),
        inequality("u <= 192*(kappa - 1)*L", L=LOG_CONFIDENCE, kappa=kappa),
    )
