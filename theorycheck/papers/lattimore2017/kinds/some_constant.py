"""A lower bound on KL-inf that is to hold for some constant."""

from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Evidence, Outcome, undecided
from theorycheck.claims.kinds._algebra import AlgebraicClaim
from theorycheck.core.verdicts import Verdict


@dataclass(frozen=True, kw_only=True)
class SomeConstantClaim(AlgebraicClaim):
    """For some constant C > 0, KL-inf over `variance(1)` is always at least a formula in C and gap.

    No grid can refute that. The claim names, for each C, a gap and two laws on the same `values`,
    and is refuted if the prover shows that they break the bound whatever C is.
    """

    at_least: str
    gap: str
    values: Sequence[str]
    law: Sequence[str]
    """Probabilities, which may be written "0"."""
    alternative: Sequence[str]

    def check(self, context: Context) -> Outcome:
        if self.given or self.integers or "C" in self.where:
            return undecided("The laws must break the bound for every `C > 0`, with no hypothesis.")
        definitions = Definitions({"gap": self.gap, **self.where})
        pairs = [(p, q) for p, q in zip(self.law, self.alternative, strict=True) if p != "0"]
        kl = " + ".join(f"({p})*log(({p})/({q}))" for p, q in pairs)
        steps = []
        for chances in (self.law, self.alternative):
            steps += [f"{chance} >= 0" for chance in chances]
            steps.append(f"{self._moment(chances, 0)} == 1")
            steps.append(f"{self._moment(chances, 2)} - ({self._moment(chances, 1)})^2 <= 1")
        steps.append(f"{self._moment(self.alternative, 1)} > {self._moment(self.law, 1)} + gap")
        steps += ["gap > 0", f"{kl} < {self.at_least}"]
        decision = self.decide(definitions.relations(*steps), definitions.relations("C > 0"))
        if decision.verdict != Verdict.PROVED:
            return undecided("The laws given are not shown to break the bound for every `C`.")
        values = ", ".join(self.values)
        witness = {
            "gap": self.gap,
            **self.where,
            "law": f"discrete([{values}], [{', '.join(self.law)}])",
            "alternative": f"discrete([{values}], [{', '.join(self.alternative)}])",
        }
        summary = (
            f"Whatever `C` is, at a gap of `{self.gap}` a law of the class with a higher mean is "
            f"at a relative entropy below `{self.at_least}`."
        )
        lines = [f"For every `C > 0`, `{step}`." for step in steps]
        return Outcome(Verdict.REFUTED, Evidence(summary, lines, witness), decision.trusts)

    def formal(self) -> Sequence[str]:
        return [f"`klinf >= {self.at_least}`", "for some `C > 0`, in the class `variance(1)`"]

    def _moment(self, chances: Sequence[str], order: int) -> str:
        factors = (
            "*".join([f"({p})", *[f"({x})"] * order])
            for x, p in zip(self.values, chances, strict=True)
        )
        return " + ".join(factors)
