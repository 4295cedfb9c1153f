"""`grow` and `open`: the two ways to get a tree."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from gaintree.attaching import attach
from gaintree.engine import tree as engine
from gaintree.engine.progress import Progress
from gaintree.errors import Refusal
from gaintree.formats.opening import open_tree
from gaintree.formats.printouts.fitted import tree_of_estimator
from gaintree.growing import GrownTree, TrainingData, grow_tree, training_data
from gaintree.i18n import _
from gaintree.library.files import file_of
from gaintree.library.frames import array_of, name_of
from gaintree.library.labels import labels_of, target_of
from gaintree.library.options import LIMITS, is_label, recipe_of
from gaintree.library.rows import table_for
from gaintree.library.running import run
from gaintree.library.tables import Table, table_of
from gaintree.library.tree import Basis, Tree
from gaintree.tables.frames import Array
from gaintree.wording.labels import counted
from gaintree.wording.sources import summary_without_table


def grow(data: Any, y: Any = None, **recipe: Any) -> Tree:
    """Grow a decision tree.

    Args:
        data: A path, a pandas or polars frame, an Arrow table, a 2-D array, a dict of columns, a list of
            rows or of dicts, or what `read` gives. A frame's dtypes are believed.
        y: The target, if it is no column of `data`.
        **recipe: How to grow it, such as `target` (by default the last column), `preset` ("id3", "c45",
            "j48" or "cart"), `ignore`, `max_depth`, `min_leaf` or `prune`. docs/algorithms.md lists them
            all. `validation` takes data.

    Raises:
        Refusal: The data or the recipe cannot be used. The message says why.
    """
    return grown(data, y, recipe, _("Growing"))


def grown(data: Any, y: Any, fields: Mapping[str, Any], label: str | None) -> Tree:
    """`label` stands beside the progress bar. Without one, nothing is shown."""
    other = fields.get("validation")
    recipe = recipe_of({**fields, "validation": None if other is None else "validation"})
    if y is not None and recipe.target is not None:
        raise Refusal(
            _("{one} and {other} both give the target. Choose one.").format(one="y", other="target"), "y"
        )
    table = table_of(data, y, recipe.ignore)
    validation = None if other is None else table_of(other, unused=recipe.ignore)
    if y is not None:
        recipe = recipe.model_copy(update={"target": table.columns[-1]})

    def work(progress: Progress) -> tuple[TrainingData, GrownTree]:
        training = training_data(table._table, recipe, LIMITS, validation._table if validation else None)
        return training, grow_tree(training, progress)

    training, (fitted, summary) = run(label, work)
    model = fitted.tree.model
    basis = Basis(_kept(table), recipe, training, fitted.training, validation and _kept(validation))
    notes = [*table._table.notes, *(validation._table.notes if validation else ()), *summary.notes]
    labels = labels_of(model, target_of(table, model.target))
    return Tree(fitted.tree, summary.model_copy(update={"notes": notes}), labels, basis)


def open(source: Any, data: Any = None, target: Any = None) -> Tree:
    """Open a tree that was saved or made elsewhere. Nothing in it is run or unpickled.

    Args:
        source: A fitted scikit-learn tree or a nested dict; or a path, an open file or text that holds
            gaintree's JSON or text, PMML, or what scikit-learn, Weka or rpart printed.
        data: Its table, of any kind that `grow` takes. The tree then has counts, gain tables and
            evaluations, and can say why it differs from gaintree's.
        target: The name of the target's column, or the labels themselves if `data` lacks them.

    Raises:
        Refusal: The source holds no tree, or the data does not fit it.
    """
    tree, classes, ordered = _opened(source)
    if data is None:
        if target is not None:
            raise Refusal(_("A target needs its table. Pass data= too."), "data")
        summary = summary_without_table(tree)
        return Tree(tree, summary, labels_of(tree.model, classes), None, ordered)
    table = table_for(tree, data, None if is_label(target) else target, ordered, attaching=True)
    name = None if target is None else name_of(target) if is_label(target) else table.columns[-1]
    tree, dataset, recipe, summary = run(
        _("Reading"), lambda progress: attach(tree, table._table, LIMITS, name, progress)
    )
    return Tree(
        tree,
        summary.model_copy(update={"notes": [*table._table.notes, *summary.notes]}),
        labels_of(tree.model, target_of(table, tree.model.target)),
        Basis(_kept(table), recipe, TrainingData(dataset, None), dataset),
    )


def _opened(source: Any) -> tuple[engine.Tree, Array | None, bool]:
    """The tree, its labels if they have a type, and whether it knows the order of its table's columns."""
    if isinstance(own := getattr(source, "tree_", source), Tree):
        return own._tree, pa.array(own.classes), own._ordered
    if file := file_of(source, pasted="\n{<|"):
        tree = open_tree(file.content)
    elif isinstance(source, dict):
        is_saved = {"format", "model"} <= source.keys()
        tree = open_tree((json.dumps(source, default=str) if is_saved else repr(source)).encode())
    else:
        tree = tree_of_estimator(source)
        return tree, array_of("classes_", getattr(source, "classes_", []))[0], True
    maker = tree.model.source and tree.model.source.maker
    return tree, None, maker == "pmml" if maker else counted(tree)


def _kept(table: Table) -> Table:
    """Without the user's own arrays, which a tree should not keep alive."""
    return replace(table, _arrays={})
