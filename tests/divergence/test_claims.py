import math
from dataclasses import replace

import pytest
import sympy

from theorycheck import InputError, Verdict
from theorycheck.claims.context import Context
from theorycheck.claims.kinds._klinf_evidence import Chart
from theorycheck.claims.kinds.klinf import KlInfClaim
from theorycheck.divergence.perturbations import with_outlier, with_tilt
from theorycheck.laws.reading import read_law
from theorycheck.papers.lattimore2017 import table_1
from theorycheck.papers.lattimore2017.kinds.some_constant import SomeConstantClaim

PINSKER = KlInfClaim(
    id="pinsker",
    laws=["bernoulli(0.5)", "discrete([0, 0.5], [0.5, 0.5])", "normal(0, 1)"],
    gaps=["0.01", "0.2", "2"],
    law_class="bounded(0, 1)",
    relation="klinf >= 2*gap^2",
)


def verdict(**changes):
    return replace(PINSKER, **changes).check(Context()).verdict


def test_a_true_bound_is_supported_on_the_members_of_the_class():
    outcome = PINSKER.check(Context())
    assert (outcome.verdict, outcome.evidence.figures["cases"]) == (Verdict.SUPPORTED, 6)


def test_a_slightly_false_bound_is_refuted_with_a_witness():
    outcome = replace(PINSKER, relation="klinf >= 2.001*gap^2").check(Context())
    assert outcome.verdict == Verdict.REFUTED
    assert read_law(outcome.evidence.witness["alternative"]).mean > sympy.Rational(51, 100)


def test_floating_point_never_refutes():
    false = {"laws": ["beta(2, 2)"], "gaps": ["0.2"], "relation": "klinf <= gap^2"}
    assert verdict(**false) == Verdict.UNDECIDED


def test_a_wide_enclosure_supports_nothing():
    wide = {"laws": ["uniform(0, 1)"], "gaps": ["2"], "law_class": "subgaussian(1)"}
    assert verdict(**wide, relation="klinf == 2.1") == Verdict.UNDECIDED


@pytest.mark.parametrize("changes", [{"given": ["gap > 5"]}, {"relation": "klinf >= log(-gap)"}])
def test_no_case_or_no_meaning_is_undecided(changes):
    assert verdict(**changes) == Verdict.UNDECIDED


def test_an_unknown_name_is_refused():
    with pytest.raises(InputError, match="Delta"):
        verdict(relation="klinf >= Delta")


def test_a_heat_map_has_a_cell_for_each_case():
    chart = Chart("", "klinf/log((top - mean)/(top - target))", "gap", "top")
    changes = {"laws": ["constant(0)"], "grid": {"top": ["3", "4"]}, "chart": chart}
    claim = replace(PINSKER, **changes, law_class="bounded(0, top)", relation="klinf > 0")
    (plot,) = claim.check(Context()).evidence.plots
    assert plot.values == [[pytest.approx(1)] * 3] * 2


def test_a_family_that_breaks_only_some_constants_refutes_nothing():
    (claim,) = (claim for claim in table_1.CLAIMS if isinstance(claim, SomeConstantClaim))
    assert replace(claim, gap="10").check(Context()).verdict == Verdict.UNDECIDED


def test_the_outlier_has_the_figures_of_the_sum():
    half, quarter = sympy.Rational(1, 2), sympy.Rational(1, 4)
    built = with_outlier(read_law("bernoulli(0.5)"), quarter, quarter)
    assert float(built.kurtosis) == pytest.approx(
        read_law("bernoulli(0.5) + bernoulli(0.25)").kurtosis
    )
    assert float(built.kl) == pytest.approx(math.log(4 / 3) / 2)
    built = with_outlier(read_law("uniform(0, 1)"), half * quarter, quarter)
    assert float(built.kl) == pytest.approx(math.log(4 / 3) / 2)


def test_the_tilt_leaves_far_values_alone():
    law = read_law("discrete([-9, -1, 1, 9], [0.1, 0.4, 0.4, 0.1])")
    built = with_tilt(law, sympy.Rational(1, 5), sympy.Integer(2))
    tilted = read_law("discrete([-9, -1, 1, 9], [0.1, 0.3, 0.5, 0.1])")
    assert (float(built.gap), float(built.kurtosis)) == pytest.approx((0.2, tilted.kurtosis))
    assert float(built.kl) == pytest.approx(0.4 * math.log(16 / 15))
    assert not with_tilt(law, sympy.Integer(1), sympy.Integer(2)).kl.is_finite()
