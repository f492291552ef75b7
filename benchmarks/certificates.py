"""Rechecking the suite's proved claims against proving them. The ratio should be under a third.

Each is timed in a process of its own, once its libraries and its prover have started.
"""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from theorycheck.claims.context import Context
from theorycheck.papers import BUILT_IN
from theorycheck.running.certificates import FOLDER, recheck_claim, save_certificate
from theorycheck.running.checking import check_claim


def prove(folder: Path) -> float:
    claims = [(c, p) for p in BUILT_IN.values() for c in p.claims if c.expected == "proved"]
    context = Context(verdict_only=True)
    plain = [(replace(claim, mutant={}), paper) for claim, paper in claims]
    check_claim(*plain[0], context)
    started = time.perf_counter()
    checked = [check_claim(claim, paper, context) for claim, paper in plain]
    seconds = time.perf_counter() - started
    for (claim, _), (result, proofs) in zip(plain, checked, strict=True):
        save_certificate(folder, result.id, claim, proofs)
    return seconds


def recheck(folder: Path) -> float:
    paths = sorted((folder / FOLDER).iterdir())
    recheck_claim(paths[0])
    started = time.perf_counter()
    failed = [found for found in map(recheck_claim, paths) if found.verdict != "proved"]
    if failed:
        sys.exit(f"These do not recheck: {failed}")
    return time.perf_counter() - started


if __name__ == "__main__" and sys.argv[1:]:
    print(recheck(Path(sys.argv[1])))
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        proving = prove(Path(name))
        rechecking = float(subprocess.check_output([sys.executable, __file__, name]))
    print(f"proving {proving:.1f} s, rechecking {rechecking:.1f} s: {rechecking / proving:.2f}")
    sys.exit(rechecking > proving / 3)
