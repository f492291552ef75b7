"""What each file of the folder of families states, against SciPy and against quadrature."""

from itertools import product

import numpy as np
import pytest
from flint import arb

from theorycheck import InputError
from theorycheck.formulas.reading import formula
from theorycheck.laws.base import to_float
from theorycheck.laws.families import FAMILIES
from theorycheck.laws.figures import absolute_moment, generating_function, subexponential_constants
from theorycheck.laws.integrals import absolute_moment_above
from theorycheck.laws.parameters import exact_number
from theorycheck.laws.quadrature import quadrature
from theorycheck.laws.reading import read_law
from theorycheck.laws.sampling import sampler_of
from theorycheck.laws.tails import Decay
from theorycheck.numerics.reals import real_of, working_precision

pytestmark = pytest.mark.parametrize("name", FAMILIES)
USUAL = "1.25", "2.5", "5.5"
LEVELS = np.array([0.02, 0.25, 0.5, 0.75, 0.98])


@pytest.fixture(autouse=True)
def _precision():
    with working_precision():
        yield


def members(name, numbers=USUAL):
    found = []
    for arguments in product(numbers, repeat=len(FAMILIES[name].parameters)):
        try:
            found.append(read_law(f"{name}({', '.join(arguments)})"))
        except InputError:
            continue
    assert found
    return found


def follows(draws, frozen):
    """Floats may tie, so each level need only lie within the jump at its quantile."""
    points = np.quantile(draws, LEVELS, method="lower")
    below, above = (frozen.cdf(points + side * (1e-14 * abs(points) + 1e-300)) for side in (-1, 1))
    return bool(((below - 0.02 < LEVELS) & (above + 0.02 > LEVELS)).all())


def test_the_sampler_holds_at_the_ends_of_its_range(name):
    ends = {"0.02", "10^6", *(limit.split()[-1] for limit in FAMILIES[name].limits)}
    # The engines refuse the others.
    playable = [law for law in members(name, sorted(ends)) if abs(to_float(law.mean)) < 1e290]
    assert playable
    for law in playable:
        assert follows(sampler_of(law)(np.random.default_rng(0), 20_000), law.frozen), law
    law = members(name)[0]
    assert not follows(1.5 * sampler_of(law)(np.random.default_rng(0), 20_000), law.frozen)


def test_the_distribution_function_is_scipys(name):
    for law, x in product(members(name), (-1, 0, 1, 3, 40)):
        parameters, atom = [*map(real_of, law.parameters)], law.family.on_integers
        below, above = (law.family.total_beyond(1, arb(x), up, *parameters) for up in (False, True))
        expected = law.frozen.cdf(x), law.frozen.sf(x - atom)
        assert (float(below), float(above)) == pytest.approx(expected, rel=1e-9, abs=1e-40), (
            law,
            x,
        )


def test_the_generating_function_and_its_constants(name):
    for law in members(name):
        constants = subexponential_constants(law)
        assert (constants is None) == (law.tails.decay == Decay.HEAVY)
        if constants is None:
            continue
        square, alpha = map(to_float, constants)
        assert (alpha == 0) == (law.tails.decay <= Decay.SUBGAUSSIAN)
        values, weights = quadrature(law)
        for s in np.array([-1, -0.1, 0.1, 1]) / (alpha or square**0.5):
            stated = generating_function(law)(arb(s))
            assert float(stated) == pytest.approx(weights @ np.exp(s * values), rel=1e-6)
            assert stated.log() - s * to_float(law.mean) <= square * s * s / 2 + 1e-12


def test_the_bound_on_an_absolute_moment(name):
    p = exact_number(formula("1.1"))
    for law in members(name):
        assert 1 - 1e-7 < absolute_moment_above(law, p) / absolute_moment(law, p) < 2


def test_scipys_law_is_read_as_the_same(name):
    for law in members(name):
        again = read_law(law.frozen)
        assert name in again.text
        assert to_float(again.mean) == pytest.approx(to_float(law.mean))
