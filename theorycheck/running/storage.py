"""Writing `results.json`, and reading it back with every field checked."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from theorycheck.core.errors import InputError, shorten
from theorycheck.core.files import write_atomically
from theorycheck.core.strict_json import dumps
from theorycheck.running.results import FORMAT, Results

FILE_NAME = "results.json"
_WRITE_AGAIN = "give a results.json that `theorycheck run --out DIR` wrote"


class _MisfitError(Exception):
    """A stored value is not of its field's type. The argument is where it stands."""


def save_results(results: Results, folder: Path) -> Path:
    write_atomically(folder / FILE_NAME, dumps(results.to_json()) + "\n")
    return folder / FILE_NAME


def load_results(path: Path) -> Results:
    try:
        stored = json.loads((path / FILE_NAME if path.is_dir() else path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", _WRITE_AGAIN) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut short or is not JSON ({error})", _WRITE_AGAIN) from None
    version = stored.get("format") if isinstance(stored, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(f"{path} names no results format", _WRITE_AGAIN)
    if version > FORMAT:
        raise InputError(
            f"{path} has format {version}, and this version reads formats up to {FORMAT}",
            fix="upgrade theorycheck",
        )
    try:
        results: Results = from_json(Results, stored)
    except _MisfitError as misfit:
        raise InputError(f"{path}: {shorten(misfit)} is missing or damaged", _WRITE_AGAIN) from None
    if missing := {i for paper in results.papers for i in paper.claims} ^ {
        claim.id for claim in results.claims
    }:
        raise InputError(f"{path}: the claim {shorten(min(missing))} is incomplete", _WRITE_AGAIN)
    return results


def from_json(kind: Any, value: Any, where: str = "") -> Any:
    """Rebuild a value of the given type from `strict_json.plain` of it."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _first_fit(parts, value, where)
    if origin is Sequence and isinstance(value, list):
        return tuple(from_json(parts[0], item, f"{where}[{i}]") for i, item in enumerate(value))
    if origin is Mapping and isinstance(value, dict):
        return {key: from_json(parts[1], item, f"{where}.{key}") for key, item in value.items()}
    if is_dataclass(kind) and isinstance(value, dict):
        return _record(kind, value, where)
    if kind is float and (type(value) in (int, float) or value in ("inf", "-inf")):
        return float(value) if isinstance(value, str) else value
    if (origin is Literal and value in parts) or type(value) is kind:
        return value
    if isinstance(kind, type) and issubclass(kind, Enum) and value in list(kind):
        return kind(value)
    raise _MisfitError(where)


def _first_fit(kinds: Sequence[Any], value: Any, where: str) -> Any:
    for kind in kinds:
        try:
            return from_json(kind, value, where)
        except _MisfitError:
            continue
    raise _MisfitError(where)


def _record(kind: Any, value: dict[str, Any], where: str) -> Any:
    read = {}
    for field in fields(kind):
        place = f"{where}.{field.name}".lstrip(".")
        if field.name in value:
            read[field.name] = from_json(_field_types(kind)[field.name], value[field.name], place)
        elif field.default is MISSING and field.default_factory is MISSING:
            raise _MisfitError(place)
    return kind(**read)


_field_types = cache(get_type_hints)
