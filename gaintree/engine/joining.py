"""Make one draft of the top of a tree and the subtrees that were grown apart from it."""

import numpy as np

from gaintree.engine.kernels import drafting
from gaintree.engine.kernels.drafting import COUNTS, LISTED, NODES, PARENT, PLACE, SIZE, Draft

# What the root of a subtree has from the top: where it hangs.
FROM_ABOVE = [PARENT, drafting.BRANCH, drafting.VALUES_FROM, drafting.VALUES_TO]


def join(top: Draft, roots: list[int], subtrees: list[Draft]) -> Draft:
    """Each subtree takes the place of its root, a node that `top` left unsettled."""
    if not subtrees:
        return top
    drafts = [top, *subtrees]
    nodes = np.concatenate([draft.nodes[int(draft is not top) : draft.used[NODES]] for draft in drafts])
    upper, used = nodes[: top.used[NODES]], top.used.copy()

    added = np.zeros(len(upper) + 1, np.int32)  # by place in the top: the nodes that come in before it
    added[upper[roots, PLACE] + 1] = [draft.used[NODES] - 1 for draft in subtrees]
    added = added.cumsum()
    upper[:, SIZE] += added[upper[:, PLACE] + upper[:, SIZE]] - added[upper[:, PLACE]]
    upper[:, PLACE] += added[upper[:, PLACE]]

    for root, draft in zip(roots, subtrees, strict=True):
        shift = np.zeros(drafting.FIELDS, np.int32)
        shift[[drafting.VALUES_FROM, drafting.VALUES_TO]] = used[LISTED]
        shift[[drafting.COUNTS_FROM, drafting.COUNTS_TO]] = used[COUNTS]
        shift[PARENT], shift[PLACE] = used[NODES] - 1, upper[root, PLACE]
        lower = nodes[used[NODES] : used[NODES] + draft.used[NODES] - 1]
        lower += shift
        lower[lower[:, PARENT] == shift[PARENT], PARENT] = root
        settled = draft.nodes[0] + shift
        settled[FROM_ABOVE] = upper[root, FROM_ABOVE]
        upper[root] = settled
        used += draft.used
        used[NODES] -= 1
    return Draft(
        nodes,
        np.concatenate([draft.values[: draft.used[LISTED]] for draft in drafts]),
        np.concatenate([draft.count_class[: draft.used[COUNTS]] for draft in drafts]),
        np.concatenate([draft.count_weight[: draft.used[COUNTS]] for draft in drafts]),
        used,
    )
