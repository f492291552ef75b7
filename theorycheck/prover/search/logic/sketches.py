"""Small models. With the sizes and chances fixed, all that is left is a statement about reals."""

from collections.abc import Mapping
from itertools import combinations
from random import Random

from theorycheck.formulas.logic import FALSE, TRUE, call, is_call, is_unknown, name_of
from theorycheck.formulas.parser import parse_term
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import (
    COMPARISONS,
    ENTRY,
    Binary,
    Call,
    Formula,
    Items,
    Number,
    Variable,
    number,
    variables,
    walk,
)
from theorycheck.prover.kernel.logic.meaning import ONE, ZERO, rational
from theorycheck.prover.kernel.logic.models import (
    Evaluation,
    Model,
    Outcome,
    UndrawnError,
    place_of,
)
from theorycheck.prover.kernel.logic.sequents import stated
from theorycheck.prover.kernel.regions import SIGNS
from theorycheck.prover.kernel.statements import Theorem
from theorycheck.prover.kernel.work import need, spend

_CHANCES = (
    "1",
    "1/2 1/2",
    "1/2 1/2",
    "1/4 3/4",
    "1/3 1/3 1/3",
    "1/10 9/10",
    "1/4 1/4 1/4 1/4",
    "1/100 99/100",
    "1/8 3/4 1/8",
)
_FUNCTIONS = (
    *(
        "-1",
        "1",
        "x1",
        "0",
        "-x1",
        "x1 + 1",
        "x1 - 1",
        "x1^2",
        "exp(x1)",
        "abs(x1)",
        "x1^3",
        "2*x1",
    ),
    *(
        "min(x1, 1)",
        "max(x1, 0)",
        "-x1^2",
        "floor(x1)",
        "exp(-x1)",
        "x1/2",
        "sqrt(abs(x1))",
        "1/(1 + x1^2)",
    ),
)
_SIZES = (1, 2, 3, 0, 4, 2, 3, 5, 1, 8, -1, 12, 30, 100)
_LONGEST_MEDIAN = 5


def _table(law: str) -> tuple[list[Formula], list[str]]:
    """The values and the chances that a law's text fixes."""
    parts = [*walk(parse_term(law))] if law else []
    atoms: list[Formula] = []
    lists = [[*map(rational, x.items)] for x in parts if isinstance(x, Items)]
    if parts and is_call(parts[0], "bernoulli") and len(parts[0].arguments) == 1:
        p = rational(parts[0].arguments[0])
        atoms, lists = [ONE, ZERO] * (p not in (0, 1)), [[p, p and 1 - p]]
    elif parts and is_call(parts[0], "discrete") and len(parts[0].arguments) == len(lists) == 2:
        atoms = [number(x) for x in lists[0] if x is not None] * (None not in lists[0])
    for chances in lists[::-1]:
        if all(p and p > 0 for p in chances) and sum(filter(None, chances)) == 1:
            return atoms, [*map(str, chances)]
    return atoms, []


def _ranked(values: list[Formula], rank: int) -> Formula:
    """The least has rank 1."""
    tops = [call("max", some[0], *some) for some in combinations(values, rank)]
    return call("min", tops[0], *tops)


