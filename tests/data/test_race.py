import numpy as np
import pytest
from scipy.special import ndtr

from theorycheck.advice import race as racing
from theorycheck.advice.costs import quickest_plan
from theorycheck.advice.race import Rules, race
from theorycheck.advice.sampling import Part, Sampling
from theorycheck.core.progress import silent
from theorycheck.engines.simulation import plan
from theorycheck.laws.reading import read_law
from theorycheck.laws.sampling import sampler_of
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit

# Greedy keeps the worse arm for good when the first reward of the best is its low one.
TRAP = ["discrete([-1, 1], [1/100, 99/100])", "constant(-1/2)"]


@pytest.fixture(autouse=True)
def no_probe(request, monkeypatch):
    """It asks the prover, which is slow to start."""
    if "probe" not in request.node.name:
        monkeypatch.setattr(racing, "probed", lambda *_: racing.Probed(0.0, ""))


def raced(arms, policies, horizon, runs=None):
    played, warnings = race(
        Bandit(arms), [*map(read_policy, policies)], Rules(horizon, runs, 1), silent
    )
    return {one.policy: one for one in played}, warnings


def test_the_race_meets_the_rare_ruin_that_a_few_runs_miss():
    few, _ = raced(TRAP, ["greedy", "ucb(3, 1)"], 10**5, runs=12)
    assert few["greedy"].recommended
    assert few["greedy"].worst < 2
    played, _ = raced(TRAP, ["greedy", "ucb(3, 1)"], 10**5)
    assert [one.recommended for one in played.values()] == [True, False]
    assert played["greedy"].starved
    assert played["greedy"].outcome == "beaten"


def test_a_ruin_too_rare_for_a_lower_limit_is_named_as_the_reason(monkeypatch):
    monkeypatch.setattr(racing, "_BUDGET", 0.01)
    rare = ["discrete([-1, 1], [1/500, 499/500])", "constant(-1/2)"]
    played, _ = raced(rare, ["greedy", "ucb(3, 1)"], 10**5)
    assert played["greedy"].outcome == "ruined"
    assert played["greedy"].low < played["ucb(3, 1)"].high < played["greedy"].regret[-1]
    assert played["greedy"].worst > 1.4 * 10**5


def test_the_probe_unseats_a_policy_that_no_run_has_caught_out():
    played, _ = raced(TRAP, ["greedy", "ucb(3, 1)"], 10**6, runs=12)
    assert played["greedy"].worst < 2
    assert 14_000 < played["greedy"].probe_floor <= played["greedy"].low
    assert played["ucb(3, 1)"].recommended


def test_the_parts_add_up_to_the_plain_mean_of_the_same_runs():
    bandit, policy = Bandit(["lognormal(0, 1)", "constant(1.2)"]), read_policy("ucb(0.2, 1)")
    whole = plan(bandit.arms, policy, 5000, 150, 3, engine="step")
    parts = Sampling(bandit, policy, whole, 3, splits=True)
    for part in parts.parts:
        parts.extend(part, 150)
    plain = whole.play()
    assert len(parts.parts) == 3
    assert 0 < parts.starved < 150
    assert parts.mean == pytest.approx(plain.regret.mean(axis=0))
    assert parts.pulls == pytest.approx(plain.pulls[:, -1].mean(axis=0))


def test_policies_that_play_alike_are_both_recommended_and_a_worse_one_is_not(monkeypatch):
    monkeypatch.setattr(racing, "_BUDGET", 0.3)
    played, _ = raced(["normal(1, 1)", "normal(0, 1)"], ["ucb1", "ucb(1, 1)", "ucb(1, 4)"], 2000)
    assert [one.recommended for one in played.values()] == [True, True, False]
    assert played["ucb1"].high < played["ucb(1, 4)"].low


