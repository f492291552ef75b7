"""The fast path against the same problem on a grid in CVXPY, both accurate to 1e-6.

    pip install cvxpy && python benchmarks/klinf_against_cvxpy.py

CVXPY gets the coarsest even grid that reaches that accuracy, over a range chosen with the answer
in hand. Each of our calls starts cold. Times are CPU time, without our one-off compilation.
"""

import math
import sys
import time
import warnings

import cvxpy
import numpy as np

from theorycheck import klinf
from theorycheck.divergence.descent import solve_at
from theorycheck.divergence.dual import QUARTIC, RESTART_SIZE
from theorycheck.divergence.fast import WARM_SIZE, klinf_bounded
from theorycheck.laws.reading import read_law

LAW = (
    "discrete([0, 1, 2, 3, 4, 5, 7, 9, 12, 16], "
    "[0.2, 0.22, 0.18, 0.13, 0.09, 0.07, 0.05, 0.03, 0.02, 0.01])"
)
TARGET, TOP, KURTOSIS = 4.0, 20.0, 10.0
ACCURACY, WANTED = 1e-6, 500
VALUES, WEIGHTS = read_law(LAW).arrays


def seconds(call, repeats):
    call()
    batches = []
    for _ in range(5):
        start = time.process_time()
        for _ in range(repeats):
            call()
        batches.append((time.process_time() - start) / repeats)
    return min(batches)


def on_grid(points, constraints):
    """The first points are the law's own."""
    masses = cvxpy.Variable(len(points), nonneg=True)
    kl = WEIGHTS @ (np.log(WEIGHTS) - cvxpy.log(masses[: len(WEIGHTS)]))
    problem = cvxpy.Problem(
        cvxpy.Minimize(kl), [cvxpy.sum(masses) == 1, *constraints(points, masses)]
    )
    with warnings.catch_warnings(action="ignore"):
        problem.solve(solver="CLARABEL", tol_gap_abs=1e-9, tol_gap_rel=1e-9, tol_feas=1e-9)
    return problem.value


def compare(name, exact, ours, own_points, ends, constraints):
    error = abs(ours() / exact - 1)
    for size in (2**power for power in range(1, 17)):
        points = np.r_[own_points, np.linspace(*ends, size)]
        value = on_grid(points, constraints)
        if abs(value / exact - 1) <= ACCURACY:
            break
    else:
        sys.exit(f"{name}: no grid reached the accuracy")
    theirs, own = seconds(lambda: on_grid(points, constraints), 3), seconds(ours, 2000)
    print(
        f"{name}: ours {own * 1e6:.1f} µs (error {error:.0e}); CVXPY {theirs * 1e3:.1f} ms on "
        f"{size} grid points (error {abs(value / exact - 1):.0e}); "
        f"{theirs / own:,.0f} times faster"
    )
    return error <= ACCURACY and theirs / own >= WANTED


def bounded():
    top = np.array([TOP])
    return compare(
        "bounded",
        klinf(LAW, TARGET, f"bounded(0, {TOP})").value,
        lambda: klinf_bounded(VALUES, WEIGHTS, TARGET, top, np.zeros(WARM_SIZE)),
        VALUES,
        (0, TOP),
        lambda x, p: [x @ p >= TARGET],
    )


def kurtosis():
    """At the best mean and scale, where the certified search gives the answer."""
    found = klinf(LAW, TARGET, f"kurtosis({KURTOSIS})")
    witness = read_law(found.witness.law)
    z = (VALUES - float(witness.mean)) / math.sqrt(witness.variance)
    cone, point = (QUARTIC, KURTOSIS - 1, 0.0), np.zeros(RESTART_SIZE)

    def ours():
        cold = np.zeros(RESTART_SIZE)
        return solve_at(cone, z, WEIGHTS, 1.0, 0.0, cold, point, ACCURACY, math.inf)[0]

    return compare(
        "kurtosis",
        found.value,
        ours,
        z,
        (-5, 5),
        lambda z, p: [z @ p == 0, z**2 @ p == 1, z**4 @ p <= KURTOSIS],
    )


if __name__ == "__main__":
    sys.exit(0 if all([bounded(), kurtosis()]) else 1)
