"""Branch and bound over the alternative's mean and scale, in floating point.

It finds the global optimum, and a `Cover` that `certificates` can recheck without trusting it.
See `descent` for the coordinates (a, b).
"""

import heapq
import math
from dataclasses import dataclass

import numpy as np
from numba import njit

from theorycheck.divergence.descent import descend, escape, scan, solve_at
from theorycheck.divergence.dual import POWER, QUARTIC, RESTART_SIZE, Cone, Reals

Box = tuple[float, float, float, float]
"""The least and greatest a, then the least and greatest b."""

_POLISH = 1e-10


@dataclass(frozen=True)
class Leaf:
    """A quartic q >= `floor` that bounds KL from below on one box; see `dual` for its form."""

    coefficients: tuple[float, ...]
    floor: float


@dataclass(frozen=True)
class Cut:
    axis: int
    at: float


@dataclass(frozen=True)
class Cover:
    """A binary tree of boxes. Node n's halves are nodes 2n and 2n + 1, and the root is node 1."""

    root: Box
    nodes: dict[int, Leaf | Cut]
    marks: tuple[int, int, int]
    """Two atoms that rule out a larger a, then one that rules out a larger b."""


@dataclass(frozen=True)
class Optimum:
    value: float
    a: float
    b: float
    lower: float
    cover: Cover


def halves(box: Box, cut: Cut) -> tuple[Box, Box]:
    a_low, a_high, b_low, b_high = box
    if cut.axis == 0:
        return (a_low, cut.at, b_low, b_high), (cut.at, a_high, b_low, b_high)
    return (a_low, a_high, b_low, cut.at), (a_low, a_high, cut.at, b_high)


class BranchAndBound:
    """The search for one standardised law, whose values are in increasing order."""

    def __init__(self, cone: Cone, values: Reals, weights: Reals, gap: float) -> None:
        self.cone, self.values, self.weights, self.gap = cone, values, weights, gap
        self.restart, self.point = np.zeros(RESTART_SIZE), np.zeros(RESTART_SIZE)
        self.best = (math.inf, 1.0, gap)
        self.scaled = cone[0] != POWER

    def descend_from(self, a: float, b: float) -> None:
        problem = self.cone, self.values, self.weights, self.gap
        self.best = min(self.best, descend(*problem, (a, b), self.restart, self.point, _POLISH))

    def locally(self) -> None:
        """Find a good point, with no promise that it is the best."""
        if not self.scaled:
            self.descend_from(1.0, self.gap)
            return
        value, b = escape(self.cone[1])
        self.best = (value, 0.0, b)
        if len(self.values) > 1:
            a = scan(self.cone, self.values, self.weights, self.gap, self.restart, self.point)
            self.descend_from(a, a * self.gap)

    def globally(self, tolerance: float, most_boxes: int) -> Optimum:
        """Split the box with the least bound until that is within `tolerance` of the best value."""
        self.locally()
        root, marks = self._region()
        nodes: dict[int, Leaf | Cut] = {}
        queue: list[tuple[float, int, Box, Leaf]] = []

        def add(node: int, box: Box, inherited: Leaf) -> None:
            bound, leaf = self._bound(box, inherited, tolerance)
            nodes[node] = leaf
            heapq.heappush(queue, (bound, node, box, leaf))

        add(1, root, Leaf((0.0, 0.0, 0.0, 0.0), 0.5))
        while queue[0][0] < self.best[0] * (1 - tolerance) and len(queue) < most_boxes:
            _, node, box, leaf = heapq.heappop(queue)
            nodes[node] = cut = self._cut(box)
            for side, half in enumerate(halves(box, cut)):
                add(2 * node + side, half, leaf)
        return Optimum(*self.best, max(queue[0][0], 0.0), Cover(root, nodes, marks))

    def _clipped(self, box: Box) -> Box:
        a_low, a_high, b_low, b_high = box
        return a_low, min(a_high, b_high / self.gap), max(b_low, a_low * self.gap), b_high

    def _cut(self, box: Box) -> Cut:
        a_low, a_high, b_low, b_high = self._clipped(box)
        if a_high - a_low > b_high - b_low:
            return Cut(0, (a_low + a_high) / 2)
        return Cut(1, (b_low + b_high) / 2)

    def _bound(self, box: Box, leaf: Leaf, tolerance: float) -> tuple[float, Leaf]:
        """Try the parent's quartic, the centre's, then those of the corners where they fail."""
        law, excess = (self.values, self.weights), self.cone[1] if self.scaled else 0.0
        bound = _box_bound(*law, excess, self.gap, box, leaf.coefficients, leaf.floor)[0]
        a_low, a_high, b_low, b_high = self._clipped(box)
        a, b = (a_low + a_high) / 2, (b_low + b_high) / 2
        steep = (QUARTIC, excess, 0.0) if self.scaled else self.cone
        for cone in (steep, steep, self.cone):
            level, restart = self.best[0], np.zeros(RESTART_SIZE)
            if bound >= level * (1 - tolerance):
                break
            value = solve_at(cone, *law, a, b, restart, self.point, tolerance / 10, level)[0]
            found = self.point[:4] * (1 if self.scaled else -1, 1, 1, 1)
            if value < level * (1 - tolerance / 4):
                self.descend_from(a, b)
            # Mixing in the constant 1 keeps q above a floor, and costs that share of the value.
            for floor in (0.3, tolerance / 40):
                mixed = Leaf(tuple((found * (1 - 2 * floor)).tolist()), floor)
                own, a, b = _box_bound(*law, excess, self.gap, box, mixed.coefficients, floor)
                if own > bound:
                    bound, leaf = own, mixed
        return bound, leaf

    def _region(self) -> tuple[Box, tuple[int, int, int]]:
        """Outside this box, too much of the law would lie far out for Chebyshev's inequality."""
        values, weights, level = self.values, self.weights, 1.01 * self.best[0]
        below, above = np.cumsum(weights), np.cumsum(weights[::-1])

        def too_far(mass: Reals) -> Reals:
            with np.errstate(over="ignore"):
                return np.asarray(np.exp(np.minimum((level / mass + 1) / 2, 600)) / np.sqrt(mass))

        low = high = 0
        a_low = a_high = 0.0 if self.scaled else 1.0
        if self.scaled and len(values) > 1:
            masses = np.r_[below[:-1], above[:-1]] * (1 - 1e-12)
            lows, highs = np.searchsorted(below, masses), np.searchsorted(above, masses)
            highs = len(values) - 1 - highs
            with np.errstate(divide="ignore", over="ignore"):
                limits = 2 * too_far(masses) / np.maximum(values[highs] - values[lows], 0)
            best = int(np.argmin(limits))
            low, high, a_high = int(lows[best]), int(highs[best]), float(limits[best])
        ends = too_far(below) + a_high * np.maximum(values, 0)
        last = int(np.argmin(ends))
        b_high = max(float(ends[last]), 1.01 * a_low * self.gap)
        return (a_low, a_high, 0.0, b_high), (low, high, last)


