import csv
import io
import json
import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.render.samples import CURVES, LEMMAS, SAMPLE, claim, results_of, with_text
from theorycheck.claims.evidence import Evidence
from theorycheck.core.plots import Plot, Series
from theorycheck.core.verdicts import ProvedLemma, Verdict
from theorycheck.render.documents import write_documents
from theorycheck.render.junit import junit_report
from theorycheck.render.latex import latex_table
from theorycheck.render.outline import Outline
from theorycheck.render.proofs import lemma_entries, lemma_tree, step_tree
from theorycheck.render.webpage import Drawing, telling
from theorycheck.running.storage import save_results


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(re.sub(r"<style>.*?</style>", "", html, count=1, flags=re.DOTALL))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def read(folder, name):
    return (folder / name).read_text(encoding="utf-8")


def markdown_page(folder):
    return Page(MarkdownIt("js-default", {"html": True}).render(read(folder, "report.md")))


def test_findings_come_first_by_gravity_each_with_its_repair(rendered):
    order = [
        "1 counterexample, 1 gap and 1 erratum",
        "Summary of author2020/theorem-4. It is the main result.",
        "The second line is false. The lemma survives.",
        "Statement of author2020/lemma-2/step/repaired.",
        "Summary of author2020/table-1/row. Nothing uses it.",
        "What rests on a refuted claim",
        "A. Author, 2020.",
    ]
    for page in (Page(read(rendered, "report.html")), markdown_page(rendered)):
        positions = [page.text.index(text) for text in order]
        assert positions == sorted(positions)


def test_a_cause_counts_once_under_its_gravest_claim_and_a_remark_not_at_all(tmp_path):
    root = "author2020/lemma-1"
    results = results_of(
        claim(root, "refuted", finding="gap", matters="The root."),
        claim("author2020/lemma-2", "refuted", finding="gap", cause=root, matters="A sibling."),
        claim("author2020/theorem-3", "refuted", finding="counterexample", cause=root),
        claim("author2020/table-4"),
        claim("author2020/table-4/remark", "refuted", finding="remark"),
        claim("author2020/table-4/repaired"),
    )
    write_documents(results, tmp_path)
    order = [
        "Counting each cause once, this turned up 1 counterexample.",
        "Not counted as errors: 1 remark.",
        "Summary of author2020/theorem-3.",
        "Same cause",
        "The root.",
        "A sibling.",
        "Summary of author2020/table-4/remark.",
        "Suggestion",
    ]
    for page in (Page(read(tmp_path, "report.html")), markdown_page(tmp_path)):
        positions = [page.text.index(text) for text in order]
        assert positions == sorted(positions)
    assert "No error was found." in Outline(results_of(*results.claims[3:])).headline


def test_the_page_holds_the_evidence_and_says_what_it_leaves_out(rendered):
    text = Page(read(rendered, "report.html")).text
    for expected in [
        "The logarithm is read as natural.",
        "Rare events go unseen.",
        "The tail of the best arm is left open.",
        "The mutant fails at x=0.",
        "x=1/3; arm: the first",
        "error rate: 10⁻⁶",
        "Hoeffding's inequality",
        "(its repair is proved)",
        "author2020/absent (not in this run)",
        "The other 460 steps",
        "The other 200 rows",
        "1.14.0",
        "theorycheck run author2020 --only author2020/lemma-3 --effort full --seed 7",
    ]:
        assert expected in text
    assert "`" not in text


def test_a_lemma_is_set_out_once_however_many_proofs_rest_on_it(tmp_path):
    evidence = Evidence("It holds.", lemmas=LEMMAS)
    write_documents(results_of(*(claim(i, evidence=evidence) for i in "ab")), tmp_path)
    text = Page(read(tmp_path, "report.html")).text
    assert (text.count("Take means."), text.count("library/markov (as above)")) == (1, 2)
    (root,) = lemma_tree(LEMMAS)
    assert [part.lemma.name for part in root.parts] == ["library/chernoff", "library/markov"]
    assert [len(part.parts) for part in root.parts] == [1, 0]


def test_a_lemma_has_a_line_for_each_conclusion_and_a_step_links_to_it(tmp_path):
    lemma = ProvedLemma("own/one", "`x > 0` and `x < 1 or x > 2`, given `y > x`", (), ())
    one = claim("a", evidence=Evidence("", ["1. By own/one, `x > 0`."], lemmas=[lemma]))
    (entry,) = lemma_entries([one]).values()
    assert entry.sides == ("given `y > x`", ["`x > 0`", "`x < 1 or x > 2`"])
    write_documents(results_of(one), tmp_path)
    assert 'By <a class="id" href="#lemma:1">own/one</a>,' in read(tmp_path, "report.html")


def test_steps_nest_by_their_numbers_and_the_deepest_are_left_out_first():
    def shape(branches):
        return [(branch.text.split()[0], shape(branch.parts)) for branch in branches]

    steps = ["1. a", "1.1. b", "1.1.1. c", "1.2. d", "2. e", "Plain."]
    assert shape(step_tree(steps, 5)) == [
        ("1.", [("1.1.", []), ("1.2.", [])]),
        ("2.", []),
        ("Plain.", []),
    ]
    assert step_tree(steps, 9)[0].size == 3


def test_a_false_result_opens_with_the_plot_in_which_it_fails():
    bound = Series("bound", [1, 2], [5, 6], style="dashed")
    broken = Plot("", "", "", [bound, Series("floor", [1, 2], [1, 60], style="points")])
    drawings = [Drawing(plot, b"", "") for plot in (CURVES, broken, CURVES)]
    assert telling(drawings).plot is broken


