"""An index as an estimate plus a bonus, enclosed over blocks of counts and of rounds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import product

from flint import arb

from theorycheck.formulas.balls import apply, to_ball
from theorycheck.formulas.functions import FUNCTIONS, OPERATORS, Shape, operation
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Negation,
    Variable,
    children,
    number,
    variables,
)
from theorycheck.policies.base import IndexPolicy
from theorycheck.theorems.arms import NoProofError

Ends = tuple[arb, arb]
"""Two exact numbers, which are not finite where a value may be undefined."""
Block = tuple[int, int]
"""The first and the last."""

_UNKNOWN = arb.nan(), arb.nan()
_MEAN = Variable("mean")


@dataclass(frozen=True)
class Cell:
    """What holds for every count from `first` to `last`, in every round of a block."""

    first: int
    last: int
    bonus: Ends
    setting: Ends
    """The estimator's first."""
    is_infinite: bool | None
    """None if the index may or may not be."""


class Index:
    def __init__(self, policy: IndexPolicy, k: int, horizon: int) -> None:
        self.policy = policy
        self._fixed = {"k": (arb(k), arb(k)), "n": (arb(horizon), arb(horizon))}
        terms = list(_terms(policy.index))
        rest = [term for term in terms if term != _MEAN]
        self.bonus = reduce(lambda a, b: Binary("+", a, b), rest or [number(0)])
        if len(rest) != len(terms) - 1 or not variables(self.bonus) <= {"u", "t", "n", "k"}:
            raise NoProofError(
                f"the index `{text_of(policy.index)}` is not `mean` plus a bonus that the rewards "
                "leave alone, so a tail of the estimate does not bound it"
            )
        read = [self.bonus, *policy.estimator.settings, policy.infinite_while]
        self._reads_rounds = any("t" in variables(node) for node in read if node is not None)
        self._cells: dict[tuple[Block, Block | None], Cell] = {}

    def cell(self, counts: Block, rounds: Block) -> Cell:
        key = counts, rounds if self._reads_rounds else None
        if key not in self._cells:
            self._cells[key] = self._cell(counts, rounds)
        return self._cells[key]

    def _cell(self, counts: Block, rounds: Block) -> Cell:
        blocks = {"u": counts, "t": rounds}
        known = self._fixed | {name: (arb(a), arb(b)) for name, (a, b) in blocks.items()}
        setting = next((ends_of(x, known) for x in self.policy.estimator.settings), _UNKNOWN)
        cell = Cell(*counts, ends_of(self.bonus, known), setting, self._is_infinite(known))
        if cell.is_infinite is False and not all(end.is_finite() for end in cell.bonus):
            raise NoProofError(
                f"the bonus `{text_of(self.bonus)}` is not shown to be defined after "
                f"{counts[0]:,} pulls, in rounds {rounds[0]:,} to {rounds[1]:,}"
            )
        return cell

    def _is_infinite(self, known: Mapping[str, Ends]) -> bool | None:
        if (forced := self.policy.infinite_while) is None:
            return False
        sides = (forced.left, forced.right)[:: 1 if forced.operator[0] == "<" else -1]
        small, large = (ends_of(side, known) for side in sides)
        if forced.operator in ("<", ">"):
            return True if small[1] < large[0] else False if small[0] >= large[1] else None
        return True if small[1] <= large[0] else False if small[0] > large[1] else None


def blocks_of(first: int, last: int, ratio: float, knee: float = float("inf")) -> list[Block]:
    """They cover the range. Each ends `ratio` times further out, or twice as far past the knee."""
    found = []
    while first <= last:
        following = 2 * first if first > knee else max(first + 1, int(first * ratio))
        found.append((first, min(following - 1, last)))
        first = following
    return found


def ends_of(node: Formula, known: Mapping[str, Ends]) -> Ends:
    """By the ends of each operand, since one wide ball would lose the sign that a root needs."""
    if isinstance(node, Variable):
        return known[node.name]
    if isinstance(node, Call) and node.name not in FUNCTIONS:
        return _UNKNOWN
    if not variables(node):
        value = to_ball(node, {})
        return value.lower(), value.upper()
    parts = [ends_of(child, known) for child in children(node)]
    if isinstance(node, Negation):
        return -parts[0][1], -parts[0][0]
    function = operation(node)
    if function.name in OPERATORS and _is_monotone(function.name, *parts):
        values = [apply(function, corner) for corner in product(*parts)]
    elif function.shape is Shape.RISING:
        values = [apply(function, corner) for corner in zip(*parts, strict=True)]
    else:
        values = [apply(function, [low.union(high) for low, high in parts])]
    if not all(map(arb.is_finite, values)):
        return _UNKNOWN
    return min(map(arb.lower, values)), max(map(arb.upper, values))


def _is_monotone(sign: str, left: Ends, right: Ends) -> bool:
    """In each operand, wherever the other is, so that the extremes are at corners."""
    if sign == "/":
        return bool(right[0] > 0 or right[1] < 0)
    return sign != "^" or bool(left[0] > 0 or (left[0] >= 0 and right[0] > 0))


def _terms(node: Formula) -> Iterator[Formula]:
    if isinstance(node, Binary) and node.operator in "+-":
        yield from _terms(node.left)
        yield from _terms(node.right) if node.operator == "+" else [Negation(node.right)]
    else:
        yield node
