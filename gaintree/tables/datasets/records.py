"""Rows to classify that are given by column name, as a matrix like that of `matching`."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from gaintree.engine.arrays import Floats
from gaintree.engine.model import Model
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.datasets.features import encode
from gaintree.tables.datasets.names import no_such_column
from gaintree.tables.notes import listed
from gaintree.tables.options import Reading
from gaintree.tables.values.spelling import Lookup

Value = str | float | bool | None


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
