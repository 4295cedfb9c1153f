"""A tidy tree, after Reingold and Tilford (1981): subtrees are pushed together until their contours meet."""

from collections.abc import Sequence

SIBLING_GAP = 10
COUSIN_GAP = 18

Contour = list[float]  # how far a subtree reaches to one side of its root, on each of its levels


def centres(parents: Sequence[int], widths: Sequence[float]) -> list[float]:
    """The middle of each node of a tree in preorder, with the root at 0 and each parent over its children."""
    count = len(parents)
    children: list[list[int]] = [[] for _ in range(count)]
    for node in range(1, count):
        children[parents[node]].append(node)
    lefts: list[Contour] = [[width / 2] for width in widths]
    rights: list[Contour] = [[width / 2] for width in widths]
    shifts = [0.0] * count
    for node in reversed(range(count)):
        if not (family := children[node]):
            continue
        near, far = [lefts[child] for child in family], [rights[child] for child in family]
        places = _pack(near, far)
        if len(family) > 2:
            # Packing from both ends and taking the mean spreads small subtrees evenly between large ones.
            backwards = _pack(far[::-1], near[::-1])[::-1]
            places = [
                (place + backwards[0] - back) / 2 for place, back in zip(places, backwards, strict=True)
            ]
        middle = places[-1] / 2
        for child, place in zip(family, places, strict=True):
            shifts[child] = place - middle
        for child in family:
            _extend(lefts[node], lefts[child], -shifts[child])
        for child in reversed(family):
            _extend(rights[node], rights[child], shifts[child])
    for node in range(1, count):
        shifts[node] += shifts[parents[node]]
    return shifts


def _pack(near: list[Contour], far: list[Contour]) -> list[float]:
    """Put each subtree as close as it can go to those before it, with the first at 0."""
    places, front = [0.0], far[0]
    for facing, behind in zip(near[1:], far[1:], strict=True):
        place = front[0] + facing[0] + SIBLING_GAP
        for level in range(1, min(len(front), len(facing))):
            place = max(place, front[level] + facing[level] + COUSIN_GAP)
        places.append(place)
        front = [place + extent for extent in behind] + front[len(behind) :]
    return places


def _extend(contour: Contour, child: Contour, shift: float) -> None:
    """Add to a parent's contour the levels that only this child reaches."""
    contour += [extent + shift for extent in child[len(contour) - 1 :]]
