"""Relations whose truth is known. Each witness is checked again, in mpmath through SymPy."""

import json
from collections import Counter
from pathlib import Path

import pytest
import sympy

from tests.known_answers import cases
from tests.prover.generated import outcome, pairs
from theorycheck.formulas.reading import formula, relations
from theorycheck.formulas.symbolic import to_sympy
from theorycheck.prover.deciding import decide

STANDARD = json.loads((Path(__file__).parent / "standard_inequalities.json").read_text("utf-8"))


def holds(text, witness):
    values = {name: to_sympy(formula(number)) for name, number in witness.items()}
    # SymPy would multiply out an exact power with a huge exponent.
    values = {name: x.evalf(300) if abs(x) > 10**4 else x for name, x in values.items()}
    for link in relations(text):
        left, right = (to_sympy(side, values) for side in (link.left, link.right))
        gap = 0 if left == right else (left.evalf(700) - right.evalf(700)).evalf(700)
        gap = 0 if abs(gap) < sympy.Float("1e-600") * abs(left.evalf()) else gap
        if not sympy.Rel(gap, 0, link.operator):
            return False
    return True


def assert_refuted(relation, case):
    decision = decide(relation, case["given"], integers=case["integers"])
    assert decision.verdict == "refuted", decision.reason
    assert all(holds(hypothesis, decision.witness) for hypothesis in case["given"])
    assert all(to_sympy(formula(decision.witness[name])).is_integer for name in case["integers"])
    assert not holds(relation, decision.witness)


def assert_proved(case):
    decision = decide(case["relation"], case["given"], integers=case["integers"])
    assert decision.verdict == "proved", decision.reason


def named(case):
    return case["id"]


@pytest.mark.parametrize("case", cases("relations"), ids=named)
def test_corpus(case):
    if case["truth"]:
        assert_proved(case)
    else:
        assert_refuted(case["relation"], case)


@pytest.mark.parametrize("case", STANDARD[::8], ids=named)
def test_standard_inequality_is_proved(case):
    """A sample; `benchmarks/prover_corpora.py` runs them all."""
    assert_proved(case)


@pytest.mark.parametrize("case", STANDARD[::3], ids=named)
def test_nudged_inequality_is_refuted(case):
    assert_refuted(case["nudged"], case)


@pytest.mark.parametrize("count", [40, pytest.param(200, marks=pytest.mark.slow)])
def test_generated_relations(count):
    tally = Counter()
    for case in pairs(count, seed=0):
        decision = decide(case.relation, case.given, integers=case.integers, timeout=2)
        result = outcome(case, decision)
        assert result != "wrong", case
        tally[result] += 1
    assert tally["right"] >= 0.9 * count, tally


def test_a_homogeneous_relation_loses_a_variable():
    decision = decide("(a + b)^p >= a^p + b^p", ["a > 0", "b > 0", "p >= 1"])
    assert decision.verdict == "proved", decision.reason
    assert any("`b` as `a*y_1`" in step for step in decision.steps)
