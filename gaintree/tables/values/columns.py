"""Infer the type of each column of a grid: numbers, dates or categories."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.arrays import Mask
from gaintree.engine.model import MISSING, Notation
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.notes import Note
from gaintree.tables import notes
from gaintree.tables.grid import Declared, Grid
from gaintree.tables.options import Reading
from gaintree.tables.table import Column, NominalColumn, NumericColumn
from gaintree.tables.values.ambiguity import resolve_ambiguity, typos_become_missing
from gaintree.tables.values.categories import ColumnNotes, categories
from gaintree.tables.values.distinct import Distinct
from gaintree.tables.values.numbers import CODE, ParsedCells
from gaintree.tables.values.plain_numbers import quick_numbers
from gaintree.tables.values.spelling import MISSING_MARKS, excerpt

THREADED_ROWS = 10_000
LARGE_ROWS = 300_000


@dataclass
class ParsedColumn:
    """A column parsed by itself, before the other columns help to resolve its ambiguous cells."""

    parsed: ParsedCells | None  # for each row if `cells` is None, else for each different cell
    cells: Distinct | None = None
    missing: Mask | None = None


def read_columns(
    grid: Grid, names: list[tuple[str, bool]], reading: Reading, progress: Callable[[float], None]
) -> list[Column]:
    """Type the columns, using up those of the grid and adding to its notes and decisions."""

    def parse_column(position: int) -> ParsedColumn:
        cells, grid.columns[position] = grid.columns[position], None
        kind = grid.declaration(position).kind
        if kind == "text":
            return ParsedColumn(None, Distinct.of(cells))
        if parsed := quick_numbers(cells, reading):
            return ParsedColumn(parsed)
        distinct = Distinct.of(cells)
        missing = distinct.missing_among_numbers(reading)
        parsed = None if kind == "numbers" else distinct.parse(missing, stored=kind == "stored")
        if parsed is None and kind in ("numbers", "dates"):
            parsed = distinct.parse(missing, Notation("date" if kind == "dates" else "number"), stored=True)
        return ParsedColumn(parsed, distinct, missing)

    parsed_columns: list[ParsedColumn] = []
    threaded, large = grid.rows >= THREADED_ROWS, grid.rows >= LARGE_ROWS
    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:
        for done in (pool.map if threaded else map)(parse_column, range(len(names))):
            parsed_columns.append(done)
            if large:
                pa.default_memory_pool().release_unused()  # or Arrow keeps the memory of the text
            progress(len(parsed_columns) / len(names))

    evident = {each.parsed.evident_way for each in parsed_columns if each.parsed and _mostly_parsed(each)}
    columns: list[Column] = []
    column_notes: list[ColumnNotes] = []
    for position, (name, named) in enumerate(names):
        declared = grid.declaration(position)
        column, own_notes = _typed_column(name, parsed_columns.pop(0), declared, grid, reading, evident)
        columns.append(replace(column, named=named, declared=declared.kind in ("text", "numbers", "dates")))
        column_notes.append(own_notes)
        grid.notes += own_notes.notes
    grid.notes += _on_marks(notes.marks_missing, columns, [own_notes.missing for own_notes in column_notes])
    grid.notes += _on_marks(notes.marks_kept, columns, [own_notes.kept for own_notes in column_notes])
    return columns


def _mostly_parsed(read: ParsedColumn) -> bool:
    """Whether most of the known cells are numbers or dates."""
    if read.parsed is None or read.parsed.codes:
        return False
    if read.cells is None or read.missing is None:
        return True
    counts = read.cells.counts
    return bool(2 * counts[~np.isnan(read.parsed.numbers)].sum() > counts[~read.missing].sum())


def _typed_column(
    name: str, read: ParsedColumn, declared: Declared, grid: Grid, reading: Reading, evident: set[str | None]
) -> tuple[Column, ColumnNotes]:
    parsed, cells, missing = read.parsed, read.cells, read.missing
    if cells is None:
        assert parsed
        column_notes = ColumnNotes(missing=[mark for mark in parsed.marks if mark not in MISSING_MARKS])
        return NumericColumn(name, parsed.numbers, parsed.notation, decimals=parsed.decimals), column_notes
    if declared.not_missing:
        not_missing = [*(reading.not_missing or ()), *declared.not_missing]
        reading = reading.model_copy(update={"not_missing": not_missing})
    if declared.values is not None:
        return _as_declared(name, cells, declared.values, grid, reading), ColumnNotes()
    typed = declared.kind in ("numbers", "dates")
    if parsed and missing is not None and (typed or _mostly_parsed(read)):
        if typos_become_missing(name, parsed, cells, missing, typed, grid, reading):
            parsed = resolve_ambiguity(name, parsed, cells, grid, reading, evident)
            if parsed.unit_assumed:
                grid.notes.append(notes.unit_assumed(name, parsed.notation.suffix.strip()))
            notation = replace(parsed.notation, missing=tuple(reading.missing or ()))
            column = NumericColumn(name, parsed.numbers[cells.index], notation, decimals=parsed.decimals)
            return column, ColumnNotes(missing=cells.shown(missing & ~cells.among(MISSING_MARKS)))
    elif parsed and parsed.codes and missing is not None and not np.isnan(parsed.numbers[~missing]).any():
        padded = cells.shown(np.asarray(pc.match_substring_regex(cells.narrow, CODE)), 1)
        grid.notes += [notes.leading_zeros(name, excerpt(cell)) for cell in padded]
    codes, values, column_notes = categories(name, cells, reading)
    return NominalColumn(name, codes, values), column_notes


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
