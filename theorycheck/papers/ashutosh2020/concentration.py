"""The concentration inequalities of Appendices B to D. The paper's u is the sample size n."""

from theorycheck.claims.kinds.tail import TailClaim

_LEVEL = "t^-4"

# Since (exp(y) - 1 - y)/y^2 is convex, this v puts a law in SE(v, alpha).
_SUBEXPONENTIAL = {"v": "alpha*sqrt(2*(max(mgf(1/alpha), mgf(-1/alpha)) - 1))"}
_V = "For each law and `alpha`, we compute a valid `v` from its moment generating function."
_LAPLACE = "laplace(1, 2)"
_LIGHT_LAWS = [_LAPLACE, "normal(0, 3)", "2*exponential(1)", "-poisson(4)", "6*bernoulli(0.1)"]
_R_UCB = {**_SUBEXPONENTIAL, "W": "sqrt(f*log(t)/n)", "u_0": "f*log(t)*(alpha/v^2)^2"}
_PAST_T0 = "f > 8*v^2"
_LATE_ROUNDS = {"alpha": ["4"], "t": ["1e40", "1e300"], "f": ["ceil(log(t))"]}

_all_sizes_b = TailClaim(
    id="appendix-b/all-sample-sizes",
    says=(
        "Past `t_0`, the best arm's index is at or below its mean with probability at most "
        "`t^-4` for every number of pulls `n`, as the union bound over `n` needs."
    ),
    reading=(
        f"{_V} The counterexample depends on no reading, and on no threshold: after one pull of "
        "this law the probability is about `t^(-1/2)/2` in every round."
    ),
    side="lower",
    deviation="W",
    probability=_LEVEL,
    given=[_PAST_T0],
    where=_R_UCB,
    laws=[_LAPLACE],
    values=_LATE_ROUNDS,
    sizes=[1],
    depends_on=["appendix-b/concentration"],
    expect="refuted",
    finding="gap",
    matters=(
        "The bound was derived only for more than `u_0` pulls, and nothing makes the best arm "
        "get that many; this is what breaks the subexponential half of Theorem 2."
    ),
)

_direction = TailClaim(
    id="appendix-b/event-direction",
    says=(
        "Past `t_0` and `u_0` pulls, the best arm's index is above its mean with probability at "
        "most `t^-4`."
    ),
    reading=_V,
    side="upper",
    deviation="-W",
    strict=True,
    probability=_LEVEL,
    given=[_PAST_T0, "n > u_0"],
    where=_R_UCB,
    laws=[_LAPLACE],
    values={**_LATE_ROUNDS, "t": ["1e40"]},
    sizes=[1500],
    expect="refuted",
    finding="erratum",
    matters="The displays, here and in Appendix B.1, have the complement of the event they mean.",
)

_MOMENT = {"B": "moment(1 + epsilon)"}
_B = "`B` is the law's own raw moment, the least that puts it in the class."
_SIGNS = "discrete([-1, 1], [1/2, 1/2])"
_HEAVY = "2.5 - pareto(3, 1)"
_ANY_EPSILON = "The paper allows every `epsilon > 0`, and the counterexample needs one above 1."
_AT_MOST_ONE = "0 < epsilon <= 1"

_truncated = TailClaim(
    id="appendix-c/truncated-mean",
    says=(
        "If the moment of order `1 + epsilon` is at most `B`, the mean truncated at `f` falls "
        "short by more than `3*B/(2*f^epsilon) + 2*f*log(2*t^4)/n` with probability at most `t^-4`."
    ),
    reading=f"{_B} {_ANY_EPSILON}",
    estimator="truncated_mean(f)",
    side="lower",
    deviation="B/f^epsilon + (2*f*log(2*t^4) + n*B/(2*f^epsilon))/n",
    strict=True,
    probability=_LEVEL,
    given=["epsilon > 0", "f > 1", "n <= t"],
    where=_MOMENT,
    laws=[_SIGNS],
    values={"epsilon": [3], "f": [10], "t": [10**6]},
    sizes=[10**6],
    depends_on=["appendix-c/second-moment"],
    expect="refuted",
    finding="gap",
    matters=(
        "It needs `epsilon <= 1`. That costs the theorems nothing, since a law with a higher "
        "moment also has a second."
    ),
)

