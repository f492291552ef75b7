"""A value from a file, as the type that a field of a claim declares."""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import MISSING, asdict, fields, is_dataclass
from decimal import Decimal, InvalidOperation
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from theorycheck.claims.faults import FaultError, under
from theorycheck.core.counts import whole_number
from theorycheck.core.errors import InputError, shorten, suggest
from theorycheck.formulas.pasted.rewriting import refuse_lost_backslash

_NUMBERS = (int, float, Decimal)
_RENAMED = {"start": "from"}


class Key(NamedTuple):
    field: str
    type: Any
    required: bool


def key_of(field: str) -> str:
    """A key may be one of Python's keywords, and a field may not."""
    return _RENAMED.get(field, field)


@cache
def keys_of(kind: type) -> dict[str, Key]:
    types = get_type_hints(kind)
    return {
        key_of(f.name): Key(f.name, types[f.name], f.default is f.default_factory is MISSING)
        for f in fields(kind)
    }


def record_values(kind: type, table: Mapping[str, Any], owner: str) -> dict[str, Any]:
    """The table by the names of a dataclass's fields, each value of its field's type."""
    keys, values = keys_of(kind), {}
    for name, value in table.items():
        with under(name):
            if name not in keys:
                raise InputError(f"{owner} has no such key", suggest(name, keys))
            values[keys[name].field] = typed(keys[name].type, value)
    return values


def require_keys(kind: type, values: Mapping[str, Any], owner: str) -> None:
    for name, key in keys_of(kind).items():
        if key.required and values.get(key.field, "") == "":
            raise FaultError((name,), f"{owner} needs it", f"add {name} = ...")


def typed(kind: Any, value: Any) -> Any:
    """A number and its text may stand for each other, and one text for a list of one."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Any or (kind in (bool, int) and type(value) is kind):
        return value
    if origin in (Union, UnionType):
        return _first_fit(parts, value)
    if origin is Literal:
        if (word := keyword(value)) not in parts:
            raise InputError(f"it cannot be {_shown(value)}", suggest(word, parts))
        return word
    if origin is Sequence and isinstance(value, str) and parts[0] is str:
        value = [value]
    if origin is Sequence and isinstance(value, list | tuple):
        return list(_each(parts[0], dict(enumerate(value))).values())
    if origin is Mapping and isinstance(value, Mapping):
        return _each(parts[1], {str(key): item for key, item in value.items()})
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, (Mapping, kind)):
        return _record(kind, value)
    return _scalar(kind, value)


def keyword(value: Any) -> str:
    """One of a few fixed words, however it was typed."""
    return unicodedata.normalize("NFKC", str(value)).strip(" .").lower()


def _record(kind: type, value: Any) -> Any:
    table = value if isinstance(value, Mapping) else asdict(value)
    require_keys(kind, values := record_values(kind, table, "this table"), "this table")
    return kind(**values)


def _scalar(kind: Any, value: Any) -> Any:
    if isinstance(value, (str, *_NUMBERS)) and not isinstance(value, bool):
        if kind is str:
            return _text(value)
        if kind is int:
            return whole_number("it", value, least=0)
        with suppress(InvalidOperation):
            if kind is float and not (number := Decimal(value)).is_nan():
                return float(number)
    raise InputError(f"it cannot be {_shown(value)}", f"give {_described(kind)}")


def _each(kind: Any, items: Mapping[Any, Any]) -> dict[Any, Any]:
    read = {}
    for key, item in items.items():
        with under(key):
            read[key] = typed(kind, item)
    return read


def _first_fit(kinds: Sequence[Any], value: Any) -> Any:
    if value is None and NoneType in kinds:
        return None
    # A number stays a number where it may.
    kinds = sorted(kinds, key=lambda kind: (kind is str) != isinstance(value, str))
    refusals = []
    for kind in (kind for kind in kinds if kind is not NoneType):
        try:
            return typed(kind, value)
        except InputError as refusal:
            refusals.append(refusal)
    raise max(refusals, key=lambda refusal: isinstance(refusal, FaultError))


def _text(value: str | float | Decimal) -> str:
    text = str(value) if isinstance(value, str) else str(value).lower().replace("infinity", "inf")
    if control := next((c for c in text if c < " " and c not in "\t\r\n"), None):
        refuse_lost_backslash(text)
        raise InputError(f"it holds the control character {control!a}", "remove it")
    return text


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple | Mapping):
        return "a table" if isinstance(value, Mapping) else "a list"
    return shorten(f"'{value}'" if isinstance(value, str) else str(value).lower())


def _described(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Sequence:
        return f"a list in square brackets, each item {_described(parts[0])}"
    if origin in (Union, UnionType):
        return " or ".join(dict.fromkeys(map(_described, parts)))
    if origin is Mapping or is_dataclass(kind):
        return "a table, as in {name = value}"
    return {str: "text in quotes", bool: "true or false"}.get(kind, "a number")
