"""Make the feature matrix for rows to classify, from a file or from dicts, matching columns by name.

A matrix has a row for each row and a column for each feature of the model. It holds a number for a numeric
feature, and a value's code or UNSEEN for a nominal one. Missing values and unneeded features are NaN.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, takewhile

import numpy as np
import pyarrow as pa

from gaintree.engine.arrays import Floats
from gaintree.engine.model import Feature, Model, Notation
from gaintree.errors import Refusal
from gaintree.i18n import _, ngettext
from gaintree.notes import Note
from gaintree.tables import notes
from gaintree.tables.datasets.feature_encoding import encode
from gaintree.tables.datasets.names import closest, near_misses, no_such_column
from gaintree.tables.grid import Grid
from gaintree.tables.notes import listed
from gaintree.tables.options import Limits, Reading
from gaintree.tables.readers.detection import read_grid
from gaintree.tables.structure.header import Cells, HeaderTest, is_number_or_date, name_columns
from gaintree.tables.structure.trimming import drop_empty_columns, is_empty
from gaintree.tables.table import Column, NominalColumn, NumericColumn, Table
from gaintree.tables.values.arrow_strings import Texts
from gaintree.tables.values.categories import categories
from gaintree.tables.values.distinct import Distinct
from gaintree.tables.values.plain_numbers import plain_numbers
from gaintree.tables.values.spelling import DASHES, MISSING_MARKS, Lookup, is_missing_mark, key

_VERBATIM = Reading(merge="none", not_missing=[*MISSING_MARKS, *DASHES])
Value = str | float | bool | None


@dataclass(frozen=True, eq=False)
class Rows:
    matrix: Floats
    table: Table  # the file's own columns, to write out again beside the predictions

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.table.notes


def encode_records(records: Sequence[Mapping[str, Value]], model: Model, needed: Sequence[int]) -> Floats:
    """The matrix for rows given by column name, as the form and the API send them."""

    def in_row(row: int, fault: str) -> str:
        return _("Row {row}: {fault}").format(row=row, fault=fault) if len(records) > 1 else fault

    def place(row: int) -> str:
        return _("in row {row}").format(row=row + 1) if len(records) > 1 else ""

    def pick(record: Mapping[str, Value], names: list[str], row: int) -> Value:
        if len(names) == 1:
            return record.get(names[0])
        given = [name for name in names if name in record]
        if len(given) > 1:
            raise Refusal(in_row(row, _("One column is named twice: {names}.").format(names=listed(given))))
        return record[given[0]] if given else None

    lookup = Lookup(model.columns)
    keys: dict[str, list[str]] = {}  # by column, the keys that mean it
    for given in dict.fromkeys(name for record in records for name in record):
        if (position := lookup.find(given)) is None:
            row = next(number for number, record in enumerate(records, 1) if given in record)
            raise Refusal(in_row(row, no_such_column(given, [*model.columns])))
        keys.setdefault(model.columns[position], []).append(given)

    matrix = np.full((len(records), len(model.features)), np.nan)
    for position in needed:
        feature = model.features[position]
        if names := keys.get(feature.name):
            texts = [_as_text(pick(record, names, row)) for row, record in enumerate(records, 1)]
            matrix[:, position] = encode(pa.array(texts, pa.string()), feature, Reading(), place)
    return matrix


def _as_text(value: Value) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can carry half of a surrogate pair
    text = str(value).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text  # 1.2340 reads only one way


def read_rows(content: bytes, model: Model, needed: Sequence[int], reading: Reading, limits: Limits) -> Rows:
    """The matrix for a file of rows."""
    if len(needed) == 1 and reading.separator is None and _is_one_column(content, model, needed[0]):
        reading = reading.model_copy(update={"separator": "tab"})
    grid = read_grid(content, reading, limits, _header_test(model, needed))
    if any(grid.titles):
        drop_empty_columns(grid)
    elif not reading.names:
        _name_by_position(grid, model)
    names, _renamed = name_columns(grid.titles, reading.names)
    places = _places([name for name, _named in names], model, needed)

    matrix = np.full((grid.rows, len(model.features)), np.nan)
    positions = {place: position for position, place in places.items()}
    columns = []
    for place, (name, named) in enumerate(names):
        column, cells = _as_given(grid.columns[place], name, named)
        if place in positions:
            feature = model.features[positions[place]]
            matrix[:, positions[place]] = numbers = _encoded(grid, place, cells, feature, reading)
            if feature.numeric and isinstance(column, NominalColumn):
                column = NumericColumn(name, numbers, feature.notation or Notation())
        columns.append(column)
    decided = reading.model_copy(update=grid.decided)
    return Rows(matrix, Table(grid.rows, tuple(columns), decided, tuple(grid.notes), grid.sheets))


def _encoded(grid: Grid, place: int, cells: Texts | Distinct, feature: Feature, reading: Reading) -> Floats:
    def on_line(row: int) -> str:
        return _("on line {line}").format(line=grid.record(row).line)

    if grid.sheets:
        _check_percentages(grid.columns[place], feature)
    points = grid.decided.get("separator") == "comma" and (feature.notation or Notation()).decimal == "."
    if points and not reading.decimal:  # as in a table
        reading = reading.model_copy(update={"decimal": "point"})
    stored = grid.declaration(place).kind in ("stored", "numbers")
    return encode(cells, feature, reading, on_line, stored)


def _is_one_column(content: bytes, model: Model, position: int) -> bool:
    """Whether a file starts with just the feature's name or value, so that no space or comma cuts it."""
    feature = model.features[position]
    first = content[:1000].splitlines()[:1] or [b""]
    return Lookup([feature.name, *(feature.values or ())]).find(first[0].decode(errors="replace")) is not None


