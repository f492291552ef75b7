"""What the prover answers."""

from dataclasses import dataclass, field
from typing import Any, Literal

from theorycheck.core.display import Displayed
from theorycheck.core.strict_json import plain
from theorycheck.core.verdicts import ProvedLemma, Verdict
from theorycheck.prover.kernel.statements import Kind, Step

Sought = Literal["either", "proof", "witness"]


@dataclass(frozen=True)
class Decision(Displayed):
    """Formulas in `reason` and `steps` stand between backticks."""

    verdict: Verdict
    reason: str
    witness: dict[str, str] | None = None
    """A counterexample: an exact number for each variable."""
    trusts: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    """Hypotheses that can all be dropped together."""
    undefined_at: dict[str, str] | None = None
    """A point that the hypotheses allow, at which the relation has no meaning."""
    free_variables: tuple[str, ...] = field(default=(), kw_only=True)
    """The names that stand for any value that the hypotheses allow."""
    uses: tuple[str, ...] = field(default=(), kw_only=True)
    """The lemmas that the steps cite."""
    lemmas: tuple[ProvedLemma, ...] = field(default=(), kw_only=True)
    """Those, and all beneath them, each proved in the same replay."""
    proof: Step | None = field(default=None, kw_only=True, repr=False, compare=False)
    """What the kernel replayed to give this answer."""

    def to_json(self) -> Any:
        return plain({key: value for key, value in vars(self).items() if key != "proof"})

    def __str__(self) -> str:
        lines = [f"{self.verdict}: {self.reason}"]
        for step in self.steps:
            label = step.partition(" ")[0]
            lines.append("  " * (label.count(".") if label[:1].isdigit() else 1) + step)
        if self.free_variables:
            lines.append(f"free variables: {', '.join(self.free_variables)}")
        lines += [f"lemma {lemma.name}: {lemma.statement}" for lemma in self.lemmas]
        if self.unused:
            lines.append(f"not needed: {', '.join(self.unused)}")
        if self.trusts:
            lines.append(f"trusts: {', '.join(self.trusts)}")
        return "\n".join(lines).replace("`", "")


@dataclass(frozen=True)
class Limit(Decision):
    value: str | None = None
    """A formula, "inf" or "-inf"; None if it was not found."""


@dataclass(frozen=True)
class Extreme(Decision):
    """The least or greatest value at which a relation holds lies from `fails_at` to `value`."""

    value: str | None = None
    """Proved to be good."""
    fails_at: str | None = None
    """Shown to be bad, as is every value beyond it."""
    sharp: bool = False
    """Whether `value` itself is shown to be the extreme."""


def answer_type(kind: Kind) -> type[Decision]:
    if kind in ("relation", "eventually"):
        return Decision
    return Extreme if kind in ("threshold", "least", "greatest") else Limit
