"""SciPy's formulas run on where moments do not exist. Each tail index here is from the density."""

import math

import pytest
from scipy import stats

from theorycheck import InputError
from theorycheck.laws.classes import read_class
from theorycheck.laws.quadrature import quadrature
from theorycheck.laws.reading import read_law

WITH_INDEX = {
    "invweibull": stats.invweibull,
    "fisk": stats.fisk,
    "burr": lambda a: stats.burr(a, 2),
    "burr12": lambda a: stats.burr12(a / 2, 2),
    "genpareto": lambda a: stats.genpareto(1 / a),
    "genextreme": lambda a: stats.genextreme(-1 / a),
    "invgamma": stats.invgamma,
    "betaprime": lambda a: stats.betaprime(2, a),
    "f": lambda a: stats.f(5, 2 * a),
    "loglaplace": stats.loglaplace,
    "mielke": lambda a: stats.mielke(2, a),
    "tukeylambda": lambda a: stats.tukeylambda(-1 / a),
    "yulesimon": stats.yulesimon,
}


@pytest.mark.parametrize("family", WITH_INDEX)
def test_just_the_moments_below_the_tail_index_are_finite(family):
    for index in 0.7, 1.5, 2, 2.5, 4, 4.5:
        law = read_law(WITH_INDEX[family](index))
        finite = [bool(law.moment(order).is_finite) for order in (1, 2, 3, 4)]
        assert finite == [order < index for order in (1, 2, 3, 4)], index


def test_the_moments_that_exist_are_kept():
    heavy, lighter = read_law(stats.invweibull(1.5)), read_law(stats.invweibull(2.5))
    assert (float(heavy.mean), heavy.variance) == (pytest.approx(math.gamma(1 / 3)), math.inf)
    assert float(lighter.variance) == pytest.approx(math.gamma(0.2) - math.gamma(0.6) ** 2)
    assert read_class("kurtosis(14)").membership(lighter).answer == "no"
    assert read_class("kurtosis(14)").membership(read_law(stats.invweibull(20))).answer == "yes"


def test_each_side_has_its_own_tail():
    assert read_law(stats.levy_l()).mean == -math.inf
    assert read_law(stats.crystalball(1, 1.5)).mean == -math.inf


def test_a_moment_that_cannot_be_found_is_refused():
    with pytest.raises(InputError, match="SciPy cannot tell"):
        _ = read_law(stats.truncnorm(300, 6000)).kurtosis  # SciPy says 3e8, and it is near 9


def test_the_kurtosis_of_a_narrow_law_survives_cancellation():
    """These tend to Gumbel's law and the logistic. SciPy says 583, 5.1 and 6.3."""
    narrow = stats.invweibull(31740), stats.fisk(9257), stats.weibull_max(8606)
    found = [float(read_law(frozen).kurtosis) for frozen in narrow]
    assert found == pytest.approx([5.4, 4.2, 5.4], rel=1e-3)


@pytest.mark.filterwarnings("ignore:Error in function")
@pytest.mark.parametrize(
    "frozen",
    [stats.invgauss(0.145), stats.invgauss(0.01), stats.wald(), stats.arcsine(), stats.fisk(3)],
)
def test_quadrature_drops_the_quantiles_that_scipy_misplaces(frozen):
    values, weights = quadrature(read_law(frozen))
    assert [weights @ values, weights @ values**2] == pytest.approx(
        [frozen.moment(k) for k in (1, 2)]
    )
