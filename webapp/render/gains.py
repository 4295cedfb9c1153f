"""A node's gain table, as the page, the API and the command line all give it."""

from pydantic import BaseModel, Field

from webapp import figures
from webapp.engine.gains import GainTable, Split, Standing, entropy, gini
from webapp.engine.model import Feature
from webapp.engine.tree import Reason, Tree
from webapp.i18n import N_, _
from webapp.render import labels, text
from webapp.render.document import counts, plain
from webapp.render.reasons import explain
from webapp.tables.notation import show_number

MEASURES = {
    "gain": N_("Gain"),
    "conditional_entropy": N_("Conditional entropy"),
    "split_info": N_("Split information"),
    "gain_ratio": N_("Gain ratio"),
    "gini_index": N_("Gini index"),
}
STANDINGS = {Standing.ONE_VALUE.code: N_("one value"), Standing.TOO_FEW_ROWS.code: N_("too few rows")}


class FeatureGains(BaseModel):
    feature: str
    gain: float = Field(description="In bits, scaled by `known`.")
    conditional_entropy: float = Field(description="Of the rows that know the value.")
    split_info: float = Field(description="Rows without the value count as one more branch.")
    gain_ratio: float | None = Field(description="Null when the split information is 0.")
    gini_index: float = Field(description="The weighted Gini of the branches.")
    threshold: int | float | None = Field(description="The cut of a numeric feature.")
    cut: str | None = Field(description="That cut, written as the column writes its values.")
    tied_cuts: int = Field(description="How many higher cuts are as good.")
    known: float = Field(description="The share of the node's rows that know the value.")
    score: float = Field(description="What the recipe picks by.")
    candidate: bool
    standing: str = Field(description="`candidate`, or why not: `one-value` or `too-few-rows`.")


class NodeGains(BaseModel):
    node: int
    path: list[str] = Field(description="The conditions that lead here from the root.")
    rows: int | float
    counts: dict[str, int | float]
    prediction: str
    entropy: float
    gini: float
    chosen: str | None = Field(description="The feature that the node splits on; null at a leaf.")
    tied: list[str] = Field(description="The features that share the best score; empty when one does.")
    reason: str
    explanation: list[str]
    features: list[FeatureGains]


def report(tree: Tree, node: int, table: GainTable) -> NodeGains:
    features = tree.model.features
    return NodeGains(
        node=node,
        path=[labels.condition(tree, step) for step in tree.path(node)[1:]],
        rows=plain(tree.weight[node]),
        counts=counts(tree, node),
        prediction=tree.answer(node),
        entropy=float(entropy(table.counts)),
        gini=float(gini(table.counts)),
        chosen=None if tree.is_leaf(node) else tree.asks(node).name,
        tied=[features[position].name for position in table.best] if len(table.best) > 1 else [],
        reason=Reason(tree.reason[node]).code,
        explanation=explain(tree, node, table),
        features=[_row(feature, split) for feature, split in zip(features, table.splits, strict=True)],
    )


def _row(feature: Feature, split: Split) -> FeatureGains:
    known = float(split.sizes.sum())
    return FeatureGains(
        feature=feature.name,
        gain=split.gain,
        conditional_entropy=split.conditional_entropy,
        split_info=split.split_info,
        gain_ratio=split.gain_ratio,
        gini_index=split.gini_index,
        threshold=None if split.threshold is None else plain(split.threshold),
        cut=None if split.threshold is None else show_number(split.threshold, feature.notation),
        tied_cuts=split.tied_cuts,
        known=known / (known + split.unknown) if split.unknown else 1.0,
        score=split.gain,
        candidate=split.standing == Standing.CANDIDATE,
        standing=split.standing.code,
    )


def figure(row: FeatureGains, measure: str) -> str:
    value = getattr(row, measure)
    return "–" if value is None or not row.known else figures.rounded(value)


def remarks(gains: NodeGains, row: FeatureGains) -> dict[str, str]:
    """The flags beside a feature, by kind."""
    found = {}
    if row.feature == gains.chosen:
        found["chosen"] = _("chosen")
    if row.feature in gains.tied and gains.entropy > 0:
        found["tie"] = _("tie")
    if row.tied_cuts and gains.entropy > 0:
        found["cuts"] = _("{count:,} cuts tie").format(count=row.tied_cuts + 1)
    if row.known < 1:
        found["known"] = _("{share} known").format(share=figures.percent(row.known))
    if row.known and not row.candidate:
        found["standing"] = _(STANDINGS[row.standing])
    return found


def as_text(gains: NodeGains) -> str:
    classes = ", ".join(f"{name} {figures.weight(weight)}" for name, weight in gains.counts.items())
    lines = [
        _("Node {node}: {path}").format(node=gains.node, path=", ".join(gains.path) or _("the root")),
        _("Rows: {rows}").format(rows=figures.weight(gains.rows)) + (f" ({classes})" if classes else ""),
        _("Entropy: {entropy} bits").format(entropy=figures.rounded(gains.entropy)),
    ]
    rows = [[_("Feature"), *map(_, MEASURES.values()), ""]]
    for row in gains.features:
        name = row.feature + (f" <= {row.cut}" if row.cut else "")
        rows.append(
            [name, *(figure(row, measure) for measure in MEASURES), ", ".join(remarks(gains, row).values())]
        )
    heading, footing = "\n".join(map(text.one_line, lines)), text.one_line(" ".join(gains.explanation))
    return f"{heading}\n\n{text.aligned(rows)}\n{footing}\n"
