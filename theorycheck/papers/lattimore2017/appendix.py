"""Lemmas 8 and 9, with the steps of their proofs."""

from theorycheck.claims.kinds.chain import ChainClaim
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.kinds.sharp import SharpClaim

_F = {"f": "3 + (kappa - 3 + x)/(1 + x)^2"}

# The variance and the excess kurtosis of the outlier, and the kurtosis once it is added.
_OUTLIER = {
    "v": "(1 - p)*Delta^2/p",
    "e": "(1 - 6*p*(1 - p))/(p*(1 - p))",
    "K": "3 + (kappa - 3 + v^2*e)/(1 + v)^2",
}

_large_gap = ChainClaim(
    id="lemma-9/large-gap",
    says=(
        "When `p == 1/kappa`, shrinking the denominator to `1 + v^2` can only raise the fraction, "
        "which is then a weighted average."
    ),
    steps=[
        "K",
        "<= 3 + (kappa - 3 + v^2*e)/(1 + v^2)",
        "<= max(kappa, kappa/(1 - 1/kappa) - 3)",
        "<= kappa",
    ],
    given=["kappa >= 7/2", "Delta >= 1/kappa"],
    where={"p": "1/kappa", **_OUTLIER},
    expect="refuted",
    finding="gap",
    matters=(
        "The numerator can be negative when `kappa < 3 + sqrt(3)`, which reverses the step, but "
        "the lemma is true."
    ),
)

_threshold = RelationClaim(
    id="lemma-9/threshold",
    says="The last step of the proof holds for `kappa >= 7/2`.",
    relation="kappa/(1 - 1/kappa) - 3 <= kappa",
    given=["kappa >= 7/2"],
    mutant={"relation": "kappa/(1 - 1/kappa) - 3 <= kappa - 1.61"},
)

CLAIMS = [
    RelationClaim(
        id="lemma-8",
        says="For `kappa >= 7/2` and `x >= 0`, `3 + (kappa - 3 + x)/(1 + x)^2 <= kappa`.",
        relation="f <= kappa",
        given=["kappa >= 7/2", "x >= 0"],
        where=_F,
        depends_on=["lemma-8/derivative"],
        mutant={"given": ["kappa >= 3.49", "x >= 0"]},
    ),
    SharpClaim(
        id="lemma-8/sharp",
        says="No `kappa` below `7/2` will do in Lemma 8.",
        relation="f <= kappa",
        given=["x >= 0"],
        where=_F,
        constant="kappa",
        least="7/2",
        mutant={"least": "3.501"},
    ),
    ChainClaim(
        id="lemma-8/derivative",
        says="The derivative of that function is as printed, and is never positive.",
        steps=["diff(f, x)", "== (1 - 2*(kappa - 3 + x)/(1 + x))/(1 + x)^2", "<= 0"],
        given=["kappa >= 7/2", "x >= 0"],
        where=_F,
        mutant={"given": ["kappa >= 3.49", "x >= 0"]},
    ),
    RelationClaim(
        id="lemma-9",
        says=(
            "For `kappa >= 7/2` and `p == min(Delta, 1/kappa)`, the bound `K` on the kurtosis of a "
            "law with an outlier added is at most `kappa`."
        ),
        reading="The gap `Delta` is above 0, as it is in Theorem 7.",
        relation="K <= kappa",
        given=["kappa >= 7/2", "Delta > 0"],
        where={"p": "min(Delta, 1/kappa)", **_OUTLIER},
        depends_on=["lemma-9/small-gap", "lemma-9/large-gap", "lemma-9/threshold"],
        mutant={"given": ["kappa >= 3.49", "Delta > 0"]},
    ),
    ChainClaim(
        id="lemma-9/small-gap",
        says="When `p == Delta`, the lemma comes down to Lemma 8 at `x == Delta*(1 - Delta)`.",
        steps=[
            "K",
            "== 3 + (kappa - 3 + x*(1 - 6*x))/(1 + x)^2",
            "<= 3 + (kappa - 3 + x)/(1 + x)^2",
            "<= kappa",
        ],
        given=["kappa >= 7/2", "0 < Delta <= 1/kappa"],
        where={"p": "Delta", "x": "Delta*(1 - Delta)", **_OUTLIER},
        depends_on=["lemma-8"],
        mutant={"given": ["kappa >= 3.49", "0 < Delta <= 1/kappa"]},
    ),
    _large_gap,
    _large_gap.repaired(
        says="The same chain holds with the positive part of the numerator.",
        argument="If the numerator is negative, the left side is below 3 and so below `kappa`.",
        steps=["K", "<= 3 + max(0, kappa - 3 + v^2*e)/(1 + v^2)", *_large_gap.steps[2:]],
        mutant={"given": ["kappa >= 2.99", "Delta >= 1/kappa"]},
    ),
    _threshold,
    _threshold.remark(
        says="The last step holds for every `kappa > 4/3`.",
        reading="The proof's reason is `kappa >= 7/2 > 4/3`. This takes `4/3` for the threshold.",
        given=["kappa > 4/3"],
        matters="The lemma assumes `kappa >= 7/2`, which is past the true threshold too.",
    ),
    _threshold.repaired(
        says="The last step holds for `kappa >= 3/2`.",
        given=["kappa >= 3/2"],
        mutant={"given": ["kappa >= 1.499"]},
    ),
]
