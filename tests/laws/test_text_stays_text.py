import pytest
import sympy

from theorycheck.laws.classes import read_class
from theorycheck.laws.figures import absolute_moment
from theorycheck.laws.reading import read_law
from theorycheck.probability.law_spaces import class_families


@pytest.mark.parametrize("arguments", [("1 + 1", 0), (2, "1 - 1")])
def test_a_moment_takes_numbers_and_never_evaluates_text(arguments):
    law = read_law("normal(0, 1)")
    assert absolute_moment(law, 2, 0) == 1
    with pytest.raises(sympy.SympifyError):
        absolute_moment(law, *arguments)


@pytest.mark.parametrize("text", ["normal", "normal(2)", "uniform", "bounded(0, 1)"])
def test_the_laws_searched_in_a_class_are_built_from_numbers(text):
    families = class_families(read_class(text))
    assert any(family.member([0.3] * family.dimensions) for family in families)
