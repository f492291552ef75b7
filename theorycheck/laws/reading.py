"""A law from what users give: text, a frozen `scipy.stats` law, or samples."""

from collections.abc import Mapping

import numpy as np
import sympy

from theorycheck.core.errors import InputError, shorten
from theorycheck.formulas.calls import bind, known_call
from theorycheck.formulas.functions import SIGNATURES
from theorycheck.formulas.parser import parse_term
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import Binary, Call, Formula, Negation, Variable, walk
from theorycheck.laws.base import Law
from theorycheck.laws.combined import affine, independent_sum, mixture
from theorycheck.laws.families import FAMILIES, Named
from theorycheck.laws.finite import Finite, Sample
from theorycheck.laws.from_scipy import is_frozen_law, scipy_law
from theorycheck.laws.parameters import exact_number, listed, require

PARAMETERS: Mapping[str, tuple[str, ...]] = {
    "bernoulli": ("p",),
    "constant": ("c",),
    "discrete": ("values", "probabilities"),
    "mixture": ("laws", "weights"),
    **{name: family.parameters for name, family in FAMILIES.items()},
}

_ZERO, _ONE = sympy.S.Zero, sympy.S.One
# Probabilities printed from floats rarely add up to exactly 1.
_ROUNDING = sympy.Rational(1, 10**12)


def read_law(source: object) -> Law:
    if isinstance(source, Law):
        return source
    if isinstance(source, str):
        return law_of(parse_term(source))
    if is_frozen_law(source):
        return scipy_law(source, read_law)
    return _empirical(source)


def law_of(node: Formula) -> Law:
    text = text_of(node)
    match node:
        case Negation(operand) if _is_random(operand):
            return affine(text, law_of(operand), -_ONE, _ZERO)
        case Binary() if _is_random(node):
            return _arithmetic(node)
        case Call() | Variable():
            return _named(known_call(node, "law", PARAMETERS))
    exact_number(node)
    raise InputError(f"{shorten(text)} is a number, not a law", f"write constant({shorten(text)})")


def _is_random(node: Formula) -> bool:
    return any(isinstance(part, Call) and part.name not in SIGNATURES for part in walk(node))


def _arithmetic(node: Binary) -> Law:
    text, left, right = text_of(node), node.left, node.right
    match node.operator:
        case "+" | "-":
            second = right if node.operator == "+" else Negation(right)
            return independent_sum(text, _law_or_number(left), _law_or_number(second))
        case "*" if not _is_random(left):
            return affine(text, law_of(right), exact_number(left), _ZERO)
        case "*" if not _is_random(right):
            return affine(text, law_of(left), exact_number(right), _ZERO)
        case "/" if not _is_random(right):
            if (divisor := exact_number(right)).is_zero is not False:
                raise InputError(f"{shorten(text)} divides by 0", "divide by another number")
            return affine(text, law_of(left), 1 / divisor, _ZERO)
    raise InputError(
        f"{shorten(text)} is not a law that can be built",
        fix="add laws, or shift and scale them by numbers",
    )


def _law_or_number(node: Formula) -> Law:
    return law_of(node) if _is_random(node) else Finite(text_of(node), [(exact_number(node), _ONE)])


def _named(call: Call) -> Law:
    text, arguments = text_of(call), bind(call, PARAMETERS[call.name])
    if call.name in ("discrete", "mixture"):
        outcomes, chances = (listed(argument, call) for argument in arguments.values())
        weights = _weights(call, chances, len(outcomes))
        if call.name == "mixture":
            return mixture(text, [law_of(outcome) for outcome in outcomes], weights)
        return Finite(text, zip(map(exact_number, outcomes), weights, strict=True))
    values = {name: exact_number(argument) for name, argument in arguments.items()}
    if call.name == "constant":
        return Finite(text, [(values["c"], _ONE)])
    if call.name == "bernoulli":
        require(call, "p >= 0", values)
        require(call, "p <= 1", values)
        return Finite(text, [(_ZERO, 1 - values["p"]), (_ONE, values["p"])])
    for condition in FAMILIES[call.name].conditions + FAMILIES[call.name].limits:
        require(call, condition, values)
    return Named(text, call.name, tuple(values.values()))


def _weights(call: Call, chances: tuple[Formula, ...], outcomes: int) -> list[sympy.Expr]:
    text, name = shorten(text_of(call)), PARAMETERS[call.name][1]
    if len(chances) != outcomes:
        raise InputError(
            f"{text}: the lists have {outcomes} and {len(chances)} items", "make them equally long"
        )
    weights = [exact_number(chance) for chance in chances]
    for weight in weights:
        require(call, f"{name} >= 0", {name: weight})
    total = sympy.expand(sympy.Add(*weights))
    if abs(total - 1) > _ROUNDING:
        raise InputError(
            f"{text}: the {name} add up to {float(total):.15g}",
            fix="make them add up to 1; fractions such as 1/3 are exact",
        )
    return [weight / total for weight in weights]


def _empirical(source: object) -> Sample:
    try:
        samples = np.asarray(source, dtype=np.float64)
    except (TypeError, ValueError):
        samples = np.empty(0)
    if samples.ndim != 1 or not samples.size:
        raise InputError(
            f"{shorten(repr(source))} is not a law",
            fix="give text such as 'normal(0, 1)', a frozen scipy.stats law, or a list of samples",
        )
    if len(bad := np.flatnonzero(~np.isfinite(samples))):
        raise InputError(
            f"the sample at position {bad[0]} is {samples[bad[0]]}", "remove what is not a number"
        )
    return Sample(samples)
