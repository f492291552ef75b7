"""Claims that regret is at most a universal constant times some rate, times log n."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Outcome
from theorycheck.claims.kinds._regret_verdict import judge
from theorycheck.claims.kinds.regret import RegretClaim
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.parser import parse_chain
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import formula, relations
from theorycheck.formulas.tree import Call, Formula, Relation, number, substitute
from theorycheck.laws.expectations import Expectations
from theorycheck.numerics.decimals import decimal_below
from theorycheck.policies.base import IndexPolicy
from theorycheck.prover.deciding import decide
from theorycheck.regret.asymptotics import limit_of, tends_to_infinity
from theorycheck.regret.probe.forced import forced_count, forced_growth
from theorycheck.regret.trial import Refutation, Scope


@dataclass(frozen=True, kw_only=True)
class UniversalConstantClaim(RegretClaim):
    """There is a C such that limsup regret/log(n) <= C*rate on every instance of the class.

    `regret` is that bound with one value for C, and is simulated. But only a `family` of
    instances can refute the claim, by beating every C as its parameter m grows.
    """

    rate: str
    """For the suboptimal arm: in gap, variance and the policy's arguments."""
    family: tuple[str, str]
    """A better and a worse arm, as laws in m >= 2, for the claim's own policy."""
    holds: Scope = "eventually"

    def check(self, context: Context) -> Outcome:
        trials, beaten = self.trials(context), self._beat_every_constant()
        outcome = judge(trials, also=beaten)
        if beaten is None and outcome.verdict == Verdict.REFUTED:
            summary = f"{outcome.evidence.summary} A larger constant might still do."
            return Outcome(Verdict.UNDECIDED, replace(outcome.evidence, summary=summary))
        return outcome

    def formal(self) -> Sequence[str]:
        return [
            f"for some `C`, the regret of `{self.played or self.policy}` over `log(n)` is in the "
            f"limit at most `C` times the sum, over suboptimal arms, of `{self.rate}`",
            f"assuming {', '.join(f'`{text}`' for text in self.assumes)}",
            f"simulated against `{self.regret}`",
            *Definitions(self.where).lines([self.regret]),
        ]

    def _beat_every_constant(self) -> Refutation | None:
        policy, definitions = self.policy_from(self.policy), Definitions(self.where)
        played = self.policy_from(self.played) if self.played else policy
        count = forced_count(played, arms=2) if isinstance(played, IndexPolicy) else None
        growth = None if count is None else forced_growth(count, 2, number(1))
        if growth is None:
            return None
        pulls = limit_of(formula("pulls/log(n)", pulls=growth.formula))
        if pulls is None or not (pulls > 0 and pulls.is_finite()):
            return None

        algebra = Expectations(dict(zip("XY", map(definitions.term, self.family), strict=True)))

        def figure(text: str) -> Formula:
            return algebra.rewrite(parse_chain(f"{text} == 0")[0]).left

        gap, variance = figure("mean(X) - mean(Y)"), figure("variance(Y)")
        hypotheses = [Relation(gap, ">", number(0))]
        for assumption in self.bound.assumes:
            match assumption:
                case Call("kurtosis" | "variance" as name, (limit,)):
                    most = substitute(limit, policy.arguments)
                    hypotheses += [Relation(figure(f"{name}({arm})"), "<=", most) for arm in "XY"]
                case _:
                    return None
        met = decide([*algebra.conditions, *hypotheses], relations("m >= 2"), timeout=60)
        figures = {**policy.arguments, "gap": gap, "variance": variance}
        rate = substitute(definitions.formula(self.rate), figures)
        least = formula("pulls*gap", pulls=decimal_below(pulls), gap=gap)
        ratio = substitute(formula("least/rate", least=least, rate=rate), {"m": formula("n")})
        if met.verdict != Verdict.PROVED or not tends_to_infinity(ratio):
            return None
        better, worse = self.family
        summary = (
            f"On `{better}` against `{worse}`, the regret of `{played.text}` is at least "
            f"{float(pulls):.6g} times the gap times `log(n)` in the limit, for every `m`, while "
            "the claimed rate falls to 0 as `m` grows."
        )
        steps = (
            *algebra.steps,
            f"The hypotheses hold: {', '.join(f'`{text_of(h)}`' for h in hypotheses)}.",
            *growth.steps,
            f"So the limit of regret over `log(n)` is at least `{text_of(least)}`.",
            f"Its ratio to the rate `{text_of(rate)}` tends to infinity with `m`: no `C` will do.",
        )
        witness = {"policy": played.text, "arms": f"[{better}, {worse}]", "m": "inf", "n": "inf"}
        return Refutation(summary, witness, steps, (*algebra.trusts, *met.trusts, *growth.trusts))
