"""A proof with the user's help: statements in order, and lemmas."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from msgspec.structs import replace as changed

from theorycheck.core.errors import InputError
from theorycheck.formulas.tree import Call
from theorycheck.prover.kernel.logic.lemmas import by_lemma
from theorycheck.prover.kernel.logic.meaning import index_of, proviso
from theorycheck.prover.kernel.logic.sequents import Sequent, quoted, stated
from theorycheck.prover.kernel.logic.structure import by_any, by_assuming
from theorycheck.prover.kernel.logic.verdicts import argument_of, lemmas_in
from theorycheck.prover.kernel.statements import Hint, Lemma, Step, Theorem
from theorycheck.prover.kernel.work import StuckError, allowance, unmetered
from theorycheck.prover.search.logic.arguments import Argument, Found, new_name
from theorycheck.prover.search.logic.closing import solver
from theorycheck.prover.search.logic.matching import instances
from theorycheck.prover.search.logic.strategy import Strategy

_Proved = tuple[Theorem, Step]
_MOST_INSTANCES = 4
_found: dict[tuple[Lemma, float], _Proved | str] = {}
"""Lemmas recur from question to question. Each has its own allowance, so none costs the asker."""


class Lemmas:
    """The theorems on offer, each proved after those that it uses."""

    def __init__(self, offered: Sequence[Lemma], effort: float) -> None:
        self.proved: dict[str, _Proved] = {}
        self._effort = effort
        for lemma in offered:
            self._add(lemma)

    def _add(self, lemma: Lemma) -> None:
        if (name := lemma.theorem.name) in self.proved:
            return
        for earlier in lemma.uses:
            self._add(earlier)
        if (lemma, self._effort) not in _found:
            with unmetered():
                _found[lemma, self._effort] = self._settled(lemma)
        if isinstance(result := _found[lemma, self._effort], str):
            raise StuckError(f"the lemma {name} is not proved: {result}")
        self.proved[name] = result

    def _settled(self, lemma: Lemma) -> _Proved | str:
        """If its means can be shown to be finite, those who use it need not show that."""
        strong = changed(lemma.theorem, finite=False)
        if lemma.proof:
            try:
                argument_of(strong, self.theorems, lemma.proof)
            except (StuckError, InputError):
                pass
            else:
                return strong, lemma.proof
        assumes = bool(proviso([stated(strong).claim], stated(strong).random))
        for theorem in [strong, lemma.theorem][: 1 + (assumes and lemma.theorem.finite)]:
            prover = Prover(
                theorem, lemma.steps, self.theorems, [x.theorem.name for x in lemma.uses]
            )
            if step := prover.run(self._effort):
                return theorem, step
        return prover.obstacle

    @property
    def theorems(self) -> dict[str, Theorem]:
        return {name: theorem for name, (theorem, _) in self.proved.items()}

    def beneath(self, step: Step) -> list[_Proved]:
        """Those that the proof rests on, in order."""
        wanted = lemmas_in(step)
        for name, (_, proof) in reversed(self.proved.items()):
            wanted |= lemmas_in(proof) if name in wanted else set()
        return [pair for name, pair in self.proved.items() if name in wanted]


class Prover:
    """Each statement gets the whole `effort`. A later run goes on where the last one stopped."""

    def __init__(
        self,
        theorem: Theorem,
        hints: Sequence[Hint],
        theorems: Mapping[str, Theorem],
        offered: Sequence[str],
        strategy: type[Strategy] = Strategy,
    ) -> None:
        self._argument = Argument(replace(stated(theorem), theorems=theorems))
        self._strategy, self._hints, self._done = strategy(), hints, 0
        self._unplaced = [name for name in offered if all(hint.by != name for hint in hints)]
        self._rounds, self._needed_by = slice(None), ""
        self.obstacle = ""
        self.uses = frozenset[Call]()
        """The hypotheses that the last proof rests on."""

    def run(self, effort: float, rounds: slice = slice(None)) -> Step | None:
        self._rounds = rounds
        while self._done < len(self._hints):
            hint, is_shown = self._hints[self._done], False
            with allowance(effort):
                is_shown = self._take(hint)
            if not is_shown:
                name = hint.title or f"step {self._done + 1} of the proof"
                self.obstacle = f"{name} {self._why()}"
                return None
            self._done += 1
        found = None
        with allowance(effort):
            found = self._argument.then(partial(self._prove, hint=Hint("")))
        self.obstacle = f"the conclusion {self._why()}"
        self.uses = found.uses if found else frozenset()
        return found.step if found else None

    def _why(self) -> str:
        stuck = quoted(self._strategy.stuck or self._argument.goal.claim)
        return f"needs {stuck}{self._needed_by}, which could not be shown"

    def _take(self, hint: Hint) -> bool:
        if not hint.statement:
            return self._cite(self._argument, hint)
        claim = self._argument.goal.statement(hint.statement)
        return self._argument.show(partial(self._prove, hint=hint), claim, aloud=True)

    def _deepening(self, goal: Sequent) -> Found | None:
        return self._strategy.deepening(goal, self._rounds)

    def _cite(self, argument: Argument, hint: Hint) -> bool:
        self._needed_by, tries = f" for {hint.by}", [dict(hint.values)]
        if hint.values:
            by_lemma(argument.goal, hint.by, tries[0])  # says what is wrong with the values
        elif hint.statement:
            tries += islice(instances(argument.goal, stated(argument.goal.theorems[hint.by])), 1)
        if any(
            argument.apply(self._deepening, by_lemma, hint.by, values) for values in tries[::-1]
        ):
            self._needed_by = ""
        return not self._needed_by

    def _prove(self, goal: Sequent, hint: Hint) -> Found | None:
        argument = Argument(goal)
        while (claim := argument.goal.claim).name in ("forall", "implies"):
            if claim.name == "implies":
                argument.apply(solver, by_assuming)
            elif not (hint.by or self._unplaced) or not argument.apply(
                self._strategy.at(0), by_any, new_name(argument.goal, index_of(claim))
            ):
                break
        if hint.by and not self._cite(argument, hint):
            return None
        if self._unplaced and (found := argument.then(self._strategy.at(0))):
            return found
        for name in self._unplaced:
            matches = instances(argument.goal, stated(goal.theorems[name]))
            for values in [*islice(matches, _MOST_INSTANCES), {}]:
                argument.apply(self._strategy.at(1), by_lemma, name, values)
        return argument.then(self._deepening)
