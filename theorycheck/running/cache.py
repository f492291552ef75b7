"""Results kept between runs, so that editing one claim reruns only what rests on it."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Mapping
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import msgspec

from theorycheck.claims.claim import Claim, Paper
from theorycheck.claims.context import Context
from theorycheck.core.errors import InputError
from theorycheck.core.files import cache_folder, write_atomically
from theorycheck.core.strict_json import plain
from theorycheck.core.verdicts import Verdict
from theorycheck.prover.worker import OUT_OF_TIME
from theorycheck.running.certificates import as_table
from theorycheck.running.checking import Checked

_PACKAGE = Path(__file__).parents[1]
_FORMAT = 1


class ResultCache:
    """For one paper in one run. `versions` are those of Python and the libraries."""

    def __init__(self, paper: Paper, context: Context, versions: Mapping[str, str]) -> None:
        self._folder = cache_folder() / "results"
        self._keys: dict[str, str] = {}
        run = [source_hash(), versions, context.effort, context.seed, paper.id]
        claims = {claim.id: claim for claim in paper.claims}
        order = TopologicalSorter({claim.id: claim.depends_on for claim in paper.claims})
        for claim in (claims[claim_id] for claim_id in order.static_order()):
            beneath = [self._keys.get(other) for other in claim.depends_on]
            # No key covers code that a claim brings with it.
            if (content := as_table(claim, whole=True)) and all(beneath):
                self._keys[claim.id] = _digest([run, paper.place_of(claim), content, beneath])

    def result(self, claim: Claim, check: Callable[[], Checked]) -> Checked:
        if (key := self._keys.get(claim.id)) is None:
            return check()
        if stored := self._read(key):
            return stored
        checked = check()
        # A crash or the clock may not strike again, and an `undecided` need not name either.
        if checked.result.verdict != Verdict.UNDECIDED and OUT_OF_TIME not in repr(checked.result):
            self._write(key, checked)
        return checked

    def _read(self, key: str) -> Checked | None:
        try:
            entry = json.loads((self._folder / f"{key}.json").read_bytes())
            stored = [entry["result"], entry["proofs"]]
            if entry["checksum"] == _digest([key, stored]):
                return msgspec.convert(stored, Checked, strict=False)
        except Exception:  # however an entry is damaged, the claim is checked afresh
            pass
        return None

    def _write(self, key: str, checked: Checked) -> None:
        result, proofs = stored = plain(checked)
        checksum = _digest([key, stored])
        entry = {"format": _FORMAT, "checksum": checksum, "result": result, "proofs": proofs}
        with contextlib.suppress(OSError, InputError):  # a full disk must not cost the run
            self._folder.mkdir(exist_ok=True)
            write_atomically(self._folder / f"{key}.json", json.dumps(entry))


@cache
def source_hash(package: Path = _PACKAGE) -> str:
    """Stands for the code itself: the version number does not move with every change."""
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        digest.update(path.relative_to(package).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
