"""How a file is read, as a form."""

from collections.abc import Mapping
from typing import Any

from gaintree.fields import fields, parse
from gaintree.tables.options import Reading
from gaintree.tables.table import Table
from gaintree.tables.values.spelling import tidy
from gaintree.wording.forms import to_form
from webapp.storage.tables import TableRecord
from webapp.web.forms import from_form

OPTIONS = fields(Reading)
# The decisions that say which cells make the table. Each stays as it was shown when another is changed...
LAYOUT = ("encoding", "separator", "quotes", "skip", "header", "header_rows", "footer", "totals")
# ...unless both are about the same rows.
FOLLOWS = {"header": "header_rows", "header_rows": "header", "totals": "footer"}


def read(form: Mapping[str, str]) -> Reading:
    """A button that shows how the text reads in an encoding outranks the field."""
    chosen = {"encoding": form["read_as"]} if "read_as" in form else {}
    return parse(Reading, from_form(OPTIONS.values(), form) | chosen)


def read_again(form: Mapping[str, str], record: TableRecord, table: Table) -> Reading:
    """What the form of a table's page asks for. It equals the table's own reading if nothing was changed."""
    before, shown = Reading(**record.reading).model_dump(), table.decided.model_dump()
    asked = read({**fill(before), **form}).model_dump() | {"names": _names(form, table, before["names"])}
    if asked["header"] in (None, shown["header"]):  # a tick box, which has no "automatic"
        asked["header"] = before["header"]
    changed = {name for name in asked if asked[name] != before[name]}
    if "sheet" in changed and asked["sheet"] != shown["sheet"]:
        # Another sheet is another table, of which nothing is known yet.
        asked |= {name: None for name in LAYOUT if name not in changed} | {"names": None}
    elif changed:
        for name in set(LAYOUT) - changed:
            asked[name] = None if FOLLOWS.get(name) in changed else shown[name]
    return Reading(**asked)


def typed_names(form: Mapping[str, str], table: Table) -> list[str]:
    """For each column the name in its field if that was changed, and else a blank."""
    typed = (tidy(form.get(f"name{at}", "")) for at in range(len(table.columns)))
    return [
        "" if column.named and name == column.name else name
        for name, column in zip(typed, table.columns, strict=True)
    ]


def _names(form: Mapping[str, str], table: Table, before: list[str] | None) -> list[str] | None:
    """Only the user's own names. A blank, as from a field that was cleared, stands for the file's."""
    earlier = before or [""] * len(table.columns)
    names = [
        typed or (earlier[at] if form.get(f"name{at}", "untouched").strip() else "")
        for at, typed in enumerate(typed_names(form, table))
    ]
    return names if any(names) else None


def fill(given: Mapping[str, Any]) -> dict[str, str]:
    return to_form(OPTIONS.values(), given)
