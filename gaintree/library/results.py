"""What a tree's methods give. Each shows itself in a notebook and in a terminal."""

from typing import Any

import pyarrow as pa

from gaintree import differences
from gaintree.engine.model import Model
from gaintree.engine.tree import Tree
from gaintree.lab.arithmetic.explaining import Explanation
from gaintree.lab.arithmetic.formulas import Section
from gaintree.library import html
from gaintree.wording import evaluation, gain_text
from gaintree.wording.gain_table import FeatureGains, NodeGains
from gaintree.wording.terminal import one_line

ARROW_TYPES: dict[object, pa.DataType] = {
    str: pa.string(),
    str | None: pa.string(),
    bool: pa.bool_(),
    int: pa.int64(),
}


class Gains:
    """A node's gain table, with a row for each feature and the columns of the API.

    It has the methods of an Arrow table, such as `to_pandas` and `to_pylist`, and polars takes it as it is.

    Attributes:
        arrow: The `pyarrow.Table` itself.
        report: The node's own figures, such as `rows`, `entropy`, `gini`, `chosen` and `tied`.
    """

    def __init__(self, model: Model, report: NodeGains) -> None:
        columns = FeatureGains.model_fields.items()
        schema = pa.schema((name, ARROW_TYPES.get(each.annotation, pa.float64())) for name, each in columns)
        rows = [
            dict(row, threshold=None if row.threshold is None else float(row.threshold))
            for row in report.features
        ]
        self._model, self.report, self.arrow = model, report, pa.Table.from_pylist(rows, schema)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.arrow, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *dir(self.arrow)]

    def __getitem__(self, key: str | int | slice) -> Any:
        return self.arrow[key]

    def __len__(self) -> int:
        return len(self.report.features)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.arrow.__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return gain_text.as_text(self._model, self.report).rstrip()

    def _repr_html_(self) -> str:
        return html.of_gains(self._model, self.report)


class Arithmetic:
    """One row of a gain table, worked out.

    Attributes:
        sections: Each has a `title`, and `equations` with their `result`.
    """

    def __init__(self, tree: Tree, node: int, position: int, worked: Explanation) -> None:
        self._place, self._worked = (tree, node, position), worked
        self.sections: list[Section] = worked.sections

    @property
    def latex(self) -> str:
        """An `aligned` environment for each section."""
        return "\n\n".join(f"% {part.title}\n{part.latex}" for part in self.sections if part.equations)

    def __repr__(self) -> str:
        return self.latex

    def _repr_html_(self) -> str:
        return html.of_arithmetic(*self._place, self._worked)


class Evaluation(evaluation.Evaluation):
    """How a tree did: `accuracy`, `interval`, `confusion` and `roc`, or `rmse`, `mae` and `r2`."""

    def __repr__(self) -> str:
        notes = (one_line(note.message) for note in self.notes)
        return "\n".join([evaluation.as_text(self).rstrip(), *notes])

    def __str__(self) -> str:
        return repr(self)

    def _repr_html_(self) -> str:
        return html.of_evaluation(self)


class Difference(differences.Diagnosis):
    """Why an opened tree differs: the `node`, the `cause` and its `sentences`, and the `nearest` recipe.

    `nearest` holds keywords for `gaintree.grow`.
    """

    def __repr__(self) -> str:
        return (self.text + (self._call() if self.cause else "")).rstrip()

    def __str__(self) -> str:
        return repr(self)

    def _repr_html_(self) -> str:
        return html.of_difference(self, self._call())

    def _call(self) -> str:
        keywords = (f"{name}={value!r}" for name, value in self.nearest.items())
        return f"gaintree.grow({', '.join(['data', *keywords])})"
