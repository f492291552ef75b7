"""Processes that work for this one. They need no main guard, so scripts can use them too."""

import os
import signal
import threading
import time
from collections.abc import Mapping

from loky import BrokenProcessPool, ProcessPoolExecutor

__all__ = ["BrokenProcessPool", "ProcessPoolExecutor", "new_worker"]


def new_worker(environment: Mapping[str, str] | None = None) -> ProcessPoolExecutor:
    """One process. `shutdown(kill_workers=True)` ends it, whatever it is doing."""
    return ProcessPoolExecutor(1, initializer=_attach, initargs=(os.getpid(),), env=environment)


def _attach(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # Ctrl-C is for the parent, which ends this process; and libraries may print.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    threading.Thread(target=watch, daemon=True).start()
