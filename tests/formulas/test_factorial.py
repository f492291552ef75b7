import pytest

import theorycheck


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("factorial(5) == 120", "factorial(5) == 24"),
        ("factorial(7/3) == 28/9*factorial(1/3)", "factorial(7/3) == 7/3*factorial(1/3)"),
        ("x^2 + factorial(-1/2) > 1.7724", "x^2 + factorial(-1/2) > 1.7725"),
        ("x^2*factorial(2/3) >= x^2*factorial(1/3)^2", "x^2*factorial(2/3) >= x^2"),
    ],
)
def test_the_prover_knows_factorials_of_rational_numbers(true, false):
    assert [theorycheck.prove(text).verdict for text in (true, false)] == ["proved", "refuted"]


@pytest.mark.parametrize("text", ["factorial(x) > 0", "factorial(-3/2) < 0"])
def test_nothing_is_proved_outside_its_domain(text):
    assert theorycheck.prove(text).verdict != "proved"