def test_one_that_stops_early_is_not_ranked_against_those_that_finish(monkeypatch):
    monkeypatch.setattr(racing, "_BUDGET", 0.3)
    played, warnings = raced(["normal(9, 1)", "normal(0, 1)"], ["ucb(9, 1)", "etc(1)"], 10**12)
    assert [(one.rounds[-1] == 10**12, one.recommended) for one in played.values()] == [
        (True, True),
        (False, False),
    ]
    assert "etc(1) is not ranked, but was close to the leader or ahead" in warnings[-1]


def test_equal_best_arms_stop_every_learner_early(monkeypatch):
    monkeypatch.setattr("theorycheck.advice.costs._DEAREST_RUN", 1e-4)
    monkeypatch.setattr(racing, "_BUDGET", 0.1)
    arms = ["normal(1, 1)", "normal(1, 1)", "normal(0, 1)"]
    played, warnings = raced(arms, ["ucb1", "round_robin"], 10**12)
    assert played["ucb1"].rounds[-1] < 10**7
    assert [played[name].recommended for name in ("ucb1", "round_robin")] == [True, False]
    assert "stopped early" in warnings[0]


def test_a_large_sample_is_drawn_by_its_quantiles():
    rewards = np.random.default_rng(0).poisson(30, 500).astype(float)
    drawn = sampler_of(read_law(rewards))(np.random.default_rng(1), 2000)
    points = np.random.default_rng(1).random(2000)
    assert (drawn == np.quantile(rewards, points, method="inverted_cdf")).all()


def test_the_upper_limit_covers_the_mean_of_the_runs_below_the_worst_seen():
    """Of lognormal(0, 2), whose true mean it mostly misses."""
    covered, covered_whole = [], []
    for runs in np.random.default_rng(0).lognormal(0, 2, (150, 8, 1)):
        high, z = Part(runs, runs).limits(0, 0.05, 1)[1], np.log(runs.max()) / 2
        covered.append(high >= np.exp(2) * ndtr(z - 2) / ndtr(z))
        covered_whole.append(high >= np.exp(2))
    assert np.mean(covered) >= 0.95 > np.mean(covered_whole) + 0.2


def test_imed_is_ranked_on_continuous_rewards_unless_the_arms_are_close(monkeypatch):
    monkeypatch.setattr(racing, "_BUDGET", 0.1)
    monkeypatch.setattr(racing, "_BUDGET_FOR_STARTS", 0.05)
    monkeypatch.setattr("theorycheck.advice.costs._DEAREST_RUN", 0.01)
    policies = ["imed(variance(1.1))", "ucb(1, 4)"]
    played, _ = raced(["normal(1, 1)", "normal(0, 1)"], policies, 10**5)
    assert [played[text].outcome for text in policies] == ["recommended", "beaten"]
    played, _ = raced(["normal(0.02, 1)", "normal(0, 1)"], policies, 10**5)
    assert [played[text].outcome for text in policies] == ["unranked", "recommended"]


def test_an_outsider_stops_at_a_tenth_only_if_it_is_beaten_there(monkeypatch):
    monkeypatch.setattr(racing, "_BUDGET", 0.1)
    monkeypatch.setattr(racing, "_BUDGET_FOR_STARTS", 0.05)
    texts = ["ucb(1, 4)", "ucb(1, 1)", "ucb(300, 1)"]
    rules = Rules(200_000, None, 1, outsiders=texts[1:])
    bandit = Bandit(["normal(1, 1)", "normal(0, 1)"])
    played, warnings = race(bandit, [*map(read_policy, texts)], rules, silent)
    assert [(one.policy, one.rounds[-1], one.outcome) for one in played] == [
        ("ucb(1, 1)", 200_000, "recommended"),
        ("ucb(1, 4)", 200_000, "beaten"),
        ("ucb(300, 1)", 20_000, "beaten"),
    ]
    assert not warnings


def test_leaps_over_a_sample_are_not_chosen_where_one_run_would_take_seconds():
    bandit = Bandit([read_law(np.arange(50.0)), read_law(np.arange(50.0) + 9)])
    plans = (quickest_plan(bandit, read_policy("ucb_normal"), n, 1, 0) for n in (10**6, 10**9))
    assert [own.engine == "leap" for own in plans] == [True, False]
