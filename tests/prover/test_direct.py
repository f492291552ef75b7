"""Steps that are proved by their form, each beside a slip that must not be."""

from functools import partial

import pytest

from theorycheck.claims.lemmas import from_library
from theorycheck.laws.declarations import declared
from theorycheck.prover.deciding import decide

PULLS = "sum(sum(d[a]*prob(A[t] == a), a, 1, k), t, 1, n)"
UNIT = "forall(0 <= X[i] <= 1 and mean(X[i]) == p, i, 1, n)"
STEPS = {
    "exchange": (
        f"{PULLS} == sum(d[a]*mean(sum(indicator(A[t] == a), t, %s, n)), a, 1, k)",
        ("1", "2"),
        ["n >= 1"],
        ["A[i]"],
    ),
    "telescope": (
        "sum((w[t] - z)^2 - (w[t + 1] - z)^2, t, 1, n) <= (w[%s] - z)^2",
        ("1", "2"),
        ["n >= 1"],
        [],
    ),
    "geometric": ("sum(d/2^r, r, 1, n) < %s*d", ("1", "0.9"), ["n >= 1", "d > 0"], []),
    "last term": (
        "exp(sum(x[i], i, 1, n)) == exp(sum(x[i], i, 1, n - 1))*exp(x[%s])",
        ("n", "1"),
        ["n >= 1"],
        [],
    ),
    "layers": (
        "log(sum(exp(y[i]), i, 1, n))/h <= log(%s*exp(max_over(y[i], i, 1, n)))/h",
        ("n", "(n - 1/2)"),
        ["n >= 1", "h > 0"],
        [],
    ),
    "Markov": (
        "prob(X >= b) <= exp(1 - %s*h*b)",
        ("1", "1.1"),
        ["h > 0", "mean(exp(h*X)) <= exp(1)"],
        ["X"],
    ),
    "Chernoff": (
        "prob(X >= b) <= exp(-b^2/%s)",
        ("2", "1.9"),
        ["b > 0", "forall(mean(exp(h*X)) <= exp(h^2/2), h)"],
        ["X"],
    ),
    "onward": (
        "R <= sum(x[i] + %s, i, 1, n)",
        ("1", "-1"),
        ["n >= 1", "R <= sum(x[i], i, 1, n)"],
        [],
    ),
    "Hoeffding": (
        "prob(abs(sum(X[i], i, 1, n)/n - p) >= a) <= %s*exp(-2*n*a^2)",
        ("2", "1"),
        ["n >= 1", "a > 0", UNIT],
        ["X[i] ~ independent"],
    ),
}


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_proved_and_its_slip_is_not(name):
    relation, fillings, given, random = STEPS[name]
    uses = [from_library("mean/hoeffding")] * (name == "Hoeffding")
    ask = partial(decide, given=given, integers="n", random=declared(random), uses=uses)
    true, slip = (
        ask(relation % x, timeout=t, seeks="proof") for x, t in zip(fillings, (2, 0.4), strict=True)
    )
    assert true.verdict == "proved"
    assert slip.verdict != "proved"


def test_a_proof_names_the_hypotheses_that_it_does_without():
    given = ["n >= 0", "forall(x[i] <= 1, i, 1, n)", "y > 0"]
    assert decide("sum(x[i], i, 1, n) <= n", given, seeks="proof").unused == ("y > 0",)


def test_contradictory_hypotheses_prove_nothing_in_parts():
    given = ["k >= 2", "n >= k", "n <= 1"]
    assert decide("sqrt(n*k)/19 >= k/18", given, timeout=0.25, seeks="proof").verdict == "undecided"
