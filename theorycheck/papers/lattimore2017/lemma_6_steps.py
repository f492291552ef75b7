"""The algebra inside the proofs of Lemmas 5 and 6."""

from theorycheck.claims.kinds.chain import ChainClaim
from theorycheck.claims.kinds.relation import RelationClaim

# With L = log(C_2/delta), r stands for C_1^2*L/t, and V for the optimistic variance.
_GOOD_ROUND = [
    "kappa >= 1",
    "sigma > 0",
    "r > 0",
    "V >= 0",
    "M >= 0",
    "a^2 <= V*r",
    "b^2 < sigma^2*r",
    "M < sigma^2*(1 + w)",
    "V*(1 - w) <= 2*M + 2*(a + b)^2",
]

_variance_chain = ChainClaim(
    id="lemma-6/variance-chain",
    says=(
        "In a round that meets (a), (b) and (c), the optimistic variance `V` is at most "
        "`11*sigma^2/2 + V/2`."
    ),
    reading=(
        "`r` is `C_1^2*log(C_2/delta)/t`, `a` is the index less the median of means, `b` is the "
        "error of the median of means, and `M` is the median of means of the squared centred "
        "rewards."
    ),
    steps=[
        "V",
        "<= 2*V*(1 - w)",
        "<= 4*M + 4*(a + b)^2",
        "<= 4*M + 8*a^2 + 8*b^2",
        "<= 4*sigma^2 + 4*sigma^2*w + 8*(sigma^2 + V)*(kappa - 1)*r",
        "<= 11*sigma^2/2 + V/2",
    ],
    given=[*_GOOD_ROUND, "16*(kappa - 1)*r <= 1"],
    where={"w": "sqrt((kappa - 1)*r)"},
    depends_on=["lemma-6/square-split"],
    expect="refuted",
    finding="gap",
    matters=(
        "The last term has a stray factor `kappa - 1`, which is what makes Lemma 6 and "
        "Theorem 2 false for `kappa` near 1."
    ),
)

_step_d = RelationClaim(
    id="lemma-6/step-d",
    says="Once `t` meets condition (d), the two confidence widths add up to at most `epsilon`.",
    relation="C_1*sqrt(11*sigma^2*L/t) + C_1*sqrt(sigma^2*L/t) <= epsilon",
    given=[
        "sigma > 0",
        "epsilon > 0",
        "0 < delta < 1",
        "t > 0",
        "t >= 19*C_1^2*sigma^2*log(1/delta)/epsilon^2",
    ],
    where={"C_1": "sqrt(192)", "L": "1/8 + log(1/delta)"},
    expect="refuted",
    finding="gap",
    matters=(
        "Condition (d) has `log(1/delta)` where it needs `log(C_2/delta)`; the lemma's own bound "
        "has the right one."
    ),
)

CLAIMS = [
    RelationClaim(
        id="lemma-5/optimistic-variance",
        says="If the squares' median of means `M` is not too low, inflating it is optimistic.",
        reading="`w` is `C_1*sqrt((kappa - 1)*log(C_2/delta)/t)`; past 1 the estimate is infinite.",
        relation="M/(1 - w) >= sigma^2",
        given=["0 <= w < 1", "M >= sigma^2 - sigma^2*w"],
        mutant={"relation": "M*(1 + w) >= sigma^2"},
    ),
    RelationClaim(
        id="lemma-6/square-split",
        says="The square of a difference is at most twice the sum of the squares.",
        relation="(x - y)^2 <= 2*x^2 + 2*y^2",
        mutant={"relation": "(x - y)^2 <= 2*x^2 + 1.999*y^2"},
    ),
    _variance_chain,
    _variance_chain.repaired(
        says="The chain holds without that factor, if (c) has `max(kappa - 1, 1)` for `kappa - 1`.",
        argument="Both `a^2/V` and `b^2/sigma^2` are at most `r`, which (c) must now keep small.",
        steps=[
            *_variance_chain.steps[:4],
            "<= 4*sigma^2 + 4*sigma^2*w + 8*(sigma^2 + V)*r",
            _variance_chain.steps[-1],
        ],
        given=[*_GOOD_ROUND, "16*max(kappa - 1, 1)*r <= 1"],
        mutant={"given": _variance_chain.given},
    ),
    RelationClaim(
        id="lemma-6/eleven",
        says="It follows that `V <= 11*sigma^2`.",
        relation="V <= 11*sigma^2",
        given=["V <= 11*sigma^2/2 + V/2"],
        mutant={"relation": "V <= 10.999*sigma^2"},
    ),
    _step_d,
    _step_d.repaired(
        says="The widths add up to at most `epsilon` if (d) has `log(C_2/delta)`.",
        argument="`(1 + sqrt(11))^2` is about 18.63, which is below 19.",
        given=[*_step_d.given[:-1], "t >= 19*C_1^2*sigma^2*L/epsilon^2"],
        mutant={"given": [*_step_d.given[:-1], "t >= 18.6*C_1^2*sigma^2*L/epsilon^2"]},
    ),
    RelationClaim(
        id="lemma-6/constant",
        says="The constant `C_3 == 19*C_1^2` covers both (c) and (d).",
        relation=(
            "max(16*(kappa - 1), 19*sigma^2/epsilon^2) <= 19*max(kappa - 1, sigma^2/epsilon^2)"
        ),
        given=["kappa >= 1", "epsilon > 0"],
        mutant={
            "relation": (
                "max(16*(kappa - 1), 19*sigma^2/epsilon^2) <= 18*max(kappa - 1, sigma^2/epsilon^2)"
            )
        },
    ),
]
