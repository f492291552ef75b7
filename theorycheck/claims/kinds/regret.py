"""Claims that a policy's regret, or its pulls of each worse arm, are at most some bound."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Annotated, Any

from theorycheck.claims.context import ERROR_RATE, Context, Effort
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Outcome
from theorycheck.claims.faults import FaultError, under
from theorycheck.claims.keys import FormulaText, PolicyKey, RelationText, TermText, require_known
from theorycheck.claims.kinds._proving import settled
from theorycheck.claims.kinds._regret_verdict import judge
from theorycheck.claims.lemmas import Argued
from theorycheck.claims.simulations import probed, simulated, with_more_runs
from theorycheck.core.counts import whole_number
from theorycheck.core.errors import InputError, OutOfRangeError, shorten
from theorycheck.core.verdicts import Verdict
from theorycheck.engines.arms import check_rewards
from theorycheck.engines.simulation import LONGEST_HORIZON
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.scopes import Role, subtrees
from theorycheck.formulas.tree import (
    Call,
    Formula,
    Variable,
    number,
    substitute,
    variables,
)
from theorycheck.laws.declarations import constants_of
from theorycheck.laws.law_class import UnmetError
from theorycheck.policies.arguments import Open, positive
from theorycheck.policies.base import IndexPolicy, Policy
from theorycheck.policies.own import is_own
from theorycheck.policies.reading import general_policy, policy_text, read_policy
from theorycheck.prover.answers import Decision
from theorycheck.prover.transcripts import is_replaying
from theorycheck.regret.bandit import Bandit
from theorycheck.regret.bounds import ARM_FIGURES, INSTANCE_FIGURES, Form, RegretBound
from theorycheck.regret.hypotheses import Assumption, meet
from theorycheck.regret.pace import shortfall
from theorycheck.regret.trial import Scope, Trial, round_text
from theorycheck.theorems.arms import NoProofError
from theorycheck.theorems.pull_counting import Counting
from theorycheck.theorems.regret import prove_regret

_FULL_EFFORT = 5
_LATEST_START = 10**300
_SCOPES = {
    "to-horizon": "for every `n` from {start} to {horizon}",
    "from-threshold": "for every `n` past the thresholds",
    "eventually": "for all large enough `n`",
}


RESERVED = ("n", "k", "t", "u", "gap", "mean", "var", "variance", "kurtosis")
_FORMS: dict[Form, str] = {
    "regret": "the regret of `{policy}` is at most the sum, over suboptimal arms, of `{bound}`",
    "total_regret": "the regret of `{policy}` is at most `{bound}`",
    "pulls": "the pulls of each suboptimal arm by `{policy}` are at most `{bound}`",
}


def _assumption(definitions: Definitions, text: str) -> Sequence[Assumption]:
    is_relation = any(sign in text for sign in ("<", ">", "==", "!="))
    return definitions.relations(text) if is_relation else [definitions.term(text)]


_AssumptionText = Annotated[str, _assumption]


@dataclass(frozen=True)
class Experiment:
    """Arms, with settings that take the place of the claim's own."""

    arms: Sequence[TermText]
    policy: PolicyKey = ""
    horizon: int | float | None = None
    runs: int | None = None
    """With 0, only the starvation probe looks at this instance."""
    effort: Effort = "quick"
    """The least effort at which it is tried."""


