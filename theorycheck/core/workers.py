"""Processes that work for this one. They need no main guard, so scripts can use them too."""

import os
import signal
import threading
import time
from collections.abc import Mapping
from multiprocessing import resource_tracker

from loky import BrokenProcessPool, ProcessPoolExecutor

__all__ = ["BrokenProcessPool", "ProcessPoolExecutor", "new_worker"]

# loky would replace a worker that has grown, and one with a worker of its own then never ends.
_NEVER_RECYCLED = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}


def new_worker(environment: Mapping[str, str] | None = None) -> ProcessPoolExecutor:
    """One process. `shutdown(kill_workers=True)` ends it, whatever it is doing."""
    settings = {**_NEVER_RECYCLED, **(environment or {})}
    worker = ProcessPoolExecutor(1, initializer=_attach, initargs=(os.getpid(),), env=settings)
    # Ctrl-C is for the parent, which ends the process. That inherits the mask, so it is deaf even
    # while it starts. The tracker starts first, since it would lift the mask.
    resource_tracker.ensure_running()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        worker.submit(int)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return worker


def _attach(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # Libraries may print.
    os.dup2(2, 1)
    threading.Thread(target=watch, daemon=True).start()
