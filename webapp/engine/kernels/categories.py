"""Score the nominal features."""

from webapp.engine.arrays import Floats, Ints
from webapp.engine.kernels.criteria import mass, term, weigh
from webapp.engine.kernels.marks import hot
from webapp.engine.kernels.state import (
    CANDIDATE,
    ONE_VALUE,
    ROW_MASK,
    SLACK,
    TOO_FEW_ROWS,
    Data,
    Rules,
    Scores,
    Scratch,
    Tally,
)


@hot
def tally_categories(
    data: Data, tally: Tally, scratch: Scratch, classes: int, weights: Floats | None, rows: Ints
) -> None:
    """One pass over the node's rows counts the classes under every value of every nominal feature."""
    for key in rows:
        row = key & ROW_MASK
        cells, weight = tally.cells[scratch.local[data.target[row]] :], weigh(weights, row)
        slots = data.slots[row]
        for column in range(len(slots)):
            cells[slots[column] * (classes & ROW_MASK)] += weight


@hot
def score_values(
    data: Data, rules: Rules, tally: Tally, classes: int, rows: Ints, scores: Scores, feature: int
) -> None:
    """Score a branch for each value, and clear the feature's cells."""
    column, cells, known, table = data.place[feature], tally.cells, tally.left, data.table
    gap, slots = data.first_slot[column], data.first_slot[column + 1] - data.first_slot[column]
    node_weight, known_weight, after, branches, large = 0, 0, 0.0, 0, 0
    known[:classes] = 0
    # A small node reaches its values through its rows, so that thousands of absent ones cost nothing.
    for index in range(min(slots, len(rows))):
        slot = gap + index if slots <= len(rows) else int(data.slots[rows[index], column])
        size, terms = 0, 0.0
        for label in range(classes):
            amount = cells[slot * classes + label]
            cells[slot * classes + label] = 0
            size += amount
            terms += term(amount, table)
            known[label] += amount * (slot != gap)
        node_weight += size
        if slot != gap and size > 0:
            known_weight += size
            after += mass(size, terms, table)
            branches += 1
            large += int(size >= rules.min_leaf - SLACK)

    terms = 0.0
    for label in range(classes):
        terms += term(known[label], table)
    scores.standing[feature] = ONE_VALUE if branches < 2 else CANDIDATE if large >= 2 else TOO_FEW_ROWS
    scores.gain[feature] = max(mass(known_weight, terms, table) - after, 0.0) / node_weight
