"""A step and some facts as a question for the prover, in its plain syntax."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from theorycheck.formulas.functions import SIGNATURES
from theorycheck.formulas.logic import (
    FORMS,
    call,
    entry,
    is_call,
    is_entry,
    name_of,
)
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import (
    BINDERS,
    Binary,
    Call,
    Constant,
    Formula,
    Negation,
    Number,
    Variable,
    children,
    fresh_name,
    map_children,
    number,
    substitute,
    variables,
    walk,
)
from theorycheck.latex import chance
from theorycheck.latex.chance import outside_means
from theorycheck.latex.domains import conditions, without_idle
from theorycheck.latex.facts import Fact, Kind, between, ends_in, is_of_reals
from theorycheck.latex.notation import (
    is_box,
    kind_of,
    symbol_of,
    symbols_of,
    text_of_box,
)
from theorycheck.latex.setting import Setting, TooLargeError

_MOST_INDICES = 3
_REAL_LETTERS = re.compile(r"(?:[pqxyz]|(?!ell|tau)[a-z]{2,}|Delta)(?:_\w+)?")


@dataclass(frozen=True)
class Question:
    relation: str
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    random: tuple[str, ...] = ()

    @property
    def lemmas(self) -> list[str]:
        """Those of the library that may bear on it."""
        has_laws = any("~" in declaration for declaration in self.random)
        is_tail = has_laws and re.search(r"prob\(.*sum\(", self.relation)
        names = ["mean/hoeffding", "mean/subgaussian"] * bool(is_tail)
        return [
            f"library/{x}" for x in (*names, *["one/hoeffding"] * ("mean(exp(" in self.relation))
        ]


@dataclass
class Posed:
    question: Question
    sources: dict[str, Fact | None] = field(default_factory=dict)
    """Of each hypothesis. One with none says that a side is defined."""
    used: list[Fact] = field(default_factory=list)
    """The definitions that were written out, and the declarations."""
    parts: dict[str, str] = field(default_factory=dict)
    """What each name of a black box stands for."""
    is_real: bool = True
    constants: Sequence[str] = ()
    """The symbols in its means that only custom says are not random."""


def closed(definition: Fact) -> Call:
    statement = definition.statement
    for name in reversed(definition.parameters):
        is_argument = _REAL_LETTERS.fullmatch(name)
        ends: list[Formula] = [] if is_argument else [Negation(Constant("inf")), Constant("inf")]
        statement = call("forall", statement, Variable(name), *ends)
    return statement


def posed(
    goal: Call,
    facts: Sequence[Fact],
    setting: Setting,
    kept: Collection[str],
    whole: Collection[str] = (),
    values: Mapping[str, Formula] | None = None,
    is_for_witness: bool = False,
) -> Posed:
    """The definitions of the `kept` symbols are not written out.

    `whole` are taken to be whole, and `values` are put in for their names.
    """
    used = list[Fact]()
    claim = cast(Call, substitute(setting.unfolded(goal, kept, used), values or {}))
    given = {}
    for fact in facts:
        is_equation = fact.kind == Kind.DEFINED
        found = setting.unfolded(closed(fact) if is_equation else fact.statement, kept, used)
        given[cast(Call, substitute(found, values or {}))] = fact
    symbols, is_of_chance = symbols_of(claim, *given), bool(chance.means_in(claim))
    random = (chance.declared_in if is_for_witness else chance.random_in)(claim, [*given], setting)
    if is_of_chance and not is_for_witness:
        # What holds on an event, or may, is not known at every outcome.
        given = {
            s: f for s, f in given.items() if not (_is_local(s, f) and outside_means(s) & random)
        }
    namer = _Namer([claim, *given], random, setting)
    stated = {cast(Call, namer.named(statement)): fact for statement, fact in given.items()}
    named, defined = namer.named(claim), list[Call]()
    for condition in conditions(named):
        names = {symbol.partition("/")[0] for symbol in outside_means(condition)}
        is_fixed = not (is_of_chance and names & namer.random.keys())
        defined += [condition] * (is_fixed and bool(symbols_of(condition)))
    sources = {text_of(s): stated.get(s) for s in without_idle([*stated, *namer.bounds], defined)}
    integers, laws = set[str](), dict[str, str]()
    for symbol, name in namer.names.items():
        declared = setting.about(symbol, Kind.WHOLE)[:1]
        if (declared or symbol in whole) and name not in namer.functions:
            integers.add(name)
            used += declared
        # The prover takes all that have a law to be independent of each other.
        for fact in (
            f for f in setting.about(symbol, Kind.RANDOM) if f.text and name in namer.random
        ):
            if name in laws:
                break
            if not laws or any(
                fact.at.line == other.at.line for other in used if other.kind == Kind.RANDOM
            ):
                laws[name] = f" ~ {fact.text}"
                used.append(fact)
    declarations = (
        name + f"[{', '.join('ijk'[:size])}]" * bool(size) + laws.get(name, "")
        for name, size in sorted(namer.random.items())
    )
    integers |= symbols & ends_in([claim, *given], setting.indices)
    integers |= _whole_families([named, *stated]) - namer.functions
    integers |= (
        symbols & {*"kmnKMNT"} & set[str]().union(*map(variables, _counts([named, *stated])))
    )
    question = Question(
        text_of(named),
        tuple(sources),
        tuple(sorted(integers)),
        tuple(sorted(namer.functions)),
        tuple(declarations),
    )
    are_reals = not namer.random and not namer.parts and all(map(is_of_reals, [claim, *given]))
    fixed = chance.presumed_constant(claim, random, setting)
    return Posed(question, sources, list(dict.fromkeys(used)), namer.parts, are_reals, fixed)


def _is_local(statement: Call, fact: Fact) -> bool:
    """That a mean is small if X is would be misread at one outcome."""
    return fact.is_conditional or (
        fact.kind == Kind.CLAIMED
        and statement.name == "implies"
        and bool(chance.means_in(statement))
    )


def _counts(statements: Iterable[Formula]) -> list[Formula]:
    """Their indices, and the ends of their sums."""
    parts = [part for statement in statements for part in walk(statement)]
    indices = [index for part in parts if is_entry(part) for index in part.arguments]
    ranges = (part for part in parts if is_call(part, *BINDERS) and part.name != "integral")
    return [*indices, *(end for binder in ranges for end in binder.arguments[2:])]


def _whole_families(statements: Iterable[Formula]) -> set[str]:
    """Those whose entries are added up to an index, or to an end of a sum."""

    def families(index: Formula) -> set[str]:
        if isinstance(index, Binary) and index.operator in "+-*":
            return families(index.left) | families(index.right)
        return {name_of(index)} if is_entry(index) else set()

    return set().union(*map(families, _counts(statements)))


class _Namer:
    """Gives each symbol a name of its own, as a number, a family or a function."""

    def __init__(
        self, statements: Sequence[Formula], random: Collection[str], setting: Setting
    ) -> None:
        self.names: dict[str, str] = {}
        self.parts: dict[str, str] = {}
        self.functions: set[str] = set()
        self.random: dict[str, int] = {}
        """With the number of indices of each."""
        self.bounds: list[Call] = []
        """Of the black boxes that are chances or sizes."""
        self._random, self._setting = random, setting
        nodes = [node for statement in statements for node in walk(statement)]
        self._taken = {node.name for node in nodes if isinstance(node, Variable)} | {
            *SIGNATURES,
            *FORMS,
        }
        binders = [node for node in nodes if is_call(node, *BINDERS)]
        self._bound = frozenset().union(*(variables(node.arguments[1]) for node in binders))
        self._reals = {
            name
            for node in binders
            if node.name == "integral" or len(node.arguments) == 2
            for name in variables(node.arguments[1])
        }
        self._real_places = {
            (symbol_of(node), place)
            for node in nodes
            if is_entry(node)
            for place, index in enumerate(node.arguments)
            if not self._is_whole(index)
        }
        self._keys: dict[object, str] = {}

    def _is_whole(self, index: Formula) -> bool:
        match index:
            case Number(value):
                return value.denominator == 1
            case Variable(name):
                is_said = self._setting.about(name, Kind.WHOLE) or name in self._setting.indices
                return name not in self._reals and bool(
                    is_said or not _REAL_LETTERS.fullmatch(name)
                )
            case Binary("+" | "-" | "*") | Negation() | Call("min" | "max"):
                return all(map(self._is_whole, children(index)))
            case Call("floor" | "ceil"):
                return True
        return is_entry(index) and not _REAL_LETTERS.fullmatch(name_of(index))

    def _name(self, key: object, stem: str) -> str:
        if key not in self._keys:
            self._keys[key] = fresh_name(stem, self._taken) if stem in self._taken else stem
            self._taken.add(self._keys[key])
        return self._keys[key]

    def named(self, node: Formula, binders: tuple[Call, ...] = ()) -> Formula:
        if is_call(node, *BINDERS):
            body, index, *others = node.arguments
            ends = [self.named(end, binders) for end in others]
            return call(
                node.name,
                self.named(body, (*binders, call("forall", body, index, *ends))),
                index,
                *ends,
            )
        bound = frozenset().union(*(variables(binder.arguments[1]) for binder in binders))
        if isinstance(node, Variable) and node.name not in bound:
            self.names[node.name] = node.name
            self.random |= {node.name: 0} if node.name in self._random else {}
        if is_box(node):
            return self._box(node, binders)
        if isinstance(node, Binary) and (node.operator, node.left) == ("^", Constant("E")):
            return call("exp", self.named(node.right, binders))
        if not is_entry(node):
            return map_children(node, lambda child: self.named(child, binders))
        symbol, indices = str(symbol_of(node)), [self.named(x, binders) for x in node.arguments]
        reals = [place for place in range(len(indices)) if (symbol, place) in self._real_places]
        if symbol not in self._random:
            self.names[symbol] = name = self._name(symbol, name_of(node))
            self.functions |= {name} if reals else set()
            return call(name, *indices) if reals else entry(name, *indices)
        # A random function is a random variable for each of its arguments, as they are written.
        is_varying = [bool(variables(index) & self._bound) for index in indices]
        fixed = [
            k
            for k in range(len(indices))
            if k in reals or (len(indices) > _MOST_INDICES and not is_varying[k])
        ]
        kept = [index for place, index in enumerate(indices) if place not in fixed]
        kept += [Variable(x) for k in fixed for x in sorted(variables(indices[k]) & self._bound)]
        name = self._name((symbol, *((k, indices[k]) for k in fixed)), name_of(node))
        self.names.setdefault(symbol, name)
        return self._unknown(name, kept, is_random=True)

    def _unknown(self, name: str, indices: Sequence[Formula], is_random: bool) -> Formula:
        if any(variables(index) & self._reals for index in indices):
            if is_random:
                raise TooLargeError
            self.functions.add(name)
            return call(name, *indices)
        if is_random and len(indices) > _MOST_INDICES:
            raise TooLargeError
        self.random |= {name: len(indices)} if is_random else {}
        return entry(name, *indices) if indices else Variable(name)

    def _box(self, node: Call, binders: tuple[Call, ...]) -> Formula:
        """It changes with the letters in it that some sum runs over."""
        varying = list(dict.fromkeys(x for x in node.arguments if variables(x) & self._bound))
        shape = tuple(varying.index(x) if x in varying else x for x in node.arguments)
        is_new = (key := (node.name, shape)) not in self._keys
        name = self._name(key, f"part_{len(self.parts) + 1}")
        self.parts.setdefault(name, text_of_box(node))
        found = self._unknown(
            name, [self.named(x, binders) for x in varying], node.name in self._random
        )
        if kind_of(node) in ("chance", "size") and (is_new or varying):
            bound = (
                call(">=", found, number(0))
                if kind_of(node) == "size"
                else between(number(0), found, number(1))
            )
            for binder in reversed(binders):
                if variables(binder.arguments[1]) & variables(bound):
                    bound = call("forall", bound, *binder.arguments[1:])
            self.bounds.append(bound)
        return found


def reading_of(statement: Call, setting: Setting) -> tuple[str, dict[str, str]]:
    """As it is written, with the text of each black box."""
    namer = _Namer([statement], (), setting)
    return text_of(namer.named(statement)), namer.parts
