"""Writes the proofs that ship with the built-in papers, from the certificates of a full run.

Run: python -m benchmarks.paper_proofs reports/certificates
"""

import json
import lzma
import sys
from pathlib import Path

from theorycheck.running.shipped import PROOFS_FILE


def main(folder):
    """Relations between reals are quick to prove afresh, so only arguments are kept."""
    stored = (json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json")))
    proofs = [proof for claim in stored for proof in claim["proofs"]]
    kept = {json.dumps(x["statement"]): x for x in proofs if x["proof"]["rule"] == "argument"}
    PROOFS_FILE.write_bytes(lzma.compress(json.dumps([*kept.values()]).encode()))
    print(f"{len(kept)} proofs, in {PROOFS_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