class Sketch(Evaluation):
    """Whole numbers are drawn as they are read. Each real stays a variable."""

    def __init__(self, theorem: Theorem, turn: int) -> None:
        setting, self._dice, self._turn = stated(theorem), Random(turn), turn
        self._is_level = turn % 7 == 6
        """Whether a family's entries are all equal, as a hypothesis on all of them needs."""
        self._is_tied = turn % 3 == 2 and turn > 2
        """Whether those of a random family are: no dependence is stronger."""
        self._places: dict[tuple[str, str], Formula] = {}
        self._fixed: dict[Formula, Formula] = {}
        laws = {}
        for one in (one for one in theorem.random if one.joint != "any"):
            atoms, chances = _table(one.law)
            chances = chances or self._chances(turn, len(atoms))
            laws[one.name] = [(str(k), p) for k, p in enumerate(chances)]
            self._places |= {(one.name, str(k)): atom for k, atom in enumerate(atoms)}
        shared = self._chances(turn) if len(laws) < len(theorem.random) else []
        unknown = {
            (x.name, len(x.arguments))
            for c in (setting.claim, *setting.hypotheses)
            for x in walk(c)
            if is_unknown(x)
        }
        functions = {
            f"{name}/{size}": self._function_of(size)
            for name, size in sorted(unknown)
            if not name.endswith(ENTRY)
        }
        outcomes = [Outcome(p, {"": str(k)}) for k, p in enumerate(shared)]
        super().__init__(Model(functions, outcomes, laws), setting)

    def _chances(self, turn: int, size: int = 0) -> list[str]:
        """Of so many outcomes, or of any number."""
        fitting = [row for row in map(str.split, _CHANCES) if size in (0, len(row))]
        if not fitting:
            return [f"1/{size}"] * size
        return fitting[turn % len(fitting)] if turn < 3 else self._dice.choice(fitting)

    def _function_of(self, size: int) -> str:
        text = _FUNCTIONS[self._turn] if self._turn < 3 else self._dice.choice(_FUNCTIONS)
        others = "".join(f" {self._dice.choice('+-*')} x{k}" for k in range(2, size + 1))
        return text.replace("x1", f"(x1{others})") if others else text

    def _look_up(self, name: str, indices: tuple[int, ...], at: Mapping[str, str]) -> Formula:
        place, symbol, row = place_of(name, indices), name + ENTRY * bool(indices), ""
        if name in self._independent:
            if (row := at.get(f"~{place}", "")) == "":
                raise UndrawnError(name, place)
            place = name
        else:
            row = at[""] if name in self._setting.random else ""
            is_tied = self._is_tied and name in self._setting.random
            place = symbol if self._is_level or is_tied else place
        if (place, row) not in self._places:
            is_whole = symbol in self._setting.integers
            sizes = _SIZES[: 3 + self._turn // 4]
            size = (
                _SIZES[min(self._turn, 1)]
                if self._turn < 3 and not indices
                else self._dice.choice(sizes)
            )
            self._places[place, row] = number(size) if is_whole else Variable(f"{place} {row}")
        return self._places[place, row]

    def _term(self, node: Formula, at: Mapping[str, str]) -> Formula:
        """What no outcome changes is worked out once."""
        if isinstance(node, Number):
            return node
        if is_call(node, "median_over"):
            return self._median(node, at)
        if self._setting.is_random(node):
            return super()._term(node, at)
        if node not in self._fixed:
            self._fixed[node] = super()._term(node, at)
        return self._fixed[node]

    def _statement(self, claim: Call, at: Mapping[str, str], strictly: bool = False) -> Call:
        spend(0.02)
        if claim.name in COMPARISONS:
            left, right = (rational(self._term(side, at)) for side in claim.arguments)
            if left is not None and right is not None:
                side = ((left > right) - (left < right)) * (-1 if "<" in claim.name else 1)
                return TRUE if side in SIGNS[claim.name.replace("<", ">")] else FALSE
        return super()._statement(claim, at, strictly)

    def _median(self, node: Call, at: Mapping[str, str]) -> Formula:
        """Unknown values cannot be sorted, so it is written with min and max."""
        values = [self._term(body, at) for body in self._bodies(node, at) or ()]
        need(0 < len(values) <= _LONGEST_MEDIAN, "the median is of too many values, or none")
        low, high = (_ranked(values, (len(values) + k) // 2) for k in (1, 2))
        return low if low == high else Binary("/", Binary("+", low, high), number(2))

    def _entry(self, entry: Call, at: Mapping[str, str]) -> Formula:
        if all(isinstance(x, Number) and x.value.denominator == 1 for x in entry.arguments):
            indices = tuple(int(rational(x) or 0) for x in entry.arguments)
            return self._look_up(name_of(entry), indices, at)
        if not variables(entry):
            return super()._entry(entry, at)
        need(self._is_level and name_of(entry) not in self._independent, "it has too many entries")
        return self._look_up(name_of(entry), (0,), at)

    def model(self, point: Mapping[str, Formula]) -> Model:
        def text(place: str, row: str) -> str:
            value = self._places.get((place, row), ZERO)
            return text_of(point.get(value.name, ZERO) if isinstance(value, Variable) else value)

        def table(row: str) -> dict[str, str]:
            places = sorted(
                {place for place, own in self._places if own == row} - self._independent
            )
            return {place: text(place, row) for place in places}

        outcomes = [Outcome(o.chance, table(o.values[""])) for o in self._model.outcomes]
        laws = {
            name: [(text(name, row), p) for row, p in law] for name, law in self._model.laws.items()
        }
        return Model(table("") | self._model.values, outcomes, laws)
