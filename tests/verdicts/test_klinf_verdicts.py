"""A relation, judged on an enclosure of KL-inf that is made up here."""

import math
import operator
from itertools import product

import pytest
import sympy
from flint import arb

from theorycheck.claims.kinds._klinf_cases import KlInfCase, holds_exactly
from theorycheck.divergence.result import KlInf
from theorycheck.formulas.reading import formula, relations
from theorycheck.laws.classes import read_class
from theorycheck.laws.reading import read_law

OPERATORS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">=": "ge", ">": "gt"}
FIGURES = {"gap": sympy.Integer(2), "kurtosis": sympy.oo}


def case(lower, upper, certified=True, law="bernoulli(0.5)", **built):
    found = KlInf(upper, lower, upper, certified, None, "")
    return KlInfCase(read_law(law), read_class("bounded(0, 9)"), FIGURES, found, built)


@pytest.mark.parametrize("ends", [(1, 1), (2, 2), (3, 3), (1, 2), (2, 3), (1, 3), (2.5, math.inf)])
def test_a_relation_holds_or_fails_only_if_it_does_throughout_the_enclosure(ends):
    points = [x for x in (1, 1.5, 2, 2.5, 3) if ends[0] <= x <= ends[1]]
    for sign, name in OPERATORS.items():
        for text, pairs in [
            ("klinf {} gap", product(points, [2])),
            ("gap {} klinf", product([2], points)),
        ]:
            truths = {getattr(operator, name)(*pair) for pair in pairs}
            expected = "open" if len(truths) > 1 else "holds" if True in truths else "fails"
            assert case(*ends).judge(relations(text.format(sign))[0]) == expected


@pytest.mark.parametrize(
    ("ends", "relation", "standing"),
    [
        ((1.9995, 2.0005), "klinf == gap", "agrees"),
        ((1.9995, 2.0005), "gap <= klinf", "agrees"),
        ((1.9995, 2.0005), "klinf < gap", "open"),
        ((1.998, 2.002), "klinf == gap", "open"),
        ((1.998, 2.002), "gap == klinf", "open"),
        ((1, 3), "2*klinf <= 6.1", "holds"),
        ((1, 3), "2*klinf <= 5.9", "open"),
        ((1, 3), "2*klinf >= 2.1", "open"),
        ((1, 3), "klinf <= kurtosis", "open"),
        ((1, 3), "klinf <= 1/(gap - 2)", "open"),
        ((1, 3), "klinf <= built_kl", "holds"),
    ],
)
def test_narrow_sides_agree_and_undefined_ones_are_open(ends, relation, standing):
    assert case(*ends, built_kl=arb(4)).judge(relations(relation)[0]) == standing


def test_the_ends_of_klinf_are_its_own():
    assert case(1, math.inf).ends(formula("klinf")) == (1, arb.pos_inf())


def test_only_exact_figures_are_certain():
    built = {"built_kl": arb(1)}
    assert case(1, 1, **built).is_certain
    assert case(1, 1, law="uniform(0, 1)").is_certain
    assert not case(1, 1, law="uniform(0, 1)", **built).is_certain
    assert not case(1, 1, certified=False).is_certain


def test_a_hypothesis_holds_only_exactly():
    texts = ["gap >= 2", "gap > 2", "gap < kurtosis", "sqrt(-gap) != 1", "gap == 2 + 1e-30"]
    assert [holds_exactly(relations(text)[0], FIGURES) for text in texts] == [1, 0, 1, 0, 0]
