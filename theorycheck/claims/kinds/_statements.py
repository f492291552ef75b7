"""What the kinds that may speak the whole language of proofs have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated

from msgspec import structs

from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.faults import under
from theorycheck.claims.keys import NameText, StatementText
from theorycheck.claims.kinds._algebra import AlgebraicClaim
from theorycheck.claims.lemmas import Citable, Claims, with_the_library
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.reading import checked_link
from theorycheck.formulas.scopes import Role, Scope
from theorycheck.formulas.tree import Relation
from theorycheck.prover.deciding import Decision, decide, problem_of
from theorycheck.prover.kernel.statements import Lemma, Random

_DeclarationText = Annotated[
    str, lambda definitions, text: definitions.term(text.rpartition("~")[2])
]


@dataclass(frozen=True, kw_only=True)
class StatementClaim(AlgebraicClaim, Citable):
    given: Sequence[StatementText] = ()
    functions: Sequence[NameText] = ()
    random: Sequence[_DeclarationText] = ()
    cites: Mapping[str, StatementText] = field(default_factory=dict)
    """Results that are not proved here, by name. Each is a hypothesis, and is listed as trusted."""

    def validate(self) -> None:
        super().validate()
        self.hints(self.definitions, self.functions)
        proposition = self.proposition()
        problem_of(
            proposition.links,
            proposition.given,
            proposition.integers,
            self.functions,
            self._declared,
        )

    @property
    def _declared(self) -> tuple[Random, ...]:
        if not self.random:
            return ()
        from theorycheck.laws.declarations import declared  # the laws are slow to load

        with under("random"):
            return declared(self.random, self.definitions.term)

    def _statements(self, definitions: Definitions, *texts: str) -> list[Relation]:
        return [checked_link(x, self.functions) for text in texts for x in definitions.links(text)]

    def _hypotheses(self, definitions: Definitions) -> list[Relation]:
        found = []
        for place, text in enumerate(self.given):
            with under("given", place):
                found += self._statements(definitions, text)
        for name, text in self.cites.items():
            with under("cites", name):
                found += self._statements(definitions, text)
        return found

    def _scope(self, definitions: Definitions) -> Scope:
        scope = definitions.scope()
        with under("random"):
            for one in self._declared:
                scope.declare(one.name, Role.LISTED if one.name in self.integers else Role.RANDOM)
        return scope

    def argue(
        self, links: Sequence[Relation], context: Context, name_unused: bool = False
    ) -> Decision:
        proposition = self.proposition()
        # A mutant is meant to be refuted, and the help was written for the true claim.
        helped = replace(self, uses=(), proof=()) if context.verdict_only else self
        ask = partial(
            decide,
            links,
            proposition.given,
            integers=proposition.integers,
            timeout=self.timeout,
            name_unused=name_unused,
            functions=self.functions,
            random=self._declared,
            proof=helped.hints(self.definitions, self.functions),
            uses=helped.lemmas(context.claims),
        )
        is_helped = self.cited or self.proof or context.verdict_only
        found = ask() if is_helped else with_the_library(ask, self._declared)
        is_proved = found.verdict == Verdict.PROVED
        return replace(found, trusts=(*found.trusts, *self.cites)) if is_proved else found

    def as_lemma(self, name: str, claims: Claims) -> Lemma:
        own = self.proposition()
        problem = problem_of(own.links, own.given, own.integers, self.functions, self._declared)
        hints = self.hints(self.definitions, self.functions)
        return Lemma(structs.replace(problem.theorem, name=name), hints, self.lemmas(claims))

    def setting(self, *texts: str) -> list[str]:
        random = [f"with random {', '.join(f'`{text}`' for text in self.random)}"] * bool(
            self.random
        )
        unknown = [f"for any function `{name}`" for name in self.functions]
        cited = [f"citing {name}: `{text}`" for name, text in self.cites.items()]
        others = super().setting(*texts, *self.random, *self.cites.values())
        return [*random, *unknown, *cited, *others]
