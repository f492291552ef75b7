import numpy as np
import pytest
from flint import arb

from theorycheck.formulas.floats import to_floats
from theorycheck.formulas.reading import formula
from theorycheck.laws.reading import read_law
from theorycheck.laws.sampling import sampler_of
from theorycheck.probability.reward_tails import DOWN, UP, chance_beyond, far_tail, low_atoms

UNBOUNDED = [
    "normal(1, 2)",
    "laplace(1, 2)",
    "exponential(0.5)",
    "gamma(2.5, 2)",
    "pareto(3, 1)",
    "student_t(3)",
    "student_t(2.5)",
    "lognormal(0.2, 0.7)",
]


@pytest.mark.parametrize("text", [*UNBOUNDED, "uniform(-1, 3)", "beta(2, 5)", "poisson(3)"])
@pytest.mark.parametrize("x", [-7.5, -0.25, 0.375, 1.25, 2, 30])
def test_a_family_has_its_exact_tails(text, x):
    law = read_law(text)
    above = law.frozen.sf(x) + (law.frozen.pmf(x) if law.family.on_integers else 0)
    assert float(chance_beyond(law, UP, arb(x))) == pytest.approx(above, rel=1e-7, abs=1e-300)
    assert float(chance_beyond(law, DOWN, arb(x))) == pytest.approx(law.frozen.cdf(x), rel=1e-7)


@pytest.mark.parametrize(
    "text",
    [
        "2.5 - pareto(3, 1)",
        "normal(0, 1) - 4*bernoulli(0.1)",
        "exponential(1) - poisson(2)",
        "mixture([uniform(-3, 0), constant(2)], [0.3, 0.7])",
    ],
)
@pytest.mark.parametrize("side", [UP, DOWN])
def test_a_combined_law_is_at_least_as_likely_as_claimed(text, side):
    law = read_law(text)
    draws = sampler_of(law)(np.random.default_rng(1), 100_000)
    for x in np.quantile(draws, [0.05, 0.25]):
        seen = np.mean(side * draws >= side * x)
        assert 0 < chance_beyond(law, side, arb(x)) <= seen + 0.006
    assert all(np.mean(draws == float(x)) >= mass - 0.006 for x, mass in low_atoms(law))


@pytest.mark.parametrize("text", UNBOUNDED)
def test_the_far_tail_formula_is_below_the_tail_and_near_it(text):
    bound = far_tail(read_law(f"1 - 2*{text}"), DOWN, formula("z"))
    for z in (30, 60):
        tail = read_law(text).frozen.sf((z + 1) / 2)
        assert tail / 1e4 < to_floats(bound, {"z": z}) < tail


def test_a_bounded_side_has_no_far_tail():
    assert far_tail(read_law("pareto(3, 1)"), DOWN, formula("z")) is None


@pytest.mark.parametrize("text", ["poisson(10^6)", "gamma(10^8, 3)", "beta(10^9, 3*10^9)"])
@pytest.mark.parametrize("side", [UP, DOWN])
def test_chances_of_large_counts_are_a_little_below_the_truth(text, side):
    frozen = (law := read_law(text)).frozen
    for sds in -9, -1, 0, 1, 4:
        x = frozen.mean() + side * sds * frozen.std() + law.family.on_integers / 2
        truth = frozen.sf(x) if side == UP else frozen.cdf(x)
        assert 0.85 * truth < float(chance_beyond(law, side, arb(x))) <= truth