def test_every_link_has_one_target_and_nothing_is_fetched(rendered):
    page = Page(read(rendered, "report.html"))
    ids, addresses = page.values("id"), page.values("href", "src")
    assert len(ids) == len(set(ids))
    assert {each.id for each in SAMPLE.claims} <= set(ids)
    assert {a[1:] for a in addresses if not a.startswith("data:")} <= set(ids)
    assert "script" not in page.tags


def test_the_rerun_command_survives_a_shell():
    odd = claim("-it's $HOME")
    command = Outline(results_of(odd, source="my paper.toml")).command(odd)
    assert shlex.split(command)[2:4] == ["my paper.toml", "--only=-it's $HOME"]


def test_junit_fails_only_what_is_unexpected():
    results = results_of(
        claim("known-false", "refuted"),
        claim("surprise", "refuted", expected=Verdict.PROVED),
        claim("crash", "undecided", error="ValueError: \x00"),
        claim("cited", "undecided"),
    )
    root = ElementTree.fromstring(junit_report(Outline(results)))
    assert {case.get("name"): case[0].tag for case in root.iter("testcase")} == {
        "known-false": "system-out",
        "surprise": "failure",
        "crash": "error",
        "cited": "skipped",
    }
    assert root.attrib == {"name": "theorycheck", "tests": "4", "failures": "1", "errors": "1"}
    counts = [root[0].get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == ["4", "1", "1", "1"]


MARKUP = (
    r"=1+1 <script>a()</script> \"><img src=x> [a](b) *c* _d_ | $e$ &amp; {{ 7*7 }} \input{f} %#~^"
)


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    write_documents(with_text(MARKUP), folder)
    return folder


def test_text_stays_text_in_every_format(marked_up):
    page = Page(read(marked_up, "report.html"))
    assert MARKUP in page.text
    assert ("script" in page.tags, page.tags.count("img")) == (False, 1)

    summary = markdown_page(marked_up)
    assert f"report on {MARKUP}" in summary.text
    assert not {"script", "img"} & set(summary.tags)
    assert summary.values("href") == ["report.html"]
    assert summary.text.count("<script>") == summary.text.count(MARKUP)

    assert ElementTree.parse(marked_up / "junit.xml").find(".//testcase").get("name") == MARKUP
    assert r"\input{" not in read(marked_up, "report.tex")

    (data,) = marked_up.glob("plots/*.csv")
    rows = list(csv.reader(io.StringIO(data.read_text(encoding="utf-8"))))
    assert rows[0][1] == rows[1][0] == f"'{MARKUP}"
    drawing = ElementTree.parse(data.with_suffix(".svg"))
    assert "<script>" in "".join(drawing.getroot().itertext())


def test_characters_that_no_format_takes_are_replaced(tmp_path):
    write_documents(with_text("a\x00\ud800\x1b\nb 漢"), tmp_path)
    assert ElementTree.parse(tmp_path / "junit.xml").find(".//testcase").get("name") == "a??? b 漢"
    assert read(tmp_path, "report.tex").isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_table_compiles(rendered, marked_up, tmp_path):
    tables = read(rendered, "report.tex") + read(marked_up, "report.tex")
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
        f"\n{tables}\\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "main.tex"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert finished.returncode == 0, finished.stdout


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_long_names_stay_inside_their_column(tmp_path):
    long = claim("a/b/subgaussian-in-subexponential", "refuted", finding="counterexample")
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
        f"\n{latex_table(Outline(results_of(long)))}\\hbox to 1pt{{control}}\\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "main.tex"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert finished.stdout.count("Overfull") == 1


def test_plot_files_stay_in_their_folder_and_never_collide(tmp_path):
    evidence = Evidence("", plots=SAMPLE["author2020/lemma-3"].evidence.plots[1:])
    results = results_of(*(claim(i, evidence=evidence) for i in ("../a/b", "A/B")))
    written = [path for path in write_documents(results, tmp_path) if path.suffix == ".pdf"]
    assert written == [tmp_path / "plots" / name for name in ("a-b_1.pdf", "a-b_2.pdf")]


def test_the_command_renders_stored_results_to_the_same_bytes(cli, rendered, tmp_path):
    finished = cli("report", save_results(SAMPLE, tmp_path), "--out", tmp_path / "out", "--json")
    files = [Path(name) for name in finished.json["files"]]
    assert (finished.status, len(files)) == (0, 4 + 2 * 3)
    for path in files:
        assert path.read_bytes() == (rendered / path.relative_to(tmp_path / "out")).read_bytes()


def test_results_with_no_claim_still_render(tmp_path):
    write_documents(replace(results_of(), papers=[]), tmp_path)
    assert "0 claims were checked" in read(tmp_path, "report.html")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "is cut short"),
        (lambda text: json.dumps(json.loads(text) | {"format": 2}), "upgrade theorycheck"),
        (lambda text: text.replace('"supported"', '"likely"'), "claims[3].verdict"),
    ],
)
def test_damaged_or_newer_results_get_one_line_and_no_file(cli, tmp_path, damage, message):
    stored = save_results(SAMPLE, tmp_path)
    stored.write_text(damage(stored.read_text()))
    assert message in cli("report", stored).error
    assert list(tmp_path.iterdir()) == [stored]
