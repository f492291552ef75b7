"""Trying a tail bound on listed laws, and on the worst that a search finds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from flint import fmpq

from theorycheck.laws.base import Law
from theorycheck.laws.classes import LawClass
from theorycheck.numerics.reals import UnsettledError, Values
from theorycheck.probability.events import InexactError
from theorycheck.probability.law_spaces import LawSpace, Member
from theorycheck.probability.monte_carlo import MonteCarlo
from theorycheck.probability.populations import Population
from theorycheck.probability.tail_bounds import Case, TailBound, TailTrial
from theorycheck.probability.worst_laws import WorstLaws

_LARGEST_DIVISOR = 10**6
_PATIENCE_IN_A_SEARCH = 30


@dataclass(frozen=True)
class Budget:
    draws: int
    """For each simulated estimate."""
    trials: int
    """For the search of each family."""


@dataclass
class Survey:
    bound: TailBound
    settings: Sequence[Values]
    law_class: LawClass | None
    trials: list[TailTrial] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """Why cases were left out, and how many for each reason."""
    searched: int = 0
    """How many laws the searches tried."""

    def run(
        self,
        laws: Sequence[Law],
        families: Sequence[LawSpace],
        budget: Budget,
        seed: int,
        error_rate: float,
    ) -> None:
        """Stops before any simulation or search if an exact tail already refutes the bound."""
        populations = [Population(law) for law in laws if self._admits(law)]
        cases = [Case(one, values) for one in populations for values in self.settings]
        pending = [case for case in cases if not self._record(case, None)]
        for family in families:
            if not self.refuted:
                pending += self._search(family, budget)
        if self.refuted:
            return
        # Fresh draws: those of the search chose these cases, and are biased against the bound.
        share = error_rate / max(1, len(pending))
        sampler = MonteCarlo(np.random.default_rng(seed), budget.draws, share, thorough=True)
        for case in pending:
            self._record(case, sampler)

    @property
    def refuted(self) -> bool:
        return any(trial.refutes for trial in self.trials)

    def least_false_divisor(self) -> tuple[fmpq, TailTrial] | None:
        """To within 1%, the least divisor of the deviation that an exact tail refutes."""
        found: tuple[fmpq, TailTrial] | None = None
        for trial in sorted(self.trials, key=lambda trial: -trial.log_use):
            low, high = 1.0, float(found[0]) / 1.01 if found else _LARGEST_DIVISOR
            divisor = _short(high)
            if trial.chance.method != "exact" or not self._fails(trial, divisor):
                continue
            while high > 1.01 * low:
                middle = (low * high) ** 0.5
                if self._fails(trial, _short(middle)):
                    high, divisor = middle, _short(middle)
                else:
                    low = middle
            found = divisor, trial
        return found

    def _fails(self, trial: TailTrial, divisor: fmpq) -> bool:
        try:
            return bool(self.bound.deviation.chance(trial.case, None, divisor).low > trial.bound)
        except UnsettledError:
            return False

    def _admits(self, law: Law) -> bool:
        if self.law_class is None or self.law_class.membership(law).answer == "yes":
            return True
        self.skipped[f"`{law.text}` is not shown to be in `{self.law_class.text}`"] += len(
            self.settings
        )
        return False

    def _record(self, case: Case, sampler: MonteCarlo | None) -> bool:
        """False if the case is left for simulation."""
        try:
            trial = self.bound.trial(case, sampler)
            if sampler is None and not trial.settled_exactly:
                return False
            self.trials.append(trial)
        except InexactError:
            return False
        except UnsettledError as reason:
            self.skipped[str(reason)] += 1
        return True

    def _search(self, family: LawSpace, budget: Budget) -> list[Case]:
        """Records the exact trials among the worst, and returns the cases of the others."""
        latest: list[Population] = []
        reasons = Counter[str]()

        def attempt(member: Member, setting: int) -> TailTrial | None:
            if not latest or latest[0].law is not member.law:
                latest[:] = [Population(member.law)]
            own = {k: fmpq(v.numerator, v.denominator) for k, v in member.parameters.items()}
            sampler = MonteCarlo(np.random.default_rng(setting), budget.draws // 4, 0.05)
            try:
                return self.bound.trial(
                    Case(latest[0], {**own, **self.settings[setting]}, _PATIENCE_IN_A_SEARCH),
                    sampler,
                )
            except UnsettledError as reason:
                reasons[str(reason)] += 1
                return None

        search = WorstLaws(family, attempt, budget.trials)
        worst = search.worst(len(self.settings))
        self.searched += search.tried
        if not worst:
            reason = reasons.most_common(1)[0][0] if reasons else "none was in the class"
            self.skipped[f"for the laws searched, {reason}"] += len(self.settings)
        self.trials += [trial for trial in worst if trial.settled_exactly]
        return [trial.case for trial in worst if not trial.settled_exactly]


def _short(value: float) -> fmpq:
    return fmpq(round(value * 1000), 1000)
