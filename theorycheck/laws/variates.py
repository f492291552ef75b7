"""NumPy's samplers for compiled code, through the C functions that NumPy exports."""

import ctypes
import math
from importlib import import_module

import numpy as np

from theorycheck.formulas.native import (
    Record,
    call,
    call_for_integer,
    helper,
    record_viewer,
    struct,
)
from theorycheck.laws.summands import NORMAL_FROM

_SAMPLERS = "standard_uniform standard_normal standard_gamma beta wald binomial poisson"
_RNG = struct(integers=f"generator workspace {_SAMPLERS}")
rng_at = record_viewer(_RNG)

# NumPy's tests for acceptance lose digits as the counts grow, so larger counts are split first.
_LARGE, _MOST_TRIALS = 1e7, 2.0**32


class Rng:
    """A generator, as the record that the functions below take."""

    def __init__(self, generator: np.random.Generator) -> None:
        library = ctypes.CDLL(import_module("numpy.random._generator").__file__)
        functions = (getattr(library, f"random_{name}") for name in _SAMPLERS.split())
        self._generator = generator
        self._workspace = np.zeros(32)  # NumPy's binomial_t, which has 17 fields
        fields = (
            generator.bit_generator.ctypes.bit_generator.value,
            self._workspace.ctypes.data,
            *(ctypes.cast(function, ctypes.c_void_p).value for function in functions),
        )
        self._record = np.array([fields], dtype=_RNG)
        self.address = self._record.ctypes.data


@helper
def uniform(rng: Record) -> float:
    return call(rng.standard_uniform, (rng.generator,))


@helper
def normal(rng: Record) -> float:
    return call(rng.standard_normal, (rng.generator,))


@helper
def gamma(rng: Record, shape: float) -> float:
    if shape >= NORMAL_FROM:
        return shape + math.sqrt(shape) * normal(rng)
    return call(rng.standard_gamma, (rng.generator, shape))


@helper
def beta(rng: Record, a: float, b: float) -> float:
    return call(rng.beta, (rng.generator, a, b))


@helper
def inverse_gaussian(rng: Record, mean: float, shape: float) -> float:
    if mean < _LARGE * shape:
        return call(rng.wald, (rng.generator, mean, shape))
    # NumPy's method (Michael, Schucany and Haas 1976), with the smaller root free of cancellation.
    half = normal(rng) ** 2 / (2 * shape)
    root = 1 / (1 / mean + half + math.sqrt(half) * math.sqrt(half + 2 / mean))
    return root if uniform(rng) * (1 + root / mean) <= 1 else mean * (mean / root)


@helper
def binomial(rng: Record, trials: float, p: float) -> float:
    """Counts uniform points below p. One order statistic of them leaves a far smaller count."""
    successes, sign = 0.0, 1.0
    while 0 < p < 1 and (trials > _MOST_TRIALS or min(p, 1 - p) * trials > _LARGE):
        if p > 0.5 and trials > _MOST_TRIALS:  # count the failures: floats are dense near 0 only
            successes, sign, p = successes + sign * trials, -sign, 1 - p
        rank = max(1.0, np.floor(trials * p))
        point = beta(rng, rank, trials + 1 - rank)
        if point <= p:
            successes, trials, p = successes + sign * rank, trials - rank, (p - point) / (1 - point)
        else:
            trials, p = rank - 1, p / point
    if p >= 1:
        return successes + sign * trials
    arguments = (rng.generator, p, int(trials), rng.workspace)
    return successes + sign * call_for_integer(rng.binomial, arguments)


@helper
def poisson(rng: Record, rate: float) -> float:
    """Counts arrivals before the time `rate`. One arrival time leaves a far smaller count."""
    if rate >= NORMAL_FROM:
        return rate + math.sqrt(rate) * normal(rng)
    arrivals = 0.0
    while rate > _LARGE:
        rank = np.floor(rate)
        time = gamma(rng, rank)
        if time > rate:
            return arrivals + binomial(rng, rank - 1, rate / time)
        arrivals, rate = arrivals + rank, rate - time
    return arrivals + call_for_integer(rng.poisson, (rng.generator, rate))
