"""The tree that `grow` and `open` give."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from gaintree import classifying, growing
from gaintree.differences import explain
from gaintree.engine import tree as engine
from gaintree.engine.arrays import AnyArray, Floats
from gaintree.engine.dataset import Dataset
from gaintree.engine.evaluation.cross_validation import Trial, check
from gaintree.engine.evaluation.summary import Summary
from gaintree.engine.predict import classify, predictions
from gaintree.engine.recipe import Preset, Recipe
from gaintree.engine.splits.gains import gains_of
from gaintree.errors import Refusal
from gaintree.formats.registry import find_format
from gaintree.i18n import _
from gaintree.lab.arithmetic.explaining import work_out
from gaintree.library import files, html
from gaintree.library.frames import name_of
from gaintree.library.labels import Labels
from gaintree.library.options import LIMITS, options
from gaintree.library.results import Arithmetic, Difference, Evaluation, Gains
from gaintree.library.rows import matrix_of, table_for
from gaintree.library.running import run
from gaintree.library.tables import Table
from gaintree.notes import Note
from gaintree.pictures.visible_nodes import PICTURE_BUDGET, View
from gaintree.tables.datasets.names import no_such_column
from gaintree.tables.values.dates import DAY
from gaintree.tables.values.spelling import Lookup
from gaintree.wording import evaluation, recipes
from gaintree.wording.terminal import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PRINTED_NODES = 40
PIXELS_AN_INCH, WIDEST_INCHES = 96, 24


@dataclass(frozen=True, eq=False)
class Basis:
    """The table behind a tree."""

    table: Table
    recipe: Recipe  # as it was given
    training: growing.TrainingData
    dataset: Dataset  # the rows that the nodes count, with their bins
    validation: Table | None = None


class Tree:
    """A decision tree, which never changes. `gaintree.grow` and `gaintree.open` make one.

    Its nodes are numbered in preorder from 0, the root, as its picture in a notebook shows.
    """

    def __init__(
        self, tree: engine.Tree, summary: Summary, labels: Labels, basis: Basis | None, ordered: bool = True
    ) -> None:
        """A tree is `ordered` if it knows the order of its table's columns, which a printout does not."""
        self._tree, self._summary, self._labels = tree, summary, labels
        self._basis, self._ordered = basis, ordered

    @property
    def target(self) -> str:
        """The name of what it predicts."""
        return self._tree.model.target

    @property
    def features(self) -> list[str]:
        """The columns that it could choose from."""
        return [feature.name for feature in self._tree.model.features]

    @property
    def classes(self) -> AnyArray:
        """The labels, in the order of `predict_proba`'s columns. A regression tree has none."""
        return self._labels.values[self._labels.order]

    @property
    def nodes(self) -> int:
        """How many nodes it has, leaves included."""
        return len(self._tree)

    @property
    def leaves(self) -> int:
        """How many leaves it has."""
        return self._tree.leaves

    @property
    def depth(self) -> int:
        """The most questions on a way from the root to a leaf."""
        return self._tree.height

    @property
    def notes(self) -> list[str]:
        """What was decided, changed or left out in reading the data and in growing or opening the tree."""
        return [str(note) for note in self._summary.notes]

    def gains(self, node: int = 0) -> Gains:
        """A node's gain table: the best split on each feature, and its scores."""
        found = growing.gains_at(self._tree, self._with_data().dataset, self._node(node))
        return Gains(self._tree.model, found)

    def arithmetic(self, feature: str | int, node: int = 0) -> Arithmetic:
        """The row of a node's gain table for the feature of this name, worked out step by step."""
        dataset, node = self._with_data().dataset, self._node(node)
        if (position := Lookup(self.features).find(name_of(feature))) is None:
            raise Refusal(no_such_column(name_of(feature), self.features), "feature")
        if not self._tree.weight[node]:
            raise Refusal(_("No row reaches this node, so there is nothing to work out."), "node")
        table = gains_of(dataset, self._tree, node)
        worked = work_out(self._tree, dataset, table, node, position, sees_rows=True)
        return Arithmetic(self._tree, node, position, worked)

    def predict(self, rows: Any) -> AnyArray:
        """An answer for each row, in the type of the target.

        `rows` is any data that `grow` takes, or one dict. Columns match by name, and those of an array by
        position. A missing value blends the branches. At a value with no branch, the node itself answers.
        It warns of rows that the maker of an opened tree may answer otherwise.
        """
        matrix, model = self._matrix(rows), self._tree.model
        found = predictions(self._tree, matrix) if len(matrix) else np.empty(0, int)
        if not model.regression:
            return self._labels.values[found]
        if model.notation and model.notation.kind != "number":
            seconds = np.rint(found * (DAY if model.notation.kind == "date" else 1))
            return np.asarray(seconds.astype("datetime64[s]"))
        return found.astype(float)

    def predict_proba(self, rows: Any) -> Floats:
        """For each row, the probability of each of `classes`."""
        if self._tree.model.regression:
            raise Refusal(_("A regression tree has no classes, and so no probabilities."))
        order = self._labels.order
        parts = [batch.probabilities[:, order] for batch in classify(self._tree, self._matrix(rows))]
        return np.concatenate([np.empty((0, len(order))), *parts])

    def evaluate(
        self, folds: int | None = None, *, test: Any = None, y: Any = None, **trial: Any
    ) -> Evaluation:
        """Cross-validate the recipe, by 10 folds unless told otherwise, or try the tree on a test table.

        By default an opened tree is tried on its own table, since no recipe can grow it again.

        Args:
            folds: How many stratified folds.
            test: Rows with their target, as any data that `grow` takes.
            y: The target of `test`, if it is no column there.
            **trial: `leave_one_out=True`, or the `holdout` share to test on; and a `seed`.
        """
        given = options(Trial, {**trial, "folds": folds, "table": None if test is None else "test"})
        if test is None and (y is not None or "table" in trial):
            raise Refusal(_("Pass the rows to test on as test=."), "test")
        check(given)
        tree, training = self._tree, self._with_data().training
        table = None if test is None else table_for(tree, test, y, ordered=True)._table
        if table and y is not None:
            table = replace(
                table, columns=(*table.columns[:-1], replace(table.columns[-1], name=self.target))
            )
        outcomes = run(
            _("Evaluating"),
            lambda progress: growing.evaluate_tree(tree, training, given, table, LIMITS, progress),
        )
        outcomes = replace(outcomes, notes=(*(table.notes if table else ()), *outcomes.notes))
        return Evaluation(**dict(evaluation.report(tree, outcomes)))

    def why_different(self, preset: Preset | None = None) -> Difference:
        """Where an opened tree first parts from gaintree's tree for its table, and why.

        `preset` is the algorithm to compare with. By default it is the one nearest to the tree's maker.
        """
        basis = self._with_data()
        if self._tree.model.source is None:
            raise Refusal(_("gaintree grew this tree itself. Only a tree from gaintree.open can differ."))
        table = basis.table._table
        found = run(
            _("Comparing"),
            lambda progress: explain(self._tree, table, basis.recipe, LIMITS, preset, progress),
        )
        return Difference(**dict(found))

    def draw(self, ax: "Axes | None" = None, *, node: int = 0, depth: int | None = None) -> "Axes":
        """Draw on matplotlib Axes, by default those of a new pyplot figure, and return them.

        The picture starts at `node` and shows `depth` levels. Of a large tree it shows the top.
        """
        from matplotlib.axes import Axes

        from gaintree.pictures import artist
        from gaintree.pictures.scene import scene

        drawn = scene(self._tree, self._view(node, depth))
        if ax is None:
            from matplotlib import pyplot

            scale = min(1 / PIXELS_AN_INCH, WIDEST_INCHES / max(drawn.width, drawn.height))
            figure = pyplot.figure(figsize=(drawn.width * scale, drawn.height * scale), layout="none")
            ax = figure.add_axes((0, 0, 1, 1))
        elif not isinstance(ax, Axes):
            raise Refusal(_("ax must be one matplotlib Axes, such as axes[0]."), "ax")
        artist.draw(drawn, ax)
        return ax

    @overload
    def export(self, format: Literal["png", "pdf"], *, node: int = 0, depth: int | None = None) -> bytes: ...  # type: ignore[overload-overlap]
    @overload
    def export(self, format: str, *, node: int = 0, depth: int | None = None) -> str: ...
    def export(self, format: str, *, node: int = 0, depth: int | None = None) -> str | bytes:
        """The tree in a format of docs/formats.md, such as "txt", "json", "rules", "py", "sql" or "svg".

        "png" and "pdf" give bytes. `node` and `depth` are for pictures, as in `draw`.
        """
        form = find_format(str(format))
        content = form.write(self._tree, self._view(node, depth))
        return content if form.binary else content.decode()

    def save(self, path: str | os.PathLike[str], *, node: int = 0, depth: int | None = None) -> None:
        """Write a file in the format of its ending. `gaintree.open` reads ".json" back, which has no row."""
        if not isinstance(path, str | os.PathLike):
            raise Refusal(_("save takes a path. To get the content itself, use export."), "path")
        form = find_format(Path(path).suffix.lower()[1:])
        files.write(Path(path), form.write(self._tree, self._view(node, depth)))

    def browse(self, site: str | None = None) -> str:
        """Open the tree and its table in the browser, and return the link.

        Args:
            site: The address of a gaintree site, to which the table is then uploaded. By default a private
                site is started on this computer, and ends with this process.
        """
        from gaintree.library.browsing import browse

        return browse(self._tree, self._basis, site)

    def __repr__(self) -> str:
        lines = [one_line(f"<gaintree.Tree: {self._title()}. {evaluation.in_brief(self._summary)}>")]
        if self.nodes <= MOST_PRINTED_NODES:
            lines.append(self.export("txt").rstrip())
        return "\n".join([*lines, *map(one_line, self.notes)])

    def _repr_html_(self) -> str:
        gains = self.gains().report if self._basis else None
        return html.of_tree(self._tree, self._title(), evaluation.in_brief(self._summary), gains, self.notes)

    def _title(self) -> str:
        return recipes.algorithm(self._tree.model.recipe.given(), self._summary)

    def _with_data(self) -> Basis:
        if self._basis is None:
            raise Refusal(_("This needs the tree's table. Pass it to gaintree.open as data=."), "data")
        return self._basis

    def _node(self, node: object) -> int:
        if not isinstance(node, int | np.integer):
            raise Refusal(_("{place} must be a whole number.").format(place="node"), "node")
        growing.check_node(self._tree, int(node))
        return int(node)

    def _view(self, node: int, depth: int | None) -> View:
        if depth is not None and not (isinstance(depth, int | np.integer) and depth >= 0):
            raise Refusal(_("{place} must be a whole number.").format(place="depth"), "depth")
        return View(self._node(node), depth, budget=PICTURE_BUDGET)

    def _matrix(self, rows: Any) -> Floats:
        matrix, notes = matrix_of(self._tree, rows, self._ordered)
        _warn([*notes, *classifying.doubts(self._tree, matrix)])
        return matrix


def _warn(notes: Iterable[Note]) -> None:
    """At the line of the user's that called `predict`."""
    for note in notes:
        warnings.warn(str(note), stacklevel=4)
