"""Logic, sums and expectations, as a user of `prove` meets them."""

import json

import pytest

import theorycheck
from tests.known_answers import cases
from tests.prover import generated_statements as generated

DEAR = {
    "adaptive-rate",
    "binomial-bound",
    "integrated-tail",
    "subgaussian-sum",
    "sum-below-integral",
    "variance-of-average",
}


def asked(case, **more):
    keys = {key: case[key] for key in ("integers", "functions", "random")}
    return theorycheck.prove(case["relation"], case["given"], **keys, **more)


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=case["id"], marks=[pytest.mark.slow] * (case["id"] in DEAR))
        for case in cases("proof-steps")
    ],
)
def test_a_step_of_a_proof_gets_its_known_verdict(case):
    assert asked(case).verdict == ("proved" if case["truth"] else "refuted")


def test_generated_statements_are_never_wrong():
    found = [
        generated.outcome(case, generated.verdict_of(case, 0.5)) for case in generated.cases(16, 3)
    ]
    assert "wrong" not in found
    assert found.count("right") >= 12


def test_the_second_method_can_tell_a_false_statement():
    true = generated.Case("mean(X)^2 <= mean(X^2)", (), ("X",), True)
    assert generated.holds_on_small_spaces(true)
    assert generated.outcome(true._replace(relation="mean(X^2) <= mean(X)^2"), "proved") == "wrong"


@pytest.mark.parametrize(
    ("relation", "given", "words"),
    [
        ("prob(X > 1 or Y > 1) <= prob(X > 1) + prob(Y > 1)", [], "By the union bound"),
        (
            "prob(X >= a) <= exp(-s*a)*mean(exp(s*X))",
            ["s > 0"],
            "By Markov's inequality for `exp(s*X)`",
        ),
        ("prob(abs(X - mean(X)) >= a) <= variance(X)/a^2", ["a > 0"], "By Chebyshev's inequality"),
        ("exp(mean(X)) <= mean(exp(X))", [], "By Jensen's inequality"),
        ("mean(X*Y)^2 <= mean(X^2)*mean(Y^2)", [], "By Cauchy–Schwarz"),
    ],
)
def test_a_proof_names_its_classical_step(relation, given, words):
    found = theorycheck.prove(relation, given, random=["X", "Y"])
    assert found.verdict == "proved"
    assert any(words in step for step in found.steps)


@pytest.mark.parametrize(
    ("relation", "given"),
    [
        ("sum(exp(x[i])/sum(exp(x[j]), j, 1, K), i, 1, K) == 1", []),
        ("mean((y*indicator(A == 1)/q)^2) == y^2/q", ["prob(A == 1) == q", "q > 0"]),
        (
            "sum(sum(p[t, i]*x[i], i, 1, K), t, 1, K) <= K",
            [
                "forall(sum(p[t, i], i, 1, K) == 1, t, 1, K)",
                "forall(forall(p[t, i] >= 0, i, 1, K), t, 1, K)",
                "forall(x[i] <= 1, i, 1, K)",
            ],
        ),
    ],
)
def test_weights_that_add_up_to_one_take_little_work(relation, given):
    random = ["A"] * ("A" in relation)
    keys = {"integers": ["K"], "random": random, "timeout": 1}
    assert theorycheck.prove(relation, [*given, "K >= 1"], **keys).verdict == "proved"


@pytest.mark.parametrize(
    ("relation", "given", "mended"),
    [
        ("prob(X >= a) <= mean(X)/a", ["a > 0"], "it holds if `X >= 0`"),
        ("mean(X*Y) == mean(X)*mean(Y)", ["0 <= X <= 1", "0 <= Y <= 1"], "are independent"),
    ],
)
def test_a_refutation_says_what_is_wanting(relation, given, mended):
    found = theorycheck.prove(relation, given, random=["X", "Y"])
    assert found.verdict == "refuted"
    assert found.reason.endswith(mended)


def test_a_proof_says_that_it_takes_means_to_be_finite():
    assert "to be finite" in theorycheck.prove("mean(X) <= mean(abs(X))", random="X").reason


def test_contradictory_hypotheses_prove_nothing():
    found = theorycheck.prove("mean(X) > 5", ["X <= 0", "X >= 1"], random="X")
    assert (found.verdict, "vacuous" in found.reason) == ("undecided", True)


