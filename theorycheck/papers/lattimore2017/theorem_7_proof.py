"""Theorem 7 for every law of mean 0 and variance 1, from its two constructions."""

from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.lemmas import ProofStep

_STANDARD = ["mean(X) == 0", "mean(X^2) == 1", "mean(X^4) == kappa"]
_COIN = ["X ~ independent", "B ~ bernoulli(p)"]
_BOUNDED = "forall(abs(f(x)) <= M, x)"
_ENTROPY = (
    "The relative entropy from the law of `X` to that of `Z` is the supremum of `entropy` over "
    "bounded `f`, by Donsker and Varadhan's formula."
)
_DENSITY = (
    "The tilted law has the density `1 + g` with respect to that of `X`, so its relative entropy "
    "is `mean(-log(1 + g))`."
)

_ADDED = {"Z": "X + B*aim/p", "entropy": "mean(f(X)) - log(mean(exp(f(Z))))"}
_OUTLIER_FITS = "mean(Z) == aim and mean((Z - aim)^4) <= K*mean((Z - aim)^2)^2"
# An outlier rarer than 1/K leaves the class.
_RARER = {
    "relation": _OUTLIER_FITS,
    "random": ["X ~ discrete([-1, 1], [1/2, 1/2])", "B ~ bernoulli(1/10)"],
    "given": ["K == 8", "aim > 0", "p == 1/10"],
}

_ON_A = {
    "on_A": "indicator(X^2 <= 2*kappa)",
    "m_0": "mean(on_A)",
    "m_1": "mean(X*on_A)",
    "m_2": "mean(X^2*on_A)",
}
# Bounds on the size of the tilt, and on the new kurtosis.
_SIZES = {
    "x": "aim*(4/sqrt(kappa) + 8.486*sqrt(kappa))",
    "most": "kappa + 100*aim*sqrt(kappa)*(kappa + 1)",
}
_TILTED = {
    **_ON_A,
    **_SIZES,
    "alpha": "-aim*m_1/(m_0*m_2 - m_1^2)",
    "beta": "aim/(m_2 - m_1^2/m_0)",
    "g": "(alpha + beta*X)*on_A",
}
_IS_A_LAW = "1 + g > 0 and mean(1 + g) == 1 and mean((1 + g)*X) == aim"
_SECOND, _FOURTH = "mean((1 + g)*(X - aim)^2)", "mean((1 + g)*(X - aim)^4)"
_TILT_FITS = f"{_IS_A_LAW} and mean(-log(1 + g)) <= 104*aim^2 and {_FOURTH} <= most*{_SECOND}^2"
_ROOM = "kappa + 104*gap*sqrt(kappa)*(kappa + 1) <= K"


def _split(shows: str, term: str) -> ProofStep:
    """By the coin, for the mean of a term of the new reward, which stands as {}."""
    values = {"W": "Z", "tails(x)": "x", "heads(x)": "x + aim/p"}
    taking = {name: term.format(value) for name, value in values.items()}
    return ProofStep(shows, "library/mixture/mean", taking)


