import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorycheck.formulas.floats import to_floats
from theorycheck.formulas.native import struct
from theorycheck.formulas.tree import Formula
from theorycheck.policies.arguments import positive
from theorycheck.policies.base import Policy, StatefulPolicy
from theorycheck.policies.rules import TALLY, best_mean, count


def thompson_normal(sigma: Formula | None = None) -> StatefulPolicy:
    """Thompson sampling for normal rewards, under a flat prior. With a known `sigma`, each arm is
    pulled once, and then draws from normal(mean, sigma/√u). Without it the prior is flat in the
    deviation too: each arm is pulled three times, and then draws from
    mean + √(var/(u − 2))·student_t(u − 2).
    """
    known = 0.0 if sigma is None else float(to_floats(positive("sigma", sigma), {}))
    return StatefulPolicy(ThompsonNormal(known))


@dataclass
class ThompsonNormal(Policy):
    sigma: float
    """0 if unknown."""

    def start(self, k: int, n: int) -> Any:
        return np.zeros(k, struct(TALLY, floats="squares scale")), np.zeros(
            k, struct(floats="mean")
        )

    def choose(self, state: Any, t: int, rng: np.random.Generator) -> int:
        arms, draws = state
        if t <= len(arms) * (1 if self.sigma else 3):
            return (t - 1) % len(arms)
        for place in range(len(arms)):
            arm = arms[place]
            error = rng.standard_normal() if self.sigma else rng.standard_t(arm.pulls - 2)
            draws[place].mean = arm.mean + arm.scale * error
        return best_mean(draws, rng)

    def update(self, state: Any, arm: int, reward: float) -> None:
        tally = state[0][arm]
        tally.squares += (reward - tally.mean) ** 2 * tally.pulls / (tally.pulls + 1)
        count(tally, reward)
        if self.sigma:
            tally.scale = self.sigma / math.sqrt(tally.pulls)
        elif tally.pulls > 2:
            tally.scale = math.sqrt(tally.squares / ((tally.pulls - 2) * tally.pulls))
