"""Options as the text of a form's fields, which a page shows and an upload sends."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from typing import Any

from gaintree.fields import Field
from gaintree.formatting import shortest


def to_form(wanted: Iterable[Field], given: Mapping[str, Any]) -> dict[str, str]:
    return {
        field.name: _text(field, given[field.name]) for field in wanted if given.get(field.name) is not None
    }


def _text(field: Field, value: Any) -> str:
    if field.kind == "texts":
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(value)
        return line.getvalue()
    if field.kind in ("flag", "objects"):
        return json.dumps(value, ensure_ascii=False) if value != [] else ""
    return shortest(value) if field.kind == "number" else str(value)
