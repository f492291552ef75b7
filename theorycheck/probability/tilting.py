"""Importance sampling for the upper tail of a mean.

The law is cut into cells of known probability, ever rarer towards both ends. A cell is drawn with
its probability times exp(slope*value), and the draw within it follows the law itself, so the
weights are exact whatever the slope. Values are capped at the size of one draw that reaches the
total alone: a light tail is then tilted as usual, and a heavy one gets its single large draw.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from theorycheck.formulas.floats import Floats
from theorycheck.laws.combined import Affine
from theorycheck.laws.families import Named
from theorycheck.numerics.spans import Span
from theorycheck.probability.draws import drawn, moved, spans_of_atoms
from theorycheck.probability.populations import Terms

Cells = NDArray[np.int64]
# Tail probabilities. What lies beyond the last is left out, which only lowers the estimate.
_EDGES = np.concatenate(
    [np.linspace(0.5, 0.05, 30, endpoint=False), np.geomspace(0.05, 1e-60, 400)]
)


def tilted_runs(
    terms: Terms, n: int, x: float, runs: int, random: np.random.Generator
) -> tuple[Span, Floats] | None:
    """Rows of n terms whose means are near x, and the logarithm of each row's weight."""
    if (cut := _cut(terms)) is None:
        return None
    masses, value_in = cut
    values = value_in(np.arange(len(masses)), np.full(len(masses), 0.5)).middle
    if not np.isfinite(values).all() or not (usual := masses @ values) < x < values.max():
        return None
    capped = np.minimum(values, usual + n * (x - usual))
    heights = (capped - usual) / (x - usual)
    log_masses = np.log(masses)
    # The tilted mean is x, or a little less when n is 1 and x is the cap itself.
    target, below, above = 1.0 if n > 1 else 0.9, -30.0, 10.0
    for _ in range(40):
        middle = (below + above) / 2
        short = softmax(log_masses + np.exp(middle) * heights) @ heights < target
        below, above = (middle, above) if short else (below, middle)
    tilts = np.exp(above) * heights
    tilts -= logsumexp(log_masses + tilts)
    cells = random.choice(len(masses), (runs, n), p=softmax(log_masses + tilts))
    return value_in(cells, random.random((runs, n))), -tilts[cells].sum(axis=1)


def _cut(terms: Terms) -> tuple[Floats, Callable[[Cells, Floats], Span]] | None:
    """Each cell's probability, and the term at a given fraction of the way through a cell."""
    if terms.atoms is not None:
        values, masses = spans_of_atoms(terms.atoms)
        return masses, lambda cells, _: Span(values.low[cells], values.high[cells])
    law = terms.law.base if isinstance(terms.law, Affine) else terms.law
    if not (isinstance(law, Named) and law.family.has_far_quantiles):
        return None
    frozen, widths = law.frozen, -np.diff(_EDGES)

    def value_in(cells: Cells, fractions: Floats) -> Span:
        upper, place = np.divmod(cells, len(widths))
        beyond = _EDGES[place + 1] + fractions * widths[place]
        draws = np.empty(cells.shape)
        with np.errstate(all="ignore"):
            draws[upper == 0] = frozen.ppf(beyond[upper == 0])
            draws[upper == 1] = frozen.isf(beyond[upper == 1])
            base = drawn(law, draws)
            return terms.of(moved(base, terms.law) if isinstance(terms.law, Affine) else base)

    return np.tile(widths, 2), value_in
