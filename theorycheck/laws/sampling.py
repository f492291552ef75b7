"""Drawing rewards from a law, many at a time."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from theorycheck.core.errors import OutOfRangeError, shorten
from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import Affine, Mixture, Sum
from theorycheck.laws.families import Named
from theorycheck.laws.family import rescaled
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.from_scipy import ScipyLaw
from theorycheck.laws.summands import LARGEST_COUNT

Sampler = Callable[[np.random.Generator, int], Floats]
"""Returns a new array of so many independent rewards."""

_FEW_ATOMS, _MOST_LAID_OUT = 8, 10**7


def sampler_of(law: Law) -> Sampler:
    match law:
        case Sample() if _FEW_ATOMS < len(law.values) <= law.size <= _MOST_LAID_OUT:
            return partial(_one_of, law.rewards)
        case Finite() | Sample():
            values, probabilities = law.arrays
            return partial(_atoms, values, np.cumsum(probabilities)[:-1])
        case Named():
            draw, parameters = law.family.draw, [*map(to_float, law.parameters)]
            return lambda rng, size: draw(rng, size, *parameters)
        case Affine():
            base, scale, shift = sampler_of(law.base), to_float(law.scale), to_float(law.shift)
            return lambda rng, size: rescaled(base(rng, size), scale, shift)
        case Sum():
            terms = [sampler_of(term) for term in law.terms]
            return lambda rng, size: sum((term(rng, size) for term in terms), np.zeros(size))
        case Mixture():
            edges = np.cumsum([to_float(weight) for weight in law.weights])[:-1]
            return partial(_mixed, [sampler_of(part) for part in law.parts], edges)
        case ScipyLaw():
            _check_counts(law)
            return lambda rng, size: np.array(law.frozen.rvs(size, random_state=rng), dtype=float)
    raise TypeError(f"no sampler is known for {type(law).__name__}")


def _one_of(rewards: Floats, rng: np.random.Generator, size: int) -> Floats:
    """The same quantiles as `_atoms` gives, with no search."""
    return rewards.take((rng.random(size) * len(rewards)).astype(np.intp), mode="clip")


def _atoms(values: Floats, edges: Floats, rng: np.random.Generator, size: int) -> Floats:
    if not len(edges):
        return np.full(size, values[0])
    points = rng.random(size)
    if len(values) > _FEW_ATOMS:
        return values.take(edges.searchsorted(points, side="right"))
    # A binary search mispredicts its branches, and costs more than the draw.
    places: NDArray[np.uint8] = (points >= edges[0]).view(np.uint8)
    for edge in edges[1:]:
        places += points >= edge
    return values.take(places)


def _mixed(parts: list[Sampler], edges: Floats, rng: np.random.Generator, size: int) -> Floats:
    chosen, draws = edges.searchsorted(rng.random(size), side="right"), np.empty(size)
    for place, part in enumerate(parts):
        where = np.flatnonzero(chosen == place)
        draws[where] = part(rng, len(where))
    return draws


def _check_counts(law: ScipyLaw) -> None:
    """SciPy hands its discrete laws to NumPy's samplers of counts."""
    figures = [*law.frozen.args, *law.frozen.kwds.values(), law.frozen.median()]
    if hasattr(law.frozen.dist, "pmf") and max(map(abs, figures)) > LARGEST_COUNT:
        raise OutOfRangeError(
            f"SciPy cannot be relied on to draw {shorten(law.text)}, whose counts pass 1e9",
            fix="use a normal or Poisson law in its place",
        )
