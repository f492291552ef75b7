"""The prover's answers, kept so that a second check asks only what an edit has changed."""

from dataclasses import astuple, dataclass
from importlib.metadata import version

from theorycheck.claims.lemmas import shipped
from theorycheck.core.cache import Store, digest, source_hash
from theorycheck.core.errors import InputError
from theorycheck.core.verdicts import Verdict
from theorycheck.latex.questions import Question
from theorycheck.laws.declarations import declared
from theorycheck.prover import growth
from theorycheck.prover.answers import Decision, Sought
from theorycheck.prover.deciding import decide
from theorycheck.prover.worker import OUT_OF_TIME


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    reason: str
    witness: dict[str, str] | None = None
    unused: tuple[str, ...] = ()
    value: str | None = None


class Prover:
    def __init__(self, timeout: float, cache: bool) -> None:
        self._timeout, self._store = timeout, Store("steps") if cache else None
        self._run = [source_hash(), *map(version, ("python-flint", "sympy", "z3-solver"))]
        self._answers: dict[str, Answer] = {}

    def ask(
        self, question: Question, share: float = 1, threshold: str = "", seeks: Sought = "proof"
    ) -> Answer:
        """With that share of the work allowed. With `threshold`, from what value of it."""
        timeout = self._timeout * share
        key = digest([self._run, astuple(question), timeout, threshold, seeks])
        if found := self._answers.get(key) or (self._store and self._store.read(key, Answer)):
            return found
        try:
            decision = _decision(question, timeout, threshold, seeks)
        except InputError as error:
            decision = Decision(Verdict.UNDECIDED, error.cause)
        value = getattr(decision, "value", None)
        answer = Answer(decision.verdict, decision.reason, decision.witness, decision.unused, value)
        self._answers[key] = answer
        # Work is counted, so an `undecided` recurs, unless the clock struck or the process died.
        if self._store and OUT_OF_TIME not in answer.reason and "process" not in answer.reason:
            self._store.write(key, answer)
        return answer


def _decision(question: Question, timeout: float, threshold: str, seeks: Sought) -> Decision:
    relation, given, integers, functions, random = astuple(question)
    if threshold:
        return growth.threshold(relation, threshold, given, integers=integers, timeout=timeout)
    return decide(
        relation,
        given,
        integers=integers,
        functions=functions,
        random=declared(random),
        timeout=timeout,
        name_unused=seeks == "proof",
        seeks=seeks,
        uses=[*map(shipped, question.lemmas)] if seeks == "proof" else (),
    )
