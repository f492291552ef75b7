"""A law as a tail bound sees it: its figures, and the terms that an estimator adds up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import sympy
from flint import arb, fmpq

from theorycheck.laws.base import Law
from theorycheck.laws.combined import location, shifted
from theorycheck.laws.figures import (
    absolute_moment,
    exact_absolute_moment,
    generating_function,
    subgaussian_variance,
)
from theorycheck.laws.finite import Finite
from theorycheck.numerics.reals import (
    ONE,
    ZERO,
    Real,
    UnsettledError,
    apply,
    is_defined,
    power,
    real_of,
)
from theorycheck.numerics.spans import Span

Masses = Sequence[tuple[Real, Real]]
"""Values with their probabilities."""

FIGURES = ("mean", "variance", "sd", "skewness", "kurtosis", "lowest", "highest", "variance_proxy")
FIGURE_FUNCTIONS = ("moment", "central_moment", "mgf")
_QUADRATURE_ERROR, _NARROWEST, _LEAST_MOMENT = 1e-6, 1e-8, 1e-280
_LEAST_JUMP, _MOST_RECHECKED = 1e-9, 200


@dataclass(frozen=True)
class Terms:
    """The law of sign*change(X), for X of `law`. If there are `atoms`, they alone describe it."""

    law: Law
    atoms: Masses | None
    change: Callable[[Span], Span] | None = None
    sign: int = 1

    def negated(self) -> "Terms":
        atoms = self.atoms and [(-value, mass) for value, mass in self.atoms]
        return Terms(self.law, atoms, self.change, -self.sign)

    def mapped(self, exact: Callable[[Real], Real], spans: Callable[[Span], Span]) -> "Terms":
        """Apply one function, given in both arithmetics."""
        if self.atoms is None:
            return Terms(self.law, None, lambda draws: _images(exact, spans, self.of(draws)))
        masses: dict[object, tuple[Real, Real]] = {}
        for place, (value, mass) in enumerate(self.atoms):
            if not is_defined(image := exact(value)):
                raise UnsettledError("the estimator is undefined at a value of the law")
            key = (image,) if isinstance(image, fmpq) else place
            masses[key] = image, mass + masses.get(key, (image, ZERO))[1]
        return Terms(self.law, list(masses.values()))

    def of(self, draws: Span) -> Span:
        with np.errstate(all="ignore"):
            terms = self.change(draws) if self.change else draws
        return terms if self.sign > 0 else terms.negated()


def _images(exact: Callable[[Real], Real], spans: Callable[[Span], Span], terms: Span) -> Span:
    """A term that is known exactly, as a count is, is put on its own side of a jump."""
    low, high = spans(terms)
    at_jump = (terms.low == terms.high) & (high - low > _LEAST_JUMP * abs(high))
    for term in np.unique(terms.low[at_jump])[:_MOST_RECHECKED]:
        image = Span.of(exact(fmpq(*float(term).as_integer_ratio())))
        here = at_jump & (terms.low == term)
        low, high = np.where(here, image.low, low), np.where(here, image.high, high)
    return Span(low, high)


@dataclass
class Population:
    """A figure that is infinite or does not exist is undefined."""

    law: Law
    used_quadrature: bool = False
    _known: dict[tuple[str, str], Real] = field(default_factory=dict)

    @cached_property
    def terms(self) -> Terms:
        if not isinstance(self.law, Finite):
            return Terms(self.law, None)
        return Terms(self.law, [(real_of(x), real_of(mass)) for x, mass in self.law.atoms])

    @cached_property
    def centred(self) -> tuple[Terms, Real]:
        """The terms less an offset, and the offset. Far from 0, rounding hides their spread."""
        if atoms := self.terms.atoms:
            offset = max(atoms, key=lambda atom: float(atom[1]))[0]
            offset = offset if isinstance(offset, fmpq) else ZERO
            return Terms(self.law, [(value - offset, mass) for value, mass in atoms]), offset
        offset = location(self.law)
        return Terms(shifted(self.law, -offset), None), real_of(offset)

    def figure(self, name: str, argument: Real = ZERO) -> Real:
        """One of `FIGURES`, or of `FIGURE_FUNCTIONS` with its argument."""
        key = name, argument.repr()
        if key not in self._known:
            self._known[key] = self._compute(name, argument)
        return self._known[key]

    def _compute(self, name: str, argument: Real) -> Real:
        match name:
            case "sd":
                return apply("sqrt", self.figure("variance"))
            case "lowest" | "highest":
                tails = self.law.tails
                return real_of((tails.left if name == "lowest" else tails.right).end)
            case "variance_proxy":
                proxy = subgaussian_variance(self.law)
                return arb.nan() if proxy is None else real_of(proxy)
            case "moment" | "central_moment":
                return self._absolute_moment(argument, name == "central_moment")
            case "mgf":
                raw = ONE if argument == 0 else generating_function(self.law)(arb(argument))
                return (raw if is_defined(raw) else arb.nan()) * apply(
                    "exp", -argument * self.figure("mean")
                )
        return real_of(getattr(self.law, name))

    def _absolute_moment(self, order: Real, centred: bool) -> Real:
        if not order > 0 or (centred and not is_defined(self.figure("mean"))):
            return arb.nan()
        if atoms := self.terms.atoms:
            centre = self.figure("mean") if centred else ZERO
            return sum((mass * power(abs(value - centre), order) for value, mass in atoms), ZERO)
        if not isinstance(order, fmpq):
            return arb.nan()
        p, about = sympy.Rational(str(order)), self.law.mean if centred else sympy.S.Zero
        if (exact := exact_absolute_moment(self.law, p, about)) is not None:
            return real_of(exact)
        self.used_quadrature = True
        value = absolute_moment(self.law, p, about)
        # Floats underflow, and cannot tell a draw from a mean that is far larger than the spread.
        distance = arb(self.figure("mean") - self.centred[1])
        if value < _LEAST_MOMENT or (centred and self.figure("sd") < _NARROWEST * abs(distance)):
            return arb.nan()
        return value * arb(1, _QUADRATURE_ERROR)
