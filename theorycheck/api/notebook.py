"""How each kind of result looks in a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import singledispatch

from theorycheck.advice.findings import Findings
from theorycheck.api.law import LawSummary
from theorycheck.api.simulate import Simulation, regret_plot
from theorycheck.claims.evidence import Cell
from theorycheck.core.display import Block
from theorycheck.core.errors import InputError, shorten
from theorycheck.core.verdicts import Verdict
from theorycheck.divergence.result import KlInf
from theorycheck.formulas.printing import text_of
from theorycheck.latex.results import CheckedPaper, CheckedStep
from theorycheck.laws.base import Law
from theorycheck.policies.base import IndexPolicy, Policy
from theorycheck.policies.reading import read_policy
from theorycheck.prover.answers import Decision
from theorycheck.render import markdown
from theorycheck.render.cells import cell_text, entry_text, is_figure
from theorycheck.render.finding_tables import FIGURES, finding_tables
from theorycheck.render.findings import findings_plot
from theorycheck.render.outline import Outline, formal_lines, tells_witness
from theorycheck.render.plots import image
from theorycheck.render.summary import verdict_text
from theorycheck.running.results import ClaimResult, Results
from theorycheck.theorems.deriving import Derivation

_MOST_LINES = 12
"""Of a proof or a table of evidence. The result itself holds them all."""


@singledispatch
def blocks_of(result: object) -> Iterator[Block]:
    yield markdown.code(repr(result))


@blocks_of.register
def _verdict(verdict: Verdict) -> Iterator[Block]:
    yield _badge(verdict)


@blocks_of.register
def _law(law: Law) -> Iterator[Block]:
    yield _prose(f"`{law.text}`")


@blocks_of.register
def _law_summary(summary: LawSummary) -> Iterator[Block]:
    names = ("mean", "variance", "skewness", "kurtosis")
    figures = (getattr(summary, name) for name in names)
    moments = ["undefined" if figure is None else figure for figure in figures]
    yield _table(["law", *names], [[f"`{summary.law}`", *moments]])
    rows = [[f"`{name}`", found.answer, found.reason] for name, found in summary.classes.items()]
    yield _table(["class", "member", "because"], rows)


@blocks_of.register
def _policy(policy: Policy) -> Iterator[Block]:
    yield _prose(_rule(policy))


@blocks_of.register
def _decision(decision: Decision) -> Iterator[Block]:
    yield f"{_badge(decision.verdict)}: {_prose(decision.reason)}"
    yield from _lines(decision.steps)
    yield from _field("Free variables", ", ".join(f"`{n}`" for n in decision.free_variables))
    yield from _field("Not needed", ", ".join(f"`{text}`" for text in decision.unused))
    yield from _field("Trusts", "; ".join(decision.trusts))


@blocks_of.register
def _derivation(found: Derivation) -> Iterator[Block]:
    yield f"{_badge(found.verdict)}: {_prose(found.reason)}"
    yield from _lines([step for step in found.steps if step.partition(" ")[0].count(".") < 3])
    yield from _field("Lemmas", ", ".join(lemma.name for lemma in found.lemmas))
    yield from _field("Trusts", "; ".join(found.trusts))


@blocks_of.register
def _kl_inf(found: KlInf) -> Iterator[Block]:
    how = "certified" if found.certified else "by floating point, not certified"
    yield f"**KL-inf = {cell_text(found.value)}** ({found.lower!r} to {found.upper!r}, {how})"
    if (witness := found.witness) is None:
        return
    if witness.density:
        yield from _field("Witness", f"the law reweighted by `{witness.density}`")
    elif not witness.values:
        yield from _field("Witness", f"`{witness.law}`")
    if witness.values:
        headings = ["added atom" if witness.density else "witness's value", "probability"]
        yield from _shortened(headings, [*zip(witness.values, witness.probabilities, strict=True)])


@blocks_of.register
def _simulation(simulation: Simulation) -> Iterator[Block]:
    yield from (f"*Warning.* {markdown.words(warning)}" for warning in simulation.warnings)
    rules = []
    for curve in simulation.policies:
        with suppress(InputError):  # a class of the user's own
            rules.append(_rule(read_policy(curve.policy)))
    yield from _lines(rules)
    rows = [[f"`{c.policy}`", c.engine, c.regret[-1], c.stderr[-1]] for c in simulation.policies]
    regret = f"regret at round {cell_text(simulation.horizon)}"
    yield _table(["policy", "engine", regret, "standard error"], rows)
    yield image(regret_plot(simulation), "png")


@blocks_of.register
def _findings(findings: Findings) -> Iterator[Block]:
    # The names of arms occur in these texts, so none is read as prose with formulas.
    if findings.answer:
        yield markdown.words(" ".join(findings.answer))
    yield "\n".join(f"- {markdown.words(x)}" for x in findings.summary[len(findings.answer) :])
    yield from (f"*Warning.* {markdown.words(warning)}" for warning in findings.warnings)
    yield from map(markdown.words, findings.notes)
    for table in finding_tables(findings):
        yield f"**{markdown.words(table.title)}**"
        rows = ([markdown.words(cell) for cell in row] for row in table.rows)
        yield markdown.table(table.headings, rows, [h in FIGURES for h in table.headings])
    if findings.policies:
        yield image(findings_plot(findings), "png")


@blocks_of.register
def _results(results: Results) -> Iterator[Block]:
    yield Outline(results).headline
    rows = (
        [
            markdown.code(claim.id),
            _badge(claim.verdict) + ("" if claim.as_expected else f" (expected {claim.expected})"),
            _prose(claim.says or " ".join(formal_lines(claim))),
            _prose(claim.evidence.summary),
        ]
        for claim in results.claims
    )
    yield markdown.table(["claim", "verdict", "says", "why"], rows)


@blocks_of.register
def _claim(claim: ClaimResult) -> Iterator[Block]:
    evidence = claim.evidence
    yield f"{_badge(claim.verdict)} {markdown.code(claim.id)} {_prose(claim.says)}"
    if claim.formal:
        yield "  \n".join(f"> {_prose(line)}" for line in formal_lines(claim))
    yield from _field("Reading", claim.reading)
    yield from _field("Result", evidence.summary)
    if not tells_witness(evidence):
        entries = (entry_text(name, value) for name, value in evidence.witness.items())
        yield from _field("Witness", "; ".join(entries))
    yield from _field("Blind spot", evidence.blind_spot)
    yield from _lines(evidence.steps)
    for table in evidence.tables:
        yield f"*{_prose(table.title)}*"
        yield from _shortened(table.headings, table.rows)
    if mutant := claim.mutant:
        yield from _field("Mutant", f"{'; '.join(mutant.changes)}: {mutant.verdict}.")
    yield from _field("Trusts", "; ".join(claim.trusts))
    yield from (image(plot, "png") for plot in evidence.plots)


@blocks_of.register
def _checked_paper(paper: CheckedPaper) -> Iterator[Block]:
    yield markdown.words(paper.summary)
    rows = (
        [
            str(step.line),
            _step_badge(step),
            _prose(f"`{step.reading}`") if step.reading else markdown.code(shorten(step.source)),
            _prose(step.reason),
        ]
        for step in paper.steps
    )
    yield markdown.table(["line", "verdict", "read as", "why"], rows)


@blocks_of.register
def _checked_step(step: CheckedStep) -> Iterator[Block]:
    read = _prose(f"`{step.reading}`") if step.reading else markdown.code(step.source)
    yield f"{_step_badge(step)}, line {step.line}: {read}"
    yield from [_prose(step.reason)] * bool(step.reason)
    yield from _lines([f"Line {one.line}, {one.role}: {one.in_prose}" for one in step.given])


def _rule(policy: Policy) -> str:
    if not isinstance(policy, IndexPolicy):
        return f"`{policy.text}` uses no index."
    rule = f"`{policy.text}` pulls the arm with the largest `{text_of(policy.index)}`"
    if policy.infinite_while:
        return f"{rule}, which is infinite while `{text_of(policy.infinite_while)}`."
    return f"{rule}."


def _step_badge(step: CheckedStep) -> str:
    return (
        step.verdict if step.verdict in ("definition", "unread") else _badge(Verdict(step.verdict))
    )


def _badge(verdict: Verdict) -> str:
    return f"**{verdict_text(verdict)}**"


def _prose(text: str) -> str:
    return markdown.prose(text, maths=True)


def _field(name: str, text: str) -> Iterator[str]:
    if text:
        yield f"*{name}.* {_prose(text)}"


def _lines(lines: Sequence[str]) -> Iterator[str]:
    rest = [f"and {len(lines) - _MOST_LINES} more"] * (len(lines) > _MOST_LINES)
    if lines:
        yield "  \n".join(map(_prose, [*lines[:_MOST_LINES], *rest]))


def _shortened(headings: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    yield _table(headings, rows[:_MOST_LINES])
    if len(rows) > _MOST_LINES:
        yield f"and {len(rows) - _MOST_LINES} more rows"


def _table(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    listed = list(rows)
    cells = ([_prose(cell_text(cell)) for cell in row] for row in listed)
    right = [all(map(is_figure, column)) for column in zip(*listed, strict=False)]
    return markdown.table([*map(_prose, headings)], cells, right)
