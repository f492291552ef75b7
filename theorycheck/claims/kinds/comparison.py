"""Claims that regret is large: above another policy's, above a formula, or above the least rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import ERROR_RATE, Context
from theorycheck.claims.evidence import Cell, Evidence, Outcome, Table, trusted
from theorycheck.claims.kinds._regret_evidence import regret_series
from theorycheck.claims.simulations import probed, simulated
from theorycheck.core.plots import Plot, Series
from theorycheck.core.verdicts import Verdict
from theorycheck.divergence.infimum import regret_floor
from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Relation
from theorycheck.laws.classes import read_class
from theorycheck.numerics.confidence import lower_limit, upper_limit
from theorycheck.policies.reading import read_policy
from theorycheck.regret.asymptotics import holds_eventually
from theorycheck.regret.bandit import Bandit


@dataclass(frozen=True, kw_only=True)
class ComparisonClaim(Claim):
    """One policy has less expected regret than another, at each of some horizons."""

    arms: Sequence[str]
    better: str
    worse: str
    trials: Sequence[tuple[int, int]]
    """Each a horizon and a number of runs. The longest is plotted."""

    @property
    def verdict_if_true(self) -> Verdict:
        return Verdict.SUPPORTED

    def check(self, context: Context) -> Outcome:
        bandit, policies = Bandit(self.arms), [read_policy(self.better), read_policy(self.worse)]
        alpha = ERROR_RATE / (2 * len(self.trials))
        rows: list[list[Cell]] = []
        error_rate, excesses, in_order = ERROR_RATE, dict[int, tuple[float, float]](), True
        for n, count in sorted(self.trials):
            both = [simulated(context, bandit, policy, n, count) for policy in policies]
            less, more = (runs.regret[:, -1] for runs in both)
            least, most = lower_limit(less, alpha), upper_limit(more, alpha, n * bandit.largest_gap)
            error_rate += sum(runs.total_variation for runs in both)
            in_order &= less.mean() < more.mean()
            excesses[n] = least - most, less.mean() - least + most - more.mean()
            rows.append([n, count, *(float(f) for x in (less, more) for f in (x.mean(), x.std()))])
        headings = ("horizon", "runs", f"`{self.better}`", "its sd", f"`{self.worse}`", "its sd")
        curves = [regret_series(p.text, runs) for p, runs in zip(policies, both, strict=True)]
        tables, plots = [Table("Mean regret", headings, rows)], [_plot(bandit, curves)]
        figures = {"error_rate": error_rate}
        n = max(excesses, key=lambda horizon: excesses[horizon][0])
        if excesses[n][0] > 0:
            summary = (
                f"At `n == {n}` the regret of `{self.better}` is the larger, by at least "
                f"{excesses[n][0]:,.4g}."
            )
            evidence = Evidence(summary, (), {"n": str(n)}, figures, tables, plots)
            return Outcome(Verdict.REFUTED, evidence, ("simulation",))
        if not in_order:
            summary = "The mean regrets are not in the claimed order, but too close to refute it."
            return Outcome(Verdict.UNDECIDED, Evidence(summary, tables=tables, plots=plots))
        first = min(excesses)
        blind_spot = (
            f"At `n == {first}`, a reversal by more than {excesses[first][1]:,.3g} would have been "
            "caught. Later the limits are wider, since a rare run could lose every round."
        )
        summary = "The mean regrets are in the claimed order at every horizon tried."
        evidence = Evidence(summary, (), {}, figures, tables, plots, blind_spot)
        return Outcome(Verdict.SUPPORTED, evidence, ("simulation",))

    def formal(self) -> Sequence[str]:
        return [
            f"`{self.better}` has less regret than `{self.worse}`",
            f"on {' against '.join(f'`{arm}`' for arm in self.arms)}",
            f"at the horizons {', '.join(f'{n:,}' for n, _ in self.trials)}",
        ]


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
        claimed, probe = formula(self.at_least), probed(context, bandit, policy)
        runs = simulated(context, bandit, policy, n, self.runs)
        rounds = runs.rounds.tolist()
        floors = probe.floors(rounds, n)
        values = [to_ball(claimed, {"n": arb(stop)}) for stop in rounds]
        curves = [
            regret_series("simulated regret", runs),
            Series("claimed lower bound", rounds, list(map(float, values)), style="dashed"),
            Series("proved lower bound", rounds, [float(f.value) for f in floors], style="points"),
        ]
        plots, growth = [_plot(bandit, curves, policy.text)], probe.growth
        if (
            growth is not None
            and floors[-1].value >= values[-1]
            and holds_eventually(Relation(growth.formula, ">=", claimed))
        ):
            summary = f"Regret is at least `{floors[-1].text}` at `n == {n}`, and {growth.words}."
            evidence = Evidence(summary, (*floors[-1].steps, *growth.steps), plots=plots)
            return Outcome(Verdict.PROVED, evidence, trusted(floors[-1].trusts, growth.trusts))
        most = upper_limit(runs.regret[:, -1], ERROR_RATE, n * bandit.largest_gap)
        if most < values[-1]:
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
        plots = [_plot(bandit, [bound, *(regret_series(name, played[name]) for name in drawn)])]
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


def _plot(bandit: Bandit, curves: Sequence[Series], policy: str = "") -> Plot:
    arms = " against ".join(arm.text for arm in bandit.arms)
    return Plot(
        title=f"{policy}\n{arms}".strip(),
        x_label="rounds n",
        y_label="expected regret",
        series=curves,
        log_x=True,
        log_y=True,
        caption=f"Regret on {bandit}. Bands are two standard errors each way.",
    )
