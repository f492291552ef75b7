"""A symbol may change with an index that it does not show, as the n of "arm i has n pulls" does."""

import re

from theorycheck.formulas.logic import entry, is_call, is_entry, name_of
from theorycheck.formulas.tree import (
    BINDERS,
    Formula,
    Variable,
    children,
    map_children,
    variables,
    walk,
)
from theorycheck.latex.context import Context
from theorycheck.latex.facts import Kind
from theorycheck.latex.notation import is_box, kind_of, symbol_of
from theorycheck.latex.relations import Formulas
from theorycheck.latex.sentences import Parsed
from theorycheck.latex.tokens import EXTREMES

_UNIT = r"(?:arm|action|expert|round|time|step|phase|epoch|block|each|every)"
_BEFORE = re.compile(rf"\b(?:in|at|for|fix|given) (?:\w+ ){{0,2}}{_UNIT}$|for (?:each|every)$")
_AFTER = re.compile(rf"(?:be|is|denotes?|for) the [^,;]*{_UNIT}$")


def occasions(sentence: Parsed, place: int, symbol: str, formulas: Formulas) -> frozenset[str]:
    """The indices with which it is introduced: "in round t, ... c", "n be the pulls of arm i"."""
    if "/" in symbol or symbol in formulas.indices:
        return frozenset()
    clauses = [
        clause for clause in sentence.clauses[place + 1 : place + 2] if _AFTER.match(clause.lead)
    ]
    if symbol not in formulas.counters:
        clauses += (clause for clause in sentence.clauses[:place] if _BEFORE.search(clause.lead))
    named = (member.symbol for c in clauses if c.stated for member in c.stated.subjects)
    return frozenset(name for name in formulas.indices.intersection(named))


def with_indices_shown(node: Formula, context: Context, bound: tuple[str, ...] = ()) -> Formula:
    """Under a sum over such an index it is an unknown family, `n_at[i]`."""
    if is_call(node, *BINDERS):
        body, index, *ends = node.arguments
        body = with_indices_shown(body, context, (*bound, *variables(index)))
        ends = [with_indices_shown(end, context, bound) for end in ends]
        return type(node)(node.name, (body, index, *ends))
    symbol = symbol_of(node)
    node = map_children(node, lambda child: with_indices_shown(child, context, bound))
    if (
        not (bound and symbol)
        or symbol in bound
        or not (isinstance(node, Variable) or is_entry(node))
    ):
        return node
    own = _varies_with(symbol, context, frozenset()) - variables(node)
    hidden = [Variable(name) for name in dict.fromkeys(bound) if name in own]
    name = name_of(node) if is_entry(node) else symbol
    return entry(f"{name}_at", *children(node), *hidden) if hidden else node


def _ranged_over(definition: Formula) -> set[str]:
    """The first letter of each black box such as argmax_i f(i)."""
    boxes = (x for x in walk(definition) if is_box(x) and kind_of(x) in (*EXTREMES, "max", "min"))
    return {name for box in boxes for letter in box.arguments[:1] for name in variables(letter)}


def _varies_with(symbol: str, context: Context, within: frozenset[str]) -> frozenset[str]:
    found = frozenset[str]()
    for fact in context.about(symbol) if symbol not in within else ():
        found |= fact.occasions
        for other in (
            fact.symbols - {symbol} - _ranged_over(fact.statement)
            if fact.kind == Kind.DEFINED
            else ()
        ):
            found |= {other} | _varies_with(other, context, within | {symbol})
    return found
