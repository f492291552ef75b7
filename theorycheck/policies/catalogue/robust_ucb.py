from theorycheck.core.errors import InputError
from theorycheck.estimators.catoni import CatoniMean
from theorycheck.estimators.median_of_means import MedianOfMeans
from theorycheck.estimators.truncated_mean import TruncatedMean
from theorycheck.formulas.calls import bind, known_call
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula
from theorycheck.laws.parameters import exact_number
from theorycheck.policies.arguments import positive
from theorycheck.policies.base import IndexPolicy, inequality

_SHORT_NAMES = {"truncated": "truncated_mean", "mom": "median_of_means"}


def robust_ucb(estimator: Formula, epsilon: Formula, bound: Formula) -> IndexPolicy:
    """Robust UCB at confidence level 1/t^2 (Bubeck, Cesa-Bianchi and Lugosi 2013).

    `bound` is on the moment of order 1 + epsilon: raw for the truncated mean, else central.
    """
    call = known_call(
        estimator, "robust estimator", [*_SHORT_NAMES, *_SHORT_NAMES.values(), "catoni"]
    )
    bind(call, ())
    name = _SHORT_NAMES.get(call.name, call.name)
    power = formula("1/(1 + epsilon)", epsilon=positive("epsilon", epsilon, most=1))
    terms = {"p": power, "v": positive("bound", bound), "L": formula("2*log(t)")}
    if name == "truncated_mean":
        index = formula("mean + 4*v^p*(L/u)^(1 - p)", **terms)
        return IndexPolicy(index, TruncatedMean(formula("(v/L)^p", **terms), growth=power))
    if name == "median_of_means":
        index = formula("mean + (12*v)^p*(16*(1/8 + L)/u)^(1 - p)", **terms)
        blocks = formula("max(1, floor(min(1 + 8*L, u/2)))", **terms)
        return IndexPolicy(index, MedianOfMeans(blocks))
    if exact_number(epsilon) != 1:
        raise InputError("Catoni's estimator needs a finite variance", "give epsilon=1")
    return IndexPolicy(
        formula("mean + 2*sqrt(v*L/u)", **terms),
        CatoniMean(formula("sqrt(2*L*(u - 2*L)/v)/u", **terms)),
        inequality("u < 4*L", **terms),
    )
