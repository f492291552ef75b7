import pytest

from theorycheck.claims.context import Context
from theorycheck.claims.kinds.klinf import KlInfClaim


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        ("klinf == log(2)/2", "supported"),
        ("gap + 10^200 <= 10^200 + log(1.01)", "undecided"),
        ("klinf + 10^200 <= 10^200", "undecided"),
        ("gap*log(4) == 2*log(2)", "supported"),
    ],
)
def test_a_shared_large_term_does_not_make_sides_agree(relation, expected):
    claim = KlInfClaim(
        id="", relation=relation, laws=["normal(0, 1)"], law_class="normal", gaps=["1"]
    )
    assert claim.check(Context()).verdict == expected


@pytest.mark.parametrize(("given", "expected"), [("gap", "refuted"), ("-gap", "undecided")])
def test_a_case_counts_only_where_its_hypotheses_are_defined(given, expected):
    keys = {"laws": ["bernoulli(0.3)"], "law_class": "bernoulli", "gaps": ["0.1"]}
    claim = KlInfClaim(
        id="", relation="klinf > 5", given=[f"log({given})/log({given}) > 0"], **keys
    )
    assert claim.check(Context()).verdict == expected
