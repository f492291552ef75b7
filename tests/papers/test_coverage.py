"""What the built-in papers promise of their claims, before any is checked."""

import json
from pathlib import Path

import pytest

from theorycheck.claims.claim import REMARK, REPAIRED
from theorycheck.papers import BUILT_IN

pytestmark = pytest.mark.parametrize("paper", BUILT_IN.values(), ids=BUILT_IN)


def repair_id(claim):
    return claim.id.removesuffix(REMARK) + REPAIRED


def test_every_statement_has_a_claim_and_every_claim_a_statement(paper):
    assert {claim.id.partition("/")[0] for claim in paper.claims} == set(paper.places)


def test_claims_rest_only_on_claims_that_exist(paper):
    assert {i for claim in paper.claims for i in claim.depends_on} <= {c.id for c in paper.claims}


def test_every_claim_that_holds_has_a_mutant(paper):
    holding = [claim for claim in paper.claims if claim.expected in ("proved", "supported")]
    assert [claim.id for claim in holding if not claim.mutant] == []


def test_every_false_claim_has_a_repair_that_holds(paper):
    holding = {claim.id for claim in paper.claims if claim.expected in ("proved", "supported")}
    false = [claim for claim in paper.claims if claim.expected == "refuted"]
    assert [claim.id for claim in false if repair_id(claim) not in holding] == []
    assert [claim.id for claim in false if not (claim.matters and claim.finding)] == []


def test_a_remark_stands_beside_a_reading_that_holds(paper):
    expected = {claim.id: claim.expected for claim in paper.claims}
    remarks = {claim.id for claim in paper.claims if claim.finding == "remark"}
    assert remarks == {claim_id for claim_id in expected if claim_id.endswith(REMARK)}
    assert {expected[i.removesuffix(REMARK)] for i in remarks} <= {"proved", "supported"}


def test_a_cause_is_a_false_claim_with_none_of_its_own(paper):
    roots = {c.id for c in paper.claims if c.expected == "refuted" and not c.cause}
    assert {claim.cause for claim in paper.claims if claim.cause} <= roots


def test_a_repaired_regret_bound_is_simulated_on_the_arms_that_broke_it(paper):
    def simulated(claim):
        return {tuple(getattr(i, "arms", i)) for i in claim.instances if getattr(i, "runs", 1) != 0}

    claims = {claim.id: claim for claim in paper.claims if hasattr(claim, "regret")}
    false = [c for c in claims.values() if c.expected == "refuted" and repair_id(c) in claims]
    assert false
    for claim in false:
        first = claim.instances[0]
        assert tuple(getattr(first, "arms", first)) in simulated(claims[repair_id(claim)])


def test_no_released_id_is_lost(paper):
    released = json.loads((Path(__file__).parents[1] / "formats/1/claim_ids.json").read_text())
    assert set(released[paper.id]) <= {claim.id for claim in paper.claims}


def test_at_most_a_tenth_are_undecided(paper):
    assert 10 * sum(claim.expected == "undecided" for claim in paper.claims) <= len(paper.claims)