_BIAS_IS_SMALL = ["f > 1", "3*B*log(f) < 2*f^epsilon", "n <= t"]
_oblivious = TailClaim(
    id="appendix-c/oblivious-width",
    says=(
        "Once `3*B*log(f) < 2*f^epsilon`, the truncated mean falls short by the width of R-UCB-G "
        "with probability at most `t^-4`."
    ),
    reading=f"{_B} {_ANY_EPSILON}",
    estimator="truncated_mean(f)",
    side="lower",
    deviation="1/log(f) + 16*f*log(t)/n",
    probability=_LEVEL,
    given=["epsilon > 0", *_BIAS_IS_SMALL],
    where=_MOMENT,
    laws=[f"20*{_SIGNS}"],
    values={"epsilon": [4], "f": [100], "t": [10**6]},
    sizes=[10**5],
    depends_on=["appendix-c/truncated-mean", "appendix-c/deviation", "appendix-c/bias"],
    expect="refuted",
    finding="gap",
    cause="appendix-c/truncated-mean",
    matters="The threshold `t_0` is too early for `epsilon > 1`; work it out with `epsilon == 1`.",
)

_block = TailClaim(
    id="appendix-d/block-tail",
    says=(
        "If the raw moment of order `1 + epsilon` is at most `B`, the mean of `n` rewards is over "
        "`W` too high with probability at most `3*B/(n^epsilon*W^(1 + epsilon))`."
    ),
    reading=f"{_B} {_ANY_EPSILON} Its law has mean 0, so a centred moment would not help.",
    side="upper",
    deviation="W",
    strict=True,
    probability="3*B/(n^epsilon*W^(1 + epsilon))",
    given=["epsilon > 0"],
    where=_MOMENT,
    laws=[_SIGNS],
    values={"epsilon": [3], "W": [0.1]},
    sizes=[100],
    expect="refuted",
    finding="gap",
    cause="appendix-c/truncated-mean",
    matters="The bound on one block needs `epsilon <= 1` too.",
)

# We take f just past its threshold, where the bound is at its tightest.
_R_UCB_MOM = {
    **_MOMENT,
    "f": "(12.01*B)^(1/(1 + epsilon))",
    "q": "ceil(32*log(t))",
    "W": "f*(32*log(t)/n)^g",
}
_PAST_T0_MOM = ["0 < g < epsilon/(1 + epsilon)", "f^(1 + epsilon) > 12*B", "n <= t"]
_FULL_BLOCKS = "n > 32*log(t)"
_ALGORITHM = (
    "Blocks have `floor(n/q)` rewards, and the width `W` is the algorithm's. The proof's is "
    "`f*(1/N)^g` for blocks of `N`, which is up to `2.1^g` times as large."
)
_MOM_VALUES = {"epsilon": [0.5, 1], "g": ["0.99*epsilon/(1 + epsilon)"], "t": [10**3, 10**8]}
_MOM_SIZES = ["q", "2*q - 1", "t"]

_median = TailClaim(
    id="appendix-d/median-of-means",
    says=(
        "Once `g < epsilon/(1 + epsilon)` and `f^(1 + epsilon) > 12*B`, the median of means of "
        "over `32*log(t)` rewards is more than the width too high with probability at most `t^-4`."
    ),
    reading=f"{_ALGORITHM} {_ANY_EPSILON} It works for either width.",
    estimator="median_of_means(q)",
    side="upper",
    deviation="W",
    strict=True,
    probability=_LEVEL,
    given=["epsilon > 0", *_PAST_T0_MOM, _FULL_BLOCKS],
    where=_R_UCB_MOM,
    laws=[_SIGNS],
    values={"epsilon": [3], "g": [0.7], "t": [10**8]},
    sizes=["q*floor(t/q)"],
    depends_on=["appendix-d/block-tail", "appendix-d/quarter", "appendix-d/hoeffding"],
    expect="refuted",
    finding="gap",
    cause="appendix-c/truncated-mean",
    matters=(
        "For `epsilon > 1` the threshold lets the width shrink faster than `1/sqrt(n)`; a later "
        "one, worked out with `epsilon == 1`, mends it."
    ),
)

