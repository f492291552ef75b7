"""What each rule leaves to be proved, derived by hand. A rule that asks for less is unsound."""

import pytest

from tests.prover.conftest import kernel  # noqa: F401
from theorycheck.formulas.reading import formula, relations
from theorycheck.prover.kernel.lowering import Lowering
from theorycheck.prover.kernel.proofs import Goal, Proof
from theorycheck.prover.kernel.regions import Region
from theorycheck.prover.kernel.rules import algebra as rules
from theorycheck.prover.kernel.work import StuckError

pytestmark = pytest.mark.usefixtures("kernel")


def term(text):
    return Lowering(Region(), lambda *_: None).term(formula(text))


def fact(text):
    (link,) = relations(text)
    return Lowering(Region(), lambda *_: None).fact(link)


def goal(text):
    """As in "x > 0 | x > 1, y > 0", where the hypotheses follow the bar."""
    claim, _, given = text.partition("|")
    return Goal(fact(claim), Region(map(fact, filter(None, given.split(",")))))


def leaves(proof, *texts):
    assert list(proof.parts) == list(map(goal, texts))


def test_a_goal_is_closed_only_if_it_holds():
    for text, why in [
        ("2 > 1", "by evaluation"),
        ("x - x >= 0", "sides are equal"),
        ("x > 0 | x > 1", "signs and ranges"),
        ("x^2 - x*y + y^2 >= 0", "{}, by Z3"),
        ("x > y | x^2 + y^2 < 1, x*y > 1", "cannot arise"),
    ]:
        assert why in rules.by_inspection(goal(text)).says
    assert rules.by_inspection(goal("x^2 - x*y + y^2 > 0")) is None


@pytest.mark.parametrize("rich", [False, True])
def test_the_solver_closes_only_what_holds(rich):
    proof = rules.by_solver(goal("x^2 + 1 >= 2*x"), 50, rich, False, 0)
    assert (proof.parts, "tangent" in proof.says) == ((), rich)
    assert rules.by_solver(goal("x^2 + 1 > 2*x"), 50, rich, False, 0) is None


def test_cases_leave_out_no_point():
    x, claim = term("x"), goal("y > 0")
    leaves(rules.by_cases(claim, x, (">", ">=")), "y > 0 | x > 0", "y > 0 | x <= 0")
    leaves(rules.by_cases(claim, x, (">", ">")), *(f"y > 0 | x {s} 0" for s in (">", "<", "==")))
    leaves(rules.by_cases(goal("y > 0 | x > 1"), x, (">", ">=")), "y > 0 | x > 1, x > 0")
    assert goal("x > 0") in rules.by_cases(claim, term("log(x)"), (">", ">=")).parts
    assert "none" in rules.by_cases(goal("y > 0 | x > 1, x < 0"), x, (">", ">=")).says
    assert "{}, then {}" in rules.by_cases(claim, x, (">", ">=")).says


def test_a_term_need_be_defined_only_where_the_goal_is():
    assert rules.defined(term("log(x) + sqrt(y)"), goal("log(x) > 1")) == (goal("y >= 0"),)
    assert rules.defined(term("log(x)"), goal("y > 1 | x > 1")) == ()


def test_an_equation_needs_both_sides_and_a_disequation_a_strict_one():
    leaves(rules.by_strict_sides(goal("x == y"), 1), "x >= y", "y >= x")
    leaves(rules.by_strict_sides(goal("x != y"), 1), "x > y")
    leaves(rules.by_strict_sides(goal("x != y"), -1), "y > x")


def test_only_a_variable_that_is_fixed_is_replaced():
    fixed = goal("x + y > 0 | x >= z, x <= z, x*y != 1, y > 0")
    leaves(rules.by_elimination(fixed, "x"), "z + y > 0 | z*y != 1, y > 0")
    for loose in ("x >= 1", "x >= 1, x <= 2"):
        with pytest.raises(StuckError):
            rules.by_elimination(goal(f"x > y | {loose}"), "x")


