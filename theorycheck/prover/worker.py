"""Runs the prover in a process that is reused, and killed if it overruns.

Nothing else can stop Arb or FLINT, or survive their running out of memory.
"""

import contextlib
import faulthandler
import os
import sys
import traceback
from dataclasses import replace
from pkgutil import resolve_name

from theorycheck.core.errors import InputError
from theorycheck.core.verdicts import Verdict
from theorycheck.core.workers import ProcessPoolExecutor, new_worker
from theorycheck.prover.answers import Decision, answer_type
from theorycheck.prover.kernel import work
from theorycheck.prover.kernel.statements import Question

# By name, so that a process that only replays proofs never loads the search.
SEARCH = "theorycheck.prover.search.questions:answer"
KERNEL = "theorycheck.prover.kernel.checking:check"
OUT_OF_TIME = "out of time"

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    # Each call of Z3 takes megabytes, and handing them back each time costs more than the call.
    "MALLOC_TRIM_THRESHOLD_": str(2**27),
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
}
_MOST_MEMORY = 3 * 2**30
_idle: list[ProcessPoolExecutor] = []
os.register_at_fork(after_in_child=_idle.clear)


def backstop(timeout: float) -> float:
    """Work is limited by counts. The clock is only for work that no count sees."""
    return 10 * timeout + 20


def start_early() -> None:
    """So that the process loads the search while its caller does other work."""
    if not _idle:
        _idle.append(worker := new_worker(_ENVIRONMENT))
        worker.submit(_load, SEARCH)


def run(job: str, question: Question, arguments: tuple[object, ...], timeout: float) -> Decision:
    seconds, kind = backstop(timeout), answer_type(question.kind)
    try:
        worker = _idle.pop()
    except IndexError:
        worker = new_worker(_ENVIRONMENT)
    try:
        # On a busy machine the imports alone could outlast the clock, at every new start.
        worker.submit(_load, job).result()
        pending = worker.submit(_serve, job, question, arguments, seconds)
        answer: Decision | InputError = pending.result(seconds)
    except BaseException as error:
        worker.shutdown(kill_workers=True)
        if not isinstance(error, Exception):
            raise
        struck = f"{OUT_OF_TIME}: the backstop clock struck after {seconds:g} s"
        died = "the prover's process ended early, perhaps for lack of memory"
        return kind(Verdict.UNDECIDED, struck if isinstance(error, TimeoutError) else died)
    _idle.append(worker)
    if isinstance(answer, InputError):
        raise answer
    return answer


def _load(job: str) -> None:
    resolve_name(job)


def answer_here(job: str, question: Question, arguments: tuple[object, ...]) -> Decision:
    from flint import ctx

    from theorycheck.prover.kernel.enclosures import PRECISION

    work.reset()
    try:
        with ctx.workprec(PRECISION):
            answer: Decision = resolve_name(job)(question, *arguments)
    except work.StuckError as stuck:
        answer = Decision(Verdict.UNDECIDED, f"stuck: {stuck}")
    if answer.verdict == Verdict.UNDECIDED and work.Meter.clock_struck:
        answer = replace(answer, reason=f"{answer.reason}; a call of Z3 ran {OUT_OF_TIME}")
    kind = answer_type(question.kind)
    return answer if isinstance(answer, kind) else kind(**vars(answer))


def _serve(
    job: str, question: Question, arguments: tuple[object, ...], seconds: float
) -> Decision | InputError:
    os.dup2(silence := os.open(os.devnull, os.O_WRONLY), 2)
    os.close(silence)
    sys.setrecursionlimit(5000)
    sys.set_int_max_str_digits(0)
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    # If the parent is killed, this ends the process even in the middle of a C call.
    faulthandler.dump_traceback_later(seconds + 2, exit=True)
    try:
        return answer_here(job, question, arguments)
    except InputError as error:
        return error
    except MemoryError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1].name
        reason = f"a fault in the prover: {error!r} in {place}"
        return answer_type(question.kind)(Verdict.UNDECIDED, reason)
    finally:
        faulthandler.cancel_dump_traceback_later()
