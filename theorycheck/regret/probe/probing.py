"""The probe of one policy on one instance."""

from collections.abc import Sequence
from functools import cached_property

import sympy
from flint import arb, ctx

from theorycheck.estimators.empirical_divergence import EmpiricalDivergence
from theorycheck.laws.finite import Sample
from theorycheck.laws.from_scipy import ScipyLaw
from theorycheck.numerics.figures import as_ball, as_formula
from theorycheck.policies.base import IndexPolicy, Policy, require_known
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.probe.equal_rewards import EqualRewards
from theorycheck.regret.probe.events import Index, NotApplicableError
from theorycheck.regret.probe.floors import NO_FLOOR, Floor, Growth
from theorycheck.regret.probe.forced import forced_count, forced_floor, forced_growth
from theorycheck.regret.probe.growth import starvation_growth
from theorycheck.regret.probe.rivals import rivals
from theorycheck.regret.probe.starvation import Starvation

_PRECISION = 128


class Probe:
    """Every floor is rigorous. A floor of 0 says that nothing was found, and no more."""

    def __init__(self, bandit: Bandit, policy: Policy) -> None:
        require_known(policy)
        self._arms, self._gaps = len(bandit.arms), sympy.Add(*bandit.gaps)
        self._forced = forced_count(policy, self._arms) if isinstance(policy, IndexPolicy) else None
        self._starvation: Starvation | None = None
        self._equal_rewards: EqualRewards | None = None
        self.limitation = ""
        """Why starvation was not looked into, if it was not."""
        try:
            with ctx.workprec(_PRECISION):
                self._starvation = self._starving(bandit, policy)
        except NotApplicableError as reason:
            self.limitation = str(reason)

    @property
    def weighs_equal_rewards(self) -> bool:
        return self._equal_rewards is not None

    def floors(self, rounds: Sequence[int], horizon: int) -> list[Floor]:
        """For the regret after each number of rounds, of the policy that is told this horizon."""
        found = [[NO_FLOOR] * len(rounds)]
        with ctx.workprec(_PRECISION):
            if self._starvation is not None:
                found.append(self._starvation.floors(rounds, horizon))
            if self._equal_rewards is not None:
                found.append(self._equal_rewards.floors(rounds))
            if (count := self._forced) is not None:
                gaps: arb = as_ball(self._gaps)
                found.append([forced_floor(count, self._arms, gaps, n, horizon) for n in rounds])
        return [max(floors, key=lambda f: f.value) for floors in zip(*found, strict=True)]

    @cached_property
    def growth(self) -> Growth | None:
        with ctx.workprec(_PRECISION):
            if self._starvation is not None and (power := starvation_growth(self._starvation)):
                return power
        if self._forced is None or self._gaps == 0:
            return None
        return forced_growth(self._forced, self._arms, as_formula(self._gaps))

    def _starving(self, bandit: Bandit, policy: Policy) -> Starvation:
        if not isinstance(policy, IndexPolicy):
            raise NotApplicableError("the policy has no index")
        if not bandit.suboptimal:
            raise NotApplicableError("all arms have the same mean")
        if any(isinstance(arm, Sample | ScipyLaw) for arm in bandit.arms):
            raise NotApplicableError("an arm is known only in floating point")
        if isinstance(policy.estimator, EmpiricalDivergence):
            self._equal_rewards = EqualRewards(bandit, policy.estimator)
            raise NotApplicableError("IMED is weighed only at given horizons, on equal rewards")
        index = Index(policy, self._arms)
        found = [rival for arm, _ in bandit.suboptimal for rival in rivals(arm, policy.estimator)]
        if not found:
            raise NotApplicableError("no worse arm's estimate is shown to stay above any level")
        return Starvation(bandit, index, self._forced, found)
