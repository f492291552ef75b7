"""Mutation testing of the code that decides verdicts. It prints each survivor, then the scores.

    python -m benchmarks.mutation [FILE ...]

Each mutant is tried in a fork of one pytest session, on the quickest tests that reach its line.
A mutant that outlasts the time allowed for those counts as a survivor. It exits 1 below 90%.
"""

import contextlib
import os
import pickle
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

from benchmarks.mutation.mutants import mutants_of
from theorycheck.prover import worker

PACKAGE = Path(__file__).resolve().parents[2] / "theorycheck"
TESTS = [
    "tests/verdicts",
    "tests/claims/test_algebra.py",
    "tests/prover/test_meaning.py",
    "tests/numerics/test_confidence.py",
]
# Each file, and its functions that only word a verdict or ration the work.
DECIDING = {
    "running/checking.py": [],
    "claims/kinds/_algebra.py": ["setting", "as_worded"],
    "claims/kinds/relation.py": ["formal"],
    "claims/kinds/chain.py": ["formal"],
    "claims/kinds/sharp.py": ["formal"],
    "claims/kinds/growth.py": ["formal"],
    "claims/kinds/all_of.py": ["formal"],
    "claims/kinds/moment.py": ["formal", "_truth"],
    "claims/kinds/_regret_verdict.py": [],
    "claims/kinds/_klinf_cases.py": ["number"],
    "claims/kinds/_tail_evidence.py": [
        "_support",
        "_blind_spot",
        "_table",
        "_plots",
        "_cell",
        "_cases",
    ],
    "regret/trial.py": ["_short"],
    "numerics/confidence.py": [],
    "divergence/certificates.py": [],
    "prover/kernel/rules/relations.py": [],
    "prover/kernel/proofs.py": [],
    "prover/kernel/rules/algebra.py": [],
    "prover/kernel/witnesses.py": ["_size"],
}
SECONDS_OF_TESTS, HUNG, MOST_MEMORY = 12, 60, 2 * 2**30


def forked(work):
    """What `work` returns in a child process, or None if that dies."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        with contextlib.suppress(BaseException):
            os.write(writing, pickle.dumps(work()))
        os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None


def prove_here(job, question, arguments, timeout):
    """In place of `worker.run`, whose process would not see a mutant."""
    return worker.answer_here(job, question, arguments)


def failure(item):
    steps = runtestprotocol(item, log=False)
    return next((f"in {step.when}, {step.longreprtext}" for step in steps if step.failed), None)


def reach(items, paths):
    """For each line, the seconds and the position of each test that runs it."""
    found, lines = defaultdict(list), set()

    def note(frame, event, argument):
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return note

    for position, item in enumerate(items):
        started = time.process_time()
        sys.settrace(lambda frame, *_: note if frame.f_code.co_filename in paths else None)
        fault = failure(item)
        sys.settrace(None)
        if fault:
            pytest.exit(f"{item.nodeid} fails with no mutant: {fault}")
        while lines:
            found[lines.pop()].append((time.process_time() - started, position))
    return found


def killer(mutant, tests, items):
    """The position of a test that fails, or -1."""
    signal.alarm(HUNG)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    mutant.install()
    for position in tests:
        if time.process_time() > SECONDS_OF_TESTS:
            break
        if failure(items[position]):
            return position
    return -1


class Mutation:
    def __init__(self, files):
        self.files, self.tried, self.killed, self.died = files, Counter(), Counter(), 0

    def pytest_runtestloop(self, session):
        for file in self.files:
            import_module(f"theorycheck.{file.removesuffix('.py').replace('/', '.')}")
        # This also loads and warms whatever the tests use, once for all the forks.
        reached = reach(session.items, {str(PACKAGE / file) for file in self.files})
        for file in self.files:
            killers = []
            for mutant in mutants_of(PACKAGE / file, DECIDING[file]):
                tests = [position for _, position in sorted(reached[str(mutant.path), mutant.line])]
                tests.sort(key=lambda position: position not in killers[-4:])
                found = forked(lambda: killer(mutant, tests, session.items))  # noqa: B023
                self.tried[file] += 1
                self.killed[file] += found != -1
                self.died += found is None
                killers += [] if found in (None, -1) else [found]
                if found == -1:
                    print("survived" if tests else "unreached", mutant, flush=True)
        return True


def main(files):
    worker.run = prove_here
    mutation = Mutation(files or list(DECIDING))
    options = ["-q", "-s", "--tb=line", "--no-summary", "-p", "no:cacheprovider"]
    status = pytest.main([*options, *TESTS], plugins=[mutation])
    for file, tried in mutation.tried.items():
        print(f"{file:30} {mutation.killed[file]:4} of {tried}")
    killed, tried = mutation.killed.total(), mutation.tried.total()
    print(f"{killed} of {tried} mutants killed, {mutation.died} of them by a hang or a crash")
    return status or killed < 0.9 * tried


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
