"""An estimator is found by its file, from a tail claim and from a policy."""

import pytest

import theorycheck
from tests.engines.games import played
from theorycheck import InputError, estimators
from theorycheck.estimators.reading import named_estimators

MIDRANGE = """
from dataclasses import dataclass

from theorycheck.estimators.extremes import Extremes


@dataclass(frozen=True)
class Midrange(Extremes):
    name = "midrange"

    @classmethod
    def on_samples(cls, rows):
        return (rows.min(axis=1) + rows.max(axis=1)) / 2
"""
ARMS = ["uniform(0, 2)", "uniform(0, 1.5)"]


def pulls(policy):
    return played(ARMS, policy, 500, 5).pulls.tolist()


@pytest.fixture
def _midrange(tmp_path, monkeypatch):
    (tmp_path / "midrange.py").write_text(MIDRANGE)
    monkeypatch.setattr(estimators, "__path__", [*estimators.__path__, str(tmp_path)])
    named_estimators.cache_clear()
    yield
    named_estimators.cache_clear()


@pytest.mark.usefixtures("_midrange")
def test_a_new_file_serves_a_tail_claim_and_a_policy():
    # The midrange of n uniforms passes 1/2 + x with probability (1 - 2*x)^n/2.
    claims = [
        theorycheck.TailClaim(
            id=f"times-{place}",
            estimator="midrange",
            side="upper",
            deviation="0.05",
            probability=f"{factor}*0.9^n/2",
            laws=["uniform(0, 1)"],
            sizes=[10],
        )
        for place, factor in enumerate((1.1, 0.9))
    ]
    results = theorycheck.run(theorycheck.Paper(title="Notes", claims=claims))
    assert [claim.verdict for claim in results.claims] == ["supported", "refuted"]
    assert pulls("index(least + greatest + 9/u, midrange)") != pulls("round_robin")


def test_an_index_on_a_named_estimator_plays_as_the_catalogues_does():
    index = "mean + 1*(32*log(t)/u)^0.5"
    own = pulls(f"index({index}, median_of_means(ceil(32*log(t))))")
    assert own == pulls("r_ucb_g_mom(1, 0.5)") != pulls(f"index({index})")


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("index(mean, median)", "no running form"),
        ("index(mean, trimmed)", "there is no estimator"),
        ("index(mean, truncated_mean(u))", "u"),
        ("index(mean + var, catoni(1))", "var"),
    ],
)
def test_what_cannot_be_played_is_refused(policy, cause):
    with pytest.raises(InputError, match=cause):
        pulls(policy)
