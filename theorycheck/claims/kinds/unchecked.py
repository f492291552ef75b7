"""A statement that is listed, and that no method here reaches."""

from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import Context
from theorycheck.claims.evidence import Outcome, undecided
from theorycheck.core.verdicts import Verdict


@dataclass(frozen=True, kw_only=True)
class UncheckedClaim(Claim):
    reason: str

    def check(self, context: Context) -> Outcome:
        return undecided(self.reason)

    def formal(self) -> Sequence[str]:
        return ()

    @property
    def verdict_if_true(self) -> Verdict:
        return Verdict.UNDECIDED
