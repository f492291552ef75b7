"""Policies measured against the least regret that their class allows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import ERROR_RATE, Context
from theorycheck.claims.evidence import Cell, Evidence, Outcome, Table
from theorycheck.claims.kinds._regret_evidence import regret_series
from theorycheck.claims.kinds.comparison import regret_plot
from theorycheck.claims.simulations import simulated
from theorycheck.core.plots import Series
from theorycheck.core.verdicts import Verdict
from theorycheck.divergence.infimum import regret_floor
from theorycheck.laws.classes import read_class
from theorycheck.numerics.confidence import upper_limit
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit


@dataclass(frozen=True, kw_only=True)
class LeagueClaim(Claim):
    """At the horizon, each of some policies has a regret of at least `factor` times the KL-inf
    lower bound of a class. The `others`, which promise nothing on that class, are only measured.
    """

    arms: Sequence[str]
    law_class: str
    policies: Sequence[str]
    others: Sequence[str] = ()
    others_at_full_effort: Sequence[str] = ()
    factor: float = 1
    horizon: int = 100_000
    runs: int = 40

    @property
    def verdict_if_true(self) -> Verdict:
        return Verdict.SUPPORTED

    def check(self, context: Context) -> Outcome:
        bandit, n = Bandit(self.arms), self.horizon
        floor = regret_floor(bandit.arms, read_class(self.law_class))
        rate = floor.value
        names = [*self.policies, *self.others, *context.by_effort((), self.others_at_full_effort)]
        count = self.runs * context.by_effort(1, 5)
        played = {name: simulated(context, bandit, read_policy(name), n, count) for name in names}
        least, alpha = self.factor * rate * math.log(n), ERROR_RATE / len(self.policies)
        finals = {name: runs.regret[:, -1] for name, runs in played.items()}
        rows: list[list[Cell]] = [
            [f"`{name}`", float(final.mean()), float(final.mean()) / (rate * math.log(n))]
            for name, final in sorted(finals.items(), key=lambda item: item[1].mean())
        ]
        tables = [Table(f"After {n:,} rounds", ("policy", "regret", "times the bound"), rows)]
        rounds = played[names[0]].rounds.tolist()
        bound = Series("KL-inf bound", rounds, [rate * math.log(t) for t in rounds], style="dashed")
        drawn = [*self.policies, *self.others]
        plots = [
            regret_plot(bandit, [bound, *(regret_series(name, played[name]) for name in drawn)])
        ]
        error_rate = ERROR_RATE + sum(played[name].total_variation for name in self.policies)
        figures = {"error_rate": error_rate, "rate": rate}
        most = {p: upper_limit(finals[p], alpha, n * bandit.largest_gap) for p in self.policies}
        # Where KL-inf is only enclosed, `rate` can be far above the true one.
        surely = self.factor * floor.lower * math.log(n)
        if most[best := min(most, key=most.__getitem__)] < surely:
            summary = f"The regret of `{best}` is at most {most[best]:,.6g}, below {surely:,.6g}."
            evidence = Evidence(summary, (), {"policy": best}, figures, tables, plots)
            return Outcome(Verdict.REFUTED, evidence, ("simulation",))
        ratio = min(float(finals[name].mean()) for name in self.policies) / least
        if ratio < 1:
            summary = "A mean regret is below the bound, but too close to refute it."
            return Outcome(Verdict.UNDECIDED, Evidence(summary, tables=tables, plots=plots))
        blind_spot = (
            f"The bound times more than {most[best] / least:.3g} would have been refuted. The "
            "KL-inf bound is asymptotic, so one horizon is a measurement and no test of it."
        )
        summary = f"The best of these policies suffers {ratio:.3g} times the bound."
        evidence = Evidence(summary, (), {}, figures, tables, plots, blind_spot)
        return Outcome(Verdict.SUPPORTED, evidence, ("simulation",))

    def formal(self) -> Sequence[str]:
        return [
            f"for {', '.join(f'`{policy}`' for policy in self.policies)}",
            f"on {' against '.join(f'`{arm}`' for arm in self.arms)} at `n == {self.horizon}`",
            f"regret is at least `{self.factor:g}*log(n)` times the sum of gap over KL-inf, in the "
            f"class `{self.law_class}`",
        ]
