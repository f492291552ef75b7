"""A regret bound for an index policy on a class: guessed from its width, and then proved."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

import sympy

from theorycheck.core.display import Displayed
from theorycheck.core.strict_json import plain
from theorycheck.core.verdicts import ProvedLemma, Verdict
from theorycheck.formulas.printing import text_of, tidied
from theorycheck.formulas.reading import formula
from theorycheck.formulas.symbolic import from_sympy, to_sympy
from theorycheck.formulas.tree import Binary, Formula, number, variables
from theorycheck.laws.classes import class_of
from theorycheck.policies.base import IndexPolicy
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.bounds import RegretBound
from theorycheck.regret.probe.probing import Probe
from theorycheck.theorems.arms import NoProofError
from theorycheck.theorems.instances import certify
from theorycheck.theorems.pull_counting import Counting
from theorycheck.theorems.regret import CHANCES, Plan, choice_for, fits, plans, prove_by, width_of
from theorycheck.theorems.tails import Help

FIRST_ROUND = 3
"""Before it, log(n - 1) may be undefined or 0."""
_MOST_PLANS = 3
_LEAST_PULLS = (1, 10, 100, 10**4, 10**6)
"""A width may be too narrow in early rounds, and the bound then pays for them."""
# A best arm whose first reward may be very low, and a worse one that is steady.
_STARVERS = ("2.5 - pareto(3, 1)", "laplace(1, 2)", "normal(1, 6)", "discrete([0, 1], [0.4, 0.6])")
_SCALES, _MOST_PROBED = (1, "1/4", "1/16"), 4


@dataclass(frozen=True)
class Derivation(Displayed):
    """Formulas in `reason` and `steps` stand between backticks."""

    verdict: Verdict
    """`refuted` if regret grows like a power of n on some instance of the class."""
    reason: str
    bound: str | None = None
    """For each worse arm, in n, gap and k."""
    from_round: int | None = None
    value: float | None = None
    """For an instance: at least its expected regret at the horizon."""
    steps: tuple[str, ...] = ()
    trusts: tuple[str, ...] = ()
    lemmas: tuple[ProvedLemma, ...] = ()
    witness: dict[str, str] | None = None

    def to_json(self) -> Any:
        return plain(vars(self))

    def __str__(self) -> str:
        lines = [f"{self.verdict}: {self.reason}"]
        for step in self.steps:
            depth = step.partition(" ")[0].count(".") if step[:1].isdigit() else 1
            lines += ["  " * depth + step] * (depth < 3)
        lines += [f"lemmas: {', '.join(x.name for x in self.lemmas)}"] * bool(self.lemmas)
        lines += [f"trusts: {', '.join(self.trusts)}"] * bool(self.trusts)
        return "\n".join(lines).replace("`", "")


def for_a_class(policy: IndexPolicy, law_class: Formula, help: Help) -> Derivation:
    try:
        return _proved(policy, law_class, help)
    except NoProofError as error:
        reason = f"no bound was found: {error}"
    return _starved(policy, islice(_instances(law_class), _MOST_PROBED), reason)


def for_an_instance(policy: IndexPolicy, bandit: Bandit, horizon: int) -> Derivation:
    try:
        found = certify(policy, bandit, horizon)
    except NoProofError as error:
        reason = f"no bound was found: {error}"
        return _starved(policy, [bandit], reason)
    reason = (
        f"on {bandit}, the expected regret of `{policy.text}` after {horizon:,} rounds is at most "
        f"{found.value!r}"
    )
    return Derivation(
        Verdict.PROVED, reason, value=found.value, steps=found.steps, trusts=found.trusts
    )


def _proved(policy: IndexPolicy, law_class: Formula, help: Help) -> Derivation:
    # An argument of the policy must not pass for a constant of the class.
    counting = Counting(
        replace(policy, arguments={}), RegretBound(formula("gap"), [law_class]), FIRST_ROUND
    )
    symbols, failures = _symbols(), []
    for plan in islice(_plans(counting, help), _MOST_PLANS):
        pulls = _enough(policy, symbols) + plan.choice.least + to_sympy(plan.choice.late, symbols)
        terms = (term * symbols["gap"] for term in sympy.Add.make_args(pulls))
        bound = from_sympy(sympy.Add(*terms))
        claimed = replace(counting, bound=replace(counting.bound, formula=bound))
        if (found := prove_by(claimed, plan, help)).verdict == Verdict.PROVED:
            break
        failures.append(found.reason)
    else:
        raise NoProofError(failures[0])
    reason = (
        f"on all arms in `{text_of(law_class)}`, each worse arm adds at most `{text_of(bound)}` to "
        f"the regret of `{policy.text}`, for every `n >= {FIRST_ROUND}`"
    )
    return Derivation(
        Verdict.PROVED,
        reason,
        text_of(bound),
        FIRST_ROUND,
        None,
        found.steps,
        found.trusts,
        found.lemmas,
    )


def _plans(counting: Counting, help: Help) -> Iterator[Plan]:
    """Those that fit; or else the weakest, whose proof will name the step that fails."""
    options = [plan for chance in CHANCES for plan in plans(counting, choice_for(chance), help)]
    if not options:
        raise NoProofError("the library has no tail bound for its estimator on this class")

    def starting(plan: Plan, least: int) -> Plan:
        return plan._replace(choice=plan.choice._replace(least=least))

    fitted = None
    for fitted in (plan for plan in options if fits(counting, starting(plan, _LEAST_PULLS[-1]))):
        starts = (starting(fitted, m) for m in _LEAST_PULLS)
        yield next(plan for plan in starts if fits(counting, plan))
    if fitted is None:
        yield next(plan for plan in options if plan.choice == options[-1].choice)


def _symbols() -> dict[str, sympy.Expr]:
    names = {name: sympy.Symbol(name, positive=True) for name in ("u", "n", "k", "gap")}
    return names | {"t": names["n"]}


def _enough(policy: IndexPolicy, symbols: dict[str, sympy.Expr]) -> sympy.Expr:
    """The pulls at which the index of round n is finite, and its width is half the gap."""
    if variables(width := width_of(policy)) - symbols.keys():
        raise NoProofError("its index is not the estimate plus a width")
    equations = [Binary("-", Binary("*", number(2), width), formula("gap"))]
    equations += (
        [Binary("-", forced.left, forced.right)] if (forced := policy.infinite_while) else []
    )
    total = sympy.S.Zero
    if "u" not in variables(width):
        raise NoProofError("its width does not shrink with the pulls")
    for equation in equations:
        roots = []
        with contextlib.suppress(NotImplementedError, ValueError):
            # With a positive symbol for each logarithm, SymPy takes roots of it.
            whole = to_sympy(equation, symbols)
            logs = {
                log: sympy.Dummy(positive=True)
                for log in whole.atoms(sympy.log)
                if not log.has(symbols["u"])
            }
            solved = sympy.solve(whole.xreplace(logs), symbols["u"])
            roots = [root.xreplace({new: old for old, new in logs.items()}) for root in solved]
            [*map(from_sympy, roots)]
        if len(roots) != 1:
            raise NoProofError(
                f"`{text_of(tidied(equation))} == 0` cannot be solved for the pulls `u`"
            )
        total += roots[0]
    return total


def _instances(law_class: Formula) -> Iterator[Bandit]:
    whole = class_of(law_class)
    for best, scale in product(_STARVERS, _SCALES):
        low = "0.5" if best.startswith("discrete") else "0"
        steady = (
            f"constant({low})" if scale == 1 or low == "0" else f"constant({scale}*{low})",
            f"discrete([0, {scale}], [1/2, 1/2])",
        )
        for worse in steady[: 1 + (low != "0")]:
            bandit = Bandit([best if scale == 1 else f"{scale}*({best})", worse])
            if all(whole.membership(arm).answer == "yes" for arm in bandit.arms):
                yield bandit
                break


def _starved(policy: IndexPolicy, bandits: Iterable[Bandit], reason: str) -> Derivation:
    for bandit in bandits:
        if (growth := Probe(bandit, policy).growth) and growth.power > 0:
            witness = {
                "policy": policy.text,
                "arms": f"[{', '.join(arm.text for arm in bandit.arms)}]",
            }
            reason += f". On {bandit}, its regret {growth.words}"
            return Derivation(
                Verdict.REFUTED, reason, steps=growth.steps, trusts=growth.trusts, witness=witness
            )
    return Derivation(Verdict.UNDECIDED, reason)
