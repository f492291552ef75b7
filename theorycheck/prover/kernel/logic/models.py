"""A finite model: numbers, short sequences, functions and a table of outcomes. In it a statement
comes down to comparisons of exact numbers, and at most a remainder with no unknown in it.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import TypeVar

from msgspec import Struct

from theorycheck.formulas.balls import to_ball
from theorycheck.formulas.logic import (
    FALSE,
    QUANTIFIERS,
    TRUE,
    all_of,
    any_of,
    as_link,
    call,
    is_call,
    is_entry,
    is_real,
    is_unknown,
    name_of,
    parts_of,
)
from theorycheck.formulas.reading import formula
from theorycheck.formulas.tree import (
    BINDERS,
    COMPARISONS,
    ENTRY,
    Binary,
    Call,
    Formula,
    Variable,
    fresh_name,
    map_children,
    number,
    substitute,
    variables,
    walk,
)
from theorycheck.prover.kernel import witnesses
from theorycheck.prover.kernel.logic.meaning import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TWO,
    ZERO,
    as_call,
    conditions,
    index_of,
    is_over_reals,
    rational,
)
from theorycheck.prover.kernel.logic.sequents import Sequent, quoted
from theorycheck.prover.kernel.witnesses import Truth
from theorycheck.prover.kernel.work import StuckError, need, spend

_T = TypeVar("_T")
_LONGEST_RANGE, _MOST_OUTCOMES, _LARGEST_SQUARED = 64, 4096, 10**300


class Outcome(Struct, omit_defaults=True):
    chance: str
    values: dict[str, str] = {}


class Model(Struct, omit_defaults=True):
    """A key is a name, an entry such as "a[1, 2]", or "a[]" for the entries that are not listed.
    That of a function is "f/1", with its number of arguments, and its value is in x1, x2 and so on.
    """

    values: dict[str, str] = {}
    outcomes: list[Outcome] = []
    """Of the variables that may depend on each other."""
    laws: dict[str, list[tuple[str, str]]] = {}
    """Of each independent variable or family: its values, with their chances."""

    def as_witness(self) -> dict[str, str]:
        """A random variable has a list, with an item for each outcome or value."""
        witness = {_shown(place): value for place, value in self.values.items()}
        for place in dict.fromkeys(place for outcome in self.outcomes for place in outcome.values):
            column = (outcome.values.get(place, "0") for outcome in self.outcomes)
            witness[_shown(place)] = f"[{', '.join(column)}]"
        if self.outcomes:
            witness["chances"] = f"[{', '.join(outcome.chance for outcome in self.outcomes)}]"
        for name, law in self.laws.items():
            values, chances = (", ".join(column) for column in zip(*law, strict=True))
            witness[name] = f"discrete([{values}], [{chances}])"
        return witness

    def in_words(self) -> list[str]:
        def listed(values: Mapping[str, str]) -> str:
            return ", ".join(f"`{_shown(place)} == {x}`" for place, x in values.items())

        lines = [f"Take {listed(self.values)}."] * bool(self.values)
        lines += [
            f"With chance `{o.chance}`, {listed(o.values)}." for o in self.outcomes if o.values
        ]
        lines += [f"Each `{name}` has the law `{self.as_witness()[name]}`." for name in self.laws]
        return lines


def _shown(place: str) -> str:
    name, _, count = place.partition("/")
    if count:
        return f"{name}({', '.join(f'x{i}' for i in range(1, int(count) + 1))})"
    return place.replace(ENTRY, "[other]")


class UndrawnError(Exception):
    """An independent variable has no value yet."""


def place_of(name: str, indices: tuple[int, ...]) -> str:
    return f"{name}[{', '.join(map(str, indices))}]" if indices else name


class Evaluation:
    def __init__(self, model: Model, setting: Sequent) -> None:
        self._model, self._setting = model, setting
        self._independent = {one.name for one in setting.declared if one.joint != "any"}
        self._outcomes = model.outcomes or [Outcome("1")]
        self._means: dict[Formula, Formula] = {}
        need(self._independent == model.laws.keys(), "each independent variable needs a law")
        places = (place for outcome in self._outcomes for place in outcome.values)
        need(not any(place.startswith("~") for place in places), "an outcome fixes a free draw")
        rows = [[chance for _, chance in law] for law in model.laws.values()]
        for row in ([outcome.chance for outcome in self._outcomes], *rows):
            chances = [*map(_chance, row)]
            need(min(chances, default=0) > 0 and sum(chances) == 1, "the chances are no law")

    def at_each_outcome(self, claim: Call) -> list[Call]:
        """TRUE, FALSE or a remainder, for each."""
        return [found for _, found in self._spread(lambda at: self._statement(claim, at))]

    def _spread(self, work: Callable[[Mapping[str, str]], _T]) -> Iterator[tuple[Fraction, _T]]:
        """Each result with its chance. Independent variables are drawn as they are read."""
        pending = [
            (_chance(outcome.chance), outcome.values, dict[str, str]())
            for outcome in self._outcomes
        ]
        for _ in range(_MOST_OUTCOMES):
            if not pending:
                return
            chance, shared, drawn = pending.pop()
            try:
                result = work({**shared, **{f"~{place}": x for place, x in drawn.items()}})
            except UndrawnError as undrawn:
                name, place = undrawn.args
                for value, share in self._model.laws[name]:
                    pending.append((chance * _chance(share), shared, {**drawn, place: value}))
            else:
                yield chance, result
        raise StuckError("there are too many outcomes")

    def _look_up(self, name: str, indices: tuple[int, ...], at: Mapping[str, str]) -> Formula:
        place, symbol = place_of(name, indices), name + ENTRY * bool(indices)
        if name in self._independent:
            if (text := at.get(f"~{place}")) is None:
                raise UndrawnError(name, place)
        else:
            table = at if name in self._setting.random else self._model.values
            text = table.get(place, table.get(symbol, "0"))
        value = formula(text)
        need(witnesses.is_number(value, symbol in self._setting.integers), f"{place} is no number")
        return value

    def _term(self, node: Formula, at: Mapping[str, str]) -> Formula:
        """A variable whose name holds a space is bound, and is left as it is."""
        spend(0.005)
        if isinstance(node, Variable):
            return node if " " in node.name else self._look_up(node.name, (), at)
        if is_call(node, "mean"):
            if node not in self._means:
                parts = self._spread(partial(self._term, node.arguments[0]))
                self._means[node] = _joined("+", [Binary("*", number(p), x) for p, x in parts])
            return self._means[node]
        if is_call(node, "indicator"):
            event = as_call(node.arguments[0])
            found = self._statement(event, at, strictly=True)
            return {TRUE: ONE, FALSE: ZERO}.get(found) or call("indicator", found)
        if is_call(node, *BINDERS):
            bodies = self._bodies(node, at)
            if bodies is None:
                return self._kept(node, at, self._term)
            return _over_all(node.name, [self._term(body, at) for body in bodies])
        node = map_children(node, lambda child: self._term(child, at))
        if is_entry(node):
            return self._entry(node, at)
        if is_unknown(node):
            return self._function(node)
        return _reduced(node)

    def _entry(self, entry: Call, at: Mapping[str, str]) -> Formula:
        name = name_of(entry)
        if not variables(entry):
            return self._look_up(name, tuple(map(_integer, entry.arguments)), at)
        table = at if name in self._setting.random else self._model.values
        is_level = not any(place.startswith(f"{name}[") and place != entry.name for place in table)
        need(is_level and name not in self._independent, f"{name} has infinitely many entries")
        partial_indices = [x for x in entry.arguments if conditions(x, frozenset())]
        return _with_domains(self._look_up(name, (0,), at), partial_indices)

    def _function(self, unknown: Call) -> Formula:
        names = [f"x{place}" for place in range(1, len(unknown.arguments) + 1)]
        body = formula(self._model.values.get(f"{unknown.name}/{len(names)}", "0"))
        is_total = not conditions(body, frozenset()) and variables(body) <= {*names}
        is_plain = not any(x == INFINITY or is_call(x, "sum", "diff") for x in walk(body))
        need(is_total and is_plain, f"{unknown.name} is not defined everywhere")
        value = substitute(body, dict(zip(names, unknown.arguments, strict=True)))
        pairs = zip(names, unknown.arguments, strict=True)
        return _with_domains(value, [x for name, x in pairs if name not in variables(body)])

    def _bodies(self, binder: Call, at: Mapping[str, str]) -> list[Formula] | None:
        """At each index, if the range is short."""
        if is_over_reals(binder) or {INFINITY, MINUS_INFINITY} & {*binder.arguments[2:]}:
            return None
        first, last = (self._term(end, at) for end in binder.arguments[2:])
        if variables(first) | variables(last):
            return None
        indices = range(_integer(call("ceil", first)), _integer(call("floor", last)) + 1)
        if indices.stop - indices.start > _LONGEST_RANGE:
            return None
        return [substitute(binder.arguments[0], {index_of(binder): number(i)}) for i in indices]

    def _kept(self, binder: Call, at: Mapping[str, str], inner: Callable[..., Formula]) -> Call:
        taken = {part.name for part in walk(binder) if isinstance(part, Variable)}
        name = fresh_name(f"bound {index_of(binder)}", taken)
        body = inner(substitute(binder.arguments[0], {index_of(binder): Variable(name)}), at)
        ends = [self._term(end, at) for end in binder.arguments[2:]]
        if body == TRUE and binder.name == "forall" and ends in ([], [MINUS_INFINITY, INFINITY]):
            return TRUE
        index = Variable(fresh_name(index_of(binder), taken))
        return call(binder.name, substitute(body, {name: index}), index, *ends)

    def _statement(self, claim: Call, at: Mapping[str, str], strictly: bool = False) -> Call:
        """Raises if it turns on an undefined term; or `strictly`, if it holds one at all."""
        if claim.name in COMPARISONS:
            return _decided(call(claim.name, *(self._term(side, at) for side in claim.arguments)))
        if claim.name == "defined":
            value = self._term(claim.arguments[0], at)
            # Between reals, a divergence or a series may be infinite, and yet equal to itself.
            if variables(value) or any(is_call(part, "kl", "sum") for part in walk(value)):
                return call("defined", value)
            return _decided(call("==", value, value))
        name, parts = claim.name, parts_of(claim)
        if name in QUANTIFIERS:
            if (bodies := self._bodies(claim, at)) is None:
                return self._kept(claim, at, lambda body, at: self._statement(body, at, strictly))
            name, parts = "and" if name == "forall" else "or", [*map(as_call, bodies)]
        if name == "implies":
            guard = self._statement(parts[0], at, strictly)
            if guard == FALSE and not strictly:
                return TRUE
            then = self._statement(parts[1], at, strictly)
            return then if guard == TRUE else TRUE if guard == FALSE else call(name, guard, then)
        decisive, found = FALSE if name == "and" else TRUE, []
        for part in parts:
            found.append(self._statement(part, at, strictly))
            if found[-1] == decisive and not strictly:
                return decisive
        found = [part for part in found if part not in (TRUE, FALSE) or part == decisive]
        if decisive in found:
            need(all(part == decisive for part in found), "a part may be undefined")
            return decisive
        return all_of(found) if name == "and" else any_of(found)


def _chance(text: str) -> Fraction:
    return rational(formula(text)) or Fraction(0)


def _reduced(node: Formula) -> Formula:
    """Block sizes and squares are worked out too, so that a median of them can be sorted."""
    match node:
        case Call("floor", (operand,)) if (value := rational(operand)) is not None:
            return number(value // 1)
        case Binary("^", base, power) if power == TWO and (value := rational(base)) is not None:
            is_short = max(abs(value.numerator), value.denominator) < _LARGEST_SQUARED
            return number(value * value) if is_short else node
    return node if (value := rational(node)) is None else number(value)


def _joined(sign: str, parts: list[Formula]) -> Formula:
    """In halves, so that a long one is not deep."""
    if len(parts) < 2:
        return _reduced(parts[0]) if parts else ZERO if sign == "+" else ONE
    half = len(parts) // 2
    return _reduced(Binary(sign, _joined(sign, parts[:half]), _joined(sign, parts[half:])))


def _with_domains(value: Formula, ignored: list[Formula]) -> Formula:
    """What ignores an argument still needs it to be defined."""
    return _joined("+", [value, *(Binary("*", ZERO, x) for x in ignored)])


def _over_all(name: str, parts: list[Formula]) -> Formula:
    if name in ("sum", "prod"):
        return _joined("+" if name == "sum" else "*", parts)
    need(parts, "an empty range has no extreme")
    if name != "median_over":
        return call(name.removesuffix("_over"), parts[0], *parts)
    values = sorted(value for value in map(rational, parts) if value is not None)
    need(len(values) == len(parts), "a median is taken of rational numbers only")
    return number((values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2)


def _integer(node: Formula) -> int:
    if (value := rational(node)) is None:
        near = to_ball(node, {})
        need(near.is_finite() and abs(near) < 2**50, f"{quoted(node)} is no index")
        value = Fraction(round(float(near)))
        need(_decided(call("==", node, number(value))) == TRUE, f"{quoted(node)} is not whole")
    need(value.denominator == 1, f"{quoted(node)} is not whole")
    return int(value)


def _decided(comparison: Call) -> Call:
    if variables(comparison) or not is_real(link := as_link(comparison)):
        return comparison
    if any(is_call(part, "sum") for part in walk(comparison)):
        return comparison
    found = witnesses.truth(link, {})
    need(found in (Truth.TRUE, Truth.FALSE), f"{quoted(comparison)} is undefined, or too close")
    return TRUE if found is Truth.TRUE else FALSE
