"""The results of a run: all that a report needs, and the format of `results.json`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from theorycheck.claims.claim import FindingKind
from theorycheck.claims.context import Effort
from theorycheck.claims.evidence import Evidence
from theorycheck.core.display import Displayed
from theorycheck.core.strict_json import plain
from theorycheck.core.verdicts import Verdict

FORMAT = 1


@dataclass(frozen=True)
class MutantResult:
    """The negative control of a claim that holds."""

    changes: Sequence[str]
    """The lines of its formal statement that differ from the claim's."""
    verdict: Verdict
    summary: str


@dataclass(frozen=True)
class ClaimResult(Displayed):
    id: str
    verdict: Verdict
    expected: Verdict
    trusts: Sequence[str]
    evidence: Evidence
    place: str
    says: str
    formal: Sequence[str]
    reading: str = ""
    argument: str = ""
    finding: FindingKind | None = None
    matters: str = ""
    depends_on: Sequence[str] = ()
    rests_on_refuted: Sequence[str] = ()
    """The refuted claims among those that it depends on, directly or not."""
    mutant: MutantResult | None = None
    error: str | None = None
    """Set if the check crashed."""
    cause: str | None = None
    """The claim whose fault this one shares, if it is refuted."""
    certificate: str | None = None
    """The file that holds its proof, from the folder of `results.json`."""

    @property
    def as_expected(self) -> bool:
        better = (self.expected, self.verdict) == (Verdict.SUPPORTED, Verdict.PROVED)
        return self.error is None and (self.verdict == self.expected or better)


@dataclass(frozen=True)
class PaperResult:
    source: str
    """What `theorycheck run` takes to check it again: a built-in paper's id, or a file."""
    title: str
    citation: str
    claims: Sequence[str]
    """Ids, in the paper's order."""


@dataclass(frozen=True, repr=False)
class Results(Displayed):
    """Holds no clock time, so that two runs with one seed write the same bytes."""

    format: int
    effort: Effort
    seed: int
    versions: Mapping[str, str]
    papers: Sequence[PaperResult]
    claims: Sequence[ClaimResult]

    @property
    def as_expected(self) -> bool:
        return all(claim.as_expected for claim in self.claims)

    def __getitem__(self, claim_id: str) -> ClaimResult:
        return {claim.id: claim for claim in self.claims}[claim_id]

    def __repr__(self) -> str:
        verdicts = [claim.verdict for claim in self.claims]
        counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in Verdict)
        return f"{len(verdicts)} claim{'s' * (len(verdicts) != 1)}: {counts}"

    def to_json(self) -> Any:
        return plain(self)
