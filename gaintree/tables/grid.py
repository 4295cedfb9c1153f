"""The grid: a file split into columns of strings, before types are inferred. Every reader returns one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.notes import Note
from gaintree.tables.options import Limits
from gaintree.tables.values.arrow_strings import Texts
from gaintree.tables.values.spelling import excerpt, tidy

CELLS_AT_ONCE = 200_000
LONGEST_LINE = 2_000_000  # bytes


class Record(NamedTuple):
    """The cells of a row, and the line on which it starts, from 1."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return count_filled(self.cells)

    @property
    def text(self) -> str:
        return excerpt(" | ".join(self.cells[:60]).strip("| "))


class Declared(NamedTuple):
    """What the file itself declares of a column. `stored`: numbers with a decimal point, and maybe text."""

    kind: Literal["text", "numbers", "dates", "stored", "unknown"] = "unknown"
    values: tuple[str, ...] | None = None  # the categories, if it lists them
    role: Literal["feature", "class", "other"] = "feature"
    not_missing: tuple[str, ...] = ()  # marks that are values here, as a quoted ? is in ARFF


@dataclass
class Grid:
    titles: list[str]  # one for each column, "" where the file gives none
    columns: list[Texts]
    records: Callable[[], Iterator[Record]]  # the same rows again, slowly, to say where a fault is
    decided: dict[str, Any]  # fields of Reading
    notes: list[Note] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    declared: dict[int, Declared] = field(default_factory=dict)  # by column

    def declaration(self, position: int) -> Declared:
        return self.declared.get(position, Declared())

    def keep(self, positions: list[int]) -> None:
        """Keep these columns only, in this order."""
        self.declared = {new: self.declared[at] for new, at in enumerate(positions) if at in self.declared}
        self.titles = [self.titles[at] for at in positions]
        self.columns = [self.columns[at] for at in positions]

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def record(self, row: int) -> Record:
        return next(islice(self.records(), row, None))

    def lines(self, rows: list[int]) -> list[int]:
        """Where some rows, in ascending order, start in the file."""
        return [record.line for row, record in enumerate(islice(self.records(), rows[-1] + 1)) if row in rows]


def row_of(columns: list[Texts], at: int) -> Record:
    """The tidy cells of a row, without its line."""
    return Record(0, [tidy(column[at].as_py()) for column in columns])


def count_filled(cells: list[str]) -> int:
    return len([*filter(str.strip, cells)])


def collect(rows: Iterable[list[str]], width: int, limits: Limits) -> list[Texts]:
    """Turn rows of one width into columns."""
    chunks: list[list[Texts]] = [[] for _column in range(width)]
    remaining, count, size = iter(rows), 0, 0
    while batch := list(islice(remaining, CELLS_AT_ONCE // width + 1)):
        count += len(batch)
        check_rows(count, limits)
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
            size += column[-1].nbytes
        if size > limits.max_unpacked_megabytes * 1_000_000:
            raise unpacks_too_far(limits)
    return [pa.chunked_array(column, pa.string()) for column in chunks]


def split_with_arrow(body: memoryview, width: int, sign: str, quote: str | None) -> list[Texts] | None:
    """Split CSV with Arrow's fast reader. None unless every row has `width` cells."""
    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=LONGEST_LINE),
            pyarrow.csv.ParseOptions(
                delimiter=sign,
                quote_char=quote or False,
                newlines_in_values=bool(quote),
                invalid_row_handler=lambda row: "error" if row.text.replace(sign, "").strip() else "skip",
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    blank = np.arange(table.num_rows)
    for position, column in enumerate(table.columns):
        cells = column.take(blank) if position else column
        blank = blank[pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)).to_numpy()]
        if not len(blank):
            return list(table.columns)
    kept = np.ones(table.num_rows, bool)
    kept[blank] = False
    return list(table.filter(kept).columns)


def check_rows(count: int, limits: Limits) -> None:
    if count > limits.max_rows:
        raise Refusal(
            _("The table has more than {limit:,} rows, which is the limit.").format(limit=limits.max_rows)
        )


def check_columns(count: int, limits: Limits) -> None:
    if count > limits.max_columns:
        message = _("The table has more than {limit:,} columns, which is the limit.")
        raise Refusal(message.format(limit=limits.max_columns))


def unpacks_too_far(limits: Limits) -> Refusal:
    message = _("The file unpacks to more than {limit:,} MB, which is the limit. Save just the table as CSV.")
    return Refusal(message.format(limit=limits.max_unpacked_megabytes))


def cell_too_long(line: int, limits: Limits) -> Refusal:
    message = _("Line {line} has a cell of more than {limit:,} characters, which is the limit.")
    return Refusal(message.format(line=line, limit=limits.max_cell_length))


def line_too_long(line: int) -> Refusal:
    message = _("Line {line} is longer than {limit:,} bytes, which is the limit.")
    return Refusal(message.format(line=line, limit=LONGEST_LINE))


def ragged(record: Record, width: int) -> Refusal:
    cells = len(record.cells)
    message = (
        _("Line {line} is too short, with {cells} of the table's {width} cells: “{text}”.")
        if cells < width
        else _("Line {line} is too long, with {cells} cells where the table has {width}: “{text}”.")
    )
    return Refusal(message.format(line=record.line, cells=cells, width=width, text=record.text))


def no_rows() -> Refusal:
    return Refusal(_("The file is empty: it has no rows."))


def only_footer() -> Refusal:
    return Refusal(_("Without the lines below it the table has no rows."), "footer")


def second_table(line: int) -> Refusal:
    return Refusal(_("A second table starts on line {line}. Give one table at a time.").format(line=line))
