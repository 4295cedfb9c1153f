"""`Table` and its numeric and nominal columns, with the options and notes of its reading."""

from dataclasses import dataclass

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.model import Notation
from gaintree.notes import Note
from gaintree.tables import notes as _wordings  # noqa: F401 (a stored table's notes need their words)
from gaintree.tables.options import Reading

LEFT_OUT = {
    *("lines-skipped", "units-skipped", "header-repeated", "header-replaced"),
    *("totals-skipped", "summaries-skipped", "footer-skipped", "remarks-skipped"),
}


@dataclass(frozen=True, eq=False)
class NumericColumn:
    name: str
    numbers: Floats  # NaN where missing
    notation: Notation
    named: bool = True  # false when the file gave no name and `name` was made up
    decimals: int | None = None  # how many every cell was written with, if they agree: 0.460 shows as 0.460
    declared: bool = False  # the file itself says that these are numbers, as ARFF does


@dataclass(frozen=True, eq=False)
class NominalColumn:
    name: str
    codes: Ints  # int32 positions in `values`, or MISSING
    values: tuple[str, ...]  # in the order in which the file first has them, or declares them
    named: bool = True
    declared: bool = False  # the file itself says that these are categories, as ARFF does


Column = NumericColumn | NominalColumn


@dataclass(frozen=True, eq=False)
class Table:
    rows: int
    columns: tuple[Column, ...]  # their names are all different
    decided: Reading  # the options that were given, with what the reader decided filled in
    notes: tuple[Note, ...] = ()
    sheets: tuple[str, ...] = ()  # all the sheets of a workbook
    edited: bool = False  # its cells were typed over those of another table, so it has no file

    @property
    def left_out(self) -> list[Note]:
        """The notes that tell of lines which could have been rows."""
        return [note for note in self.notes if note.code in LEFT_OUT]
