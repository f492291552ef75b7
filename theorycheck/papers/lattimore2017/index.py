"""The index of Section 2 and its variant in Section 4, as functions of one arm's rewards."""

from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.kinds.sample import SampleClaim

_C = (
    "`c` is `C_1^2*L/(n*(1 - C_1*sqrt((kappa - 1)*L/n)))` with `L == log(C_2/delta)`, and `m` "
    "is the number of blocks."
)


def _root(offset: str, variance: str) -> str:
    return f"(sqrt(c*(({offset})^2 + (1 - c)*({variance}))) - c*({offset}))/(1 - c)"


def _index(rewards: str) -> str:
    """The closed form, for the rewards given as a formula in the draw Y."""
    centre = f"median_of_means({rewards}, m)"
    root = _root(f"mean({rewards}) - {centre}", f"mean(({rewards})^2) - mean({rewards})^2")
    return f"{centre} + block_median({root}, m)"


def _reach(theta: str) -> str:
    """The right side of the inequality that defines the index."""
    return f"median_of_means(Y, m) + sqrt(c*median_of_means((Y - ({theta}))^2, m))"


def _variance_is_shift_free(variance: str, shifted: str) -> dict[str, str]:
    centres = {"M": "median_of_means(Y, m)", "M_b": "median_of_means(Y + b, m)"}
    return centres | {"variance": variance, "shifted_variance": shifted}


_variant = RelationClaim(
    id="section-4/variant",
    says=(
        "If the medians of means `M_1` of the rewards and `M_2` of their squares are within `e_1` "
        "and `e_2` of their targets, the cheaper variant's `M_2 - M_1^2` is within "
        "`e_2 + 2*abs(mu)*e_1 + e_1^2` of the variance."
    ),
    reading=(
        "The paper calls the variant roughly equivalent, and says that Lemma 4 gives it a "
        "confidence bound. We check the step from that lemma to the estimated variance."
    ),
    relation="abs(M_2 - M_1^2 - sigma^2) <= e_2 + 2*abs(mu)*e_1 + e_1^2",
    given=["abs(M_1 - mu) <= e_1", "abs(M_2 - (sigma^2 + mu^2)) <= e_2"],
    mutant={"relation": "abs(M_2 - M_1^2 - sigma^2) <= e_2 + 1.99*abs(mu)*e_1 + e_1^2"},
)

_shift_free = SampleClaim(
    id="section-4/variant/remark",
    says="Shifting all rewards by `b` leaves the cheaper variant's estimated variance as it is.",
    reading=(
        "This takes rough equivalence to keep the paper's main property. The paper does not say "
        "that it does."
    ),
    for_every_sample=["shifted_variance == variance"],
    where=_variance_is_shift_free(
        "median_of_means(Y^2, m) - M^2", "median_of_means((Y + b)^2, m) - M_b^2"
    ),
    values={"m": [3, 4, 7], "b": [10, -1, 1e9]},
    samples=[[0, 0, -1, 3, 2, 2]],
    expect="refuted",
    finding="remark",
    matters=(
        "Unlike the index of Section 2, the variant is not translation invariant: far from 0 its "
        "estimate is the variance of the one median block."
    ),
)

CLAIMS = [
    SampleClaim(
        id="lemma-6/equivariance",
        says=(
            "Scaling and shifting the samples scales and shifts their median of means. Raising "
            "them cannot lower it, which the proof also uses."
        ),
        reading=(
            "The median of an even count is the mean of the middle two. With either one alone, "
            "the identity fails for `a < 0`, which the proof does not need."
        ),
        for_every_sample=[
            "median_of_means(a*Y + b, m) == a*median_of_means(Y, m) + b",
            "median_of_means(Y + (Y - b)^2, m) >= median_of_means(Y, m)",
        ],
        values={"m": [1, 4, 7], "a": [-3, 0, "2/7"], "b": [0, 1000]},
        mutant={
            "for_every_sample": [
                "median_of_means(Y + Y^2, m) == median_of_means(Y, m) + median_of_means(Y^2, m)"
            ]
        },
    ),
    SampleClaim(
        id="section-2/index",
        says=(
            "The supremum that defines the index, whose computation the paper leaves open, has a "
            "closed form for an odd number of blocks and `c < 1`: the median of means, plus the "
            "median of one root of a quadratic for each block."
        ),
        reading=f"{_C} The closed form meets the defining inequality, and nothing above it does.",
        argument=(
            "The median over an odd number of blocks reaches a level just when most blocks do, "
            "and each block does so up to its own root."
        ),
        for_every_sample=[f"index == {_reach('index')}", f"index + s > {_reach('index + s')}"],
        where={"index": _index("Y")},
        values={"m": [1, 3, 7], "c": [0.01, 0.9], "s": [1e-12, 1, 1e6]},
        depends_on=["section-2/index/block"],
        mutant={"values": {"m": [4], "c": [0.01, 0.9], "s": [1]}},
    ),
    RelationClaim(
        id="section-2/index/block",
        says=(
            "A block with variance `v`, whose mean is `d` above the median of means, allows the "
            "index to be `x` above the median of means just up to its root."
        ),
        reading="This step is ours. The two factors have the same sign.",
        relation="(root - x)*(c*(v + (x - d)^2) - x^2) >= 0",
        given=["0 < c < 1", "v >= 0", "x >= 0"],
        where={"root": _root("d", "v")},
        mutant={"where": {"root": _root("-d", "v")}},
    ),
    SampleClaim(
        id="section-1/invariance",
        says=(
            "The policy acts in the same way if all rewards are multiplied by `a > 0` and shifted "
            "by `b`, since every arm's index moves in just that way."
        ),
        reading=(
            f"{_C} Neither depends on the rewards, and so nor does whether the index is infinite."
        ),
        for_every_sample=["moved_index == a*index + b"],
        where={"index": _index("Y"), "moved_index": _index("a*Y + b")},
        values={"m": [3, 7], "c": [0.01, 0.9], "a": [1e-6, 3], "b": [-1, 1e9]},
        depends_on=["section-2/index", "lemma-6/equivariance"],
        mutant={"values": {"m": [3], "c": [0.01], "a": [-1], "b": [0]}},
    ),
    _variant,
    _shift_free,
    _shift_free.repaired(
        says=(
            "If the rewards are centred at their median of means before they are squared, a shift "
            "leaves the estimate as it is."
        ),
        argument=(
            "The centred rewards do not change with a shift. The cost stays the same, since each "
            "block's mean square about any centre follows from its two running sums."
        ),
        where=_variance_is_shift_free(
            "median_of_means((Y - M)^2, m)", "median_of_means((Y + b - M_b)^2, m)"
        ),
        depends_on=["lemma-6/equivariance"],
        mutant={"where": _shift_free.where},
    ),
]