_all_sizes_d = TailClaim(
    id="appendix-d/all-sample-sizes",
    says=(
        "Past `t_0`, the best arm's index is at or below its mean with probability at most "
        "`t^-4` also for `32*log(t)` pulls or fewer, as the union bound over `n` needs."
    ),
    reading=(
        "Algorithm 4 then returns the plain median. The counterexample has one pull, so it "
        "depends on no reading. Its probability falls like a power of the width, which grows "
        "more slowly than any power of `t`, so no later threshold helps."
    ),
    estimator="median",
    side="lower",
    deviation="W",
    probability=_LEVEL,
    given=[_AT_MOST_ONE, *_PAST_T0_MOM, "n <= 32*log(t)"],
    where=_R_UCB_MOM,
    laws=[_HEAVY],
    values={"epsilon": [1], "g": [0.25], "t": [10**3, 10**12]},
    sizes=[1],
    expect="refuted",
    finding="gap",
    matters=(
        "The bound was derived only for more than `32*log(t)` pulls, and nothing makes the best "
        "arm get that many; this is what breaks Theorem 5."
    ),
)

CLAIMS = [
    TailClaim(
        id="appendix-b/concentration",
        says=(
            "For a law in `SE(v, alpha)`, the mean of `n` rewards is `W` or more too high with "
            "probability at most `exp(-min(n*W^2/(2*v^2), n*W/(2*alpha)))`."
        ),
        reading=_V,
        side="upper",
        deviation="W",
        probability="exp(-min(n*W^2/(2*v^2), n*W/(2*alpha)))",
        where=_SUBEXPONENTIAL,
        laws=[*_LIGHT_LAWS, "gamma(shape, 1)"],
        ranges={"shape": [0.01, 100]},
        values={"alpha": [4, 40], "W": [1, 30]},
        sizes=[1, 30, 500],
        mutant={"probability": "exp(-n*W^2/(2*v^2))"},
    ),
    _all_sizes_b,
    _all_sizes_b.repaired(
        says=(
            "It holds once `n*f >= 64*alpha^2*log(t)`: for every `n` if `f` outgrows `log(t)`, "
            "and otherwise after forced pulls. This asks for fewer than the paper's `u_0`."
        ),
        reading=_V,
        argument=(
            "The first term of the minimum is above `4*log(t)` since `f > 8*v^2`, and the second "
            "is at least that just when `n*f >= 64*alpha^2*log(t)`."
        ),
        given=[_PAST_T0, "n*f >= 64*alpha^2*log(t)"],
        laws=_LIGHT_LAWS,
        values={**_LATE_ROUNDS, "f": ["ceil(log(t))", "ceil(64*alpha^2*log(t))"]},
        sizes=[1, "ceil(4*alpha^2*log(t)/f)", "ceil(64*alpha^2*log(t)/f)"],
        mutant={"given": [_PAST_T0, "n*f >= 4*alpha^2*log(t)"]},
    ),
    _direction,
    _direction.repaired(
        says="The index is at or below the mean with probability at most `t^-4`.",
        reading=_V,
        argument="The class is symmetric, so the cited inequality bounds the lower tail too.",
        side="lower",
        deviation="W",
        strict=False,
        laws=_LIGHT_LAWS,
        sizes=[1500, 10**5],
        depends_on=["appendix-b/concentration", "appendix-b/small-width", "appendix-b/level"],
        mutant={"deviation": "W/1.2"},
    ),
    _truncated,
    _truncated.repaired(
        says="It holds for `epsilon <= 1`.",
        reading=_B,
        argument=(
            "Truncation moves the mean by at most `B/f^epsilon`, and leaves a second moment of at "
            "most `B*f^(1 - epsilon)`. Bernstein's bound at `lambda == 1/(2*f)` gives the rest."
        ),
        given=[_AT_MOST_ONE, "f > 1", "n <= t"],
        laws=[_SIGNS, "9*bernoulli(0.1)", "11*bernoulli(0.1)", _HEAVY],
        law_class="moment",
        values={"epsilon": [0.5, 1], "f": [10], "t": [10**6]},
        sizes=[1000, 10**4, 10**6],
        depends_on=["appendix-c/second-moment/repaired"],
        mutant={"deviation": f"({_truncated.deviation})/2"},
    ),
    _oblivious,
    _oblivious.repaired(
        says="It holds for `epsilon <= 1`, and so does the same bound on the other side.",
        reading=_B,
        argument=(
            "The width is at least the deviation of the repaired inequality, whose bound on each "
            "side is in fact `t^-4/2`."
        ),
        side="both",
        given=[_AT_MOST_ONE, *_BIAS_IS_SMALL],
        laws=[*_oblivious.laws, _SIGNS],
        law_class="moment",
        values={"epsilon": [0.5, 1], "f": [100, 10**4], "t": [10**8]},
        sizes=[10**5, 10**7],
        depends_on=[
            "appendix-c/truncated-mean/repaired",
            "appendix-c/deviation",
            "appendix-c/bias",
        ],
        mutant={"deviation": f"({_oblivious.deviation})/6"},
    ),
    _block,
    _block.repaired(
        says=(
            "It holds for `epsilon <= 1`. The raw moment may stay, although it stands where such "
            "bounds usually have a centred one."
        ),
        reading=_B,
        argument=(
            "Centring and adding independent terms has norm at most 2 in `L_1` and 1 in `L_2`. By "
            "interpolation, the centred sum has a moment of order `1 + epsilon` of at most "
            "`2^(1 - epsilon)*n*B`. Markov's inequality gives the bound with `2^(1 - epsilon)` "
            "for 3."
        ),
        given=[_AT_MOST_ONE],
        laws=[_SIGNS, "pareto(3, 1)", "normal(1, 1)"],
        law_class="moment",
        values={"epsilon": [0.1, 1], "W": [0.5, 20]},
        sizes=[1, 100],
        mutant={"probability": f"{_block.probability}/4"},
    ),
    _median,
    _median.repaired(
        says="It holds for `epsilon <= 1`, even with the algorithm's smaller width.",
        reading=_ALGORITHM,
        argument=(
            "With `2^(1 - epsilon)` for the 3 of the block inequality, a block errs with "
            "probability at most `2^(1 - epsilon)*2.1^epsilon/12`, which is below `1/4`."
        ),
        given=[_AT_MOST_ONE, *_PAST_T0_MOM, _FULL_BLOCKS],
        laws=[_SIGNS, "pareto(3, 1)", "normal(0, 1)"],
        law_class="moment",
        values=_MOM_VALUES,
        sizes=_MOM_SIZES,
        depends_on=[
            "appendix-d/block-tail/repaired",
            "appendix-d/block-size",
            "appendix-d/hoeffding",
        ],
        mutant={"deviation": "W/4"},
    ),
    _all_sizes_d,
    _all_sizes_d.repaired(
        says=(
            "It holds for over `32*log(t)` pulls, so let the index be infinite for fewer: it is "
            "then never too low."
        ),
        reading=_ALGORITHM,
        argument="This is the repaired bound on the median of means, for the negated rewards.",
        estimator="median_of_means(q)",
        given=[_AT_MOST_ONE, *_PAST_T0_MOM, _FULL_BLOCKS],
        laws=[_HEAVY, _SIGNS, "normal(0, 1)"],
        values=_MOM_VALUES,
        sizes=[1, *_MOM_SIZES],
        depends_on=["appendix-d/median-of-means/repaired"],
        mutant={"deviation": "W/5"},
    ),
]
