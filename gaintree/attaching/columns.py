"""Find a given tree's features, target and classes in a table, however its maker named or encoded them."""

import re
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from gaintree.engine.arrays import Ints
from gaintree.engine.model import UNSEEN, Feature, in_sorted_order
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.i18n import _, listed
from gaintree.tables.datasets.conversion import as_nominal
from gaintree.tables.datasets.feature_encoding import encode
from gaintree.tables.datasets.names import near_misses, no_such_column
from gaintree.tables.options import Reading
from gaintree.tables.table import Column, NominalColumn, NumericColumn, Table
from gaintree.tables.values.spelling import Lookup, key

_BY_POSITION = re.compile(r"feature_(\d{1,6})|[xX]\[?(\d{1,6})\]?")
_TRANSFORMER = re.compile(r"^[\w-]+?__")  # as scikit-learn's ColumnTransformer writes it before a name


class Match(NamedTuple):
    """The column that a feature of the given tree stands for."""

    column: Column
    encoding: Literal["one-hot", "ordinal"] | None = None
    value: str = ""  # of which a one-hot column says whether a row has it
    by_position: bool = False


class _Columns:
    def __init__(self, table: Table) -> None:
        self.all = table.columns
        self._names = Lookup(column.name for column in table.columns)
        self._letters: dict[str, list[Column]] = {}
        for column in table.columns:
            self._letters.setdefault(_letters(column.name), []).append(column)

    def named(self, name: str) -> Column | None:
        """R writes a point for each space or sign in a name."""
        if (place := self._names.find(name)) is not None:
            return self.all[place]
        alike = self._letters.get(_letters(name), []) if "." in name else []
        return alike[0] if len(alike) == 1 else None

    def match(self, feature: Feature, encodes: bool) -> Match | None:
        """A maker that `encodes` takes only numbers."""
        names = [feature.name, _TRANSFORMER.sub("", feature.name)]
        if column := next(filter(None, map(self.named, names)), None):
            return _direct(column, feature, encodes)
        for name in names if feature.numeric else ():
            for sign in re.finditer("[_=]", name):
                if column := self.named(name[: sign.start()]):
                    values = as_nominal(column).values
                    (code,) = codes_in(Feature(column.name, values), [name[sign.end() :]])
                    if code >= 0:
                        return Match(column, "one-hot", values[code])
        return None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, key(name)))


def _direct(column: Column, feature: Feature, encodes: bool) -> Match:
    if not feature.numeric and feature.edges is None:
        return Match(column)
    if isinstance(column, NominalColumn):
        if encodes and feature.numeric and not all(value.isdecimal() for value in column.values):
            return Match(column, "ordinal")
    elif column.notation.kind != (feature.notation.kind if feature.notation else "number"):
        message = _("The tree and the table disagree on whether “{name}” holds numbers, dates or times.")
        raise Refusal(message.format(name=column.name), "table")
    return Match(column)


def codes_in(feature: Feature, texts: list[str] | tuple[str, ...]) -> Ints:
    """The code of the feature's value that each text means, as in a row to classify, or UNSEEN."""
    codes = encode(pa.array(texts, pa.string()), feature, Reading(), lambda _row: "")
    return np.nan_to_num(codes, nan=UNSEEN).astype(np.int64)


def match_columns(tree: Tree, table: Table, target: str | None) -> tuple[dict[int, Match], Column]:
    """For each feature that the tree asks about, its column; and the column of the target."""
    columns, source = _Columns(table), tree.model.source
    encodes = source is not None and source.maker in ("scikit-learn", "pmml")
    features = {position: tree.model.features[position] for position in tree.used_features}
    found = {at: match for at, feature in features.items() if (match := columns.match(feature, encodes))}
    chosen = _target(tree, columns, target, {match.column.name for match in found.values()})
    lacking = {at: feature for at, feature in features.items() if at not in found}
    others = [column for column in table.columns if column is not chosen]
    places = {at: _position(feature.name) for at, feature in lacking.items()}
    if encodes and not found and all(0 <= place < len(others) for place in places.values()):
        found = {
            at: _direct(others[places[at]], lacking[at], encodes)._replace(by_position=True) for at in places
        }
    elif lacking:
        names = [feature.name for feature in lacking.values()]
        message = _("The tree asks about {names}, which the table lacks.").format(names=listed(names))
        raise Refusal(message + near_misses(names, [column.name for column in others]), "table")
    return found, chosen


def _position(name: str) -> int:
    found = _BY_POSITION.fullmatch(name)
    return int(found[1] or found[2]) if found else -1


def _target(tree: Tree, columns: _Columns, wanted: str | None, asked: set[str]) -> Column:
    """The one that is named or else, of the columns that the tree does not ask about, the likeliest."""
    model, last = tree.model, columns.all[-1]
    named = columns.named(wanted or model.target) if wanted or model.target in model.columns else None
    if wanted and named is None:
        raise Refusal(no_such_column(wanted, [column.name for column in columns.all]), "target")
    if named is None and model.classes:
        scores = {c.name: _likeness(c, model.classes) for c in columns.all if c.name not in asked}
        most = max(scores.values(), default=0)
        best = [name for name, score in scores.items() if score == most > 0]
        if len(best) > 1 and last.name not in best:
            message = _("The tree's classes could be those of {names}. Say which is the target.")
            raise Refusal(message.format(names=listed(best)), "target")
        named = columns.named(best[0]) if len(best) == 1 else None
    chosen = named or last
    if chosen.name in asked:
        message = _("The tree asks about “{name}”, so that cannot be its target. Say which column is.")
        raise Refusal(message.format(name=chosen.name), "target")
    if model.regression and not isinstance(chosen, NumericColumn):
        message = _("The tree predicts numbers, and “{name}” holds none. Say which column is the target.")
        raise Refusal(message.format(name=chosen.name), "target")
    return chosen


def _likeness(column: Column, classes: tuple[str, ...]) -> float:
    """The share of the classes and of the column's values that are both. Numbers also agree by chance."""
    numbers = isinstance(column, NumericColumn)
    if isinstance(column, NumericColumn) and len(np.unique(column.numbers)) > 2 * len(classes) + 1:
        return 0
    values = as_nominal(column).values
    shared = int(np.count_nonzero(codes_in(Feature(column.name, values), classes) >= 0))
    return 0 if numbers and shared < len(classes) else shared / (len(values) + len(classes) - shared)


def match_classes(given: tuple[str, ...], target: str, classes: tuple[str, ...]) -> tuple[list[str], bool]:
    """The table's name for each class of the tree, and whether those were numbers that count sorted names."""
    codes = codes_in(Feature(target, classes), given).tolist()
    if max(codes) >= 0:
        return [classes[code] if code >= 0 else name for code, name in zip(codes, given, strict=True)], False
    places = [name.removeprefix("y[").removesuffix("]") for name in given]  # as export_graphviz has them
    numbers = codes_in(Feature(target, tuple(map(str, range(len(classes))))), places).tolist()
    if min(numbers) >= 0:
        in_order = sorted(classes, key=in_sorted_order)
        return [in_order[number] for number in numbers], True
    message = _("“{name}” has none of the tree's classes, {names}. Say which column is the target.")
    raise Refusal(message.format(name=target, names=listed(given)), "target")
