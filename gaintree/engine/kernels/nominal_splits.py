"""Score the nominal features."""

from typing import Any

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.compiler import hot
from gaintree.engine.kernels.criteria import by_ratio, measure, score_split, term, weigh
from gaintree.engine.kernels.state import (
    CANDIDATE,
    DEVIATION,
    INDEX,
    TOO_FEW_ROWS,
    VALUES,
    VARIANCE,
    WEIGHT,
    Data,
    Rules,
    Scores,
    Scratch,
    Tally,
)
from gaintree.engine.kernels.subsets import score_subsets


@hot
def tally_categories(
    data: Data,
    tally: Tally,
    scratch: Scratch,
    classes: int,
    weights: Floats | None,
    rows: Ints,
    columns: tuple[int, int],
) -> None:
    """One pass over the node's rows counts the classes under every value of a range of nominal features."""
    stride = classes & INDEX
    for index in range(len(rows)):
        row = rows[index] & INDEX
        weight, slots = weigh(weights, row), data.slots[row][columns[0] : columns[1]]
        if isinstance(weight, float) and data.impurity == VARIANCE:
            deviation = scratch.deviation[row]
            for column in range(len(slots)):
                cell = 2 * (slots[column] & INDEX)
                sums = tally.cells[cell + WEIGHT] + weight, tally.cells[cell + DEVIATION] + deviation
                tally.cells[cell + WEIGHT], tally.cells[cell + DEVIATION] = sums
        else:
            label = scratch.local[data.target[row]] & INDEX
            for column in range(len(slots)):
                tally.cells[slots[column] * stride + label] += weight


@hot
def varies(data: Data, rows: Ints, column: int) -> bool:
    first, found = data.slots[rows[0] & INDEX, column & INDEX], False
    for row in rows:
        found |= data.slots[row & INDEX, column & INDEX] != first
    return found


@hot
def clear_categories(data: Data, tally: Tally, scratch: Scratch, classes: int, rows: Ints) -> None:
    """Undo `tally_categories`, for features that will not be gathered."""
    for row in rows:
        cells, slots = tally.cells[scratch.local[data.target[row]] :], data.slots[row]
        for column in range(len(slots)):
            cells[slots[column] * classes] = 0
            if data.impurity == VARIANCE:
                cells[slots[column] * classes + DEVIATION] = 0


@hot
def gather(data: Data, tally: Tally, scratch: Scratch, classes: int, rows: Ints, column: int) -> int:
    """Move a feature's cells into `parts` and `known`, and say how many values it has at the node."""
    gap, slots = data.first_slot[column], data.first_slot[column + 1] - data.first_slot[column]
    cells, known, parts = tally.cells, tally.known, 0
    for label in range(classes):
        known[label] = cells[gap * classes + label & INDEX] = 0
    # A small node reaches its values through its rows, so that thousands of absent ones cost nothing.
    few = slots <= 2 * len(rows)
    for index in range(slots - 1 if few else len(rows)):
        slot, found = gap + 1 + index if few else int(data.slots[rows[index] & INDEX, column & INDEX]), False
        for label in range(classes):
            amount = cells[slot * classes + label & INDEX]
            cells[slot * classes + label & INDEX], tally.parts[parts * classes + label & INDEX] = 0, amount
            known[label] += amount
            found |= amount != 0
        scratch.part_slot[parts & INDEX] = slot
        parts += int(found)
    return parts


@hot
def score_category(
    data: Data,
    rules: Rules,
    tally: Tally,
    scratch: Scratch,
    classes: int,
    weight: Any,
    rows: Ints,
    scores: Scores,
    feature: int,
    to_beat: float,
) -> None:
    """A feature that cannot lower the mass by `to_beat` is left unscored."""
    parts = gather(data, tally, scratch, classes, rows, data.place[feature])
    if parts < 2:
        return
    known, before = measure(data, tally.known, 0, classes)
    after, sizes, large = 0.0, 0.0, 0
    for part in range(parts):
        size, part_mass = measure(data, tally.parts, part * classes, classes)
        after += part_mass
        sizes += term(data.impurity, size, data.table) if by_ratio(rules) else 0.0
        large += int(size >= rules.min_leaf - rules.slack)
    if before - after < to_beat:  # no two subsets do better than a branch for each value
        return
    allowed = large >= 2
    if rules.branching != VALUES:
        after, left, scores.ties[feature] = score_subsets(
            data, rules, tally, scratch, classes, parts, weight, scores
        )
        sizes = term(data.impurity, left, data.table) + term(data.impurity, known - left, data.table)
        allowed = left > 0
    scores.standing[feature] = CANDIDATE if allowed else TOO_FEW_ROWS
    score_split(data, rules, scores, feature, before - after, weight, known, sizes)
