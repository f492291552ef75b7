"""Two limits of KL-inf over the laws of kurtosis at most K, which Section 4 leaves open."""

from theorycheck.claims.kinds._klinf_evidence import Chart
from theorycheck.claims.kinds.klinf import KlInfClaim

_LAWS = [
    "bernoulli(0.8)",
    "discrete([0, 1, 10], [0.7, 0.27, 0.03])",
    "discrete([0, 1, 2], [0.45, 0.1, 0.45])",
    "exponential(1)",
]
_READING = "No grid shows a limit. We test a rate of approach, with 0.01% to spare for the search."
_RARE = "(1 - sqrt(1 - 4/({})))/2"

CLAIMS = [
    KlInfClaim(
        id="conjecture/small-gap",
        says=(
            "For a law whose kurtosis is below `K`, KL-inf is `gap^2/(2*variance)` in the limit of "
            "small gaps: as for a Gaussian arm."
        ),
        reading=_READING,
        laws=_LAWS,
        gaps=["sd/10^6", "sd/10^4", "sd/10^3", "sd/10^2"],
        law_class="kurtosis(1.5*kurtosis)",
        where={"ratio": "klinf/(gap^2/(2*variance))"},
        relation="abs(ratio - 1) <= 10^-4 + sqrt(kurtosis)*gap/sd",
        chart=Chart("KL-inf over its limit for small gaps", "ratio", "gap/sd"),
        mutant={"law_class": "kurtosis(kurtosis)"},
    ),
    KlInfClaim(
        id="conjecture/large-gap",
        says=(
            "For large gaps KL-inf tends to `-log(1 - p)`, where `p*(1 - p) == 1/(K + 3)`: the "
            "cost of the rarest outlier that the class allows."
        ),
        reading=_READING,
        laws=_LAWS,
        grid={"K": ["1.5*kurtosis"]},
        gaps=["3*sd", "30*sd", "10^3*sd", "10^6*sd"],
        law_class="kurtosis(K)",
        where={"p": _RARE.format("K + 3"), "ratio": "klinf/(-log(1 - p))"},
        relation="abs(ratio - 1) <= 10^-4 + variance/gap^2",
        chart=Chart("KL-inf over its limit for large gaps", "ratio", "gap/sd"),
        mutant={"where": {"p": _RARE.format("K + 3.01"), "ratio": "klinf/(-log(1 - p))"}},
    ),
]
