"""Proofs of the built-in papers' longer arguments, which spare a quick run the search.

They are only offered: the kernel replays one each time that its very question is asked.
"""

import lzma
from functools import cache
from pathlib import Path

import msgspec

from theorycheck import papers
from theorycheck.prover.certificates import Certificate, Statement

PROOFS_FILE = Path(papers.__file__).with_name("proofs.json.xz")


@cache
def shipped_proofs() -> dict[Statement, Certificate]:
    stored = msgspec.json.decode(lzma.decompress(PROOFS_FILE.read_bytes()), type=list[Certificate])
    return {certificate.statement: certificate for certificate in stored}
