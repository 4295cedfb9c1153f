"""`read_table`: split a file of any format into a grid, name its columns and infer their types."""

import re
from collections.abc import Callable

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.notes import note
from gaintree.tables.grid import Grid, Record, check_columns
from gaintree.tables.options import Limits, Reading
from gaintree.tables.readers.detection import read_grid
from gaintree.tables.structure.header import name_columns
from gaintree.tables.structure.trimming import drop_empty_columns
from gaintree.tables.table import Table
from gaintree.tables.values.columns import read_columns
from gaintree.tables.values.spelling import excerpt, key

CUTTING = 0.4  # the share of the work that is done once the file is split into cells


def read_table(
    content: bytes, reading: Reading, limits: Limits, progress: Callable[[float], None] | None = None
) -> Table:
    """Read a file of any format. `progress` is told the share done, and may raise to stop the work."""
    report = progress or (lambda share: None)
    report(0)
    grid = read_grid(content, reading, limits)
    drop_empty_columns(grid)
    check_columns(len(grid.columns), limits)
    if len(grid.columns) < 2:
        raise _one_column(grid)
    report(CUTTING)
    names, renamed = name_columns(grid.titles, reading.names)
    grid.notes += renamed
    if 2 * _count_replaced(grid.titles, reading.names) > len(names):
        grid.notes.append(header_replaced(Record(0, grid.titles).text))
    rows = grid.rows
    columns = read_columns(grid, names, reading, lambda share: report(CUTTING + (1 - CUTTING) * share))
    decided = reading.model_copy(update={"merge": reading.merge or "words"} | grid.decided)
    return Table(rows, tuple(columns), decided, tuple(grid.notes), grid.sheets)


@note
def header_replaced(text: str) -> str:
    return _(
        "The first row, “{text}”, was taken as the header, and your names have replaced it. "
        "If it is a row of data, say so."
    ).format(text=text)


def _count_replaced(titles: list[str], names: list[str] | None) -> int:
    pairs = zip(titles, names or (), strict=False)
    return sum(bool(title and name and key(title) != key(name)) for title, name in pairs)


def _one_column(grid: Grid) -> Refusal:
    first = excerpt("".join(grid.titles)) or grid.record(0).text
    message = _("Only one column was found, and a tree needs at least two. The first row is “{text}”.")
    message = message.format(text=first)
    if sign := re.search("[；、]", first):
        message += " " + _("Put commas or tabs between the cells, in place of “{sign}”.").format(sign=sign[0])
    elif re.search("[,;]", first):
        message += " " + _(
            "If a spreadsheet put each line into one cell, split it there with Text to Columns."
        )
    elif " " in first:
        message += " " + _("If values hold spaces, put tabs or commas between the cells.")
    return Refusal(message, "sheet" if grid.sheets else "separator")
