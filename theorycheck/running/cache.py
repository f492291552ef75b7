"""Results kept between runs, so that editing one claim reruns only what rests on it."""

import contextlib
import hashlib
import json
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from theorycheck.claims.claim import Claim, Paper
from theorycheck.claims.context import Context
from theorycheck.core.errors import InputError
from theorycheck.core.files import cache_folder, write_atomically
from theorycheck.core.strict_json import plain
from theorycheck.core.verdicts import Verdict
from theorycheck.running.results import ClaimResult
from theorycheck.running.storage import from_json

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
            if (content := _content(claim)) and all(beneath):
                self._keys[claim.id] = _digest([run, paper.place_of(claim), content, beneath])

    def result(self, claim: Claim, check: Callable[[], ClaimResult]) -> ClaimResult:
        if (key := self._keys.get(claim.id)) is None:
            return check()
        if stored := self._read(key):
            return stored
        started = time.monotonic()
        result = check()
        ran_long = time.monotonic() - started >= getattr(claim, "timeout", math.inf)
        # A crash or a timeout may not happen again, and either can end as undecided.
        if not (ran_long or result.verdict == Verdict.UNDECIDED or "out of time" in repr(result)):
            self._write(key, result)
        return result

    def _read(self, key: str) -> ClaimResult | None:
        try:
            entry = json.loads((self._folder / f"{key}.json").read_bytes())
            if entry["checksum"] != _digest([key, entry["result"]]):
                return None
            result: ClaimResult = from_json(ClaimResult, entry["result"])
        except Exception:  # however an entry is damaged, the claim is checked afresh
            return None
        return result

    def _write(self, key: str, result: ClaimResult) -> None:
        stored = plain(asdict(result))
        entry = {"format": _FORMAT, "checksum": _digest([key, stored]), "result": stored}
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


def _content(claim: Claim) -> str | None:
    """All that the claim says, or None if it brings code of its own, which no key covers."""
    kind = type(claim)
    if not kind.__module__.startswith(f"{_PACKAGE.name}."):
        return None
    try:
        return json.dumps([kind.__name__, asdict(claim)])
    except TypeError:
        return None


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
