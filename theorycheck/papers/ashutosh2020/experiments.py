"""Section 5: each sentence of its conclusions, and its experiments carried past the thresholds."""

from dataclasses import replace

from theorycheck.claims.context import EFFORTS
from theorycheck.claims.kinds.comparison import ComparisonClaim
from theorycheck.claims.kinds.regret import Experiment, RegretClaim
from theorycheck.papers.ashutosh2020.kinds.league import LeagueClaim
from theorycheck.papers.ashutosh2020.regret_bounds import SUBGAUSSIAN, THEOREM_3

_FIRST_ARMS = ["normal(1.7, 1)", "normal(3.7, 3)"]
_SECOND_ARMS = ["normal(0, 1)", "normal(1, 10)"]
_SLOWER, _FASTER = "f=log(t)^1.6", "f=log(t)^2"
_HORIZON = "We read the second parameter as the standard deviation, and the horizon as `10^5`."

# The paper's 200 runs, and enough short ones for a valid confidence limit to tell the order.
_TRIALS = [(1_000, 3_000), (10_000, 200), (100_000, 200)]


def _ordered(name: str, says: str, arms: list[str], better: str, worse: str) -> ComparisonClaim:
    return ComparisonClaim(
        id=f"section-5/{name}",
        says=says,
        reading=_HORIZON,
        arms=arms,
        better=better,
        worse=worse,
        trials=_TRIALS,
        mutant={"better": worse, "worse": better},
    )


def _below_bound(theorem: RegretClaim, name: str, policy: str) -> RegretClaim:
    return RegretClaim(
        id=f"section-5/{name}",
        says=f"In the first experiment, the regret of `{policy}` is well below its bound.",
        reading=f"{_HORIZON} No theorem promises this: every threshold lies far beyond it.",
        policy=f"{policy}(f)",
        regret=theorem.regret,
        instances=[Experiment(_FIRST_ARMS, f"{policy}({f})") for f in (_SLOWER, _FASTER)],
        start=1_000,
        mutant={"played": "round_robin"},
    )


def _past_threshold(
    theorem: RegretClaim, name: str, policy: str, *plays: tuple[float, int]
) -> RegretClaim:
    """`plays` are a horizon and a number of runs at quick effort, then perhaps at full effort."""
    return replace(
        theorem,
        id=f"section-5/{name}",
        says=f"Carried on past its threshold, the first experiment on `{policy}` meets the bound.",
        reading=(
            "This experiment is ours. With `f == log(t)^1.6` the threshold is out of any "
            "simulator's reach, so only the starvation probe looks there."
        ),
        policy=f"{policy}(f)",
        instances=[
            *(
                Experiment(_FIRST_ARMS, f"{policy}({_FASTER})", horizon, runs, effort)
                for (horizon, runs), effort in zip(plays, EFFORTS, strict=False)
            ),
            Experiment(_FIRST_ARMS, f"{policy}({_SLOWER})", runs=0),
        ],
        depends_on=[theorem.id],
        mutant={"played": "greedy"},
    )


_ROBUST = [
    "r_ucb(f=log(t)^2)",
    "r_ucb_g(f=1 + log(t))",
    "r_ucb_g_mom_forced(f=1 + log(log(t))/10, g=1/(2 + log(log(t))/10))",
]


def _league(name: str, arms: list[str], kappa: int, others: list[str]) -> LeagueClaim:
    return LeagueClaim(
        id=f"section-5/{name}-tails",
        says=(
            f"On {name} tails, the policies of both papers pay more than the least that a policy "
            "which knows only a bound on the kurtosis must."
        ),
        reading="This experiment is ours.",
        arms=arms,
        law_class=f"kurtosis({kappa})",
        policies=[*_ROBUST, f"kurtosis_ucb(kappa={kappa})"],
        others=["ucb1", "greedy"],
        others_at_full_effort=[
            *others,
            *(
                f"{variant}(kappa={kappa})"
                for variant in ("kurtosis_ucb_fast", "kurtosis_ucb_catoni")
            ),
            *("ucb(sigma=1, alpha=1)", "ucb_v", "moss", "ucb_normal", "round_robin"),
        ],
        mutant={"factor": 10_000},
    )


CLAIMS = [
    _ordered(
        "r-ucb-scaling",
        "For R-UCB, the faster growing `f` has the larger regret, even at short horizons.",
        _FIRST_ARMS,
        better=f"r_ucb({_SLOWER})",
        worse=f"r_ucb({_FASTER})",
    ),
    _ordered(
        "r-ucb-g-scaling",
        "For R-UCB-G, the faster growing `f` has the larger regret, even at short horizons.",
        _FIRST_ARMS,
        better=f"r_ucb_g({_SLOWER})",
        worse=f"r_ucb_g({_FASTER})",
    ),
    _below_bound(SUBGAUSSIAN, "r-ucb-bound", "r_ucb"),
    _below_bound(THEOREM_3, "r-ucb-g-bound", "r_ucb_g"),
    *(
        _ordered(
            f"truncation-costs/{name}",
            f"On these light-tailed arms, R-UCB has less regret than R-UCB-G for the {name} `f`.",
            _FIRST_ARMS,
            better=f"r_ucb({f})",
            worse=f"r_ucb_g({f})",
        )
        for name, f in (("slower", _SLOWER), ("faster", _FASTER))
    ),
    _ordered(
        "prior",
        "A rough guess of `sigma`, built into `f`, lowers the regret at short horizons.",
        _SECOND_ARMS,
        better="r_ucb(f=512 + log(t))",
        worse="r_ucb(f=log(t))",
    ),
    _past_threshold(SUBGAUSSIAN, "r-ucb-past-threshold", "r_ucb", (1e9, 30), (1e12, 40)),
    _past_threshold(THEOREM_3, "r-ucb-g-past-threshold", "r_ucb_g", (1e15, 3)),
    _league("light", ["beta(4, 2)", "beta(2, 4)"], 3, ["kl_ucb", "thompson", "ucb_uniform"]),
    _league("heavy", ["student_t(5) + 1", "student_t(5)"], 10, []),
]
