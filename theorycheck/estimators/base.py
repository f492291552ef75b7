"""What an estimator is, and the record that it shares with the engines."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from theorycheck.formulas.floats import Floats
from theorycheck.formulas.logic import call
from theorycheck.formulas.native import Native, Record, helper, record_viewer, struct
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Call, Formula, Relation, substitute, variables
from theorycheck.laws.base import Law
from theorycheck.numerics.reals import Real, UnsettledError
from theorycheck.probability.chances import Chance
from theorycheck.probability.corridors import Windows
from theorycheck.probability.events import Event

ARM = struct(
    # Ranges, each a low and a high end. Compiled formulas read and write them by position.
    struct(floats="u_low u_high t_low t_high first_low first_high second_low second_high"),
    struct(floats="forced_low forced_high setting_low setting_high tuning_low tuning_high"),
    struct(floats="index_low index_high"),
    # The count of rewards; their sum, in two parts; and the best sample mean of any arm.
    struct(floats="pulls total total_error best_mean"),
    # The corridor: how far total/pulls may move each way, and the limits that this gives.
    struct(floats="fall rise floor ceiling", integers="escaped"),
    # The count at which the last enclosure lapses whatever the rewards are.
    struct(floats="lapses_at"),
    # Rewards up to this size are sure to count in full towards `total`.
    struct(floats="counted_up_to"),
    # Addresses: the arm's own floats, with `used` of `room` taken; `constants`; and the generator.
    struct(integers="store used room constants rng"),
    # The engines' own.
    struct(floats="index cap doubt spread idle_rate idle_reach leading_rate leading_reach"),
    struct(floats="size", integers="until buffer buffered law leap truncating_leap"),
)
arm_at = record_viewer(ARM)

ROUNDING = 2.0**-50
"""Relative differences this small are put down to rounding."""

Writer = Callable[..., Any]
"""Turns a text in X[i], n and an estimator's fields, with any further values, into a tree."""

SettingRanges = Callable[[float, float], Floats]
"""The range of each setting, a row for each, between two rounds."""


