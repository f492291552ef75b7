"""Writing files so that a failure is found early and loses nothing."""

import os
import secrets
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from theorycheck.core.errors import InputError

StrPath = str | os.PathLike[str]


def writable_folder(path: StrPath) -> Path:
    """Create the folder and try a write. Call it before the work whose result goes there."""
    folder = Path(path)
    try:
        _try_writing(folder)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(
            f"cannot write to the folder {folder}: {cause}",
            fix="choose a folder that you can write to",
        ) from None
    return folder


def writable_file(path: StrPath) -> Path:
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder", "give the name of a file")
    return writable_folder(Path(path).parent) / Path(path).name


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that it is never seen half written."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}",
            fix="make room for it, or choose another folder",
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def cache_folder() -> Path:
    """Where compiled code is kept: THEORYCHECK_CACHE, the user's cache, or a temporary folder."""
    try:
        usual = user_cache_path("theorycheck", appauthor=False, opinion=False)
        folder = Path(os.environ.get("THEORYCHECK_CACHE") or usual)
        _try_writing(folder)
    except (OSError, RuntimeError):
        return Path(_temporary_cache().name)
    return folder


@cache
def _temporary_cache() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="theorycheck-")


def _try_writing(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder):
        pass
