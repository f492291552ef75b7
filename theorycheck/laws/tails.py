"""How fast the two tails of a law fall."""

from dataclasses import dataclass
from enum import IntEnum

import sympy


class Decay(IntEnum):
    """From lightest to heaviest. Each implies the moment conditions of those after it."""

    BOUNDED = 0
    SUBGAUSSIAN = 1
    SUBEXPONENTIAL = 2
    HEAVY = 3


@dataclass(frozen=True)
class Tail:
    end: sympy.Expr
    """Where the support stops on this side; may be infinite."""
    decay: Decay = Decay.BOUNDED
    order: sympy.Expr = sympy.oo
    """Moments of this side are finite below this order, and infinite from it on."""


@dataclass(frozen=True)
class Tails:
    left: Tail
    right: Tail

    @property
    def decay(self) -> Decay:
        return max(self.left.decay, self.right.decay)

    @property
    def order(self) -> sympy.Expr:
        return sympy.Min(self.left.order, self.right.order)


def heaviest(tails: list[Tail], end: sympy.Expr) -> Tail:
    """The tail of a mixture, or of an independent sum, whose support stops at `end`."""
    orders = (tail.order for tail in tails)
    return Tail(end, max(tail.decay for tail in tails), sympy.Min(*orders))


def both_sides(decay: Decay, order: sympy.Expr = sympy.oo) -> Tails:
    return Tails(Tail(-sympy.oo, decay, order), Tail(sympy.oo, decay, order))


def upwards(decay: Decay, start: sympy.Expr = sympy.S.Zero, order: sympy.Expr = sympy.oo) -> Tails:
    return Tails(Tail(start), Tail(sympy.oo, decay, order))
