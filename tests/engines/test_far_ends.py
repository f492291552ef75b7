"""Every sampler, and every engine, at the far ends of the range that it accepts."""

from dataclasses import dataclass

import numpy as np
import pytest
import sympy
from scipy import special, stats

import theorycheck
from tests.engines.games import planned, played
from tests.engines.test_samplers import draws, one_small_sum, one_sum, repeated
from theorycheck import InputError
from theorycheck.core.errors import OutOfRangeError
from theorycheck.engines.centring import ignores_shifts
from theorycheck.engines.exact import exact_regret
from theorycheck.engines.game import Game
from theorycheck.engines.simulation import plan
from theorycheck.formulas.native import Pointer, native
from theorycheck.laws.base import to_float
from theorycheck.laws.combined import shifted
from theorycheck.laws.families import FAMILIES
from theorycheck.laws.reading import read_law
from theorycheck.laws.summands import GAMMA, NORMAL
from theorycheck.laws.sums import summable
from theorycheck.laws.variates import beta, inverse_gaussian, rng_at
from theorycheck.policies.base import Policy, RoundRobin
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.probe.probing import Probe

LEVEL = 1e-4
UCB1 = read_policy("ucb1")


def bell(mean, variance):
    return stats.norm(mean, variance**0.5).cdf


FAR_ENDS = {
    "normal(1e290, 1e280)": stats.norm(1e290, 1e280).cdf,
    "normal(0, 1e-290)": stats.norm(0, 1e-290).cdf,
    "uniform(-1e290, 1e290)": stats.uniform(-1e290, 2e290).cdf,
    "uniform(0, 1e-290)": stats.uniform(0, 1e-290).cdf,
    "exponential(1e290)": stats.expon(0, 1e-290).cdf,
    "exponential(1e-289)": stats.expon(0, 1e289).cdf,
    "laplace(0, 1e289)": stats.laplace(0, 1e289).cdf,
    "laplace(0, 1e-290)": stats.laplace(0, 1e-290).cdf,
    "gamma(0.01, 1e-280)": stats.gamma(0.01, 0, 1e280).cdf,
    **{f"gamma({a}, 1)": bell(a, a) for a in (9e15, 1e16, 1e27)},
    "beta(0.01, 1)": lambda x: x**0.01,
    "beta(2, 1e290)": stats.gamma(2, 0, 1e-290).cdf,
    **{f"beta({a}, {a})": bell(0.5, 1 / (8 * a)) for a in (9e15, 1e26)},
    **{f"poisson({a})": bell(a, a) for a in (1e9, 1.1e9, 9e15, 1e16, 1e19, 1e27)},
    "pareto(1.0001, 1e280)": stats.pareto(1.0001, 0, 1e280).cdf,
    "pareto(1e12, 1)": stats.expon(1, 1e-12).cdf,
    "student_t(1.0001)": stats.t(1.0001).cdf,
    "student_t(1e300)": special.ndtr,
    "lognormal(0, 36)": lambda x: special.ndtr(np.log(x) / 36),
    "lognormal(-660, 1e-9)": lambda x: special.ndtr((np.log(x) + 660) / 1e-9),
    "weibull(0.02, 1e200)": stats.weibull_min(0.02, 0, 1e200).cdf,
    "weibull(1e6, 1e-280)": stats.weibull_min(1e6, 0, 1e-280).cdf,
}


@pytest.mark.parametrize("law", FAR_ENDS)
def test_single_rewards(law):
    assert stats.kstest(draws(law), FAR_ENDS[law]).pvalue > LEVEL


def test_no_family_is_left_out():
    assert {law.partition("(")[0] for law in FAR_ENDS} == set(FAMILIES)


def test_numpys_own_sampler_fails_that_test():
    rewards = np.random.default_rng(2).poisson(1e16, 40_000).astype(float)
    assert stats.kstest(rewards, FAR_ENDS["poisson(1e+16)"]).pvalue < LEVEL


@pytest.mark.parametrize(
    ("law", "usual"),
    [
        *((law, 0) for law in ("bernoulli(1e-300)", "poisson(1e-300)", "gamma(1e-300, 1)")),
        ("beta(1e-300, 1)", 0),
        ("bernoulli(1 - 10^-300)", 1),
        ("mixture([uniform(0, 1), constant(5)], [10^-300, 1 - 10^-300])", 5),
    ],
)
def test_the_rarest_rewards_do_not_come(law, usual):
    assert (draws(law) == usual).all()


def test_scipys_large_counts_are_refused():
    with pytest.raises(OutOfRangeError, match="counts pass 1e9"):
        draws(stats.binom(10**15, 0.5))
    assert stats.kstest(draws(stats.binom(10**9, 0.5)), bell(5e8, 2.5e8)).pvalue > LEVEL


def totals(law, count, size=20_000):
    table = summable(read_law(law)).table()
    return repeated(one_sum, table, len(table), count, size)


