"""The rules for limits, orders of growth, and relations for all large values of a variable."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Relation, Variable, number, variables
from theorycheck.prover.answers import Decision, Limit
from theorycheck.prover.kernel import functions
from theorycheck.prover.kernel.asymptotics import UnknownSignError
from theorycheck.prover.kernel.eventual import Eventual
from theorycheck.prover.kernel.functions import Fact
from theorycheck.prover.kernel.lowering import SplitError, Value
from theorycheck.prover.kernel.obligations import Obligations
from theorycheck.prover.kernel.proofs import one_each
from theorycheck.prover.kernel.regions import Region
from theorycheck.prover.kernel.rules.relations import LIBRARIES, Witness, place_of, proved, settles
from theorycheck.prover.kernel.statements import Approach, Problem, Question, Step
from theorycheck.prover.kernel.sums import Advice, Sums
from theorycheck.prover.kernel.terms import Term, variable
from theorycheck.prover.kernel.wording import formula_of, quoted
from theorycheck.prover.kernel.work import StuckError, need


@dataclass
class Finding:
    """What holds throughout one case of the other variables."""

    holds: bool
    says: str
    value: str | None = None
    compared_with: str | None = None


@settles("eventually")
def by_starting_point(question: Question, premises: Sequence[Step], start: int) -> Decision:
    """The relation holds from this value on, and no hypothesis speaks of the variable."""
    problem, (step,) = question.problem, one_each([question], premises)
    need(of_others(question) == problem, "a hypothesis may fail for large values")
    beyond = Relation(Variable(question.variable), ">=", number(start))
    found = proved(problem.assuming(beyond), step)
    return replace(found, reason=f"holds for all {quoted(beyond)}")


@settles("eventually", "limit", "limits", "O", "o")
def by_expansion(
    question: Question, premises: Sequence[Step], advice: Advice, witness: Witness
) -> Limit:
    """The leading term of an expansion decides each case of the other variables. Proved if all
    cases hold and the witness meets the hypotheses; refuted if it lies in one that fails.
    """
    one_each([], premises)
    sums = Sums(advice)
    found = findings(question, sums)

    def case(region: Region) -> str:
        is_split = len(found) > len(question.approaches) and region.facts
        return f"If {', '.join(map(quoted, region.facts))}: " if is_split else ""

    trusts = (*LIBRARIES, "Gruntz's algorithm", *sorted(sums.cited))
    steps = tuple(f"{case(r)}{f.says}, by the leading term of its expansion." for r, f in found)
    values = {finding.value for _, finding in found}
    value = values.pop() if len(values) == 1 else None
    differ = value is None or len({finding.compared_with for _, finding in found}) > 1
    if len(question.approaches) > 1 and differ:
        return Limit(Verdict.UNDECIDED, f"there may be no single limit: {' '.join(steps)}")
    for problem, finding in failures(question, found):
        if witness.meets(problem):
            at = {name: text for name, text in witness.at.items() if name != question.variable}
            reason = f"{finding.says}{place_of(at)}"
            return Limit(Verdict.REFUTED, reason, at, trusts, steps, value=value)
    if not all(finding.holds for _, finding in found):
        return Limit(Verdict.UNDECIDED, "it fails in a case for which no point was found")
    need(witness.meets(of_others(question)), "the example does not meet the hypotheses")
    reason = "; ".join(dict.fromkeys(case(region) + finding.says for region, finding in found))
    if question.kind == "limit" and value is None:
        return Limit(Verdict.UNDECIDED, f"there is no single limit: {reason}")
    return Limit(Verdict.PROVED, reason, None, trusts, steps, value=value)


def of_others(question: Question) -> Problem:
    """With only the hypotheses that leave the moving variable out."""
    given = (h for h in question.problem.given if question.variable not in variables(h))
    return replace(question.problem, given=tuple(given))


def failures(
    question: Question, found: list[tuple[Region, Finding]]
) -> Iterator[tuple[Problem, Finding]]:
    """The cases that fail, each as the hypotheses that a witness must meet."""
    for region, finding in found:
        if not finding.holds and all(name.isidentifier() for name in region.variables):
            inside = (Relation(formula_of(term), sign, number(0)) for term, sign in region.facts)
            yield of_others(question).assuming(*inside), finding


def findings(question: Question, sums: Sums) -> list[tuple[Region, Finding]]:
    problem, name, fixed = question.problem, question.variable, of_others(question)
    examine = {"eventually": _eventually, "O": _order, "o": _order}.get(question.kind, _limit)

    def within(region: Region, way: Approach, depth: int = 0) -> Iterator[tuple[Region, Finding]]:
        (at, side), x = way, variable(name)
        try:
            start = None if at is None else Eventual(region, name).term(at)
            is_plain = start is None and side > 0
            path = None if is_plain else -x if start is None else start + side / x
            far = Eventual(region if is_plain else region.without(name), name, path, sums)
            far.values |= _pinned(region)
            for hypothesis in problem.given:
                if hypothesis not in fixed.given and not far.holds(far.fact(hypothesis)):
                    raise StuckError(f"the hypothesis {quoted(hypothesis)} may fail on the way")
            yield region, examine(question, far)
        except (SplitError, UnknownSignError) as split:
            cases = split.cases if isinstance(split, SplitError) else _three_signs(split.term)
            known = set(problem.names) - {name}
            if depth > 3 or not all(set() < case.term.variables <= known for case in cases):
                raise StuckError(f"the sign of {quoted(cases[0].term)} is not known") from None
            for case in cases:
                if not (part := region.given(case)).is_empty:
                    yield from within(part, way, depth + 1)

    regions = [region for region, _ in Obligations(fixed, sums).regions() if not region.is_empty]
    return [pair for r in regions for way in question.approaches for pair in within(r, way)]


def _eventually(question: Question, far: Eventual) -> Finding:
    links, name = question.problem.links, question.variable
    facts = [far.fact(link) for link in links]
    for link, fact in zip(links, facts, strict=True):
        if not far.holds(fact):
            if far.holds(fact.negated()):
                return Finding(False, f"{quoted(link)} is false for all large {name}")
            raise _unknown(fact.term, name)
    return Finding(True, f"{' and '.join(map(quoted, links))} holds for all large {name}")


def _limit(question: Question, far: Eventual) -> Finding:
    (link,) = question.problem.links
    found = _only_limit(far, far.value(link.left))
    says = f"{quoted(link.left)} tends to `{_text(found)}`"
    if question.kind == "limit":
        return Finding(True, says, _text(found))
    other = _only_limit(far, far.value(link.right))
    fact = far.compared(found, link.operator, other)
    if not (far.holds(fact) or far.holds(fact.negated())):
        raise _unknown(fact.term, question.variable)
    return Finding(far.holds(fact), says, _text(found), _text(other))


def _order(question: Question, far: Eventual) -> Finding:
    (link,) = question.problem.links
    top, bottom = far.term(link.left), far.term(link.right)
    far.require(bottom, "!=")
    ends = far.limits(top / bottom)
    ratio = f"the ratio of {quoted(link.left)} to {quoted(link.right)}"
    value = _text(ends[0]) if len(ends) == 1 else None
    says = f"{ratio} tends to `{value}`" if value else f"{ratio} stays bounded"
    if not all(isinstance(end, Term) for end in ends):
        need(value, f"{ratio} may oscillate")
        return Finding(False, says, value)
    if question.kind == "O":
        return Finding(True, says, value)
    signs = {far.far.sign(end) for end in ends if isinstance(end, Term)}
    need(len(signs) == 1, f"{ratio} may oscillate")
    return Finding(signs == {0}, says if value else f"{ratio} stays away from 0", value)


def _unknown(term: Term, name: str) -> StuckError:
    is_fixed = name not in term.variables and not any("'" in other for other in term.variables)
    return UnknownSignError(term) if is_fixed else StuckError("the sign may oscillate")


def _only_limit(far: Eventual, found: Value) -> Value:
    ends = far.limits(found) if isinstance(found, Term) else [found]
    if len(ends) > 1:
        raise StuckError(f"it may oscillate between {' and '.join(f'`{_text(x)}`' for x in ends)}")
    if isinstance(ends[0], Term):
        return functions.substitute(ends[0], _pinned(far.region), far.region)
    return ends[0]


def _text(found: Value) -> str:
    return text_of(formula_of(found)) if isinstance(found, Term) else str(found)


def _pinned(region: Region) -> dict[str, Term]:
    """Variables that can have only one value, which is a number."""
    fixed = ((name, region.fixed_at(name)) for name in sorted(region.variables))
    return {name: at for name, places in fixed for at in places if not at.variables}


def _three_signs(term: Term) -> tuple[Fact, ...]:
    return Fact(term, ">"), Fact(term, "=="), Fact(-term, ">")
