"""The paper, with its claims in order."""

from theorycheck.claims.claim import Paper
from theorycheck.papers.ashutosh2020 import (
    appendix_b,
    appendix_c,
    appendix_d,
    concentration,
    corollary_1,
    definitions,
    experiments,
    far_horizons,
    impossibility,
    lemma_1,
    regret_bounds,
)

PAPER = Paper(
    id="ashutosh2020",
    title="Bandit algorithms: Letting go of logarithmic regret for statistical robustness",
    citation=(
        "Kumar Ashutosh, Jayakrishnan Nair, Anmol Kagrecha and Krishna Jagannathan. Bandit "
        "algorithms: Letting go of logarithmic regret for statistical robustness. Preprint, 2020."
    ),
    places={
        "section-2": "Section 2",
        "theorem-1": "Theorem 1",
        "definition-1": "Definition 1",
        "theorem-2": "Theorem 2",
        "section-4": "Section 4",
        "theorem-3": "Theorem 3",
        "section-5": "Section 5",
        "theorem-4": "Theorem 4",
        "lemma-1": "Lemma 1",
        "appendix-b": "Appendix B",
        "appendix-c": "Appendix C",
        "definition-2": "Definition 2",
        "algorithm-4": "Algorithm 4",
        "theorem-5": "Theorem 5",
        "appendix-d": "Appendix D",
        "corollary-1": "Corollary 1",
    },
    claims=[
        *corollary_1.CLAIMS,
        *definitions.CLAIMS,
        *experiments.CLAIMS,
        *impossibility.CLAIMS,
        *lemma_1.CLAIMS,
        *regret_bounds.CLAIMS,
        *far_horizons.CLAIMS,
        *concentration.CLAIMS,
        *appendix_b.CLAIMS,
        *appendix_c.CLAIMS,
        *appendix_d.CLAIMS,
    ],
)
