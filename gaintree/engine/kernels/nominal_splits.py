"""Count the classes under each value of the nominal features, and score their splits."""

from typing import Any

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels import state
from gaintree.engine.kernels.compiler import no_alloc
from gaintree.engine.kernels.criteria import by_ratio, score_split, term, weight_and_impurity, weight_of
from gaintree.engine.kernels.state import DEVIATION, INDEX, WEIGHT, ClassCounts, Data, Rules, Scores, Scratch
from gaintree.engine.kernels.subsets import score_subsets


@no_alloc
def count_categories(
    data: Data,
    counts: ClassCounts,
    scratch: Scratch,
    classes: int,
    weights: Floats | None,
    rows: Ints,
    columns: tuple[int, int],
) -> None:
    """One pass over the node's rows counts the classes under every value of a range of nominal features."""
    stride = classes & INDEX
    for key in rows:
        row = key & INDEX
        weight, slots = weight_of(weights, row), data.slots[row][columns[0] : columns[1]]
        if isinstance(weight, float) and data.impurity == state.VARIANCE:
            deviation = scratch.deviation[row]
            for column in range(len(slots)):
                cell = 2 * (slots[column] & INDEX)
                sums = counts.cells[cell + WEIGHT] + weight, counts.cells[cell + DEVIATION] + deviation
                counts.cells[cell + WEIGHT], counts.cells[cell + DEVIATION] = sums
        else:
            label = scratch.local[data.target[row]] & INDEX
            for column in range(len(slots)):
                counts.cells[slots[column] * stride + label] += weight


@no_alloc
def varies(data: Data, rows: Ints, column: int) -> bool:
    first, found = data.slots[rows[0] & INDEX, column & INDEX], False
    for row in rows:
        found |= data.slots[row & INDEX, column & INDEX] != first
    return found


@no_alloc
def clear_categories(data: Data, counts: ClassCounts, scratch: Scratch, classes: int, rows: Ints) -> None:
    """Undo `count_categories`, for features that will not be gathered."""
    for row in rows:
        cells, slots = counts.cells[scratch.local[data.target[row]] :], data.slots[row]
        for column in range(len(slots)):
            cells[slots[column] * classes] = 0
            if data.impurity == state.VARIANCE:
                cells[slots[column] * classes + DEVIATION] = 0


@no_alloc
def gather(data: Data, counts: ClassCounts, scratch: Scratch, classes: int, rows: Ints, column: int) -> int:
    """Move a feature's cells into `by_value` and `known`, and say how many values it has at the node."""
    missing_slot, slots = data.first_slot[column], data.first_slot[column + 1] - data.first_slot[column]
    cells, known, values = counts.cells, counts.known, 0
    for label in range(classes):
        known[label] = cells[missing_slot * classes + label & INDEX] = 0
    # A small node reaches its values through its rows, so that thousands of absent ones cost nothing.
    few = slots <= 2 * len(rows)
    for index in range(slots - 1 if few else len(rows)):
        slot = missing_slot + 1 + index if few else int(data.slots[rows[index] & INDEX, column & INDEX])
        found = False
        for label in range(classes):
            amount = cells[slot * classes + label & INDEX]
            cells[slot * classes + label & INDEX] = 0
            counts.by_value[values * classes + label & INDEX] = amount
            known[label] += amount
            found |= amount != 0
        scratch.value_slot[values & INDEX] = slot
        values += int(found)
    return values


@no_alloc
def score_category(
    data: Data,
    rules: Rules,
    counts: ClassCounts,
    scratch: Scratch,
    classes: int,
    weight: Any,
    rows: Ints,
    scores: Scores,
    feature: int,
    to_beat: float,
) -> None:
    """A feature that cannot lower the weighted impurity by `to_beat` is left unscored."""
    values = gather(data, counts, scratch, classes, rows, data.place[feature])
    if values < 2:
        return
    known, before = weight_and_impurity(data, counts.known, 0, classes)
    after, sizes, large = 0.0, 0.0, 0
    for value in range(values):
        size, impurity = weight_and_impurity(data, counts.by_value, value * classes, classes)
        after += impurity
        sizes += term(data.impurity, size, data.table) if by_ratio(rules) else 0.0
        large += int(size >= rules.min_leaf - rules.slack)
    if before - after < to_beat:  # no two subsets do better than a branch for each value
        return
    allowed = large >= 2
    if rules.branching != state.VALUES:
        after, left, scores.ties[feature] = score_subsets(
            data, rules, counts, scratch, classes, values, weight, scores
        )
        sizes = term(data.impurity, left, data.table) + term(data.impurity, known - left, data.table)
        allowed = left > 0
    scores.status[feature] = state.CANDIDATE if allowed else state.TOO_FEW_ROWS
    score_split(data, rules, scores, feature, before - after, weight, known, sizes)
