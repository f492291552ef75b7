"""The remarks of section 4 on cost and on Bernoulli arms."""

from theorycheck.claims.kinds.growth import GrowthClaim
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.kinds.unchecked import UncheckedClaim

CLAIMS = [
    GrowthClaim(
        id="section-4/block-count",
        says="The number of blocks in round `n` is `O(log(n))`.",
        function="8*(1/8 + log(n^2*log(1 + n)))",
        big_o="log(n)",
        mutant={"big_o": "log(n)^0.99"},
    ),
    UncheckedClaim(
        id="section-4/running-time",
        says="The cheaper variant takes `O(n*k + n*log(n))` time in all.",
        reason="A running time is a claim about a program, which no method here can check.",
    ),
    RelationClaim(
        id="section-4/bernoulli-divergence",
        says=(
            "For a Bernoulli arm of mean 0 and a small gap, the relative entropy is "
            "`log(1/(1 - Delta))`, which is about `Delta`."
        ),
        reading=("The paper has a mean near 0. It must be small beside the gap too, so we take 0."),
        relation="Delta <= kl(0, Delta) == log(1/(1 - Delta)) <= Delta/(1 - Delta)",
        given=["0 < Delta < 1"],
        mutant={"relation": "kl(Delta, 2*Delta) >= Delta/2", "given": ["0 < Delta < 1/2"]},
    ),
]
