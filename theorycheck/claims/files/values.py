"""A value from a file, as the type that a key declares."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from decimal import Decimal
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec

from theorycheck.claims.claim import Claim
from theorycheck.claims.faults import FaultError, under
from theorycheck.claims.keys import keys_of
from theorycheck.core.errors import InputError, shorten, suggest
from theorycheck.formulas.pasted.rewriting import refuse_lost_backslash

_WORDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list in square brackets",
    "object": "a table, as in {name = value}",
}
PARTS = Sequence[Claim]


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
    """Claims within a claim are left as they are, since their kinds are not yet known."""
    kind = Sequence[Any] if kind == PARTS else kind
    try:
        return msgspec.convert(_as_meant(kind, value), kind, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at ")
    wanted, _, found = problem.partition(", got ")
    cause = " ".join(["it cannot be", _in_words(found) or "this"])
    path = tuple(map(int, re.findall(r"\d+", place.partition("[...]")[0])))
    raise FaultError(path, cause, f"give {_in_words(wanted)}{''.join(wanted.split('`')[2:])}")


def keyword(value: Any) -> str:
    """One of a few fixed words, however it was typed."""
    return unicodedata.normalize("NFKC", str(value)).strip(" .").lower()


def _as_meant(kind: Any, value: Any) -> Any:
    """A number and its text may stand for each other, and one text for a list of one."""
    options = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    for option in options:
        origin, parts = get_origin(option), get_args(option)
        if origin is Literal and value is not None:
            if (word := keyword(value)) not in parts:
                raise InputError(f"it cannot be '{shorten(value)}'", suggest(word, parts))
            return word
        if origin is Sequence and isinstance(value, str) and parts[0] is str:
            return [_text(value)]
        if origin is Sequence and isinstance(value, list | tuple):
            return list(_each(parts[0], dict(enumerate(value))).values())
        if origin is Mapping and isinstance(value, Mapping):
            return _each(parts[1], {str(key): item for key, item in value.items()})
        if (
            isinstance(option, type)
            and is_dataclass(option)
            and isinstance(value, Mapping | option)
        ):
            table = value if isinstance(value, Mapping) else vars(value)
            require_keys(option, values := record_values(option, table, "this table"), "this table")
            return values
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return value
    if kind is str or (str in options and isinstance(value, str)):
        return _text(value)
    with suppress(ArithmeticError, ValueError):
        if {int, float} & {*options}:
            number = Decimal(str(value))
            return int(number) if abs(number) < 2**63 and number % 1 == 0 else float(number)
    return value


def _each(kind: Any, items: Mapping[Any, Any]) -> dict[Any, Any]:
    read = {}
    for key, item in items.items():
        with under(key):
            read[key] = _as_meant(kind, item)
    return read


def _text(value: str | float | Decimal) -> str:
    text = str(value) if isinstance(value, str) else str(value).lower().replace("infinity", "inf")
    if control := next((c for c in text if c < " " and c not in "\t\r\n"), None):
        refuse_lost_backslash(text)
        raise InputError(f"it holds the control character {control!a}", "remove it")
    return text


def _in_words(types: str) -> str:
    return " or ".join(_WORDS[name] for name in re.findall(r"\w+", types) if name in _WORDS)
