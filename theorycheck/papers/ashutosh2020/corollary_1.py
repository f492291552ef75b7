"""Corollary 1: the bound of Theorem 5 can be brought as near to logarithmic as we like."""

from theorycheck.claims.kinds.growth import GrowthClaim
from theorycheck.claims.kinds.relation import RelationClaim

_CHOICE = {"f": "exp(P^(1 - c)/2)/2", "g": "1/P^c"}
_P = "`P` is `log(Phi)`."

_corollary = GrowthClaim(
    id="corollary-1",
    says=(
        "With the paper's `f` and `g`, every gap has `(2*f/Delta)^(1/g) <= Phi` once `Phi` is "
        "large enough."
    ),
    reading=f"{_P} We take logarithms. The threshold may depend on the gap, as the proof's does.",
    eventually="log(2*f/Delta)/g <= P",
    variable="P",
    given=["0 < c < 1", "Delta > 0"],
    where=_CHOICE,
    mutant={"eventually": "log(2*f/Delta)/g <= 0.499*P"},
)

CLAIMS = [
    _corollary,
    _corollary.remark(
        says="With the paper's `f` and `g`, one threshold serves every gap, even a gap of `1/Phi`.",
        reading=f"{_P} This takes the quantifiers in their printed order: threshold, then gap.",
        given=["0 < c < 1"],
        where={**_CHOICE, "Delta": "exp(-P)"},
        matters="The proof's own threshold depends on the gap, which is all that Theorem 5 needs.",
    ),
    RelationClaim(
        id="corollary-1/repaired",
        says="With the paper's `f` and `g`, the inequality holds once `2*f >= 1/Delta`.",
        reading=(
            f"{_P} The proof's last displays drop the factor 2, which its choice of `f` does allow "
            "for."
        ),
        relation="(2*f/Delta)^(1/g) <= exp(P)",
        given=["P > 0", "0 < c < 1", "Delta > 0", "2*f >= 1/Delta"],
        where=_CHOICE,
        mutant={"given": ["P > 0", "0 < c < 1", "Delta > 0", "2*f >= 0.9/Delta"]},
    ),
]
