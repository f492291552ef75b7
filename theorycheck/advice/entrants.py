"""The policies that people would try, and what each does in a line."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theorycheck.advice.tuning import above, largest_variance
from theorycheck.formulas.tree import Formula
from theorycheck.laws.base import to_float
from theorycheck.laws.classes import LawClass, class_of
from theorycheck.policies.base import Policy
from theorycheck.regret.bandit import Bandit

_FOR_IMED = ("bernoulli", "bounded", "variance", "moment")
"""From the narrowest."""


class About(NamedTuple):
    does: str
    assumes: str = ""
    """What it is told of the arms, as it would follow "takes"."""


_SPREAD, _UNIT = "the spread of the rewards as known", "rewards to lie between 0 and 1"
_ABOUT = {
    "ucb": About("Pulls the arm whose mean plus a margin for noise is highest.", _SPREAD),
    "ucb1": About("UCB with the margin for rewards between 0 and 1.", _UNIT),
    "kl_ucb": About("UCB with the tightest margin for rewards between 0 and 1.", _UNIT),
    "ucb_normal": About(
        "UCB that estimates each arm's spread; a few alike rewards can fool it.", "normal rewards"
    ),
    "moss": About(
        "UCB whose margin vanishes once an arm has had its share of the horizon.",
        "the horizon and the spread of the rewards as known",
    ),
    "thompson": About("Pulls each arm with its chance of being best.", _UNIT),
    "thompson_normal": About(
        "Pulls each arm with its chance of being best, under a normal model of known spread.",
        _SPREAD,
    ),
    "imed": About(
        "Pulls the arm that the data least rule out as best, among the laws of its class.",
    ),
    "etc": About("Tries each arm equally, then keeps the best for good, as an A/B test does."),
    "epsilon_greedy": About("Pulls the best arm so far, but now and then one at random."),
    "successive_elimination": About(
        "Pulls the arms in turn, and drops one once it is clearly worse.", _SPREAD
    ),
    "exp3": About("Exponential weights, made for rewards that an adversary picks.", _UNIT),
    "r_ucb": About("UCB whose margin grows slowly, so that it needs no scale.", "light tails"),
    "r_ucb_g": About("UCB for heavy tails of unknown scale: it leaves out the largest rewards."),
    "r_ucb_g_mom_forced": About("UCB on a median of means, for heavy tails of unknown scale."),
    "kurtosis_ucb": About(
        "UCB on medians of means and of variances, at any scale.", "a bound on the kurtosis"
    ),
    "greedy": About("Always pulls the best arm so far, and can keep a worse one for ever."),
    "round_robin": About("Pulls the arms in turn, and never learns."),
}
_CLASS_WORDS = {
    ("bernoulli", 0): "each reward to be 0 or 1",
    ("bounded", 2): "rewards to lie between {} and {}",
    ("variance", 1): "each arm's variance to be at most {}",
}
_UNKNOWN_SPREAD = About(
    "Thompson sampling that estimates each arm's spread; a few alike rewards can fool it.",
    "normal rewards",
)


def about(policy: Policy) -> About:
    if policy.name == "thompson_normal" and not policy.arguments:
        return _UNKNOWN_SPREAD
    if policy.name == "imed":
        return _ABOUT["imed"]._replace(assumes=_class_in_words(*policy.arguments.values()))
    return _ABOUT.get(policy.name, About("Your own choice."))


def _class_in_words(named: Formula) -> str:
    law_class = class_of(named)
    words = _CLASS_WORDS.get((law_class.name, len(law_class.parameters)))
    if words is None:
        return f"every arm's law to lie in the class {law_class.text}"
    return words.format(*(f"{to_float(x):g}" for x in law_class.parameters))


def customary(bandit: Bandit, fitting: Sequence[LawClass]) -> Iterator[str]:
    """None is told a gap. The first is one that pull counting can certify, where there is one."""
    if math.isfinite(variance := largest_variance(bandit)):
        sd = above(math.sqrt(variance))
        yield from (
            f"ucb(sigma={sd}, alpha=1)",
            f"moss(c={above(2 * variance)})",
            f"thompson_normal(sigma={sd})",
        )
        yield f"successive_elimination({sd}*sqrt(2*log(n)/u))"
    if all(arm.tails.left.end >= 0 and arm.tails.right.end <= 1 for arm in bandit.arms):
        yield from ("thompson", "kl_ucb", "exp3(sqrt(log(k)/(k*t)))")
    classes = [c for name in _FOR_IMED for c in fitting if c.name == name and c.parameters]
    coins = [c for c in fitting if c.name == "bernoulli"]
    yield from (f"imed({law_class.text})" for law_class in coins or classes)
    yield from ("ucb_normal", "thompson_normal", "etc(ceil((n/k)^(2/3)))")
    yield from ("epsilon_greedy((k*log(t)/t)^(1/3))", "greedy", "round_robin")
