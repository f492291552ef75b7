"""A lower bound on the regret of one policy on one instance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flint import arb

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import ERROR_RATE, Context
from theorycheck.claims.evidence import Evidence, Outcome, trusted
from theorycheck.claims.kinds._regret_evidence import regret_series
from theorycheck.claims.kinds.comparison import regret_plot
from theorycheck.claims.simulations import simulated
from theorycheck.core.plots import Series
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Relation
from theorycheck.numerics.confidence import upper_limit
from theorycheck.policies.reading import read_policy
from theorycheck.regret.asymptotics import holds_eventually
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.probe.probing import Probe


@dataclass(frozen=True, kw_only=True)
class LowerBoundClaim(Claim):
    """Regret is at least a formula in n, at the horizon and at all large enough ones.

    Only the starvation probe can prove it. Simulation can refute it, at the horizon.
    """

    policy: str
    arms: Sequence[str]
    at_least: str
    horizon: int
    runs: int = 400

    def check(self, context: Context) -> Outcome:
        bandit, policy, n = Bandit(self.arms), read_policy(self.policy), self.horizon
        # A probe that others have used would keep their questions out of this claim's certificate.
        claimed, probe = formula(self.at_least), Probe(bandit, policy)
        (floor,), growth, least = (
            probe.floors([n], n),
            probe.growth,
            to_ball(claimed, {"n": arb(n)}),
        )
        proof = None
        if (
            growth is not None
            and floor.value >= least
            and holds_eventually(Relation(growth.formula, ">=", claimed))
        ):
            summary = f"Regret is at least `{floor.text}` at `n == {n}`, and {growth.words}."
            evidence = Evidence(summary, (*floor.steps, *growth.steps))
            proof = Outcome(Verdict.PROVED, evidence, trusted(floor.trusts, growth.trusts))
            if context.verdict_only:
                return proof
        runs = simulated(context, bandit, policy, n, self.runs)
        rounds = runs.rounds.tolist()
        values = [float(to_ball(claimed, {"n": arb(stop)})) for stop in rounds]
        floors = [float(one.value) for one in probe.floors(rounds, n)]
        curves = [
            regret_series("simulated regret", runs),
            Series("claimed lower bound", rounds, values, style="dashed"),
            Series("proved lower bound", rounds, floors, style="points"),
        ]
        plots = [regret_plot(bandit, curves, policy.text)]
        if proof:
            return replace(proof, evidence=replace(proof.evidence, plots=plots))
        most = upper_limit(runs.regret[:, -1], ERROR_RATE, n * bandit.largest_gap)
        if most < least:
            summary = f"At `n == {n}` regret is at most {most:,.6g}, by a confidence limit."
            figures = {"error_rate": ERROR_RATE + runs.total_variation}
            evidence = Evidence(summary, (), {"n": str(n)}, figures, plots=plots)
            return Outcome(Verdict.REFUTED, evidence, ("simulation",))
        summary = (
            "The starvation probe does not reach this bound, and simulation does not refute it."
        )
        return Outcome(Verdict.UNDECIDED, Evidence(summary, plots=plots))

    def formal(self) -> Sequence[str]:
        return [
            f"the regret of `{self.policy}` is at least `{self.at_least}`",
            f"on {' against '.join(f'`{arm}`' for arm in self.arms)}",
            f"at `n == {self.horizon}` and for all large enough `n`",
        ]
