"""An arm's average beside the best average of any arm."""

from dataclasses import dataclass

from theorycheck.estimators.base import ARM, open_corridor
from theorycheck.estimators.sample_mean import SampleMean
from theorycheck.formulas.native import Record, native


@native(ARM)
def _enclose(arm: Record) -> float:
    arm.first_low, arm.first_high = open_corridor(arm)
    arm.second_low = arm.second_high = arm.best_mean
    return 0.0


@dataclass(frozen=True)
class MeanAndBest(SampleMean):
    statistics = ("mean", "best")
    enclose = _enclose
    cannot_leap = "compares each arm with the best mean in every round"
    single_rounds = True

    @property
    def locations(self) -> tuple[str, ...]:
        return self.statistics

    @property
    def on_equal_rewards(self) -> None:
        return None
