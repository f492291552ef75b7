"""Reading back a JSON file that theorycheck wrote, with its format and every field checked."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec

from theorycheck.core.errors import InputError, shorten
from theorycheck.core.text import decoded

_T = TypeVar("_T")


def read_stored(path: Path, newest: int, fix: str) -> dict[str, Any]:
    """`fix` says where a good file comes from."""
    try:
        stored = msgspec.json.decode(decoded(path.read_bytes()))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", fix) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut short or is not JSON ({error})", fix) from None
    version = stored.get("format") if isinstance(stored, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(f"{path} names no format", fix)
    if version > newest:
        cause = f"{path} has format {version}, and this version reads formats up to {newest}"
        raise InputError(cause, "upgrade theorycheck")
    return dict(stored)


def typed(stored: object, kind: type[_T], path: Path, fix: str, strict: bool = True) -> _T:
    try:
        return msgspec.convert(stored, kind, strict=strict)
    except (msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {shorten(error)}", fix) from None
