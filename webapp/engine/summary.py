"""The few figures that stand beside a tree."""

from pydantic import BaseModel

from webapp.engine.dataset import Dataset
from webapp.engine.predict import count_right
from webapp.engine.tree import Reason, Tree
from webapp.i18n import _
from webapp.notes import Note, note


@note
def stopped_at_depth(depth: int) -> str:
    return _("Growth stopped at depth {depth}, which no tree passes.").format(depth=depth)


class Summary(BaseModel):
    target: str
    nodes: int
    leaves: int
    depth: int
    rows: int
    right: int  # how many of the training rows the tree classifies correctly
    notes: list[Note]

    @property
    def training_accuracy(self) -> float:
        return self.right / self.rows


def summarise(tree: Tree, dataset: Dataset) -> Summary:
    stopped = [stopped_at_depth(tree.height)] if (tree.reason == Reason.DEPTH_LIMIT).any() else []
    return Summary(
        target=tree.model.target,
        nodes=len(tree),
        leaves=tree.leaves,
        depth=tree.height,
        rows=len(dataset),
        right=count_right(tree, dataset),
        notes=[*dataset.notes, *stopped],
    )
