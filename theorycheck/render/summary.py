"""The report's findings and verdicts as Markdown, for a repository browser."""

from collections.abc import Iterator

from theorycheck.core.verdicts import Verdict
from theorycheck.render.markdown import code, prose, table, words
from theorycheck.render.outline import MARKS, MEANINGS, Cause, Chapter, Outline, repair_word
from theorycheck.running.results import ClaimResult


def markdown_summary(outline: Outline) -> str:
    return "\n\n".join(_blocks(outline)) + "\n"


def verdict_text(verdict: Verdict) -> str:
    return f"{MARKS[verdict]} {verdict}"


def _blocks(outline: Outline) -> Iterator[str]:
    yield f"# Referee's report on {prose(outline.title)}"
    yield f"{outline.headline} The evidence and the plots are in [report.html](report.html)."
    if outline.surprises:
        yield "## Not as expected"
        yield "\n".join(
            f"- {code(c.id)} is {c.verdict}, and should be {c.expected}. "
            + prose(c.evidence.summary)
            for c in outline.surprises
        )
    for group in outline.findings:
        yield f"## {group.plural.capitalize()}"
        yield group.meaning
        yield "\n".join(_finding(outline, cause) for cause in group.causes)
    if outline.shaken:
        yield "## What rests on a refuted claim"
        rows = (
            [code(c.id), verdict_text(c.verdict), ", ".join(map(code, c.rests_on_refuted))]
            for c in outline.shaken
        )
        yield table(["Claim", "Its own verdict", "Its proof uses"], rows)
    for chapter in outline.chapters:
        yield from _chapter(chapter)
    yield "## This run"
    yield "\n".join(f"- **{verdict_text(v)}.** {meaning}" for v, meaning in MEANINGS.items())
    versions = ", ".join(f"{name} {number}" for name, number in outline.results.versions.items())
    yield f"Run with {words(versions)}. To check it again: {code(outline.command())}"


def _finding(outline: Outline, cause: Cause) -> str:
    claim = cause.lead
    lines = [f"- **{words(outline.where(claim))}** ({code(claim.id)}). {prose(claim.says)}"]
    lines.append(f"  - *Finding.* {prose(claim.evidence.summary)} {prose(claim.matters)}")
    if repair := outline.repair_of(claim):
        verdict = verdict_text(repair.verdict)
        lines.append(f"  - *{repair_word(claim)}* ({verdict}). {_statement(repair)}")
    lines += [f"  - *Same cause:* {code(c.id)}. {prose(c.matters)}" for c in cause.others]
    return "\n".join(line.rstrip() for line in lines)


def _chapter(chapter: Chapter) -> Iterator[str]:
    yield f"## {prose(chapter.paper.title)}"
    if chapter.paper.citation:
        yield prose(chapter.paper.citation)
    rows = (
        [
            f"**{words(statement.place)}**" * (claim is statement.claims[0]),
            code(chapter.short_id(claim)),
            verdict_text(claim.verdict).replace(" ", "&nbsp;"),
            _statement(claim),
        ]
        for statement in chapter.statements
        for claim in statement.claims
    )
    yield table(["Statement", "Claim", "Verdict", "Says"], rows)


def _statement(claim: ClaimResult) -> str:
    return prose(claim.says or " ".join(claim.formal))
