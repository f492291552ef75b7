"""What a paper says of its symbols, one fact at a time."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import cached_property

from theorycheck.formulas.logic import (
    TRUE,
    as_link,
    call,
    conjuncts,
    is_call,
    is_real,
    is_statement,
)
from theorycheck.formulas.tree import BINDERS, Call, Formula, Variable, children, variables, walk
from theorycheck.latex.lexemes import Lexeme
from theorycheck.latex.notation import symbol_of, symbols_of

CHANCE, LAWS, LOGARITHM, CASES = "(chance)", "(laws)", "(logarithm)", "(cases)"
"""Subjects of a doubt: the outcomes that a relation is about, joint laws, the base of log, and
whether what follows is said of one case alone."""


class Kind(Enum):
    GIVEN = auto()
    DEFINED = auto()
    CLAIMED = auto()
    """In a display or in passing. It may be false."""
    LAW = auto()
    """A figure of a random variable, such as its mean, which alone binds no other symbol."""
    WHOLE = auto()
    FREE = auto()
    """The symbol may take any value that the hypotheses allow."""
    RANDOM = auto()
    DRAWN = auto()
    """Somewhere in the paper these symbols are treated as random."""
    NO_NUMBER = auto()
    DESCRIBED = auto()
    """Words say what the symbol is, and were not understood."""
    DOUBT = auto()
    """Something unread may bind these symbols; with none, any symbol."""


class Life(IntEnum):
    """How far a fact is surely in force."""

    SENTENCE = auto()
    PARAGRAPH = auto()
    SECTION = auto()
    """Or the statement or proof that it stands in."""
    PAPER = auto()


@dataclass(frozen=True, eq=False)
class Fact:
    kind: Kind
    at: Lexeme
    subjects: frozenset[str] = frozenset()
    statement: Call = TRUE
    """That of a definition is `head == body`, for any values of its `parameters`."""
    parameters: tuple[str, ...] = ()
    text: str = ""
    """The words of a doubt, or the law of a random variable as `--random` takes it."""
    life: Life = Life.SECTION
    steps: tuple[int, ...] = ()
    """The displayed step that claims it, or the links of the chain that does."""
    labels: frozenset[str] = frozenset()
    others: tuple[Call, ...] = ()
    """What else its text may mean."""
    is_implied: bool = False
    """Whether custom supplies it, and not the text."""
    is_new: bool = False
    """Whether a symbol that is set free starts afresh. Its `statement` has the new bounds.
    Of a doubt, whether it is a definition that was not read."""
    occasions: frozenset[str] = frozenset()
    """The indices of the sentence that introduces a symbol, with which that may change."""
    is_conditional: bool = False
    """Whether it may hold on an event alone."""
    grounds: tuple["Fact", ...] = ()
    """If the text does not state it, what it was proved from."""
    scope: object = field(default=None, repr=False)
    """The statement that exported it."""

    @cached_property
    def symbols(self) -> frozenset[str]:
        return symbols_of(self.statement) - {*self.parameters} or self.subjects

    @cached_property
    def bound(self) -> frozenset[str]:
        """The symbols that it may restrict: not those that only index, or end a range."""
        return values_in(self.statement) - {*self.parameters} or self.subjects


def values_in(node: Formula, bound: frozenset[str] = frozenset()) -> frozenset[str]:
    if symbol := symbol_of(node):
        is_function = isinstance(node, Call) and "_of" in node.name
        arguments = (values_in(part, bound) for part in children(node) if is_function)
        return frozenset({symbol}).union(*arguments) - bound
    if is_call(node, *BINDERS):
        return values_in(node.arguments[0], bound | variables(node.arguments[1]))
    return frozenset().union(*(values_in(part, bound) for part in children(node)))


def side_of(bound: Call, symbol: str) -> str:
    """Whether it is a "lower" or an "upper" bound of the symbol, or neither."""
    while bound.name == "forall" and is_statement(bound.arguments[0]):
        bound = bound.arguments[0]
    for place, side in enumerate(bound.arguments if bound.name[0] in "<>" else ()):
        if symbol_of(side) == symbol:
            return "upper" if (bound.name[0] == "<") == (place == 0) else "lower"
    return ""


def between(low: Formula, middle: Formula, high: Formula) -> Call:
    return call("and", call("<=", low, middle), call("<=", middle, high))


def is_of_reals(statement: Call) -> bool:
    return all(is_real(as_link(part)) for part in conjuncts(statement))


def ends_in(statements: Iterable[Formula], indices: Collection[str] = ()) -> set[str]:
    """The letters at which a sum starts or stops, and the `indices` in its ends."""
    parts = (part for statement in statements for part in walk(statement))
    ranges = (part for part in parts if is_call(part, *BINDERS) and part.name != "integral")
    ends = [end for part in ranges for end in part.arguments[2:]]
    return {
        name for end in ends for name in variables(end) if end == Variable(name) or name in indices
    }
