"""Interrupts a call of Z3 that overruns. One thread serves all calls, since most are brief."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import z3

_PAUSE = 0.1
_deadlines: dict[z3.Context, float] = {}
_lock = threading.Lock()


@contextmanager
def interrupted(context: z3.Context, deadline: float) -> Iterator[None]:
    """The deadline is in processor time."""
    _start(os.getpid())
    with _lock:
        _deadlines[context] = deadline
    try:
        yield
    finally:
        with _lock:
            del _deadlines[context]


@cache
def _start(process: int) -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(_PAUSE)
        with _lock:
            _interrupt_the_late()


def _interrupt_the_late() -> None:
    """No reference outlives the lock: this thread must not be the one to free a context."""
    for context, deadline in _deadlines.items():
        if time.process_time() > deadline:
            context.interrupt()
