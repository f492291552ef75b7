"""How often the race of `bounds` recommends the best policy, and one that is twice as bad.

The reference is plain runs from another seed, 5,000 for each policy. It stops sooner for one whose
lower limit is past twice the best mean, or that has had its SECONDS of CPU. With 0 there is none.

Run: python benchmarks/race.py [SECONDS] [INSTANCE ...]
"""

import math
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

import theorycheck
from theorycheck.advice import race as racing
from theorycheck.advice.costs import quickest_plan
from theorycheck.advice.entrants import customary
from theorycheck.advice.findings import CERTIFIED
from theorycheck.core.progress import silent
from theorycheck.data.reading import read_rewards
from theorycheck.laws.classes import read_class
from theorycheck.numerics.confidence import lower_limit
from theorycheck.policies.base import Policy
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit

SEEDS, RUNS = 20, 5000
VISITS = Path(__file__).parents[1] / "examples" / "doctor_visits.csv"
INSTANCES = {
    "visits": (lambda: read_rewards(VISITS).laws(), 10**6),
    "pareto": (lambda: ["pareto(2.5, 1)", "pareto(2.5, 0.7)"], 30_000),
    "student": (lambda: ["student_t(3) + 1", "student_t(3)"], 30_000),
}


def reference(bandit: Bandit, texts: list[str], horizon: int, seconds: float) -> dict[str, float]:
    means: dict[str, float] = {}
    for text in texts:
        own = quickest_plan(bandit, read_policy(text), horizon, RUNS, 10**6)
        regret, started = np.empty(0), time.process_time()
        while len(regret) < RUNS and time.process_time() - started < seconds:
            runs = range(len(regret), min(RUNS, len(regret) * 5 // 4 + 4))
            regret = np.append(regret, own.play(only=runs).regret[:, -1])
            if lower_limit(regret, 0.01) > 2 * min(means.values(), default=math.inf):
                break
        means[text], error = regret.mean(), regret.std() / math.sqrt(len(regret))
        print(f"  {text}: {regret.mean():,.1f} ± {error:,.1f}, {len(regret)} runs", flush=True)
    return means


def entrants(bandit: Bandit, horizon: int) -> tuple[list[Policy], list[str]]:
    """Those of `bounds`; and the texts of those whose guarantees are vacuous."""
    found = theorycheck.bounds(bandit.arms, horizon=horizon, runs=0)
    fitting = [read_class(fit.law_class) for fit in found.assumptions if fit.fits == "yes"]
    tuned = [b for b in found.bounds if b.policy and b.value is not None and b.id != CERTIFIED]
    texts = dict.fromkeys([*customary(bandit, fitting), *(bound.policy for bound in tuned)])
    return [*map(read_policy, texts)], [bound.policy for bound in tuned if bound.vacuous]


def main(seconds: float, names: list[str]) -> None:
    probed = racing.probed
    by_text = cache(lambda bandit, text, horizon: probed(bandit, read_policy(text), horizon))
    racing.probed = lambda bandit, policy, horizon: by_text(bandit, policy.text, horizon)
    for name in names or INSTANCES:
        arms, horizon = INSTANCES[name]
        bandit, chosen, totals = Bandit(arms()), Counter[str](), Counter[str]()
        policies, outsiders = entrants(bandit, horizon)
        started = time.process_time()
        for seed in range(SEEDS):
            rules = racing.Rules(horizon, None, seed, outsiders=outsiders)
            played, _ = racing.race(bandit, policies, rules, silent)
            chosen.update(one.policy for one in played if one.recommended)
            totals.update({one.policy: one.regret[-1] for one in played})
        each = (time.process_time() - started) / SEEDS
        print(f"{name}: {each:.1f} s of CPU a race; recommended {dict(chosen)}", flush=True)
        if not seconds:
            continue
        means = reference(bandit, sorted(totals, key=totals.__getitem__), horizon, seconds)
        best = min(means, key=means.__getitem__)
        bad = sum(chosen[text] for text, mean in means.items() if mean >= 2 * means[best])
        print(f"  the best, {best}: {chosen[best]} of {SEEDS}; twice as bad: {bad}", flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else math.inf, sys.argv[2:])
