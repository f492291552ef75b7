"""Whether a verdict of the quick suite ever depends on the seed. It exits 1 if one does.

    python benchmarks/seeds.py [COUNT]

After the first seed, only the claims that asked for random numbers are checked again.
"""

import sys
from unittest.mock import patch

from theorycheck.claims.context import Context
from theorycheck.papers import BUILT_IN
from theorycheck.running.checking import check_claim


def main(count=20):
    claims = [(claim, paper) for paper in BUILT_IN.values() for claim in paper.in_order()]
    surprises, real = 0, Context.seed_for
    for seed in range(count):
        context, drawing = Context(seed=seed), []
        for claim, paper in claims:
            with patch.object(Context, "seed_for", autospec=True, side_effect=real) as seed_for:
                result = check_claim(claim, paper, context).result
            drawing += [(claim, paper)] * seed_for.called
            if not result.as_expected:
                surprises += 1
                print(f"seed {seed}: {result.id} is {result.verdict}. {result.evidence.summary}")
        print(f"seed {seed}: {len(claims)} claims, {surprises} surprises so far", flush=True)
        claims = claims if seed else drawing
    return surprises > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
