"""Mistakes that show only when the keys of a claim are taken together."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction

from theorycheck.claims.definitions import Definitions
from theorycheck.claims.faults import FaultError, KeyPath, under
from theorycheck.claims.kinds.chain import ChainClaim
from theorycheck.claims.kinds.klinf import KlInfClaim
from theorycheck.claims.kinds.klinf_formula import PARAMETERS, ClosedFormClaim
from theorycheck.claims.kinds.regret import Experiment, RegretClaim
from theorycheck.claims.kinds.tail import TailClaim
from theorycheck.claims.kinds.worst_case import MOST_ARMS, RESERVED, WorstCaseClaim
from theorycheck.core.counts import whole_number
from theorycheck.core.errors import InputError, shorten, suggest
from theorycheck.engines.arms import check_rewards
from theorycheck.engines.simulation import LONGEST_HORIZON
from theorycheck.estimators.reading import read_estimator
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.scopes import Role, subtrees
from theorycheck.formulas.tree import (
    COMPARISONS,
    Call,
    Formula,
    Relation,
    Variable,
    number,
    substitute,
    variables,
)
from theorycheck.laws.classes import class_of, read_class
from theorycheck.laws.law_class import UnmetError
from theorycheck.laws.reading import read_law
from theorycheck.numerics.reals import working_precision
from theorycheck.policies.base import Policy
from theorycheck.probability.law_spaces import ranged_family
from theorycheck.probability.settings import Entry, read_ranges, read_settings
from theorycheck.probability.tail_bounds import DRAW, in_figures, read_side
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.hypotheses import meet

_IN_BOUNDS = ("n", "t", "k", "gap", "variance", "kurtosis")
_OF_A_LAW = ("mean", "variance", "sd", "kurtosis")
_OF_A_CONSTRUCTION = ("built_kl", "built_gap", "built_kurtosis")
_NEED_PROOF = ("slowly_growing", "slowly_decaying")


def check_chain(claim: ChainClaim) -> None:
    if len(claim.steps) < 2:
        raise FaultError(("steps",), "a chain has no step", 'write ["a*b", "<= (a^2 + b^2)/2"]')
    for place, step in enumerate(claim.steps):
        if step.lstrip().startswith(COMPARISONS) != (place > 0):
            raise FaultError(
                ("steps", place),
                f"'{shorten(step)}' {'has no' if place else 'starts with a'} comparison",
                fix="give a formula first, and start each later step with <= or the like",
            )


def check_regret(claim: RegretClaim) -> None:
    scope = Definitions(claim.where).scope(own=RESERVED)
    for key in ("thresholds", "ranges"):
        for name in getattr(claim, key, ()):
            with under(key, name):
                scope.declare(name, Role.LISTED)
    with under("horizon"):
        horizon = whole_number("it", claim.horizon, 1, LONGEST_HORIZON)
    with under("start"):
        whole_number("it", claim.start, 1, horizon if claim.holds == "to-horizon" else 10**300)
    with under("runs"):
        whole_number("it", claim.runs, 0)
    if isinstance(claim, WorstCaseClaim):
        claim = _on_one_instance(claim)
    with under("policy"):
        policy = claim.policy_from(claim.policy)
    with under("played"):
        played = claim.policy_from(claim.played) if claim.played else None
    with under("assumes"):
        _ = claim.bound
    if not claim.instances:
        raise FaultError(("instances",), "it is empty", 'give [["bernoulli(0.5)", "constant(0)"]]')
    for place, listed in enumerate(claim.instances):
        instance = listed if isinstance(listed, Experiment) else Experiment(listed)
        with under("instances", place):
            tuned = claim.policy_from(instance.policy) if instance.policy else policy
            bandit = Bandit(text_of(Definitions(claim.where).term(arm)) for arm in instance.arms)
            check_rewards(bandit.arms, played or tuned)
            if instance.horizon is not None:
                whole_number("the horizon", instance.horizon, 1, LONGEST_HORIZON)
            whole_number("the number of runs", instance.runs or 0, 0)
        _check_bound(claim, bandit, tuned)


def check_tail(claim: TailClaim) -> None:
    claim.names()
    definitions = Definitions(claim.where)
    if not (claim.laws or claim.law_class):
        raise FaultError(("laws",), "there is no law", 'give laws = ["normal(0, 1)"], or law_class')
    with under("law_class"):
        if claim.law_class:
            class_of(definitions.term(claim.law_class))
    lists: dict[str, Sequence[Entry]] = {}
    named = [(("values", name), name, entries) for name, entries in claim.values.items()]
    for path, name, entries in [
        (("deltas",), "delta", claim.deltas),
        *named,
        (("sizes",), "n", claim.sizes),
    ]:
        with under(*path), working_precision():
            lists[name] = entries
            read_settings(lists, definitions.formula)
    _check_ranged_laws(claim, ((("laws", place), law) for place, law in enumerate(claim.laws)))
    names = {*lists, *claim.ranges}
    with under("side"):
        read_side(claim.side)
    with under("estimator"):
        for argument in read_estimator(definitions.term(claim.estimator))[1]:
            in_figures(argument, names)
    for key in ("deviation", "centre", "probability", "of"):
        with under(key):
            in_figures(definitions.term(getattr(claim, key)), {*names, *[DRAW] * (key == "of")})
    for place, text in enumerate(claim.given):
        with under("given", place):
            for link in definitions.chain(text):
                in_figures(link.left, names)
                in_figures(link.right, names)


def check_klinf(claim: KlInfClaim) -> None:
    definitions, names = Definitions(claim.where), [*_OF_A_LAW, *claim.grid]
    built = _OF_A_CONSTRUCTION if claim.construction else ()
    scope = definitions.scope(own=[*_OF_A_LAW, "gap", "target", "klinf", *built])
    for name in claim.grid:
        with under("grid", name):
            scope.declare(name, Role.LISTED)
    if not (claim.laws and (claim.gaps or claim.targets)):
        key = "gaps" if claim.laws else "laws"
        raise FaultError((key,), "there is nothing to test", "give laws, and gaps or targets")
    for place, text in enumerate(claim.laws):
        with under("laws", place):
            read_law(text)
    lists = {("gaps",): claim.gaps, ("targets",): claim.targets}
    for path, texts in (*lists.items(), *((("grid", n), row) for n, row in claim.grid.items())):
        for place, text in enumerate(texts):
            with under(*path, place):
                _require_known(definitions.formula(text), names)
    names += ["gap", "target"]
    with under("law_class"):
        if isinstance(written := definitions.term(claim.law_class), Call):
            _require_known(written, names)
            _require_class(written)
    found = [*names, "klinf", *built]
    relations = {"given": claim.given, "relation": [claim.relation], "also": claim.also}
    for key, texts in relations.items():
        with under(key):
            for link in definitions.relations(*texts):
                _require_known(link, names if key == "given" else found)


def check_closed_form(claim: ClosedFormClaim) -> None:
    Definitions(claim.where).scope(own=("klinf", *PARAMETERS))


def _require_class(node: Call) -> None:
    """Its arguments have no values yet, so only its name can be wrong."""
    try:
        read_class(node.name)
    except InputError as error:
        if error.cause.startswith("there is no class"):
            raise


def _check_ranged_laws(
    claim: TailClaim | WorstCaseClaim, laws: Iterable[tuple[KeyPath, str]]
) -> None:
    definitions, ranges = Definitions(claim.where), dict[str, tuple[Fraction, Fraction]]()
    for name, ends in claim.ranges.items():
        with under("ranges", name), working_precision():
            ranges |= read_ranges({name: ends}, definitions.formula)
    for path, text in laws:
        with under(*path):
            law = definitions.term(text)
            _require_known(law, ranges)
            ranged_family(law, ranges, None)


def _on_one_instance(claim: WorstCaseClaim) -> RegretClaim:
    """The plain claim on one of the instances, to be checked in its place."""
    if not (claim.instances or claim.laws or claim.law_class):
        fix = "add instances = [[...]], or laws and ranges, or law_class"
        raise FaultError(("instances",), "a regret claim needs it", fix)
    for place, arms in enumerate(claim.instances):
        if len(arms) < 2:
            raise FaultError(("instances", place), "it has fewer than two arms", "list two or more")
    laws: list[tuple[KeyPath, str]] = [(("laws", i), law) for i, law in enumerate(claim.laws)]
    for place, arms in enumerate(claim.instances):
        laws += [(("instances", place, arm), law) for arm, law in enumerate(arms)]
    _check_ranged_laws(claim, laws)
    with under("arms"):
        whole_number("it", claim.arms, 2, MOST_ARMS)
    with under("ranges" if claim.ranges else "law_class"):
        return claim.on(claim.sample(), claim.runs)


def _check_bound(claim: RegretClaim, bandit: Bandit, policy: Policy) -> None:
    bound, known = claim.bound, {*_IN_BOUNDS, *policy.arguments}
    values = {"k": number(len(bandit.arms)), **policy.arguments, **bound.constants}
    for part in bound.assumes:
        if isinstance(part, Relation) or (isinstance(part, Call) and part.name in _NEED_PROOF):
            continue
        with under("assumes"):
            try:
                law_class = part if isinstance(part, Variable) else substitute(part, values)
                known |= meet(law_class, bandit, values).keys()
            except UnmetError:
                return  # on this instance the bound is never worked out
    with under("regret"):
        _require_known(bound.per_arm, known)
        _refuse_summing_over(bound.per_arm, policy.arguments)
    for name, conditions in bound.thresholds.items():
        with under("thresholds", name):
            if name in policy.arguments:
                raise InputError(f"{shorten(name)} is an argument of the policy", "rename it")
            for link in conditions:
                _require_known(link, known)
        known.add(name)


def _refuse_summing_over(bound: Formula, arguments: Mapping[str, Formula]) -> None:
    """A function of the round is taken at n, which a sum over rounds would not expect."""
    for part in subtrees([bound]):
        match part:
            case Call("sum", (term, Variable(index), *_)):
                for name in sorted(variables(term) & arguments.keys()):
                    if index in variables(arguments[name]):
                        raise InputError(
                            f"{name} may be taken at n, or at the index {index} of the sum",
                            fix="write out its formula in the sum",
                        )


def _require_known(node: Formula | Relation, known: Collection[str]) -> None:
    for name in sorted(variables(node) - set(known)):
        nearest = suggest(name, known) if known else "give it a range"
        fix = nearest if nearest.endswith("?") else f"define it, or {nearest}"
        raise InputError(f"the name {shorten(name)} has no value", fix)