class Estimator:
    """Up to two statistics of an arm's rewards, which may depend on up to two `settings`.

    A subclass is a frozen dataclass, and the first paragraph of its docstring is its meaning in
    the reference. A tail claim needs `on_samples` or `tail`, and a policy `absorb` and `enclose`.

    `absorb(arm, rewards, count)` takes in rewards in order and returns how many. It sets
    `arm.escaped` and stops after the first that takes a statistic out of its last enclosure.

    `enclose(arm)` sets the `first` and `second` ranges of the record so that they hold the
    statistics for every setting in the `setting` and `tuning` ranges, until the arm escapes or
    the enclosure lapses. It may answer NaN, except on single points, where it must be exact.
    """

    name: ClassVar[str] = ""
    """By which a tail claim or `index` asks for it. Its arguments are the class's fields."""
    statistics: ClassVar[tuple[str, ...]] = ("mean",)
    """The names by which an index reads them."""
    variables: ClassVar[tuple[str, ...]] = ("u", "t", "n", "k")
    """What the settings of its running form may use."""
    equal_rewards: ClassVar[tuple[str, ...] | None] = None
    """Each statistic of u rewards that all equal x, in x, u and t; None if no formula is."""
    definition: ClassVar[str] = ""
    """For proofs, which trust it: `mean` after the rewards X[1] to X[n], in the class's fields."""
    needs: ClassVar[tuple[str, ...]] = ()
    """What the definition takes for granted."""
    tails: ClassVar[tuple[str, ...]] = ()
    """The ids of its tail bounds in the library."""
    record: ClassVar[np.dtype[Any]] = ARM
    absorb: ClassVar[Native]
    enclose: ClassVar[Native]
    absorb_copies: ClassVar[Native | None] = None
    """For leaps: takes (arm, reward, copies), and leaves `arm.pulls` to its caller."""

    within_rewards: ClassVar[bool] = True
    """Whether `mean` always lies between the least reward and the greatest."""
    cannot_leap: ClassVar[str | None] = "needs each reward, not just their sum"
    """Why rewards cannot be taken by the sum; None if a function of `engines.leaps` fits."""
    single_rounds: ClassVar[bool] = False
    """Whether the statistics are random, and so have no enclosure."""
    against_best: ClassVar[bool] = False
    """Whether it is IMED's: a divergence from `arm.best_mean`, which grows with it and is 0 for
    the arm that has it. That arm escapes when its mean falls below `arm.floor`.
    """
    nanoseconds: ClassVar[float] = 15
    """Roughly what stepping a round costs, by which `auto` chooses an engine."""
    header_floats: ClassVar[int] = 0
    floats_per_reward: ClassVar[int] = 0
    """The most by which a reward raises `arm.used`."""

    @property
    def settings(self) -> tuple[Formula, ...]:
        return tuple(value for value in vars(self).values() if isinstance(value, Formula))

    @property
    def locations(self) -> tuple[str, ...] | None:
        """The statistics that move with a shift of all rewards, if it leaves the others as they
        are; else None.
        """
        return None

    @property
    def on_equal_rewards(self) -> Mapping[str, Formula] | None:
        texts = self.equal_rewards
        return (
            None if texts is None else dict(zip(self.statistics, map(formula, texts), strict=False))
        )

    def event(self, index: Formula, sign: str, level: Formula, written: Writer) -> Call | None:
        """True whenever the index, a formula in its statistics, compares so with the level."""
        if not self.definition or variables(index) & {*self.statistics[1:]}:
            return None
        return call(sign, substitute(index, {"mean": written(self.definition)}), level)

    @property
    def infinite_when(self) -> list[Relation]:
        """Conditions on the settings that together make the estimate infinite; or none."""
        return []

    @classmethod
    def on_samples(cls, rows: Floats, /, *settings: Any, **named: Any) -> Floats:
        """The definition: the estimate from each row of rewards."""
        raise UnsettledError("the estimator has no definition on a sample")

    @classmethod
    def steepness(cls, /, *settings: Any, **named: Any) -> float:
        """It moves by at most this many times the most that a reward does. Simulated tails allow
        for rounding by this, so an estimator that jumps needs a `tail` of its own.
        """
        return 1

    @classmethod
    def tail(cls, event: Event, /, *settings: Any, **named: Any) -> Chance:
        """A subclass may know better than to simulate."""
        return cls.simulated_tail(event, *settings)

    @classmethod
    def simulated_tail(cls, event: Event, *settings: Real) -> Chance:
        def signed(rows: Floats) -> Floats:
            return event.side * cls.on_samples(rows, *settings)

        x, steepness = event.side * event.x, cls.steepness(*settings)
        return event.simulator().frequency(event.terms, event.n, signed, x, event.strict, steepness)

    def on_counts(
        self, values: Floats, counts: Floats, settings: list[Floats]
    ) -> Mapping[str, Floats] | None:
        """The statistics of samples given as rows of counts of `values`, for the exact engine.
        None if the counts do not decide them.
        """
        return None

    def corridor(self, law: Law, windows: Windows) -> Floats | None:
        """For the bracket engine: ranges, by statistic, end and window, that hold for all the
        counts and settings of all the windows, but for their chance. NaN where none is found,
        and None if it has no such bound at all.
        """
        return None

    def regime(self, setting: Floats) -> Floats | None:
        """What must stay the same over a range of the first setting for `enclose` to answer."""
        return None

    def constants(self, horizon: int, ranges: SettingRanges) -> Floats:
        """What compiled code finds at `arm.constants`."""
        return np.empty(0)

    def expected_floats(self, law: Law, horizon: int, constants: Floats) -> float:
        """About how far `arm.used` gets on an arm that is pulled in every round."""
        return self.floats_per_reward * horizon

    def room_for(self, needed: int, horizon: int) -> int:
        """How many floats to reserve for an arm. Memory is only taken up as it is written to."""
        return max(needed, self.floats_per_reward * horizon)


@helper
def add_exactly(total: float, error: float, amount: float) -> tuple[float, float]:
    """Knuth's two-sum: what rounding drops from the total goes to the error."""
    rounded = total + amount
    taken = rounded - total
    return rounded, error + ((total - (rounded - taken)) + (amount - taken))


@helper
def open_corridor(arm: Record) -> tuple[float, float]:
    """Set the limits of total/pulls around its value now, and return its range within them."""
    mean = (arm.total + arm.total_error) / arm.pulls
    arm.floor, arm.ceiling = mean - arm.fall, mean + arm.rise
    if arm.fall == 0:
        return mean, mean
    return arm.floor - ROUNDING * abs(arm.floor), arm.ceiling + ROUNDING * abs(arm.ceiling)
