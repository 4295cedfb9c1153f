"""Find the best way to split the values of a nominal feature in two.

Each search is a walk in which one value changes sides at every step. For two classes and for regression,
the best subsets are a prefix of the values in order of their mean (Breiman et al., 1984).
"""

import math
from typing import Any

from gaintree.engine.arrays import Ints
from gaintree.engine.kernels import state
from gaintree.engine.kernels.compiler import no_alloc
from gaintree.engine.kernels.criteria import weight_and_impurity
from gaintree.engine.kernels.state import INDEX, ClassCounts, Data, Rules, Scores, Scratch

EXHAUSTIVE_VALUES = 12
ORDERED_CLASSES = 8  # past that many values, they are put in order by each of up to this many classes
MOST_RANKED = 8  # up to here, to compare all pairs costs less than a sort's unforeseen jumps
# The walks. A class's number stands for the prefixes in order of that class's share.
SINGLES, EVERY_SUBSET = -1, -2


@no_alloc
def sort_for_walk(
    data: Data, counts: ClassCounts, scratch: Scratch, classes: int, values: int, walk: int
) -> None:
    """Sort `value_order` by the walk's key, and then by value."""
    for value in range(values):
        scratch.value_key[value] = 0.0
        if walk >= 0:
            size = weight_and_impurity(data, counts.by_value, value * classes, classes)[0]
            scratch.value_key[value] = counts.by_value[value * classes + walk & INDEX] / size
    sort_values(scratch, values)


@no_alloc
def is_left(walk: int, step: Any, place: Any) -> Any:
    """Whether the value at this place in the order is on the left after this step. Also takes arrays."""
    if walk == EVERY_SUBSET:
        return (step + 1 ^ step + 1 >> 1) >> place & 1 == 1  # a Gray code
    return place == step if walk == SINGLES else place <= step


@no_alloc
def take_step(counts: ClassCounts, scratch: Scratch, classes: int, walk: int, step: int) -> None:
    place = step
    if walk == EVERY_SUBSET:
        place = 0
        while step + 1 >> place & 1 == 0:
            place += 1
    first, sign = scratch.value_order[place & INDEX] * classes, 1 if is_left(walk, step, place) else -1
    kept = step > 0 and walk != SINGLES
    for label in range(classes):
        left = sign * counts.by_value[first + label & INDEX] + (counts.left[label] if kept else 0)
        counts.left[label], counts.right[label] = left, counts.known[label] - left


@no_alloc
def walks(branching: int, impurity: int, present: Ints, as_two_classes: bool, values: int) -> tuple[int, int]:
    """The range of the walks to take. `present` has the classes at the node, in order of their first row."""
    if branching == state.ONE_VS_REST:
        return SINGLES, SINGLES + 1
    if impurity == state.VARIANCE:
        return state.DEVIATION, state.DEVIATION + 1
    if as_two_classes:
        first = int(len(present) == 2 and present[1] < present[0])  # as in rpart, for equal shares
        return first, first + 1
    if values <= EXHAUSTIVE_VALUES:
        return EVERY_SUBSET, EVERY_SUBSET + 1
    return SINGLES, min(len(present), ORDERED_CLASSES)


@no_alloc
def steps_in(walk: int, values: int) -> int:
    return (1 << values - 1) - 1 if walk == EVERY_SUBSET else values - int(walk != SINGLES or values == 2)


@no_alloc
def score_subsets(
    data: Data,
    rules: Rules,
    counts: ClassCounts,
    scratch: Scratch,
    classes: int,
    values: int,
    weight: Any,
    scores: Scores,
) -> tuple[float, Any, int]:
    """The least weighted impurity, one side's weight (0 if no split is allowed), the ties. Fills `side`."""
    best, best_left, best_walk, best_step, ties = math.inf, 0 * weight, 0, 0, 0
    as_two_classes = data.classes == 2 or (classes <= 2 and rules.min_leaf == 0)
    first, last = walks(rules.branching, data.impurity, scratch.present[:classes], as_two_classes, values)
    for walk in range(first, last):
        sort_for_walk(data, counts, scratch, classes, values, walk)
        for step in range(steps_in(walk, values)):
            take_step(counts, scratch, classes, walk, step)
            left, left_impurity = weight_and_impurity(data, counts.left, 0, classes)
            right, right_impurity = weight_and_impurity(data, counts.right, 0, classes)
            if min(left, right) < rules.min_leaf - rules.slack:
                continue
            after = left_impurity + right_impurity
            if after < best - rules.tie * weight:
                best, best_left, best_walk, best_step, ties = after, left, walk, step, 0
            elif after <= best + rules.tie * weight and walk == best_walk:
                ties += 1
    if best == math.inf:
        return best, best_left, 0

    if best_walk != last - 1:
        sort_for_walk(data, counts, scratch, classes, values, best_walk)
    # The first branch is that of the first value, or of the one that stands against the rest.
    lowest, lowest_slot = 0, INDEX
    for place in range(values):
        slot = scratch.value_slot[scratch.value_order[place] & INDEX]
        lowest, lowest_slot = place if slot < lowest_slot else lowest, min(slot, lowest_slot)
    first_side = rules.branching == state.ONE_VS_REST or is_left(best_walk, best_step, lowest)
    for place in range(values):
        slot = scratch.value_slot[scratch.value_order[place] & INDEX]
        scores.side[slot & INDEX] = is_left(best_walk, best_step, place) != first_side
    return best, best_left, ties


@no_alloc
def precedes(scratch: Scratch, one: int, other: int) -> int:
    keys, slots, one, other = scratch.value_key, scratch.value_slot, one & INDEX, other & INDEX
    return int((keys[one] < keys[other]) | (keys[one] == keys[other]) & (slots[one] < slots[other]))


@no_alloc
def merge_runs(scratch: Scratch, start: int, middle: int, end: int) -> None:
    order, spare, left, right = scratch.value_order, scratch.cursor, start, middle
    for index in range(start, middle):
        spare[index & INDEX] = order[index & INDEX]
    while left < middle and right < end:
        one, other = spare[left & INDEX], order[right & INDEX]
        jumps = precedes(scratch, other, one)
        order[left + right - middle & INDEX] = one + jumps * (other - one)
        left, right = left + 1 - jumps, right + jumps
    for index in range(left, middle):
        order[index + end - middle & INDEX] = spare[index & INDEX]


@no_alloc
def sort_values(scratch: Scratch, values: int) -> None:
    """Fill `value_order`, by key and then by slot. A merge sort, since NumPy's sorts allocate."""
    order, run = scratch.value_order, MOST_RANKED
    for value in range(values):
        place = first = value - value % run
        for other in range(first, min(first + run, values)):
            place += precedes(scratch, other, value)
        order[place & INDEX] = value
    while run < values:
        for middle in range(run, values, 2 * run):
            if precedes(scratch, order[middle], order[middle - 1]):
                merge_runs(scratch, middle - run, middle, min(middle + run, values))
        run *= 2
