"""How a file is read, as a form."""

from collections.abc import Mapping
from typing import Any

from webapp.actions.fields import fields, parse
from webapp.storage.tables import TableRecord
from webapp.tables.options import Reading
from webapp.tables.table import Table
from webapp.web.forms import from_form, to_form

OPTIONS = fields(Reading)
CUTTING = ("encoding", "separator", "quotes", "sheet")  # with another of these, the columns are other ones


def read(form: Mapping[str, str]) -> Reading:
    return parse(Reading, from_form(OPTIONS.values(), form), titled=True)


def read_again(form: Mapping[str, str], record: TableRecord, table: Table) -> Reading:
    """On a table's page each column's name has a field of its own."""
    reading, before = read(form), Reading(**record.reading)
    names = [
        " ".join(form.get(f"name{at}", "").split()) or column.name for at, column in enumerate(table.columns)
    ]
    renamed = names != [column.name for column in table.columns]
    same_columns = all(getattr(reading, name) == getattr(before, name) for name in CUTTING)
    given = names if renamed else before.names
    return reading.model_copy(update={"names": given if same_columns else None})


def fill(given: Mapping[str, Any]) -> dict[str, str]:
    return to_form(OPTIONS.values(), given)
