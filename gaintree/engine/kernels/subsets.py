"""Find the best way to part the values of a nominal feature in two.

Each search is a walk in which one value changes sides at every step. For two classes and for regression,
the best subsets are a prefix of the values in order of their mean (Breiman et al., 1984).
"""

import math
from typing import Any

from gaintree.engine.arrays import Ints
from gaintree.engine.kernels.compiler import hot
from gaintree.engine.kernels.criteria import measure
from gaintree.engine.kernels.state import (
    DEVIATION,
    INDEX,
    ONE_VS_REST,
    VARIANCE,
    Data,
    Rules,
    Scores,
    Scratch,
    Tally,
)

EXHAUSTIVE_VALUES = 12
ORDERED_CLASSES = 8  # past that many values, they are put in order by each of up to this many classes
# The walks. A class's number stands for the prefixes in order of that class's share.
SINGLES, EVERY_SUBSET = -1, -2


@hot
def arrange(data: Data, tally: Tally, scratch: Scratch, classes: int, parts: int, walk: int) -> None:
    """Sort `part_order` by the walk's key, and then by value."""
    for part in range(parts):
        scratch.part_key[part] = 0.0
        if walk >= 0:
            size = measure(data, tally.parts, part * classes, classes)[0]
            scratch.part_key[part] = tally.parts[part * classes + walk & INDEX] / size
    sort_parts(scratch, parts)


@hot
def is_left(walk: int, step: Any, place: Any) -> Any:
    """Whether the value at this place in the order is on the left after this step. Also takes arrays."""
    if walk == EVERY_SUBSET:
        return (step + 1 ^ step + 1 >> 1) >> place & 1 == 1  # a Gray code
    return place == step if walk == SINGLES else place <= step


@hot
def take_step(tally: Tally, scratch: Scratch, classes: int, walk: int, step: int) -> None:
    place = step
    if walk == EVERY_SUBSET:
        place = 0
        while step + 1 >> place & 1 == 0:
            place += 1
    first, sign = scratch.part_order[place & INDEX] * classes, 1 if is_left(walk, step, place) else -1
    kept = step > 0 and walk != SINGLES
    for label in range(classes):
        tally.left[label] = left = sign * tally.parts[first + label & INDEX] + (
            tally.left[label] if kept else 0
        )
        tally.right[label] = tally.known[label] - left


@hot
def walks(branching: int, impurity: int, present: Ints, as_two_classes: bool, parts: int) -> tuple[int, int]:
    """The range of the walks to take. `present` has the classes at the node, in order of their first row."""
    if branching == ONE_VS_REST:
        return SINGLES, SINGLES + 1
    if impurity == VARIANCE:
        return DEVIATION, DEVIATION + 1
    if as_two_classes:
        first = int(len(present) == 2 and present[1] < present[0])  # as in rpart, for equal shares
        return first, first + 1
    if parts <= EXHAUSTIVE_VALUES:
        return EVERY_SUBSET, EVERY_SUBSET + 1
    return SINGLES, min(len(present), ORDERED_CLASSES)


@hot
def steps_in(walk: int, parts: int) -> int:
    return (1 << parts - 1) - 1 if walk == EVERY_SUBSET else parts - int(walk != SINGLES or parts == 2)


@hot
def score_subsets(
    data: Data,
    rules: Rules,
    tally: Tally,
    scratch: Scratch,
    classes: int,
    parts: int,
    weight: Any,
    scores: Scores,
) -> tuple[float, Any, int]:
    """The least mass, the weight on one side (0 if the limits allow no split) and the ties. Fills `side`."""
    best, best_left, best_walk, best_step, ties = math.inf, 0 * weight, 0, 0, 0
    as_two_classes = data.classes == 2 or (classes <= 2 and rules.min_leaf == 0)
    first, last = walks(rules.branching, data.impurity, scratch.present[:classes], as_two_classes, parts)
    for walk in range(first, last):
        arrange(data, tally, scratch, classes, parts, walk)
        for step in range(steps_in(walk, parts)):
            take_step(tally, scratch, classes, walk, step)
            left, left_mass = measure(data, tally.left, 0, classes)
            right, right_mass = measure(data, tally.right, 0, classes)
            if min(left, right) < rules.min_leaf - rules.slack:
                continue
            if left_mass + right_mass < best - rules.tie * weight:
                best, best_left, best_walk, best_step, ties = left_mass + right_mass, left, walk, step, 0
            elif left_mass + right_mass <= best + rules.tie * weight and walk == best_walk:
                ties += 1
    if best == math.inf:
        return best, best_left, 0

    if best_walk != last - 1:
        arrange(data, tally, scratch, classes, parts, best_walk)
    # The first branch is that of the first value, or of the one that stands against the rest.
    lowest, lowest_slot = 0, INDEX
    for place in range(parts):
        slot = scratch.part_slot[scratch.part_order[place] & INDEX]
        lowest, lowest_slot = place if slot < lowest_slot else lowest, min(slot, lowest_slot)
    first_side = rules.branching == ONE_VS_REST or is_left(best_walk, best_step, lowest)
    for place in range(parts):
        slot = scratch.part_slot[scratch.part_order[place] & INDEX]
        scores.side[slot & INDEX] = is_left(best_walk, best_step, place) != first_side
    return best, best_left, ties


MOST_RANKED = 8  # up to here, to compare all pairs costs less than a sort's unforeseen jumps


@hot
def precedes(scratch: Scratch, one: int, other: int) -> int:
    keys, slots, one, other = scratch.part_key, scratch.part_slot, one & INDEX, other & INDEX
    return int((keys[one] < keys[other]) | (keys[one] == keys[other]) & (slots[one] < slots[other]))


@hot
def merge_runs(scratch: Scratch, start: int, middle: int, end: int) -> None:
    order, spare, left, right = scratch.part_order, scratch.cursor, start, middle
    for index in range(start, middle):
        spare[index & INDEX] = order[index & INDEX]
    while left < middle and right < end:
        one, other = spare[left & INDEX], order[right & INDEX]
        jumps = precedes(scratch, other, one)
        order[left + right - middle & INDEX] = one + jumps * (other - one)
        left, right = left + 1 - jumps, right + jumps
    for index in range(left, middle):
        order[index + end - middle & INDEX] = spare[index & INDEX]


@hot
def sort_parts(scratch: Scratch, parts: int) -> None:
    """Runs are put in order by counting, and then merged."""
    order, run = scratch.part_order, MOST_RANKED
    for part in range(parts):
        place = first = part - part % run
        for other in range(first, min(first + run, parts)):
            place += precedes(scratch, other, part)
        order[place & INDEX] = part
    while run < parts:
        for middle in range(run, parts, 2 * run):
            if precedes(scratch, order[middle], order[middle - 1]):
                merge_runs(scratch, middle - run, middle, min(middle + run, parts))
        run *= 2
