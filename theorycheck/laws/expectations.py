"""Moments of polynomials in independent random variables, with symbolic parameters."""

import re
from collections.abc import Mapping

import sympy

from theorycheck.core.errors import InputError, shorten
from theorycheck.formulas.calls import bind
from theorycheck.formulas.parser import parse_chain, parse_term
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import checked
from theorycheck.formulas.symbolic import from_sympy, to_sympy
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Negation,
    Number,
    Relation,
    Variable,
    children,
    map_children,
    number,
    substitute,
    variables,
)
from theorycheck.laws.families import FAMILIES
from theorycheck.laws.integrals import integrated_moment, parameter_symbols
from theorycheck.laws.parameters import listed
from theorycheck.laws.polynomials import RandomPolynomials
from theorycheck.laws.reading import PARAMETERS

ANY_LAW = Variable("any")
"""Every law with a variance above 0 and a finite fourth moment."""

STATISTICS = ("mean", "variance", "sd", "skewness", "kurtosis")
_OF_ANY_LAW = ("mean", "sd", "skewness", "kurtosis")
_JOINT = "·"
"""In every name that is made up here. An identifier may hold it, but no typed name does."""
_HIGHEST_POWER = 8
_ZERO, _ONE = number(0), number(1)


class Expectations:
    """Rewrites `mean(...)` and the other `STATISTICS` as formulas.

    Their argument is a polynomial in the named variables and in laws written in place, which are
    all independent, and in `average(Y, n)`, the mean of Y over a sample of size n.
    """

    def __init__(self, laws: Mapping[str, Formula]) -> None:
        self.conditions: list[Relation] = []
        """What must hold for the laws and the rewritten formulas to be defined."""
        self.facts: list[Relation] = []
        """What is known of the moments of the variables that have any law."""
        self.values: dict[str, Formula] = {}
        """Each statistic that was met, by its text."""
        self.steps: list[str] = []
        self.trusts = ["SymPy"]
        self._random = RandomPolynomials()
        self._known: dict[tuple[str, sympy.Expr], Formula] = {}
        self._unknown: list[str] = []
        self._scales: dict[str, sympy.Symbol] = {}
        for name, law in laws.items():
            # It would be read as a fixed number, which has no variance.
            if law != ANY_LAW and (used := variables(law) & laws.keys()):
                raise InputError(
                    f"the law of {shorten(name)} depends on the random {shorten(min(used))}",
                    fix="give each law parameters of its own, and add variables in the relation",
                )
        self._named: dict[str, sympy.Expr] = {}
        self._written: dict[int, tuple[Call, sympy.Expr]] | None = None
        self._laws = {
            name: self._any_law(name) if law == ANY_LAW else self._told_apart(law)
            for name, law in laws.items()
        }
        self._named |= {
            name: self._polynomial(law)
            for name, law in self._laws.items()
            if name not in self._named
        }
        self._written = {}

    def with_laws(self, point: Mapping[str, str]) -> dict[str, str]:
        """A witness, with a real law in place of the bare moments of each unknown one."""
        witness, found = dict(point), {}
        for name in self._unknown:
            moments = (witness.pop(f"{figure}{_JOINT}{name}", "0") for figure in _OF_ANY_LAW)
            found[name] = parse_term(_law_with_moments(*(to_sympy(parse_term(m)) for m in moments)))
        open_laws = {name: law for name, law in self._laws.items() if variables(law) & found.keys()}
        return witness | {name: text_of(substitute(law, found)) for name, law in open_laws.items()}

    def rewrite(self, link: Relation) -> Relation:
        return Relation(self._formula(link.left), link.operator, self._formula(link.right))

    def _formula(self, node: Formula) -> Formula:
        if self._is_random(node):
            raise InputError(f"{shorten(worded(text_of(node)))} is random", "take its mean(...)")
        return checked(self._without_statistics(node))

    def _without_statistics(self, node: Formula) -> Formula:
        if not (isinstance(node, Call) and node.name in STATISTICS):
            return map_children(node, self._without_statistics)
        text, polynomial = text_of(node), self._polynomial(bind(node, ["X"])["X"])
        if (key := (node.name, polynomial)) not in self._known:
            self._known[key] = from_sympy(sympy.factor(self._statistic(*key)))
        value = self.values[text] = self._known[key]
        if text != worded(text_of(value)):
            self.steps.append(f"Expanding gives `{text} == {text_of(value)}`.")
        return value

    def _statistic(self, name: str, polynomial: sympy.Expr) -> sympy.Expr:
        mean = self._random.mean(polynomial)
        if name == "mean":
            return mean
        centred = sympy.expand(polynomial - mean)
        variance = sympy.factor(self._random.mean(centred**2))
        if name in ("variance", "sd"):
            return variance if name == "variance" else sympy.sqrt(variance)
        if variance == 0:
            raise InputError(f"a constant has no {name}", "give a law with a variance above 0")
        self.conditions.append(Relation(from_sympy(variance), ">", _ZERO))
        order = 3 if name == "skewness" else 4
        return self._random.mean(centred**order) / variance ** sympy.Rational(order, 2)

    def _is_random(self, node: Formula) -> bool:
        match node:
            case Variable(name):
                return name in self._named
            case Call(name) if name in (*STATISTICS, "average", *PARAMETERS):
                return name not in STATISTICS
        return any(map(self._is_random, children(node)))

    def _polynomial(self, node: Formula) -> sympy.Expr:
        if not self._is_random(node):
            return self._scalar(node)
        match node:
            case Variable(name):
                return self._named[name]
            case Negation(operand):
                return -self._polynomial(operand)
            case Binary("+" | "-" | "*" as sign, left, right):
                a, b = self._polynomial(left), self._polynomial(right)
                return a * b if sign == "*" else a + b if sign == "+" else a - b
            case Binary("/", left, right) if not self._is_random(right):
                return self._polynomial(left) * self._scalar(Binary("/", _ONE, right))
            case Binary("^", base, Number(power)) if power in range(1, _HIGHEST_POWER + 1):
                return self._polynomial(base) ** int(power)
            case Call("average"):
                return self._average(**bind(node, ["term", "count"]))
            case Call(name) if name in PARAMETERS:
                return self._drawn(node)
        raise InputError(
            f"{shorten(worded(text_of(node)))} is not a polynomial in the random variables",
            fix=f"use sums, products and whole powers up to {_HIGHEST_POWER}",
        )

    def _scalar(self, node: Formula) -> sympy.Expr:
        plain = self._formula(node)
        if children(plain):
            # SymPy may cancel the part that is undefined, so the prover sees the original.
            self.conditions.append(Relation(plain, "==", plain))
        return to_sympy(plain, self._scales)

    def _drawn(self, call: Call) -> sympy.Expr:
        """In a relation, a law that is written once is drawn once, however often a definition
        brings it in. In the text of a law, each is a draw of its own.
        """
        if self._written is None:
            return self._law(call)
        if id(call) not in self._written:
            self._written[id(call)] = call, self._law(call)
        return self._written[id(call)][1]

    def _told_apart(self, law: Formula) -> Formula:
        """Each `any` within a law is an unknown law of its own."""
        if law == ANY_LAW:
            return self._any_law(f"any{_JOINT}{len(self._unknown) + 1}")
        return map_children(law, self._told_apart)

    def _any_law(self, name: str) -> Formula:
        mean, sd, skewness, kurtosis = (
            sympy.Symbol(f"{figure}{_JOINT}{name}", real=True, positive=figure == "sd" or None)
            for figure in _OF_ANY_LAW
        )
        self._scales[sd.name] = sd
        self._unknown.append(name)

        def moment(order: int) -> sympy.Expr:
            if order > 4:
                raise InputError(
                    f"moment {order} of {worded(name)} is needed", "give it a named law"
                )
            return (0, 1, skewness, kurtosis)[order - 1]

        z = self._random.variable(moment)
        square = from_sympy(self._random.mean((z**2 - skewness * z - 1) ** 2))
        self.facts += [Relation(Variable(sd.name), ">", _ZERO), Relation(square, ">=", _ZERO)]
        self.steps.append(
            f"Write `{name} == {mean} + {sd}*Z` with `Z` standardised. A square has no negative "
            f"mean, so `mean((Z^2 - {skewness}*Z - 1)^2) == {text_of(square)} >= 0`."
        )
        self._named[name] = mean + sd * z
        return Variable(name)

    def _average(self, term: Formula, count: Formula) -> sympy.Expr:
        self.conditions += [
            Relation(self._formula(count), ">=", _ONE),
            Relation(self._formula(count), "==", Call("floor", (self._formula(count),))),
        ]
        average = self._random.average(self._polynomial(term), self._scalar(count))
        # In the text of a law, each average has a sample of its own.
        return self._random.sealed(average) if self._written is None else average

    def _law(self, call: Call) -> sympy.Expr:
        arguments = bind(call, PARAMETERS[call.name])
        if call.name in FAMILIES:
            return self._family(call, arguments)
        if call.name == "constant":
            return self._scalar(arguments["c"])
        if call.name == "bernoulli":
            return self._mixed((_ZERO, _ONE), (Binary("-", _ONE, arguments["p"]), arguments["p"]))
        outcomes, chances = (listed(argument, call) for argument in arguments.values())
        if len(outcomes) != len(chances):
            raise InputError(f"{shorten(text_of(call))}: unequal lists", "make them equally long")
        return self._mixed(outcomes, chances)

    def _mixed(self, outcomes: tuple[Formula, ...], chances: tuple[Formula, ...]) -> sympy.Expr:
        parts, weights = list(map(self._polynomial, outcomes)), list(map(self._scalar, chances))
        self.conditions += [Relation(self._formula(chance), ">=", _ZERO) for chance in chances]
        self.conditions.append(Relation(from_sympy(sympy.Add(*weights)), "==", _ONE))
        pairs = list(zip(parts, weights, strict=True))
        return self._random.variable(
            lambda k: sum(w * self._random.mean(x**k) for x, w in pairs), parts
        )

    def _family(self, call: Call, arguments: Mapping[str, Formula]) -> sympy.Expr:
        family, symbols = FAMILIES[call.name], parameter_symbols(call.name)
        plain = {name: self._formula(argument) for name, argument in arguments.items()}
        values = dict(zip(symbols, map(self._scalar, plain.values()), strict=True))
        for (link,) in map(parse_chain, family.conditions):
            sides = substitute(link.left, plain), substitute(link.right, plain)
            self.conditions.append(Relation(sides[0], link.operator, sides[1]))

        def moment(order: int) -> sympy.Expr:
            if (limit := family.tails(*symbols).order) != sympy.oo:
                finite_below = substitute(from_sympy(limit), plain)
                self.conditions.append(Relation(finite_below, ">", number(order)))
            general = integrated_moment(call.name, order)
            source = "Integrating the density of"
            if general is None:
                general, source = family.raw_moment(order, *symbols), "The known formula for"
                self.trusts.append(f"the moments of the {call.name} family")
            if (value := general.subs(values, simultaneous=True)).has(sympy.zoo, sympy.nan):
                cause = f"{shorten(text_of(call))} has no moment of order {order}"
                raise InputError(cause, "give it a lighter tail")
            self.steps.append(
                f"{source} `{text_of(call)}` gives the moment `{text_of(from_sympy(value))}` "
                f"of order {order}."
            )
            return value

        return self._random.variable(moment)


def worded(text: str) -> str:
    """With each made-up name as a reader would write it: sd(X), or sd(any(1))."""
    while (plainer := re.sub(rf"(\w+){_JOINT}([\w{_JOINT}]+)", r"\1(\2)", text)) != text:
        text = plainer
    return text


def _law_with_moments(
    mean: sympy.Expr, sd: sympy.Expr, skewness: sympy.Expr, kurtosis: sympy.Expr
) -> str:
    """A law of at most three values with these moments. Needs kurtosis >= 1 + skewness^2."""
    spread = sympy.sqrt(4 * kurtosis - 3 * skewness**2)
    low, high = (skewness - spread) / 2, (skewness + spread) / 2
    chances = [-1 / (low * spread), 1 - 1 / (kurtosis - skewness**2), 1 / (high * spread)]
    # With a root left in a denominator, SymPy would not see that the chances add up to 1.
    chances = [sympy.expand(sympy.radsimp(chance)) for chance in chances]
    atoms = [(mean + sd * z, p) for z, p in zip((low, 0, high), chances, strict=True) if p != 0]
    columns = (", ".join(text_of(from_sympy(atom[i])) for atom in atoms) for i in (0, 1))
    return "discrete([{}], [{}])".format(*columns)
