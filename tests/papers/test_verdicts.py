"""Checks the built-in claims afresh. `make report` and `make test-slow` check the slow ones."""

from fnmatch import fnmatchcase
from functools import cache

import pytest

import theorycheck
from theorycheck.claims.context import Context
from theorycheck.papers import BUILT_IN, EXAMPLES
from theorycheck.running.checking import check_claim

SLOW = [
    "lattimore2017/conjecture/imed/remark",
    "ashutosh2020/theorem-2/subgaussian/threshold*",
    "lattimore2017/lemma-6/variance-chain*",
    "lattimore2017/lemma-4/chance",
    "ashutosh2020/appendix-?/enough-pulls",
    "ashutosh2020/section-2/subexponential-in-moment/every-law",
    "lattimore2017/theorem-2",
    "lattimore2017/theorem-7/tilt-*",
]
CLAIMS = {paper.full_id(c.id): (c, paper) for paper in BUILT_IN.values() for c in paper.in_order()}
CONTEXT, UNPROVED = Context(), Context(verdict_only=True)


@cache
def checked(claim_id):
    is_false = CLAIMS[claim_id][0].expected == "refuted"
    return check_claim(*CLAIMS[claim_id], UNPROVED if is_false else CONTEXT).result


def case(claim_id):
    is_drawn = (
        CLAIMS[claim_id][0].verdict_if_true == "supported"
        and CLAIMS[claim_id][0].expected != "refuted"
    )
    is_slow = is_drawn or any(fnmatchcase(claim_id, slow) for slow in SLOW)
    return pytest.param(claim_id, marks=[pytest.mark.slow] * is_slow)


@pytest.mark.parametrize("claim_id", [*map(case, CLAIMS)])
def test_the_verdict_is_the_expected_one(claim_id):
    result = checked(claim_id)
    assert (result.verdict, result.error) == (result.expected, None), result.evidence.summary


@pytest.mark.parametrize(
    "claim_id", ["lattimore2017/lemma-5/display/repaired", "lattimore2017/section-2/index"]
)
def test_one_seed_gives_the_same_figures(claim_id):
    assert repr(check_claim(*CLAIMS[claim_id], Context()).result) == repr(checked(claim_id))


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_each_claim_of_a_shipped_file_is_proved_and_its_control_is_refuted(name):
    claims = theorycheck.run(name).claims
    assert [c.id for c in claims if c.verdict != "proved" or not c.mutant] == []
