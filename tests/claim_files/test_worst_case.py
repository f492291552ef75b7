import numpy as np
import pytest

from theorycheck import WorstCaseClaim
from theorycheck.claims import simulations
from theorycheck.claims.context import ERROR_RATE, Context
from theorycheck.formulas.parser import parse_term
from theorycheck.laws.classes import read_class
from theorycheck.laws.reading import law_of, read_law

UCB1 = {"id": "a", "policy": "ucb1", "regret": "8*log(n)/gap + (1 + pi^2/3)*gap", "horizon": 3000}


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr("theorycheck.claims.kinds.worst_case._QUICK_TRIES", 16)


def candidates(**keys):
    (space,) = WorstCaseClaim(**UCB1 | keys).spaces()
    points = np.random.default_rng(0).random((12, space.dimensions)).tolist()
    return [candidate for point in points if (candidate := space.candidate(point))]


def test_the_search_finds_normal_arms_too_wide_for_ucb1():
    claim = WorstCaseClaim(**UCB1, laws=["normal(m, s)"], ranges={"m": [0, 1], "s": [0.1, 10]})
    outcome = claim.check(Context())
    assert outcome.verdict == "refuted"
    arms = list(map(law_of, parse_term(outcome.evidence.witness["arms"]).items))
    assert all(0 <= arm.mean <= 1 and arm.variance <= 100 for arm in arms)
    assert max(arms, key=lambda arm: arm.mean).variance > 1


def test_a_true_bound_survives_and_is_judged_on_fresh_seeds(monkeypatch):
    seeds, simulate = {}, simulations.plan

    def spy(arms, policy, horizon, runs, seed):
        seeds.setdefault(tuple(map(str, arms)), []).append(seed)
        return simulate(arms, policy, horizon, runs, seed)

    monkeypatch.setattr(simulations, "plan", spy)
    # With as many runs as the search plays, only the seed tells the two apart.
    claim = WorstCaseClaim(**UCB1, laws=["bernoulli(p)"], ranges={"p": [0.01, 0.99]}, runs=16)
    outcome = claim.check(Context())
    assert outcome.verdict == "supported"
    assert outcome.evidence.figures["error_rate"] == pytest.approx(ERROR_RATE, rel=0.5)
    assert sum(len(set(used)) == 2 for used in seeds.values()) == 3


def test_the_probe_finds_in_a_class_what_no_run_would_meet():
    claim = WorstCaseClaim(**UCB1 | {"policy": "greedy"}, law_class="bounded(0, 1)", runs=0)
    outcome = claim.check(Context())
    assert (outcome.verdict, outcome.evidence.figures["error_rate"]) == ("refuted", 0)


def test_a_name_has_one_value_in_an_instance_and_its_own_in_each_of_laws():
    def spreads(**keys):
        found = candidates(**keys, ranges={"s": [1, 2]})
        return {len({read_law(arm).variance for arm in candidate.arms}) for candidate in found}

    assert spreads(instances=[["normal(1, s)", "normal(0, s)"]]) == {1}
    assert spreads(laws=["normal(0, s)"], arms=3) == {3}
    assert spreads(laws=["normal(0, s)"], policy="ucb(s, 2)") == {1}


def test_a_ranged_name_reaches_the_policy_and_the_witness():
    keys = {"policy": "ucb(s/100, 2)", "instances": [["normal(1, s)", "normal(0, s)"]]}
    witness = WorstCaseClaim(**UCB1 | keys, ranges={"s": [5, 6]}).check(Context()).evidence.witness
    assert witness["policy"] == f"ucb({witness['s']}/100, 2)"
    assert f"normal(0, {witness['s']})" in witness["arms"]


@pytest.mark.parametrize(
    "name",
    ["bounded(2, 5)", "bernoulli", "variance(4)", "kurtosis(9)", "moment(2, 1)", "normal(2)"],
)
def test_instances_from_a_class_are_in_it_and_have_gaps(name):
    instances = [list(map(read_law, found.arms)) for found in candidates(law_class=name)]
    assert all(read_class(name).membership(a).answer == "yes" for arms in instances for a in arms)
    assert any(first.mean != second.mean for first, second in instances)
