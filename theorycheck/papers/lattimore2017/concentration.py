"""How the median of means and the index concentrate (Lemmas 4 to 6), and a mean may not."""

from theorycheck.claims.kinds.growth import GrowthClaim
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.kinds.tail import TailClaim
from theorycheck.claims.kinds.tail_sum import TailSumClaim
from theorycheck.claims.lemmas import ProofStep

# L is log(C_2/delta). The paper leaves the block count m open: ours is the policy's, capped at n.
_CONSTANTS = {"C_1": "sqrt(192)", "L": "1/8 + log(1/delta)", "m": "min(n, 2*floor(4*L - 1/2) + 1)"}
_MEDIAN = "median_of_means(m)"
_INDEX = "optimistic_mean(m, C_1^2*L/n, 1 - C_1*sqrt((kappa - 1)*L/n))"
_WIDTH = "C_1*sqrt(variance*L/n)"
_BLOCKS = "We take the largest odd number of blocks up to `8*L`, or `n` if that is less."

# The terms in which the library's bounds on the index apply to it.
_RATIO, _SLACK = "(C_1^2*L/n)", "(C_1*sqrt((kappa - 1)*L/n))"
_FINITE = f"1 - {_SLACK} > {_RATIO}"
_INFLATION = f"({_RATIO}/max(1 - {_SLACK}, {_RATIO}))"
_ENOUGH = "19*C_1^2*max(kappa - 1, 1, variance/epsilon^2)"
_LATE = f"n > {_ENOUGH}*(1/8 + log(1/(1/(horizon + 1))))"
_MANY = "m < n and 12 <= 192*L/n*floor(n/m) and 40/121 <= exp(-2*log(1/delta)/m)"
_OF_ONE = {"X": "X[1]", "mu": "mean", "S": "variance", "kappa": "kurtosis"}
_BY_KURTOSIS: list[str | ProofStep] = [
    ProofStep("kappa > 1", "library/one/kurtosis", _OF_ONE),
    "mean((X[1] - mean)^4) <= kappa*variance^2",
]
_SIZE = ProofStep(by="library/median/size", taking={"blocks": "m"})
_SHARE = {"y": "log(1/delta)", "m": "m"}
_AS_OURS = {"blocks": "m", "L": "log(1/delta)", "mu": "mean", "S": "variance", "r": _RATIO}

_RARE_OUTLIERS = "discrete([-60, 0, 60], [1/7200, 3599/3600, 1/7200])"
_UNIT_LAWS = [_RARE_OUTLIERS, "normal(0, 1)", "exponential(1)", "bernoulli(0.5)"]
_ENOUGH_SAMPLES = ["variance > 0", "n >= L/2"]
_SIZES = ["ceil(L/2)", "ceil(8*L)", "ceil(15*L)", 10_000]


def _seldom_high(late: str) -> list[str | ProofStep]:
    """That the index is seldom `epsilon` above the mean, once the sample is `late`."""
    return [
        *_BY_KURTOSIS,
        f"implies({late}, 16*{_RATIO} <= 1 and 16*{_RATIO}*(kappa - 1) <= 1 and "
        f"16*{_RATIO}*variance <= epsilon^2)",
        ProofStep(by="lemma-4/blocks", taking={"delta": "delta"}),
        _SIZE,
        f"implies({late}, {_SLACK} <= 1/4 and {_FINITE} and {_INFLATION} <= 4*{_RATIO}/3)",
        ProofStep(f"implies({late}, {_MANY})", "lemma-5/many-samples", _SHARE),
        f"implies({late}, m == 2*floor(m/2) + 1)",
        ProofStep(
            f"implies({late}, prob(estimate >= mean + epsilon) <= 2*delta)",
            "library/optimism/high",
            {**_AS_OURS, "level": "mean + epsilon", "a": "epsilon", "c": _INFLATION},
        ),
    ]


def _with_constant(c_1: float) -> dict[str, object]:
    return {"where": {**_CONSTANTS, "C_1": str(c_1)}}


