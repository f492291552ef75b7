"""Whether a bad start of about log(n) rewards starves the best arm too often for a bound.

The mean of u rewards is near x with a chance of about exp(-u*I(x)), by Cramér's theorem. If the
index is then below a worse arm's, the regret is about n times that chance. This is no proof.
"""

from collections.abc import Iterator

from flint import arb

from theorycheck.estimators.best_mean import MeanAndBest
from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.estimators.sample_variance import SampleVariance
from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Formula, Relation, number, substitute, variables
from theorycheck.laws.base import Law
from theorycheck.laws.combined import shifted
from theorycheck.laws.figures import generating_function
from theorycheck.numerics.decimals import decimal_above, decimal_below
from theorycheck.numerics.figures import as_ball, as_formula
from theorycheck.policies.base import IndexPolicy
from theorycheck.probability.reward_tails import DOWN, chance_beyond
from theorycheck.regret.asymptotics import holds_eventually
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.probe.forced import forced_count

_SPARE, _STEP = 1e-3, 1e-12
_AVERAGES = SampleMean, SampleVariance, MeanAndBest
_OF_A_MEAN = {"mean", "u", "t", "n", "k"}


def starves(bandit: Bandit, policy: IndexPolicy, total: Formula, far: arb) -> bool:
    """Each bad start is screened at the vast horizon `far`, and then tried for all large ones."""
    averages = type(policy.estimator) in _AVERAGES
    is_within = policy.estimator.within_rewards and variables(policy.index) <= _OF_A_MEAN
    if not (bandit.suboptimal and (averages or is_within)):
        return False
    power = to_ball(total, {"n": far}).log() / far.log()
    if not (room := (1 - _SPARE - power) / len(bandit.optimal)) > 0:
        return False
    rival, gap = min(bandit.suboptimal, key=lambda pair: pair[1])
    k, n = len(bandit.arms), formula("n")
    known = {"k": number(k), "t": n, "best": as_formula(rival.mean)}
    # The rival has nearly all the pulls, so its variance has no say.
    level = substitute(policy.index, known | {"mean": known["best"], "var": number(0), "u": n})
    forced = substitute(forced_count(policy, k) or number(0), known)

    def is_starved(arm: Law, drop: arb, variance: arb, rate: arb) -> bool:
        u = formula("c*log(n)", c=decimal_below(room / rate))
        mean = formula("m - d", m=as_formula(arm.mean), d=decimal_below(drop))
        own = {"mean": mean, "var": decimal_above(variance), "u": u}
        needs = [(substitute(policy.index, known | own), level), (forced, u)]
        return all(
            to_ball(low, {"n": far}) < to_ball(high, {"n": far}) for low, high in needs
        ) and all(holds_eventually(Relation(low, "<", high)) for low, high in needs)

    def has_bad_start(arm: Law) -> bool:
        starts = _bad_starts(arm, as_ball(gap), averages)
        return any(is_starved(arm, *start) for start in starts if all(x > 0 for x in start))

    return all(map(has_bad_start, bandit.optimal))


def _bad_starts(arm: Law, gap: arb, averages: bool) -> Iterator[tuple[arb, arb, arb]]:
    """How far the mean drops, by more than the gap; the variance; and at least I there.

    Any estimate within the rewards drops if all of them do. Tilting serves only an average.
    """
    centred, is_wild = shifted(arm, -arm.mean), not arm.variance.is_finite
    variance = gap**2 if is_wild else as_ball(arm.variance)
    if arm.tails.left.end.is_infinite:
        for drop in (gap * 16**j for j in range(1, 12)):
            if (chance := chance_beyond(centred, DOWN, -drop)) > 0:
                yield drop, variance, -chance.log()
    if not averages:
        return
    mgf = generating_function(centred)
    for slope in (-(arb(2) ** (j / 2)) / variance.sqrt() for j in range(-8, 13)):
        step = slope * _STEP
        before, at, after = (mgf(slope + i * step).log() for i in (-1, 0, 1))
        if not at.is_finite():
            return
        if (drop := (before - after) / (2 * step)) > gap:
            yield drop, (before - 2 * at + after) / step**2, -slope * drop - at
