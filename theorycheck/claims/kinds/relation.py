"""A relation between reals, for all values that meet the hypotheses."""

from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Outcome
from theorycheck.claims.keys import RelationText
from theorycheck.claims.kinds._algebra import AlgebraicClaim, outcome_of
from theorycheck.formulas.tree import Relation


@dataclass(frozen=True, kw_only=True)
class RelationClaim(AlgebraicClaim):
    relation: RelationText

    def check(self, context: Context) -> Outcome:
        proposition = self.proposition()
        return proposition.applied_to(outcome_of(self.decide(proposition.links, name_unused=True)))

    def _claimed(self, definitions: Definitions) -> list[Relation]:
        return definitions.relations(self.relation)

    def formal(self) -> Sequence[str]:
        return [f"`{self.relation}`", *self.setting(self.relation)]
