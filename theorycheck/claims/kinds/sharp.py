"""The least or greatest constant for which a relation holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Outcome
from theorycheck.claims.faults import under
from theorycheck.claims.keys import FormulaText, NameText, RelationText
from theorycheck.claims.kinds._algebra import AlgebraicClaim, Proposition, apart_from, as_worded
from theorycheck.core.errors import InputError
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.reading import checked, formula
from theorycheck.formulas.scopes import Scope
from theorycheck.formulas.tree import Relation
from theorycheck.prover.deciding import decide
from theorycheck.prover.growth import sharpest


@dataclass(frozen=True, kw_only=True)
class SharpClaim(AlgebraicClaim):
    """A value is the `least`, or the `greatest`, of a constant for which the relation holds."""

    relation: RelationText
    constant: NameText
    least: FormulaText = ""
    greatest: FormulaText = ""

    def check(self, context: Context) -> Outcome:
        proposition = self.proposition()
        return proposition.applied_to(self._compared(proposition))

    def proposition(self) -> Proposition:
        end, text = self._end()
        with under(end):
            checked(self.definitions.formula(text), allowed=())
        return apart_from(self.constant, super().proposition())

    def _claimed(self, definitions: Definitions) -> list[Relation]:
        return definitions.relations(self.relation)

    def _scope(self, definitions: Definitions) -> Scope:
        return definitions.scope(own=[self.constant])

    def _compared(self, proposition: Proposition) -> Outcome:
        end, text = self._end()
        found = sharpest(
            proposition.links,
            self.constant,
            proposition.given,
            greatest=end == "greatest",
            integers=proposition.integers,
            timeout=self.timeout,
        )
        if found.verdict != Verdict.PROVED:
            return as_worded(found)
        if found.value is None:
            return as_worded(replace(found, verdict=Verdict.UNDECIDED))
        claimed, good = self.definitions.formula(text), formula(found.value)
        beyond = "<" if end == "least" else ">"
        bad = [Relation(claimed, f"{beyond}=", formula(found.fails_at))] if found.fails_at else []
        wrong = [Relation(good, beyond, claimed), *bad]
        if found.sharp:
            wrong.append(Relation(good, "!=", claimed))

        def holds(link: Relation) -> bool:
            return decide(link, timeout=self.timeout).verdict == Verdict.PROVED

        if any(map(holds, wrong)):
            return as_worded(replace(found, verdict=Verdict.REFUTED))
        exact = found.sharp and holds(Relation(good, "==", claimed))
        return as_worded(found if exact else replace(found, verdict=Verdict.UNDECIDED))

    def formal(self) -> Sequence[str]:
        end, value = self._end()
        return [
            f"the {end} `{self.constant}` with `{self.relation}` is `{value}`",
            *self.setting(self.relation, value),
        ]

    def _end(self) -> tuple[str, str]:
        if bool(self.least) == bool(self.greatest):
            raise InputError("a sharp constant needs one value", "give either least or greatest")
        return ("least", self.least) if self.least else ("greatest", self.greatest)