CLAIMS = [
    RelationClaim(
        id="theorem-7",
        says=(
            "Over the laws of kurtosis at most `K >= 7/2`, the KL-inf of every law of mean 0 and "
            "variance 1 is at most `7/5*min(1/K, gap)`; and at most `873*gap^2` if its kurtosis "
            f"`kappa` has `{_ROOM}`. An added outlier or a linear tilt shows each."
        ),
        reading=(
            "Like the paper, we shift and scale the law, which changes neither its kurtosis nor a "
            "relative entropy. Four slips are read as the proof means them: the infimum is over "
            "the class of `K`, not of the law's own kurtosis; the condition has `gap/sd` for the "
            "gap; the alternative is the law of `X + Y`, not of `Y`; and `1 + g`, not `1 - g`, "
            'must be positive. The first two change the verdict. "Less than `K`" is read as "at '
            f'most". {_ENTROPY} {_DENSITY}'
        ),
        random=_COIN,
        functions=["f"],
        relation=(
            f"aim > gap and {_OUTLIER_FITS} and entropy <= 7/5*min(1/K, gap) and "
            "implies(x > 1/2, entropy <= 873*gap^2) and "
            f"implies(x <= 1/2 and {_ROOM}, {_IS_A_LAW} and {_FOURTH} <= K*{_SECOND}^2 and "
            "mean(-log(1 + g)) <= 873*gap^2)"
        ),
        given=[
            *_STANDARD,
            *("kappa <= K", "K >= 7/2", "gap > 0", "aim == 1.001*gap", "p == min(aim, 1/K)"),
            _BOUNDED,
        ],
        where={**_ADDED, **_TILTED},
        proof=[
            ProofStep(by="theorem-7/outlier"),
            ProofStep("kappa >= 1", "theorem-7/tilt-interval"),
            "implies(x > 1/2, 6/5*p <= 873*gap^2)",
            ProofStep(f"implies(x <= 1/2, {_TILT_FITS})", "theorem-7/tilt"),
            f"implies({_ROOM}, most <= K)",
            f"implies(x <= 1/2 and most <= K, {_FOURTH} <= K*{_SECOND}^2)",
        ],
        mutant=_RARER,
    ),
    RelationClaim(
        id="theorem-7/shifted",
        says="The first, second and fourth moments of the law, once it is shifted by `c`.",
        random=["X"],
        relation=(
            "mean(X + c) == c and mean((X + c)^2) == 1 + c^2 and "
            "mean((X + c)^4) == kappa + 4*c*mean(X^3) + 6*c^2 + c^4 and defined(mean(X^3))"
        ),
        given=_STANDARD,
        proof=[
            "abs(X^3) <= X^2 + X^4",
            "defined(mean(X^3))",
            "mean((X + c)^2) == mean(X^2) + 2*c*mean(X) + c^2",
            "mean((X + c)^4) == mean(X^4) + 4*c*mean(X^3) + 6*c^2*mean(X^2) + 4*c^3*mean(X) + c^4",
        ],
        mutant={"relation": "mean((X + c)^4) == kappa + 6*c^2 + c^4"},
    ),
    RelationClaim(
        id="theorem-7/outlier",
        says=(
            "Adding an outlier with chance `p == min(aim, 1/K)` lifts the mean to `aim`, keeps the "
            "kurtosis at most `K`, and costs a relative entropy of at most `6/5*p`."
        ),
        reading=_ENTROPY,
        random=_COIN,
        functions=["f"],
        relation=f"{_OUTLIER_FITS} and entropy <= 6/5*p",
        given=[*_STANDARD, "kappa <= K", "K >= 7/2", "aim > 0", "p == min(aim, 1/K)", _BOUNDED],
        where={**_ADDED, "v": "(1 - p)*aim^2/p", "e": "(1 - 6*p*(1 - p))/(p*(1 - p))"},
        proof=[
            "0 < p <= 2/7",
            ProofStep(by="theorem-7/shifted", taking={"c": "aim/p"}),
            ProofStep(by="theorem-7/shifted", taking={"c": "-aim"}),
            ProofStep(by="theorem-7/shifted", taking={"c": "aim/p - aim"}),
            _split("mean(Z) == aim", "{}"),
            _split("mean((Z - aim)^2) == 1 + v", "({} - aim)^2"),
            _split("mean((Z - aim)^4) == kappa + 6*v + v^2*(e + 3)", "({} - aim)^4"),
            ProofStep(
                "K + 6*v + v^2*(e + 3) <= K*(1 + v)^2", "lemma-9", {"kappa": "K", "Delta": "aim"}
            ),
            ProofStep(by="library/mixture/entropy", taking={"h(x)": "aim/p"}),
            "-log(1 - p) <= 6/5*p",
        ],
        mutant=_RARER,
    ),
    RelationClaim(
        id="theorem-7/tilt-interval",
        says="On `A`, where `X^2 <= 2*kappa`, the law keeps most of its mass and of its variance.",
        random=["X"],
        relation=(
            "kappa >= 1 and 1 - 1/(4*kappa) <= m_0 <= 1 and abs(m_1) <= 1/(2*sqrt(kappa)) "
            "and 1/2 <= m_2 <= 1"
        ),
        given=_STANDARD,
        where=_ON_A,
        proof=[
            "mean(X^4) >= 2*mean(X^2) - 1",
            "kappa >= 1",
            "1 - X^4/(4*kappa^2) <= on_A",
            "1 - mean(X^4)/(4*kappa^2) <= m_0",
            "X^2 - X^4/(2*kappa) <= X^2*on_A <= X^2",
            "mean(X^2) - mean(X^4)/(2*kappa) <= m_2 <= mean(X^2)",
            "X - X^4/(2*kappa*sqrt(kappa)) <= X*on_A <= X + X^4/(2*kappa*sqrt(kappa))",
            "m_1 <= mean(X) + mean(X^4)/(2*kappa*sqrt(kappa))",
            "m_1 >= mean(X) - mean(X^4)/(2*kappa*sqrt(kappa))",
        ],
        mutant={"relation": "m_2 < 1"},
    ),
    RelationClaim(
        id="theorem-7/any-tilt",
        says=(
            "A tilt `g` of size at most `x <= 1/2`, which adds no mass and lifts the mean to "
            "`aim`, moves the central moments little, and costs at most twice its mean square."
        ),
        reading=_DENSITY,
        random=["X", "g"],
        relation=(
            f"{_IS_A_LAW} and {_SECOND} >= 1 - x - aim^2 and "
            f"{_FOURTH} <= kappa*(1 + x)*(1 + aim)^4 and mean(-log(1 + g)) <= 2*mean(g^2)"
        ),
        given=[
            *_STANDARD,
            *("kappa >= 1", "aim > 0", "abs(g) <= x <= 1/2", "mean(g) == 0", "mean(g*X) == aim"),
        ],
        proof=[
            "0 <= x and 1/2 <= 1 + g <= 3/2",
            "mean(1 + g) == 1 + mean(g)",
            "mean((1 + g)*X) == mean(X) + mean(g*X)",
            "(X - aim)^4 <= (1 + aim)^3*(X^4 + aim)",
            "0 <= (1 + g)*(X - aim)^4 <= (1 + x)*(1 + aim)^3*(X^4 + aim)",
            f"{_FOURTH} <= (1 + x)*(1 + aim)^3*(mean(X^4) + aim)",
            "(1 + x)*(1 + aim)^3*(kappa + aim) <= kappa*(1 + x)*(1 + aim)^4",
            "0 <= (1 + g)*(X - aim)^2 <= 3*X^2 + 3*aim^2",
            f"defined({_SECOND})",
            "(1 + g)*(X - aim)^2 >= (1 - x)*X^2 - 2*aim*((1 + g)*X) + aim^2*(1 + g)",
            f"{_SECOND} >= (1 - x)*mean(X^2) - 2*aim*mean((1 + g)*X) + aim^2*mean(1 + g)",
            "0 <= g^2 <= 1",
            "-g <= -log(1 + g) <= 2*g^2 - g",
            "mean(-log(1 + g)) <= 2*mean(g^2) - mean(g)",
        ],
        mutant={"relation": "mean(-log(1 + g)) <= mean(g^2)/2"},
    ),
    RelationClaim(
        id="theorem-7/linear-tilt",
        says="A tilt that is linear on `A`: its size, its mass, its lift and its mean square.",
        random=["X"],
        relation=(
            "abs(g) <= a + b*r and mean(g) == alpha*m_0 + beta*m_1 and "
            "mean(g*X) == alpha*m_1 + beta*m_2 and mean(g^2) <= a^2 + b^2"
        ),
        given=[
            *_STANDARD,
            *("abs(alpha) <= a", "abs(beta) <= b", "r >= 0", "2*kappa <= r^2"),
            *("defined(m_1)", "defined(m_2)"),
        ],
        where={**_ON_A, "g": _TILTED["g"]},
        proof=[
            "implies(X^2 <= 2*kappa, abs(X) <= r)",
            "implies(abs(X) <= r, abs(beta*X) <= b*r)",
            "0 <= a and 0 <= b*r",
            "mean(g) == alpha*m_0 + beta*m_1",
            "mean(g*X) == alpha*m_1 + beta*m_2",
            "0 <= g^2 <= alpha^2 + 2*alpha*beta*X + beta^2*X^2",
            "mean(g^2) <= alpha^2 + 2*alpha*beta*mean(X) + beta^2*mean(X^2)",
            "alpha^2 <= a^2 and beta^2 <= b^2",
        ],
        mutant={"relation": "mean(g^2) <= b^2"},
    ),
    RelationClaim(
        id="theorem-7/tilt",
        says=(
            "For a small `aim`, the paper's tilt lifts the mean to `aim`, costs at most "
            f"`104*aim^2`, and leaves a kurtosis of at most `{_SIZES['most']}`."
        ),
        reading=_DENSITY,
        random=["X"],
        relation=_TILT_FITS,
        given=[*_STANDARD, "aim > 0", "x <= 1/2"],
        where=_TILTED,
        proof=[
            ProofStep(by="theorem-7/tilt-interval"),
            "m_0 > 0 and m_0*m_2 > m_1^2",
            *(
                ProofStep(
                    by=f"theorem-7/tilt-{name}",
                    taking={"m_0": "m_0", "m_1": "m_1", "m_2": "m_2", "Delta": "aim"},
                )
                for name in ("mass", "mean", "alpha", "beta")
            ),
            ProofStep(
                by="theorem-7/linear-tilt",
                taking={
                    "alpha": "alpha",
                    "beta": "beta",
                    "a": "4*aim/sqrt(kappa)",
                    "b": "6*aim",
                    "r": "8.486/6*sqrt(kappa)",
                },
            ),
            ProofStep(by="theorem-7/any-tilt", taking={"g": "g", "x": "x"}),
            "2*((4*aim/sqrt(kappa))^2 + (6*aim)^2) <= 104*aim^2",
            ProofStep(
                by="theorem-7/tilted-kurtosis", taking={"second": _SECOND, "fourth": _FOURTH}
            ),
        ],
        mutant={"relation": "mean(-log(1 + g)) <= aim^2/2"},
    ),
    RelationClaim(
        id="theorem-7/tilted-kurtosis",
        says="Those bounds on the central moments give that bound on the kurtosis.",
        relation="fourth <= most*second^2",
        given=[
            *("kappa >= 1", "aim > 0", "x <= 1/2"),
            *("second >= 1 - x - aim^2", "fourth <= kappa*(1 + x)*(1 + aim)^4"),
        ],
        where=_SIZES,
        proof=[
            "1 - x - aim^2 > 0",
            "second^2 >= (1 - x - aim^2)^2",
            ProofStep(by="theorem-7/tilt-room", taking={"s": "sqrt(kappa)", "Delta": "aim"}),
            "kappa*(1 + x)*(1 + aim)^4/(1 - x - aim^2)^2 <= most",
            "kappa*(1 + x)*(1 + aim)^4 <= most*(1 - x - aim^2)^2",
            "most*(1 - x - aim^2)^2 <= most*second^2",
        ],
        mutant={"relation": "fourth <= (kappa + 80*aim*sqrt(kappa)*(kappa + 1))*second^2"},
    ),
]