@dataclass(frozen=True, kw_only=True)
class RegretClaim(Argued):
    """If it assumes a class, it is about all instances that meet its assumptions, and a proof is
    tried. Each listed instance is simulated, and probed for rare events that starve the best arm.
    """

    FIGURES = ("best_mean", "gap_sum", "klinf")

    policy: PolicyKey
    regret: FormulaText = ""
    """For each suboptimal arm: in n, k, its figures, the instance's and the policy's arguments."""
    total_regret: FormulaText = ""
    """In place of `regret`: for all arms together, so in no figure of one."""
    pulls: FormulaText = ""
    """In place of `regret`: a bound on each suboptimal arm's pulls."""
    probability: FormulaText = ""
    """The bound is then on a single run, and fails with at most this chance."""
    instances: Sequence[Sequence[TermText] | Experiment]
    horizon: int | float = 100_000
    start: int | float = 1
    runs: int = 200
    """At quick effort; full effort plays five times as many."""
    holds: Scope = "to-horizon"
    assumes: Sequence[_AssumptionText] = ()
    thresholds: Mapping[str, Sequence[RelationText]] = field(default_factory=dict)
    where: Mapping[str, TermText] = field(default_factory=dict)
    general: bool = True
    """If false, it is about the listed instances alone, and no proof is tried."""
    confidence: FormulaText = ""
    """Help for a proof: in t, the chance allowed for one index to be off in round t."""
    played: PolicyKey = ""
    """A policy to play in place of the one that the bound is about: a negative control."""

    @property
    def verdict_if_true(self) -> Verdict:
        return Verdict.SUPPORTED

    @property
    def form(self) -> Form:
        given = [form for form in _FORMS if getattr(self, form)]
        if not given:
            fix = "add regret = ..., or total_regret or pulls"
            raise FaultError(("regret",), "a claim of kind regret needs it", fix)
        if given[1:]:
            raise FaultError((given[1],), f"{given[0]} is given too", "make two claims of them")
        return given[0]

    @property
    def bound(self) -> RegretBound:
        definitions = Definitions(self.where)
        defined = {name: definitions.term(name) for name in self.where}
        return RegretBound(
            definitions.formula(getattr(self, self.form)),
            [part for text in self.assumes for part in _assumption(definitions, text)],
            {name: definitions.relations(*texts) for name, texts in self.thresholds.items()},
            {name: value for name, value in defined.items() if not variables(value)},
            self.form,
            definitions.formula(self.probability) if self.probability else None,
        )

    def check(self, context: Context) -> Outcome:
        sampled = cache(partial(self._sampled, context))

        def prove() -> Decision | None:
            found = self._proved(context)
            is_untested = not is_replaying() and sampled().verdict == Verdict.UNDECIDED
            if (
                found
                and found.verdict == Verdict.PROVED
                and is_untested
                and not self._applies(context)
            ):
                raise NoProofError(
                    "it may be vacuous: no instance that was tried is shown to meet its "
                    "assumptions and to reach its thresholds"
                )
            return found

        return settled(context, sampled, prove)

    def _applies(self, context: Context) -> bool:
        return any(trial.bound.ever_applies for trial in self.trials(context, simulate=False))

    def _assumed(self, policy: Policy) -> RegretBound:
        return self.bound

    @property
    def _classes(self) -> list[Formula]:
        return self.bound.classes

    def _general_policy(self) -> tuple[Policy, Open]:
        if not isinstance(self.policy, str) or is_own(self.policy) or self.played:
            raise NoProofError("only a built-in policy or an index formula has a definition")
        is_call = "(" in self.policy
        return general_policy(
            text_of(Definitions(self.where).term(self.policy)) if is_call else self.policy
        )

    def _proved(self, context: Context) -> Decision | None:
        self._validate_names()  # a certificate's claim has not been vetted
        if not (self.general and self._classes):
            return None
        (policy, free), definitions = self._general_policy(), Definitions(self.where)
        if not isinstance(policy, IndexPolicy):
            raise NoProofError("pull counting is for index policies")
        counting = Counting(policy, self._assumed(policy), int(self.start), free.restrictions)
        chance = definitions.formula(self.confidence) if self.confidence else None
        found = prove_regret(
            counting, self.help(context, definitions, free.functions, policy.arguments), chance
        )
        if self.holds == "eventually" and self.thresholds and found.verdict == Verdict.PROVED:
            raise NoProofError("it holds past its thresholds, but they are not shown to exist")
        return found

    def _sampled(self, context: Context) -> Outcome:
        if context.verdict_only:
            for trial in self.trials(context, simulate=False):
                if trial.refutation:
                    return judge([trial])
        return judge([with_more_runs(trial, context) for trial in self.trials(context)])

    def trials(self, context: Context, simulate: bool = True) -> list[Trial]:
        listed = [i if isinstance(i, Experiment) else Experiment(i) for i in self.instances]
        tried = [i for i in listed if i.effort in ("quick", context.effort)]
        if not tried:
            raise InputError("a regret claim has no instance", "list the arms of at least one")
        tried = tried if simulate else [replace(instance, runs=0) for instance in tried]
        trials = [trial for instance in tried for trial in self._trials(instance, context)]
        return [replace(trial, error_rate=ERROR_RATE / len(trials)) for trial in trials]

    def _validate_names(self) -> None:
        scope = Definitions(self.where).scope(own=RESERVED)
        for key in ("thresholds", "ranges"):
            for name in getattr(self, key, ()):
                with under(key, name):
                    scope.declare(name, Role.LISTED)

    def validate(self) -> None:
        _ = self.form
        self._validate_names()
        with under("horizon"):
            horizon = whole_number("it", self.horizon, 1, LONGEST_HORIZON)
        with under("start"):
            whole_number(
                "it", self.start, 1, horizon if self.holds == "to-horizon" else _LATEST_START
            )
        with under("runs"):
            whole_number("it", self.runs, 0)
        self._validate_instances()

    def _validate_instances(self) -> None:
        with under("policy"):
            is_tuned = self.instances and all(getattr(i, "policy", "") for i in self.instances)
            is_open = is_tuned and isinstance(self.policy, str) and not is_own(self.policy)
            policy = (
                self._general_policy()[0]
                if is_open and not self.played
                else self.policy_from(self.policy)
            )
        with under("played"):
            played = self.policy_from(self.played) if self.played else None
        with under("assumes"):
            _ = self.bound
        if not self.instances:
            raise FaultError(
                ("instances",), "it is empty", 'give [["bernoulli(0.5)", "constant(0)"]]'
            )
        for place, listed in enumerate(self.instances):
            instance = listed if isinstance(listed, Experiment) else Experiment(listed)
            with under("instances", place):
                tuned = self.policy_from(instance.policy) if instance.policy else policy
                bandit = Bandit(text_of(Definitions(self.where).term(arm)) for arm in instance.arms)
                check_rewards(bandit.arms, played or tuned)
                if instance.horizon is not None:
                    whole_number("the horizon", instance.horizon, 1, LONGEST_HORIZON)
                whole_number("the number of runs", instance.runs or 0, 0)
            _check_bound(self, bandit, tuned)

    def formal(self) -> Sequence[str]:
        scope = _SCOPES[self.holds].format(
            start=round_text(self.start), horizon=round_text(self.horizon)
        )
        if self.holds == "from-threshold" and not self.thresholds:
            scope = "for every `n`"
        scope += ", past the thresholds" * bool(self.thresholds and self.holds == "to-horizon")
        scope += f", from {round_text(self.start)}" * (
            self.start > 1 and self.holds == "from-threshold"
        )
        conditions = [text for texts in self.thresholds.values() for text in texts]
        policy, bound = policy_text(self.played or self.policy), getattr(self, self.form)
        in_a_run = f"in a single run, except with probability at most `{self.probability}`"
        return [
            _FORMS[self.form].format(policy=policy, bound=bound),
            *[in_a_run] * bool(self.probability),
            scope,
            *[f"assuming {', '.join(f'`{text}`' for text in self.assumes)}"] * bool(self.assumes),
            *self._fixed_constants(),
            *(
                f"`{name}` is the first round from which {' and '.join(f'`{c}`' for c in texts)}"
                for name, texts in self.thresholds.items()
            ),
            *Definitions(self.where).lines(
                [policy_text(self.policy), bound, self.probability, *conditions, *self.assumes]
            ),
        ]

    def _fixed_constants(self) -> list[str]:
        """A definition or an argument that is named as a constant of the class narrows it."""
        known = {**self.bound.constants}
        names = frozenset().union(*map(constants_of, self.bound.classes))
        if names and isinstance(self.policy, str) and not is_own(self.policy):
            with suppress(InputError):
                known = {**replace(self, played="")._general_policy()[0].arguments, **known}
        return [
            f"on arms for which `{name} == {text_of(known[name])}` is valid"
            for name in sorted(names & known.keys())
            if known[name] != Variable(name)
        ]

    def policy_from(self, text: Any) -> Policy:
        """A name alone is the policy, even if a definition shares it."""
        written_out = self.where and isinstance(text, str) and "(" in text
        return read_policy(text_of(Definitions(self.where).term(text)) if written_out else text)

    def _trials(self, instance: Experiment, context: Context) -> list[Trial]:
        definitions = Definitions(self.where)
        bandit = Bandit(text_of(definitions.term(arm)) for arm in instance.arms)
        tuned = self.policy_from(instance.policy or self.policy)
        policy = self.policy_from(self.played) if self.played else tuned
        horizon = whole_number("the horizon", instance.horizon or self.horizon, 1, LONGEST_HORIZON)
        runs = self.runs if instance.runs is None else instance.runs
        runs = whole_number("the number of runs", runs, 0) * context.by_effort(1, _FULL_EFFORT)
        bound = self.bound.on(bandit, tuned)
        start = whole_number("the first round", self.start, 1, _LATEST_START)
        played, out_of_range = None, ""
        if runs and bound.total is not None:
            try:
                played = simulated(context, bandit, policy, horizon, runs)
            except OutOfRangeError as error:
                out_of_range = str(error)
        whole = Trial(
            bandit=bandit,
            policy=policy,
            bound=bound,
            scope=self.holds,
            start=None if bound.start is None else max(start, bound.start),
            horizon=horizon,
            runs=played,
            probe=probed(context, bandit, policy),
            error_rate=ERROR_RATE,
            seed_for=partial(context.seed_for, str(bandit), policy.text),
            find_shortfall=partial(shortfall, bandit, policy),
            out_of_range=out_of_range,
        )
        return [replace(whole, bound=part) for part in bound.parts()]


