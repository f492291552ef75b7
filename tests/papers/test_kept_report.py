"""The run in `reports/`. If one of these fails, `make full-report` renews it."""

import re
from collections import Counter
from pathlib import Path

import pytest

from theorycheck.papers import BUILT_IN
from theorycheck.render.outline import Outline
from theorycheck.render.summary import markdown_summary
from theorycheck.running.storage import load_results

ROOT = Path(__file__).parents[2]
REPORTS = ROOT / "reports"
KEPT = [*REPORTS.glob("*.*"), *REPORTS.glob("certificates/*")]


@pytest.fixture(scope="module")
def results():
    return load_results(REPORTS / "results.json")


def test_its_claims_and_verdicts_are_those_that_the_code_expects(results):
    kept = [(c.id, c.says, list(c.formal), c.verdict) for c in results.claims]
    assert kept == [
        (paper.full_id(claim.id), claim.says, list(claim.formal()), claim.expected)
        for paper in BUILT_IN.values()
        for claim in paper.in_order()
    ]
    assert results.effort == "full"


def test_its_pages_are_of_those_results(results):
    assert (REPORTS / "report.md").read_text("utf-8") == markdown_summary(Outline(results))
    page = (REPORTS / "report.html").read_text("utf-8")
    assert [claim.id for claim in results.claims if f'id="{claim.id}"' not in page] == []


def test_it_is_under_ten_megabytes():
    assert sum(path.stat().st_size for path in KEPT) < 1e7


def test_what_holds_has_teeth(results):
    holding = [claim for claim in results.claims if claim.verdict in ("proved", "supported")]
    assert {claim.mutant.verdict for claim in holding} == {"refuted"}
    assert [c.id for c in holding if c.verdict == "supported" and not c.evidence.blind_spot] == []


@pytest.mark.parametrize(
    "claim_id",
    ["lattimore2017/theorem-2", "ashutosh2020/theorem-2/subexponential", "ashutosh2020/theorem-5"],
)
def test_the_main_counterexamples_owe_nothing_to_simulation(results, claim_id):
    assert results[claim_id].verdict == "refuted"
    assert "simulation" not in results[claim_id].trusts


def test_a_proof_trusts_only_libraries_and_results_cited_by_name(results):
    trusted = {name for c in results.claims if c.verdict == "proved" for name in c.trusts}
    cited = {"Gruntz's algorithm", "the Stolz-Cesàro theorem", "pull counting"}
    cited |= {"the Bretagnolle–Huber inequality, with the divergence decomposition"}
    assert trusted <= {"Arb", "FLINT", "Z3", "SymPy", *cited}


def test_the_readme_counts_the_causes(results):
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    assert [str(group) for group in Outline(results).findings if str(group) not in readme] == []


def test_the_readme_counts_its_verdicts(results):
    sentence = re.search(r"Of \d+ claims, [^.]*", (ROOT / "README.md").read_text("utf-8"))[0]
    stated = {word: int(count) for count, word in re.findall(r"(\d+) (?:are )?(\w+)", sentence)}
    assert stated == Counter(c.verdict for c in results.claims) | {"claims": len(results.claims)}
