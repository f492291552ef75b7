"""Generated formulas, set in varied spellings and read back: the same tree, or a refusal.

Run: python -m benchmarks.pasted_round_trips [COUNT [SEED]]
"""

import sys

from tests.formulas.spellings import round_trips


def main(count=20_000, seed=1):
    tally, misread = round_trips(count, seed)
    for text in misread:
        print(f"misread: {text}")
    kinds = ("read", "refused", "misread")
    print(", ".join(f"{tally[kind]:,} {kind} ({tally[kind] / count:.1%})" for kind in kinds))
    return bool(misread)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
