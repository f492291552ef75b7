"""The verdict on a tail bound, and its evidence, from the trials of a survey."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from flint import arb

from theorycheck.claims.context import ERROR_RATE
from theorycheck.claims.evidence import Cell, Evidence, Outcome, Table, undecided
from theorycheck.claims.kinds._algebra import at
from theorycheck.core.plots import Plot, Series
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Variable
from theorycheck.numerics.decimals import shown
from theorycheck.numerics.reals import Real
from theorycheck.probability.survey import Survey
from theorycheck.probability.tail_bounds import DRAW, Case, TailTrial

_MOST_ROWS, _MOST_CURVES = 12, 6


def outcome_of_survey(survey: Survey) -> Outcome:
    left_out = [f"Left out, {_cases(count)}: {why}." for why, count in survey.skipped.items()]
    if not survey.trials:
        reasons = "; ".join(reason for reason, _ in survey.skipped.most_common(3))
        return undecided(f"No case could test the bound: {reasons}.")
    trials = sorted(survey.trials, key=lambda trial: -trial.log_use)
    if survey.refuted:
        # The first exact one is the simplest, since users list small cases first.
        refuting = [trial for trial in survey.trials if trial.refutes]
        witness = min(refuting, key=lambda trial: trial.chance.method != "exact")
        verdict, evidence, relied_on = Verdict.REFUTED, _refutation(survey, witness), [witness]
    elif doubt := _doubt(survey.trials):
        verdict, evidence, relied_on = Verdict.UNDECIDED, Evidence(doubt), trials
    else:
        verdict, evidence, relied_on = Verdict.SUPPORTED, _support(survey, trials), trials
    searched = f"A search tried {survey.searched} laws, and kept the worst for each setting."
    evidence = replace(
        evidence,
        steps=[*evidence.steps, *[searched] * bool(survey.searched), *left_out],
        tables=[_table(trials)],
        plots=_plots(trials),
    )
    return Outcome(verdict, evidence, _trusts(relied_on))


def in_case(case: Case) -> str:
    variables = case.describe()
    return f"for `{variables.pop('law')}`{at(variables)}"


def _doubt(trials: Sequence[TailTrial]) -> str:
    """Why a bound that was not refuted is not supported either, if that is so."""
    for trial in trials:
        if trial.turns_on_rounding:
            return (
                f"Rounding would decide it {in_case(trial.case)}: the bound fails if the "
                "estimates that are too close to the threshold to call are counted."
            )
        # Halfway to the lower limit, so that the noise about a tight bound seldom counts.
        if trial.chance.low * trial.chance.estimate > trial.bound**2:
            return (
                f"The probability is about `{shown(trial.chance.estimate)}` {in_case(trial.case)}, "
                f"against a bound of `{shown(trial.bound)}`: too close to call with these draws."
            )
    if any(trial.within or trial.chance.low > 0 for trial in trials):
        return ""
    return "Nothing was tested: no draw met the event, and the bound is too small to confirm."


def _refutation(survey: Survey, trial: TailTrial) -> Evidence:
    exact = trial.chance.method == "exact"
    how = "" if exact else f" (a lower confidence limit, by {trial.chance.method})"
    met = [f"The law is in `{survey.law_class.text}`."] if survey.law_class else []
    met += ["Every hypothesis was checked in this case."] * bool(survey.bound.given)
    event = survey.bound.deviation
    if event.of != Variable(DRAW) and event.centre == Variable("mean"):
        how += f" (`mean` is that of the law, not of `{text_of(event.of)}`)"
    return Evidence(
        f"It is false {in_case(trial.case)}: the probability is at least "
        f"`{shown(trial.chance.low)}`{how}, against a bound of `{shown(trial.bound)}`.",
        steps=met,
        witness=trial.case.describe(),
        figures={
            "probability": _cell(trial.chance.low),
            "bound": _cell(trial.bound),
            "error_rate": 0.0 if exact else ERROR_RATE,
        },
    )


def _support(survey: Survey, trials: Sequence[TailTrial]) -> Evidence:
    worst = trials[0]
    simulated = any(trial.chance.method != "exact" for trial in trials)
    exact = sum(trial.settled_exactly for trial in trials)
    summary = f"No violation in {_cases(len(trials))}, {exact} of them exact."
    slack = worst.bound / worst.chance.estimate if worst.chance.estimate > 0 else None
    if slack is not None:
        summary += f" The bound is `{shown(slack, 3)}` times the probability {in_case(worst.case)}."
    steps, divisor = [], None
    if false := survey.least_false_divisor():
        divisor = float(false[0])
        summary += f" It is false with the deviation divided by {divisor:g}."
        steps.append(
            f"With the deviation divided by {divisor:g}, it fails {in_case(false[1].case)}."
        )
    # A trial refutes any bound below its lower limit.
    factors = [trial.bound / trial.chance.low for trial in trials if trial.chance.low > 0]
    caught = min(factors, key=lambda factor: factor.mid(), default=None)
    return Evidence(
        summary,
        steps=steps,
        figures={
            "cases": len(trials),
            "exact_cases": exact,
            "slack": None if slack is None else _cell(slack),
            "deviation_slack": divisor,
            "smallest_violation_caught": None if caught is None else _cell(caught),
            "error_rate": ERROR_RATE if simulated else 0.0,
        },
        blind_spot=_blind_spot(trials, caught),
    )


def _blind_spot(trials: Sequence[TailTrial], caught: Real | None) -> str:
    unsure = [trial for trial in trials if not trial.within]
    text = f"In {len(trials) - len(unsure)} of {_cases(len(trials))} the tail is shown to be within"
    text += " the bound"
    if unsure:
        largest = max((trial.chance.high for trial in unsure), key=lambda high: high.mid())
        text += f"; in the rest, a probability up to `{shown(largest, 2)}` is not ruled out"
    if caught is not None:
        text += f". A bound over `{shown(caught, 3)}` times smaller would have been refuted"
    return f"{text}. Laws and values that were not tried are unseen."


def _table(trials: Sequence[TailTrial]) -> Table:
    rows = []
    for trial in trials[:_MOST_ROWS]:
        variables, chance = trial.case.describe(), trial.chance
        law = variables.pop("law")
        numbers = chance.low, chance.estimate, chance.high, trial.bound
        setting = at(variables).removeprefix(" at ")
        rows.append([f"`{law}`", setting, chance.method, *map(_cell, numbers)])
    headings = ["Law", "Setting", "Method", "At least", "Probability", "At most", "Bound"]
    return Table("The cases that use most of the bound", headings, rows)


def _plots(trials: Sequence[TailTrial]) -> list[Plot]:
    """The worst trial at each sample size, for the laws that come nearest to the bound."""
    curves = defaultdict[str, dict[float, float]](dict)
    # Tails of 10^-1000 would flatten the points that matter.
    lowest = min(-100, 4 * trials[0].log_use)
    for trial in trials:
        if lowest < trial.log_use < float("inf"):
            sizes = curves[trial.case.population.law.text]
            sizes.setdefault(float(trial.case.values["n"]), trial.log_use / float(arb(10).log()))
    sizes_seen = sorted({n for curve in curves.values() for n in curve})
    if len(sizes_seen) < 2:
        return []
    series = [
        Series(law, sorted(curve), [curve[n] for n in sorted(curve)], style="points")
        for law, curve in list(curves.items())[:_MOST_CURVES]
    ]
    return [
        Plot(
            "How much of the bound is used",
            "sample size n",
            "log10 of probability/bound",
            [*series, Series("the bound", sizes_seen, [0.0] * len(sizes_seen), style="dashed")],
            log_x=True,
            caption="Each point is a law's worst setting, and one above 0 breaks the bound. "
            "Those far below the rest are left out.",
        )
    ]


def _trusts(trials: Sequence[TailTrial]) -> list[str]:
    simulated = any(trial.chance.method != "exact" for trial in trials)
    integrated = any(trial.case.population.used_quadrature for trial in trials)
    return ["Arb", "SymPy", *["NumPy", "SciPy"] * simulated, *["quadrature"] * integrated]


def _cell(value: Real) -> Cell:
    """Text where a float would overflow or vanish."""
    return (
        float(shown(value, 6)) if value == 0 or 1e-300 < abs(arb(value)) < 1e300 else shown(value)
    )


def _cases(count: int) -> str:
    return f"{count} case{'s' * (count != 1)}"
