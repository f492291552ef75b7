"""Drawing rewards from a law, many at a time."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from theorycheck.core.errors import OutOfRangeError, shorten
from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import Affine, Mixture, Sum
from theorycheck.laws.families import Named
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.from_scipy import ScipyLaw
from theorycheck.laws.variates import NORMAL_FROM

Sampler = Callable[[np.random.Generator, int], Floats]
"""Returns a new array of so many independent rewards."""

_FEW_ATOMS = 8
# NumPy's test for accepting a count loses digits as the count grows.
_LARGEST_COUNT = 1e9


def sampler_of(law: Law) -> Sampler:
    match law:
        case Finite() | Sample():
            values, probabilities = law.arrays
            return partial(_atoms, values, np.cumsum(probabilities)[:-1])
        case Named():
            draw, parameters = _FAMILIES[law.name], [*map(to_float, law.parameters)]
            return lambda rng, size: draw(rng, size, *parameters)
        case Affine():
            base, scale, shift = sampler_of(law.base), to_float(law.scale), to_float(law.shift)
            return lambda rng, size: _moved(base(rng, size), scale, shift)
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


def _moved(draws: Floats, scale: float, shift: float) -> Floats:
    if scale != 1:
        draws *= scale
    if shift != 0:
        draws += shift
    return draws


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


def _pareto(rng: np.random.Generator, size: int, shape: float, scale: float) -> Floats:
    exponents = _moved(rng.standard_exponential(size), 1 / shape, 0)
    return _moved(np.exp(exponents, out=exponents), scale, 0)


def _poisson(rng: np.random.Generator, size: int, rate: float) -> Floats:
    if rate <= _LARGEST_COUNT:
        return rng.poisson(rate, size).astype(np.float64)
    if rate >= NORMAL_FROM:
        return rng.normal(rate, math.sqrt(rate), size)
    # This arrival comes in time but for a chance of 1e-23, and leaves a count that NumPy can draw.
    rank = math.floor(rate - 10 * math.sqrt(rate))
    left = np.maximum(0, rate - rng.standard_gamma(rank, size))
    return (rank + rng.poisson(left)).astype(np.float64)


def _gamma(rng: np.random.Generator, size: int, shape: float, rate: float) -> Floats:
    if shape >= NORMAL_FROM:
        return rng.normal(shape / rate, math.sqrt(shape) / rate, size)
    return rng.gamma(shape, 1 / rate, size)


def _beta(rng: np.random.Generator, size: int, a: float, b: float) -> Floats:
    if max(a, b) < NORMAL_FROM:
        return rng.beta(a, b, size)
    first, second = (_gamma(rng, size, shape, 2.0) for shape in (a, b))
    return first / (first + second)


def _check_counts(law: ScipyLaw) -> None:
    """SciPy hands its discrete laws to NumPy's samplers of counts."""
    figures = [*law.frozen.args, *law.frozen.kwds.values(), law.frozen.median()]
    if hasattr(law.frozen.dist, "pmf") and max(map(abs, figures)) > _LARGEST_COUNT:
        raise OutOfRangeError(
            f"SciPy cannot be relied on to draw {shorten(law.text)}, whose counts pass 1e9",
            fix="use a normal or Poisson law in its place",
        )


_FAMILIES: dict[str, Callable[..., Floats]] = {
    "normal": lambda rng, size, mean, sd: _moved(rng.standard_normal(size), sd, mean),
    "uniform": lambda rng, size, a, b: _moved(rng.random(size), b - a, a),
    "exponential": lambda rng, size, rate: _moved(rng.standard_exponential(size), 1 / rate, 0),
    "laplace": lambda rng, size, loc, scale: rng.laplace(loc, scale, size),
    "gamma": _gamma,
    "beta": _beta,
    "poisson": _poisson,
    "pareto": _pareto,
    "student_t": lambda rng, size, df: rng.standard_t(df, size),
    "lognormal": lambda rng, size, mu, sigma: rng.lognormal(mu, sigma, size),
}
