"""Proofs as trees: numbered steps under one another, and lemmas under those that use them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from theorycheck.core.verdicts import ProvedLemma
from theorycheck.running.results import ClaimResult

_NUMBER = re.compile(r"((?:\d+\.)+) ")


@dataclass
class Branch:
    text: str
    parts: list["Branch"] = field(default_factory=list)

    @property
    def size(self) -> int:
        """How many steps are under it."""
        return sum(1 + part.size for part in self.parts)


@dataclass(frozen=True)
class LemmaBranch:
    lemma: ProvedLemma
    parts: Sequence["LemmaBranch"]
    is_repeat: bool
    """It is set out at an earlier place in the tree."""


def step_tree(steps: Sequence[str], most: int) -> list[Branch]:
    """Step 2.1 goes under step 2. Of too many, the deepest are left out first."""
    numbers = [found[1] if (found := _NUMBER.match(step)) else "" for step in steps]
    by_depth = sorted(range(len(steps)), key=lambda place: max(1, numbers[place].count(".")))
    top, latest = Branch(""), dict[str, Branch]()
    for place in sorted(by_depth[:most]):
        number, branch = numbers[place], Branch(steps[place])
        latest.get(re.sub(r"\d+\.$", "", number) or "top", top).parts.append(branch)
        latest[number] = branch
    return top.parts


def lemma_tree(lemmas: Sequence[ProvedLemma]) -> list[LemmaBranch]:
    named, seen = {lemma.name: lemma for lemma in lemmas}, set[str]()

    def branch(name: str) -> LemmaBranch:
        lemma, is_repeat = named[name], name in seen
        seen.add(name)
        parts = [] if is_repeat else [branch(used) for used in lemma.uses if used in named]
        return LemmaBranch(lemma, parts, is_repeat)

    used = {name for lemma in lemmas for name in lemma.uses}
    return [branch(name) for name in named if name not in used]


@dataclass(frozen=True)
class LemmaEntry:
    anchor: str
    lemma: ProvedLemma
    uses: list[ProvedLemma]
    claims: list[str]
    """Those whose proofs rest on it."""

    @property
    def sides(self) -> tuple[str, list[str]]:
        """The hypotheses; and the conclusions apart, since in one line an `or` among them would
        seem to join its neighbours.
        """
        conclusions, *given = re.split(r"(?<=`), (?=given|with)", self.lemma.statement, maxsplit=1)
        return "".join(given), re.split(r"(?<=`) and (?=`)", conclusions)


_Entries = dict[tuple[str, str], LemmaEntry]


def lemma_entries(claims: Sequence[ClaimResult]) -> _Entries:
    """Each lemma once, by name and statement, however many proofs rest on it."""
    keys = sorted({(x.name, x.statement) for claim in claims for x in claim.evidence.lemmas})
    anchors, entries = {key: f"lemma:{n}" for n, key in enumerate(keys, 1)}, _Entries()
    for claim in claims:
        for lemma in claim.evidence.lemmas:
            key = lemma.name, lemma.statement
            uses = [other for other in claim.evidence.lemmas if other.name in lemma.uses]
            entries.setdefault(key, LemmaEntry(anchors[key], lemma, uses, []))
            entries[key].claims.append(claim.id)
    return {key: entries[key] for key in keys}


def citing(steps: Sequence[str], lemmas: Sequence[ProvedLemma]) -> list[str]:
    """With the name of each lemma quoted, so that it can become a link."""
    quoted = {f"By {lemma.name},": f"By `{lemma.name}`," for lemma in lemmas}
    return [re.sub(r"By \S+,", lambda found: quoted.get(found[0], found[0]), x) for x in steps]


def lemma_links(lemmas: Sequence[ProvedLemma], entries: _Entries) -> dict[str, str]:
    return {lemma.name: f"#{entries[lemma.name, lemma.statement].anchor}" for lemma in lemmas}
