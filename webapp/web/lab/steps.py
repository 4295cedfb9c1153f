"""The page that grows a tree step by step, a node at a time."""

from dataclasses import replace

from flask import Blueprint, Response, render_template

from gaintree.errors import NotFound
from gaintree.i18n import _
from gaintree.pictures.visible_nodes import View, visible_nodes
from webapp.actions import exporting
from webapp.actions.rows import node_rows
from webapp.web.context import site
from webapp.web.tree_access import TreeAccess, page_scene, require_tree

blueprint = Blueprint("steps", __name__, url_prefix="/t/<tree_id>/steps")
WHOLE = View(budget=134)  # every step has this one layout, so that nothing moves


def _step(access: TreeAccess, step: int) -> tuple[list[int], View]:
    nodes = [entry.node for entry in visible_nodes(access.tree, WHOLE) if not entry.bundle]
    if not 1 <= step <= len(nodes):
        raise NotFound(_("This tree grows in {count:,} steps.").format(count=len(nodes)))
    return nodes, replace(WHOLE, until=nodes[step - 1])


@blueprint.get("/<int:step>")
def page(tree_id: str, step: int) -> str:
    access = require_tree(tree_id)
    nodes, view = _step(access, step)
    node = nodes[step - 1]
    return render_template(
        "steps.html",
        access=access,
        step=step,
        nodes=nodes,
        scene=page_scene(access, view),
        gains=access.gains(node),
        rows=node_rows(site(), access.record, node, 0) if access.sees_rows else None,
    )


@blueprint.get("/<int:step>.png")
def picture(tree_id: str, step: int) -> Response:
    access = require_tree(tree_id)
    return Response(
        exporting.export(site(), access.record, "png", _step(access, step)[1]), mimetype="image/png"
    )
