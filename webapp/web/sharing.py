"""The links to a tree, and what each one shows."""

import numpy as np
from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from webapp.actions import tables, trees
from webapp.engine.recipe import Recipe
from webapp.engine.tree import NONE
from webapp.web import jobs
from webapp.web.context import browser, known_browser, site
from webapp.web.safety import serves_one_machine
from webapp.web.trees import heading

blueprint = Blueprint("sharing", __name__)
SMALL_LEAF = 5  # rows


@blueprint.get("/t/<tree_id>/share")
def page(tree_id: str) -> str:
    record = trees.find(site(), tree_id)
    tree = trees.load(site(), record)
    small = (tree.feature == NONE) & (tree.weight > 0) & (tree.weight < SMALL_LEAF - 1e-9)
    return render_template(
        "share.html",
        **heading(record, tables.may_see_rows(site(), record.table, known_browser())),
        small_leaves=int(np.count_nonzero(small)),
        one_machine=serves_one_machine(),
        small_leaf=SMALL_LEAF,
        can_coarsen=(tree.model.recipe.min_leaf or 0) < SMALL_LEAF,
    )


@blueprint.get("/d/<table_id>/t/<tree_id>")
def with_table(table_id: str, tree_id: str) -> ResponseReturnValue:
    tables.find(site(), table_id, browser())
    return redirect(url_for("trees.page", tree_id=tree_id))


@blueprint.post("/d/<table_id>/t/<tree_id>/coarser")
def coarser(table_id: str, tree_id: str) -> ResponseReturnValue:
    recipe = Recipe(**trees.find(site(), tree_id).recipe | {"min_leaf": SMALL_LEAF})
    return jobs.follow(trees.grow(site(), tables.find(site(), table_id), recipe))
