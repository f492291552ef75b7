"""Claims whose verdict follows from other verdicts, which are scripted here."""

from dataclasses import dataclass, replace
from itertools import product

import pytest

from theorycheck import InputError, Verdict
from theorycheck.claims.claim import Claim, Paper
from theorycheck.claims.context import Context
from theorycheck.claims.evidence import Evidence, Outcome
from theorycheck.claims.kinds.all_of import AllOfClaim
from theorycheck.claims.kinds.chain import ChainClaim
from theorycheck.claims.kinds.growth import GrowthClaim
from theorycheck.claims.kinds.moment import MomentClaim
from theorycheck.claims.kinds.regret import RegretClaim
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.kinds.sharp import SharpClaim
from theorycheck.claims.kinds.tail import TailClaim
from theorycheck.prover.answers import Extreme
from theorycheck.running.checking import check_claim

WEAKEST_FIRST = ["refuted", "undecided", "supported", "proved"]


@dataclass(frozen=True, kw_only=True)
class Scripted(Claim):
    id: str = "claim"
    verdict: str
    lines: tuple = ("shared",)

    def check(self, context):
        summary = f"{self.verdict}{' as a control' * context.verdict_only}"
        return Outcome(Verdict(self.verdict), Evidence(summary))

    def formal(self):
        return self.lines


def checked(claim):
    return check_claim(claim, Paper(title="Notes", claims=[claim]), Context()).result


def outcome(kind, **fields):
    return kind(id="claim", **fields).check(Context())


@pytest.mark.parametrize(("own", "control"), list(product(WEAKEST_FIRST, repeat=2)))
def test_a_claim_holds_only_if_its_mutant_is_refuted(own, control):
    holds = own in ("proved", "supported")
    result = checked(Scripted(verdict=own, mutant={"verdict": control}))
    assert result.verdict == ("undecided" if holds and control != "refuted" else own)
    assert (result.mutant and result.mutant.summary) == (
        f"{control} as a control" if holds else None
    )
    assert result.finding == ("counterexample" if own == "refuted" else None)
    assert checked(Scripted(verdict=own)).verdict == own


def test_a_mutant_shows_what_it_changes():
    claim = Scripted(verdict="proved", lines=("shared", "old"))
    for lines, changes in [(("shared", "new"), ["new"]), (("shared",), ["without: old"])]:
        assert checked(replace(claim, mutant={"lines": lines})).mutant.changes == changes
    assert checked(Scripted(verdict="refuted", finding="gap")).finding == "gap"


@pytest.mark.parametrize("verdict", WEAKEST_FIRST)
def test_only_a_refuted_claim_has_a_cause(verdict):
    result = checked(Scripted(verdict=verdict, cause="lemma"))
    assert result.cause == ("lemma" if verdict == "refuted" else None)


@pytest.mark.parametrize("verdicts", list(product(WEAKEST_FIRST, repeat=2)), ids="-".join)
def test_parts_combine(verdicts):
    parts, weakest = [Scripted(verdict=v) for v in verdicts], min(verdicts, key=WEAKEST_FIRST.index)
    together = outcome(AllOfClaim, parts=parts)
    assert together.verdict == weakest
    assert together.evidence.summary.startswith("Part 1") == (weakest in ("supported", "proved"))


def test_a_statement_is_expected_to_be_as_weak_as_its_weakest_part():
    regret = RegretClaim(id="", policy="ucb1", regret="1", instances=[])
    assert AllOfClaim(id="", parts=[Scripted(verdict="proved"), regret]).expected == "supported"


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        (AllOfClaim, {"parts": []}),
        (ChainClaim, {"steps": []}),
        (ChainClaim, {"steps": ["x"]}),
        (ChainClaim, {"steps": ["x", "x + 1"]}),
        (GrowthClaim, {"function": "n"}),
        (GrowthClaim, {"limit": "1"}),
        (GrowthClaim, {"function": "n", "eventually": "n > 1"}),
        (GrowthClaim, {"function": "n", "limit": "inf", "big_o": "n"}),
        (SharpClaim, {"relation": "x <= C", "constant": "C"}),
        (SharpClaim, {"relation": "x <= C", "constant": "C", "least": "1", "greatest": "1"}),
    ],
)
def test_a_claim_that_asks_nothing_or_two_things_is_refused(kind, fields):
    with pytest.raises(InputError):
        outcome(kind, **fields)


