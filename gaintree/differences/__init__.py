"""Explain why a given tree differs from the one that gaintree grows from the same table."""

from typing import Any

from pydantic import BaseModel, Field

from gaintree.differences.causes import Cause, Comparison
from gaintree.differences.nearest import Candidate, Search
from gaintree.engine.evaluation.summary import Summary
from gaintree.engine.progress import NO_DEADLINE, Progress
from gaintree.engine.recipe import Preset, Recipe
from gaintree.engine.tree import Tree
from gaintree.fields import parse
from gaintree.i18n import N_, _, prose
from gaintree.tables.options import Limits
from gaintree.tables.table import Table
from gaintree.wording import labels, recipes
from gaintree.wording.terminal import one_line

HEADLINES: dict[Cause | None, str] = {
    None: N_("No difference"),
    "tie": N_("A tie"),
    "criterion": N_("Another criterion"),
    "one-hot": N_("One-hot columns"),
    "branching": N_("Another way to branch"),
    "limit": N_("A limit"),
    "pruning": N_("Pruning"),
    "columns": N_("Fewer columns"),
    "missing": N_("Missing values"),
    "answer": N_("Another answer"),
    "worse": N_("A worse split"),
}


class Diagnosis(BaseModel):
    preset: Preset = Field(description="The algorithm that the tree is set against.")
    node: int | None = Field(description="Where the given tree first differs; null if it nowhere does.")
    our_node: int | None = Field(description="The node with the same rows in the algorithm's tree.")
    path: list[str] = Field(description="The conditions that lead there.")
    cause: Cause | None
    headline: str = Field(description="The cause, in a few words.")
    sentences: list[str]
    ours: dict[str, Any] = Field(description="The recipe of the algorithm's tree.")
    nearest: dict[str, Any] = Field(description="Of the recipes that were tried, that of the nearest tree.")
    nearest_in_words: str
    nearest_is_same: bool
    nearness: str = Field(description="How near it comes, in a sentence.")
    shared_nodes: int = Field(description="Of the given tree's nodes, those whose rows the nearest has too.")
    nodes: int = Field(description="The given tree's nodes that some row reaches.")

    @property
    def text(self) -> str:
        place = _("The trees first differ at {place}.").format(place=_(", ").join(self.path) or _("the root"))
        lines = [self.headline, prose([place] * bool(self.cause) + self.sentences)]
        if self.cause:
            lines += ["", _("The nearest recipe"), self.nearest_in_words, self.nearness]
        return "".join(f"{one_line(line)}\n" for line in lines)


def explain(
    tree: Tree,
    table: Table,
    recipe: Recipe,
    limits: Limits,
    preset: str | None = None,
    progress: Progress = NO_DEADLINE,
) -> Diagnosis:
    """`tree` has `table` attached under `recipe`. By default it is set against its maker's algorithm."""
    chosen = parse(Recipe, {"preset": preset or recipe.preset}).preset or "id3"
    search = Search(tree, table, recipe, limits, progress)
    ours = search.grow({"preset": chosen})
    nearest, name = search.nearest(ours), recipes.PRESETS[chosen][0]
    here, there = ours.difference or (None, None)
    cause: Cause | None = None
    if here is None or there is None:
        same = _("{algorithm} grows this very tree: it parts the rows in the same way at every node.")
        sentences = [same.format(algorithm=name)]
    else:
        cause, sentences = Comparison(search, ours, nearest, name, here, there).finding()
    return Diagnosis(
        preset=chosen,
        node=here,
        our_node=there,
        path=labels.conditions(tree, here or 0, labels.PRINTED),
        cause=cause,
        headline=_(HEADLINES[cause]),
        sentences=sentences,
        ours=ours.recipe.given(),
        nearest=nearest.recipe.given(),
        nearest_in_words=recipes.in_words(nearest.recipe.given(), Summary.of(nearest.fitted.tree, 0, [])),
        nearness=_nearness(nearest, search.given.size),
        nearest_is_same=nearest.difference is None,
        shared_nodes=nearest.shared,
        nodes=search.given.size,
    )


def _nearness(nearest: Candidate, nodes: int) -> str:
    if nearest.difference is None:
        return _("It grows your tree exactly.")
    if nearest.shared == nodes == nearest.fingerprinted.size:
        return _("Its nodes hold the same rows as yours, but some ask or answer otherwise.")
    message = _("Its tree has {size:,} nodes with rows, and {shared:,} of your {nodes:,} are among them.")
    return message.format(size=nearest.fingerprinted.size, shared=nearest.shared, nodes=nodes)
