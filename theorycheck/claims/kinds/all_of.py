"""A statement of several parts, each of which is a claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import Context
from theorycheck.claims.evidence import Evidence, Outcome, trusted
from theorycheck.claims.faults import FaultError
from theorycheck.core.verdicts import Verdict

_WEAKEST_FIRST = (Verdict.REFUTED, Verdict.UNDECIDED, Verdict.SUPPORTED, Verdict.PROVED)


@dataclass(frozen=True, kw_only=True)
class AllOfClaim(Claim):
    """Its verdict is that of its weakest part."""

    parts: Sequence[Claim]

    @property
    def verdict_if_true(self) -> Verdict:
        return min((part.verdict_if_true for part in self.parts), key=_WEAKEST_FIRST.index)

    def validate(self) -> None:
        if not self.parts:
            raise FaultError(("parts",), "it has no parts", "list the claims that it is made of")

    def formal(self) -> Sequence[str]:
        numbered = enumerate(self.parts, 1)
        return [f"part {number}: {line}" for number, part in numbered for line in part.formal()]

    def check(self, context: Context) -> Outcome:
        self.validate()
        outcomes = [part.check(context) for part in self.parts]
        weakest = min(outcomes, key=lambda outcome: _WEAKEST_FIRST.index(outcome.verdict))
        if weakest.verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
            return weakest
        parts = [outcome.evidence for outcome in outcomes]
        evidence = Evidence(
            " ".join(f"Part {number}: {part.summary}" for number, part in enumerate(parts, 1)),
            steps=[f"Part {n}: {step}" for n, part in enumerate(parts, 1) for step in part.steps],
            plots=[plot for part in parts for plot in part.plots],
            blind_spot=" ".join(dict.fromkeys(part.blind_spot for part in parts)).strip(),
            free_variables=sorted({name for part in parts for name in part.free_variables}),
        )
        return Outcome(weakest.verdict, evidence, trusted(*(one.trusts for one in outcomes)))
