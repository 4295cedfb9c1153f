"""The few figures that stand beside a tree."""

from pydantic import BaseModel

from gaintree.engine.dataset import Dataset
from gaintree.engine.predict import losses, predictions
from gaintree.engine.tree import Reason, Tree
from gaintree.i18n import _
from gaintree.notes import Note, note


@note
def stopped_at_depth(depth: int) -> str:
    return _("Growth stopped at depth {depth}, which no tree passes.").format(depth=depth)


class Summary(BaseModel):
    preset: str
    target: str
    nodes: int
    leaves: int
    depth: int
    rows: int
    right: int | None = None  # how many of the training rows the tree classifies correctly
    rmse: float | None = None  # in regression, its error on them
    notes: list[Note]
    maker: str | None = None  # of a given tree

    @classmethod
    def of(
        cls, tree: Tree, rows: int, notes: list[Note], right: int | None = None, rmse: float | None = None
    ) -> "Summary":
        return cls(
            preset=tree.model.recipe.preset or "",
            target=tree.model.target,
            nodes=len(tree),
            leaves=tree.leaves,
            depth=tree.height,
            rows=rows,
            right=right,
            rmse=rmse,
            notes=notes,
            maker=tree.model.source and tree.model.source.maker,
        )

    @property
    def training_accuracy(self) -> float | None:
        return None if self.right is None else self.right / self.rows


def summarise(tree: Tree, dataset: Dataset) -> Summary:
    stopped = [stopped_at_depth(tree.height)] if (tree.reason == Reason.DEPTH_LIMIT).any() else []
    loss = losses(tree, predictions(tree, dataset.matrix(tree.used_features)), dataset.target)
    return Summary.of(
        tree,
        rows=len(dataset),
        right=None if tree.model.regression else len(loss) - int(loss.sum()),
        rmse=float(loss.mean()) ** 0.5 if tree.model.regression else None,
        notes=[*dataset.notes, *stopped],
    )