def _check_bound(claim: RegretClaim, bandit: Bandit, policy: Policy) -> None:
    bound, known = claim.bound, {"n", "t", "k", *INSTANCE_FIGURES, *policy.arguments}
    classes = bound.classes
    with under(claim.form):
        own = sorted(variables(bound.formula) & {*ARM_FIGURES} - known)
        if own and claim.form == "total_regret":
            raise InputError(f"{own[0]} is a figure of one arm", "give the bound as regret")
        if "klinf" in own and len(classes) != 1:
            raise InputError("klinf needs a class", 'name just one, as in assumes = ["bernoulli"]')
    values = {"k": number(len(bandit.arms)), **policy.arguments, **bound.constants}
    for part in classes:
        with under("assumes"):
            try:
                law_class = part if isinstance(part, Variable) else substitute(part, values)
                known |= meet(law_class, bandit, values).keys()
            except UnmetError:
                return  # on this instance the bound is never worked out
    with under("probability"):
        if bound.probability is not None:
            require_known(bound.probability, known)
            if not variables(bound.probability):
                positive("it", bound.probability, most=1)
    known |= {*ARM_FIGURES}
    with under(claim.form):
        require_known(bound.formula, known)
        _refuse_summing_over(bound.formula, policy.arguments)
    known.remove("klinf")
    for name, conditions in bound.thresholds.items():
        with under("thresholds", name):
            if name in policy.arguments:
                raise InputError(f"{shorten(name)} is an argument of the policy", "rename it")
            for link in conditions:
                require_known(link, known)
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
