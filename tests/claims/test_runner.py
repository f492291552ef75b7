import json
from dataclasses import dataclass

import pytest

from theorycheck.claims.claim import Paper
from theorycheck.claims.context import Context
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.papers import BUILT_IN
from theorycheck.running.runner import run_papers
from theorycheck.running.storage import load_results, save_results

LAPLACE = "lattimore2017/table-2/laplace"


@dataclass(frozen=True, kw_only=True)
class Crashing(RelationClaim):
    def check(self, context):
        raise ZeroDivisionError("the check is broken")


def run(*claims):
    return run_papers({"notes": Paper(title="Notes", claims=claims)}, [], Context())


def test_the_expected_verdict_is_only_compared():
    results = run(RelationClaim(id="a", relation="x^2 > 0", expect="proved"))
    assert (results["a"].verdict, results.as_expected) == ("refuted", False)


def test_a_claim_whose_mutant_survives_is_undecided():
    results = run(
        RelationClaim(id="teeth", relation="x^2 >= 0", mutant={"relation": "x^2 > 0"}),
        RelationClaim(id="none", relation="x^2 >= 0", mutant={"relation": "x^2 >= -1"}),
    )
    assert [claim.verdict for claim in results.claims] == ["proved", "undecided"]
    assert results["teeth"].mutant.changes == ["`x^2 > 0`"]


def test_a_claim_names_every_refuted_step_beneath_it():
    results = run(
        RelationClaim(id="theorem", relation="1 < 2", depends_on=["lemma"]),
        RelationClaim(id="lemma", relation="1 < 2", depends_on=["step"]),
        RelationClaim(id="step", relation="2 < 1"),
        RelationClaim(id="aside", relation="1 < 2"),
    )
    beneath = [list(claim.rests_on_refuted) for claim in results.claims]
    assert beneath == [["step"], ["step"], [], []]


def test_a_crash_is_undecided_and_the_run_goes_on(cli, monkeypatch):
    claims = [
        Crashing(id="a", relation="1 < 2", expect="undecided"),
        RelationClaim(id="b", relation="1 < 2"),
    ]
    monkeypatch.setitem(BUILT_IN, "notes", Paper(title="Notes", claims=claims))
    finished = cli("run", "notes", "--json")
    crashed, later = finished.json["claims"]
    assert (finished.status, crashed["verdict"], later["verdict"]) == (1, "undecided", "proved")
    assert "the check is broken" in crashed["evidence"]["summary"]


def test_run_writes_results_that_read_back_whole(cli, tmp_path):
    finished = cli("run", "--only", LAPLACE, "--out", tmp_path / "a", "--json")
    stored = (tmp_path / "a" / "results.json").read_text()
    assert (finished.status, json.loads(stored)) == (0, finished.json)
    assert LAPLACE in (tmp_path / "a" / "report.html").read_text("utf-8")
    assert save_results(load_results(tmp_path / "a"), tmp_path).read_text() == stored


def test_the_table_gives_the_verdict_and_the_reason(cli):
    printed = cli("run", "lattimore2017", "--only", "table-2/laplace").out
    assert "refuted" in printed
    assert "kurtosis(X) == 6" in printed


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["lattimore2071"], "did you mean lattimore2017?"),
        (["--only", "lemma-99*"], "no claim matches"),
        (["--effort", "ful"], "did you mean full?"),
        (["--seed", "1.5"], "whole number"),
        (["--out", f"{__file__}/report"], "cannot write to the folder"),
        (["--colour"], "--help"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, named):
    assert named in cli("run", *arguments).error
