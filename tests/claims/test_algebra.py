import pytest

import theorycheck
from theorycheck import InputError
from theorycheck.claims.context import Context
from theorycheck.claims.kinds.all_of import AllOfClaim
from theorycheck.claims.kinds.chain import ChainClaim
from theorycheck.claims.kinds.growth import GrowthClaim
from theorycheck.claims.kinds.moment import MomentClaim
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.kinds.sharp import SharpClaim

TRUE = RelationClaim(id="true", relation="x^2 >= 0")
FALSE = RelationClaim(id="false", relation="x^2 > 0")
UNDEFINED = RelationClaim(id="undefined", relation="x/x == 1")


def check(kind, **fields):
    return kind(id="claim", **fields).check(Context())


def test_a_chain_answers_with_its_first_false_step():
    outcome = check(ChainClaim, steps=["2*a*b", "<= a^2 + b^2", "<= (a + b)^2", "<= 0"])
    assert (outcome.verdict, outcome.evidence.figures) == ("refuted", {"step": 2})


def test_a_chain_with_an_open_step_is_not_proved():
    assert check(ChainClaim, steps=["x/x", "== 1", "<= 2"]).verdict == "undecided"


def test_definitions_are_written_out_inside_a_derivative():
    where = {"g": "x^2", "f": "g*x"}
    assert check(RelationClaim, relation="diff(f, x) == 3*g", where=where).verdict == "proved"


def test_definitions_cannot_grow_without_bound():
    where = {"a0": "x"} | {f"a{i + 1}": f"a{i} + a{i}" for i in range(60)}
    with pytest.raises(InputError, match="too large"):
        check(RelationClaim, relation="a60 >= 0", where=where)


@pytest.mark.parametrize(
    "text",
    [
        "laplace(2, 3) + 4*bernoulli(0.1)",
        "mixture([normal(1, 2), uniform(0, 5)], [1/3, 2/3])",
        "poisson(2) - gamma(3, 2)",
        "discrete([0, 1, 5], [0.2, 0.5, 0.3])",
    ],
)
def test_a_derived_kurtosis_matches_the_law_command(text):
    value = theorycheck.law(text).kurtosis
    near = f"abs(kurtosis - {value}) <"
    assert check(MomentClaim, law=text, relation=f"{near} 10^-12").verdict == "proved"
    assert (
        check(MomentClaim, law=text, relation=f"kurtosis > {value} + 10^-12").verdict == "refuted"
    )


def test_an_average_has_the_moments_of_the_sum_written_out():
    laws = dict.fromkeys("XYZ", "bernoulli(p)")
    fields = {"laws": laws, "given": ["0 < p < 1"]}
    for count, verdict in ((3, "proved"), (4, "refuted")):
        relation = f"kurtosis(average(X, {count})) == kurtosis(X + Y + Z)"
        assert check(MomentClaim, relation=relation, **fields).verdict == verdict


def test_the_witness_for_any_law_is_a_law_that_breaks_the_claim():
    outcome = check(MomentClaim, law="any", relation="kurtosis >= 2*skewness^2", given=["mean > 3"])
    witness = theorycheck.law(outcome.evidence.witness["X"])
    assert witness.kurtosis < 2 * witness.skewness**2
    assert witness.mean > 3


@pytest.mark.parametrize(
    ("law", "relation", "given"),
    [
        ("bernoulli(p)", "kurtosis >= 1", ["0 <= p <= 1"]),
        ("bernoulli(p)", "mean == p", []),
        ("normal(0, s)", "variance == s^2", []),
        ("pareto(a, 1)", "mean == a/(a - 1)", ["0 < a < 1"]),
        ("student_t(a)", "a > 4", ["a > 2", "a != 4", "kurtosis > 3"]),
        ("normal(c/c, 1)", "mean == 1", []),
    ],
)
def test_a_moment_that_may_not_exist_proves_nothing(law, relation, given):
    assert check(MomentClaim, law=law, relation=relation, given=given).verdict == "undecided"


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({"function": "(1 + 1/n)^n", "limit": "E"}, "proved"),
        ({"function": "(1 + 1/n)^n", "limit": "2.718281828459045"}, "refuted"),
        ({"function": "log(n)^9", "little_o": "n^0.01"}, "proved"),
        ({"function": "2*n", "little_o": "n"}, "refuted"),
        ({"function": "2*n", "big_o": "n"}, "proved"),
        ({"eventually": "log(n) > 1000"}, "proved"),
        ({"eventually": "log(n) < 1000"}, "refuted"),
    ],
)
def test_growth(fields, verdict):
    assert check(GrowthClaim, **fields).verdict == verdict


@pytest.mark.parametrize(
    ("value", "verdict"), [("1/4", "proved"), ("0.2501", "refuted"), ("0.2499", "refuted")]
)
def test_only_the_sharp_constant_is_proved(value, verdict):
    assert (
        check(SharpClaim, relation="p*(1 - p) <= C", constant="C", least=value).verdict == verdict
    )


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [([TRUE, TRUE], "proved"), ([TRUE, FALSE], "refuted"), ([TRUE, UNDEFINED], "undecided")],
)
def test_a_conjunction_needs_every_part(parts, verdict):
    assert check(AllOfClaim, parts=parts).verdict == verdict
