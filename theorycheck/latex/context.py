"""The facts that are in force at a place in a paper.

One that may or may not still hold has lapsed: no proof uses it, and no witness may break it.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace

from theorycheck.formulas.logic import all_of, call, conjuncts
from theorycheck.latex.facts import Fact, Kind, Life, side_of

_MOST_LAPSED, _MOST_CLAIMS = 300, 300


@dataclass(eq=False)
class Scope:
    kind: str
    """A section, or the kind of an environment."""
    live: list[Fact]
    lapsed: list[Fact]
    """Both as they were when it opened."""
    level: int = 0
    is_closed: bool = False
    """Whether the text keeps its facts from later sections."""
    is_setting: bool = False
    """Whether its assumptions are those of the whole paper."""
    looks_back: bool = False
    """Whether it may take over the hypotheses of earlier statements."""
    final: list[Fact] = field(default_factory=list)
    proves: "Scope | None" = None
    argued: list[Fact] = field(default_factory=list)
    """Of a statement, what its proof has added by its end."""


class Context:
    def __init__(self) -> None:
        self.live: list[Fact] = []
        self.lapsed: list[Fact] = []
        self.scopes = [Scope("section", [], [], level=-1, is_setting=True)]
        self._statements: dict[str, Scope] = {}
        self._latest: Scope | None = None
        self._of_statements: set[Fact] = set()
        self._in_definitions: set[Fact] = set()
        """The families that a definition of their own gives to the whole paper."""

    @property
    def environment(self) -> str:
        return self.scopes[-1].kind

    def about(self, symbol: str | None, *kinds: Kind) -> list[Fact]:
        return [f for f in self.live if symbol in f.subjects and (not kinds or f.kind in kinds)]

    def uncertain(self) -> list[Fact]:
        """A statement that stands by itself takes nothing from the hypotheses of another."""
        inner = [scope for scope in self.scopes if scope.kind in ("statement", "proof")]
        if inner and not any(scope.looks_back for scope in inner):
            return [fact for fact in self.lapsed if fact not in self._of_statements]
        return self.lapsed

    def add(self, fact: Fact) -> None:
        if fact.kind == Kind.DEFINED:
            self._redefine(fact.subjects)
        elif fact.kind == Kind.FREE:
            self._declare(fact)
        self.live.append(fact)
        if fact.kind == Kind.CLAIMED:
            claims = [other for other in self.live if other.kind == Kind.CLAIMED]
            if len(claims) > _MOST_CLAIMS:
                self.live.remove(claims[0])

    def _redefine(self, symbols: frozenset[str]) -> None:
        old = [
            f
            for f in self.live
            if f.kind in (Kind.DEFINED, Kind.DESCRIBED) and f.subjects & symbols
        ]
        self._remove(old)
        self.lapse(
            lambda f: f.life < Life.SECTION and f.kind == Kind.GIVEN and f.subjects == symbols
        )
        self.lapsed = [f for f in self.lapsed if not f.subjects & symbols]

    def _declare(self, free: Fact) -> None:
        """A new bound takes the place of an old one on the same side."""
        (symbol,) = free.subjects
        sides = {side_of(bound, symbol) for bound in conjuncts(free.statement)} - {""}

        def is_replaced(fact: Fact) -> bool:
            is_plain = fact.kind == Kind.GIVEN and len(fact.bound) == 1
            if is_plain or fact.kind not in (Kind.GIVEN, Kind.WHOLE, Kind.DOUBT):
                return not is_plain or side_of(fact.statement, symbol) in sides
            return False

        old = [
            f for f in self.about(symbol) if f.kind not in (Kind.RANDOM, Kind.LAW) or free.is_new
        ]
        self._remove([fact for fact in old if is_replaced(fact)])
        is_afresh = free.is_new and len(sides) == 2
        self.lapse(lambda f: f in old and (is_afresh or f.life < Life.SECTION))
        self.live = [f for f in self.live if f.kind != Kind.CLAIMED or symbol not in f.symbols]
        self.lapsed = [
            fact
            for fact in self.lapsed
            if symbol not in fact.subjects or (fact in old and fact.life == Life.PAPER)
        ]

    def clear(self, symbol: str) -> None:
        """Of doubt."""
        for facts in (self.live, self.lapsed):
            facts[:] = [
                fact
                for fact in facts
                if fact.kind not in (Kind.DOUBT, Kind.DESCRIBED) or fact.subjects != {symbol}
            ]

    def lapse(self, is_over: Callable[[Fact], bool]) -> None:
        over = [fact for fact in self.live if is_over(fact)]
        self._remove(over)
        self._keep(over)

    def _keep(self, over: Iterable[Fact], is_aside: bool = False) -> None:
        kept = (f for f in over if f.kind not in (Kind.FREE, Kind.RANDOM, Kind.LAW))
        kept = (f for f in kept if f.kind != Kind.CLAIMED or (f.subjects and is_aside))
        self.lapsed = [*self.lapsed, *kept][-_MOST_LAPSED:]

    def _remove(self, over: Collection[Fact]) -> None:
        """With the claims that were made under them."""
        if not over:
            return
        gone, loose, kept = set(over), set[str](), []
        for fact in self.live:
            if fact in gone and fact.kind in (Kind.GIVEN, Kind.DEFINED, Kind.DOUBT):
                loose |= fact.symbols
            elif fact.kind == Kind.DEFINED and fact.symbols & loose:
                loose |= fact.subjects
            if fact not in gone and not (fact.kind == Kind.CLAIMED and fact.symbols & loose):
                kept.append(fact)
        self.live = kept

    def end(self, life: Life) -> None:
        """The conditions of a statement hold through it, and through its proof."""
        if self.environment != "statement":
            outer = set(self.scopes[-1].live) | set(self.scopes[-1].final)
            self.lapse(lambda fact: fact.life <= life and fact not in outer)

    # Scopes

    def open(self, kind: str, level: int = 0) -> Scope:
        if kind != "proof":
            self.end(Life.PARAGRAPH)
        self.scopes.append(scope := Scope(kind, list(self.live), list(self.lapsed), level))
        return scope

    def name(self, label: str) -> None:
        if self.environment == "statement":
            self._statements[label] = self.scopes[-1]

    def resume(self, cites: Iterable[str]) -> bool:
        """Take up the statement that is being proved, without its conclusions."""
        named = [self._statements[label] for label in cites if label in self._statements]
        is_next = not cites and self.environment == "proof"
        if not (statement := named[0] if named else self._latest if is_next else None):
            return False
        self.live = [fact for fact in self.live if fact.scope is not statement]
        known = set(self.live)
        for fact in statement.final:
            if fact not in known and fact.kind != Kind.CLAIMED:
                self.add(fact)
        scope = self.scopes[-1]
        scope.final, scope.looks_back = statement.final, statement.looks_back
        scope.is_closed, scope.proves = True, statement
        return True

    def start_section(self, level: int) -> Scope:
        while self.environment != "section" or self.scopes[-1].level >= level:
            self.close()
        self._latest = None
        return self.open("section", level)

    def close(self) -> None:
        if len(self.scopes) == 1:
            return
        scope, final = self.scopes.pop(), self.live
        outer, earlier = set(scope.live), set(scope.lapsed)
        own = [fact for fact in final if fact not in outer]
        lapsed = [fact for fact in self.lapsed if fact not in earlier]
        self.live, self.lapsed = list(scope.live), list(scope.lapsed)
        if scope.proves:
            scope.proves.argued = [fact for fact in own if fact not in scope.final]
        kept = [fact for fact in own if _outlasts(fact, scope)]
        if scope.is_closed and scope.kind == "section":
            for fact in (fact for fact in kept if fact in self._in_definitions):
                self.add(fact)
            return
        if scope.kind == "setting":
            self._in_definitions |= {
                fact for fact in kept if fact.kind == Kind.DEFINED and fact.parameters
            }
        for fact in kept:
            self.add(fact)
        left = [*lapsed, *(fact for fact in own if fact not in kept)]
        self._keep(left, scope.kind == "aside")
        if scope.kind in ("statement", "proof"):
            self._of_statements |= {*left}
        if scope.kind == "statement":
            scope.final, self._latest = final, scope
            self._export(scope, [fact for fact in own if fact not in kept])

    def _export(self, statement: Scope, own: list[Fact]) -> None:
        """Its conclusions, each under its hypotheses."""
        if any(f.kind in (Kind.DOUBT, Kind.DESCRIBED, Kind.RANDOM, Kind.LAW) for f in own):
            return
        if any(fact.parameters for fact in own if fact.kind == Kind.DEFINED):
            return
        for fact in (fact for fact in own if fact.kind == Kind.CLAIMED):
            # Those that follow it count only if they are about its symbols.
            guards = [
                other.statement
                for other in own
                if other.kind in (Kind.GIVEN, Kind.DEFINED)
                and (own.index(other) < own.index(fact) or other.symbols & fact.symbols)
            ]
            claim = call("implies", all_of(guards), fact.statement) if guards else fact.statement
            self.add(replace(fact, statement=claim, scope=statement, life=Life.PAPER))


def _outlasts(fact: Fact, scope: Scope) -> bool:
    if scope.kind == "setting":
        return fact.life >= Life.SECTION
    if scope.kind != "section":
        return scope.kind == "statement" and fact.kind == Kind.DEFINED and fact.life == Life.PAPER
    if fact.kind == Kind.CLAIMED:
        return fact.scope is not None or bool(fact.labels)
    return fact.life == Life.PAPER
