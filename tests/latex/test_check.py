"""From a paper to its verdicts, and to each form of output."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

import theorycheck
from benchmarks.check_drafts import DRAFTS, scored
from theorycheck.latex import asking

EXAMPLE = Path(__file__).parents[2] / "examples" / "paper.tex"


def verdicts(path):
    return [step.verdict for step in theorycheck.check(path, workers=1).steps]


def test_the_example_has_one_erratum(cli):
    finished = cli("check", EXAMPLE, "--json", "--out", "out", "--workers", 1)
    steps = finished.json["steps"]
    assert [step["verdict"] for step in steps] == ["proved", "proved", "refuted", "proved"]
    assert finished.status == 1
    assert json.loads(Path("out/check.json").read_text()) == finished.json
    gap, horizon = (Fraction(steps[2]["witness"][name]) for name in ("Delta", "T"))
    assert 8 * math.log(horizon) / gap + gap > 9 * math.log(horizon) / gap
    assert steps[2]["needs"] == "T >= 3"
    assert {"line": 10, "statement": "m == ceil(8*log(T)/Delta^2)"}.items() <= next(
        one for one in steps[0]["given"] if one["role"] == "definition"
    ).items()
    assert cli("check", EXAMPLE).out.startswith(f"{EXAMPLE}:20: error: refuted: ")


def test_a_slightly_false_step_is_not_proved(paper):
    text = r"For $x > 0$, \[ 2x \le 1 + x^2 \] and \[ 2.001x \le 1 + x^2. \]"
    assert verdicts(paper(text)) == ["proved", "refuted"]


def test_a_hypothesis_that_may_have_lapsed_is_needed_and_not_assumed(paper):
    text = r"Let $x > 0$. \begin{lemma} Assume $x \le 1$. All is well. \end{lemma} \[ x^2 \le x \]"
    (step,) = theorycheck.check(paper(text), workers=1).steps
    assert (step.verdict, step.needs, step.witness) == ("undecided", "x <= 1", None)
    assert Fraction(step.doubt["x"]) > 1


def test_each_way_to_read_a_step_must_fail(paper):
    assert verdicts(paper(r"For $x > 1$, \[ 1/2x \le 0 \] and \[ 1/2x \ge 1/2. \]")) == [
        "refuted",
        "undecided",
    ]


def test_contradictory_hypotheses_prove_nothing(paper):
    assert verdicts(paper(r"Let $x > 1$ and $x^2 < 1$. Then \[ x \le 0 \]")) == ["undecided"]


def test_a_proof_does_not_use_what_it_proves(paper):
    text = r"\begin{lemma}$$a<b$$\end{lemma}\begin{proof}$$a<b$$\end{proof} So $$a < b + 1$$"
    steps = theorycheck.check(paper(text), workers=1).steps
    assert [step.verdict for step in steps] == ["undecided", "undecided", "proved"]
    assert "taken on trust" in steps[2].reason


def test_a_step_that_rests_on_a_refuted_one_is_marked(paper):
    text = "For $x > 0$, \\[ x^2 \\le x. \\]\nHence \\[ x^2 \\le 2x \\] and \\[ x \\le 2x. \\]"
    _, second, third = theorycheck.check(paper(text), workers=1).steps
    assert ([one.line for one in second.rests_on], third.rests_on) == ([1], ())
    assert second.verdict != "proved"


def test_an_edit_asks_only_about_its_own_step(paper, monkeypatch):
    asked, decision = [], asking._decision
    monkeypatch.setattr(
        asking, "_decision", lambda q, *a: asked.append(q.relation) or decision(q, *a)
    )
    text = r"For $x > 0$, \[ x < 2x \] and \[ x < 3x. \]"
    verdicts(paper(text))
    asked.clear()
    assert verdicts(paper("\n" + text.replace("3x", "4x"))) == ["proved", "proved"]
    assert asked == ["x < 4*x"]


def test_the_claim_file_gives_the_same_verdicts(cli, paper):
    path = paper(r"For $x > 0$, \[ x < 2x < 1 \lesssim x \]")
    cli("check", path, "--claims", "steps.toml", "--workers", 1)
    results = theorycheck.run("steps.toml")
    assert [claim.verdict for claim in results.claims] == ["proved", "refuted"]
    assert results.as_expected
    assert "exists" in cli("check", path, "--claims", "steps.toml").error


def test_the_papers_text_stays_text(paper):
    attack = "<script>alert(1)</script>"
    text = rf"\title{{{attack}}} \section{{{attack}}} \[ a < \text{{`{attack}`}} \]"
    theorycheck.check(paper(text), out="out", workers=1)
    page = Path("out/check.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page


@pytest.mark.slow
@pytest.mark.parametrize("draft", DRAFTS, ids=lambda path: path.stem)
def test_no_verdict_on_a_draft_is_wrong(draft):
    counts = scored(draft)
    assert counts["wrong"] == 0
    assert counts["errors refuted"] >= counts["errors"] / 2


PROVED_BELOW = r"""Let $y_1, \dots, y_n \in [0, 1]$ and $S = \sum_{i=1}^n y_i$.
\begin{lemma} \[ e^{S^2} \le e^{n^2} \] \end{lemma} \begin{proof} %s \end{proof}"""


@pytest.mark.parametrize(
    ("proof", "lines"),
    [(r"\[ 0 \le S \le n \]", 2), (r"Assume $n \le 9$. \[ 0 \le S \le n \]", 0)],
)
def test_a_statement_may_use_its_proof_up_to_a_new_hypothesis(read, proof, lines):
    lemma = read(PROVED_BELOW % proof).steps[0]
    assert sum(len(fact.steps) == 1 for fact in lemma.argued) == lines


def test_a_statement_takes_nothing_on_trust_from_its_proof(paper):
    text = r"\begin{lemma}\[ a < b \]\end{lemma}\begin{proof}\[ a < c < b \]\end{proof}"
    assert verdicts(paper(text)) == ["undecided"] * 3


def test_a_statement_rests_on_a_refuted_step_of_its_proof(paper):
    text = r"""Let $x > 0$. \begin{lemma}$$a \le x$$\end{lemma}
    \begin{proof}$$a \le x^2 \le x$$\end{proof}"""
    lemma = theorycheck.check(paper(text), workers=1).steps[0]
    assert (lemma.verdict, [step.line for step in lemma.rests_on]) == ("undecided", [2])
