"""The `init` command."""

import os
from importlib.resources import files
from pathlib import Path

from theorycheck.core.errors import InputError
from theorycheck.core.files import StrPath

_DEFAULT = "claims.toml"


def init(file: StrPath = _DEFAULT) -> Path:
    """Write a commented claim file to start from, and return its path. Nothing is overwritten."""
    path = Path(file, _DEFAULT) if os.path.isdir(file) else Path(file)
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path} does not end in .toml", f"give a name such as {_DEFAULT}")
    example = files("theorycheck.claims.files").joinpath("example.toml").read_bytes()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as written:
            written.write(example)
    except OSError as error:
        cause = "it exists already" if os.path.lexists(path) else error.strerror
        raise InputError(f"cannot write {path}: {cause}", "give another name") from None
    return path
