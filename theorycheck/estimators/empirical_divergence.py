"""KL-inf from an arm's empirical law to the laws of a class whose mean beats the best average."""

from dataclasses import dataclass

import numpy as np

from theorycheck.divergence.fast import (
    WARM_SIZE,
    fast_kernel,
    klinf_bounded,
    klinf_kurtosis,
    klinf_moment,
    klinf_normal,
    klinf_uniform,
    klinf_variance,
)
from theorycheck.estimators.base import ARM, Estimator, SettingRanges, add_exactly
from theorycheck.formulas.floats import Floats
from theorycheck.formulas.native import (
    Native,
    Pointer,
    Record,
    array_at,
    call,
    floats_at,
    helper,
    native,
)
from theorycheck.laws.base import Law
from theorycheck.laws.classes import LawClass
from theorycheck.laws.finite import Finite, Sample
from theorycheck.probability.corridors import Windows

# The store holds the solver's warm start, then pairs of a value and its count.
_VALUES_MERGED = 64


@native(ARM, Pointer, int)
def _absorb(arm: Record, rewards: Pointer, count: int) -> float:
    store = floats_at(arm.store)
    if arm.pulls == 0:
        for place in range(WARM_SIZE):
            store[place] = 0.0
    for place in range(count):
        reward, slot, end = rewards[place], WARM_SIZE, WARM_SIZE + arm.used
        if arm.used == 2 * arm.pulls and arm.pulls > _VALUES_MERGED:
            slot = end  # no reward has come twice, so looking is not worth it
        while slot < end and store[slot] != reward:
            slot = slot + 2 if slot < WARM_SIZE + 2 * _VALUES_MERGED else end
        if slot == end:
            store[slot], store[slot + 1] = reward, 0.0
            arm.used += 2
        store[slot + 1] += 1
        arm.total, arm.total_error = add_exactly(arm.total, arm.total_error, reward)
        arm.pulls += 1
        if arm.total + arm.total_error < arm.floor * arm.pulls:
            arm.escaped = 1
            return place + 1
    return count


@native(ARM)
def _enclose(arm: Record) -> float:
    mean, target = (arm.total + arm.total_error) / arm.pulls, arm.best_mean
    solver = int(floats_at(arm.constants)[0])
    arm.first_low = arm.first_high = call(solver, (arm, target)) if mean < target else 0.0
    return 0.0


@helper
def _problem(arm: Record, target: float) -> tuple[Floats, Floats, float, Floats, Floats]:
    pairs, size = floats_at(arm.store + 8 * WARM_SIZE), arm.used // 2
    values, counts = np.empty(size), np.empty(size)
    for place in range(size):
        values[place], counts[place] = pairs[2 * place], pairs[2 * place + 1]
    return values, counts, target, array_at(arm.constants + 8, 2), array_at(arm.store, WARM_SIZE)


# One each, so that only the solver in use is compiled.
@native(ARM, float)
def _bounded(arm: Record, target: float) -> float:
    return klinf_bounded(*_problem(arm, target))


@native(ARM, float)
def _kurtosis(arm: Record, target: float) -> float:
    return klinf_kurtosis(*_problem(arm, target))


@native(ARM, float)
def _moment(arm: Record, target: float) -> float:
    return klinf_moment(*_problem(arm, target))


@native(ARM, float)
def _normal(arm: Record, target: float) -> float:
    return klinf_normal(*_problem(arm, target))


@native(ARM, float)
def _uniform(arm: Record, target: float) -> float:
    return klinf_uniform(*_problem(arm, target))


@native(ARM, float)
def _variance(arm: Record, target: float) -> float:
    return klinf_variance(*_problem(arm, target))


_SOLVERS: dict[object, Native] = {
    klinf_bounded: _bounded,
    klinf_kurtosis: _kurtosis,
    klinf_moment: _moment,
    klinf_normal: _normal,
    klinf_uniform: _uniform,
    klinf_variance: _variance,
}


@dataclass(frozen=True)
class EmpiricalDivergence(Estimator):
    """`divergence` is KL-inf of the arm's empirical law at the best sample mean"""

    law_class: LawClass

    statistics = ("divergence",)
    absorb = _absorb
    enclose = _enclose
    against_best = True
    nanoseconds = 200
    header_floats = WARM_SIZE
    floats_per_reward = 2

    @property
    def locations(self) -> tuple[str, ...] | None:
        return () if self.law_class.ignores_shifts else None

    def corridor(self, law: Law, windows: Windows) -> Floats:
        """Of the arm with the best mean."""
        return np.zeros((1, 2, len(windows.fewest)))

    def constants(self, horizon: int, ranges: SettingRanges) -> Floats:
        """The solver's address, then two floats for its parameters."""
        kernel, parameters = fast_kernel(self.law_class)
        return np.array([_SOLVERS[kernel].address, *parameters, 0.0, 0.0])

    def expected_floats(self, law: Law, horizon: int, constants: Floats) -> float:
        few = isinstance(law, Finite | Sample) and len(law.values) <= _VALUES_MERGED
        return 2 * (_VALUES_MERGED if few else horizon)

    def room_for(self, needed: int, horizon: int) -> int:
        return 2 * needed
