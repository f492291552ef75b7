"""Moment claims against exact enumeration: how many are decided, and how many wrongly.

Run: python -m benchmarks.moments_generated [COUNT [SEED]]
"""

import sys
from collections import Counter

from tests.claims.generated_moments import cases, outcome

_OUTCOMES = ("decided", "undecided", "refused", "wrong")


def main(count=2000, seed=1):
    tally, shapes = Counter(), Counter()
    for case in cases(count, seed):
        result = outcome(case)
        tally[result] += 1
        shapes[case.shape] += 1
        if result != "decided":
            print(f"{tally.total()} {result}, though {case.truth}: {case.keys}", flush=True)
    print(", ".join(f"{number} {shape}" for shape, number in shapes.most_common()))
    print(", ".join(f"{tally[kind]} {kind}" for kind in _OUTCOMES))
    return tally["wrong"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
