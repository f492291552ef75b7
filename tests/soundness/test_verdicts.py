"""Claims that lie close to a wrong "proved" or "refuted"."""

from dataclasses import replace

import pytest

from theorycheck.claims.context import Context
from theorycheck.claims.kinds.all_of import AllOfClaim
from theorycheck.claims.kinds.klinf import Construction, KlInfClaim
from theorycheck.claims.kinds.klinf_formula import ClosedFormClaim
from theorycheck.claims.kinds.moment import MomentClaim
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.kinds.tail import TailClaim
from theorycheck.core.errors import InputError
from theorycheck.divergence.infimum import regret_floor
from theorycheck.laws.classes import read_class
from theorycheck.laws.reading import read_law
from theorycheck.papers.ashutosh2020.kinds.league import LeagueClaim
from theorycheck.papers.lattimore2017.kinds.some_constant import SomeConstantClaim
from theorycheck.papers.lattimore2017.kinds.universal_constant import UniversalConstantClaim


def verdict(claim, **changes):
    return replace(claim, **changes).check(Context()).verdict


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (RelationClaim(id="", relation="a == 3", where={"a": "b + 1", "b": "2"}), "before it is"),
        (RelationClaim(id="", relation="a > 0", where={"a": "a^2 + 1"}), "before it is"),
        (
            MomentClaim(
                id="",
                relation="variance(Y) == 1",
                laws={"X": "normal(0, 1)", "Y": "X + normal(0, 1)"},
            ),
            "depends on the random X",
        ),
        (MomentClaim(id="", relation="mean == 0", law="normal(variance, 1)"), "depends on"),
        (AllOfClaim(id="", parts=[]), "no parts"),
    ],
)
def test_a_claim_that_would_be_misread_is_refused(claim, message):
    with pytest.raises(InputError, match=message):
        verdict(claim)


@pytest.mark.parametrize(
    ("law_class", "relation", "given", "expected"),
    [
        ("bernoulli", "sd^2 == mean*(1 - mean)", [], "proved"),
        ("bernoulli", "mean == 1/2", ["sd^2 == 1/4"], "proved"),
        ("normal(2)", "klinf == gap^2/8", [], "proved"),
        ("normal(2)", "klinf == gap^2/2", [], "refuted"),
        ("normal(1)", "klinf == gap^2/2", [], "proved"),
        ("normal(1)", "klinf == gap^2/(2*sd)", [], "refuted"),
    ],
)
def test_a_class_fixes_its_sd(law_class, relation, given, expected):
    claim = ClosedFormClaim(id="", law_class=law_class, relation=relation, given=given)
    assert verdict(claim) == expected


def test_beating_only_the_large_constants_refutes_nothing():
    claim = SomeConstantClaim(
        id="",
        at_least="C*log(1 + gap^2)/2",
        gap="1",
        values=["0", "2.5"],
        law=["1", "0"],
        alternative=["1/5", "4/5"],
        given=["C > 100"],
    )
    assert verdict(claim) == "undecided"


def test_a_gap_below_the_least_float_still_counts():
    arms = ["normal(1, 1)", "normal(1 + 10^-400, 1)"]
    floor = regret_floor([*map(read_law, arms)], read_class("normal(1)"))
    assert floor.upper > 1e300  # it is 2*10^400


@pytest.mark.parametrize(
    ("relation", "construction", "expected"),
    [
        # The jump is 1, so the KL is log(2)/2.
        (
            "built_kl <= 0.35",
            Construction("outlier", "(1/(1 + sqrt(2)) + 2 - sqrt(2))/2", "1/2"),
            "supported",
        ),
        ("built_kurtosis >= 1", Construction("tilt", "2", "1"), "undecided"),
        ("built_kurtosis >= 1", Construction("outlier", "2", "2"), "undecided"),
    ],
)
def test_the_figures_of_a_construction_are_those_of_a_law(relation, construction, expected):
    claim = KlInfClaim(
        id="", relation=relation, laws=["bernoulli(1/2)"], law_class="bernoulli", gaps=["0.1"]
    )
    assert verdict(claim, construction=construction) == expected


# For poisson(3), P(X >= 4) is 0.353 and P(X == 0 or X >= 4) is 0.403; P(X == 3) is 0.224.
_TAIL = TailClaim(
    id="", laws=["poisson(3)/10"], side="upper", centre="0", deviation="3.5", sizes=[1]
)


@pytest.mark.parametrize(
    "changes",
    [
        {"of": "ceil(10*x)"},
        {"estimator": "truncated_mean(0.3)", "side": "lower", "deviation": "-0.05"},
    ],
)
def test_rounding_carries_no_atom_over_a_jump(changes):
    assert verdict(_TAIL, probability="0.45", **changes) == "undecided"


@pytest.mark.parametrize(("level", "expected"), [("3", "refuted"), ("3 - 10^-20", "supported")])
def test_whole_draws_are_truncated_exactly(level, expected):
    changes = {"laws": ["poisson(3)"], "deviation": "2.5", "probability": "0.1"}
    assert verdict(_TAIL, estimator=f"truncated_mean({level})", **changes) == expected


def test_a_league_is_refuted_only_below_the_whole_enclosure():
    # KL-inf is only known to be at least 6.
    claim = LeagueClaim(
        id="",
        arms=["uniform(0, 1)", "uniform(1, 2)"],
        law_class="subgaussian(sqrt(1/12))",
        policies=["round_robin"],
        factor=100,
        horizon=10,
    )
    assert verdict(claim) == "undecided"


def test_forced_pulls_are_those_of_the_policy_played():
    claim = UniversalConstantClaim(
        id="",
        policy="kurtosis_ucb(kappa=1)",
        played="ucb1",
        regret="log(n)",
        rate="variance/gap",
        family=("1 + bernoulli(1/2)/m", "bernoulli(1/2)/m"),
        instances=[],
    )
    assert claim._beat_every_constant() is None
    assert replace(claim, played="")._beat_every_constant() is not None
