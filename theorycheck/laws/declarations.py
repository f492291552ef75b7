"""Declarations such as `X[i] ~ subgaussian(sigma)`, as the facts that the prover may assume."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce

import sympy

from theorycheck.core.errors import InputError, shorten
from theorycheck.formulas.calls import bind, known_call
from theorycheck.formulas.logic import all_of, any_of, call, is_entry, name_of
from theorycheck.formulas.parser import parse_term
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.reading import ANY_NAME, check_forms, statement
from theorycheck.formulas.scopes import families_of, names_of
from theorycheck.formulas.symbolic import from_sympy
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Formula,
    Items,
    Variable,
    children,
    number,
    substitute,
    variables,
)
from theorycheck.laws.base import Law
from theorycheck.laws.classes import CLASSES, class_of
from theorycheck.laws.families import FAMILIES, Named
from theorycheck.laws.figures import subexponential_constants
from theorycheck.laws.finite import Finite
from theorycheck.laws.law_class import LawClass
from theorycheck.laws.parameters import listed
from theorycheck.laws.reading import PARAMETERS, law_of
from theorycheck.prover.kernel.logic.meaning import as_call
from theorycheck.prover.kernel.statements import Random

INDEPENDENT = "independent"
"""In place of a law: any laws, which may differ from one entry to the next."""
_MOST_INDICES = 3
_X = Variable("X")
_SMALL = "forall(implies(abs(s)*alpha < 1, mean(exp(s*(X - mean(X)))) <= exp(s^2*v/2)), s)"
_ALL = "forall(mean(exp(s*(X - mean(X)))) <= exp(s^2*v/2), s)"


def declared(
    texts: str | Iterable[str], read: Callable[[str], Formula] = parse_term
) -> tuple[Random, ...]:
    """`read` turns the text of a law into a tree, with any definitions written out."""
    found = tuple(_declared(text, read) for text in ([texts] if isinstance(texts, str) else texts))
    names = [one.name for one in found]
    for one in found:
        if names.count(one.name) > 1:
            raise InputError(f"{shorten(one.name)} is declared random twice", "keep one")
        parts = [parse_term(one.law)] if one.law else []
        for name in sorted((names_of(parts) | families_of(parts).keys()) & {*names}):
            cause = f"the law of {shorten(one.name)} depends on the random {shorten(name)}"
            raise InputError(cause, "use numbers and variables as its parameters")
    return found


def _declared(text: str, read: Callable[[str], Formula]) -> Random:
    head_text, tilde, law_text = str(text).partition("~")
    head = parse_term(head_text)
    indices = tuple(dict.fromkeys(x.name for x in children(head) if isinstance(x, Variable)))
    is_plain = len(indices) == len(children(head)) <= _MOST_INDICES
    if not (isinstance(head, Variable) or (is_entry(head) and is_plain)):
        fix = "write X, X[i] or X[i] ~ bounded(0, 1), with at most three indices"
        raise InputError(f"'{shorten(text)}' declares no random variable", fix)
    name = head.name if isinstance(head, Variable) else name_of(head)
    if not tilde:
        return Random(name, indices)
    if (law := read(law_text)) == Variable(INDEPENDENT):
        return Random(name, indices, "independent")
    facts, is_exact = _facts(law, Variable(name))
    if _is_worked_out(law, indices):
        facts, is_exact = _where_it_is_a_law(law, name, facts), False
    for fact in facts:
        check_forms(fact, ANY_NAME, wants_statement=True)
    are_copies = indices and not variables(law) & {*indices}
    texts = tuple(map(text_of, facts))
    return Random(
        name, indices, "copies" if are_copies else "independent", texts, text_of(law), is_exact
    )


def _is_worked_out(node: Formula, indices: tuple[str, ...]) -> bool:
    """Whether a parameter is a formula in an index, as 1/i is, and p[i] is not."""
    if is_entry(node):
        return any(_is_worked_out(x, indices) for x in children(node) if children(x))
    if isinstance(node, Variable):
        return node.name in indices
    return any(_is_worked_out(child, indices) for child in children(node))


def _where_it_is_a_law(law: Formula, name: str, facts: list[Formula]) -> list[Formula]:
    """Indices run over all integers, and bernoulli(1/i) is no law at some of them."""
    values = (
        x for part in children(law) for x in (part.items if isinstance(part, Items) else [part])
    )
    conditions = [as_call(fact) for fact in facts if name not in variables(fact)]
    guard = all_of([*(call("defined", x) for x in values), *conditions])
    return [call("implies", guard, fact) for fact in facts if fact not in conditions]


def _stated(texts: Iterable[str], values: Mapping[str, Formula]) -> list[Formula]:
    return [substitute(statement(text), values) for text in texts]


def _form(named: Call) -> tuple[type[LawClass], dict[str, Formula]]:
    """A class with its parameters, which may be variables."""
    parts = Call("", named.arguments, named.keywords)
    form = min(CLASSES[named.name], key=lambda form: bool(form.signature) != bool(children(parts)))
    if not variables(parts):
        class_of(named)
    return form, bind(named, form.signature)


def of_a_class(
    node: Formula, x: Variable, known: Mapping[str, Formula]
) -> tuple[list[Formula], dict[str, Formula]]:
    """What is true of a member, and what the class offers. Unknown constants are any valid ones."""
    named = known_call(node, "class", CLASSES)
    arguments = tuple(substitute(part, known) for part in named.arguments)
    named = Call(named.name, arguments, tuple((k, substitute(v, known)) for k, v in named.keywords))
    if named.name == "support":
        ends = _between(x, listed(bind(named, ["values"])["values"], named))
        return _facts(named, x)[0], {"low": children(ends[0])[0], "high": children(ends[1])[1]}
    form, parameters = _form(named)
    values = {**known, **parameters, "X": x}
    facts = _stated((*form.conditions, *form.facts, *form.constant_facts), values)
    return facts, {
        symbol: substitute(parse_term(text), values) for symbol, text in form.offers.items()
    }


def constants_of(node: Formula) -> frozenset[str]:
    """The names that a class with no parameter gives to the constants that its members have."""
    named = known_call(node, "class", CLASSES)
    facts = () if children(named) else _form(named)[0].constant_facts
    return names_of(map(statement, facts)) - {_X.name}


def _facts(law: Formula, x: Variable) -> tuple[list[Formula], bool]:
    """And whether they say all that sets a finite member apart."""
    if not isinstance(law, Call | Variable):
        return _of_a_law(law_of(law), x, {})
    named = known_call(law, "law or class", {*CLASSES, *PARAMETERS, INDEPENDENT})
    size = len(named.arguments) + len(named.keywords)
    is_law = named.name in PARAMETERS and size == len(PARAMETERS[named.name])
    if named.name == "support":
        values = listed(bind(named, ["values"])["values"], named)
        return [any_of(call("==", x, v) for v in values), *_between(x, values)], True
    if not is_law and named.name in CLASSES:
        form, values_of = _form(named)
        return _stated((*form.conditions, *form.facts), {**values_of, "X": x}), form.facts_suffice
    if not variables(named) or named.name not in PARAMETERS or named.name == "mixture":
        return _of_a_law(law_of(named), x, {})
    arguments = bind(named, PARAMETERS[named.name])
    if named.name in FAMILIES:
        symbols = tuple(sympy.Symbol(name, real=True) for name in arguments)
        facts, _ = _of_a_law(Named(text_of(named), named.name, symbols), x, arguments)
        return [*_stated(FAMILIES[named.name].conditions, arguments), *facts], False
    first, *others = arguments.values()
    if named.name == "discrete":
        return _of_atoms(x, listed(first, named), listed(others[0], named)), True
    if named.name == "constant":
        return [call("==", x, first)], True
    texts = (*CLASSES["bernoulli"][0].facts, "mean(X) == p", "0 <= p <= 1")
    return _stated(texts, {"X": x, "p": first}), True


def _between(x: Formula, values: tuple[Formula, ...]) -> list[Formula]:
    least, greatest = (call(name, values[0], *values) for name in ("min", "max"))
    return [call("<=", least, x), call("<=", x, greatest)]


def _of_atoms(
    x: Formula, values: tuple[Formula, ...], chances: tuple[Formula, ...]
) -> list[Formula]:
    """Values that are variables may coincide."""
    if len(values) != len(chances):
        raise InputError("a discrete law has more values than chances, or fewer", "match them")

    def total(terms: Iterable[Formula]) -> Formula:
        return reduce(lambda a, b: Binary("+", a, b), terms)

    facts: list[Formula] = [any_of(call("==", x, v) for v in values), *_between(x, values)]
    for value in values:
        same = (call("indicator", call("==", other, value)) for other in values)
        chance = total(Binary("*", p, is_same) for p, is_same in zip(chances, same, strict=True))
        facts.append(call("==", call("prob", call("==", x, value)), chance))
    mean = total(Binary("*", p, value) for p, value in zip(chances, values, strict=True))
    is_law = [*(call(">=", p, number(0)) for p in chances), call("==", total(chances), number(1))]
    return [*facts, call("==", call("mean", x), mean), *is_law]


def _of_a_law(
    law: Law, x: Variable, arguments: Mapping[str, Formula]
) -> tuple[list[Formula], bool]:
    facts = [substitute(fact, {**arguments, "X": x}) for fact in _figures(law)]
    if isinstance(law, Named) and law.family.on_integers:
        facts.append(call("==", x, call("floor", x)))
    if not isinstance(law, Finite):
        return facts, False
    values, chances = (tuple(map(from_sympy, column)) for column in (law.values, law.probabilities))
    return [*_of_atoms(x, values, chances), *facts], True


def _figures(law: Law) -> Iterator[Formula]:
    """Those that formulas can say. With parameters that are variables, some are not known."""

    def stated(text: str, **figures: sympy.Expr) -> list[Formula]:
        if all(
            f.is_finite is not False and not f.has(sympy.nan, sympy.Float) for f in figures.values()
        ):
            with contextlib.suppress(ValueError):
                return _stated([text], {name: from_sympy(f) for name, f in figures.items()})
        return []

    with contextlib.suppress(TypeError):  # SymPy cannot compare a symbol
        yield from stated("X >= end", end=law.tails.left.end)
        yield from stated("X <= end", end=law.tails.right.end)
        if law.tails.order > 1:
            yield from stated("mean(X) == value", value=law.mean)
        elif law.mean.is_finite is not True:
            yield statement("not (defined(mean(X)))")
        if law.tails.order > 2:
            yield from stated("variance(X) == value", value=sympy.factor(law.variance))
        elif law.variance == sympy.oo:
            yield statement("not (defined(variance(X))) and not (defined(mean(X^2)))")
        if law.tails.order > 4:
            yield from stated(
                "mean((X - mean(X))^4) == value", value=sympy.factor(law.moment(4, law.mean))
            )
        if isinstance(law, Finite):  # its atoms say more, and a witness can be seen to have them
            return
        own = law.family.subexponential if isinstance(law, Named) else None
        if (
            constants := own(*law.parameters)
            if own and isinstance(law, Named)
            else subexponential_constants(law)
        ):
            v, alpha = map(sympy.S, constants)
            yield from stated(_SMALL if alpha else _ALL, v=v, alpha=alpha)
