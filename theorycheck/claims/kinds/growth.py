"""Claims about limits and growth rates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Outcome
from theorycheck.claims.faults import FaultError
from theorycheck.claims.keys import FormulaText, NameText, RelationText
from theorycheck.claims.kinds._algebra import (
    AlgebraicClaim,
    Proposition,
    apart_from,
    as_worded,
    refuse_changing_with,
)
from theorycheck.core.errors import InputError, shorten, suggest
from theorycheck.formulas.scopes import Scope, names_of
from theorycheck.formulas.tree import Relation, variables
from theorycheck.prover.growth import eventually, limit, order


@dataclass(frozen=True, kw_only=True)
class GrowthClaim(AlgebraicClaim):
    """As `variable` tends to infinity. Give `eventually`, or `function` with one of the others."""

    function: FormulaText = ""
    limit: FormulaText = ""
    little_o: FormulaText = ""
    big_o: FormulaText = ""
    eventually: RelationText = ""
    """A relation that holds for all large values."""
    variable: NameText = "n"

    def check(self, context: Context) -> Outcome:
        proposition, (name, _) = self.proposition(), self._question()
        setting, link = (self.variable, proposition.given), proposition.links[0]
        options: dict[str, Any] = {"integers": proposition.integers, "timeout": self.timeout}
        if name == "eventually":
            found = eventually(proposition.links, *setting, **options)
        elif name == "limit":
            found = limit(link, *setting, **options)
        else:
            kind = "o" if name == "little_o" else "O"
            found = order(link.left, kind, link.right, *setting, **options)
        return proposition.applied_to(as_worded(found))

    def proposition(self) -> Proposition:
        proposition = super().proposition()
        if self.limit and self.variable in variables(proposition.links[0].right):
            cause = f"a limit cannot depend on {shorten(self.variable)}"
            raise FaultError(("limit",), cause, "give the limit of the ratio, or use big_o")
        # Only a relation can hold eventually by its hypotheses alone.
        parts = [*proposition.links, *(proposition.given if self.eventually else ())]
        if (names := names_of(parts)) and self.variable not in names:
            cause = f"the claim has no {shorten(self.variable)} to grow"
            raise FaultError(("variable",), cause, suggest(self.variable, names))
        refuse_changing_with(self.variable, proposition.free)
        return apart_from(self.variable, proposition)

    def _claimed(self, definitions: Definitions) -> list[Relation]:
        name, text = self._question()
        if name == "eventually":
            return definitions.relations(text)
        return [Relation(definitions.formula(self.function), "==", definitions.formula(text))]

    def _scope(self, definitions: Definitions) -> Scope:
        return definitions.scope(own=[self.variable])

    def formal(self) -> Sequence[str]:
        name, text = self._question()
        proposition = {
            "limit": f"`{self.function}` tends to `{text}`",
            "little_o": f"`{self.function}` is `o({text})`",
            "big_o": f"`{self.function}` is `O({text})`",
            "eventually": f"`{text}` from some point on",
        }[name]
        return [
            proposition,
            f"as `{self.variable}` tends to `inf`",
            *self.setting(self.function, text),
        ]

    def _question(self) -> tuple[str, str]:
        names = ("limit", "little_o", "big_o", "eventually")
        asked = [(name, getattr(self, name)) for name in names if getattr(self, name)]
        if len(asked) != 1 or bool(self.function) == bool(self.eventually):
            raise InputError(
                "a claim about growth must ask one thing",
                fix="give eventually, or function with one of limit, little_o and big_o",
            )
        return asked[0]
