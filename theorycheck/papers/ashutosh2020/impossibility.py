"""Theorems 1 and 4: no policy is both robust and logarithmic."""

from dataclasses import replace

from theorycheck.claims.kinds.growth import GrowthClaim
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.lemmas import ProofStep
from theorycheck.papers.ashutosh2020.kinds.lower_bound import LowerBoundClaim

_CHANGE_OF_MEASURE = "the Bretagnolle–Huber inequality, with the divergence decomposition"
_SOURCE = "Theorem 14.2 and Lemma 15.1 of Lattimore and Szepesvári's Bandit Algorithms"
_WHATEVER_POLICY = (
    "`T[i, m]` counts the pulls of worse arm `i` by round `m`, under any policy. `U[i, m]` counts "
    "them once that arm's law is changed, at a relative entropy of at most `d[i]`, to one that is "
    "the best by `epsilon[i]`. Consistency gives a round `start(b)` past which no regret is above "
    "`m^b`."
)
_CONSISTENT = (
    "forall(forall(implies(b > 0 and m >= start(b), regret_m <= m^b and "
    "forall(epsilon[i]*(m - mean(U[i, m])) <= m^b, i, 1, k)), m, 1, inf), b)"
)
_SETTING = [
    "forall(Delta[i] >= least and epsilon[i] >= least and d[i] > 0, i, 1, k)",
    "forall(0 <= T[i, n] <= n and 0 <= U[i, n] <= n, i, 1, k)",
    *("a > 0", "least > 0", "n >= 1", "n >= start(a)", "least*n^a >= 8"),
]
_ONE_ARM = ["a == 1/4", "k >= 1", "2*L*d[1] <= Delta[1]"]

_theorem_4 = RelationClaim(
    id="theorem-4",
    says=(
        "For a consistent policy and every `a > 0`, regret over `log(n)` is in the end at least "
        "`1 - 2*a` times the sum of each gap over `d[i]`."
    ),
    reading=(
        f"{_WHATEVER_POLICY} Only the change of measure is cited: {_SOURCE}. The printed form "
        "follows as `a` falls to 0 and each `d[i]` to KL-inf; that passage is not checked."
    ),
    random=["T[i, m]", "U[i, m]"],
    functions=["start"],
    relation="regret_n >= (1 - 2*a)*log(n)*sum(Delta[i]/d[i], i, 1, k)",
    given=[_CONSISTENT, *_SETTING],
    cites={
        _CHANGE_OF_MEASURE: "forall(prob(T[i, n] > n/2) + prob(U[i, n] <= n/2) >= "
        "exp(-mean(T[i, n])*d[i])/2, i, 1, k)"
    },
    where={f"regret_{m}": f"sum(Delta[i]*mean(T[i, {m}]), i, 1, k)" for m in "nm"},
    proof=[
        "regret_n <= n^a and forall(epsilon[i]*(n - mean(U[i, n])) <= n^a, i, 1, k)",
        "forall(Delta[i]*mean(T[i, n]) >= 0, i, 1, k)",
        "forall(Delta[j]*mean(T[j, n]) <= regret_n, j, 1, k)",
        ProofStep(
            "forall(mean(T[j, n]) >= (1 - 2*a)*log(n)/d[j], j, 1, k)",
            "theorem-4/one-arm",
            {
                "T": "T[j, n]",
                "U": "U[j, n]",
                "Delta": "Delta[j]",
                "epsilon": "epsilon[j]",
                "d": "d[j]",
            },
        ),
        "forall(Delta[i]*mean(T[i, n]) >= (1 - 2*a)*log(n)*(Delta[i]/d[i]), i, 1, k)",
    ],
    mutant={"given": _SETTING},
)


_theorem_1 = GrowthClaim(
    id="theorem-1",
    says=(
        "If a policy is consistent over all bounded, subgaussian, subexponential or finite-moment "
        "laws, then on every instance its regret over `log(n)` tends to infinity."
    ),
    reading=(
        "No regret is above `Delta*n`, where `Delta` is the largest gap, so we check the limit for "
        "that. The theorem says any instance, and so allows `Delta == 0`."
    ),
    function="Delta*n/log(n)",
    given=["Delta >= 0"],
    limit="inf",
    depends_on=["theorem-4", "lemma-1"],
    expect="refuted",
    finding="erratum",
    matters="Only instances whose arms all have one mean are affected.",
)

