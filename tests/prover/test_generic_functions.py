"""What the kernel does with a function that it knows only from the table."""

from dataclasses import replace

import pytest

from theorycheck.formulas.functions import FUNCTIONS, Shape
from theorycheck.formulas.parser import parse_term
from theorycheck.prover.kernel.asymptotics import Asymptotics
from theorycheck.prover.kernel.functions import derivative
from theorycheck.prover.kernel.lowering import Lowering
from theorycheck.prover.kernel.regions import Region
from theorycheck.prover.kernel.terms import ONE, ZERO, term_from
from theorycheck.prover.kernel.work import StuckError


@pytest.fixture
def term(monkeypatch):
    """Of a text in f, which is atan under another name, with some of its facts changed."""

    def lowered(text, **changes):
        monkeypatch.setitem(FUNCTIONS, "f", replace(FUNCTIONS["atan"], name="f", **changes))
        return Lowering(Region(), lambda *_: None).term(parse_term(text))

    return lowered


@pytest.mark.parametrize(
    "change",
    [
        {"derivative": None},
        {"defined_if": ("x > 0",)},
        {"shape": Shape.VALLEY},
        {"shape": Shape.OTHER},
        {"parameters": ("x", "y")},
    ],
)
def test_only_a_smooth_rising_function_of_all_reals_is_an_atom(term, change):
    assert term("f(x)").atoms[0].kind == "f"
    with pytest.raises(StuckError, match="no rule for f"):
        term("f(x)", **change)


def test_a_derivative_that_it_cannot_read_is_not_guessed(term):
    with pytest.raises(StuckError):
        derivative(term("f(x)", derivative="1/(1 + abs(x)^2)"), "x")


def test_symmetry_is_used_only_if_stated(term):
    assert term("f(-x) + f(x)") == ZERO != term("f(-x) + f(x)", odd=False)


def test_the_limit_is_known_but_not_the_rate(term):
    far = Asymptotics(Region(), "x")
    assert far.limit(term("(x*f(x) + 1)/(x*pi/2)")) == ONE
    assert far.limit(term("x*(pi/2 - atan(x))")) == ONE
    with pytest.raises(StuckError, match="no expansion"):
        far.limit(term("x*(pi/2 - f(x))"))


@pytest.mark.parametrize("kind", ["floor", "sqrt", "tanh", "abs", "min", "kl", "tan"])
def test_a_certificate_cannot_make_an_atom_of_another_function(kind):
    def data(name):
        return {"atoms": [[name, 1, "2"]], "top": [["1", 1]]}

    assert term_from(data("atan")).atoms[0].kind == "atan"
    with pytest.raises(ValueError, match="expected an atom"):
        term_from(data(kind))
