"""The `recheck` command."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from theorycheck.core.files import StrPath
from theorycheck.core.strict_json import plain
from theorycheck.core.verdicts import Verdict
from theorycheck.prover import certificates


@dataclass(frozen=True)
class Recheck:
    verdict: Verdict
    """`proved` if the certificate holds. A proof that fails leaves it `undecided`."""
    statement: str
    reason: str

    def to_json(self) -> Any:
        return plain(asdict(self))

    def __str__(self) -> str:
        why = "" if self.verdict == Verdict.PROVED else f"\n  {self.reason}"
        return f"{self.verdict}: {self.statement}{why}".replace("`", "")


def recheck(file: StrPath) -> Recheck:
    """Replay a certificate through the prover's kernel, with no search."""
    certificate = certificates.load(Path(file))
    question = certificates.question_of(certificate.statement)
    found = certificates.replayed(question, certificate)
    return Recheck(found.verdict, certificates.sentence(question, certificate.answer), found.reason)