@pytest.mark.parametrize(
    "law",
    [
        *("normal(1e70, 1e68)", "normal(0, 1e-70)", "uniform(0, 1e70)", "laplace(0, 1e-70)"),
        *("exponential(1e70)", "gamma(1e-6, 1)", "gamma(1e12, 1)", "poisson(1e-6)", "poisson(9)"),
        *("poisson(1e8)", "poisson(1e12)", "bernoulli(0.5)", "bernoulli(1e-9)"),
        "mixture([normal(0, 1), poisson(1e9)], [1 - 1e-9, 1e-9])",
    ],
)
def test_totals_at_the_longest_horizon(law):
    mean, variance = (1e15 * to_float(x) for x in (read_law(law).mean, read_law(law).variance))
    found = totals(law, 1e15, 500 if "uniform" in law else 20_000)
    assert stats.kstest(found, bell(mean, variance)).pvalue > LEVEL


@pytest.mark.parametrize(
    ("law", "usual", "rate"),
    [
        ("bernoulli(1.6e-16)", 0, 0.16),
        ("bernoulli(1 - 1.6e-16)", 1, 0.16),
        ("bernoulli(4e-14)", 0, 40),
        ("bernoulli(1e-13)", 0, 100),
        ("poisson(1.6e-16)", 0, 0.16),
        ("discrete([0, 1, 1 + 10^-20], [1 - 5e-17, 3e-17, 2e-17])", 0, 0.05),
    ],
)
def test_totals_of_rare_rewards(law, usual, rate):
    counts, truth = abs(totals(law, 1e15) - usual * 1e15), stats.poisson(rate)
    # Spread over each atom at random, the ranks of the counts are uniform.
    ranks = truth.cdf(counts) - truth.pmf(counts) * np.random.default_rng(0).random(len(counts))
    assert stats.kstest(ranks, "uniform").pvalue > LEVEL


@pytest.mark.parametrize(
    ("kind", "shape", "cut", "mean", "variance"),
    [(NORMAL, 1, 9, 0, 1), (GAMMA, 1, 45, 1, 1), (GAMMA, 1e6, 1.01e6, 1e6, 1e6)],
)
def test_conditioned_totals_at_the_longest_horizon(kind, shape, cut, mean, variance):
    found = repeated(one_small_sum, np.array([kind, shape, cut], float), False, 1e15, 5_000)
    assert stats.kstest(found, bell(1e15 * mean, 1e15 * variance)).pvalue > LEVEL


@native(int, Pointer, int, float)
def one_draw(rng, pair, is_beta, unused):
    if is_beta:
        return beta(rng_at(rng), pair[0], pair[1])
    return inverse_gaussian(rng_at(rng), pair[0], pair[1])


@pytest.mark.parametrize(
    ("is_beta", "pair", "cdf"),
    [
        (True, (1, 1e15), stats.expon(0, 1e-15).cdf),
        (True, (5e14, 5e14), bell(0.5, 0.25e-15)),
        (False, (1, 1e-20), stats.levy(0, 1e-20).cdf),
        (False, (1, 2e-7), stats.levy(0, 2e-7).cdf),
        (False, (1, 1e20), bell(1, 1e-20)),
    ],
)
def test_the_other_compiled_samplers(is_beta, pair, cdf):
    found = repeated(one_draw, np.array(pair, float), is_beta, 0, 10_000)
    assert stats.kstest(found, cdf).pvalue > LEVEL


@pytest.mark.parametrize("shift", ["10^6", "-10^16", "10^80*pi"])
@pytest.mark.parametrize(
    ("policy", "arms"),
    [
        ("ucb1", ["normal(S + 1, 1)", "2*laplace(S/2, 1)"]),
        ("ucb1", ["uniform(S, S + 1) + normal(S, 1) - S", "exponential(1) + S"]),
        ("ucb_v", ["mixture([normal(S, 1), constant(S + 1)], [0.5, 0.5])", "bernoulli(0.3) + S"]),
    ],
)
def test_a_shift_changes_no_run(policy, arms, shift):
    far, near = (
        played([arm.replace("S", f"({by})") for arm in arms], policy, 2_000, 5).pulls
        for by in (shift, 0)
    )
    assert (far == near).all()


def test_samples_are_shifted_exactly():
    law = shifted(read_law([1e15, 1e15 + 1, 1e15 + 1]), -(10**15 + sympy.Rational(1, 3)))
    assert np.repeat(law.values, law.counts) == pytest.approx([-1 / 3, 2 / 3, 2 / 3], abs=1e-15)


def test_terms_that_cancel_are_gathered_under_any_policy():
    far, near = (
        played([arm, "constant(0.4)"], "kl_ucb", 500, 5).pulls
        for arm in ("uniform(10^17, 10^17 + 1) - 10^17", "uniform(0, 1)")
    )
    assert (far == near).all()


def test_the_exact_engine_is_centred_too():
    far, near = (
        exact_regret(Bandit([f"bernoulli({p}) + {by}" for p in (0.6, 0.3)]).arms, UCB1, 20)
        for by in (1e20, 0)
    )
    assert far == pytest.approx(near)


