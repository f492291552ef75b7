"""What `run --out` calls proved is rechecked, and no altered claim passes."""

import json
import shutil
import subprocess
import sys

import pytest

import theorycheck
from theorycheck.claims.files.building import built
from theorycheck.papers import BUILT_IN
from theorycheck.running.certificates import KINDS, as_table

PAPER = """
format = 1
[definitions]
s = "2"
[[claim]]
id = "log"
relation = "log(1 + x) <= x"
given = ["x > -1"]
mutant = { relation = "log(1 + x) < x" }
[[claim]]
id = "../Log"
law = "normal(m, s)"
relation = "variance == 4"
[[claim]]
id = "both"
parts = [{ steps = ["s*x*y", "<= x^2 + y^2"] }, { function = "1/n", limit = 0 }]
[[claim]]
id = "klinf"
law_class = "normal(1)"
relation = "klinf == gap^2/2"
[[claim]]
id = "false"
relation = "x > 0"
expect = "refuted"
"""


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    (folder / "paper.toml").write_text(PAPER)
    return theorycheck.run(folder / "paper.toml", out=folder / "out", cache=False), folder / "out"


@pytest.fixture
def out(stored, tmp_path):
    return shutil.copytree(stored[1], tmp_path / "out")


@pytest.mark.parametrize("inner", ["", "certificates", "results.json"])
def test_a_run_rechecks(cli, out, inner):
    finished = cli("recheck", out / inner, "--json")
    assert (finished.status, finished.json["verdict"]) == (0, "proved")
    assert [claim["id"] for claim in finished.json["claims"]] == ["log", "../Log", "both", "klinf"]
    assert len(list((out / "certificates").iterdir())) == 4


def test_the_statement_has_every_definition_that_was_used(stored, out):
    found = theorycheck.recheck(out / stored[0]["../Log"].certificate)
    assert (found.verdict, "`s == 2`" in found.statement) == ("proved", True)


@pytest.mark.parametrize(
    ("claim_id", "change"),
    [
        ("log", {"relation": "log(1 + x) < x"}),
        ("log", {"given": ["x > -2"]}),
        ("log", {"kind": "os"}),
        ("log", {"kind": "growth"}),
        ("log", {"kind": "sharp", "constant": "x", "least": "0"}),
        ("../Log", {"law": "laplace(m, s)"}),
        ("../Log", {"where": {"s": "3"}}),
        ("../Log", {"relation": "variance == 2"}),
        ("both", {"parts": []}),
        ("both", {"parts": [{"kind": "growth", "function": "1/n", "limit": "1"}]}),
        ("klinf", {"law_class": "normal(2)"}),
    ],
)
def test_an_altered_claim_fails(cli, stored, out, claim_id, change):
    path = out / stored[0][claim_id].certificate
    certificate = json.loads(path.read_text())
    path.write_text(json.dumps(certificate | {"claim": certificate["claim"] | change}))
    finished = cli("recheck", path, "--json")
    assert (finished.status, finished.json["verdict"]) == (1, "undecided")


@pytest.mark.parametrize(
    ("replacement", "reason"),
    [
        (None, "cannot read"),
        (lambda other: other[:40], "cut short"),
        (lambda other: other, "that of both"),
        (lambda other: other.replace('"both"', '"log"'), "another statement"),
    ],
)
def test_a_run_fails_with_one_certificate(stored, out, replacement, reason):
    path, other = (out / stored[0][claim_id].certificate for claim_id in ("log", "both"))
    path.unlink()
    if replacement:
        path.write_text(replacement(other.read_text()))
    found = theorycheck.recheck(out)
    assert [claim.verdict for claim in found.claims] == ["undecided", *["proved"] * 3]
    assert (found.verdict, reason in found.reason) == ("undecided", True)


def test_no_edit_adds_a_statement_to_what_is_printed(stored, out):
    path = out / stored[0]["log"].certificate
    for file in (path, out / "results.json"):
        file.write_text(file.read_text().replace('"log"', '"false: x > 0\\n  log"'))
    assert len(str(theorycheck.recheck(out)).splitlines()) == 6  # with a heading and a reason

    certificate = json.loads(path.read_text())
    for part in (certificate["claim"], certificate["proofs"][0]["statement"]):
        part["integers"] = ["y; 1 > 2"]
    path.write_text(json.dumps(certificate))
    assert theorycheck.recheck(path).verdict == "undecided"


def test_a_cached_result_keeps_its_proofs(stored, tmp_path):
    for name in ("fresh", "cached"):
        theorycheck.run(stored[1].parent / "paper.toml", only="log", out=tmp_path / name)
        assert theorycheck.recheck(tmp_path / name).verdict == "proved"


def test_a_run_without_certificates_says_why(tmp_path):
    class Mine(theorycheck.RelationClaim):
        pass

    for relation, reason in [("1 > 0", ".py file"), ("1 < 0", "proved no claim")]:
        paper = theorycheck.Paper(title="T", claims=[Mine(id="a", relation=relation)])
        assert theorycheck.run(paper, out=tmp_path)["a"].certificate is None
        found = theorycheck.recheck(tmp_path)
        assert (found.verdict, reason in found.reason) == ("undecided", True)


def test_recheck_loads_no_search_and_nothing_heavy(out):
    code = (
        "import sys, theorycheck; print(theorycheck.recheck(sys.argv[1]).verdict, "
        "{'theorycheck.prover.search', 'matplotlib', 'numba'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code, out], text=True) == "proved set()\n"


def test_every_provable_built_in_claim_reads_back_from_its_data():
    for claim in (c for paper in BUILT_IN.values() for c in paper.claims if c.expected == "proved"):
        table = json.loads(json.dumps(as_table(claim))) | {"id": claim.id}
        assert built(table, {}, KINDS, vet=False).formal() == claim.formal()
