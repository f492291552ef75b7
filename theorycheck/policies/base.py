"""What a policy is. It states its rule, and owns no loop, no random state and no printing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from theorycheck.core.display import Displayed
from theorycheck.core.errors import InputError, shorten
from theorycheck.estimators.base import Estimator
from theorycheck.formulas.reading import relations
from theorycheck.formulas.tree import Formula, Relation
from theorycheck.laws.classes import LawClass


@dataclass(frozen=True, kw_only=True)
class Policy(Displayed):
    """`read_policy` fills in the text, the name and the arguments."""

    text: str = ""
    name: str = ""
    arguments: Mapping[str, Formula] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class IndexPolicy(Policy):
    """Pulls each arm once, and then an arm with the largest index, breaking ties at random."""

    index: Formula
    """In the estimator's statistics, the arm's pulls u, the round t, the horizon n, and k."""
    estimator: Estimator
    infinite_while: Relation | None = None
    """An inequality in u and t under which the index is infinite."""
    rewards_within: tuple[float, float] | None = None
    """The interval in which all rewards must lie."""
    consistent_on: LawClass | None = None
    """The class that it is made for, if its index alone does not show how much it explores."""
    consistency: str = ""
    """The theorem by which its regret on that class is below every power of n, if one is cited."""


@dataclass(frozen=True)
class RoundRobin(Policy):
    """Pulls the arms in turn, whatever the rewards."""


def require_known(policy: Policy) -> None:
    """The engines and the probe read these two kinds, and would ignore what a subclass adds."""
    if type(policy) not in (IndexPolicy, RoundRobin):
        raise InputError(
            f"no engine can play a policy of the class {shorten(type(policy).__name__)}",
            fix="give a policy by name, or your own as 'index(FORMULA)'",
        )


def inequality(text: str, /, **definitions: Formula) -> Relation:
    """For `infinite_while`."""
    (relation,) = relations(text, **definitions)
    return relation