def test_a_finite_law_does_not_refute_a_claim_about_a_normal_one():
    assert (
        theorycheck.prove("prob(X == 1) == 0", random="X ~ normal(0, 1)", timeout=0.5).verdict
        != "refuted"
    )


@pytest.mark.parametrize(
    ("relation", "options", "old", "new"),
    [
        ("prob(X >= 2) <= exp(-2)*mean(exp(X))", {"random": "X"}, "-2", "-2.1"),
        (
            "mean(X*Y) == mean(X)*mean(Y)",
            {"random": ["X ~ bernoulli(p)", "Y ~ bernoulli(q)"]},
            '"independent"',
            '"any"',
        ),
        ("integral(exp(-x), x, 0, inf) == 1", {}, "exp(-x)", "exp(-2*x)"),
        ("log(1 + a[1]^2) <= a[1]^2", {}, "1 + a", "1.1 + a"),
    ],
)
def test_a_certificate_rechecks_until_it_is_altered(relation, options, old, new, tmp_path):
    path = tmp_path / "proof.json"
    assert theorycheck.prove(relation, **options, certificate=path).verdict == "proved"
    assert theorycheck.recheck(path).verdict == "proved"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    assert theorycheck.recheck(path).verdict == "undecided"


def test_the_command_takes_random_variables_and_functions(cli):
    done = cli(
        "prove",
        "mean(f(X)) <= 1",
        "--given",
        "forall(f(x) <= 1, x)",
        "--random",
        "X",
        "--function",
        "f",
        "--json",
    )
    assert (done.status, json.loads(done.out)["verdict"]) == (0, "proved")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["g(x) > 0"], "--function"),
        (["X[1] > X"], "both with an index and without"),
        (["mean(X[1]) > 0", "--random", "X"], "declare it as X[i]"),
        (["mean(X) > 0", "--random", "X ~ nromal(0, 1)"], "did you mean normal?"),
        (["mean(X) > 0", "--random", "X + 1"], "declares no random variable"),
        (["prob(X) > 0", "--random", "X"], "compares nothing"),
        (["mean(X) > 0"], "--random"),
    ],
)
def test_a_slip_is_refused_with_its_cause(cli, arguments, cause):
    assert cause in cli("prove", *arguments).error


@pytest.mark.parametrize(
    ("relation", "given", "random"),
    [
        ("mean(B*n) <= 0.09*n", ["n > 0"], "B ~ bernoulli(1/10)"),
        ("mean(X^2*n) <= 2.9*n", ["n > 0"], "X ~ discrete([-1, 3], [3/4, 1/4])"),
        (
            "prob(z*(sum(X[i], i, 1, n)/n - mu) >= a) <= exp(-2*n*a^2)",
            ["z^2 == 1", "a > 0", "n >= 1", "forall(0 <= X[i] <= 1 and mean(X[i]) == mu, i, 1, n)"],
            "X[i]",
        ),
        (
            "prob(median_over(sum(X[j*floor(n/2) + i]^2, i, 1, floor(n/2)), j, 0, 1) > 1) <= 1/2",
            ["n >= 2"],
            "X[i] ~ independent",
        ),
    ],
)
def test_a_model_is_found_for_a_known_law_a_sign_and_a_median(relation, given, random):
    assert theorycheck.prove(relation, given, random=random, integers="n").verdict == "refuted"


def test_a_condition_that_nothing_meets_is_not_offered_as_a_repair():
    given = ["mean(X) == 0", "mean(X^2) == 1"]
    found = theorycheck.prove("mean(X^4) >= 2", given, random="X")
    assert (found.verdict, "it holds if" in found.reason) == ("refuted", False)


@pytest.mark.parametrize(
    ("level", "is_false"), [("1", False), ("0.99", True)], ids=["at it", "just below"]
)
def test_a_model_rounds_down_and_squares_exactly(level, is_false):
    # The floors are -2, -1 and 0, where rounding towards 0 would give a median square of 0.
    median = "median_over(floor(x*(j - 5/2))^2, j, 1, 3)"
    low, high = (
        theorycheck.prove(relation, "x == 1", timeout=1).verdict
        for relation in (f"{median} >= 1", f"{median} <= {level}")
    )
    assert (low == "refuted", high == "refuted") == (False, is_false)
