"""Refusing what will not fit, before it is started."""

from contextlib import suppress
from pathlib import Path

import psutil

from theorycheck.core.errors import InputError

_USABLE_SHARE = 0.8
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def usable_memory() -> float:
    """In bytes: most of what the machine has free, or of what its container allows."""
    limits = [psutil.virtual_memory().available]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return _USABLE_SHARE * float(min(limits))


def require_memory(size: float, purpose: str, fix: str = "lower the horizon") -> None:
    if size > (usable := usable_memory()):
        raise InputError(
            f"{purpose} would take {size / 1e9:,.1f} GB of memory, and {usable / 1e9:,.1f} GB "
            "can be used",
            fix,
        )
