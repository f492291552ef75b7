"""The algebra inside the proof of Theorem 7, for a law of mean 0 and variance 1."""

from theorycheck.claims.kinds.chain import ChainClaim
from theorycheck.claims.kinds.moment import MomentClaim
from theorycheck.claims.kinds.relation import RelationClaim

_WITH_OUTLIER = {"X": "any", "B": "bernoulli(p)"}
_Z = "(X - mean(X))/sqrt(variance(X)) + Delta*B/p"

# The mass, first moment and second moment of the law on the interval A.
_TILT = {
    "alpha": "-Delta*m_1/(m_0*m_2 - m_1^2)",
    "beta": "Delta/(m_2 - m_1^2/m_0)",
}
_ON_A = [
    "kappa >= 1",
    "Delta > 0",
    "1 - 1/(4*kappa) <= m_0 <= 1",
    "abs(m_1) <= 1/(2*sqrt(kappa))",
    "1/2 <= m_2 <= 1",
]
_MOMENTS_ON_A = "`m_0`, `m_1` and `m_2` are the integrals of 1, `x` and `x^2` over `A`."
_SMALL_GAP = "sqrt(kappa)/(4*(2 + 3*sqrt(2)*kappa))"

_positivity = RelationClaim(
    id="theorem-7/tilt-positivity",
    says="The tilted measure, of density `1 + g`, is non-negative as soon as `1 - g` is positive.",
    relation="1 + g >= 0",
    given=["1 - g > 0"],
    expect="refuted",
    finding="erratum",
    matters="The proof goes on to show `abs(g) <= 1/2`, which is enough.",
)