@pytest.mark.parametrize(("end", "sign"), [("least", ""), ("greatest", "-")])
@pytest.mark.parametrize(
    ("claimed", "enclosed", "sharp"),
    [
        ("1", "refuted", "refuted"),
        ("3/2", "undecided", "refuted"),
        ("2", "undecided", "proved"),
        ("3", "refuted", "refuted"),
        ("2 + atan(3) + atan(1/3) - pi/2", "undecided", "undecided"),
    ],
)
def test_a_constant_is_sharp_only_if_the_prover_pins_it(
    monkeypatch, end, sign, claimed, enclosed, sharp
):
    def verdict(**found):
        def sharpest(*_, greatest, **__):
            assert greatest == (end == "greatest")
            return replace(Extreme(Verdict.PROVED, "", value=f"{sign}2"), **found)

        monkeypatch.setattr("theorycheck.claims.kinds.sharp.sharpest", sharpest)
        value = {end: f"{sign}({claimed})"}
        return outcome(SharpClaim, relation="x <= C", constant="C", timeout=1, **value).verdict

    assert verdict(fails_at=f"{sign}1") == enclosed
    assert verdict(sharp=True) == sharp
    assert verdict(sharp=True, verdict=Verdict.UNDECIDED) == "undecided"


@pytest.mark.parametrize(
    ("kind", "fields", "verdict", "summary"),
    [
        (RelationClaim, {"relation": "x^2 >= 0"}, "proved", "the hypotheses do."),
        (RelationClaim, {"relation": "x^2 >= 0", "given": ["x > 1"]}, "proved", "need `x > 1`."),
        (RelationClaim, {"relation": "x^2 > 0"}, "refuted", "It is false at `x == 0`."),
        (RelationClaim, {"relation": "2 < 1"}, "refuted", "It is false."),
        (RelationClaim, {"relation": "x/x == 1"}, "undecided", "undefined at x = 0"),
        (ChainClaim, {"steps": ["0", "<= x^2", "< x^2 + 1"]}, "proved", "the hypotheses do."),
        (ChainClaim, {"steps": ["0", "< x^2"]}, "refuted", "is false at `x == 0`."),
        (ChainClaim, {"steps": ["x/x", "== 1", "== y/y"]}, "undecided", "undefined at x = 0"),
        (MomentClaim, {"law": "laplace(0, 1)", "relation": "kurtosis == 9"}, "refuted", "== 6`."),
        (MomentClaim, {"law": "normal(m, 1)", "relation": "mean == m"}, "proved", "hypotheses do."),
        (
            MomentClaim,
            {"law": "normal(0, s)", "relation": "mean == 0"},
            "undecided",
            "fails at `s == 0`. Add it as a hypothesis.",
        ),
    ],
)
def test_the_summary_gives_the_reason(kind, fields, verdict, summary):
    found = outcome(kind, **fields)
    assert (found.verdict, found.evidence.summary[-len(summary) :]) == (verdict, summary)
    assert found.evidence.witness is not None


def test_a_tail_verdict_names_what_it_rests_on():
    claim = TailClaim(id="", deviation="1", laws=["normal(0, 1)"], sizes=[4, 1], probability="0.5")
    exact = claim.check(Context())
    assert (exact.verdict, exact.trusts) == ("supported", ["Arb", "SymPy"])
    assert [row[1] for row in exact.evidence.tables[0].rows] == ["`n == 1`", "`n == 4`"]
    false = replace(claim, probability="0.01", sizes=[100, 4, 1]).check(Context())
    assert (false.evidence.witness["n"], false.evidence.figures["error_rate"]) == ("4", 0)
    assert "confidence" not in false.evidence.summary
    heavy = replace(claim, probability="0.01", laws=["student_t(3)"], sizes=[4])
    sampled = heavy.check(Context())
    assert (sampled.verdict, sampled.evidence.figures["error_rate"]) == ("refuted", 1e-6)
    assert "confidence" in sampled.evidence.summary
    assert "NumPy" in sampled.trusts
    both = replace(heavy, laws=[*heavy.laws, "normal(0, 1)"], probability="0.9").check(Context())
    assert (both.verdict, "NumPy" in both.trusts) == ("supported", True)
    assert replace(claim, probability="1").check(Context()).verdict == "undecided"
