"""Checks one claim, with its negative control."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from theorycheck.claims.claim import Claim, Paper
from theorycheck.claims.context import Context
from theorycheck.claims.evidence import Outcome, undecided
from theorycheck.core.errors import InputError
from theorycheck.core.verdicts import Verdict
from theorycheck.prover import transcripts
from theorycheck.running.results import ClaimResult, MutantResult
from theorycheck.running.shipped import shipped_proofs


class Checked(NamedTuple):
    result: ClaimResult
    proofs: Sequence[str] = ()
    """If it is proved: the certificate of each question that its check asked, as JSON."""


def check_claim(claim: Claim, paper: Paper, context: Context) -> Checked:
    """A crash becomes `undecided` with the error, so that one claim cannot stop a run."""
    formal: Sequence[str] = ()
    context = replace(context, claims={other.id: other for other in paper.claims})
    try:
        formal = claim.formal()
        offered = shipped_proofs() if context.effort == "quick" else {}
        with transcripts.recording() as kept, transcripts.offering(offered):
            outcome = claim.check(context)
        outcome, mutant = _controlled(outcome, claim, context)
        proofs = [
            msgspec.json.encode(c).decode() for c in kept if outcome.verdict == Verdict.PROVED
        ]
    except Exception as crash:
        kind = "a mistake" if isinstance(crash, InputError) else type(crash).__name__
        return crashed(claim, paper, f"{kind}: {crash}", formal)
    result = replace(_result(claim, paper, outcome, formal), mutant=mutant)
    return Checked(result, list(dict.fromkeys(proofs)))


def crashed(claim: Claim, paper: Paper, error: str, formal: Sequence[str] = ()) -> Checked:
    outcome = undecided(f"The check failed with {error}")
    return Checked(replace(_result(claim, paper, outcome, formal), error=error))


def _result(claim: Claim, paper: Paper, outcome: Outcome, formal: Sequence[str]) -> ClaimResult:
    refuted = outcome.verdict == Verdict.REFUTED
    return ClaimResult(
        id=paper.full_id(claim.id),
        verdict=outcome.verdict,
        expected=claim.expected,
        trusts=outcome.trusts,
        evidence=outcome.evidence,
        place=paper.place_of(claim),
        says=claim.says,
        formal=formal,
        reading=claim.reading,
        argument=claim.argument,
        finding=(claim.finding or "counterexample") if refuted else None,
        cause=paper.full_id(claim.cause) if refuted and claim.cause else None,
        matters=claim.matters,
        depends_on=[paper.full_id(other) for other in claim.rests_on],
    )


def _controlled(
    outcome: Outcome, claim: Claim, context: Context
) -> tuple[Outcome, MutantResult | None]:
    if not claim.mutant or outcome.verdict not in (Verdict.PROVED, Verdict.SUPPORTED):
        return outcome, None
    mutant = claim.mutated()
    control = mutant.check(replace(context, verdict_only=True))
    added = [line for line in mutant.formal() if line not in claim.formal()]
    dropped = [f"without: {line}" for line in claim.formal() if line not in mutant.formal()]
    if control.verdict != Verdict.REFUTED:
        reason = (
            f"The check gave {outcome.verdict}, but its negative control came out "
            f"{control.verdict}, so the check is not shown to be able to fail."
        )
        evidence = replace(outcome.evidence, summary=reason)
        outcome = replace(outcome, verdict=Verdict.UNDECIDED, evidence=evidence)
    return outcome, MutantResult(added or dropped, control.verdict, control.evidence.summary)
