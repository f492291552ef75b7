"""The values that a claim lists for its variables, as numbers or as formulas."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from flint import fmpq

from theorycheck.core.errors import InputError, shorten
from theorycheck.formulas.reading import checked
from theorycheck.formulas.tree import Call, Formula, walk
from theorycheck.numerics.decimals import shown
from theorycheck.numerics.reals import Real, Values, is_defined, value_of, whole
from theorycheck.probability.law_spaces import Ranges
from theorycheck.probability.worst_laws import MOST_DIMENSIONS

Entry = int | float | str
"""A float stands for the decimal that it prints as."""
Reader = Callable[[str], Formula]

_MOST_SETTINGS = 2000
_LARGEST_SAMPLE = 10**15


def read_settings(lists: Mapping[str, Sequence[Entry]], read: Reader) -> list[Values]:
    """Every combination, once. An entry may use the variables listed before it."""
    if math.prod(map(len, lists.values())) > _MOST_SETTINGS:
        raise InputError(f"there are over {_MOST_SETTINGS:,} combinations of values", "list fewer")
    settings: list[Values] = [{}]
    for name, entries in lists.items():
        if isinstance(entries, str) or not entries:
            raise InputError(f"{shorten(name)} has no list of values", "give one, as in [1, 10]")
        extended = ({**old, name: _value(name, e, old, read)} for old in settings for e in entries)
        settings = list({repr(setting): setting for setting in extended}.values())
    return settings


def read_ranges(ranges: Mapping[str, Sequence[Entry]], read: Reader) -> Ranges:
    if len(ranges) > MOST_DIMENSIONS:
        raise InputError(f"there are {len(ranges)} ranges", f"give at most {MOST_DIMENSIONS}")
    read_ends = {}
    for name, entries in ranges.items():
        ends = read_rationals(f"the range of {name}", entries, read)
        if len(ends) != 2 or ends[0] > ends[1]:
            raise InputError(
                f"the range of {shorten(name)} cannot be {shorten(list(entries))}",
                fix="give two numbers, the smaller first",
            )
        low, high = (Fraction(int(end.p), int(end.q)) for end in ends)
        read_ends[name] = low, high
    return read_ends


def read_rationals(name: str, entries: Sequence[Entry], read: Reader) -> list[fmpq]:
    numbers = [_value(name, entry, {}, read) for entry in entries]
    if not numbers or not all(isinstance(x, fmpq) and abs(x) < 10**100 for x in numbers):
        raise InputError(
            f"{shorten(name)} cannot be {shorten(list(entries))}",
            fix="give decimals or fractions, below 1e100 in size",
        )
    return numbers


def listed(entries: Sequence[Entry], between: str = ", ") -> str:
    return between.join(f"`{entry}`" for entry in entries)


def _value(name: str, entry: Entry, earlier: Values, read: Reader) -> Real:
    tree = checked(read(str(entry)), earlier.keys())
    plain = not any(isinstance(part, Call) and part.name in ("sum", "diff") for part in walk(tree))
    if not (plain and is_defined(value := value_of(tree, earlier))):
        raise InputError(f"{shorten(name)} cannot be {shorten(entry)}", "give a finite number")
    if name == "n" and not 1 <= (whole(value) or 0) <= _LARGEST_SAMPLE:
        raise InputError(
            f"a sample size cannot be {shown(value)}",
            fix="give a whole number from 1 to 1e15; round a formula with ceil",
        )
    return value
