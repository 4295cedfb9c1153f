"""Find a given tree's features among a table's columns, however its maker named or encoded them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from gaintree.engine.arrays import Ints
from gaintree.engine.model import UNSEEN, Feature, in_sorted_order
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.formats.printouts.sklearn_common import only_numbers_features
from gaintree.i18n import _, listed
from gaintree.tables.datasets.conversion import as_nominal
from gaintree.tables.datasets.feature_encoding import encode
from gaintree.tables.datasets.identifiers import is_identifier
from gaintree.tables.datasets.names import near_misses, no_such_column
from gaintree.tables.options import Reading
from gaintree.tables.table import Column, NominalColumn, Table
from gaintree.tables.values.spelling import Lookup, key

_TRANSFORMER = re.compile(r"^[\w-]+?__")  # as scikit-learn's ColumnTransformer writes it before a name
UNCHANGED = ("remainder__", "passthrough__")


class Match(NamedTuple):
    """The column that a feature of the given tree stands for."""

    column: Column
    encoding: Literal["one-hot", "ordinal"] | None = None
    values: tuple[str, ...] = ()  # the one for which a one-hot column is 1; or those numbered from 0
    by_position: bool = False
    transformed: bool = False  # its name says that something was done to it, which may be scaling

    @property
    def guessed(self) -> bool:
        return self.by_position or self.transformed or self.encoding == "ordinal"


class Columns:
    def __init__(self, tree: Tree, table: Table) -> None:
        self.tree, self.table, self.all = tree, table, table.columns
        source = tree.model.source
        self.encodes = source is not None and source.maker in ("scikit-learn", "pmml")  # takes only numbers
        self._names = Lookup(column.name for column in table.columns)
        self._letters: dict[str, list[Column]] = {}
        for column in table.columns:
            self._letters.setdefault(_letters(column.name), []).append(column)
        features = {position: tree.model.features[position] for position in tree.used_features}
        self._found = {at: match for at, feature in features.items() if (match := self._match(feature))}
        one_hot = {match.column.name for match in self._found.values() if match.encoding == "one-hot"}
        for at in features.keys() - self._found.keys():  # a small table may lack one of the values
            for column, value in self._columns_and_values(features[at]):
                if column.name in one_hot:
                    self._found[at] = Match(column, "one-hot", (value,))
        self._lacking = {at: feature for at, feature in features.items() if at not in self._found}
        self.asked = {match.column.name for match in self._found.values()}

    def named_target(self, wanted: str | None) -> Column | None:
        model = self.tree.model
        if not wanted:
            return self.named(model.target) if model.target in model.columns else None
        if (column := self.named(wanted)) is None:
            raise Refusal(no_such_column(wanted, [column.name for column in self.all]), "target")
        return column

    def placements(self, target: Column) -> list[dict[int, Match]]:
        """Each way to give every feature that the tree asks about a column: by name, or else by position."""
        others, ways = [column for column in self.all if column is not target], []
        if not self._lacking:
            return [self._found]
        if self.encodes and not self._found and only_numbers_features(self.tree.model):
            ids = [column for column in others if is_identifier(column, self.table)]
            for order in [column for column in others if column not in ids], *([others] if ids else []):
                if max(self._lacking) < len(order):
                    matches = {at: self._direct(order[at], feature) for at, feature in self._lacking.items()}
                    # Numbered names of rows would all be listed in the tree.
                    if not any(match.encoding and match.column in ids for match in matches.values()):
                        ways.append({at: match._replace(by_position=True) for at, match in matches.items()})
        if not ways:
            names = [feature.name for feature in self._lacking.values()]
            message = _("The tree asks about {names}, which the table lacks.").format(names=listed(names))
            raise Refusal(message + near_misses(names, [column.name for column in others]), "table")
        return ways

    def named(self, name: str) -> Column | None:
        """R writes a point for each space or sign in a name."""
        if (place := self._names.find(name)) is not None:
            return self.all[place]
        alike = self._letters.get(_letters(name), []) if "." in name else []
        return alike[0] if len(alike) == 1 else None

    def _match(self, feature: Feature) -> Match | None:
        for name in (feature.name, _TRANSFORMER.sub("", feature.name)):
            if column := self.named(name):
                transformed = name != feature.name and not feature.name.startswith(UNCHANGED)
                return self._direct(column, feature)._replace(transformed=transformed)
        for column, value in self._columns_and_values(feature):
            values = as_nominal(column).values
            (code,) = codes_in(Feature(column.name, values), [value])
            if code >= 0:
                return Match(column, "one-hot", (values[code],))
        return None

    def _columns_and_values(self, feature: Feature) -> Iterator[tuple[Column, str]]:
        """Each way to read a feature's name as that of a one-hot column, such as `Outlook_Sunny`."""
        for name in (feature.name, _TRANSFORMER.sub("", feature.name)) if feature.numeric else ():
            for sign in re.finditer("[_=](?=.)", name):
                if column := self.named(name[: sign.start()]):
                    yield column, name[sign.end() :]

    def _direct(self, column: Column, feature: Feature) -> Match:
        if not feature.numeric and feature.edges is None:
            return Match(column)
        if isinstance(column, NominalColumn):
            if self.encodes and feature.numeric and not all(value.isdecimal() for value in column.values):
                return Match(column, "ordinal", tuple(sorted(column.values, key=in_sorted_order)))
        elif column.notation.kind != (feature.notation.kind if feature.notation else "number"):
            message = _("The tree and the table disagree on whether “{name}” holds numbers, dates or times.")
            raise Refusal(message.format(name=column.name), "table")
        return Match(column)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, key(name)))


def codes_in(feature: Feature, texts: list[str] | tuple[str, ...]) -> Ints:
    """The code of the feature's value that each text means, as in a row to classify, or UNSEEN."""
    codes = encode(pa.array(texts, pa.string()), feature, Reading(), lambda _row: "")
    return np.nan_to_num(codes, nan=UNSEEN).astype(np.int64)