def _check_percentages(cells: Texts, feature: Feature) -> None:
    if feature.notation and feature.notation.suffix.strip() == "%" and plain_numbers(cells):
        message = _(
            "The table wrote “{column}” with %, but a workbook does not tell 25% from 0.25. "
            "Save the rows as CSV."
        )
        raise Refusal(message.format(column=feature.name))


def _header_test(model: Model, needed: Sequence[int]) -> HeaderTest:
    columns = Lookup(model.columns)
    wanted = {model.columns.index(model.features[position].name) for position in needed}

    @cache
    def values() -> set[str]:
        return set(map(key, chain(model.classes, *(feature.values or () for feature in model.features))))

    def is_word(cell: str) -> bool:
        """Whether a cell is neither a value that the table had nor a number."""
        return key(cell) not in values() and not is_number_or_date(cell)

    def is_header(cells: Cells) -> bool:
        filled = [cell for cell in cells if not is_missing_mark(cell)]
        names = [cell for cell in filled if columns.find(cell) is not None]
        if wanted and wanted <= set(map(columns.find, names)) and len(names) > 1:
            return True
        if any(map(is_word, names)):
            return True
        # Every name may be misspelt.
        meant = set(takewhile(bool, (closest(cell, model.columns) for cell in filled[:5])))
        return len(meant) == len(filled[:5]) > 1 and all(map(is_word, filled[:5]))

    return is_header


def _name_by_position(grid: Grid, model: Model) -> None:
    orders = [
        [*model.columns],
        [name for name in model.columns if name != model.target],
        [feature.name for feature in model.features],
    ]
    if grid.decided.get("separator") == "bar" and is_empty(grid.columns[0]) and is_empty(grid.columns[-1]):
        grid.columns = grid.columns[1:-1] or grid.columns
    while len(grid.columns) > len(model.columns) and is_empty(grid.columns[-1]):
        grid.columns.pop()
    titles = next((order for order in orders if len(order) == len(grid.columns)), None)
    if titles is None:
        message = _(
            "The first row names none of the tree's columns, and its {cells} cells cannot be taken in order, "
            "because the tree knows {columns} besides the target. Add a header with {names}."
        )
        raise Refusal(
            message.format(cells=len(grid.columns), columns=len(orders[1]), names=notes.listed(orders[2])),
            "names",
        )
    grid.titles = titles
    grid.notes.append(notes.columns_by_position(titles[: notes.MOST_LISTED + 1]))


def _places(names: list[str], model: Model, needed: Sequence[int]) -> dict[int, int]:
    """For each needed feature, its column in the file."""
    in_file, in_model = Lookup(names), Lookup(model.columns)
    places, lacking = {}, []
    for position in needed:
        name = model.features[position].name
        place = in_file.find(name)
        if place is None or in_model.find(names[place]) != model.columns.index(name):
            lacking.append(name)
        else:
            places[position] = place
    if lacking:
        message = ngettext(
            "The file lacks the column {names}, which the tree asks about.",
            "The file lacks the columns {names}, which the tree asks about.",
            len(lacking),
        )
        spare = [name for name in names if in_model.find(name) is None]
        raise Refusal(message.format(names=notes.listed(lacking)) + near_misses(lacking, spare))
    return places


def _as_given(cells: Texts, name: str, named: bool) -> tuple[Column, Texts | Distinct]:
    """A column to pass through, with nothing merged or refused; and its cells as far as they were read."""
    if parsed := plain_numbers(cells):
        return NumericColumn(name, parsed.numbers, parsed.notation, named, parsed.decimals), cells
    distinct = Distinct.of(cells)
    codes, values, _notes = categories(name, distinct, _VERBATIM)
    return NominalColumn(name, codes, values, named), distinct