@pytest.mark.parametrize(
    ("policy", "ignores"),
    [
        *((text, True) for text in ("ucb_normal", "ucb_uniform", "imed(normal(1))", "moss")),
        *((text, True) for text in ("kurtosis_ucb(3)", "index(2*mean + var/u)", "imed(normal)")),
        *((text, False) for text in ("index(mean*u)", "index(mean^2)", "kurtosis_ucb_fast(3)")),
        *((text, False) for text in ("r_ucb_g(log(t))", "kl_ucb", "imed(moment(2, 9))")),
    ],
)
def test_which_policies_ignore_a_shift(policy, ignores):
    assert ignores_shifts(read_policy(policy)) == ignores


@pytest.mark.parametrize("law", ["poisson({})", "gamma({}, 1)"])
@pytest.mark.parametrize("sd", [10**4, 10**8, 10**10])
def test_leaps_over_large_counts_match_normal_rewards(law, sd):
    def pulls(arms, sd):
        return played(arms, f"ucb({sd}, 2)", 10**15, 20, engine="leap").pulls[:, -1, 0]

    large = pulls([law.format(sd**2), law.format(sd**2 + sd)], sd)
    assert stats.ttest_ind(large, pulls(["normal(0, 1)", "normal(1, 1)"], 1)).pvalue > LEVEL


def test_a_shift_costs_the_leap_engine_no_turns():
    def turns(mean):
        arms = [f"normal({mean}, 1000)", f"normal({mean} + 100, 1000)"]
        player = Game(planned(arms, "ucb(1000, 2)", 10**15, engine="leap").setup)
        player.start(0)
        return next(turn for turn in range(1, 1000) if player.advance())

    assert turns(1e6) <= 2 * turns(0)


@pytest.mark.parametrize(
    ("arms", "policy", "cause"),
    [
        (["normal(10^16 + 1, 1)", "normal(10^16, 1)"], "index(mean*(1 + 1/u))", "cannot tell"),
        (["poisson(1e40)", "poisson(1e40 + 1e20)"], "ucb(1e20, 2)", "cannot tell"),
        (["bernoulli(0.5)", "constant(0.5 + 10^-20)"], "greedy", "cannot tell"),
        (["bernoulli(0.5)", "bernoulli(0.5 + 10^-400)"], "ucb1", "not between"),
        (["constant(1e308)", "constant(0)"], "round_robin", "not between"),
        (["constant(1e-20)", "constant(0)"], "ucb1", "rounding"),
        (["constant(1)", "constant(0)", "normal(-1e20, 1e20)"], "ucb1", "cannot tell"),
        (["normal(0, 1e-200)", "normal(1e-200, 1e-200)"], "ucb(1e-200, 4)", "overflow"),
        (["normal(0, 1e200)", "normal(1e200, 1e200)"], "ucb(1e200, 4)", "overflow"),
        (["normal(0, 1)", "normal(1, 1)"], "index(mean + 1e20 + 1/u)", "rounding"),
        (["normal(0, 1)", "normal(1, 1)"], "index(mean + exp(t)/u)", "overflow"),
        (["normal(0, 1e200)", "normal(1e200, 1e200)"], "ucb_v", "size is between"),
        (["uniform(-1e308, 1e308)", "constant(1)"], "ucb1", "size is between"),
    ],
)
def test_a_game_that_rounding_would_decide_is_refused(arms, policy, cause):
    with pytest.raises(OutOfRangeError, match=cause):
        planned(arms, policy, 10_000)


@pytest.mark.parametrize("scale", ["2^900", "2^-900"])
def test_a_scale_changes_no_run(scale):
    far, near = (
        played([f"{by}*normal({m}, 1)" for m in (0, 1)], f"index(mean + {by}/u)", 999, 5).pulls
        for by in (scale, 1)
    )
    assert (far == near).all()
    with pytest.raises(InputError, match="hold their variances"):
        planned([f"{scale}*normal({m}, 1)" for m in (0, 1)], "greedy", 999, engine="leap")


def test_a_run_saved_without_centring_starts_again():
    player = Game(planned(["normal(1000, 1)", "normal(1001, 1)"], "ucb1", 10**6).setup)
    player.start(0)
    player.advance()
    saved, rounds = dict(player.snapshot()), player.rounds_played
    player.restore(0, saved)
    assert player.rounds_played == rounds > 0
    del saved["origin"]
    player.restore(0, saved)
    assert player.rounds_played == 0


@dataclass(frozen=True)
class Mine(Policy):
    pass


class MyTurns(RoundRobin):
    pass


@pytest.mark.parametrize("policy", [Mine(), MyTurns(), Policy()])
def test_a_policy_of_an_unknown_class_is_refused(policy):
    bandit = Bandit(["bernoulli(0.5)", "bernoulli(0.3)"])
    for use in (
        lambda: theorycheck.simulate(bandit.arms, [policy], 10),
        lambda: plan(bandit.arms, policy, 10, 1, 0),
        lambda: exact_regret(bandit.arms, policy, 10),
        lambda: Probe(bandit, policy),
    ):
        with pytest.raises(InputError, match="no engine can play"):
            use()
