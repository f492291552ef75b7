"""What the kernel is asked, and the data that settles it. It loads no numerical library."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from msgspec import Struct

from theorycheck.core.errors import InputError, shorten
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Constant, Formula, Negation, Relation, variables

Kind = Literal[
    "relation", "eventually", "limit", "limits", "O", "o", "threshold", "least", "greatest"
]
Approach = tuple[Formula | None, int]
"""A point, approached from above (1) or below (-1); or None, for inf (1) or -inf (-1)."""


class Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A proof as data: a rule's name, its arguments as JSON, and a proof of each thing left."""

    rule: str
    arguments: dict[str, Any] = {}
    premises: tuple["Step", ...] = ()


@dataclass(frozen=True)
class Problem:
    """Do all the `links` hold wherever all of `given` do? The last three are the user's help."""

    links: tuple[Relation, ...]
    given: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()
    splits: tuple[Relation, ...] = ()
    substitutions: tuple[tuple[str, Formula], ...] = ()
    lemmas: tuple[Relation, ...] = ()

    def __post_init__(self) -> None:
        if not self.links:
            raise InputError("there is no relation to decide", "give one, such as x^2 >= 0")
        # The kernel's own variables, such as the value of a sum, are named so as not to pass this.
        for name in (name for name in self.integers if not str(name).isidentifier()):
            raise InputError(f"'{shorten(name)}' cannot be an integer", "name a variable")

    @property
    def names(self) -> list[str]:
        return sorted(frozenset().union(*map(variables, self.links + self.given)))

    def assuming(self, *more: Relation) -> "Problem":
        return replace(self, given=(*self.given, *more))


@dataclass(frozen=True)
class Question:
    """`limit` asks for that of the link's left side, `limits` whether those of its two sides
    satisfy it, and `O` and `o` compare its left side with its right.
    """

    problem: Problem
    kind: Kind = "relation"
    variable: str = ""
    at: str = "inf"

    def __post_init__(self) -> None:
        name, names = self.variable, self.problem.names
        if self.kind == "relation":
            return
        if not (isinstance(name, str) and name.isidentifier()) or (names and name not in names):
            known = f"use one of {', '.join(names)}" if names else "give a name"
            raise InputError(f"there is no variable {shorten(name)} in the formula", known)
        if self.kind in ("limit", "limits", "O", "o") and len(self.problem.links) != 1:
            raise InputError("a limit takes one comparison, not a chain", "give each on its own")
        if (point := self.approaches[0][0]) is None:
            return
        if name in variables(point):
            cause = f"{name} cannot approach {shorten(self.at)}"
            raise InputError(cause, "give a fixed point, as 0+")
        if name in self.problem.integers:
            raise InputError(
                f"the integer {name} cannot approach {shorten(self.at)}", "make it real"
            )

    @property
    def approaches(self) -> list[Approach]:
        return approaches_to(self.at if self.kind in ("limit", "limits") else "inf")


def approaches_to(at: object) -> list[Approach]:
    text = str(at).strip()
    sides = {"+": [1], "-": [-1]}.get(text[-1:], [1, -1])
    point = formula(text[:-1] if len(sides) == 1 else text)
    if point in (Constant("inf"), Negation(Constant("inf"))):
        return [(None, 1 if point == Constant("inf") else -1)]
    return [(point, side) for side in sides]
