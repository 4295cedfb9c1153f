"""The report of a node's gain table: each feature's best split and its scores."""

from pydantic import BaseModel, Field

from gaintree.engine.model import Feature, Model
from gaintree.engine.splits.gains import FeatureStatus, GainTable, Split
from gaintree.engine.splits.impurities import entropy, gini
from gaintree.engine.tree import Reason, Tree
from gaintree.formatting import plain
from gaintree.wording import labels
from gaintree.wording.privacy import reveals_rows
from gaintree.wording.reasons import explain, first_branch


class FeatureGains(BaseModel):
    """The best split on a feature. What is about classes is null in regression, and the other way round."""

    feature: str
    score: float = Field(description="What the recipe picks by.")
    candidate: bool
    standing: str = Field(
        description="`candidate`, `below-average`, `one-value`, `too-few-rows` or `no-gain`."
    )
    threshold: int | float | None = Field(description="The cut of a numeric feature.")
    test: str | None = Field(
        description="What takes the first branch of a split in two, as a page prints it."
    )
    ties: int = Field(description="How many later cuts or subsets are as good.")
    known: float = Field(description="The share of the node's rows that know the value.")
    split_info: float = Field(description="Rows without the value count as one more branch.")
    gain: float | None = Field(default=None, description="In bits, scaled by `known`.")
    corrected_gain: float | None = Field(default=None, description="Less J48's penalty for the cuts tried.")
    known_entropy: float | None = Field(default=None, description="Of the rows that know the value.")
    conditional_entropy: float | None = Field(default=None, description="Of the rows that know the value.")
    gain_ratio: float | None = Field(default=None, description="Null when the split information is 0.")
    gini_index: float | None = Field(default=None, description="The weighted Gini of the branches.")
    error_rate: float | None = Field(default=None, description="Of the branches' majorities.")
    conditional_variance: float | None = Field(default=None, description="The branches' weighted variance.")
    squared_error: float | None = Field(default=None, description="Summed over the branches.")


class NodeGains(BaseModel):
    node: int
    path: list[str] = Field(description="The conditions that lead here from the root.")
    rows: int | float
    counts: dict[str, int | float]
    prediction: str | float
    entropy: float | None
    gini: float | None
    variance: float | None
    average_gain: float | None = Field(description="What a feature must reach, where the recipe asks for it.")
    chosen: str | None = Field(description="The feature that the node splits on; null at a leaf.")
    tied: list[str] = Field(description="The features that share the best score; empty when one does.")
    reason: str
    explanation: list[str]
    features: list[FeatureGains]

    @property
    def mixed(self) -> bool:
        """Whether there is anything to gain."""
        return bool(self.entropy or self.variance)


def shown_splits(tree: Tree, node: int, table: GainTable) -> list[Split]:
    """The chosen feature's row is the split that the node has."""
    return [
        table.made if table.made and f == tree.feature[node] else split
        for f, split in enumerate(table.splits)
    ]


def report(tree: Tree, node: int, table: GainTable, sees_rows: bool = True) -> NodeGains:
    """Unless the visitor `sees_rows`, a split that would reveal single rows does not list its values."""
    model, splits = tree.model, shown_splits(tree, node, table)
    rows = [_row(model, feature, split) for feature, split in zip(model.features, splits, strict=True)]
    for position, (row, split) in enumerate(zip(rows, splits, strict=True)):
        if not sees_rows and split.threshold is None and reveals_rows(tree, node, position, split):
            row.test = None
    return NodeGains(
        node=node,
        path=labels.conditions(tree, node),
        rows=plain(tree.weight[node]),
        counts=labels.counts(tree, node),
        prediction=tree.answer(node),
        entropy=None if model.regression else float(entropy(table.node.totals)),
        gini=None if model.regression else float(gini(table.node.totals)),
        variance=float(tree.variance[node]) if model.regression else None,
        average_gain=table.average,
        chosen=None if tree.is_leaf(node) else tree.split_feature(node).name,
        tied=[model.features[position].name for position in table.best] if len(table.best) > 1 else [],
        reason=Reason(tree.reason[node]).code,
        explanation=explain(tree, node, table),
        features=rows,
    )


def _row(model: Model, feature: Feature, split: Split) -> FeatureGains:
    parts = split.parts
    if model.regression:
        figures = {name: getattr(parts, name) for name in ("conditional_variance", "squared_error")}
    else:
        names = ("gain", "conditional_entropy", "gain_ratio", "gini_index", "error_rate")
        figures = {name: getattr(parts, name) for name in names}
        figures["corrected_gain"] = figures["gain"] - split.penalty
        figures["known_entropy"] = float(entropy(parts.totals))
    return FeatureGains(
        feature=feature.name,
        score=split.score,
        candidate=split.status <= FeatureStatus.BELOW_AVERAGE,
        standing=split.status.code,
        threshold=None if split.threshold is None else plain(split.threshold),
        test=first_branch(feature, split, model),
        ties=split.ties,
        known=parts.known,
        split_info=parts.split_info,
        **figures,
    )
