"""Drop repeated header rows, empty columns, and remarks beside the table from a grid."""

from itertools import islice

import numpy as np
import pyarrow.compute as pc

from gaintree.tables import notes
from gaintree.tables.grid import Grid, Record, ragged
from gaintree.tables.values.arrow_strings import Texts
from gaintree.tables.values.spelling import excerpt


def drop_repeated_headers(grid: Grid) -> None:
    """Drop the rows that are the header again, as in joined files, unless its names are values too."""
    named = [(title, column) for title, column in zip(grid.titles, grid.columns, strict=True) if title]
    if len(named) < 2:
        return
    found = (np.asarray(pc.equal(column, title)) for title, column in named)
    again = next(found)
    if not 0 < 3 * again.sum() <= grid.rows or not all((each == again).all() for each in found):
        return
    first = grid.record(int(np.argmax(again)))
    grid.notes.append(notes.header_repeated(first.line, [first.text]))
    records = grid.records
    grid.records = lambda: (record for record, drop in zip(records(), again, strict=False) if not drop)
    grid.columns = [column.filter(~again) for column in grid.columns]


def is_empty(column: Texts) -> bool:
    return not column[0].as_py().strip() and not _filled(column).any()


def _filled(column: Texts) -> np.ndarray:
    return np.asarray(pc.binary_length(pc.utf8_trim_whitespace(column))) > 0


def drop_empty_columns(grid: Grid) -> None:
    """Drop the columns that have neither a name nor a cell."""
    kept = [at for at, column in enumerate(grid.columns) if grid.titles[at] or not is_empty(column)]
    kept = _without_remarks(grid, kept)
    if len(kept) > 1 and not grid.titles[kept[-1]] and all(grid.titles[at] for at in kept[1:-1] or kept[:1]):
        # A few cells to the right of the named columns would become the target.
        filled = _filled(grid.columns[kept[-1]])
        if 4 * filled.sum() <= grid.rows:
            record = grid.record(int(np.argmax(filled)))
            raise ragged(Record(record.line, record.cells[: kept[-1] + 1]), kept[-2] + 1)
    grid.keep(kept)


def _without_remarks(grid: Grid, kept: list[int]) -> list[int]:
    """Leave out the nearly empty columns past a blank one, to the right of a table with a header."""
    end = len(kept)
    for count in range(len(kept) - 1, 1, -1) if any(grid.titles) and kept[-1] - kept[0] >= len(kept) else ():
        cells = int(_filled(grid.columns[kept[count]]).sum())
        if 2 * cells >= grid.rows or (grid.titles[kept[count]] and cells > 2):
            break
        if kept[count] > kept[count - 1] + 1:
            end = count
    if end < len(kept):
        cells_left_out = (cell for at in kept[end:] for cell in _first_cells(grid, at) if cell)
        first, *rest = map(excerpt, islice(cells_left_out, notes.MOST_QUOTED + 2))
        grid.notes.append(notes.remarks_skipped(first, rest))
    return kept[:end]


def _first_cells(grid: Grid, position: int) -> list[str]:
    column = grid.columns[position]
    return [grid.titles[position], *column.filter(_filled(column))[: notes.MOST_QUOTED + 2].to_pylist()]
