"""What a family of laws states about itself. Each is a file of `families`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import sympy
from flint import arb

from theorycheck.formulas.floats import Floats
from theorycheck.laws.base import moment_of_sum
from theorycheck.laws.tails import Tails

LARGE_SHAPE = 10**5
"""Past this, Arb's incomplete gamma and beta functions are slow."""


@dataclass(frozen=True, kw_only=True)
class Family:
    """Every function takes the parameters last, in order. One that is None, or that answers None
    or NaN, says that nothing is known, and a slower or weaker method takes over.
    """

    parameters: tuple[str, ...]
    conditions: tuple[str, ...]
    limits: tuple[str, ...] = ()
    """Further conditions on parameters that are numbers: the range that the sampler serves."""
    on_integers: bool = False

    # In SymPy, on numbers or symbols.
    density: Callable[..., sympy.Expr]
    """At a point of the support; the mass function if `on_integers`. It is monotone far out."""
    raw_moment: Callable[..., sympy.Expr]
    """E[X^k] where it is finite."""
    tails: Callable[..., Tails]
    subexponential: Callable[..., tuple[Any, Any] | None] | None = None
    """v^2 and alpha, with log E exp(l*(X - mean)) <= l^2*v^2/2 whenever |l|*alpha < 1. A
    subgaussian law must give them, with alpha 0."""
    shifted: Callable[..., tuple[sympy.Expr, ...]] | None = None
    """The parameters of X + amount, if the first of them is a location."""
    coincides: Mapping[tuple[Any, ...], str] = field(default_factory=dict)
    """The parameters at which it is of another family too."""

    # In ball arithmetic.
    total_beyond: Callable[..., arb | None]
    """Given n, x and `upper`: the chance that n draws add up to at least x, or else to at most x.
    It is known for one draw at least. If `on_integers`, x is whole."""
    absolute_moment: Callable[..., arb] | None = None
    """At least E|X|^p, where that is finite."""
    mgf: Callable[..., arb] | None = None
    """E exp(s*X), which may be infinite."""
    log_density: Callable[..., arb] | None = None
    is_narrow: Callable[..., bool] = lambda *parameters: False
    """Whether `total_beyond` is too slow. The density then has one peak, and a `log_density`."""

    # In floating point.
    draw: Callable[..., Floats]
    """Given a generator and a size, a new array of rewards."""
    summands: Callable[..., tuple[Any, ...]] | None = None
    """A constant and independent `Summand`s that add up to X, for the leap engine."""
    scipy_name: str
    scipy_arguments: Callable[..., dict[str, float]]
    from_scipy: str
    """SciPy's law in our own text, given its shape parameters, `loc` and `scale`."""
    has_far_quantiles: bool = True
    """Whether SciPy's can be trusted far out in the tails."""


def symmetric_moment(k: int, centre: sympy.Expr, even: Callable[[int], sympy.Expr]) -> sympy.Expr:
    """E[X^k], from the even moments about the centre of symmetry."""
    about_centre = [sympy.S.Zero if j % 2 else even(j) for j in range(k + 1)]
    return moment_of_sum(about_centre, [centre**j for j in range(k + 1)])


def rescaled(draws: Floats, scale: float, shift: float = 0) -> Floats:
    """In place."""
    if scale != 1:
        draws *= scale
    if shift != 0:
        draws += shift
    return draws


def absolute_power(value: arb, p: arb) -> arb:
    """Arb's own power is undefined at 0."""
    return arb(0) if value.is_zero() else abs(value) ** p


def moment_of_sum_above(moments: list[arb], p: arb) -> arb:
    """Minkowski's inequality. Below order 1, the moments themselves are subadditive."""
    root = p.max(1)
    return absolute_power(sum((absolute_power(m, 1 / root) for m in moments), arb(0)), root)
