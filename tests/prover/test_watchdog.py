import time

import z3

from theorycheck.prover.kernel.watchdog import interrupted


def test_a_call_with_no_limit_of_its_own_is_stopped():
    context = z3.Context()
    x, y, z = z3.Ints("x y z", context)
    solver = z3.SimpleSolver(ctx=context)
    solver.add(x * x * x + y * y * y + z * z * z == 33)
    with interrupted(context, time.process_time()):
        assert solver.check() == z3.unknown
    assert solver.reason_unknown() in ("canceled", "interrupted")
