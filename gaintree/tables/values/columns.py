"""Decide what each column of a grid holds: numbers, dates or categories."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.model import MISSING, Notation
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.notes import Note
from gaintree.tables import notes
from gaintree.tables.grid import Declared, Grid
from gaintree.tables.options import Reading
from gaintree.tables.table import Column, NominalColumn, NumericColumn
from gaintree.tables.values.ambiguity import Doubts
from gaintree.tables.values.categories import Remarks, categories
from gaintree.tables.values.distinct import Distinct, Mask
from gaintree.tables.values.numbers import CODE, Figures
from gaintree.tables.values.plain_numbers import quick_numbers
from gaintree.tables.values.spelling import MISSING_MARKS, excerpt
from gaintree.tables.values.typos import overlook

THREADED_ROWS = 10_000
LARGE_ROWS = 300_000


@dataclass
class Draft:
    """A column read by itself, before the others have had their say on what can be read both ways."""

    figures: Figures | None  # for each row if `cells` is None, else for each different cell
    cells: Distinct | None = None
    missing: Mask | None = None


def read_columns(
    grid: Grid, names: list[tuple[str, bool]], reading: Reading, progress: Callable[[float], None]
) -> list[Column]:
    """Type the columns, using up those of the grid and adding to its notes and decisions."""

    def draft(position: int) -> Draft:
        cells, grid.columns[position] = grid.columns[position], None
        kind = grid.said_of(position).kind
        if kind == "text":
            return Draft(None, Distinct.of(cells))
        if figures := quick_numbers(cells, reading):
            return Draft(figures)
        distinct = Distinct.of(cells)
        missing = distinct.missing_among_numbers(reading)
        figures = None if kind == "numbers" else distinct.figures(missing, stored=kind == "stored")
        if figures is None and kind in ("numbers", "dates"):
            figures = distinct.figures(
                missing, Notation("date" if kind == "dates" else "number"), stored=True
            )
        return Draft(figures, distinct, missing)

    drafts: list[Draft] = []
    threaded, large = grid.rows >= THREADED_ROWS, grid.rows >= LARGE_ROWS
    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:
        for done in (pool.map if threaded else map)(draft, range(len(names))):
            drafts.append(done)
            if large:
                pa.default_memory_pool().release_unused()  # or Arrow keeps the memory of the text
            progress(len(drafts) / len(names))

    proofs = {each.figures.proves for each in drafts if each.figures and _mostly(each)}
    doubts = Doubts(grid, reading, proofs)
    columns: list[Column] = []
    remarks: list[Remarks] = []
    for position, (name, named) in enumerate(names):
        column, remark = _finish(name, drafts.pop(0), grid.said_of(position), grid, reading, doubts)
        declared = grid.said_of(position).kind in ("text", "numbers", "dates")
        columns.append(replace(column, named=named, declared=declared))
        remarks.append(remark)
        grid.notes += remark.notes
    grid.notes += _on_marks(notes.marks_missing, columns, [remark.missing for remark in remarks])
    grid.notes += _on_marks(notes.marks_kept, columns, [remark.kept for remark in remarks])
    return columns


def _mostly(draft: Draft) -> bool:
    """Whether most of the known cells are numbers or dates."""
    if draft.figures is None or draft.figures.codes:
        return False
    if draft.cells is None or draft.missing is None:
        return True
    counts = draft.cells.counts
    return bool(2 * counts[~np.isnan(draft.figures.numbers)].sum() > counts[~draft.missing].sum())


def _finish(
    name: str, draft: Draft, declared: Declared, grid: Grid, reading: Reading, doubts: Doubts
) -> tuple[Column, Remarks]:
    figures, cells, missing = draft.figures, draft.cells, draft.missing
    if cells is None:
        assert figures
        remarks = Remarks(missing=[mark for mark in figures.marks if mark not in MISSING_MARKS])
        return NumericColumn(name, figures.numbers, figures.notation, decimals=figures.decimals), remarks
    if declared.not_missing:
        reading = reading.model_copy(
            update={"not_missing": [*(reading.not_missing or ()), *declared.not_missing]}
        )
    if declared.values is not None:
        return _as_declared(name, cells, declared.values, grid, reading), Remarks()
    remarks, typed = Remarks(), declared.kind in ("numbers", "dates")
    if figures and missing is not None and (typed or _mostly(draft)):
        odd = np.isnan(figures.numbers) & ~missing
        if not odd.any() or overlook(name, figures, cells, missing, typed, grid, reading, remarks):
            figures = doubts.settle(name, figures, cells, remarks)
            if figures.unit_assumed:
                remarks.notes.append(notes.unit_assumed(name, figures.notation.suffix.strip()))
            remarks.missing = cells.shown(missing & ~cells.among(MISSING_MARKS))
            notation = replace(figures.notation, missing=tuple(reading.missing or ()))
            return NumericColumn(
                name, figures.numbers[cells.index], notation, decimals=figures.decimals
            ), remarks
    elif figures and figures.codes and missing is not None and not np.isnan(figures.numbers[~missing]).any():
        padded = cells.shown(np.asarray(pc.match_substring_regex(cells.narrow, CODE)), 1)
        remarks.notes += [notes.leading_zeros(name, excerpt(cell)) for cell in padded]
    codes, values, more = categories(name, cells, reading)
    return NominalColumn(name, codes, values), replace(more, notes=remarks.notes + more.notes)


def _as_declared(name: str, cells: Distinct, values: tuple[str, ...], grid: Grid, reading: Reading) -> Column:
    code = {value: position for position, value in enumerate(values)}
    codes = np.array([code.get(text, MISSING) for text in cells.texts.to_pylist()], np.int32)
    missing = cells.missing(reading, MISSING_MARKS.difference(code))
    if (odd := (codes == MISSING) & ~missing).any():
        message = _("Line {line} has “{cell}”, which is not among the values declared for “{column}”.")
        line = grid.record(cells.first_row(odd)).line
        raise Refusal(message.format(line=line, cell=excerpt(cells.shown(odd, 1)[0]), column=name))
    codes[missing] = MISSING
    return NominalColumn(name, codes.take(cells.index), values)


def _on_marks(
    word: Callable[[list[str], list[str]], Note], columns: list[Column], marks: list[list[str]]
) -> list[Note]:
    """One note for all the columns that have such marks."""
    names = [column.name for column, found in zip(columns, marks, strict=True) if found]
    different = list(dict.fromkeys(mark for found in marks for mark in found))
    return [word(different, names[: notes.MOST_LISTED + 1])] if names else []