_lemma_4 = TailClaim(
    id="lemma-4",
    says=(
        "For any law with a variance and any sample size `n`, the median of means misses the mean "
        "by `C_1*sqrt(variance*log(C_2/delta)/n)` or more with probability at most `delta`."
    ),
    reading=(
        f"The paper gives no block count. {_BLOCKS} The counterexample does not depend on this: "
        "it has one sample, which any median of means returns as it is."
    ),
    estimator=_MEDIAN,
    deviation=_WIDTH,
    where=_CONSTANTS,
    laws=[_RARE_OUTLIERS],
    law_class="variance(1)",
    sizes=[1, 2],
    deltas=[0.0001],
    expect="refuted",
    finding="gap",
    matters=(
        "This cited lemma lacks a hypothesis: it fails for very few samples, or for a constant. "
        "The index is infinite until far later, so no result of the paper is harmed."
    ),
)

_display = TailClaim(
    id="lemma-5/display",
    says=(
        "With probability at least `1 - 2*delta`, the median of means itself is at most the "
        "confidence width."
    ),
    estimator=_MEDIAN,
    side="upper",
    centre="0",
    deviation=_WIDTH,
    strict=True,
    probability="2*delta",
    where=_CONSTANTS,
    laws=["normal(100, 1)"],
    sizes=[10_000],
    deltas=[0.1, 0.0001],
    expect="refuted",
    finding="erratum",
    matters="The left side of the display should be the mean less the median of means.",
)

_lemma_6 = TailSumClaim(
    id="lemma-6",
    says=(
        "For some universal `C_3`, the expected number of sample sizes at which the index is "
        "`epsilon` or more above the mean is at most "
        "`C_3*max(kappa - 1, variance/epsilon^2)*log(C_2/delta)`, at the last `delta`, plus twice "
        "the sum of the confidence levels."
    ),
    reading=(
        "`kappa` is the known bound on the kurtosis. The counterexample depends on no reading: "
        "while `n < C_1^2*L`, the set whose supremum is the index is unbounded for any blocks."
    ),
    estimator=_INDEX,
    side="upper",
    deviation="epsilon",
    total="C_3*max(kappa - 1, variance/epsilon^2)*L",
    each="2*delta",
    given=["kurtosis < kappa", "epsilon > 0", "0 < delta < 1"],
    where={"delta": "1/(n + 1)", **_CONSTANTS},
    laws=["discrete([-1, 1], [1/2, 1/2])"],
    horizon=1000,
    for_some="C_3",
    against={"kappa": "1 + 1/(1 + C_3)", "epsilon": "1 + C_3"},
    depends_on=[
        "lemma-6/equation-3",
        "lemma-6/equation-4",
        "lemma-6/equivariance",
        "lemma-6/variance-chain",
        "lemma-6/step-d",
    ],
    expect="refuted",
    finding="counterexample",
    cause="lemma-6/variance-chain",
    matters=(
        "The index is infinite for the first `192*log(C_2/delta)` samples however near 1 `kappa` "
        "is, while the bound tends to 0; for `kappa >= 2` the lemma stands as printed."
    ),
)

_FROM_ONE = (
    "We take the sum with one term, where the block count plays no part. The repair is checked "
    "term by term."
)
_HARMLESS = "The sum starts at one sample, where Lemma 4 fails; the proof can discard those terms."

_equation_3 = TailClaim(
    id="lemma-6/equation-3",
    says=(
        "Added over all sample sizes, the chances that the median of means leaves its confidence "
        "interval are at most the sum of the confidence levels."
    ),
    reading=_FROM_ONE,
    estimator=_MEDIAN,
    deviation=_WIDTH,
    where=_CONSTANTS,
    laws=[_RARE_OUTLIERS],
    sizes=[1],
    deltas=[0.0001],
    depends_on=["lemma-4"],
    expect="refuted",
    finding="gap",
    cause="lemma-4",
    matters=_HARMLESS,
)

