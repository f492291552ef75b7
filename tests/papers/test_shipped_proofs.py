"""A shipped proof spares the search, and is never believed."""

from msgspec.structs import replace

from theorycheck.laws.declarations import declared
from theorycheck.prover import transcripts
from theorycheck.prover.deciding import decide

GIVEN = {"given": ["X >= 0", "a > 0"], "random": declared("X")}
TRUE, FALSE = "prob(X >= a) <= mean(X)/a", "prob(X >= a) <= 0.9*mean(X)/a"


def certificate(relation):
    with transcripts.recording() as kept:
        decide(relation, **GIVEN)
    return kept[0]


def test_an_offered_proof_needs_no_search():
    markov = certificate(TRUE)
    assert decide(TRUE, **GIVEN, timeout=1e-4).verdict == "undecided"
    with transcripts.offering({markov.statement: markov}):
        assert decide(TRUE, **GIVEN, timeout=1e-4).verdict == "proved"


def test_a_proof_offered_for_a_false_claim_gives_way_to_the_search():
    asked = certificate(FALSE).statement
    with transcripts.offering({asked: replace(certificate(TRUE), statement=asked)}):
        assert decide(FALSE, **GIVEN).verdict == "refuted"
