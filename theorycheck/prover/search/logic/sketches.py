"""Small models. With the sizes and chances fixed, all that is left is a statement about reals."""

from collections.abc import Mapping
from random import Random

from theorycheck.formulas.logic import FALSE, TRUE, is_unknown, name_of
from theorycheck.formulas.parser import parse_term
from theorycheck.formulas.printing import text_of
from theorycheck.formulas.tree import (
    COMPARISONS,
    ENTRY,
    Call,
    Formula,
    Items,
    Number,
    Variable,
    number,
    variables,
    walk,
)
from theorycheck.prover.kernel.logic.meaning import ZERO, rational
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


class Sketch(Evaluation):
    """Whole numbers are drawn as they are read. Each real stays a variable."""

    def __init__(self, theorem: Theorem, turn: int) -> None:
        setting, self._dice, self._turn = stated(theorem), Random(turn), turn
        self._is_level = turn % 7 == 6
        """Whether a family's entries are all equal, as a hypothesis on all of them needs."""
        self._places: dict[tuple[str, str], Formula] = {}
        self._fixed: dict[Formula, Formula] = {}
        tables = [self._chances(turn, one.law) for one in theorem.random if one.joint != "any"]
        names = [one.name for one in theorem.random if one.joint != "any"]
        laws = {
            name: [(str(k), p) for k, p in enumerate(table)]
            for name, table in zip(names, tables, strict=True)
        }
        shared = self._chances(turn, "") if len(names) < len(theorem.random) else []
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

    def _chances(self, turn: int, law: str) -> list[str]:
        parts = [*walk(parse_term(law))] if law else []
        lists = [[*map(rational, x.items)] for x in parts if isinstance(x, Items)]
        lists += [
            [p, 1 - p] for p in map(rational, parts) if p and 0 < p < 1 and law.startswith("bern")
        ]
        for chances in lists[::-1]:
            if all(p and p > 0 for p in chances) and sum(filter(None, chances)) == 1:
                return [*map(str, chances)]
        return (_CHANCES[turn] if turn < 3 else self._dice.choice(_CHANCES)).split()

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
            place = symbol if self._is_level else place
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
