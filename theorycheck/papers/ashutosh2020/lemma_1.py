"""Lemma 1: any law can be given a far higher mean, inside its class and at almost no cost."""

from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.lemmas import ProofStep

_COIN = ["X ~ independent", "B ~ bernoulli(p)"]
_MOVED = {"Z": "X + B*(top - X)", "nu": "(1 - p)*mu + p*top"}
_OWN = "mean(exp(s*(X - mu))) <= exp(s^2*v^2/2)"
_NEW = "mean(exp(s*(Z - mean(Z)))) <= exp(s^2*(v^2 + (top - mu)^2/4)/2)"
_SAME_WIDTH = "mean(exp(s*(Z - mean(Z)))) <= exp(s^2*v^2/2)"


def _split(term: str) -> ProofStep:
    """The mean of a term of the new reward, which stands as {}."""
    values = {"W": "Z", "tails(x)": "x", "heads(x)": "top"}
    shows = f"mean({term.format('Z')}) == (1 - p)*mean({term.format('X')}) + p*{term.format('top')}"
    taking = {name: term.format(value) for name, value in values.items()}
    return ProofStep(shows, "library/mixture/mean", taking)


def _light_tailed(name: str, given: list[str], says: str) -> RelationClaim:
    return RelationClaim(
        id=f"lemma-1/{name}",
        says=says,
        random=_COIN,
        relation=_NEW,
        given=["mean(X) == mu", "top > mu", *given],
        where=_MOVED,
        proof=[_OWN, ProofStep(by="lemma-1/generating-function")],
        mutant={"relation": _SAME_WIDTH, "given": ["mean(X) == mu", "top > mu", _OWN]},
    )


CLAIMS = [
    RelationClaim(
        id="lemma-1",
        says=(
            "Any law can be given a mean of `b` at a relative entropy of at most `a`: move a share "
            "`p == a/(1 + a)` of its mass far enough up."
        ),
        reading=(
            "The paper spreads that share over an interval; we put it at one point, `top`. The "
            "relative entropy is the supremum of `entropy` over bounded `f`, by Donsker and "
            "Varadhan's formula. The next claims keep the new law in each class."
        ),
        random=_COIN,
        functions=["f"],
        relation="mean(Z) == b and entropy <= a",
        given=[
            *("mean(X) == mu", "a > 0", "p == a/(1 + a)", "p*(top - mu) == b - mu"),
            "forall(abs(f(x)) <= M, x)",
        ],
        where={**_MOVED, "entropy": "mean(f(X)) - log(mean(exp(f(Z))))"},
        proof=[
            _split("{}"),
            "p < 1 and -log(1 - p) <= a",
            ProofStep(by="library/mixture/entropy", taking={"h(x)": "top - x"}),
        ],
        depends_on=[f"lemma-1/{x}" for x in ("bounded", "subgaussian", "subexponential", "moment")],
        mutant={"relation": "entropy <= a/2", "given": ["a > 0", "p <= a"]},
    ),
    RelationClaim(
        id="lemma-1/bounded",
        says="If the law is bounded, so is the new one.",
        random=_COIN,
        relation="min(low, top) <= Z <= max(high, top)",
        given=["low <= X <= high"],
        where=_MOVED,
        mutant={"relation": "low <= Z <= high"},
    ),
    _light_tailed(
        "subgaussian", [f"forall({_OWN}, s)"], "If the law is subgaussian, so is the new one."
    ),
    _light_tailed(
        "subexponential",
        [f"forall(implies(abs(s)*alpha < 1, {_OWN}), s)", "abs(s)*alpha < 1"],
        "If the law is subexponential, so is the new one, with the same `alpha`.",
    ),
    RelationClaim(
        id="lemma-1/moment",
        says="If the law has a moment of order `r`, so has the new one.",
        random=_COIN,
        relation="mean(abs(Z)^r) <= (1 - p)*C + p*abs(top)^r",
        given=["r > 1", "mean(abs(X)^r) <= C"],
        where=_MOVED,
        proof=[_split("abs({})^r")],
        mutant={"relation": "mean(abs(Z)^r) <= C"},
    ),
    RelationClaim(
        id="lemma-1/generating-function",
        says="Moving that share widens the generating function by at most that of two points.",
        random=_COIN,
        relation=_NEW,
        given=["mean(X) == mu", "top > mu", _OWN],
        where={**_MOVED, "w": "s*(top - mu)"},
        proof=[
            _split("{}"),
            "mean(Z) == nu",
            _split("exp(s*({} - mu))"),
            "exp(s*(Z - mean(Z))) == exp(s*(mu - mean(Z)))*exp(s*(Z - mu))",
            "s*(mu - mean(Z)) == -p*w",
            "exp(s*(mu - mean(Z))) == exp(-p*w)",
            "exp(s*(Z - mean(Z))) == exp(-p*w)*exp(s*(Z - mu))",
            "mean(exp(s*(Z - mean(Z)))) == exp(-p*w)*mean(exp(s*(Z - mu)))",
            ProofStep(
                by="lemma-1/two-points",
                taking={"G": "mean(exp(s*(X - mu)))", "c": "s^2*v^2/2", "w": "w"},
            ),
        ],
        mutant={"relation": _SAME_WIDTH},
    ),
    RelationClaim(
        id="lemma-1/two-points",
        says="The same step between reals, where `G` is the old generating function.",
        relation="exp(-p*w)*((1 - p)*G + p*exp(w)) <= exp(c + w^2/8)",
        given=["0 <= p <= 1", "c >= 0", "G <= exp(c)"],
        proof=[
            ProofStep(by="library/one/two-values", taking={"q": "p", "h": "w"}),
            "exp(c) >= 1",
            "(1 - p)*G + p*exp(w) <= exp(c)*(1 - p + p*exp(w))",
            "(1 - p)*G + p*exp(w) <= exp(c)*exp(p*w + w^2/8)",
        ],
        mutant={"given": ["0 <= p <= 1", "c >= -0.01", "G <= exp(c)"]},
    ),
]
