"""Draws from a law, with how far rounding may have moved each."""

import math
from functools import reduce

import numpy as np

from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import Law, to_float
from theorycheck.laws.combined import Affine, Mixture, Sum, location
from theorycheck.laws.families import Named
from theorycheck.laws.sampling import sampler_of
from theorycheck.numerics.reals import UnsettledError, real_of
from theorycheck.numerics.spans import Span, rounded
from theorycheck.probability.populations import Masses, Population

_SAMPLER_ROUNDING = 1e-13
_EXACT_COUNTS = 2**52


def draw(law: Law, shape: tuple[int, ...], random: np.random.Generator) -> Span:
    match law:
        case Affine():
            return moved(draw(law.base, shape, random), law)
        case Sum():
            return reduce(Span.plus, (draw(term, shape, random) for term in law.terms))
        case Mixture():
            chosen = random.choice(len(law.parts), shape, p=list(map(to_float, law.weights)))
            ends = np.empty((2, *shape))
            for place, part in enumerate(law.parts):
                ends[:, chosen == place] = draw(part, (int((chosen == place).sum()),), random)
            return Span(*ends)
        case Named():
            return drawn(law, sampler_of(law)(random, math.prod(shape)).reshape(shape))
    if atoms := Population(law).terms.atoms:
        return draw_atoms(atoms, shape, random)
    raise UnsettledError("the law cannot be sampled")


def draw_atoms(atoms: Masses, shape: tuple[int, ...], random: np.random.Generator) -> Span:
    values, masses = spans_of_atoms(atoms)
    chosen = random.choice(len(masses), shape, p=masses / masses.sum())
    return Span(values.low[chosen], values.high[chosen])


def spans_of_atoms(atoms: Masses) -> tuple[Span, Floats]:
    ends = np.array([Span.of(value) for value, _ in atoms]).T
    return Span(*ends), np.array([float(mass) for _, mass in atoms])


def drawn(law: Named, values: Floats) -> Span:
    """Floats that a sampler gave as values of the law, worked out as loc + scale*z."""
    if law.family.on_integers and (values < _EXACT_COUNTS).all():
        return Span(values, values)
    size = abs(values) + abs(to_float(location(law)))
    return rounded(*Span.around(values, _SAMPLER_ROUNDING * size))


def moved(base: Span, law: Affine) -> Span:
    scaled = base if law.scale == 1 else base.times(Span.of(real_of(law.scale)))
    return scaled if law.shift == 0 else scaled.plus(Span.of(real_of(law.shift)))
