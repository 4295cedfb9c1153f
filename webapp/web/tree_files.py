"""A tree as a file."""

from flask import Blueprint, Response, render_template, request

from webapp.actions import trees
from webapp.actions.classifying import answer_row
from webapp.errors import NotFound
from webapp.i18n import _
from webapp.render.formats import FORMATS
from webapp.render.outline import PAGE_BUDGET, PICTURE_BUDGET
from webapp.web.context import site
from webapp.web.downloads import download
from webapp.web.tree_address import Address

blueprint = Blueprint("tree_files", __name__, url_prefix="/t")


@blueprint.get("/<tree_id>.<format_name>")
def file(tree_id: str, format_name: str) -> Response:
    """A picture starts at `node`. With `chosen`, it is the view of the page that has that node chosen."""
    record = trees.find(site(), tree_id)
    if format_name not in FORMATS:
        raise NotFound(_("A tree comes in these formats: {names}.").format(names=", ".join(FORMATS)))
    tree = trees.load(site(), record)
    address = Address.of_request(tree_id, tree)
    lit = answer_row(tree, address.row)[1] if address.row else frozenset[int]()
    chosen = address.node("chosen") if "chosen" in request.args else None
    view = address.view(address.node("node"), PICTURE_BUDGET if chosen is None else PAGE_BUDGET, lit, chosen)
    response = Response(
        trees.export(site(), record, format_name, view), mimetype=FORMATS[format_name].media_type
    )
    response.access_control_allow_origin = (
        "*"  # the link is the key, so a page of the user's own may fetch it
    )
    return response


@blueprint.get("/<tree_id>/d3.html")
def d3_example(tree_id: str) -> Response:
    return download(
        render_template("d3-example.html", record=trees.find(site(), tree_id)).encode(), "d3.html"
    )
