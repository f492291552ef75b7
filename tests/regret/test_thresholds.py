import pytest

from theorycheck.formulas.reading import links
from theorycheck.regret.asymptotics import first_round_from_which


@pytest.mark.parametrize(
    ("relation", "first"),
    [
        ("3 + log(t) > 2", 1),
        ("1/2 < log(t)", 2),
        ("log(t) > 0", 2),
        ("log(t) >= 0", 1),
        ("log(t) > 1", 3),
        ("(t - 4)^2 > 1/2", 5),
        ("10 - t > 0", None),
    ],
)
def test_the_first_round_is_one_from_which_it_never_fails(relation, first):
    assert first_round_from_which(*links(relation)) == first
