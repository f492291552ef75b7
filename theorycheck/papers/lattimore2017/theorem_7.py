"""Theorem 7, which bounds KL-inf over the laws of kurtosis at most K, and equation (6)."""

from theorycheck.claims.kinds._klinf_evidence import Chart
from theorycheck.claims.kinds.klinf import Construction, KlInfClaim
from theorycheck.claims.kinds.relation import RelationClaim

_FIVE_VALUES = "discrete([-2, -1, 0, 1, 2], [1/16, 1/4, 3/8, 1/4, 1/16])"
_JACKPOT = "discrete([0, 1, 10], [0.7, 0.27, 0.03])"
_LAWS = ["bernoulli(0.8)", _FIVE_VALUES, _JACKPOT, "normal(0, 1)"]

_FIRST_BOUND = "7/5*min(1/K, gap/sd)"
_ROOM = "kurtosis + C_2*(gap/sd)*sqrt(kurtosis)*(kurtosis + 1) <= K"
_CONSTANTS = {"C": "873", "C_2": "104"}
_IN_CLASS = ["built_gap > gap", "built_kurtosis <= K"]
# The proof aims a little above the gap, and lets the excess tend to 0.
_AIM = "1.001*gap"
_EXTRACTED = "We read a text extracted from the PDF, so the slip may be the extraction's."

_any_gap = KlInfClaim(
    id="theorem-7/any-gap",
    says=(
        f"For `K >= 7/2`, KL-inf is at most `{_FIRST_BOUND}`, as a law with an outlier added shows."
    ),
    reading="The alternative is the law of `X + Y`; the proof has that of the outlier `Y` alone.",
    laws=_LAWS,
    grid={"K": ["7/2", "30"]},
    gaps=["sd/1000", "sd/10", "sd", "100*sd"],
    law_class="kurtosis(K)",
    construction=Construction("outlier", _AIM, f"min({_AIM}/sd, 1/K)"),
    relation=f"klinf <= built_kl <= {_FIRST_BOUND}",
    also=_IN_CLASS,
    chart=Chart("KL-inf as a share of the first bound", f"klinf/({_FIRST_BOUND})", "gap/sd"),
    depends_on=["lemma-9", "theorem-7/outlier-kurtosis", "theorem-7/outlier-divergence"],
    mutant={"relation": "klinf <= 0.9*min(1/K, gap/sd)"},
)

_small_gap = KlInfClaim(
    id="theorem-7/small-gap",
    says=f"If `{_ROOM}`, KL-inf is at most `C*gap^2/variance`, as a linear tilt of the law shows.",
    reading=(
        "The paper names no constants. Its proof gives `C == 873` and `C_2 == 104`, which it calls "
        "C'. The tilt is tested where the proof uses it, and costs at most 208 in place of `C`."
    ),
    laws=_LAWS,
    grid={"K": ["7/2", "30", "1000"]},
    gaps=["sd/10^5", "sd/1000", "sd/100"],
    given=[_ROOM, f"{_AIM}/sd <= sqrt(kurtosis)/(4*(2 + 3*sqrt(2)*kurtosis))"],
    where=_CONSTANTS,
    law_class="kurtosis(K)",
    construction=Construction("tilt", _AIM, "sd*sqrt(2*kurtosis)"),
    relation="klinf <= built_kl <= C*gap^2/variance",
    also=[*_IN_CLASS, "built_kl <= 208*gap^2/variance"],
    depends_on=["theorem-7/tilt-constant", "theorem-7/tilt-large-gap", "theorem-7/tilt-room"],
    mutant={"relation": "klinf <= 0.499*gap^2/variance"},
)

_printed_class = KlInfClaim(
    id="theorem-7/printed-class",
    says="The first bound holds over the laws whose kurtosis is at most the law's own.",
    reading="This is the class as printed in both displays. The proof uses the class of `K`.",
    laws=[_FIVE_VALUES],
    grid={"K": ["30"]},
    gaps=["sd"],
    law_class="kurtosis(kurtosis)",
    relation=f"klinf <= {_FIRST_BOUND}",
    expect="refuted",
    finding="erratum",
    matters=f"A subscript is missing; the proof and its use have the larger class. {_EXTRACTED}",
)

