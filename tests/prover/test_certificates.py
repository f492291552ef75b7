"""Certificates: what is written rechecks, and nothing else does."""

import ast
import json
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import theorycheck
from tests.prover.altering import STANDARD, altered, certified, is_refuted, verdict_of
from tests.verdicts.test_proof_rules import goal, term
from theorycheck.prover import kernel as trusted
from theorycheck.prover.kernel.proofs import Proof, replay, step_of
from theorycheck.prover.kernel.regions import Bound
from theorycheck.prover.kernel.rules import algebra, calculus, relations, subdivision
from theorycheck.prover.kernel.statements import Step
from theorycheck.prover.kernel.terms import ZERO, term_data, term_from
from theorycheck.prover.kernel.work import StuckError

QUESTIONS = {
    "relation": ("kl(p, q) >= 2*(p - q)^2", {"given": ["0 < p < 1", "0 < q < 1"]}),
    "whole": ("n^2 >= n", {"integers": ["n"]}),
    "help": ("abs(x)^3 >= 0", {"split": "x > 1", "lemma": "x^2 >= 0"}),
    "sum": ("sum(1/t, t, 1, n) <= 1 + log(n)", {"given": ["n >= 1"], "integers": ["n"]}),
    "pasted": (r"\Delta^2 + σ² \ge 0", {}),
    "eventually": ("log(t) < t^a", {"given": ["a > 0"], "for_large": "t"}),
    "limit": ("sin(x)/x", {"limit": "x", "at": "0"}),
    "limits": ("exp(-1/x) == 0", {"limit": "x", "at": "0+"}),
    "order": ("sum(1/t, t, 1, n) == O(log(n))", {"for_large": "n", "integers": ["n"]}),
    "threshold": ("t^2 >= 2", {"threshold": "t"}),
    "whole threshold": ("t^2 > 50", {"threshold": "t", "integers": ["t"]}),
    "no threshold": ("t^2 >= 0", {"threshold": "t"}),
    "least": ("x*(1 - x) <= C", {"least": "C"}),
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path, written = tmp_path_factory.mktemp("proofs") / "proof.json", {}

    def stored(name):
        if name not in written:
            relation, options = QUESTIONS[name]
            assert theorycheck.prove(relation, **options, certificate=path).verdict == "proved"
            written[name] = path.read_text("utf-8")
        return written[name]

    return stored


@pytest.fixture
def recheck(cli, tmp_path):
    def recheck(text):
        (tmp_path / "proof.json").write_text(text, "utf-8")
        return cli("recheck", tmp_path / "proof.json", "--json")

    return recheck


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_kind_of_proof_rechecks(stored, recheck, name):
    found = recheck(stored(name))
    assert (found.status, found.json["verdict"]) == (0, "proved")
    assert json.loads(stored(name))["statement"]["relation"][0] in found.json["statement"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("relation", "2*(p - q)^2", "2.001*(p - q)^2"),
        ("relation", '"p": "1/2"', '"p": "2"'),
        ("whole", '"integers": ["n"]', '"integers": []'),
        ("help", "x^2 >= 0", "x^2 < 0"),
        ("sum", "<= 1 + log(n)", "<= 0.99 + log(n)"),
        ("sum", '"head": 1', '"head": -1'),
        ("eventually", "a > 0", "a >= 0"),
        ("limit", '"value": "1"', '"value": "2"'),
        ("limits", '"at": "0+"', '"at": "0"'),
        ("order", '"question": "O"', '"question": "o"'),
        ("threshold", "sqrt(2)", "1.41"),
        ("threshold", "sqrt(2)", "2"),
        ("whole threshold", '"8"', '"9"'),
        ("whole threshold", '"7"', '"6"'),
        ("whole threshold", '"8"', '"7"'),
        ("no threshold", "t^2 >= 0", "t^2 > 0"),
        ("least", '"1/4"', '"1/3"'),
        ("least", '"1/4"', '"inf"'),
        ("least", '"question": "least"', '"question": "greatest"'),
        ("least", '"x": "1/2"', '"x": "inf"'),
    ],
)
def test_a_near_miss_does_not(stored, recheck, name, old, new):
    text = json.dumps(json.loads(stored(name)))
    assert old in text
    found = recheck(text.replace(old, new))
    assert (found.status, found.json["verdict"] in ("undecided", "refuted")) == (1, True)


def test_a_sum_grows_like_a_function_of_its_index_alone(stored, recheck):
    """With n held fixed, the steps of log(t) - log(n) are those of log(t); at t = n it is 0."""
    certificate = json.loads(stored("order"))
    certificate["statement"]["question"], certificate["answer"] = "o", {"value": "0"}
    (sizes,) = certificate["proof"]["arguments"]["advice"]["growths"].values()
    sizes[:] = [term_data(term("log(t) - log(n)"))]
    assert recheck(json.dumps(certificate)).status == 1


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda text: text[:40], "not JSON"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "upgrade"),
        (lambda text: text.replace('"rule"', '"ruler"'), "damaged"),
        (lambda text: text.replace("n^2 >= n", "__import__('os') > 0"), "error"),
        (lambda text: text.replace('"n"\n', '"n", "sum(1/t, t, 1, n)"\n'), "cannot be an integer"),
        (lambda text: text.replace('"answer": {}', '"answer": {"value": "1\\r"}'), "damaged"),
        (lambda _: "[" * 10**5, "not JSON"),
        (lambda _: "{}", "no format"),
    ],
)
def test_a_damaged_file_is_bad_input(stored, recheck, change, says):
    assert says in recheck(change(stored("whole"))).error


