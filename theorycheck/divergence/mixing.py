"""Classes in which the witness mixes the law with something far out.

If the other law is (1 - s) times this one plus anything, KL is at most -log(1 - s). Where the
class puts no price on that, KL-inf is 0 (Ashutosh et al. 2020, Lemma 1).
"""

import math
from dataclasses import replace

import sympy
from flint import ctx

from theorycheck.divergence.atoms import exact_text
from theorycheck.divergence.certificates import rounded_down, rounded_up
from theorycheck.divergence.nonparametric import finite_witness, law_text, nonparametric
from theorycheck.divergence.result import KlInf, Witness
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.classes import LawClass, read_class
from theorycheck.laws.classes.bounded import Bounded
from theorycheck.laws.classes.normal import normal_kl
from theorycheck.laws.classes.variance import Variance
from theorycheck.laws.closed_forms import GAP, SD
from theorycheck.laws.combined import independent_sum
from theorycheck.laws.figures import subgaussian_variance
from theorycheck.laws.finite import Finite, Sample
from theorycheck.numerics.figures import BITS, enclose, exactly

_SHARE = sympy.Rational(1, 10**15)


def free(law: Law, target: sympy.Expr, law_class: LawClass, mean: sympy.Expr) -> KlInf:
    """For the classes with no parameter, and for moments of an order below 1."""
    if law_class.parameters:
        # The share goes to 0, but for a sliver far out, which lifts the mean and not the moment.
        power, limit = law_class.parameters
        lift = sympy.ceiling(abs(target) + abs(mean) + 1) / _SHARE
        needed = max(sympy.log(lift / limit, 10) / (1 - power), sympy.log(lift, 10))
        far = f"10^{math.ceil(to_float(needed)) + 1}"
        parts = f"discrete([0, {far}], [1 - {lift}/{far}, {lift}/{far}])"
    else:
        end = exactly(law.tails.right.end)
        start = sympy.ceiling(max(target, end) if end.is_finite else target)
        parts = f"uniform({start}, {start + sympy.ceiling(2 * (target - mean) / _SHARE)})"
    witness = Witness(f"mixture([{law_text(law)}, {parts}], [1 - 1e-15, 1e-15])")
    method = "a share of mass far out lifts the mean at no cost; the witness moves 1e-15 of it"
    return KlInf(0.0, 0.0, _mixing_cost(_SHARE), True, witness, method)


def fair_coin(law: Finite, target: sympy.Expr) -> KlInf:
    """For kurtosis(1), whose laws have two equally likely values or only one."""
    if len(law.values) > 1:
        return KlInf(math.inf, math.inf, math.inf, True, None, "both values and masses are fixed")
    (value,), half = law.values, sympy.S.Half
    witness = finite_witness(Finite("", [(value, half), (3 * target - 2 * value, half)]))
    with ctx.workprec(BITS):
        lower = rounded_down(enclose(sympy.log(2)))
    return KlInf(math.log(2), lower, _mixing_cost(half), True, witness, "half the mass must move")


def light_tailed(law: Law, target: sympy.Expr, law_class: LawClass, mean: sympy.Expr) -> KlInf:
    """An enclosure. Below: Donsker and Varadhan's formula with a linear function, and the wider
    class variance(sigma²). Above: the best of a few laws that are shown to be in the class.
    """
    (sigma, *alpha), gap = law_class.parameters, target - mean
    slope = sympy.Min(gap / sigma**2, *(1 / a for a in alpha))
    with ctx.workprec(BITS):
        lower = rounded_down(enclose(slope * gap - (slope * sigma) ** 2 / 2))
    options = [KlInf(lower, lower, math.inf, True, None, ""), *_shifted_copy(law, gap, sigma)]
    if alpha:
        options += _with_a_coin(law, gap, law_class)
    if read_class("normal").membership(law).answer == "yes":
        options.append(_wider_normal(law, gap, sigma))
    elif isinstance(law, Finite | Sample):
        wider = nonparametric(law, target, Variance("variance", (sigma**2,)))
        lower = max(lower, wider.lower) if wider.certified else lower
    start = exactly(law.tails.left.end)
    end = start + 2 * sigma  # by Hoeffding's lemma, every law between the two is in the class
    if start.is_finite and target < end and law.tails.right.end <= end:
        narrower = Bounded("bounded", (start, end))
        options.append(nonparametric(law, target, narrower))
    best = min(options, key=lambda option: option.upper)
    method = "the closed form gap**2/(2*sigma**2)"
    if best.upper > lower * (1 + 1e-9):
        method = "only an enclosure is known, and the value given is its lower end"
    return replace(best, value=lower, lower=lower, method=method)


def _wider_normal(law: Law, gap: sympy.Expr, sigma: sympy.Expr) -> KlInf:
    gap *= 1 + _SHARE
    sd = min(sigma, sympy.sqrt(law.variance + gap**2))
    other = sympy.Dummy(positive=True)
    kl = normal_kl(GAP, other).subs({GAP: gap, SD: sympy.sqrt(law.variance), other: sd})
    with ctx.workprec(BITS):
        upper = rounded_up(enclose(kl))
    witness = Witness(f"normal({exact_text(law.mean + gap)}, {exact_text(sd)})")
    return KlInf(upper, 0.0, upper, True, witness, "")


def _shifted_copy(law: Law, gap: sympy.Expr, sigma: sympy.Expr) -> list[KlInf]:
    """The law plus a multiple of a coin, with the rarest coin that the spare variance allows."""
    proxy = subgaussian_variance(law)
    if proxy is None or not (spare := sigma**2 - exactly(proxy)) > 0:
        return []
    gap *= 1 + _SHARE
    allowed = to_float(spare / gap**2)
    # The coin is 1 with odds exp(logit); per squared gap, Kearns and Saul's proxy falls with that.
    low, high = -200.0, 200.0
    for _ in range(60):
        logit = (low + high) / 2 or 1e-9
        cost = math.tanh(logit / 2) / (2 * logit) * (1 + math.exp(-logit)) ** 2
        low, high = (logit, high) if cost > allowed * (1 - 1e-6) else (low, logit)
    odds = sympy.Rational(f"{math.exp(high):.8e}")
    share = odds / (1 + odds)
    fits = spare >= subgaussian_variance(_coin(gap, share))
    return [_coin_added(law, gap, share)] if fits else []


def _with_a_coin(law: Law, gap: sympy.Expr, law_class: LawClass) -> list[KlInf]:
    """The same, with the rarest of a few coins at which the class itself says yes."""
    gap *= 1 + _SHARE
    for share in (1 / (1 + sympy.Integer(2) ** k) for k in range(8, -24, -2)):
        if law_class.membership(independent_sum("", law, _coin(gap, share))).answer == "yes":
            return [_coin_added(law, gap, share)]
    return []


def _coin(mean: sympy.Expr, share: sympy.Expr) -> Finite:
    return Finite("", [(sympy.S.Zero, 1 - share), (mean / share, share)])


def _coin_added(law: Law, gap: sympy.Expr, share: sympy.Expr) -> KlInf:
    witness = Witness(f"{law_text(law)} + ({exact_text(gap / share)})*bernoulli({share})")
    return KlInf(_mixing_cost(share), 0.0, _mixing_cost(share), True, witness, "")


def _mixing_cost(share: sympy.Expr) -> float:
    with ctx.workprec(BITS):
        return rounded_up(-enclose(1 - share).log())
