"""The questions that a check puts to the prover, with their proofs: to keep, or to replay."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from types import MappingProxyType
from typing import TypeVar

from theorycheck.core.verdicts import Verdict
from theorycheck.prover.answers import Decision, answer_type
from theorycheck.prover.certificates import (
    Certificate,
    Statement,
    certificate_of,
    replayed,
    statement_of,
)
from theorycheck.prover.kernel.statements import Question

_T = TypeVar("_T")
_kept: ContextVar[list[Certificate] | None] = ContextVar("kept", default=None)
_offered: ContextVar[Mapping[Statement, Certificate]] = ContextVar(
    "offered", default=MappingProxyType({})
)
_replaying: ContextVar[Sequence[Certificate] | None] = ContextVar("replaying", default=None)


@contextmanager
def recording() -> Iterator[list[Certificate]]:
    """Lists a certificate for each question that is settled within."""
    kept: list[Certificate] = []
    token = _kept.set(kept)
    try:
        yield kept
    finally:
        _kept.reset(token)


@contextmanager
def replaying(certificates: Sequence[Certificate]) -> Iterator[None]:
    """Within, nothing is searched for: a question with no certificate is undecided."""
    token = _replaying.set(certificates)
    try:
        yield
    finally:
        _replaying.reset(token)


@contextmanager
def offering(certificates: Mapping[Statement, Certificate]) -> Iterator[None]:
    """Within, a question is searched for only if the kernel accepts none of these for it."""
    token = _offered.set(certificates)
    try:
        yield
    finally:
        _offered.reset(token)


def is_replaying() -> bool:
    return _replaying.get() is not None


def answer(question: Question, search: Callable[[], Decision]) -> Decision:
    if (certificates := _replaying.get()) is not None:
        asked = statement_of(question)
        for certificate in certificates:
            if certificate.statement == asked:
                return replayed(question, certificate)
        return answer_type(question.kind)(Verdict.UNDECIDED, "the certificate has no proof of it")
    offers = _offered.get()
    offered = offers.get(statement_of(question)) if offers else None
    found = replayed(question, offered) if offered else None
    if found is None or found.verdict == Verdict.UNDECIDED:
        found = search()
    if found.proof and (kept := _kept.get()) is not None:
        kept.append(certificate_of(question, found))
    return found


def remembered(function: Callable[..., _T]) -> Callable[..., _T]:
    """A cache for a function that asks the prover, which hides no question from a transcript."""

    @lru_cache(maxsize=1024)
    def transcribed(*arguments: Hashable) -> tuple[_T, list[Certificate]]:
        with recording() as kept:
            return function(*arguments), kept

    @wraps(function)
    def recalled(*arguments: Hashable) -> _T:
        if _replaying.get() is not None:
            return function(*arguments)
        value, certificates = transcribed(*arguments)
        if (kept := _kept.get()) is not None:
            kept.extend(certificates)
        return value

    return recalled
