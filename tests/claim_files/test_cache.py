from pathlib import Path

import pytest

import theorycheck
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.running import cache, runner

PAPER = """
    format = 1
    [definitions]
    C = "2"
    [[claim]]
    id = "base"
    relation = "x^2 + 1 > 0"
    [[claim]]
    id = "top"
    relation = "x^2 + 3 > 0"
    depends_on = ["middle"]
    [[claim]]
    id = "middle"
    relation = "x^2 + 2 > 0"
    depends_on = ["base"]
    [[claim]]
    id = "apart"
    relation = "x^2 > C"
"""
ALL = ["base", "top", "middle", "apart"]


@pytest.fixture
def checked(monkeypatch):
    """Run, and return the ids of the claims that were really checked."""
    ids, check_claim = [], runner.check_claim

    def spy(claim, *rest):
        ids.append(claim.id)
        return check_claim(claim, *rest)

    def run(*papers, **settings):
        ids.clear()
        theorycheck.run(*papers, **settings)
        return list(ids)

    monkeypatch.setattr(runner, "check_claim", spy)
    return run


def test_an_edit_reruns_the_claim_and_those_that_rest_on_it(checked, write):
    assert checked(write(PAPER)) == ALL
    assert checked(write(PAPER + "# a comment")) == []
    assert checked(write(PAPER.replace("+ 1", "+ 4"))) == ["base", "top", "middle"]
    assert checked(write(PAPER.replace("+ 2", "+ 4"))) == ["top", "middle"]
    assert checked(write(PAPER.replace('"2"', '"3"'))) == ["apart"]


def test_seed_effort_code_and_the_switch_each_rerun_everything(checked, write, monkeypatch):
    checked(name := write(PAPER))
    for settings in ({"seed": 1}, {"effort": "full"}, {"cache": False}):
        assert checked(name, **settings) == ALL
    monkeypatch.setattr(cache, "source_hash", lambda: "another commit")
    assert checked(name) == ALL


def test_the_source_hash_follows_the_code(tmp_path):
    for name in ("old", "new"):
        (tmp_path / name / "deep").mkdir(parents=True)
        (tmp_path / name / "deep" / "module.py").write_text(name)
    assert cache.source_hash(tmp_path / "old") != cache.source_hash(tmp_path / "new")


def test_cached_results_are_the_same_bytes_as_fresh_ones(checked, write):
    name = write("""
        format = 1
        [[claim]]
        id = "regret"
        policy = "ucb1"
        regret = "8*log(n)/gap + 5*gap"
        instances = [["bernoulli(0.9)", "bernoulli(0.1)"]]
        horizon = 1000
        mutant = { regret = "gap" }
    """)
    assert (checked(name, out="fresh"), checked(name, out="cached")) == (["regret"], [])
    for file in ("results.json", "report.html"):
        assert Path("cached", file).read_bytes() == Path("fresh", file).read_bytes()


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:50], lambda text: "[]", lambda text: text.replace("refuted", "proved")],
)
def test_a_damaged_entry_is_ignored(checked, write, results_folder, damage):
    checked(name := write(PAPER), only="apart")
    (entry,) = results_folder.iterdir()
    entry.write_text(damage(entry.read_text()))
    assert checked(name, only="apart") == ["apart"]
    assert checked(name, only="apart") == []


def test_a_cache_that_cannot_be_written_costs_nothing(write, results_folder):
    results_folder.write_text("a file is in the way")
    assert theorycheck.run(write(PAPER))["base"].verdict == "proved"


def test_a_crash_is_not_cached(checked, write, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(RelationClaim, "check", lambda *_: 1 / 0)
        checked(write(PAPER))
    assert checked(write(PAPER)) == ALL


def test_a_timeout_is_not_cached(checked, write):
    name = write(PAPER + "timeout = 1e-9")
    assert checked(name, only="apart") == checked(name, only="apart") == ["apart"]


def test_a_claim_with_code_of_its_own_is_not_cached(checked):
    class Mine(RelationClaim):
        pass

    claims = [
        Mine(id="mine", relation="1 > 0"),
        RelationClaim(id="on-top", relation="2 > 0", depends_on=["mine"]),
    ]
    paper = theorycheck.Paper(title="T", claims=claims)
    assert checked(paper) == checked(paper) == ["mine", "on-top"]


def test_a_built_in_paper_is_never_cached(checked):
    twice = [checked("lattimore2017", only="table-2/laplace") for _ in range(2)]
    assert twice == [["table-2/laplace"]] * 2