CLAIMS = [
    _theorem_1,
    replace(
        _theorem_4,
        id="theorem-1/repaired",
        says=(
            "On an instance with a worse arm, a consistent policy's regret over `log(n)` passes "
            "any level `L` for good, if that arm can be made the best at a relative entropy of at "
            "most its gap over `2*L`."
        ),
        reading=(
            f"{_WHATEVER_POLICY} Lemma 1 gives, in each of the four classes, a law with `d[1]` as "
            "small as is asked here. It is proved apart, and joining the two is not checked. Only "
            f"the change of measure is cited: {_SOURCE}."
        ),
        argument="The theorem should ask for an instance with a suboptimal arm.",
        relation="regret_n >= L*log(n)",
        given=[*_theorem_4.given, *_ONE_ARM],
        proof=[
            ProofStep(by="theorem-4"),
            "forall(Delta[i]/d[i] >= 0, i, 1, k)",
            "sum(Delta[i]/d[i], i, 1, k) >= Delta[1]/d[1]",
            "Delta[1]/d[1] >= 2*L and log(n) >= 0",
        ],
        depends_on=["lemma-1"],
        mutant={"given": [*_SETTING, *_ONE_ARM]},
    ),
    LowerBoundClaim(
        id="theorem-1/mistuned",
        says=(
            "A UCB policy tuned for `sigma == 1` suffers polynomial regret on `normal(10, 30)` "
            "against `constant(0)`."
        ),
        reading="The paper says this of all such policies; we take one policy and one instance.",
        policy="ucb(sigma=1, alpha=2)",
        arms=["normal(10, 30)", "constant(0)"],
        at_least="2*n^0.99",
        horizon=100_000,
        mutant={"policy": "ucb(sigma=30, alpha=2)"},
    ),
    _theorem_4,
    RelationClaim(
        id="theorem-4/one-arm",
        says="Where both regrets are at most `n^a`, one worse arm has that many pulls.",
        random=["T", "U"],
        relation="mean(T) >= (1 - 2*a)*log(n)/d",
        given=[
            *("Delta >= least", "epsilon >= least", "least > 0", "d > 0", "n >= 1"),
            *("0 <= T <= n", "0 <= U <= n", "least*n^a >= 8"),
            *("Delta*mean(T) <= n^a", "epsilon*(n - mean(U)) <= n^a"),
        ],
        cites={_CHANGE_OF_MEASURE: "prob(T > n/2) + prob(U <= n/2) >= exp(-mean(T)*d)/2"},
        proof=[
            "n*prob(T > n/2)/2 <= mean(T)",
            "n*prob(U <= n/2)/2 <= n - mean(U)",
            ProofStep(
                by="theorem-4/pulls",
                taking={"N": "mean(T)", "P": "prob(T > n/2)", "Q": "prob(U <= n/2)", "c": "2"},
            ),
            "8/min(Delta, epsilon) <= n^a",
            "log(8/min(Delta, epsilon)) <= log(n^a)",
            "log(n^a) == a*log(n)",
        ],
        mutant={"cites": {}},
    ),
    RelationClaim(
        id="theorem-4/pulls",
        says=(
            "Let a worse arm be made the best by `epsilon`, at a KL of `d`. If the two regrets add "
            "up to at most `c*n^a`, its expected pulls `N` are at least "
            "`((1 - a)*log(n) - log(4*c/min(Delta, epsilon)))/d`."
        ),
        reading=(
            "`P` is the chance that the arm gets over half of the pulls, and `Q` the chance that "
            "it does not once it is the best. The change of measure is cited, as the first "
            "hypothesis: the Bretagnolle–Huber inequality, with a divergence of `N*d`."
        ),
        relation="N >= ((1 - a)*log(n) - log(4*c/min(Delta, epsilon)))/d",
        given=[
            "P + Q >= exp(-N*d)/2",
            "n*Delta*P/2 + n*epsilon*Q/2 <= c*n^a",
            *("P >= 0", "Q >= 0", "n >= 1", "d > 0", "c > 0", "Delta > 0", "epsilon > 0"),
        ],
        proof=["exp(-N*d) <= 4*c/min(Delta, epsilon)*n^a/n"],
        mutant={"relation": "N >= ((1 - a)*log(n) - log(3*c/min(Delta, epsilon)))/d"},
    ),
    GrowthClaim(
        id="theorem-4/limit",
        says=(
            "Over `log(n)`, that bound tends to `(1 - a)/d`. A consistent policy allows every "
            "`a > 0`, and `d` may be taken down to KL-inf."
        ),
        function="((1 - a)*log(n) - b)/d/log(n)",
        given=["d > 0"],
        limit="(1 - a)/d",
        depends_on=["theorem-4/pulls"],
        mutant={"limit": "1/d"},
    ),
]
