"""Table 1: the least regret per log(n), which is gap/KL-inf for each arm, in nine classes."""

from theorycheck.claims.kinds._klinf_evidence import Chart
from theorycheck.claims.kinds.klinf import KlInfClaim
from theorycheck.claims.kinds.klinf_formula import ClosedFormClaim
from theorycheck.papers.lattimore2017.kinds.some_constant import SomeConstantClaim

_ENTRY = "The cost is the lower bound of equation (6), `gap/klinf`; no policy is checked."
_NO_FORMULA = (
    "The table gives no formula. The entry is `gap/klinf`, which is computed here and compared "
    "with what does have one."
)
_TARGETS = ["0.55", "0.7", "0.95"]
_THREE_VALUES = "discrete([0, 0.2, 0.5], [0.3, 0.4, 0.3])"
_BETWEEN = "kl(mean, target) <= klinf <= log((1 - mean)/(1 - target))"
_COST = Chart("Least regret per log(n)", "gap/klinf", "gap")

_bernoulli = ClosedFormClaim(
    id="table-1/bernoulli",
    says="A Bernoulli arm costs `1/kl(mean, mean + gap)` per `log(n)`.",
    reading=_ENTRY,
    law_class="bernoulli",
    relation="gap/klinf == 1/kl(mean, mean + gap)",
    expect="refuted",
    finding="erratum",
    matters=(
        "Section 4 gives the same sum with the right numerator. We read this table from a garbled "
        "extraction of the PDF, so the slip may be the extraction's and not the paper's."
    ),
)

_known_variance = KlInfClaim(
    id="table-1/known-variance",
    says=(
        "An arm of variance at most `sigma^2`, with a gap of at most `sigma`, need cost no more "
        "than `4.5*sigma^2/gap` per `log(n)`."
    ),
    reading=(
        "The entry `O(sigma^2/gap)` is read for gaps that are not large beside `sigma`. We check "
        "that the lower bound of equation (6) does not exceed it."
    ),
    laws=["constant(0)", "2*bernoulli(0.5)", "bernoulli(0.1)/0.3", "bernoulli(0.9)/0.3"],
    gaps=["0.001", "0.3", "1"],
    law_class="variance(sigma^2)",
    where={"sigma": "1"},
    relation="gap/klinf <= 4.5*sigma^2/gap",
    mutant={"relation": "gap/klinf <= 1.9*sigma^2/gap"},
)

_any_gap = SomeConstantClaim(
    id="table-1/known-variance/remark",
    says="With one constant for all gaps, such an arm costs `O(sigma^2/gap)` per `log(n)`.",
    reading="The table does not say for which gaps its `O` is meant. We take `sigma == 1`.",
    at_least="gap^2/C",
    gap="2*C + 1",
    where={"m": "2*gap"},
    values=["0", "m + 1/m"],
    law=["1", "0"],
    alternative=["1/(1 + m^2)", "m^2/(1 + m^2)"],
    expect="refuted",
    finding="remark",
    matters="A term in the gap is needed only when that is far above `sigma`.",
)

