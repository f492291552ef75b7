"""An arm's average beside the best average of any arm."""

from dataclasses import dataclass

import numpy as np

from theorycheck.estimators.base import ARM, open_corridor
from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.formulas.floats import Floats
from theorycheck.formulas.native import Record, native
from theorycheck.laws.base import Law, to_float
from theorycheck.probability.corridors import Windows


@native(ARM)
def _enclose(arm: Record) -> float:
    arm.first_low, arm.first_high = open_corridor(arm)
    arm.second_low = arm.second_high = arm.best_mean
    return 0.0


@dataclass(frozen=True)
class MeanAndBest(SampleMean):
    """`mean` is the sample mean, and `best` the largest of any arm"""

    statistics = locations = ("mean", "best")
    equal_rewards = None
    enclose = _enclose
    cannot_leap = "compares each arm with the best mean in every round"
    against_best = True
    nanoseconds = 60

    def corridor(self, law: Law, windows: Windows) -> Floats:
        """Of the arm with the best mean: any equal pair stands for a divergence of 0."""
        return np.full((2, 2, len(windows.fewest)), to_float(law.mean))
