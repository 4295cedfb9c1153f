"""Sort the values of a nominal feature by `part_key`, and then by slot, into `part_order`."""

from gaintree.engine.kernels.marks import hot
from gaintree.engine.kernels.state import INDEX, Scratch

MOST_RANKED = 8  # up to here, to compare all pairs costs less than a sort's unforeseen jumps


@hot
def precedes(scratch: Scratch, one: int, other: int) -> int:
    keys, slots, one, other = scratch.part_key, scratch.part_slot, one & INDEX, other & INDEX
    return int((keys[one] < keys[other]) | (keys[one] == keys[other]) & (slots[one] < slots[other]))


@hot
def merge(scratch: Scratch, start: int, middle: int, end: int) -> None:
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
                merge(scratch, middle - run, middle, min(middle + run, parts))
        run *= 2
