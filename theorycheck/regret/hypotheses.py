"""What a regret bound may assume, and the constants that each assumption gives it.

An assumption is a class that every arm lies in, such as "kurtosis(kappa)"; "slowly_growing(f)" or
"slowly_decaying(g)"; or a relation that holds in every round t in which an index is computed.
"""

from collections.abc import Callable, Mapping

import sympy
from flint import arb

from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.envelope import UnboundedError, envelope
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import formula, relations
from theorycheck.formulas.symbolic import to_sympy
from theorycheck.formulas.tree import Call, Formula, Negation, Relation, number, substitute
from theorycheck.laws.base import Law
from theorycheck.laws.classes import class_of
from theorycheck.laws.combined import affine
from theorycheck.laws.figures import absolute_moment, subexponential_constants, subgaussian_variance
from theorycheck.laws.finite import Sample
from theorycheck.laws.from_scipy import ScipyLaw
from theorycheck.laws.integrals import absolute_moment_above
from theorycheck.numerics.decimals import decimal_above
from theorycheck.numerics.figures import as_formula
from theorycheck.prover.deciding import decide
from theorycheck.regret.asymptotics import limit_of, power_of_n, tends_to_infinity
from theorycheck.regret.bandit import Bandit

Assumption = Formula | Relation
Constants = Mapping[str, Formula]

_QUADRATURE_MARGIN = 1 + 1e-6


class UnmetError(Exception):
    """The argument says which assumption is not shown to hold."""


def meet(assumption: Assumption, bandit: Bandit, known: Constants) -> Constants:
    """Check one assumption. Returns its constants, given those that the claim has fixed."""
    first = len(bandit.arms) + 1
    match assumption:
        case Relation():
            _require(_always(assumption, first), f"`{text_of(assumption)}` in every round")
        case Call("slowly_growing", (f,)):
            _require_slow(f, first, rises=True)
        case Call("slowly_decaying", (g,)):
            _require_slow(g, first, rises=False)
        case _:
            law_class = class_of(assumption)
            for arm in bandit.arms:
                if (member := law_class.membership(arm)).answer != "yes":
                    raise UnmetError(f"`{arm.text}` is not in `{law_class.text}`: {member.reason}")
            if not law_class.parameters and law_class.name in _CONSTANTS:
                return _CONSTANTS[law_class.name](bandit.arms, known)
    return {}


def _always(relation: Relation, first: int) -> bool:
    rounds = relations(f"{first} <= s <= t")
    return decide([relation], rounds, timeout=60).verdict == Verdict.PROVED


def _require_slow(function: Formula, first: int, rises: bool) -> None:
    """Values before the first index is computed are never used, so they are not looked at."""
    name, at_n = f"`{text_of(function)}`", substitute(function, {"t": formula("n")})
    _require(_always(Relation(function, ">", number(0)), first), f"that {name} is positive")
    monotone = _never_falls(function if rises else Negation(function), first)
    _require(monotone, f"that {name} never {'falls' if rises else 'rises'}")
    if rises:
        _require(tends_to_infinity(at_n), f"that {name} tends to infinity")
        _require(power_of_n(at_n) == 0, f"that {name} grows more slowly than any power")
    else:
        _require(limit_of(at_n) == 0, f"that {name} tends to 0")


def _never_falls(function: Formula, first: int) -> bool:
    since_s = {"t": (formula("s"), formula("t"))}
    try:
        if envelope(function, since_s, lambda sign: _always(sign, first))[1] == function:
            return True
    except UnboundedError:
        pass
    return _always(Relation(Call("diff", (function, formula("t"))), ">=", number(0)), first)


def _require(shown: bool, what: str) -> None:
    if not shown:
        raise UnmetError(f"could not show {what}")


def _subgaussian(arms: tuple[Law, ...], known: Constants) -> Constants:
    return {"sigma": as_formula(sympy.sqrt(sympy.Max(*map(subgaussian_variance, arms))))}


def _subexponential(arms: tuple[Law, ...], known: Constants) -> Constants:
    squares, alphas = zip(*map(subexponential_constants, arms), strict=True)
    # Any larger constants are valid too, and the class needs both to be above 0.
    v, alpha = sympy.sqrt(sympy.Max(*squares)), sympy.Max(*alphas)
    return {"v": as_formula(v or sympy.S.One), "alpha": as_formula(alpha or sympy.S.One / 1000)}


def _moment(arms: tuple[Law, ...], known: Constants) -> Constants:
    """The variance if there is one; otherwise a moment halfway to the first infinite one."""
    order = sympy.Min(*(arm.tails.order for arm in arms))
    epsilon = sympy.S.One if order > 2 else (order - 1) / 2
    epsilon = to_sympy(known["epsilon"]) if "epsilon" in known else epsilon
    raw = max(_moment_above(arm, 1 + epsilon, sympy.S.Zero) for arm in arms)
    centred = max(_moment_above(arm, 1 + epsilon, arm.mean) for arm in arms)
    return {
        "epsilon": as_formula(epsilon),
        "B": decimal_above(raw),
        "B_centred": decimal_above(centred),
    }


def _moment_above(arm: Law, order: sympy.Expr, centre: sympy.Expr) -> arb:
    """A proved bound on E|X - centre|^order, unless the law itself is given in floating point."""
    if isinstance(arm, Sample | ScipyLaw):
        bound = arb(absolute_moment(arm, order, centre) * _QUADRATURE_MARGIN)
    else:
        bound = absolute_moment_above(affine(arm.text, arm, sympy.S.One, -centre), order)
    _require(bound.is_finite(), f"that the moment of order `{order}` is finite")
    return bound


_CONSTANTS: Mapping[str, Callable[[tuple[Law, ...], Constants], Constants]] = {
    "subgaussian": _subgaussian,
    "subexponential": _subexponential,
    "moment": _moment,
}
