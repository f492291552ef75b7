"""An index policy, compiled for a horizon and a number of arms."""

from theorycheck.core.errors import InputError, shorten
from theorycheck.formulas.floats import Floats
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.source import compile_formulas
from theorycheck.formulas.tree import Binary, Formula, Variable, number, substitute, variables
from theorycheck.policies.base import IndexPolicy


class CompiledIndex:
    def __init__(self, policy: IndexPolicy, horizon: int, arms: int) -> None:
        self.policy = policy
        self.horizon = horizon
        estimator, sizes = policy.estimator, {"n": number(horizon), "k": number(arms)}
        # The order of the ranges at the head of an arm's record.
        names = ("u", "t", *estimator.statistics)
        self.index = compile_formulas([substitute(policy.index, sizes)], names)
        self.settings = None
        forced, self.forced_at_zero = forcing(policy)
        if policy.infinite_while or estimator.settings:
            formulas = [substitute(node, sizes) for node in (forced, *estimator.settings)]
            self.settings = compile_formulas(formulas, names[:2])
        self.constants = estimator.constants(horizon, self._setting_ranges)

    def _setting_ranges(self, first: float, last: float) -> Floats:
        assert self.settings is not None
        return self.settings((1, last), (first, last))[1:]


def is_additive(policy: IndexPolicy) -> bool:
    """Whether the index is the estimator's `mean` plus terms in u, t, n and k alone."""
    node = policy.index
    while isinstance(node, Binary) and node.operator in "+-":
        if variables(node.right) & set(policy.estimator.statistics):
            return False
        node = node.left
    return node == Variable("mean")


def rounding_unit(policy: IndexPolicy, spreads: Floats) -> float:
    """What to add to the size of an index when judging whether rounding hides a tie."""
    return float(spreads.max()) if is_additive(policy) else 0.0


def forcing(policy: IndexPolicy) -> tuple[Formula, bool]:
    """A formula that is above 0 where the index is infinite, and whether 0 counts too."""
    relation = policy.infinite_while
    if relation is None:
        return number(-1), False
    sides = relation.left, relation.right
    larger, smaller = sides if relation.operator.startswith(">") else reversed(sides)
    return Binary("-", larger, smaller), relation.operator.endswith("=")


def undefined_index(policy: IndexPolicy, round_: int, pulls: int) -> InputError:
    return InputError(
        f"{shorten(policy.text)}: the index {shorten(text_of(policy.index))} is not a number in "
        f"round {round_}, where u = {pulls}",
        fix="make it defined in every round, for example with max(0, ...) under a root",
    )
