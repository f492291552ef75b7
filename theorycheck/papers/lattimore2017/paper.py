"""The paper, with its claims in order."""

from theorycheck.claims.claim import Paper
from theorycheck.papers.lattimore2017 import (
    appendix,
    concentration,
    conjectures,
    far_horizons,
    imed,
    index,
    lemma_6_steps,
    moments,
    section_4,
    table_1,
    theorem_2,
    theorem_7,
    theorem_7_proof,
    theorem_7_steps,
)

PAPER = Paper(
    id="lattimore2017",
    title="A Scale Free Algorithm for Stochastic Bandits with Bounded Kurtosis",
    citation=(
        "Tor Lattimore. A Scale Free Algorithm for Stochastic Bandits with Bounded Kurtosis. "
        "Advances in Neural Information Processing Systems 30 (NIPS), 2017."
    ),
    places={
        "table-1": "Table 1",
        "theorem-2": "Theorem 2",
        "section-1": "Section 1",
        "table-2": "Table 2",
        "equation-2": "Equation (2)",
        "lemma-3": "Lemma 3",
        "lemma-4": "Lemma 4",
        "section-2": "Section 2",
        "lemma-5": "Lemma 5",
        "lemma-6": "Lemma 6",
        "equation-6": "Equation (6)",
        "theorem-7": "Theorem 7",
        "section-4": "Section 4",
        "lemma-8": "Lemma 8",
        "lemma-9": "Lemma 9",
        "conjecture": "Beyond the paper",
    },
    claims=[
        *section_4.CLAIMS,
        *theorem_2.CLAIMS,
        *far_horizons.CLAIMS,
        *appendix.CLAIMS,
        *index.CLAIMS,
        *concentration.CLAIMS,
        *lemma_6_steps.CLAIMS,
        *moments.CLAIMS,
        *table_1.CLAIMS,
        *theorem_7_proof.CLAIMS,
        *theorem_7.CLAIMS,
        *theorem_7_steps.CLAIMS,
        *conjectures.CLAIMS,
        *imed.CLAIMS,
    ],
)
