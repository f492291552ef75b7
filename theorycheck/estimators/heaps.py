"""A binary heap of (key, amount) pairs with the least key on top, in raw memory.

Entries lie `SPACING` floats apart, so that two heaps can interleave in one growing array.
"""

from theorycheck.formulas.native import Pointer, helper

SPACING = 4
MERGED = 64
"""In a heap no larger than this, equal keys share an entry, so a finite law never fills it."""


@helper
def push(heap: Pointer, size: int, key: float, amount: float) -> int:
    """Add to a heap that has `size` entries, and return its new size."""
    for place in range(size if size <= MERGED else 0):
        if heap[SPACING * place] == key:
            heap[SPACING * place + 1] += amount
            return size
    place = size
    while place > 0:
        parent = (place - 1) >> 1
        if heap[SPACING * parent] <= key:
            break
        heap[SPACING * place] = heap[SPACING * parent]
        heap[SPACING * place + 1] = heap[SPACING * parent + 1]
        place = parent
    heap[SPACING * place], heap[SPACING * place + 1] = key, amount
    return size + 1


@helper
def drop_top(heap: Pointer, size: int) -> None:
    last = size - 1
    key, amount = heap[SPACING * last], heap[SPACING * last + 1]
    place, child = 0, 1
    while child < last:
        if child + 1 < last and heap[SPACING * (child + 1)] < heap[SPACING * child]:
            child += 1
        if key <= heap[SPACING * child]:
            break
        heap[SPACING * place] = heap[SPACING * child]
        heap[SPACING * place + 1] = heap[SPACING * child + 1]
        place, child = child, 2 * child + 1
    heap[SPACING * place], heap[SPACING * place + 1] = key, amount


@helper
def sums_up_to(heap: Pointer, size: int, limit: float) -> tuple[float, float]:
    """The sums of the negative and of the positive amounts whose keys are at most the limit."""
    negative = positive = 0.0
    node = 1  # counted from 1, so that the children of a node are 2*node and 2*node + 1
    while True:
        if node <= size and heap[SPACING * (node - 1)] <= limit:
            amount = heap[SPACING * (node - 1) + 1]
            if amount < 0:
                negative += amount
            else:
                positive += amount
            node *= 2
        else:
            while node & 1:
                node >>= 1
            if node == 0:
                return negative, positive
            node += 1
