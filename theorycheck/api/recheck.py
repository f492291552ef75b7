"""The `recheck` command."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from theorycheck.core.files import StrPath
from theorycheck.core.stored import read_stored
from theorycheck.core.strict_json import plain
from theorycheck.core.verdicts import Verdict
from theorycheck.prover import certificates
from theorycheck.running.certificates import (
    FOLDER,
    FORMAT,
    WRITE_AGAIN,
    ClaimRecheck,
    recheck_claim,
    recheck_result,
)
from theorycheck.running.storage import FILE_NAME, load_results


@dataclass(frozen=True)
class Recheck:
    verdict: Verdict
    """`proved` if the certificate holds. A proof that fails leaves it `undecided`."""
    statement: str
    reason: str
    claims: Sequence[ClaimRecheck] = ()

    def to_json(self) -> Any:
        return plain(asdict(self))

    def __str__(self) -> str:
        # A proof's reason has its provisos, such as that a mean is taken to be finite.
        lines = f"{self.verdict}: {self.statement}\n  {self.reason}".replace("`", "").split("\n")
        # Text from a file must not reach a terminal as control codes.
        return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def recheck(file: StrPath) -> Recheck:
    """Replay a certificate through the prover's kernel, with no search.

    `file` may also be the folder of a run or its `results.json`, to recheck every proved claim.
    """
    if (path := Path(file)).is_dir():
        is_inner = path.resolve().name == FOLDER and not (path / FILE_NAME).exists()
        path = (path.resolve().parent if is_inner else path) / FILE_NAME
    keys = read_stored(path, FORMAT, WRITE_AGAIN).keys()
    if "claims" in keys:
        proved = [claim for claim in load_results(path).claims if claim.verdict == Verdict.PROVED]
        return _of_a_run([recheck_result(claim, path.parent) for claim in proved])
    if "claim" in keys:
        one = recheck_claim(path)
        return Recheck(one.verdict, one.statement, one.reason, [one])
    certificate = certificates.load(path)
    question = certificates.question_of(certificate.statement)
    found = certificates.replayed(question, certificate)
    return Recheck(found.verdict, certificates.sentence(question, certificate.answer), found.reason)


def _lines(lines: Iterable[str]) -> str:
    """A line break in an id would pass its rest off as another claim."""
    return "\n  ".join(" ".join(line.split()) for line in lines)


def _of_a_run(claims: Sequence[ClaimRecheck]) -> Recheck:
    if not claims:
        return Recheck(
            Verdict.UNDECIDED, "nothing", "the run proved no claim, so none was rechecked"
        )
    if failed := [claim for claim in claims if claim.verdict != Verdict.PROVED]:
        verdict, reason = Verdict.UNDECIDED, _lines(f"{c.id}: {c.reason}" for c in failed)
    else:
        verdict, reason = Verdict.PROVED, "every certificate holds"
    lines = [f"{len(claims) - len(failed)} of the run's {len(claims)} proofs hold"]
    lines += [f"{c.id}: {c.statement}" for c in claims if c.verdict == Verdict.PROVED]
    return Recheck(verdict, _lines(lines), reason, claims)
