"""`read`, and the `Table` that any kind of data becomes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.library import html
from gaintree.library.files import File, file_of
from gaintree.library.frames import Frame, array_names, array_of, frame_of, is_column, name_of
from gaintree.library.options import LIMITS, reading_of
from gaintree.library.running import run
from gaintree.tables import table
from gaintree.tables.frames import Array, array_from, column_of
from gaintree.tables.grid import check_rows
from gaintree.tables.options import Reading
from gaintree.tables.reader import read_table
from gaintree.tables.structure.header import name_columns
from gaintree.wording.terminal import one_line


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Rows as gaintree has read them. `gaintree.read` makes one, and it serves wherever data is taken."""

    _table: table.Table
    _file: File | None = None
    _reading: Reading = field(default_factory=Reading)
    _arrays: Mapping[str, Array] = field(default_factory=dict)  # a frame's columns, in their own types

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return [column.name for column in self._table.columns]

    @property
    def notes(self) -> list[str]:
        """What the reader decided, changed or left out."""
        return [str(note) for note in self._table.notes]

    def to_arrow(self) -> pa.Table:
        """The rows, with categories as dictionaries."""
        return pa.table([array_from(column) for column in self._table.columns], names=self.columns)

    def to_pandas(self) -> Any:
        """The rows as a pandas DataFrame."""
        return self.to_arrow().to_pandas()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return self._table.rows

    def __repr__(self) -> str:
        return "\n".join(map(one_line, [f"<gaintree.Table: {html.size(self._table)}>", *self.notes]))

    def _repr_html_(self) -> str:
        return html.of_table(self._table, from_file=self._file is not None)


def read(source: Any, **reading: Any) -> Table:
    """Read a table as the site does.

    Args:
        source: A path, bytes, an open file or pasted text: CSV, TSV, a workbook or ARFF, among others.
            It may also be a data frame or any other data that `grow` takes.
        **reading: What should not be decided from the file, such as `header=False`, `names`, `encoding`,
            `separator`, `sheet` or `missing`. docs/tables.md lists them all.

    Raises:
        Refusal: The file cannot be read, or an option is wrong.
    """
    given = reading_of(reading)
    if file := file_of(source):
        return _of_file(file, given)
    if reading:
        message = _("{name} says how to read a file, and this data is no file.")
        raise Refusal(message.format(name=min(reading)), min(reading))
    return table_of(source)


def table_of(data: Any, y: Any = None, unused: Collection[str] = ()) -> Table:
    """`y` becomes the last column. A column that is `unused` is left empty if it cannot be read."""
    if file := file_of(data):
        data = _of_file(file, Reading())
    if isinstance(data, Table) and y is None:
        return data
    frame = frame_of(data)
    names = frame.names or array_names(len(frame.columns))
    frame = replace(frame, names=names)
    made = _of_frame(frame if y is None else _with_target(frame, names, y), unused)
    earlier = data._table.notes if isinstance(data, Table) else ()
    return replace(made, _table=replace(made._table, notes=earlier + made._table.notes))


def check_labels(frame: Frame, y: Any) -> None:
    if not is_column(y) or isinstance(y, set | frozenset):
        raise Refusal(_("y holds a label for each row. To name the target's column, use target."), "y")
    if len(y) != frame.rows:
        message = _("The data has {rows:,} rows, and {labels:,} labels were given.")
        raise Refusal(message.format(rows=frame.rows, labels=len(y)), "y")


def _of_file(file: File, reading: Reading) -> Table:
    found = run(_("Reading"), lambda progress: read_table(file.content, reading, LIMITS, progress.listener))
    return Table(found, file, reading)


def _with_target(frame: Frame, names: list[str], y: Any) -> Frame:
    label = getattr(y, "name", None)
    if len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1:
        only = frame_of(y)
        label, y = only.names and only.names[0], only.columns[0]
    check_labels(frame, y)
    name = name_of(label or "y")
    if label and name in names:
        message = _("“{name}” is both the target and a column of the data. Take it out of the data.")
        raise Refusal(message.format(name=name), "y")
    return Frame([*names, name], [*frame.columns, y], frame.rows)


def _of_frame(frame: Frame, unused: Collection[str]) -> Table:
    if not frame.rows or not frame.columns:
        raise Refusal(_("The data is empty: it has no rows or no columns."), "data")
    check_rows(frame.rows, LIMITS)
    names, notes = name_columns(frame.names or [], None)
    columns, arrays = [], {}
    for (name, _named), cells in zip(names, frame.columns, strict=True):
        try:
            arrays[name], on_cells = array_of(name, cells)
            column, on_values = column_of(name, arrays[name])
            notes += on_cells + on_values
        except Refusal:
            if name not in unused:
                raise
            column = column_of(name, pa.nulls(frame.rows))[0]
        columns.append(column)
    return Table(table.Table(frame.rows, tuple(columns), Reading(header=True), tuple(notes)), _arrays=arrays)
