"""Alters the certificates of the standard inequalities at random, and rechecks each.

Run: python -m benchmarks.certificates_altered [COUNT]
It exits 1 if one establishes a statement that is known to be false, or that a witness refutes.
"""

import random
import sys
from collections import Counter

from tests.prover.altering import STANDARD, altered, certified, is_refuted, verdict_of


def main(count=1000):
    sys.setrecursionlimit(5000)
    proved = [(case, stored) for case in STANDARD if (stored := certified(case))]
    others, chance, tally = [stored for _, stored in proved], random.Random(0), Counter()
    print(f"unaltered: {Counter(str(verdict_of(stored)) for stored in others)}")
    for _ in range(count):
        case, stored = chance.choice(proved)
        changed, is_false = altered(case, stored, others, chance)
        if verdict_of(changed) != "proved":
            tally["rejected"] += 1
        elif is_false or is_refuted(changed["statement"]):
            tally["wrong"] += 1
            print(f"wrong: {changed}", flush=True)
        else:
            tally["still true"] += 1
    print(", ".join(f"{tally[kind]} {kind}" for kind in ("rejected", "still true", "wrong")))
    return tally["wrong"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
