"""Claims that the prover decides: one relation, or a chain of steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Evidence, Outcome, trusted
from theorycheck.claims.statements import Statement, resolved
from theorycheck.core.errors import InputError
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.scopes import Scope
from theorycheck.formulas.tree import COMPARISONS, Relation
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


@dataclass(frozen=True, kw_only=True)
class RelationClaim(AlgebraicClaim):
    relation: str

    def check(self, context: Context) -> Outcome:
        statement = self.statement()
        return statement.listed_in(outcome_of(self.decide(statement.links, name_unused=True)))

    def _claimed(self, definitions: Definitions) -> list[Relation]:
        return definitions.relations(self.relation)

    def formal(self) -> Sequence[str]:
        return [f"`{self.relation}`", *self.setting(self.relation)]


@dataclass(frozen=True, kw_only=True)
class ChainClaim(AlgebraicClaim):
    """A displayed computation: a formula, then lines such as "<= 2*x", each against the last."""

    steps: Sequence[str]

    def check(self, context: Context) -> Outcome:
        return self.statement().listed_in(self._step_by_step())

    def _claimed(self, definitions: Definitions) -> list[Relation]:
        return definitions.relations(*self._links())

    def _step_by_step(self) -> Outcome:
        lines, trusts, first_open = list[str](), list[Sequence[str]](), None
        links = self._links()
        for position, link in enumerate(links, 1):
            decision = self.decide(self.definitions.relations(link))
            lines += [f"Step {position}, `{link}`, is {decision.verdict}.", *decision.steps]
            trusts.append(decision.trusts)
            if decision.verdict == Verdict.REFUTED:
                witness = decision.witness or {}
                summary = f"Step {position} of {len(links)} is false{at(witness)}."
                evidence = Evidence(summary, lines, witness, {"step": position})
                return Outcome(Verdict.REFUTED, evidence, decision.trusts)
            if decision.verdict == Verdict.UNDECIDED and first_open is None:
                first_open = f"Step {position} is undecided: {decision.reason}"
        if first_open:
            return Outcome(Verdict.UNDECIDED, Evidence(first_open, lines))
        summary = "Every step holds wherever the hypotheses do."
        return Outcome(Verdict.PROVED, Evidence(summary, lines), trusted(*trusts))

    def formal(self) -> Sequence[str]:
        return [*(f"`{step}`" for step in self.steps), *self.setting(*self.steps)]

    def _links(self) -> list[str]:
        links, previous = [], self.steps[0] if self.steps else ""
        for step in self.steps[1:]:
            sign = next((sign for sign in COMPARISONS if step.lstrip().startswith(sign)), None)
            if sign is None:
                raise InputError(f"the step '{step}' has no comparison", "start it with <= or ==")
            links.append(f"{previous} {step.strip()}")
            previous = step.strip().removeprefix(sign).strip()
        if not links:
            raise InputError("a chain has no step", 'write steps = ["a*b", "<= (a^2 + b^2)/2"]')
        return links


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