_LIGHT_OUTLIERS = "discrete([-8, -1, 1, 8], [0.0002, 0.4998, 0.4998, 0.0002])"
_equation_4 = TailClaim(
    id="lemma-6/equation-4",
    says=(
        "The same holds for the median of means of the squared centred rewards, about the "
        "variance, with the width `C_1*variance*sqrt((kappa - 1)*log(C_2/delta)/n)`."
    ),
    reading=f"The display has one `delta` without its index, which we restore. {_FROM_ONE}",
    estimator=_MEDIAN,
    of="(x - mean)^2",
    centre="variance",
    deviation="C_1*variance*sqrt((kappa - 1)*L/n)",
    given=["kurtosis < kappa"],
    where={**_CONSTANTS, "kappa": "3"},
    laws=[_LIGHT_OUTLIERS],
    sizes=[1],
    deltas=[0.0001],
    depends_on=["lemma-4", "lemma-5/variance-of-square"],
    expect="refuted",
    finding="gap",
    cause="lemma-4",
    matters=_HARMLESS,
)

_LATE_TERMS = (
    "It holds for the terms with `n >= log(C_2/delta)/2`, as are all that meet the repaired (c)."
)

CLAIMS = [
    GrowthClaim(
        id="section-1/poisson-limit",
        says=(
            "The generating function of a sum of `n` Bernoulli variables of mean `1/n` tends to "
            "that of a Poisson law of mean 1."
        ),
        function="(1 - 1/n + exp(s)/n)^n",
        limit="exp(exp(s) - 1)",
        mutant={"limit": "exp(s + s^2/2)"},
    ),
    _lemma_4,
    _lemma_4.repaired(
        says=(
            "Lemma 4 holds if the variance is above 0 and `n >= log(C_2/delta)/2`. A third in "
            "place of the half is not enough."
        ),
        reading=_BLOCKS,
        argument=(
            "By Chebyshev's inequality a block of `N` samples errs with probability "
            "`p <= n/(192*L*N)`, and half of `m` blocks err with probability at most "
            "`(4*p*(1 - p))^(m/2)`. With all the blocks, `N >= n/(16*L)` and so `p <= 1/12`. With "
            "fewer samples than that, `m == n` and `N == 1`. The two claims it rests on finish "
            "these cases."
        ),
        given=_ENOUGH_SAMPLES,
        laws=[*_UNIT_LAWS, "bernoulli(1/600)"],
        sizes=["ceil(L/3)", *_SIZES],
        deltas=[0.1, 0.0001, 1e-40],
        law_class="",
        general=True,
        proof=[
            ProofStep(by="lemma-4/blocks"),
            _SIZE,
            ProofStep(
                by="lemma-4/chance", taking={"N": "floor(n/m)", "y": "log(1/delta)", "m": "m"}
            ),
            f"variance/(floor(n/m)*({_WIDTH})^2) == n/(192*L*floor(n/m))",
        ],
        expect="proved",
        depends_on=[],
        mutant={"given": ["variance > 0", "n >= L/3"], "sizes": ["ceil(L/3)"]},
    ),
    RelationClaim(
        id="lemma-4/blocks",
        says="Our number of blocks is `n`, or else an odd number within 2 below `8*L`.",
        relation=(
            "1 <= m <= n and m <= 8*L and (m == n or m > 8*L - 2) and "
            "(m == n or m == 2*floor(m/2) + 1)"
        ),
        given=["n >= 1", "0 < delta < 1"],
        integers=["n"],
        where=_CONSTANTS,
        proof=["log(1/delta) > 0"],
        mutant={"relation": "m == n or m > 8*L - 1.9"},
    ),
    RelationClaim(
        id="lemma-4/chance",
        says=(
            "With `m` blocks of `N` samples, Chebyshev's bound `q` on one block's error is small "
            "enough for the median. This step is ours: `y` is `log(1/delta)`."
        ),
        relation="q <= 1/2 and 4*q*(1 - q) <= exp(-2*y/m)",
        given=[
            "y > 0",
            "n >= L/2",
            "N >= 1",
            "2*N*m >= n",
            "1 <= m <= 8*L",
            "m == n or m > 8*L - 2",
        ],
        where={"L": "1/8 + y", "q": "n/(192*L*N)"},
        proof=[
            "0 < q <= 1/12",
            ProofStep("implies(m != n, 11/36 <= exp(-2*y/m))", "lemma-4/many-samples"),
            ProofStep(
                "implies(m == n, n/L/48 <= exp(-2/(n/L)))", "lemma-4/few-samples", {"x": "n/L"}
            ),
            "implies(m == n, 4*q <= n/L/48 and -2/(n/L) <= -2*y/m)",
            "4*q*(1 - q) <= 11/36 and 4*q*(1 - q) <= 4*q",
        ],
        mutant={"relation": "4*q*(1 - q) <= exp(-3*y/m)"},
    ),
    RelationClaim(
        id="lemma-4/many-samples",
        says=(
            "If each of `m > 8*log(1/delta) - 1` blocks errs with probability `1/12`, Chernoff's "
            "bound on the chance that half of them do, `(11/36)^(m/2)`, is at most `delta`."
        ),
        reading="This step is ours. `y` is `log(1/delta)`, and we compare logarithms.",
        relation="m/2*log(36/11) >= y",
        given=["m >= 1", "m > 8*y - 1"],
        mutant={"given": ["m >= 1", "m > 3*y - 1"]},
    ),
    RelationClaim(
        id="lemma-4/few-samples",
        says=(
            "With `n == x*L` blocks of one sample each, `(n/(48*L))^(n/2)` is at most `exp(-L)` "
            "for `1/2 <= x <= 8`. This step is ours."
        ),
        relation="x/2*log(48/x) >= 1",
        given=["1/2 <= x <= 8"],
        mutant={"given": ["0.42 <= x <= 8"]},
    ),
    RelationClaim(
        id="lemma-5/many-samples",
        says="Once `n > 192*L`, all blocks are used, each has enough samples, and they are enough.",
        reading="This step is ours: `y` is `log(1/delta)`.",
        relation="m < n and 12 <= 192*L/n*floor(n/m) and 40/121 <= exp(-2*y/m)",
        given=["y > 0", "n > 192*L", "1 <= m <= 8*L", "m == n or m > 8*L - 2"],
        integers=["n", "m"],
        where={"L": "1/8 + y"},
        proof=[
            "m < n",
            ProofStep(by="library/median/size", taking={"blocks": "m"}),
            "2*y/m <= 1/2",
        ],
        mutant={"relation": "m < n and 40/121 <= exp(-10*y/m)"},
    ),
    TailClaim(
        id="lemma-5",
        says="The index is at or below the true mean with probability at most `2*delta`.",
        reading=(
            f"{_BLOCKS} The index is finite only past `192*L` samples, so the proof needs Lemma 4 "
            "only where it holds."
        ),
        estimator=_INDEX,
        side="lower",
        deviation="0",
        probability="2*delta",
        given=["kurtosis < kappa"],
        where={**_CONSTANTS, "finite_from": "48*(sqrt(kappa - 1) + sqrt(kappa + 3))^2*L"},
        laws=["bernoulli(0.5)", "uniform(0, 1)", "bernoulli(p)"],
        ranges={"p": [0.05, 0.95]},
        values={"kappa": [2, 10]},
        sizes=["ceil(1.1*finite_from)", "ceil(20*finite_from)"],
        deltas=[0.1, 0.0001],
        depends_on=[
            "lemma-4/repaired",
            "lemma-5/variance-of-square",
            "lemma-5/optimistic-variance",
            "lemma-5/display/repaired",
        ],
        general=True,
        proof=[
            *_BY_KURTOSIS,
            ProofStep(by="lemma-4/blocks"),
            _SIZE,
            f"{_RATIO} > 0 and (kappa - 1)*{_RATIO} == {_SLACK}^2",
            f"implies(not {_FINITE}, prob(estimate <= mean) <= 0)",
            f"implies({_FINITE}, {_INFLATION} > 0 and {_RATIO} == {_INFLATION}*(1 - {_SLACK}))",
            ProofStep(f"implies({_FINITE}, {_MANY})", "lemma-5/many-samples", _SHARE),
            f"implies({_FINITE}, m == 2*floor(m/2) + 1)",
            ProofStep(
                f"implies({_FINITE}, prob(estimate <= mean) <= 2*delta)",
                "library/optimism/low",
                {**_AS_OURS, "d": _SLACK, "c": _INFLATION},
            ),
        ],
        expect="proved",
        mutant={"estimator": _INDEX.replace("C_1", "(C_1/11)")},
    ),
    _display,
    _display.repaired(
        says="The mean less the median of means is at most the width, with that probability.",
        argument="This is the lower half of Lemma 4, and the half that optimism needs.",
        side="lower",
        centre="mean",
        given=_ENOUGH_SAMPLES,
        laws=[*_display.laws, *_UNIT_LAWS],
        sizes=_SIZES,
        depends_on=["lemma-4/repaired"],
        mutant=_with_constant(1.2),
    ),
    _lemma_6,
    _lemma_6.repaired(
        says="Lemma 6 holds with `max(kappa - 1, 1)` for `kappa - 1`, and `C_3 == 19*C_1^2`.",
        reading=_BLOCKS,
        argument=(
            "With that change in (c), and `log(C_2/delta)` in (d), the index is within `epsilon` "
            "of the mean whenever (a) to (d) hold. At most the first term of the bound counts the "
            "sample sizes that miss (c) or (d). The others are past `L/2`, so (3) and (4) bound "
            "the chances of missing (a) or (b). Some such floor is needed, by the counterexample."
        ),
        total=f"{_ENOUGH}*L",
        for_some="",
        against={},
        values={"kappa": ["1 + 1/3649", 2], "epsilon": [3649, 1]},
        horizon=60_000,
        general=True,
        proof=["0 < L <= 1/8 + log(1/(1/(horizon + 1)))", *_seldom_high(_LATE)],
        expect="proved",
        depends_on=[
            "lemma-6/equation-3/repaired",
            "lemma-6/equation-4/repaired",
            "lemma-6/equivariance",
            "lemma-6/variance-chain/repaired",
            "lemma-6/step-d/repaired",
        ],
        mutant={"total": "0.8*C_1^2*max(kappa - 1, 1, variance/epsilon^2)*L"},
    ),
    TailClaim(
        id="lemma-6/any-levels",
        says=(
            "Past the repaired lemma's first term, each chance is at most `2*delta`, whatever "
            "`delta` is."
        ),
        reading=(
            f"{_BLOCKS} Adding these up gives the repair for any falling levels, since `L` is "
            "largest at the last; that sum is checked only for `delta == 1/(n + 1)`."
        ),
        estimator=_INDEX,
        side="upper",
        deviation="epsilon",
        probability="2*delta",
        given=["kurtosis < kappa", "epsilon > 0", f"n > {_ENOUGH}*L"],
        where=_CONSTANTS,
        laws=["discrete([-1, 1], [1/2, 1/2])"],
        values={"kappa": [2], "epsilon": [1]},
        sizes=["ceil(400*L)", "ceil(3650*L)"],
        deltas=[0.1, 0.0001],
        general=True,
        proof=["L > 0", *_seldom_high(f"n > {_ENOUGH}*L")],
        expect="proved",
        mutant={"given": ["kurtosis < kappa", "epsilon > 0", "n > 2*C_1^2*L"]},
    ),
    _equation_3,
    _equation_3.repaired(
        says=_LATE_TERMS,
        argument="Each such term is an instance of the repaired Lemma 4.",
        given=_ENOUGH_SAMPLES,
        laws=[*_UNIT_LAWS, "pareto(3, 1)"],
        sizes=[1, "ceil(L/2)", "ceil(3072*L)"],
        depends_on=["lemma-4/repaired"],
        mutant=_with_constant(1.2),
    ),
    _equation_4,
    _equation_4.repaired(
        says=_LATE_TERMS,
        argument=(
            "Apply the repaired Lemma 4 to the squares, whose variance is below "
            "`variance^2*(kappa - 1)`. If they are constant, the event is impossible."
        ),
        given=["kurtosis < kappa", "n >= L/2"],
        laws=[_LIGHT_OUTLIERS, "bernoulli(0.25)", "uniform(0, 1)"],
        law_class="kurtosis(3)",
        sizes=[1, "ceil(L/2)", "ceil(15*L)", 10_000],
        deltas=[0.1, 0.0001],
        depends_on=["lemma-4/repaired", "lemma-5/variance-of-square"],
        mutant={"deviation": f"{_equation_4.deviation}/14"},
    ),
]
