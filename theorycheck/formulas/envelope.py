"""Interval arithmetic whose ends are formulas, to bound a formula over all rounds up to n."""

from collections.abc import Callable, Mapping

from theorycheck.formulas.functions import FUNCTIONS, Shape
from theorycheck.formulas.reading import relations
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Negation,
    Relation,
    Variable,
    number,
    variables,
)

Range = tuple[Formula, Formula]
Oracle = Callable[[Relation], bool]
"""True only if the relation, between ends of ranges, is proved."""

_ZERO, _ONE = number(0), number(1)


class UnboundedError(Exception):
    """No rule applies, or a sign that one needs is not proved."""


def envelope(node: Formula, ranges: Mapping[str, Range], proved: Oracle) -> Range:
    """Formulas between which `node` is defined and lies, while each variable is in its range.

    Where the formula only rises or only falls, they are its values at the ends.
    """
    if not variables(node) & ranges.keys():
        return node, node

    def of(child: Formula) -> Range:
        return envelope(child, ranges, proved)

    match node:
        case Variable(name):
            return ranges[name]
        case Negation(operand):
            low, high = of(operand)
            return Negation(high), Negation(low)
        case Binary(operator, left, right):
            return _binary(operator, of(left), of(right), proved)
        case Call(name, arguments) if name in FUNCTIONS and FUNCTIONS[name].shape is Shape.RISING:
            lows, highs = zip(*map(of, arguments), strict=True)
            function = FUNCTIONS[name]
            inside = dict(zip(function.parameters, zip(lows, highs, strict=True), strict=False))
            for link in (link for text in function.defined_if for link in relations(text)):
                _require(_holds_throughout(link, inside, proved))
            return Call(name, lows), Call(name, highs)
    raise UnboundedError


def _holds_throughout(link: Relation, ranges: Mapping[str, Range], proved: Oracle) -> bool:
    left, right = (envelope(side, ranges, proved) for side in (link.left, link.right))
    if link.operator.startswith(">"):
        return proved(Relation(left[0], link.operator, right[1]))
    return link.operator.startswith("<") and proved(Relation(left[1], link.operator, right[0]))


def _binary(operator: str, left: Range, right: Range, proved: Oracle) -> Range:
    def ends(low: tuple[int, int], high: tuple[int, int]) -> Range:
        first, second = (Binary(operator, left[i], right[j]) for i, j in (low, high))
        return first, second

    def is_at_least(least: Formula, side: Range) -> bool:
        return proved(Relation(side[0], ">=", least))

    def is_at_most(most: Formula, side: Range) -> bool:
        return proved(Relation(side[1], "<=", most))

    if operator in "+-":
        return ends((0, 0), (1, 1)) if operator == "+" else ends((0, 1), (1, 0))
    if operator == "^":
        _require(proved(Relation(left[0], ">", _ZERO)))
        # With a positive base, the exponent's sign and the base's side of 1 fix both slopes.
        base = _slope(is_at_least(_ZERO, right), lambda: is_at_most(_ZERO, right))
        fixed = right[0] == right[1]
        power = _slope(fixed or is_at_least(_ONE, left), lambda: is_at_most(_ONE, left))
        return ends((1 - base, 1 - power), (base, power))
    if operator == "/":
        _require(proved(Relation(right[0], ">", _ZERO)))
        if right[0] == right[1] or is_at_least(_ZERO, left):
            return ends((0, 1), (1, 0))
        _require(is_at_most(_ZERO, left))
        return ends((0, 0), (1, 1))
    first = _slope(
        left[0] == left[1] or is_at_least(_ZERO, right), lambda: is_at_most(_ZERO, right)
    )
    second = _slope(
        right[0] == right[1] or is_at_least(_ZERO, left), lambda: is_at_most(_ZERO, left)
    )
    return ends((1 - first, 1 - second), (first, second))


def _slope(rises: bool, falls: Callable[[], bool]) -> int:
    """Which end of an operand's range gives the larger result."""
    _require(rises or falls())
    return int(rises)


def _require(shown: bool) -> None:
    if not shown:
        raise UnboundedError
