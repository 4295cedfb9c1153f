"""ID3, C4.5, J48 and CART as scikit-learn estimators, on categories and missing values with no encoding."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import compress
from typing import Any, Self

import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from gaintree.engine.arrays import AnyArray, Floats
from gaintree.engine.recipe import Criterion, Preset, Prune, Textbook
from gaintree.engine.splits.impurities import importances
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.library.frames import Frame, array_names, frame_of, is_column, name_of
from gaintree.library.making import grown
from gaintree.library.tables import check_labels, table_of
from gaintree.tables.table import NumericColumn

__all__ = ["TreeClassifier", "TreeRegressor"]


class _Invalid(Refusal, ValueError):
    """A refusal that is also what scikit-learn's users catch."""


@contextmanager
def _as_value_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise _Invalid(refusal.message, refusal.field) from None


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        preset: Preset | None = None,
        *,
        textbook: Textbook | None = None,
        nominal: Sequence[str | int] | None = None,
        criterion: Criterion | None = None,
        average_gain: bool | None = None,
        branching: str | None = None,
        bins: str | None = None,
        class_ties: str = "first-sorted",
        empty_leaves: bool | None = None,
        max_depth: int | None = None,
        min_split: float | None = None,
        min_leaf: float | None = None,
        min_gain: float | None = None,
        prune: Prune | None = None,
        confidence: float = 0.25,
        prune_ties: bool | None = None,
        cp: float | None = None,
        ccp_alpha: float | None = None,
        seed: int = 1,
    ) -> None:
        self.preset = preset
        self.textbook = textbook
        self.nominal = nominal
        self.criterion = criterion
        self.average_gain = average_gain
        self.branching = branching
        self.bins = bins
        self.class_ties = class_ties
        self.empty_leaves = empty_leaves
        self.max_depth = max_depth
        self.min_split = min_split
        self.min_leaf = min_leaf
        self.min_gain = min_gain
        self.prune = prune
        self.confidence = confidence
        self.prune_ties = prune_ties
        self.cp = cp
        self.ccp_alpha = ccp_alpha
        self.seed = seed

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of all the impurity that the tree removes."""
        check_is_fitted(self)
        return importances(self.tree_._tree)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _frame(self, X: Any, **validation: Any) -> Frame:
        """A data frame keeps its dtypes, and a list its cells' types."""
        if not hasattr(X, "__arrow_c_stream__") or len(getattr(X, "shape", (0, 0))) != 2:
            is_mixed = isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U"
            X = np.array(X, object) if is_mixed else X
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        validate_data(self, X, skip_check_array=True, **validation)
        with _as_value_error():
            return frame_of(X)

    def _grow(self, frame: Frame, target: Any, y: Any) -> None:
        """Every column is a feature of the kind that its dtype says, so that all folds agree."""
        label = name_of(getattr(y, "name", None) or "y")
        names = frame.names or array_names(len(frame.columns))
        with _as_value_error():
            check_labels(frame, target)
            table = table_of(Frame([*names, label], [*frame.columns, target], frame.rows))
            *features, label = table.columns
            nominal = self._nominal(features)
            numbers = [c.name for c in table._table.columns if isinstance(c, NumericColumn)]
            roles = {"target": label, "keep": features, "nominal": nominal}
            roles["numeric"] = [name for name in numbers if name not in nominal]
            self.tree_ = grown(table, None, self.get_params() | roles, label=None)

    def _nominal(self, features: list[str]) -> list[str]:
        """An integer is a position, and booleans are a mask, as in a ColumnTransformer."""
        given: Any = () if self.nominal is None else self.nominal
        given = list(given) if is_column(given) else [given]
        if any(isinstance(each, bool | np.bool_) for each in given):
            if len(given) == len(features):
                return list(compress(features, given))
            return [name_of(each) for each in given]  # True would equal the position 1
        by_position: dict[object, str] = dict(enumerate(features))
        return [by_position.get(each, name_of(each)) for each in given]

    def _rows(self, X: Any) -> Frame:
        check_is_fitted(self)
        frame = self._frame(X, reset=False)
        return Frame(self.tree_.features, frame.columns, frame.rows)


class TreeClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """A classification tree: ID3 by default, or C4.5, J48 or CART.

    The parameters are the recipe's fields of docs/algorithms.md, and None leaves one to the preset. Text,
    categories and booleans are split by value. Numbers are cut, unless `nominal` has their name or position.

    Attributes:
        tree_: The `gaintree.Tree`, with its picture and gain tables. It holds the training rows.
        classes_: The labels, sorted.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree."""
        frame = self._frame(X, y=y)
        labels = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_classification_targets(labels)
        self.classes_: AnyArray = np.unique(labels)
        self._grow(frame, pa.array(labels).dictionary_encode(), y)
        if len(self.tree_.classes) < len(self.classes_):
            raise _Invalid(_("Some labels differ only by spaces or past their 15th digit. Rename them."), "y")
        return self

    def predict(self, X: Any) -> AnyArray:
        """The class of each row."""
        rows = self._rows(X)
        with _as_value_error():
            return self.tree_.predict(rows).astype(self.classes_.dtype)

    def predict_proba(self, X: Any) -> Floats:
        """For each row, the probability of each of `classes_`."""
        rows = self._rows(X)
        with _as_value_error():
            return self.tree_.predict_proba(rows)[:, np.argsort(self.tree_.classes)]


class TreeRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """A regression tree, by CART. Its parameters and `tree_` are as for `TreeClassifier`."""

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree."""
        frame = self._frame(X, y=y)
        amounts = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=float, input_name="y")
        self._grow(frame, amounts, y)
        return self

    def predict(self, X: Any) -> Floats:
        """The amount for each row."""
        rows = self._rows(X)
        with _as_value_error():
            return self.tree_.predict(rows)
