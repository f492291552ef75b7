"""Effort is counted in work done, not in seconds, so that every run gives the same answer."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_MEMOS: list[Any] = []


class StuckError(Exception):
    """A method does not apply, or cannot go on. The message says why."""


class OutOfWorkError(Exception):
    """The innermost allowance is used up."""


class Meter:
    spent = 0.0
    limit = math.inf
    clock_struck = False
    """Whether the clock stopped a call of Z3, which does not count all of its work."""


def need(condition: object, otherwise: str) -> None:
    """A side condition. `python -O` would drop an assert."""
    if not condition:
        raise StuckError(otherwise)


def spend(units: float) -> None:
    """A unit is about a millisecond."""
    Meter.spent += units
    if Meter.spent > Meter.limit:
        raise OutOfWorkError


def memoised(function: _Function) -> _Function:
    """Remembers until `reset`, so that no answer depends on an earlier question."""
    _MEMOS.append(cache(function))
    return cast(_Function, _MEMOS[-1])


def reset() -> None:
    Meter.spent, Meter.limit, Meter.clock_struck = 0.0, math.inf, False
    for memo in _MEMOS:
        memo.cache_clear()


@contextmanager
def unmetered() -> Iterator[None]:
    """For checking and wording an answer, which must not be cut short."""
    outer = Meter.spent, Meter.limit
    Meter.limit = math.inf
    try:
        yield
    finally:
        Meter.spent, Meter.limit = outer


@contextmanager
def allowance(units: float) -> Iterator[None]:
    """Leave the block quietly once it has done this much work."""
    outer = Meter.limit
    Meter.limit = min(outer, Meter.spent + units)
    try:
        yield
    except OutOfWorkError:
        if Meter.spent > outer:
            raise
    finally:
        Meter.limit = outer
