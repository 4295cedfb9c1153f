"""Arrange the columns of a file that says which is the class, and which are no features."""

from gaintree.tables import notes
from gaintree.tables.grid import Grid


def arrange_columns(grid: Grid) -> None:
    """Put the class last, where the target is looked for, and leave out what is neither it nor a feature."""
    features, classes, others = (
        [at for at in range(len(grid.columns)) if grid.said_of(at).role == role]
        for role in ("feature", "class", "other")
    )
    if others:
        grid.notes.append(notes.columns_left_out([grid.titles[at] for at in others[: notes.MOST_QUOTED + 1]]))
    if classes and features and classes[-1] < features[-1]:
        grid.notes.append(notes.class_moved(grid.titles[classes[-1]]))
    grid.keep(features + classes)