@njit(cache=True, error_model="numpy")
def _box_bound(
    values: Reals,
    weights: Reals,
    excess: float,
    gap: float,
    box: Box,
    x: tuple[float, ...],
    floor: float,
) -> tuple[float, float, float]:
    """A lower bound on E log q over the feasible part of a box, and the corner that sets it.

    Round each atom q is at least a concave quadratic, whose logarithm is concave in (a, b).
    `certificates._leaf_bound` is the same in ball arithmetic.
    """
    a_low, b_high = box[0], box[3]
    a_high, b_low = min(box[1], b_high / gap), max(box[2], a_low * gap)
    corner_a = (a_low, a_high, a_low, min(a_high, b_low / gap), a_high)
    corner_b = (b_high, b_high, b_low, b_low, max(b_low, a_high * gap))
    a, b = (a_low + a_high) / 2, (b_low + b_high) / 2
    totals, rises = np.zeros(5), np.zeros(5)
    for i in range(len(values)):
        z = a * values[i] - b
        square = (z - 1) * (z + 1)
        level = x[0] * z + x[1] * square + x[2] * (square * square - excess)
        slope = x[0] + 2 * z * (x[1] + 2 * x[2] * square)
        reach = (a_high - a) * abs(values[i]) + (b_high - b)
        bend = max(0.0, 4 * x[2] * abs(z) * reach - x[1] - x[2] * (6 * square + 4))
        least = math.inf
        for k in range(5):
            move = (corner_a[k] - a) * values[i] - (corner_b[k] - b)
            rises[k] = level + move * (slope - bend * move)
            least = min(least, rises[k])
        for k in range(5):
            totals[k] += weights[i] * (
                math.log1p(rises[k]) if least > floor - 1 else math.log(floor)
            )
    worst = 0
    for k in range(5):
        if totals[k] < totals[worst]:
            worst = k
    return totals[worst], corner_a[worst], corner_b[worst]