_printed_condition = KlInfClaim(
    id="theorem-7/printed-condition",
    says=(
        "With our constants, `C == 873` and `C_2 == 104`, the second bound holds when its "
        "condition has the gap itself, in the reward's units."
    ),
    reading=(
        "The paper names no constants; ours follow from its proof, and serve at a variance of 1. "
        "Others are not checked. We expect smaller rewards to defeat them alike."
    ),
    laws=["bernoulli(0.9)/10^9"],
    grid={"K": ["kurtosis + 10^-5"]},
    gaps=["sd/10^10", "sd/10^4"],
    given=[_ROOM.replace("(gap/sd)", "gap")],
    where=_CONSTANTS,
    law_class="kurtosis(K)",
    relation="klinf <= C*gap^2/variance",
    expect="refuted",
    finding="erratum",
    matters=(
        "The proof takes the variance to be 1, and the statement does not scale it back. "
        f"{_EXTRACTED}"
    ),
)

CLAIMS = [
    KlInfClaim(
        id="equation-6",
        says=(
            "For kurtosis at most `K`, the lower bound of equation (6) is at least "
            "`5/7*max(K*gap, sd)` per `log(n)` for each suboptimal arm, as Theorem 7 implies."
        ),
        reading="Equation (6) itself is cited. We compute its bound, `gap/klinf`, and compare.",
        laws=["bernoulli(0.4)", _FIVE_VALUES, "normal(0, 1)", "uniform(-1, 1)", "laplace(0, 1)"],
        gaps=["0.1", "1", "10"],
        where={"K": "9"},
        law_class="kurtosis(K)",
        relation="gap/klinf >= 5/7*max(K*gap, sd)",
        depends_on=["theorem-7/any-gap"],
        mutant={"relation": "gap/klinf >= 6/5*max(K*gap, sd)"},
    ),
    _any_gap,
    _small_gap,
    RelationClaim(
        id="theorem-7/tilt-room",
        says=(
            "For a tilt of size `x <= 1/2`, our bound on the new kurtosis is within the room that "
            "`C_2 == 100` leaves."
        ),
        reading=(
            "`s` is `sqrt(kappa)`, and `x` is the proof's bound on the tilt, rounded up. That the "
            "left side bounds the kurtosis is not checked: the tilt moves each even moment by a "
            "share of at most `x`, and Minkowski's inequality recentres."
        ),
        relation="s^2*(1 + x)*(1 + Delta)^4/(1 - x - Delta^2)^2 <= s^2 + C_2*Delta*s*(s^2 + 1)",
        given=["s >= 1", "Delta > 0", "x <= 1/2"],
        where={"x": "Delta*(4/s + 8.486*s)", "C_2": "100"},
        depends_on=["theorem-7/tilt-size"],
        mutant={"where": {"x": "Delta*(4/s + 8.486*s)", "C_2": "80"}},
    ),
    KlInfClaim(
        id="theorem-7/small-constants",
        says="The second bound seems to hold with `C == 1` and `C_2 == 2`, far below the proof's.",
        reading="Each `K` is the least that the condition allows, which is the hardest case.",
        laws=["bernoulli(0.5)", "bernoulli(0.8)", "bernoulli(0.99)", f"-{_JACKPOT}"],
        grid={
            "x": ["1/10^4", "1/100", "1/10", "1/2"],
            "K": ["max(7/2, kurtosis + C_2*x*sqrt(kurtosis)*(kurtosis + 1))"],
        },
        gaps=["x*sd"],
        where={"C": "1", "C_2": "2"},
        law_class="kurtosis(K)",
        relation="klinf <= C*gap^2/variance",
        mutant={"where": {"C": "1/2", "C_2": "2"}},
    ),
    KlInfClaim(
        id="theorem-7/looseness",
        says=(
            "For this law of kurtosis 2.5, the first bound is at least 7/5 times KL-inf. It comes "
            "near that for large gaps and classes, and is far above for small gaps."
        ),
        laws=[_FIVE_VALUES],
        grid={"K": ["7/2", "10", "30", "100", "1000"]},
        gaps=["sd/1000", "sd/100", "sd/10", "sd", "10*sd", "100*sd"],
        law_class="kurtosis(K)",
        relation=f"7/5*klinf <= {_FIRST_BOUND}",
        chart=Chart("The first bound over KL-inf", f"{_FIRST_BOUND}/klinf", "gap/sd", "K"),
        mutant={"relation": f"1.41*klinf <= {_FIRST_BOUND}"},
    ),
    _printed_class,
    _printed_class.repaired(
        says="It holds over the laws of kurtosis at most `K`.",
        law_class="kurtosis(K)",
        mutant={"relation": "klinf <= 0.9*min(1/K, gap/sd)"},
    ),
    _printed_condition,
    _printed_condition.repaired(
        says="It holds when the condition has the gap in units of the standard deviation.",
        given=[_ROOM],
        mutant={"relation": "klinf <= 0.499*gap^2/variance"},
    ),
]
