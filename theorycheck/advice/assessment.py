"""Everything that `bounds` says of an instance, put together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from theorycheck.advice.entrants import customary
from theorycheck.advice.findings import Arm, Bound, ClassFit, Findings
from theorycheck.advice.floors import assumption, fitted_classes, lower_bound, sets_a_floor
from theorycheck.advice.guarantees import certified_bound, general_claims, upper_bounds
from theorycheck.advice.race import Rules, race
from theorycheck.advice.summary import answer, summary
from theorycheck.claims.claim import Paper
from theorycheck.core.errors import shorten
from theorycheck.core.progress import Progress
from theorycheck.data.cautions import cautions
from theorycheck.data.estimates import estimate
from theorycheck.data.reading import Rewards
from theorycheck.engines.arms import check_rewards
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.classes import CLASSES, LawClass
from theorycheck.laws.finite import Sample
from theorycheck.policies.base import Policy
from theorycheck.policies.reading import read_policy
from theorycheck.regret.bandit import Bandit

_EMPIRICAL = (
    "Each arm is the empirical law of its rewards. Such a law is bounded and has every moment, "
    "whatever the true one is, and the gaps and fitted constants are estimates. The bounds hold "
    "for the true laws only as far as those are right and the rewards independent."
)


@dataclass(frozen=True)
class Question:
    horizon: int
    policies: Sequence[Policy]
    classes: Sequence[LawClass]
    runs: int | None
    seed: int


def assess(
    source: Rewards | Sequence[Law], question: Question, papers: Sequence[Paper], progress: Progress
) -> Findings:
    rewards = source if isinstance(source, Rewards) else None
    bandit = Bandit(source.laws() if isinstance(source, Rewards) else source)
    for policy in question.policies:
        check_rewards(bandit.arms, policy)
    arms = [_arm(law, to_float(gap)) for law, gap in zip(bandit.arms, bandit.gaps, strict=True)]
    notes, warnings = [], []
    if rewards is not None:
        arms, doubts = _with_estimates(arms, bandit, rewards)
        notes = [f"{rewards.source}: {'; '.join(rewards.notes)}.", _EMPIRICAL]
        warnings = rewards.warnings + doubts
    bounds = _upper(bandit, question, papers, arms, progress)
    classes = {c.text: c for c in [*fitted_classes(bandit), *question.classes]}
    assumptions, floors = _lower(bandit, question, [*classes.values()], arms, progress)
    fitting = [classes[found.law_class] for found in assumptions if found.fits == "yes"]
    entrants = _entrants(bandit, question, bounds, fitting)
    played = [] if question.runs == 0 else [*entrants.values()]
    named = [policy.text for policy in question.policies]
    vacuous = [b.policy for b in bounds if b.vacuous and b.policy and b.policy not in named]
    rules = Rules(question.horizon, question.runs, question.seed, named, vacuous)
    policies, troubles = race(bandit, played, rules, progress)
    recommended = [p.policy for p in policies if p.recommended]
    progress("certifying a bound", 0, 1)
    ranking = dict.fromkeys([*recommended, *(p.policy for p in policies), *entrants])
    bounds = (
        certified_bound([entrants[text] for text in ranking], bandit, question.horizon) + bounds
    )
    opening = answer(arms, bounds, policies, question.horizon)
    return Findings(
        source=rewards.source if rewards else None,
        horizon=question.horizon,
        seed=question.seed,
        recommended=recommended,
        answer=opening,
        summary=opening + summary(arms, bounds + floors),
        arms=arms,
        assumptions=assumptions,
        bounds=bounds + floors,
        policies=policies,
        notes=notes,
        warnings=warnings + troubles,
    )


def _arm(law: Law, gap: float) -> Arm:
    variance, kurtosis = (
        to_float(figure) if figure.is_extended_real else None
        for figure in (law.variance, law.kurtosis)
    )
    return Arm(law.text, to_float(law.mean), variance, kurtosis, gap)


def _with_estimates(
    arms: list[Arm], bandit: Bandit, rewards: Rewards
) -> tuple[list[Arm], list[str]]:
    estimates = {law.text: estimate(law) for law in bandit.arms if isinstance(law, Sample)}
    filled = [
        replace(
            arm,
            samples=found.size,
            missing=read.missing,
            mean_interval=found.mean_interval,
            variance_interval=found.variance_interval,
            kurtosis_interval=found.kurtosis_interval,
            tail_index=found.tail_index,
        )
        for arm, read, found in zip(arms, rewards.arms, estimates.values(), strict=True)
    ]
    return filled, cautions(estimates)


def _doubt(class_names: Sequence[str], arms: Sequence[Arm]) -> str:
    """Words for an assumption that the empirical laws meet and the true ones may well not."""
    forms = (form for name in class_names for form in CLASSES.get(name.partition("(")[0], ()))
    order = max((form.order for form in forms), default=LawClass.order)
    heavy = [arm.name for arm in arms if arm.tail_index is not None and arm.tail_index <= order]
    return f"doubtful for the true laws (heavy tail: {shorten(', '.join(heavy))})" if heavy else ""


def _doubted(bound: Bound, doubt: str) -> Bound:
    return replace(bound, reason=f"{bound.reason}; {doubt}") if doubt and bound.applies else bound


def _upper(
    bandit: Bandit, question: Question, papers: Sequence[Paper], arms: list[Arm], progress: Progress
) -> list[Bound]:
    claims, bounds = list(general_claims(papers)), []
    for done, (paper, claim) in enumerate(claims):
        progress("applying the guarantees", done, len(claims))
        doubt = _doubt(claim.assumes[:1], arms)
        applied = upper_bounds(paper, claim, bandit, question.horizon, question.policies)
        bounds += [_doubted(bound, doubt) for bound in applied]
    return bounds


def _lower(
    bandit: Bandit, question: Question, classes: list[LawClass], arms: list[Arm], progress: Progress
) -> tuple[list[ClassFit], list[Bound]]:
    assumptions, floors = [], []
    for done, law_class in enumerate(classes):
        progress("finding the least possible regret", done, len(classes))
        found, doubt = assumption(law_class, bandit), _doubt([law_class.name], arms)
        assumptions.append(replace(found, reason=doubt) if found.fits == "yes" else found)
        if found.fits == "yes" and (sets_a_floor(law_class) or law_class in question.classes):
            floors.append(_doubted(lower_bound(law_class, bandit, question.horizon), doubt))
    return assumptions, floors


def _entrants(
    bandit: Bandit, question: Question, bounds: list[Bound], fitting: list[LawClass]
) -> dict[str, Policy]:
    """The user's policies, the customary ones, and those with a bound here; by their text."""
    tuned = [bound.policy for bound in bounds if bound.policy and bound.value is not None]
    usual = map(read_policy, [*customary(bandit, fitting), *tuned])
    return {policy.text: policy for policy in [*question.policies, *usual]}
