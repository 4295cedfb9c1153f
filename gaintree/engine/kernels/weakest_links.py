"""The strength at which weakest-link pruning cuts each node (Breiman et al., 1984)."""

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.compiler import no_alloc
from gaintree.engine.tree import NONE


@no_alloc
def meld(strength: Floats, left: Ints, right: Ints, one: int, other: int) -> int:
    """Join two skew heaps, with the strongest link on top."""
    top = last = NONE
    while one != NONE or other != NONE:
        if one == NONE or (other != NONE and strength[other] > strength[one]):
            one, other = other, one
        if last == NONE:
            top = one
        else:
            left[last] = one
        if other == NONE:
            break
        last, one = one, right[one]
        right[last] = left[last]
        left[last] = NONE
    return top


def link_strengths(parent: Ints, saved: Floats, added: Floats) -> Floats:
    """`saved` is the risk that each node's own split saves, and `added` the leaves that it adds.

    A link that is stronger than its ancestor is cut together with that one, so the two become one link. Each
    subtree keeps its links in a heap, to find those. The result never grows on the way down the tree.
    """
    size = len(parent)
    strength, heap = np.zeros(size), np.zeros(size, np.int64) + NONE
    left, right = heap.copy(), heap.copy()
    for node in range(size - 1, -1, -1):
        if added[node] == 0:
            continue
        top = heap[node]
        while top != NONE and strength[top] >= saved[node] / added[node]:
            saved[node] += saved[top]
            added[node] += added[top]
            top = meld(strength, left, right, left[top], right[top])
        strength[node], left[node] = saved[node] / added[node], top
        if node:
            heap[parent[node]] = meld(strength, left, right, heap[parent[node]], node)
    for node in range(1, size):
        strength[node] = min(strength[node], strength[parent[node]])
    return strength
