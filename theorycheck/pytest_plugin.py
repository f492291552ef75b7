"""Collects claim files, so that each claim is a test.

Every pytest run on the machine loads this, so it imports nothing until it meets a claim file.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from theorycheck.core.errors import InputError
from theorycheck.core.text import decoded

if TYPE_CHECKING:
    from theorycheck.claims.claim import Paper

_SIGNS_OF_CLAIMS = {
    ".toml": r"(?m)(^|\r)\s*\[\[\s*claim\s*\]\]",
    ".py": r"(from|import) theorycheck",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("theorycheck").addoption
    add("--theorycheck-effort", default="quick", choices=("quick", "full"), help="default: quick")
    add("--theorycheck-seed", default=0, type=int, metavar="N", help="default: 0")
    add("--theorycheck-no-cache", action="store_true", help="check every claim afresh")
    parser.addini(
        "theorycheck_files",
        "patterns of the names of claim files",
        type="args",
        default=["*.toml", "claims_*.py"],
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ClaimFile | None":
    sign = _SIGNS_OF_CLAIMS.get(file_path.suffix.lower())
    if not (sign and any(map(file_path.match, parent.config.getini("theorycheck_files")))):
        return None
    try:
        content = decoded(file_path.read_bytes())
    except OSError:
        return None
    return ClaimFile.from_parent(parent, path=file_path) if re.search(sign, content) else None


class ClaimFile(pytest.File):
    def collect(self) -> Iterator["ClaimItem"]:
        from theorycheck.claims.files.loading import load_paper

        try:
            paper = load_paper(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for claim in paper.in_order():
            yield ClaimItem.from_parent(self, name=claim.id, paper=paper)


class ClaimItem(pytest.Item):
    def __init__(self, *, paper: "Paper", **node: Any) -> None:
        super().__init__(**node)
        self._paper = paper

    def runtest(self) -> None:
        import glob

        from theorycheck.api.run import run

        option = self.config.option
        results = run(
            self._paper,
            only=glob.escape(self.name),
            effort=option.theorycheck_effort,
            seed=option.theorycheck_seed,
            cache=not option.theorycheck_no_cache,
        )
        if not (claim := results[self._paper.full_id(self.name)]).as_expected:
            lines = [f"{claim.verdict}, but expected to be {claim.expected}"]
            lines += [claim.evidence.summary, *claim.formal, claim.reading]
            pytest.fail("\n".join(lines).replace("`", "").strip(), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        # pytest needs a line to report a skip.
        return self.path, 0, f"claim {self.name}"
