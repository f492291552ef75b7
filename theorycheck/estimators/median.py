"""The median: a median of means whose blocks are single rewards."""

from dataclasses import dataclass

from theorycheck.estimators.base import Estimator
from theorycheck.estimators.median_of_means import median_of_blocks
from theorycheck.probability.chances import Chance
from theorycheck.probability.events import Event


@dataclass(frozen=True)
class Median(Estimator):
    """`mean` is the median of the rewards"""

    name = "median"
    locations = ("mean",)

    @classmethod
    def tail(cls, event: Event) -> Chance:
        return median_of_blocks(event.upward(), event.n)
