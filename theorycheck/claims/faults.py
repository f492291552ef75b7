"""A mistake in a claim file, and the key that it stands at."""

from collections.abc import Iterator
from contextlib import contextmanager

from theorycheck.core.errors import InputError, shorten

KeyPath = tuple[str | int, ...]
"""The way to a value, as in TOML: ("claim", 2, "given", 0)."""


class FaultError(InputError):
    def __init__(self, path: KeyPath, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.path = path

    def located(self, source: str, line: int | None) -> InputError:
        keys = [part for part in self.path if isinstance(part, str)]
        key = ".".join(keys[1:] if keys[:1] == ["claim"] and keys[1:] else keys)
        place = [source, *[f"line {line}"] * bool(line), *[f"key {shorten(key)}"] * bool(key)]
        return InputError(f"{', '.join(place)}: {self.cause}", self.fix)


@contextmanager
def under(*keys: str | int) -> Iterator[None]:
    """Lay any bad input found in the block at these keys."""
    try:
        yield
    except InputError as error:
        deeper = error.path if isinstance(error, FaultError) else ()
        raise FaultError((*keys, *deeper), error.cause, error.fix) from None
