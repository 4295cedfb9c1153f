"""A column as its distinct cells and an index into them, so that each cell is parsed only once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.arrays import Ints, Mask
from gaintree.engine.model import Notation
from gaintree.tables.options import Reading
from gaintree.tables.values.arrow_strings import Texts, factorize, map_strings
from gaintree.tables.values.dates import is_date, read_dates
from gaintree.tables.values.numbers import ParsedCells, is_number, read_numbers
from gaintree.tables.values.spelling import DASHES, MISSING_MARKS, NOT_AVAILABLE, narrow, tidy, tidy_cell

_UNTIDY = r"[^ -~€£¥°一-鿿]|^'|;'|  "
_WIDE = r"[\x{ff01}-\x{ffee}]"
SAMPLED = 64  # different cells


@dataclass(frozen=True, eq=False)
class Distinct:
    texts: Texts  # tidy, in the order in which the rows first have them; tidying may have made some equal
    index: Ints  # for each row, a position in `texts`

    @classmethod
    def of(cls, cells: Texts) -> "Distinct":
        texts, index = factorize(cells)
        return cls(map_strings(pc.ascii_trim_whitespace(texts), _UNTIDY, tidy_cell), index)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.index, minlength=len(self.texts))

    @cached_property
    def narrow(self) -> Texts:
        return map_strings(self.texts, _WIDE, narrow)

    def among(self, marks: frozenset[str], any_case: bool = False) -> Mask:
        texts = pc.utf8_lower(self.texts) if any_case else self.texts
        return np.asarray(pc.is_in(texts, pa.array(marks, pa.string())))

    def shown(self, mask: Mask, most: int | None = None) -> list[str]:
        return list(dict.fromkeys(self.texts.filter(mask)[:most].to_pylist()))

    def first_row(self, mask: Mask) -> int:
        return int(np.argmax(mask[self.index]))

    def missing(self, reading: Reading, usual: frozenset[str] = MISSING_MARKS) -> Mask:
        """The cells that are missing in any column."""
        missing = self.among(usual - values_named(reading))
        if reading.missing:
            missing = missing | self.among(
                frozenset(tidy(mark).lower() for mark in reading.missing), any_case=True
            )
        return missing

    def missing_among_numbers(self, reading: Reading) -> Mask:
        marks = NOT_AVAILABLE - {value.lower() for value in values_named(reading)}
        return self.missing(reading, MISSING_MARKS | DASHES) | self.among(marks, any_case=True)

    def parse(self, missing: Mask, known: Notation | None = None, stored: bool = False) -> ParsedCells | None:
        """Read the cells as numbers or as dates, as a sample suggests. None if it shows mostly words."""
        if known:
            dated = known.kind != "number"
        else:
            filled = np.flatnonzero(~missing)
            sample = self.texts.take(filled[:: len(filled) // SAMPLED + 1]).to_pylist()
            numbers, dates = sum(map(is_number, sample)), sum(map(is_date, sample))
            if 4 * max(numbers, dates) < max(len(sample), 1):
                return None
            dated = dates >= numbers  # 01.03.2024 has the shape of both
        texts = pc.if_else(missing, "", self.narrow) if missing.any() else self.narrow
        return read_dates(texts, known) if dated else read_numbers(texts, known, stored)


def values_named(reading: Reading) -> frozenset[str]:
    """The marks that the user wants kept as values."""
    return frozenset(map(tidy, reading.not_missing or ())) - {""}
