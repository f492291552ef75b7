from collections import Counter

from tests.claims.generated_moments import cases, outcome


def test_moment_claims_agree_with_enumeration():
    made = cases(24, seed=0)
    tally = Counter(map(outcome, made))
    assert tally["wrong"] == 0
    assert tally["decided"] >= 22
    assert outcome(made[0]._replace(truth=False)) == "wrong"
