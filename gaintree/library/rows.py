"""Match any kind of data to the columns of a tree: rows to predict, and tables to attach or test on."""

from typing import Any

import numpy as np
import pyarrow as pa

from gaintree.classifying import rows_of
from gaintree.engine.arrays import Floats
from gaintree.engine.model import Model
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.formats.printouts.sklearn_common import only_numbers_features
from gaintree.i18n import _, ngettext
from gaintree.library.files import file_of
from gaintree.library.frames import Frame, array_names, array_of, frame_of
from gaintree.library.options import LIMITS
from gaintree.library.tables import Table, table_of
from gaintree.notes import Note
from gaintree.tables.datasets.names import near_misses, no_such_column
from gaintree.tables.frames import cells_for
from gaintree.tables.notes import listed
from gaintree.tables.options import Reading
from gaintree.tables.values.spelling import Lookup


def matrix_of(tree: Tree, rows: Any, ordered: bool) -> tuple[Floats, tuple[Note, ...]]:
    """With the reader's notes, if the rows are a file."""
    if file := file_of(rows):
        found = rows_of(tree, file.content, Reading(), LIMITS)
        return found.matrix, found.notes
    if hasattr(rows, "iloc") and rows.ndim == 1 and isinstance(next(iter(rows.index), 0), str):
        rows = rows.to_dict()  # one row of a pandas frame
    frame, features = frame_of(rows), tree.model.unbinned.features
    names = _names_for(frame, tree.model, ordered) if frame.rows else []
    lookup, matrix, lacking = Lookup(names), np.full((len(features), frame.rows), np.nan), []
    for position in tree.used_features if frame.rows else ():
        feature = features[position]
        place = lookup.find(feature.name)
        if place is None or (names[place] != feature.name and names[place] in tree.model.columns):
            lacking.append(feature.name)
        else:
            matrix[position] = cells_for(feature, array_of(feature.name, frame.columns[place])[0])
    if lacking:
        _check_lacking(lacking, names, frame.records, tree.model)
    return np.ascontiguousarray(matrix.T), ()


def table_for(tree: Tree, data: Any, y: Any, ordered: bool, attaching: bool = False) -> Table:
    """Data with its target, to attach or to test on. Booleans are numbers where the tree cuts them."""
    if (file := file_of(data)) or isinstance(data, Table):
        return table_of(file or data, y)
    frame, cut = frame_of(data), {feature.name for feature in tree.inputs if feature.numeric}
    keeps_names = attaching and frame.names is not None  # attaching finds the columns by itself
    names = frame.names or [] if keeps_names else _names_for(frame, tree.model, ordered)
    columns = list(frame.columns)
    for place, name in enumerate(names):
        if name in cut and pa.types.is_boolean((array := array_of(name, columns[place])[0]).type):
            columns[place] = array.cast(pa.int8())
    unused = set(names[:-1]) - set(tree.model.positions) - {tree.model.target}
    return table_of(Frame(names, columns, frame.rows), y, unused)


def _names_for(frame: Frame, model: Model, ordered: bool) -> list[str]:
    """Columns go by position if they have no names of their own, or if the tree has none."""
    features, width = [feature.name for feature in model.features], len(frame.columns)
    if frame.names is not None and (frame.records or set(frame.names) & set(features)):
        return frame.names
    if not ordered and only_numbers_features(model):
        return [*features, *array_names(width)[len(features) :]][:width]
    if frame.names and not all(map(str.isdecimal, frame.names)) and features != array_names(len(features)):
        return frame.names
    if not ordered:
        raise Refusal(_("This tree does not know the order of its columns. Give rows with column names."))
    orders = [[name for name in model.columns if name != model.target], features, [*model.columns]]
    if names := next((order for order in orders if len(order) == width), None):
        return names
    message = _("The rows have {count:,} columns, and the tree takes these {wanted:,}, in order: {names}.")
    raise Refusal(message.format(count=width, wanted=len(orders[0]), names=listed(orders[0])))


def _check_lacking(lacking: list[str], names: list[str], records: bool, model: Model) -> None:
    """A dict may leave a column out, unless one of its keys looks like a slip."""
    known = Lookup(model.columns)
    spare = [name for name in names if known.find(name) is None]
    if not records:
        message = ngettext(
            "The rows lack the column {names}, which the tree asks about.",
            "The rows lack the columns {names}, which the tree asks about.",
            len(lacking),
        )
        raise Refusal(message.format(names=listed(lacking)) + near_misses(lacking, spare))
    if spare:
        raise Refusal(no_such_column(spare[0], [*model.columns]))
