"""The page that says why a given tree differs from ours."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from gaintree.differences import Diagnosis
from gaintree.engine.presets import PRESETS
from webapp.actions import attaching, trees
from webapp.web.context import site
from webapp.web.pages.growing import grow
from webapp.web.tree_access import TreeAccess, require_rows

blueprint = Blueprint("differences", __name__, url_prefix="/t/<tree_id>/why")


def _explanation(access: TreeAccess) -> Diagnosis:
    """`preset` is the algorithm to set the tree against."""
    preset = request.args.get("preset")
    return attaching.why_different(site(), access.record, preset if preset in PRESETS else None)


@blueprint.get("")
def page(tree_id: str) -> str:
    access = require_rows(tree_id)
    found = _explanation(access)
    gains = None if found.node is None else access.gains(found.node)
    return render_template("why.html", access=access, found=found, gains=gains)


@blueprint.get("/<any(ours, nearest):which>")
def beside(tree_id: str, which: str) -> ResponseReturnValue:
    """Grow the algorithm's own tree, or the nearest, and compare it with the given one."""
    access = require_rows(tree_id)
    found = _explanation(access)
    recipe = found.nearest if which == "nearest" else found.ours
    return grow(access.record.table, recipe, trees.NextPage(compare=True, beside=tree_id))