CLAIMS = [
    _bernoulli,
    _bernoulli.repaired(
        says="A Bernoulli arm costs `gap/kl(mean, mean + gap)` per `log(n)`.",
        reading=_ENTRY,
        relation="gap/klinf == gap/kl(mean, mean + gap)",
        mutant={"relation": "gap/klinf == gap/kl(mean + gap, mean)"},
    ),
    KlInfClaim(
        id="table-1/bounded",
        says=(
            "For rewards in [0, 1], an arm costs no more than a Bernoulli arm of its mean, and no "
            "less than a constant one."
        ),
        reading=_NO_FORMULA,
        laws=["bernoulli(0.3)", _THREE_VALUES, "constant(0.4)", "beta(2, 5)"],
        targets=_TARGETS,
        law_class="bounded(0, 1)",
        relation=_BETWEEN,
        chart=_COST,
        mutant={"relation": "klinf == kl(mean, target)"},
    ),
    KlInfClaim(
        id="table-1/discrete",
        says="For rewards in a finite set from 0 to 1, the same two bounds hold.",
        reading=_NO_FORMULA,
        laws=["bernoulli(0.3)", _THREE_VALUES, "discrete([0.2, 0.5, 1], [0.6, 0.3, 0.1])"],
        targets=_TARGETS,
        law_class="support([0, 0.2, 0.5, 1])",
        relation=_BETWEEN,
        chart=_COST,
        mutant={"relation": "klinf == log((1 - mean)/(1 - target))"},
    ),
    KlInfClaim(
        id="table-1/semi-bounded",
        says="For rewards of at most 1, an arm's cost is finite, and at least a constant arm's.",
        reading=_NO_FORMULA,
        laws=["discrete([-9, 0.5, 1], [0.05, 0.25, 0.7])", _THREE_VALUES, "1 - gamma(4, 4)"],
        targets=_TARGETS,
        law_class="semibounded(1)",
        relation="0 < klinf <= log((1 - mean)/(1 - target))",
        chart=_COST,
        mutant={"relation": _BETWEEN},
    ),
    ClosedFormClaim(
        id="table-1/gaussian-known-variance",
        says="A Gaussian arm of known variance costs `2*sd^2/gap` per `log(n)`.",
        reading=_ENTRY,
        law_class="normal(1)",
        relation="gap/klinf == 2*sd^2/gap",
        mutant={"relation": "gap/klinf == (2 + 10^-20)*sd^2/gap"},
    ),
    ClosedFormClaim(
        id="table-1/uniform",
        says="An arm uniform on `a` to `b` costs `gap/log(1 + 2*gap/(b - a))` per `log(n)`.",
        reading=_ENTRY,
        law_class="uniform",
        where={"sd": "(b - a)/sqrt(12)"},
        relation="gap/klinf == gap/log(1 + 2*gap/(b - a))",
        mutant={"relation": "gap/klinf == gap/log(1 + gap/(b - a))"},
    ),
    KlInfClaim(
        id="table-1/subgaussian",
        says="A `sigma`-subgaussian arm need cost no more than `2*sigma^2/gap` per `log(n)`.",
        reading=(
            "The entry is read as an upper bound, not as the optimum, which it is for Gaussian "
            "arms. We check that the lower bound of equation (6) does not exceed it."
        ),
        laws=["normal(0, 1/2)", "bernoulli(0.3)", "constant(0)", _THREE_VALUES],
        gaps=["0.01", "0.1", "0.3"],
        law_class="subgaussian(sigma)",
        where={"sigma": "1/2"},
        relation="klinf >= gap^2/(2*sigma^2)",
        mutant={"relation": "klinf >= gap^2/(1.999*sigma^2)"},
    ),
    _known_variance,
    _any_gap,
    _known_variance.repaired(
        says="At any gap, such an arm need cost no more than `4*sigma^2/gap + gap/2` per `log(n)`.",
        reading="We check that the lower bound of equation (6) does not exceed this.",
        argument=(
            "The squared Hellinger affinity of two such laws is at most `1/(1 + x)`, with "
            "`x == gap^2/(4*sigma^2)`. So `klinf >= log(1 + x) >= x/(1 + x/2)`."
        ),
        gaps=["0.001", "0.3", "3", "1000"],
        relation="gap/klinf <= 4*sigma^2/gap + gap/2",
        mutant={"relation": "gap/klinf <= 1.9*sigma^2/gap + gap/2"},
    ),
    ClosedFormClaim(
        id="table-1/gaussian",
        says="A Gaussian arm of unknown variance costs `2*gap/log(1 + gap^2/sd^2)` per `log(n)`.",
        reading=f"{_ENTRY} Each arm has a variance of its own, as the entry's formula implies.",
        law_class="normal",
        relation="gap/klinf == 2*gap/log(1 + gap^2/sd^2)",
        mutant={"relation": "gap/klinf == 2*sd^2/gap"},
    ),
]
