"""erf is one entry of the table, and so works wherever a formula does."""

import math

import pytest

import theorycheck
from theorycheck.claims.context import Context
from theorycheck.formulas.boxes import lay_out
from theorycheck.formulas.mathml import mathml_of
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tex import tex_of
from theorycheck.laws.reading import read_law

TAIL = "(1 - erf(x/sqrt(2)))/2"


@pytest.mark.parametrize(
    ("true", "near_miss", "given"),
    [
        ("erf(x) < 1", "erf(x) < 1 - 10^-30", []),
        ("erf(x) > -1", "erf(x) > 10^-30 - 1", []),
        ("erf(x) <= 2*x/sqrt(pi)", "erf(x) <= 1.128379*x", ["x >= 0"]),
        ("erf(-x) == -erf(x)", "erf(-x) == erf(x)", []),
        ("erf(x) < erf(y)", "erf(x + 10^-9) < erf(y)", ["x < y"]),
        ("x*erf(x) >= 0", "x*erf(x) > 0", []),
        ("erf(x) >= 0.8427*x", "erf(x) >= 0.8428*x", ["0 <= x <= 1"]),
        ("diff(erf(2*x), x) == 4*exp(-4*x^2)/sqrt(pi)", "diff(erf(2*x), x) <= 2.2567", []),
        ("erf(1000) < erf(inf)", "erf(1000) == 1", []),
        (f"{TAIL} < exp(-x^2/2)/(x*sqrt(2*pi))", f"{TAIL} < exp(-x^2/2)/(2.51*x)", ["x > 0"]),
    ],
)
def test_the_prover_tells_a_relation_from_its_near_miss(true, near_miss, given):
    assert theorycheck.prove(true, given).verdict == "proved"
    assert theorycheck.prove(near_miss, given).verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "at", "value"),
    [
        ("erf(x)", "inf", "1"),
        ("erf(x)", "-inf", "-1"),
        ("x*erf(-x)", "inf", "-inf"),
        ("erf(x)/x", "0", "2/sqrt(pi)"),
        # Their limits are inf and 1/sqrt(pi), but the table says nothing of the rate.
        ("exp(x^3)*(1 - erf(x))", "inf", None),
        ("x*exp(x^2)*(1 - erf(x))", "inf", None),
        ("erf(sin(x))", "inf", None),
    ],
)
def test_limits(text, at, value):
    assert theorycheck.prove(text, limit="x", at=at).value == value


@pytest.mark.parametrize(
    "false", ["erf(x) >= 1", "erf(x) < 1 - 10^-40", "1 - erf(x) == O(exp(-x^3))"]
)
def test_nothing_false_is_proved_for_large_values(false):
    assert theorycheck.prove(false, for_large="x", timeout=1).verdict != "proved"


@pytest.mark.parametrize("text", ["erf >= 0", r"erf \ge 0", r"\mathrm{erf} \ge 0"])
def test_it_is_a_variable_where_it_is_not_called(text):
    assert theorycheck.prove(text, ["erf < 5"]).witness.keys() == {"erf"}


@pytest.mark.parametrize(
    "text",
    [r"\operatorname{erf}(x)", r"\operatorname{erf} x", r"\mathrm{erf}\left(x\right)", r"\erf{x}"],
)
def test_it_is_read_from_latex(text):
    assert formula(text) == formula("erf(x)")


def test_it_is_typeset():
    boxes = lay_out(formula("erf(x)"))
    assert tex_of(boxes) == r"\mathrm{erf}(x)"
    assert "<mi>erf</mi>" in mathml_of(boxes)


def test_it_may_be_a_parameter_of_a_law():
    assert float(read_law("bernoulli(erf(1/2))").mean) == pytest.approx(math.erf(0.5))


def test_an_index_plays_as_any_rising_function_of_it_does():
    def regret(index):
        arms = ["bernoulli(0.6)", "bernoulli(0.4)"]
        found = theorycheck.simulate(arms, [f"index({index})"], horizon=300, runs=20, seed=1)
        return found.to_frame()["regret"].tolist()

    plain = "mean + sqrt(2*log(t)/u)"
    assert regret(f"erf(({plain})/4)") == regret(plain) != regret(f"erf(({plain})/4 - mean/8)")


@pytest.mark.parametrize(("scale", "verdict"), [("1.01", "supported"), ("0.8", "refuted")])
def test_it_states_a_tail(scale, verdict):
    probability = f"{scale}*(1 - erf(1/sqrt(2)))"
    claim = theorycheck.TailClaim(
        id="", laws=["normal(0, 1)"], sizes=[4], deviation="1/sqrt(n)", probability=probability
    )
    assert claim.check(Context()).verdict == verdict
