"""What `check` finds."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from theorycheck.core.display import Displayed
from theorycheck.core.strict_json import plain

FORMAT = 1
DEFINED, NOT_RANDOM = "both sides are defined", "not random"
StepVerdict = Literal["proved", "refuted", "undecided", "definition", "unread"]
VERDICTS: tuple[StepVerdict, ...] = ("refuted", "undecided", "unread", "proved", "definition")
"""The worst first."""


@dataclass(frozen=True)
class Given:
    file: str
    line: int
    statement: str
    role: str = "hypothesis"
    """Or definition, earlier step, remark, declaration, or custom: the text does not say it."""

    @property
    def in_prose(self) -> str:
        is_words = self.role == "declaration" or self.statement.startswith((DEFINED, NOT_RANDOM))
        return self.statement if is_words else f"`{self.statement}`"


@dataclass(frozen=True)
class CheckedStep(Displayed):
    file: str
    line: int
    """That of its comparison sign."""
    verdict: StepVerdict
    source: str
    """Its LaTeX, with macros expanded."""
    section: str = ""
    reading: str | None = None
    parts: dict[str, str] = field(default_factory=dict)
    """The text of each part of the reading that was taken as one unknown."""
    random: tuple[str, ...] = ()
    given: tuple[Given, ...] = ()
    witness: dict[str, str] | None = None
    doubt: dict[str, str] | None = None
    """A point that breaks the step, which text that was not understood might exclude."""
    needs: str | None = None
    trusts: tuple[Given, ...] = ()
    """The unproved claims among `given`."""
    rests_on: tuple[Given, ...] = ()
    """The refuted steps that it follows from."""
    reason: str = ""
    """Formulas stand between backticks."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class CheckedPaper(Displayed):
    title: str
    steps: tuple[CheckedStep, ...]
    warnings: tuple[str, ...] = ()

    @property
    def counts(self) -> Counter[StepVerdict]:
        return Counter(step.verdict for step in self.steps)

    @property
    def findings(self) -> list[CheckedStep]:
        """The steps that an author should look at, the worst first."""
        marked = (s for s in self.steps if s.verdict == "refuted" or s.rests_on or s.needs)
        return sorted(marked, key=lambda step: (step.verdict != "refuted", not step.rests_on))

    @property
    def summary(self) -> str:
        counts = self.counts
        claimed, settled = (
            len(self.steps) - counts["definition"],
            counts["proved"] + counts["refuted"],
        )
        if not claimed:
            return "No display claims a comparison, so nothing was checked."
        listed = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS[:-1])
        return (
            f"{settled} of {claimed} steps were settled ({settled / claimed:.0%}): {listed}. "
            f"Definitions and assumptions: {counts['definition']}."
        )

    def to_json(self) -> Any:
        return {"format": FORMAT, "summary": self.summary, **plain(self)}

    def __str__(self) -> str:
        return "\n".join([*map(message, self.findings), self.summary])


def message(step: CheckedStep) -> str:
    """As compilers write them, for editors and CI."""
    level = "error" if step.verdict == "refuted" else "warning" if step.rests_on else "note"
    what = ". ".join(filter(None, [step.reading, step.reason]))
    line = f"{step.place}: {level}: {step.verdict}: {what}".replace("`", "")
    return "".join(letter if letter.isprintable() else "?" for letter in line)
