import numpy as np
import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck.formulas.envelope import UnboundedError, envelope
from theorycheck.formulas.floats import to_floats
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import Binary, Call, Negation, Variable, number
from theorycheck.regret.probe.rounds import highest

trees = st.recursive(
    st.sampled_from([Variable("t"), formula("1/t"), formula("0.5"), number(2), number(-3)]),
    lambda inner: (
        st.builds(Negation, inner)
        | st.builds(Binary, st.sampled_from("+-*/^"), inner, inner)
        | st.builds(Call, st.sampled_from(["log", "sqrt", "tanh", "ceil"]), st.tuples(inner))
        | st.builds(Call, st.just("min"), st.tuples(inner, inner))
    ),
    max_leaves=5,
)


def in_floats(relation):
    difference = to_floats(relation.left, {}) - to_floats(relation.right, {})
    return {">": difference > 0, ">=": difference >= 0, "<=": difference <= 0}[relation.operator]


def ends(tree):
    found = envelope(tree, {"t": (number(2), number(9))}, in_floats)
    return [float(to_floats(end, {})) for end in found]


@settings(max_examples=400)
@given(trees)
def test_both_enclosures_hold_every_round(tree):
    values = to_floats(tree, {"t": np.arange(2, 10)}) + np.zeros(8)
    if not np.isfinite(values).all():
        return
    slack = 1e-9 * (1 + abs(values).max())
    assert highest(tree, {}, 2, 9) >= values.max() - slack
    try:
        low, high = ends(tree)
    except UnboundedError:
        return
    assert low - slack <= values.min() <= values.max() <= high + slack


def test_a_monotone_formula_is_enclosed_by_its_ends():
    assert ends(formula("sqrt(2*log(t))")) == pytest.approx(np.sqrt(2 * np.log([2, 9])))


@pytest.mark.parametrize("text", ["1/(t - 4)", "log(t - 3)", "sin(t)", "(t - 4)*(t - 5)"])
def test_a_change_of_sign_is_refused(text):
    with pytest.raises(UnboundedError):
        ends(formula(text))


def test_a_narrow_peak_is_found_and_a_pole_is_infinite():
    peak = highest(formula("1/(1 + (t - 123457)*(t - 123457))"), {}, 3, 10**12)
    assert 1 <= peak < 1.01
    assert highest(formula("1/(t - 1000)"), {}, 3, 10**6) == arb.pos_inf()
