"""Results arranged as a referee would: findings by gravity, then each paper by statement."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import quote

from theorycheck.claims.claim import FINDINGS, REMARK, REPAIRED, FindingKind
from theorycheck.claims.evidence import Evidence
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.prose import one_line
from theorycheck.running.results import ClaimResult, PaperResult, Results

MARKS = {
    Verdict.PROVED: "✓",
    Verdict.REFUTED: "✗",
    Verdict.SUPPORTED: "≈",
    Verdict.UNDECIDED: "?",
}
"""Beside the word, so that no verdict rests on colour."""

MEANINGS = {
    Verdict.PROVED: "Holds for all values that the hypotheses allow, by exact or ball arithmetic.",
    Verdict.REFUTED: "False as stated: by an exact witness, a rigorous bound, or a confidence "
    "bound at a stated error rate.",
    Verdict.SUPPORTED: "Survived a test that could have failed. This is not a proof.",
    Verdict.UNDECIDED: "None of these, for the reason given.",
}
_NOTHING_FALSE = "Nothing was found to be false."
_KINDS: dict[FindingKind, tuple[str, str]] = {
    "counterexample": ("counterexamples", "Statements that are false as they stand."),
    "gap": ("gaps", "False steps in a proof. What the proof sets out to show may still be true."),
    "erratum": ("errata", "Slips of the pen, which leave the argument whole."),
    "remark": ("remarks", "Not errors: each is false only on a reading that is not forced."),
}


@dataclass(frozen=True)
class Statement:
    """A numbered place in a paper, such as Lemma 3."""

    place: str
    anchor: str
    claims: Sequence[ClaimResult]

    @property
    def counts(self) -> dict[Verdict, int]:
        return tally(self.claims)


@dataclass(frozen=True)
class Chapter:
    paper: PaperResult
    name: str
    """Short, to tell one paper's Theorem 2 from another's."""
    anchor: str
    statements: Sequence[Statement]

    @property
    def claims(self) -> list[ClaimResult]:
        return [claim for statement in self.statements for claim in statement.claims]

    def short_id(self, claim: ClaimResult) -> str:
        return claim.id.removeprefix(f"{self.paper.source}/")

    def part(self, claim: ClaimResult) -> str:
        """What tells the claim from others at its place."""
        return self.short_id(claim).partition("/")[2] or self.short_id(claim)


@dataclass(frozen=True)
class Cause:
    """Refuted claims that share one fault."""

    lead: ClaimResult
    """The gravest of them."""
    others: Sequence[ClaimResult]


@dataclass(frozen=True)
class FindingGroup:
    kind: FindingKind
    plural: str
    meaning: str
    causes: Sequence[Cause]

    def __str__(self) -> str:
        return f"{len(self.causes)} {self.kind if len(self.causes) == 1 else self.plural}"


class Outline:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.claims = {claim.id: claim for claim in results.claims}
        self.chapters = [self._chapter(n, paper) for n, paper in enumerate(results.papers, 1)]
        self.chapter_of = {i: chapter for chapter in self.chapters for i in chapter.paper.claims}
        self.counts = tally(results.claims)
        self.surprises = [claim for claim in results.claims if not claim.as_expected]
        causes = self._causes()
        self.findings = [
            FindingGroup(kind, *_KINDS[kind], found)
            for kind in FINDINGS
            if (found := [cause for cause in causes if _kind(cause.lead) == kind])
        ]
        self.shaken = [
            claim
            for claim in results.claims
            if claim.rests_on_refuted and claim.verdict != Verdict.REFUTED
        ]
        """Claims that are not refuted themselves, but whose proofs use one that is."""

    @property
    def headline(self) -> str:
        """The whole report in two or three sentences."""
        verdicts = listed(f"{count} {verdict}" for verdict, count in self.counts.items())
        total = len(self.claims)
        checked = (
            f"{total} claim{' was' if total == 1 else 's were'} checked: {verdicts or 'none'}."
        )
        errors = [group for group in self.findings if group.kind != "remark"]
        shared = any(cause.others for group in errors for cause in group.causes)
        found = f"{'Counting each cause once, this' if shared else 'This'} turned up"
        found = f"{found} {listed(map(str, errors))}." if errors else "No error was found."
        remarks = [f"Not counted as errors: {group}." for group in self.findings[len(errors) :]]
        return " ".join([checked, found if self.findings else _NOTHING_FALSE, *remarks])

    @property
    def title(self) -> str:
        papers = self.results.papers
        return papers[0].title if len(papers) == 1 else f"{len(papers)} papers"

    def repair_of(self, claim: ClaimResult) -> ClaimResult | None:
        """The corrected form of a refuted claim."""
        repair = self.claims.get(claim.id.removesuffix(REMARK) + REPAIRED)
        return repair if claim.verdict == Verdict.REFUTED else None

    def repaired_by(self, claim: ClaimResult) -> ClaimResult | None:
        """The false claim of which this one is the repair."""
        return next((c for c in self.results.claims if self.repair_of(c) is claim), None)

    def users_of(self, claim: ClaimResult) -> list[str]:
        return [other.id for other in self.results.claims if claim.id in other.depends_on]

    def where(self, claim: ClaimResult) -> str:
        """Its place, with its paper if there are several."""
        several = len(self.chapters) > 1
        return f"{self.chapter_of[claim.id].name}, " * several + claim.place

    def command(self, claim: ClaimResult | None = None) -> str:
        """What checks the claim again; with none, all of the papers."""
        chapters = [self.chapter_of[claim.id]] if claim else self.chapters
        words = ["theorycheck", "run", *(chapter.paper.source for chapter in chapters)]
        if claim:
            words += [f"--only={claim.id}"] if claim.id.startswith("-") else ["--only", claim.id]
        words += ["--effort", self.results.effort, "--seed", str(self.results.seed)]
        return shlex.join(words)

    def _causes(self) -> list[Cause]:
        sharing: dict[str, list[ClaimResult]] = {}
        for claim in self.results.claims:
            if claim.verdict == Verdict.REFUTED:
                sharing.setdefault(claim.cause or claim.id, []).append(claim)
        causes = []
        for claims in sharing.values():
            lead = min(claims, key=lambda c: (FINDINGS.index(_kind(c)), c.cause is not None))
            causes.append(Cause(lead, [claim for claim in claims if claim is not lead]))
        return causes

    def _chapter(self, number: int, paper: PaperResult) -> Chapter:
        places: dict[str, list[ClaimResult]] = {}
        for claim in (self.claims[claim_id] for claim_id in paper.claims):
            places.setdefault(claim.place, []).append(claim)
        statements = [
            Statement(place, f"paper:{number}:{anchor(place)}", claims)
            for place, claims in places.items()
        ]
        return Chapter(paper, _short_name(paper.source), f"paper:{number}", statements)


def _kind(claim: ClaimResult) -> FindingKind:
    return claim.finding or FINDINGS[0]


def repair_word(claim: ClaimResult) -> str:
    """A remark finds nothing broken."""
    return "Suggestion" if claim.finding == "remark" else "Repair"


def anchor(claim_id: str) -> str:
    """It has no colon, and every other anchor of the page has one."""
    return quote(one_line(claim_id))


def formal_lines(claim: ClaimResult) -> list[str]:
    """The formal statement, with a line for its definitions, its hypotheses and each part."""
    lines = list(claim.formal[:1])
    for before, line in pairwise(claim.formal):
        if part := re.match(r"part \d+: ", line):
            if before.startswith(part[0]):
                lines[-1] += f", {line.removeprefix(part[0])}"
            else:
                lines.append(line)
        elif before.startswith("where ") and line.startswith("where "):
            lines[-1] += f", {line.removeprefix('where ')}"
        elif not any(text.startswith(("`", "where ")) for text in (before, line)):
            lines[-1] += f"; {line}"
        else:
            lines.append(line)
    return lines


def tells_witness(evidence: Evidence) -> bool:
    """Whether the summary already gives the whole witness."""
    return all(f"`{k} == {value}`" in evidence.summary for k, value in evidence.witness.items())


def tally(claims: Sequence[ClaimResult]) -> dict[Verdict, int]:
    verdicts = [claim.verdict for claim in claims]
    return {verdict: verdicts.count(verdict) for verdict in Verdict if verdict in verdicts}


def listed(items: Iterable[str]) -> str:
    *others, last = list(items) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _short_name(source: str) -> str:
    """An id such as author2017 reads Author 2017. A file goes by its name."""
    author, year = source[:-4], source[-4:]
    if author.isalpha() and year.isdecimal():
        return f"{author.capitalize()} {year}"
    return source.replace("\\", "/").rpartition("/")[2]
