"""`uses` and `proof`, and files with several mistakes."""

import pytest

import theorycheck
from theorycheck.core.errors import suggest

LEMMA = """
format = 1
[[claim]]
id = "tangent"
relation = "log(1 + x) <= {factor}*x"
given = ["x >= 0"]
[[claim]]
id = "sum"
relation = "sum(log(1 + a[i]), i, 1, n) <= {factor}*sum(a[i], i, 1, n)"
given = ["forall(a[i] >= 0, i, 1, n)"]
timeout = 1
{help}
"""
BY_A_STEP = (
    'proof = [{{shows = "forall(log(1 + a[i]) <= {factor}*a[i], i, 1, n)", by = "tangent"}}]'
)
MISTAKES = """
format = 1
[[claim]]
id = "a"
relaton = "x^2 >= 0"
[[claim]]
id = "b"
relation = "x^2 >= 0"
[[claim]]
id = "c"
relation = "x^2 >= -1"
uses = ["bb"]
[[claim]]
id = "d"
relation = "x^2 >= -2"
uses = ["a"]
"""


@pytest.fixture
def file(tmp_path):
    def written(text):
        (tmp_path / "claims.toml").write_text(text, "utf-8")
        return tmp_path / "claims.toml"

    return written


def verdicts(path, **options):
    return [claim.verdict for claim in theorycheck.run(path, cache=False, **options).claims]


def test_a_proved_claim_serves_as_a_lemma_and_the_whole_rechecks(file, tmp_path):
    path = file(LEMMA.format(factor=1, help=BY_A_STEP.format(factor=1)))
    assert verdicts(path, out=tmp_path / "out") == ["proved", "proved"]
    assert theorycheck.recheck(tmp_path / "out").verdict == "proved"


def test_a_claim_is_not_proved_from_a_false_lemma(file):
    text = LEMMA.format(factor=0.9, help='uses = ["tangent"]').replace("<= 0.9*sum", "<= 2*sum")
    _, result = theorycheck.run(file(text), cache=False).claims
    assert (result.verdict, result.rests_on_refuted) == ("undecided", ["tangent"])
    assert "tangent is not proved" in result.evidence.summary


def test_a_false_step_is_named_and_proves_nothing(file):
    _, result = theorycheck.run(
        file(LEMMA.format(factor=1, help='proof = ["n >= 0 or n < 0", "a[1] > 0"]')), cache=False
    ).claims
    assert result.verdict == "undecided"
    assert "step 2 of the proof needs `a[1] > 0`" in result.evidence.summary


def test_all_mistakes_are_reported_at_once(cli, file):
    done = cli("run", file(MISTAKES))
    first, second = done.err.splitlines()
    assert (done.status, done.out) == (2, "")
    assert "line 5, key relaton" in first
    assert "line 12, key uses: there is no claim bb" in second


def test_keep_going_checks_the_rest(cli, file):
    done = cli("run", file(MISTAKES), "--keep-going", "--no-cache", "--json")
    assert done.status == 1
    assert [claim["verdict"] for claim in done.json["claims"]] == [
        "undecided",
        "proved",
        "undecided",
        "undecided",
    ]
    assert "line 5" in done.json["claims"][0]["error"]


@pytest.mark.parametrize(
    ("typed", "known", "meant"),
    [
        ("relaton", ["relation"], "relation"),
        ("lemma-2", ["lemma-3"], None),
        ("f", ["if"], None),
        ("mean", ["min", "max"], None),
    ],
)
def test_a_suggestion_is_close(typed, known, meant):
    assert suggest(typed, known) == (
        f"did you mean {meant}?" if meant else f"use one of {', '.join(sorted(known))}"
    )


def test_a_suggested_function_takes_those_arguments(cli):
    assert "did you mean" not in cli("prove", "summ(x) > 0").error
    assert "did you mean sum?" in cli("prove", "summ(x, x, 1, 2) > 0").error


CITING = """
format = 1
[[claim]]
id = "pinsker-used"
relation = "abs(p - q) <= sqrt(D/2)"
cites = { "Pinsker's inequality" = "2*(p - q)^2 <= D" }
[[claim]]
id = "borrowed"
relation = "abs(p - q) <= sqrt(D/2) + 1"
given = ["D >= 0"]
uses = ["pinsker-used"]
"""


def test_what_is_cited_is_trusted_by_name_and_is_no_fact_for_others(file):
    citing, borrowing = theorycheck.run(file(CITING)).claims
    assert (citing.verdict, citing.trusts[-1]) == ("proved", "Pinsker's inequality")
    assert "citing Pinsker's inequality: `2*(p - q)^2 <= D`" in citing.formal
    assert borrowing.verdict == "refuted"
