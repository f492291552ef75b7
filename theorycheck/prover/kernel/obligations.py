"""A problem as a list of facts to prove, each in a region. Together they imply it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from theorycheck.formulas.tree import Relation
from theorycheck.prover.kernel.functions import Fact
from theorycheck.prover.kernel.lowering import (
    FALSE,
    LongSum,
    Lowering,
    SplitError,
    UndefinedError,
)
from theorycheck.prover.kernel.proofs import Goal
from theorycheck.prover.kernel.regions import Region, is_trivial
from theorycheck.prover.kernel.statements import Problem
from theorycheck.prover.kernel.wording import quoted
from theorycheck.prover.kernel.work import StuckError, spend

Case = tuple[Fact | Relation, ...]
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@dataclass(frozen=True)
class Obligation:
    goal: Goal
    case: Case
    link: Relation
    is_condition: bool = False
    """Whether the fact is needed for the link to be defined, rather than true."""
    obstacle: str = ""
    """Why the link could not be read here. The fact is then false: the region must be empty."""

    @property
    def place(self) -> str:
        return f" in the case {', '.join(map(quoted, self.case))}" if self.case else ""

    @property
    def heading(self) -> str:
        aim = "is defined" if self.is_condition else "holds"
        return f"Show that {quoted(self.link)} {aim}{self.place}."


def negation(relation: Relation) -> Relation:
    return Relation(relation.left, _OPPOSITE[relation.operator], relation.right)


class Obligations:
    def __init__(self, problem: Problem, sums: LongSum | None) -> None:
        self._problem, self._sums = problem, sums

    def __iter__(self) -> Iterator[Obligation]:
        for region, case in self.regions():
            yield from self._helped(self._problem.splits, self._problem.lemmas, region, case)

    def regions(self) -> Iterator[tuple[Region, Case]]:
        """They cover every point at which the hypotheses are defined and true."""
        simple_first = sorted(self._problem.given, key=lambda hypothesis: len(repr(hypothesis)))
        return self._assuming(simple_first, Region((), self._problem.integers), ())

    def _helped(
        self, splits: Sequence[Relation], lemmas: Sequence[Relation], region: Region, case: Case
    ) -> Iterator[Obligation]:
        """A split must be defined, and a lemma true, before either is assumed."""
        if lemmas:
            yield from self._of_link(lemmas[0], region, case)
            for part, inner in self._assuming(lemmas[:1], region, case):
                yield from self._helped(splits, lemmas[1:], part, inner)
        elif splits:
            yield from (
                item for item in self._of_link(splits[0], region, case) if item.is_condition
            )
            for side in (splits[0], negation(splits[0])):
                for part, inner in self._assuming([side], region, (*case, side)):
                    yield from self._helped(splits[1:], (), part, inner)
        else:
            for link in self._problem.links:
                yield from self._of_link(link, region, case)

    def _assuming(
        self, hypotheses: Sequence[Relation], region: Region, case: Case
    ) -> Iterator[tuple[Region, Case]]:
        if not hypotheses:
            yield region, case
            return
        lowering = Lowering(region, _assume, sums=self._sums)
        try:
            fact = lowering.fact(hypotheses[0])
        except SplitError as split:
            for part, extra in _inhabited(lowering.region, split.cases):
                yield from self._assuming(hypotheses, part, (*case, extra))
        except UndefinedError:
            return
        except StuckError:
            # Doing without a hypothesis only makes the claim stronger.
            yield from self._assuming(hypotheses[1:], region, case)
        else:
            if fact.operator == "!=":
                sides = (Fact(fact.term, ">"), Fact(-fact.term, ">"))
                for part, extra in _inhabited(lowering.region, sides):
                    yield from self._assuming(hypotheses[1:], part, (*case, extra))
            elif not is_trivial(fact.negated()):
                yield from self._assuming(hypotheses[1:], lowering.region.given(fact), case)

    def _of_link(self, link: Relation, region: Region, case: Case) -> Iterator[Obligation]:
        found = []

        def require(lowering: Lowering, condition: Fact) -> None:
            found.append(Obligation(Goal(condition, lowering.region), case, link, True))
            _assume(lowering, condition)

        lowering = Lowering(region, require, sums=self._sums)
        try:
            fact = lowering.fact(link)
        except SplitError as split:
            yield from found
            for part, extra in _inhabited(lowering.region, split.cases):
                yield from self._of_link(link, part, (*case, extra))
        except StuckError as stuck:
            yield from found
            yield Obligation(Goal(FALSE, lowering.region), case, link, True, str(stuck))
        else:
            yield from found
            yield Obligation(Goal(fact, lowering.region), case, link)


def _assume(lowering: Lowering, condition: Fact) -> None:
    if is_trivial(condition.negated()):
        raise UndefinedError("it is undefined")
    lowering.region = lowering.region.given(condition)


def _inhabited(region: Region, cases: Sequence[Fact]) -> Iterator[tuple[Region, Fact]]:
    spend(1)
    for case in cases:
        if not (part := region.given(case)).is_empty:
            yield part, case
