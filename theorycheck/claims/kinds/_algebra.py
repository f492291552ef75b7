"""What the kinds that the prover decides have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from theorycheck.claims.claim import Claim
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Evidence, Outcome
from theorycheck.claims.statements import Statement, resolved
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.scopes import Scope
from theorycheck.formulas.tree import Relation
from theorycheck.prover.deciding import Decision, decide


@dataclass(frozen=True, kw_only=True)
class AlgebraicClaim(Claim):
    """A claim about all values of some variables that meet the hypotheses in `given`."""

    given: Sequence[str] = ()
    integers: Sequence[str] = ()
    where: Mapping[str, str] = field(default_factory=dict)
    timeout: float = 60

    @property
    def definitions(self) -> Definitions:
        return Definitions(self.where)

    def statement(self) -> Statement:
        """Raises InputError if a name has two meanings, or is surely a slip. Computes nothing."""
        definitions = self.definitions
        links, given = self._claimed(definitions), definitions.relations(*self.given)
        return resolved(definitions, self._scope(definitions), links, given, self.integers)

    def _claimed(self, definitions: Definitions) -> list[Relation]:
        return []

    def _scope(self, definitions: Definitions) -> Scope:
        return definitions.scope()

    def decide(
        self,
        links: Sequence[Relation],
        also_given: Sequence[Relation] = (),
        name_unused: bool = False,
    ) -> Decision:
        statement = self.statement()
        return decide(
            links,
            [*statement.given, *also_given],
            integers=statement.integers,
            timeout=self.timeout,
            name_unused=name_unused,
        )

    def setting(self, *texts: str) -> list[str]:
        """The lines of a formal statement that follow its relation."""
        hypotheses = [f"given {', '.join(f'`{text}`' for text in self.given)}"] * bool(self.given)
        whole = [f"for integer {', '.join(f'`{n}`' for n in self.integers)}"] * bool(self.integers)
        return [*hypotheses, *whole, *self.definitions.lines([*texts, *self.given])]


def outcome_of(decision: Decision) -> Outcome:
    witness = decision.witness or {}
    if decision.verdict == Verdict.PROVED:
        summary = "It holds wherever the hypotheses do."
        if decision.unused:
            summary += f" The proof did not need {', '.join(f'`{h}`' for h in decision.unused)}."
    elif decision.verdict == Verdict.REFUTED:
        summary = f"It is false{at(witness)}."
    else:
        summary = decision.reason
    return Outcome(decision.verdict, Evidence(summary, decision.steps, witness), decision.trusts)


def at(witness: Mapping[str, str]) -> str:
    point = ", ".join(f"`{name} == {value}`" for name, value in witness.items())
    return f" at {point}" if point else ""
