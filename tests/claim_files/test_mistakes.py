"""Bad input is found when the file is loaded, and named by file, line and key."""

import pytest

GOOD = 'format = 1\n\n[[claim]]\nid = "first"\nrelation = "x^2 >= 0"\n\n[[claim]]\nid = "second"\n'
REGRET = 'policy = "ucb1"\nregret = "log(n)/gap"\n'
ARMS = 'instances = [["bernoulli(0.5)", "bernoulli(0.3)"]]\n'
TAIL = 'deviation = "1"\nlaws = ["normal(0, 1)"]\n'


@pytest.fixture(autouse=True)
def nothing_is_checked(monkeypatch):
    monkeypatch.setattr("theorycheck.api.run.run_papers", None)


# The second claim's header is line 7, and its own keys start at line 9.
@pytest.mark.parametrize(
    ("keys", "line", "key", "named"),
    [
        ('relation = "x +* 1 > 0"', 9, "relation", "a value is missing"),
        ('relaton = "x > 0"', 9, "relaton", "did you mean relation?"),
        ('relation = "lg(x) > 0"', 9, "relation", "did you mean log?"),
        ('relation = "x > 0"\ngiven = [\n  "x > 1",\n\n  "y >",\n]', 13, "given", "missing"),
        ('relation = "nn > 0"\nintegers = ["n"]', 10, "integers", "has no n"),
        ('relation = "x > 0"\nexpect = "refutd"', 10, "expect", "did you mean refuted?"),
        ('relation = "x > 0"\ntimeout = "soon"', 10, "timeout", "give a number"),
        ('relation = "x > 0"\ntimeout = 0', 10, "timeout", "above 0"),
        ("relation = true", 9, "relation", "text in quotes"),
        ('relation = "x > 0"\ndepends_on = ["frist"]', 10, "depends_on", "did you mean first?"),
        ('relation = "x > 0"\ndepends_on = ["second"]', 10, "depends_on", "second -> second"),
        ('relation = "x > 0"\nmutant = { relaton = "x" }', 10, "mutant.relaton", "relation?"),
        ('relation = "x > 0"\nmutant = { relation = "x" }', 10, "mutant.relation", "compares"),
        ('relation = "a > 0"\nwhere = { a = "b", b = "1" }', 10, "where.a", "before it is defined"),
        ('says = "nothing"', 7, "claim", "nothing to check"),
        ('kind = "chian"', 9, "kind", "did you mean chain?"),
        ('steps = [\n"a",\n"<= b",\n"c",\n]', 12, "steps", "no comparison"),
        (r"relation = '\log 2n > 0'", 9, "relation", "log(2)*n > 0 or as log(2*n) > 0"),
        (r'relation = "x \leq 1"', 9, "relation", "single quotes"),
        (r'relation = "\frac{x}{2} > \theta"', 9, "relation", "single quotes"),
        (r'relation = "x > \nu"', 9, "relation", "single quotes"),
        ("relation = “x > 0”", 9, "relation", "curly quotes"),
        ("relation = x > 0", 9, "relation", "in quotes"),
        ('id = "again"', 9, "id", "each key once"),
        ('law = "laplce(0, b)"\nrelation = "kurtosis == 6"', 9, "law", "did you mean laplace?"),
        (REGRET, 7, "instances", "needs it"),
        (REGRET.replace("ucb1", "ucb2") + ARMS, 9, "policy", "did you mean ucb"),
        (REGRET.replace("gap", "gapp") + ARMS, 10, "regret", "did you mean gap?"),
        (REGRET + 'instances = [["bernoulli(0.5)"]]', 11, "instances", "fewer than two arms"),
        (REGRET + 'instances = ["constant(0)", "constant(1)"]', 11, "instances", "two arms"),
        (REGRET + ARMS.replace("li(0.3", "i(0.3"), 11, "instances", "did you mean bernoulli?"),
        (REGRET + ARMS.replace("0.3", "3"), 11, "instances", "at most 1"),
        (REGRET + ARMS + "horizon = 2.5", 12, "horizon", "whole number"),
        (REGRET + ARMS + "horizon = 10\nfrom = 11", 13, "from", "at most 10"),
        (REGRET + ARMS + 'assumes = ["bonded(0, 1)"]', 12, "assumes", "did you mean bounded?"),
        (REGRET + ARMS + 'where = { n = "5" }', 12, "where.n", "meaning of its own"),
        (REGRET + 'laws = ["bernoulli(p)"]\nranges.p = [1, 0]', 12, "ranges.p", "smaller first"),
        (REGRET + 'laws = ["bernoulli(q)"]\nranges.p = [0, 1]', 11, "laws", "q has no value"),
        (REGRET + 'law_class = "bonded(0, 1)"', 11, "law_class", "did you mean bounded?"),
        (TAIL + 'estimator = "medain"', 11, "estimator", "did you mean median?"),
        (TAIL + 'total = "m"\nhorizon = 9', 11, "total", "m has no value"),
        ('parts = [\n{ relation = "1 > 0" },\n{ relaton = "x" },\n]', 11, "parts.relaton", "mean"),
        ('relation = "x > 0"\ngiven = [\n"x > 1",\ntrue,\n]', 12, "given", "text in quotes"),
        (TAIL + "sizes = [0]", 11, "sizes", "sample size"),
        (TAIL + 'probability = "exp(-m)"', 11, "probability", "m has no value"),
    ],
)
def test_a_mistake_in_a_claim(cli, write, keys, line, key, named):
    error = cli("run", write(GOOD + keys)).error
    assert error.startswith(f"error: paper.toml, line {line}, key {key}: ")
    assert named in error


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "names no format"),
        ("format = 1", "no claim"),
        ("format = 2\nnovelty = 1", "line 1, key format: the file has format 2"),
        ('format = 1\ntitel = "A"', "line 2, key titel: a claim file has no such key; did you"),
        ('format = 1\nC1 = "2"', "[definitions]"),
        ('format = 1\n[claim]\nid = "a"', "line 2, key claim: it is not a list"),
        ('format = 1\n[definitions]\nA = "1"\nB = "B + 1"', "line 4, key definitions.B"),
        ('format = 1\n[[claim]]\nrelation = "1 > 0"', "line 2, key id"),
        (GOOD.replace("second", "first") + 'relation = "1 > 0"', "line 8, key id: two claims"),
        (GOOD + REGRET + ARMS + '[definitions]\ngap = "1"', "line 13, key definitions.gap"),
        ("format = 1\nx = " + "[" * 5000, "too large"),
    ],
    ids=range(11),
)
def test_a_mistake_in_the_file_as_a_whole(cli, write, text, named):
    assert named in cli("run", write(text)).error


def test_a_circle_of_dependencies_is_spelled_out(cli, write):
    text = GOOD.replace('"first"', '"first"\ndepends_on = "second"')
    error = cli("run", write(text + 'relation = "1 > 0"\ndepends_on = "first"')).error
    assert "first -> second -> first" in error


def test_a_missing_file_suggests_one_beside_it(cli, write):
    write(GOOD)
    assert "did you mean paper.toml?" in cli("run", "papr.toml").error
    assert "cannot read" in cli("run", ".").error


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ('a = RelationClaim(\n id="a",\n relation="x >",\n)', "line 4, key relation: cannot read"),
        ('a = RelationClaim(id="a", relaton="x > 0")', "line 2, key relaton: RelationClaim has no"),
        ("\nx = 1/0", "line 3: running it raised ZeroDivisionError"),
        ("x = (", "line 2: this is not Python"),
        ("raise SystemExit(0)", "line 2: running it raised SystemExit"),
        ("", "no claim"),
    ],
    ids=range(6),
)
def test_a_mistake_in_a_python_file(cli, write, code, named):
    name = write(f"from theorycheck import RelationClaim\n{code}", "paper.py")
    assert named in cli("run", name).error