def test_the_point_of_a_limit_is_printed_as_it_was_read(stored, recheck):
    labelled = stored("limits").replace('"0+"', r'"0\\label{, and 1 > 2}+"')
    assert recheck(labelled).json["statement"] == "exp(-1/x) == 0 in the limit as x -> 0+"


def test_cases_that_a_proof_does_not_answer_are_not_listed(stored, recheck):
    splits = ", ".join(f'"z_{k} > 0"' for k in range(30))
    found = recheck(stored("whole").replace('"splits": []', f'"splits": [{splits}]'))
    assert "premises do not fit" in found.json["reason"]


def test_a_root_of_zero_is_not_positive(stored, recheck):
    """The search never writes such a term. To divide by it would show anything."""
    certificate = json.loads(stored("whole"))
    certificate["statement"]["relation"] = ["n^2 < 0"]
    zero = {"atoms": ["n", ["root", 2, "0"]], "top": [["1", 1, 1]]}
    division = {"rule": "division", "arguments": {"divisor": zero}}
    certificate["proof"]["premises"][0]["premises"] = [division]
    for count in (1, 2, 3):
        division["premises"] = [{"rule": "inspection"}] * count
        assert recheck(json.dumps(certificate)).json["verdict"] == "undecided"


def test_only_a_proof_is_written(cli, tmp_path):
    found = cli("prove", "x^2 > 0", "--certificate", tmp_path / "proof.json")
    assert (found.status, list(tmp_path.iterdir())) == (1, [])
    assert "was not written" in found.out
    assert "is a folder" in cli("prove", "x^2 >= 0", "--certificate", tmp_path).error


def test_a_replay_loads_no_search_and_needs_no_assert(stored):
    script = (
        "import sys, msgspec\n"
        "from theorycheck.prover import certificates as c, worker as w\n"
        "for line in sys.stdin:\n"
        "    one = msgspec.json.decode(line, type=c.Certificate)\n"
        "    print(w.answer_here(w.KERNEL, c.question_of(one.statement), (one.proof,)).verdict)\n"
        "print([name for name in sys.modules if 'prover.search' in name])"
    )
    lines = "\n".join(json.dumps(json.loads(stored(name))) for name in QUESTIONS)
    printed = subprocess.check_output([sys.executable, "-c", script], input=lines, text=True)
    assert printed.split() == [*["proved"] * len(QUESTIONS), "[]"]
    for path in Path(trusted.__file__).parent.rglob("*.py"):
        assert not any(isinstance(n, ast.Assert) for n in ast.walk(ast.parse(path.read_bytes())))


PLAIN = Step("inspection")
AT_ZERO = Bound(ZERO, 1, False)


@pytest.mark.usefixtures("kernel")
@pytest.mark.parametrize(
    ("claim", "rule", "arguments"),
    [
        ("x > 0 | x != 0", algebra.by_cases, lambda: (term("x"), (">", "=="))),
        ("x != 0 | x >= 0", algebra.by_strict_sides, lambda: (0,)),
        ("x >= y | x > 0, y > 0", algebra.by_powers, lambda: (term("x"), 0)),
        ("x == 1 | x > 2", algebra.by_sum, lambda: (term("x - 1"),)),
        ("x > 0", algebra.by_contraposition, lambda: (goal("1 < 0").fact,)),
        ("x > 0", algebra.by_solver, lambda: (1e9, False, False, 0)),
        ("x > 0", calculus.by_monotonicity, lambda: ("x", 1, Bound(term("1"), 1, False), False)),
        ("x >= 0", calculus.by_monotonicity, lambda: ("x", 0, None, False)),
        ("x > 0 | x >= 0", calculus.by_monotonicity, lambda: ("x", 1, AT_ZERO, True)),
        ("x >= 0", calculus.by_concavity, lambda: ("x", AT_ZERO, Bound(term("1"), -1, False))),
        ("x >= 0", calculus.by_mean_value, lambda: ("x", term("x"), Fraction(1, 3))),
        ("x == 0 | x >= 1, x <= 2", subdivision.by_subdivision, tuple),
    ],
)
def test_a_rule_checks_its_own_arguments(claim, rule, arguments):
    for count in range(5):
        with pytest.raises(StuckError):
            replay(goal(claim), step_of(rule, *arguments(), premises=[PLAIN] * count))


@pytest.mark.usefixtures("kernel")
def test_a_term_is_read_back_exactly_or_not_at_all():
    for text in ("-3/7", "pi*x^2/(1 + exp(x/64))", "log(1 + sqrt(y))*atan(x)*cos(x)/y^(1/3)"):
        assert term_from(json.loads(json.dumps(term_data(term(text))))) == term(text)
    for atom in (["log", 2, "2"], ["root", 0, "2"], ["exp", -1, "1"], "x:1(),variable:y", ["tan"]):
        with pytest.raises((ValueError, StuckError)):
            term_from({"atoms": [atom], "top": [["1", 1]]})
    with pytest.raises(ValueError, match="power"):
        term_from({"atoms": ["x"], "top": [["1", -1]]})


def wrongly_established(proved, count):
    others, chance = [stored for _, stored in proved], random.Random(1)
    for _ in range(count):
        changed, is_false = altered(*chance.choice(proved), others, chance)
        if verdict_of(changed) == "proved" and (is_false or is_refuted(changed["statement"])):
            yield changed


def test_no_altered_certificate_establishes_a_false_statement(monkeypatch):
    proved = [(case, certified(case)) for case in STANDARD[39:45]]
    assert list(wrongly_established(proved, 60)) == []
    monkeypatch.setattr(relations, "replay", lambda goal, _: Proof(goal, "Clearly."))
    assert next(wrongly_established(proved, 60))