@pytest.mark.parametrize(
    ("claim", "sides", "kept", "parts"),
    [
        ("x*y > 0", {"x": -1, "y": -1}, None, ["x < 0", "y < 0"]),
        ("-x*y >= 0", {"x": -1, "y": 1}, None, ["x <= 0", "y >= 0"]),
        ("x^2*y > 0", {"y": 1}, None, ["x != 0", "y > 0"]),
        ("x^2*y >= 0", {"y": 1}, None, ["y >= 0"]),
        ("y/x^2 > 0", {"y": 1}, None, ["y > 0"]),
        ("y/x > 0", {"x": 1, "y": 1}, None, ["x >= 0", "y > 0"]),
        ("x*y > 0", {"x": -1}, "y", ["x < 0", "y < 0"]),
        ("x^2*y > 0", {"y": 1}, "x", ["x != 0", "y > 0"]),
    ],
)
def test_factors_must_have_the_signs_that_the_product_needs(claim, sides, kept, parts):
    negative = [term(name) for name, side in sides.items() if side < 0]
    proof = rules.by_factors(goal(claim), negative, kept and term(kept))
    assert set(proof.parts) == set(map(goal, parts))


def test_signs_that_multiply_to_minus_one_prove_nothing():
    with pytest.raises(StuckError):
        rules.by_factors(goal("x*y > 0"), [term("y")], None)


def test_both_sides_are_changed_only_in_ways_that_keep_their_order():
    claim, x = goal("x >= y"), term("x")
    leaves(rules.by_division(claim, term("z")), "z > 0", "(x - y)/z >= 0")
    leaves(rules.by_powers(claim, x, 2), "x >= 0", "x^2 >= y^2")
    leaves(rules.by_logarithms(claim, x), "x > 0", "y > 0", "log(x) >= log(y) | x > 0, y > 0")
    leaves(
        rules.by_logarithms(goal("x >= y | x > 1"), x),
        *("y > 0 | x > 1", "log(x) >= log(y) | x > 1, y > 0"),
    )
    leaves(rules.by_exponentials(claim), "exp(x - y) >= 1")
    leaves(rules.by_sum(goal("x > y"), term("z")), "z >= 0", "x - z > y")


def test_the_addition_formulas():
    for name, expanded in [
        ("sin", "sin(x)*cos(y) + cos(x)*sin(y)"),
        ("cos", "cos(x)*cos(y) - sin(x)*sin(y)"),
    ]:
        proof = rules.by_angles(goal(f"{name}(x + y) > 0"), term("x + y"), term("x"))
        leaves(proof, f"{expanded} > 0")


def test_contraposition_keeps_the_other_hypotheses_and_the_domain():
    hypothesis = fact("log(x) > y")
    proof = rules.by_contraposition(goal("x > 1 | log(x) > y, y >= 0"), hypothesis)
    leaves(proof, "log(x) <= y | y >= 0, x > 0, x <= 1")
    proof = rules.by_contraposition(goal("y < 1 | log(x) > y, x > 2"), hypothesis)
    leaves(proof, "log(x) <= y | x > 2, y >= 1")


def test_a_substitution_must_reach_every_point():
    def substituted(claim, old, new, name="y"):
        return rules.by_substitution(goal(claim), "x", name, term(old), term(new))

    leaves(substituted("x > z | z > 1", "exp(y)", "log(x)"), "x > 0 | z > 1", "exp(y) > z | z > 1")
    leaves(substituted("x > 5 | x > 2", "y + 1", "x - 1"), "y > 4 | y > 0, y > 1")
    leaves(substituted("x > 5 | x <= 1", "y + 1", "x - 1"), "y > 4 | y <= 0")
    leaves(substituted("x > 5", "y^2", "sqrt(x)"), "x >= 0", "y^2 > 5 | y >= 0")
    leaves(substituted("x > 5", "y^2", "-sqrt(x)"), "x >= 0", "y^2 > 5 | y <= 0")
    leaves(substituted("x > 5", "y", "2*x"), "x == 0", "y > 5")
    for arguments in [("x > y", "y", "x"), ("x > 0 | y > 0", "y", "x"), ("x > 0", "x + y", "0")]:
        with pytest.raises(StuckError):
            substituted(*arguments)


def test_a_proof_is_finished_only_with_its_own_goal_closed_at_every_leaf():
    first, second, whole = goal("x > 0"), goal("y > 0"), goal("x*y > 0")
    proof = Proof(whole, "Split.", parts=(first, Proof(second, "Restate.", parts=(second,))))
    assert list(proof.open_goals()) == [first, second]
    assert list(proof.extended(lambda _: Proof(first, "Plain.")).open_goals()) == [second]
    assert proof.extended(lambda _: None) == proof
    closed = proof.extended(lambda part: Proof(part, "Plain."))
    assert [closed.finishes(whole), closed.finishes(first), proof.finishes(whole)] == [1, 0, 0]
    assert list(closed.steps("1.")) == [
        "1. Split.",
        "1.1. Plain.",
        "1.2. Restate.",
        "1.2.1. Plain.",
    ]
