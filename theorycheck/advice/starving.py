"""What the starvation probe proves of a policy in the race."""

from functools import lru_cache
from typing import NamedTuple

import sympy

from theorycheck.laws.base import Law
from theorycheck.laws.finite import Finite, Sample
from theorycheck.policies.base import IndexPolicy, Policy
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.probe.probing import Probe

_MOST_ATOMS = 200


class Probed(NamedTuple):
    floor: float
    """At most the expected regret; 0 if nothing was found."""
    words: str


def probed(bandit: Bandit, policy: Policy, horizon: int) -> Probed:
    if not isinstance(policy, IndexPolicy):
        return Probed(0.0, "not probed: it has no index")
    probe = Probe(_exactly(bandit), policy)
    (floor,) = probe.floors([horizon], horizon)
    if floor.value > bandit.largest_gap:
        return Probed(float(floor.text), " ".join(floor.steps).replace("`", ""))
    if probe.weighs_equal_rewards:
        return Probed(0.0, "no start of equal rewards was found that costs a pull on average")
    if probe.limitation:
        return Probed(0.0, f"not probed: {probe.limitation}")
    return Probed(0.0, "no bad start was found that costs a pull on average")


@lru_cache(maxsize=1)
def _exactly(bandit: Bandit) -> Bandit:
    """The probe reads exact laws. A sample of few distinct rewards is one."""
    is_small = all(len(arm.values) <= _MOST_ATOMS for arm in bandit.arms if isinstance(arm, Sample))
    return Bandit(map(_as_atoms, bandit.arms)) if is_small else bandit


def _as_atoms(law: Law) -> Law:
    if not isinstance(law, Sample):
        return law
    shares = (sympy.Rational(count, law.size) for count in law.counts.tolist())
    return Finite(
        law.text, zip(map(sympy.Rational, map(repr, law.values.tolist())), shares, strict=True)
    )