CLAIMS = [
    MomentClaim(
        id="theorem-7/outlier-mean",
        says="Adding the outlier `Delta*B/p` raises the mean by `Delta`.",
        laws=_WITH_OUTLIER,
        given=["0 < p < 1"],
        where={"Z": _Z},
        relation="mean(Z) == Delta",
        mutant={"relation": "mean(Z) == Delta*(1 - p)"},
    ),
    MomentClaim(
        id="theorem-7/outlier-kurtosis",
        says="With the outlier added, the kurtosis is the expression that Lemma 9 bounds.",
        laws=_WITH_OUTLIER,
        given=["0 < p < 1"],
        where={"Z": _Z, "v": "(1 - p)*Delta^2/p", "e": "(1 - 6*p*(1 - p))/(p*(1 - p))"},
        relation="kurtosis(Z) == 3 + (kurtosis(X) - 3 + v^2*e)/(1 + v)^2",
        depends_on=["lemma-3/a"],
        mutant={"relation": "kurtosis(Z) == 3 + (kurtosis(X) - 3 + v^2*(e + 3))/(1 + v)^2"},
    ),
    ChainClaim(
        id="theorem-7/outlier-divergence",
        says=(
            "The proof's bound on the outlier's relative entropy, `log(1/(1 - p))`, is at most "
            "`7/5*min(Delta, 1/kappa)`."
        ),
        steps=["log(1/(1 - p))", "<= p/(1 - p)", "<= 7/5*p"],
        given=["kappa >= 7/2", "Delta > 0"],
        where={"p": "min(Delta, 1/kappa)"},
        mutant={"given": ["kappa >= 3.49", "Delta > 0"]},
    ),
    RelationClaim(
        id="theorem-7/tilt-mass",
        says="With the printed `alpha` and `beta`, the tilt `alpha + beta*x` adds no mass.",
        reading=_MOMENTS_ON_A,
        relation="alpha*m_0 + beta*m_1 == 0",
        given=["m_0 > 0", "m_0*m_2 > m_1^2"],
        where=_TILT,
        mutant={"relation": "alpha*m_0 - beta*m_1 == 0"},
    ),
    RelationClaim(
        id="theorem-7/tilt-mean",
        says="The tilt raises the mean by `Delta`.",
        reading=_MOMENTS_ON_A,
        relation="alpha*m_1 + beta*m_2 == Delta",
        given=["m_0 > 0", "m_0*m_2 > m_1^2"],
        where=_TILT,
        mutant={"relation": "beta*m_2 == Delta"},
    ),
    _positivity,
    _positivity.repaired(
        says="It is non-negative because `abs(g) <= 1/2`.",
        given=["abs(g) <= 1/2"],
        mutant={"given": ["abs(g) <= 1.001"]},
    ),
    ChainClaim(
        id="theorem-7/tilt-outside",
        says=(
            "If the mass `P` outside `A` meets Chebyshev's bound, `P*(a*kappa)^2 <= kappa`, then "
            "the proof's bound on the second moment there, `sqrt(kappa*P)`, is at most `1/a`."
        ),
        steps=["sqrt(kappa*P)", "== sqrt(kappa)*sqrt(P)", "<= 1/a"],
        given=["a > 0", "kappa >= 1", "P >= 0", "P*(a*kappa)^2 <= kappa"],
        mutant={"steps": ["sqrt(kappa*P)", "<= 0.999/a"]},
    ),
    ChainClaim(
        id="theorem-7/tilt-alpha",
        says="With `a == 2`, `abs(alpha) <= 4*Delta/sqrt(kappa)`.",
        reading=_MOMENTS_ON_A,
        steps=[
            "abs(alpha)",
            "<= Delta/sqrt(kappa)/(2*((1 - 1/(4*kappa))/2 - 1/(4*kappa)))",
            "<= 4*Delta/sqrt(kappa)",
        ],
        given=_ON_A,
        where=_TILT,
        depends_on=["theorem-7/tilt-outside"],
        mutant={"steps": ["abs(alpha)", "<= 3.9*Delta/sqrt(kappa)"]},
    ),
    ChainClaim(
        id="theorem-7/tilt-beta",
        says="With `a == 2`, `abs(beta) <= 6*Delta`.",
        reading=_MOMENTS_ON_A,
        steps=["abs(beta)", "<= Delta/(1/2 - 1/(4*kappa*(1 - 1/(4*kappa))))", "<= 6*Delta"],
        given=_ON_A,
        where=_TILT,
        depends_on=["theorem-7/tilt-outside"],
        mutant={"steps": ["abs(beta)", "<= 5.9*Delta"]},
    ),
    RelationClaim(
        id="theorem-7/tilt-size",
        says="For a small gap, the bound on the size of the tilt is at most `1/2`.",
        relation="4*Delta/sqrt(kappa) + 6*Delta*sqrt(2*kappa) <= 1/2",
        given=["kappa >= 1", f"0 < Delta <= {_SMALL_GAP}"],
        depends_on=["theorem-7/tilt-alpha", "theorem-7/tilt-beta"],
        mutant={"relation": "4*Delta/sqrt(kappa) + 6*Delta*sqrt(2*kappa) <= 0.499"},
    ),
    RelationClaim(
        id="theorem-7/tilt-large-gap",
        says="For a larger gap, the first part of the theorem already gives a bound `C*Delta^2`.",
        reading="The paper names no constant here. 873 will do, and 872 will not.",
        relation="7/(5*kappa_0) <= 873*Delta^2",
        given=["1 <= kappa <= kappa_0", f"Delta >= {_SMALL_GAP}"],
        mutant={"relation": "7/(5*kappa_0) <= 872*Delta^2"},
    ),
    ChainClaim(
        id="theorem-7/tilt-divergence",
        says="At each point, the tilt's relative entropy is at most `2*g^2`, through chi-square.",
        reading="The term `g` is added to the integrand; its integral is 0.",
        steps=[
            "g - log(1 + g)",
            "<= (1/(1 + g) - 1)^2*(1 + g)",
            "== g^2/(1 + g)",
            "<= 2*g^2",
        ],
        given=["abs(g) <= 1/2"],
        depends_on=["theorem-7/tilt-size"],
        mutant={"given": ["abs(g) <= 0.501"]},
    ),
    ChainClaim(
        id="theorem-7/tilt-constant",
        says="The integral of `2*g^2`, in terms of the moments on `A`, is at most `208*Delta^2`.",
        reading=_MOMENTS_ON_A,
        steps=[
            "2*(alpha^2*m_0 + 2*alpha*beta*m_1 + beta^2*m_2)",
            "<= 4*alpha^2*m_0 + 4*beta^2*m_2",
            "<= 4*alpha^2 + 4*beta^2",
            "<= 4*16*Delta^2/kappa + 4*36*Delta^2",
            "<= 208*Delta^2",
        ],
        given=[
            "kappa >= 1",
            "0 <= m_0 <= 1",
            "0 <= m_2 <= 1",
            "m_1^2 <= m_0*m_2",
            "alpha^2 <= 16*Delta^2/kappa",
            "beta^2 <= 36*Delta^2",
        ],
        depends_on=["theorem-7/tilt-divergence"],
        mutant={"steps": ["4*alpha^2 + 4*beta^2", "<= 207*Delta^2"]},
    ),
    RelationClaim(
        id="theorem-7/tilt-moments",
        says="The bound on the size of the tilt is at most `(4 + 6*sqrt(2))*Delta*sqrt(kappa)`.",
        reading="The proof uses this for the share by which the second and fourth moments change.",
        relation="4*Delta/sqrt(kappa) + 6*Delta*sqrt(2*kappa) <= C*Delta*sqrt(kappa)",
        given=["kappa >= 1", "Delta > 0"],
        where={"C": "4 + 6*sqrt(2)"},
        mutant={"where": {"C": "12.48"}},
    ),
    MomentClaim(
        id="theorem-7/central-moment",
        says="The fourth central moment of the tilted law expands as printed.",
        law="any",
        relation=(
            "mean((X - mean)^4) == mean(X^4) - 3*mean^4 + 6*mean^2*mean(X^2) - 4*mean*mean(X^3)"
        ),
        mutant={
            "relation": (
                "mean((X - mean)^4) == mean(X^4) + mean^4 + 6*mean^2*mean(X^2) - 4*mean*mean(X^3)"
            )
        },
    ),
    RelationClaim(
        id="theorem-7/tilt-kurtosis",
        says=(
            "For a small gap, the proof's last bound on the tilted law's kurtosis is at most "
            "`kappa + C*Delta*sqrt(kappa)*(kappa + 1)`."
        ),
        reading=(
            "`x` is `C*Delta*sqrt(kappa)`. The paper lets `C` change from line to line, and here "
            "it must: it grows fourfold, for `x <= 1/2`."
        ),
        relation="(kappa + x*(kappa + 1))/(1 - x) <= kappa + 4*x*(kappa + 1)",
        given=["kappa >= 1", "0 < x <= 1/2"],
        depends_on=["theorem-7/tilt-moments", "theorem-7/central-moment"],
        mutant={"relation": "(kappa + x*(kappa + 1))/(1 - x) <= kappa + 3.99*x*(kappa + 1)"},
    ),
]
