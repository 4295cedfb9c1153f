"""How a file is read, as a form."""

from collections.abc import Mapping
from typing import Any

from werkzeug.datastructures import MultiDict

from webapp.actions.fields import fields, parse
from webapp.tables.options import Reading
from webapp.tables.table import Table
from webapp.web.forms import from_form, to_form

OPTIONS = fields(Reading)


def read(form: MultiDict[str, str], table: Table | None = None) -> Reading:
    """On a table's page, each column's name has a field of its own."""
    given = from_form(OPTIONS.values(), form)
    if table and "name" in form:
        typed = zip(form.getlist("name"), table.columns, strict=False)
        given["names"] = [name.strip() or column.name for name, column in typed]
    return parse(Reading, given)


def fill(given: Mapping[str, Any]) -> MultiDict[str, str]:
    return MultiDict(to_form(OPTIONS.values(), given))
