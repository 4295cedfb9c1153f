"""Choose a split, or build a whole tree, by hand. Each choice makes a new tree, so Back undoes it."""

import math
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.growing import check_node
from gaintree.lab import choosing
from gaintree.tables.datasets.matching import encode_records
from webapp.actions import trees
from webapp.web.context import site
from webapp.web.pages.growing import GROW, grow
from webapp.web.pages.trees import page
from webapp.web.tree_access import TreeAccess, require_grown

blueprint = Blueprint("choosing", __name__, url_prefix="/t/<tree_id>")


@blueprint.post("/nodes/<int:node>")
def choose(tree_id: str, node: int) -> ResponseReturnValue:
    access = require_grown(tree_id)
    check_node(access.tree, node)
    try:
        path = choosing.path_to(access.tree, node)
        given = choosing.with_choice(access.recipe(), path, _choice(access))
        then = trees.NextPage(path=path, was=tree_id)
        return grow(access.record.table, given, then)
    except Refusal as refusal:
        return page(tree_id, choice_refusal=refusal, node=node)


def _choice(access: TreeAccess) -> dict[str, Any] | None:
    """`cut` is typed in its column's notation. `threshold` is a plain number, which a page sends."""
    form, model = request.form, access.tree.model
    if "undo" in form or "leaf" in form:
        return None if "undo" in form else {"feature": None}
    name = form.get("take") or form.get("feature", "")
    if "threshold" in form:
        return {"feature": name, "threshold": form["threshold"]}
    position = model.positions.get(name)
    if (
        "take" in form
        or position is None
        or not form.get("cut", "").strip()
        or not model.features[position].numeric
    ):
        return {"feature": name}
    cut = float(encode_records([{name: form["cut"]}], model, [position])[0, position])
    return {"feature": name} | ({} if math.isnan(cut) else {"threshold": cut})


@blueprint.get("/by-hand")
def by_hand(tree_id: str) -> ResponseReturnValue:
    access = require_grown(tree_id)
    return grow(access.record.table, choosing.bare_root(access.recipe()))


@blueprint.get("/finish")
def finish(tree_id: str) -> ResponseReturnValue:
    """The result is set against the algorithm's own tree."""
    access = require_grown(tree_id)
    given = choosing.finished(access.recipe())
    recipes = [given, given | {"splits": []}]
    return GROW.respond(
        trees.grow_several(site(), access.record.table, recipes, given, trees.NextPage(against_last=True))
    )
