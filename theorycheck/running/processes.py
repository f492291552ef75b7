"""Checks claims in several processes: SymPy holds the GIL, and Arb's precision is global."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import cache
from itertools import groupby

from theorycheck.claims.claim import Claim, Paper
from theorycheck.claims.context import Context, Effort
from theorycheck.core.workers import BrokenProcessPool, new_worker
from theorycheck.running.checking import Checked, check_claim, crashed

Task = tuple[Claim, Paper]

_DIED = "an early end of its process, perhaps for lack of memory"
_context = cache(Context)


def check_in_processes(
    tasks: Sequence[Task], context: Context, workers: int, note: Callable[[Checked], None]
) -> None:
    """`note` hears each result, on this thread, as it arrives."""
    # The claims of one theorem or section share simulations, so one process gets them all.
    grouped = groupby(tasks, lambda task: (task[1].id, task[1].place_of(task[0])))
    places = deque(list(place) for _, place in grouped)
    pools = [new_worker() for _ in range(min(workers, len(places)))]
    queues = [deque[Task]() for _ in pools]
    running: dict[Future[Checked], tuple[int, Task]] = {}

    def start(slot: int) -> None:
        if places and not queues[slot]:
            queues[slot].extend(places.popleft())
        if queues[slot]:
            task = queues[slot].popleft()
            running[pools[slot].submit(_check, *task, context.effort, context.seed)] = slot, task

    try:
        for slot in range(len(pools)):
            start(slot)
        while running:
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                slot, task = running.pop(done)
                if died := isinstance(done.exception(), BrokenProcessPool):
                    pools[slot] = new_worker()
                note(crashed(*task, _DIED) if died else done.result())
                start(slot)
    finally:
        # A killed worker leaves its prover's locks behind, which Python warns of.
        busy = {slot for slot, _ in running.values()}
        for slot, pool in enumerate(pools):
            pool.shutdown(kill_workers=slot in busy)


def _check(claim: Claim, paper: Paper, effort: Effort, seed: int) -> Checked:
    return check_claim(claim, paper, _context(effort, seed))
