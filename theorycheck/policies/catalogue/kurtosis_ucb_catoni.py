from theorycheck.estimators.catoni import ScaleFreeCatoni
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.policies.arguments import at_least
from theorycheck.policies.base import IndexPolicy, inequality
from theorycheck.policies.catalogue.kurtosis_ucb import LOG_CONFIDENCE


def kurtosis_ucb_catoni(kappa: Formula) -> IndexPolicy:
    """The variant with Catoni's estimator that Lattimore 2017 suggests in section 4.

    The paper gives no details, so these are ours: the kurtosis bounds the variance from above,
    and the width is Catoni's (2012) for that variance, at the confidence level of section 2.
    """
    at_least(1, "kappa", kappa)
    return IndexPolicy(
        formula("mean + sqrt(2*var*L/(u - 2*L))", L=LOG_CONFIDENCE),
        ScaleFreeCatoni(LOG_CONFIDENCE, kappa),
        inequality("u <= 8*(kappa + 1)*L", L=LOG_CONFIDENCE, kappa=kappa),
    )
