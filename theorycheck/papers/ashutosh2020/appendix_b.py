"""The algebra inside the proof of Theorem 2."""

from theorycheck.claims.kinds.chain import ChainClaim
from theorycheck.claims.kinds.relation import RelationClaim

_WIDTH = {"W": "sqrt(f*log(t)/u)"}
_ROUND = ["t >= 2", "u >= 1", "f > 0"]

_early_rounds = RelationClaim(
    id="appendix-b/early-rounds",
    says="Before the threshold, the union bound over `t` sample sizes gives `t^(1 - c*f*log(t))`.",
    relation="t*exp(-c*f*log(t)) <= t^(1 - c*f*log(t))",
    given=["t >= 2", "c > 0", "f > 0"],
    expect="refuted",
    finding="erratum",
    matters="The exponent in Appendix B.1 has a factor `log(t)` too many; no theorem uses it.",
)

CLAIMS = [
    RelationClaim(
        id="appendix-b/three-events",
        says=(
            "If the best arm's index `U` is above its mean, and a worse arm's estimate `m` and "
            "width `W` are both small, that arm is not pulled."
        ),
        relation="U > m + W",
        given=["U > mu + Delta", "m <= mu + W", "Delta >= 2*W"],
        mutant={"given": ["U > mu + Delta", "m <= mu + W", "Delta >= 1.999*W"]},
    ),
    RelationClaim(
        id="appendix-b/small-width",
        says="From `u_0` pulls on, the subexponential bound is in its Gaussian regime.",
        relation="min(u*W^2/(2*v^2), u*W/(2*alpha)) == f*log(t)/(2*v^2)",
        given=[*_ROUND, "v > 0", "alpha > 0", "u >= f*log(t)*(alpha/v^2)^2"],
        where=_WIDTH,
        mutant={"given": [*_ROUND, "v > 0", "alpha > 0", "u >= 0.99*f*log(t)*(alpha/v^2)^2"]},
    ),
    RelationClaim(
        id="appendix-b/level",
        says="Once `f > 8*v^2`, that bound is at most `t^-4`.",
        relation="exp(-f*log(t)/(2*v^2)) <= t^-4",
        given=["t >= 1", "v > 0", "f > 8*v^2"],
        mutant={"given": ["t >= 1", "v > 0", "f > 7.99*v^2"]},
    ),
    RelationClaim(
        id="appendix-b/pulls",
        says="From `4*f*log(t)/Delta^2` pulls on, an arm's width is at most half its gap.",
        relation="2*W <= Delta",
        given=[*_ROUND, "Delta > 0", "u >= 4*f*log(t)/Delta^2"],
        where=_WIDTH,
        mutant={"given": [*_ROUND, "Delta > 0", "u >= 3.99*f*log(t)/Delta^2"]},
    ),
    RelationClaim(
        id="appendix-b/union-bound",
        says="The bounds `2/s^3` on the failure probabilities add up to at most 4.",
        reading="We add 1 for rounding the number of pulls up, which the proof leaves out.",
        relation="1 + sum(2/s^3, s, 1, inf) <= 4",
        mutant={"relation": "1 + sum(2/s^3, s, 1, inf) <= 3.4"},
    ),
    RelationClaim(
        id="appendix-b/regret",
        says="The bound on pulls, times the gap, is the bound (1).",
        relation=(
            "Delta*(max(4*x/Delta^2, x*(alpha/v^2)^2) + 4)"
            " == x*max(4/Delta, Delta*(alpha/v^2)^2) + 4*Delta"
        ),
        reading="`x` is `f(t)*log(t)`.",
        given=["x >= 0", "Delta > 0", "v > 0"],
        mutant={"given": ["Delta > 0", "v > 0"]},
    ),
    ChainClaim(
        id="appendix-b/subgaussian",
        says="For small `alpha` the bound (1) is the bound (2).",
        steps=["4/Delta", "<= max(4/Delta, Delta*(alpha/v^2)^2)", "<= 4/Delta"],
        given=["Delta > 0", "v > 0", "0 < alpha <= 2*v^2/Delta"],
        mutant={"given": ["Delta > 0", "v > 0", "0 < alpha <= 2.01*v^2/Delta"]},
    ),
    _early_rounds,
    _early_rounds.repaired(
        says="The union bound gives `t^(1 - c*f)`.",
        relation="t*exp(-c*f*log(t)) == t^(1 - c*f)",
        mutant={"relation": "t*exp(-c*f*log(t)) == t^(-c*f)"},
    ),
    RelationClaim(
        id="appendix-b/one-sample",
        says=(
            "If `f` is also at least `64*alpha^2*log(t)`, the subexponential bound is at most "
            "`t^-4` for every number of pulls."
        ),
        reading=("This step is ours; the repair of Theorem 2 uses it."),
        relation="min(u*W^2/(2*v^2), u*W/(2*alpha)) >= 4*log(t)",
        given=[*_ROUND, "v > 0", "alpha > 0", "f > 8*v^2", "f >= 64*alpha^2*log(t)"],
        where=_WIDTH,
        mutant={"given": [*_ROUND, "v > 0", "alpha > 0", "f > 8*v^2", "f >= 63*alpha^2*log(t)"]},
    ),
]
