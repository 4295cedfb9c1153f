"""Dates in the pattern that an ARFF file declares, which is that of Java's SimpleDateFormat."""

import re
from datetime import datetime

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.grid import Grid
from gaintree.tables.values.spelling import GAPS, excerpt
from gaintree.tables.values.strings import Texts

_FIELDS = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"} | {
    letter: f"%{code}" for letter, code in zip("yMdHhmsSaEZX", "YmdHIMSfpazz", strict=True)
}
_PART = re.compile(r"'([^']*)'|([A-Za-z])\2*|%")


def _parse(text: str, form: str) -> datetime:
    """As in Java, a year of two digits lies between 80 years ago and 20 years from now."""
    date = datetime.strptime(text, form)
    if "%y" not in form:
        return date
    now = datetime.now()
    year = now.year - 80 + (date.year - now.year + 80) % 100
    early = (year, *date.timetuple()[1:6]) < (now.year - 80, *now.timetuple()[1:6])
    return date.replace(year=year + 100 * early)


def as_iso(grid: Grid, position: int, pattern: str) -> Texts:
    """A column with its dates as year-month-day."""

    def field(part: re.Match[str]) -> str:
        if not part[2]:
            return (part[0] if part[1] is None else part[1]).replace("%", "%%")
        return _FIELDS.get(part[0]) or _FIELDS.get(part[2], part[0])

    form, column = _PART.sub(field, pattern), grid.columns[position]
    written, dates = pc.unique(column), []
    for text in written.to_pylist():
        try:
            dates.append(text if text in GAPS else _parse(text, form).isoformat())
        except (ValueError, re.error) as error:
            message = _("Line {line} has “{cell}”, which is not a date of the declared form “{pattern}”.")
            line = grid.record(pc.index(column, text).as_py()).line
            raise Refusal(message.format(line=line, cell=excerpt(text), pattern=excerpt(pattern))) from error
    return pa.array(dates, pa.string()).take(pc.index_in(column, written))
