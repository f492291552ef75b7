"""From runs and floors, made up here, to a verdict on a regret bound."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pytest
from flint import arb

from theorycheck.claims.kinds._regret_verdict import judge
from theorycheck.engines.simulation import Runs
from theorycheck.formulas.reading import formula
from theorycheck.numerics.confidence import lower_limit
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.bounds import AppliedBound
from theorycheck.regret.conditioning import BadStart, Conditioned
from theorycheck.regret.probe.floors import Floor, Growth
from theorycheck.regret.trial import Refutation, Trial, share

ROUNDS, RATE = [10, 100, 1000], 1e-6
BANDIT = Bandit(["constant(1)", "constant(0)"])


@dataclass(frozen=True)
class Probe:
    """Its floors are a share of the rounds played, less one for each round still to come."""

    share: float = 0
    grows: str = ""
    limitation: str = ""
    knows_horizon: bool = False

    def floors(self, rounds, horizon):
        return [Floor(arb(self.share * n - self.knows_horizon * (horizon - n))) for n in rounds]

    @property
    def growth(self):
        return Growth(formula(self.grows), arb(1), (), ("Arb",)) if self.grows else None


def runs(regret=(2, 20, 50), count=400):
    pulls = np.array([[[n - lost, lost] for n, lost in zip(ROUNDS, regret, strict=True)]] * count)
    return Runs(np.array(ROUNDS), pulls, np.array([0.0, 1.0]), "leap", total_variation=1e-9)


def trial(bound="100", policy="ucb1", **changes):
    applied = AppliedBound(formula(bound), 1, ever_applies=True)
    plain = Trial(
        BANDIT, read_policy(policy), applied, "to-horizon", 1, 1000, runs(), Probe(), RATE, hash
    )
    return replace(plain, **changes)


@pytest.fixture(autouse=True)
def bad_start(monkeypatch):
    """Put a chance in this list, and runs given a bad start lose every round."""
    chances = []

    def condition(bandit, policy, horizon, bound, seed_for):
        starts = [BadStart((), chance, "it starts badly") for chance in chances]
        return Conditioned(starts[0], horizon, np.full(40, float(horizon))) if starts else None

    monkeypatch.setattr("theorycheck.regret.trial.condition", condition)
    return chances


def test_the_error_rate_is_shared_out_over_rounds_and_kinds_of_run(bad_start):
    bad_start.append(0.01)
    late = trial(start=100)
    limits = {
        n: lower_limit(np.full(400, lost), RATE / 4) for n, lost in [(100, 20.0), (1000, 50.0)]
    }
    assert late.lower_limits == limits
    assert late.conditioned_limit == 0.01 * lower_limit(np.full(40, 1000.0), RATE / 2)


def test_support_reports_the_closest_call_of_all():
    far, unplayed = trial(runs=runs(count=900)), trial(runs=None)
    outcome = judge([far, unplayed])
    assert (outcome.verdict, outcome.trusts) == ("supported", ("simulation",))
    assert "On 1 instance where" in outcome.evidence.summary
    near = trial("10 + n/20", start=100, runs=runs((2, 12, 30)))
    evidence = judge([far, near, unplayed]).evidence
    figures = {"error_rate": 2 * (RATE + 1e-9), "margin": 0.8, "slack": 15 / near.lower_limits[100]}
    assert evidence.figures == pytest.approx(figures, rel=1e-9)
    assert "On 2 instances where" in evidence.summary
    assert f"a regret {12 / near.lower_limits[100]:.3g} times" in evidence.blind_spot
    assert "400 runs" in evidence.blind_spot
    assert len(evidence.plots) == 2


def test_runs_with_no_regret_would_have_caught_nothing():
    evidence = judge([trial(runs=runs((0, 0, 0)))]).evidence
    assert (evidence.figures["margin"], evidence.figures["slack"]) == (0, math.inf)


@pytest.mark.parametrize(
    ("changes", "verdict", "why"),
    [
        ({"bound": "50"}, "supported", "at most 1 times"),
        ({"bound": "499.9"}, "supported", "at most 0.1 times"),
        ({"bound": "500"}, "undecided", "vacuous"),
        ({"bound": "49.9"}, "undecided", "too close"),
        ({"bound": "45"}, "refuted", "`n == 1000`"),
        ({"bound": "15"}, "refuted", "`n == 1000`"),
        ({"bound": "n/10"}, "refuted", "`n == 100`"),
        ({"bound": "n/10", "start": 100}, "refuted", "`n == 100`"),
        ({"bound": "n/10", "start": 101}, "supported", "at most 0.5 times"),
        ({"bound": "n/10", "policy": "moss"}, "supported", "at most 0.5 times"),
        ({"bound": "45", "policy": "moss"}, "refuted", "`n == 1000`"),
        ({"bound": "n/10", "policy": "round_robin"}, "refuted", "`n == 100`"),
        ({"bound": "45", "scope": "eventually"}, "undecided", "No single horizon"),
        ({"bound": "100 + log(n - 10)"}, "undecided", "undefined at `n == 10`"),
        ({"bound": "100 + log(n - 100)"}, "undecided", "undefined at `n == 100`"),
        ({"start": 1001}, "undecided", "after the horizon"),
        ({"runs": None}, "undecided", "no instance was simulated"),
        ({"bandit": Bandit(["constant(1)"] * 2)}, "undecided", "same mean"),
        ({"probe": Probe(0.125), "bound": "125"}, "supported", "at most 0.4 times"),
        ({"probe": Probe(0.125), "bound": "124"}, "refuted", "at least `125`"),
        ({"probe": Probe(0.125), "bound": "124", "start": 1001}, "undecided", "after the horizon"),
        ({"probe": Probe(0.125), "bound": "124", "scope": "eventually"}, "supported", "at most"),
        ({"probe": Probe(0.2), "bound": "1"}, "refuted", "`n == 1000`"),
        ({"probe": Probe(0.02)}, "supported", "at most"),
        ({"probe": Probe(0.02), "scope": "from-threshold"}, "refuted", "`n == 10000`"),
        ({"probe": Probe(0.2), "scope": "from-threshold"}, "refuted", "`n == 1000`"),
        ({"probe": Probe(1), "scope": "from-threshold", "start": 7777}, "refuted", "`n == 7777`"),
        ({"probe": Probe(1), "scope": "from-threshold", "start": 10**291}, "undecided", "after"),
        ({"probe": Probe(grows="n")}, "supported", "at most"),
        ({"probe": Probe(grows="n"), "scope": "eventually"}, "refuted", "tends to infinity"),
        ({"probe": Probe(grows="n"), "scope": "from-threshold"}, "refuted", "tends to infinity"),
        ({"probe": Probe(grows="101"), "scope": "eventually"}, "refuted", "passes the bound"),
        ({"probe": Probe(grows="100"), "scope": "eventually"}, "supported", "at most"),
    ],
)
def test_the_verdict(changes, verdict, why):
    outcome = judge([trial(**changes)])
    assert (outcome.verdict, why in outcome.evidence.summary) == (verdict, True), outcome.evidence


def test_a_bound_that_may_never_apply_is_not_refuted():
    for total in (None, formula("1")):
        bound = AppliedBound(total, reason="a hypothesis fails")
        doomed = trial(scope="eventually", start=None, probe=Probe(1, "n"), runs=None)
        outcome = judge([replace(doomed, bound=bound)])
        assert outcome.evidence.summary == "Nothing was tested: a hypothesis fails."
        assert len(outcome.evidence.plots) == (total is not None)


def test_a_policy_that_is_told_its_horizon_is_probed_afresh_for_each():
    probe = Probe(0.02, knows_horizon=True)
    told = trial(policy="moss", probe=probe, scope="from-threshold")
    assert told.refutation.witness["n"] == "10000"


def test_a_rigorous_refutation_is_preferred_and_has_no_error_rate():
    sampled, proved = trial("45"), trial(probe=Probe(0.5))
    assert judge([sampled]).evidence.figures == {"error_rate": RATE + 1e-9}
    assert judge([sampled, proved]).evidence.figures == {"error_rate": 0}
    assert judge([sampled], also=Refutation("Elsewhere.", {})).evidence.summary == "Elsewhere."


@pytest.mark.parametrize(
    ("chance", "changes", "verdict"),
    [
        (0.2, {}, "refuted"),
        (0.1, {}, "supported"),
        (0.2, {"probe": Probe(0.01)}, "supported"),
        (0.2, {"probe": Probe(0.01, limitation="not exact")}, "refuted"),
        (0.2, {"policy": "round_robin"}, "supported"),
        (0.2, {"runs": None}, "undecided"),
        (0.2, {"start": 1001}, "undecided"),
        (0.2, {"bandit": Bandit(["constant(1)"] * 2)}, "undecided"),
    ],
)
def test_runs_given_a_bad_start_count_where_the_probe_has_nothing(
    bad_start, chance, changes, verdict
):
    bad_start.append(chance)
    outcome = judge([trial(**changes)])
    assert outcome.verdict == verdict
    assert verdict != "refuted" or outcome.evidence.figures["error_rate"] > 0


def test_runs_given_a_bad_start_are_cut_short(bad_start):
    assert trial().conditioned_limit == 0
    bad_start.append(0.2)
    assert trial(horizon=10**9).conditioned.horizon == 10**6


def test_the_share_of_a_bound_that_is_not_positive():
    assert [share(1, 4), share(1, 0), share(0, 0), share(0, -1)] == [0.25, math.inf, 0, math.inf]


def test_a_plot_says_when_its_bound_does_not_apply_yet():
    def drawn(**changes):
        (plot,) = judge([trial(**changes)]).evidence.plots
        return plot.series[1].label, [mark.label for mark in plot.marks]

    assert [drawn(), drawn(start=100)] == [("bound", []), ("bound", ["threshold"])]
    assert drawn(start=1001) == ("bound, which applies only later", [])


def test_a_bound_is_claimed_only_between_its_start_and_its_horizon():
    rounds = [99, 100, 1000, 1001]
    assert [trial(start=100).is_claimed(n) for n in rounds] == [0, 1, 1, 0]
    assert [trial(start=100, scope="from-threshold").is_claimed(n) for n in rounds] == [0, 1, 1, 1]
    assert judge([trial(start=None, scope="from-threshold")]).verdict == "undecided"
