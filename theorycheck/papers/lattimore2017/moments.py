"""Table 2, equation (2) and Lemma 3: identities between moments."""

from theorycheck.claims.kinds.moment import MomentClaim

# Each mutant of the table is too close for floating point to reject.
_laplace = MomentClaim(
    id="table-2/laplace",
    says="Every Laplace law has kurtosis 9.",
    law="laplace(mu, b)",
    given=["b > 0"],
    relation="kurtosis == 9",
    expect="refuted",
    finding="erratum",
    matters="No result of the paper uses this entry.",
)

_SUM_EXCESS = "variance(X_1)^2*(kurtosis(X_1) - 3) + variance(X_2)^2*(kurtosis(X_2) - 3)"

CLAIMS = [
    MomentClaim(
        id="table-2/gaussian",
        says="Every Gaussian law has kurtosis 3.",
        law="normal(mu, sigma)",
        given=["sigma > 0"],
        relation="kurtosis == 3",
        mutant={"relation": "kurtosis == 3 + 10^-20"},
    ),
    MomentClaim(
        id="table-2/bernoulli",
        says="A Bernoulli law of mean `mu` has kurtosis `(1 - 3*mu*(1 - mu))/(mu*(1 - mu))`.",
        reading="The table allows a mean of 0 or 1, where neither side is defined. We omit both.",
        law="bernoulli(mu)",
        given=["0 < mu < 1"],
        relation="kurtosis == (1 - 3*mu*(1 - mu))/(mu*(1 - mu))",
        mutant={"relation": "kurtosis == (1 - (3 + 10^-20)*mu*(1 - mu))/(mu*(1 - mu))"},
    ),
    MomentClaim(
        id="table-2/exponential",
        says="Every exponential law has kurtosis 9.",
        law="exponential(lambda)",
        given=["lambda > 0"],
        relation="kurtosis == 9",
        mutant={"relation": "kurtosis == 9 + 10^-20"},
    ),
    _laplace,
    _laplace.repaired(
        says="Every Laplace law has kurtosis 6.",
        relation="kurtosis == 6",
        mutant={"relation": "kurtosis == 6 + 10^-20"},
    ),
    MomentClaim(
        id="table-2/uniform",
        says="Every uniform law on an interval has kurtosis `9/5`.",
        law="uniform(a, b)",
        given=["a < b"],
        relation="kurtosis == 9/5",
        mutant={"relation": "kurtosis == 9/5 + 10^-20"},
    ),
    MomentClaim(
        id="equation-2/unbiased",
        says="The average of `n` squared centred rewards is an unbiased estimate of the variance.",
        law="any",
        given=["n >= 1"],
        integers=["n"],
        relation="mean(average((X - mean)^2, n)) == variance",
        mutant={"relation": "mean(average((X - mean)^2, n)) == variance*(n - 1)/n"},
    ),
    MomentClaim(
        id="equation-2/variance",
        says="That estimate has variance `sigma^4*(kappa - 1)/n`.",
        law="any",
        given=["n >= 1"],
        integers=["n"],
        relation="variance(average((X - mean)^2, n)) == variance^2*(kurtosis - 1)/n",
        mutant={"relation": "variance(average((X - mean)^2, n)) == variance^2*kurtosis/n"},
    ),
    MomentClaim(
        id="lemma-3/a",
        says=(
            "The excess kurtosis of an independent sum is the sum of the terms' excess kurtoses, "
            "each weighted by the square of its share of the variance."
        ),
        laws={"X_1": "any", "X_2": "any"},
        relation=f"kurtosis(X_1 + X_2) == 3 + ({_SUM_EXCESS})/(variance(X_1) + variance(X_2))^2",
        mutant={
            "relation": (
                f"kurtosis(X_1 + X_2) == 3 + ({_SUM_EXCESS})/(variance(X_1)^2 + variance(X_2)^2)"
            )
        },
    ),
    MomentClaim(
        id="lemma-3/b",
        says="Skewness is at most `sqrt(kappa - 1)`.",
        law="any",
        relation="skewness <= sqrt(kurtosis - 1)",
        mutant={"relation": "skewness <= 0.999*sqrt(kurtosis - 1)"},
    ),
    MomentClaim(
        id="lemma-5/variance-of-square",
        says="A squared centred reward has variance `sigma^4*(kappa - 1)`.",
        law="any",
        relation="variance((X - mean)^2) == variance^2*(kurtosis - 1)",
        mutant={"relation": "variance((X - mean)^2) == variance^2*(kurtosis - 3)"},
    ),
    MomentClaim(
        id="section-4/bernoulli-kurtosis",
        says="The kurtosis of a Bernoulli law is within a constant factor of `1/(mu*(1 - mu))`.",
        law="bernoulli(mu)",
        given=["0 < mu < 1"],
        relation="1/4 <= kurtosis*mu*(1 - mu) <= 1",
        mutant={"relation": "1/4 <= kurtosis*mu*(1 - mu) <= 0.999"},
    ),
]
