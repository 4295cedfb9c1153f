"""Download a tree as a picture, or in another format."""

from urllib.parse import urlencode

from flask import Blueprint, Response, render_template, request

from gaintree.classifying import predict_row
from gaintree.formats.registry import find_format
from gaintree.pictures.visible_nodes import PAGE_BUDGET, PICTURE_BUDGET
from webapp.actions import exporting, trees
from webapp.web.context import own_parameters, site
from webapp.web.forms import download
from webapp.web.job_results import back_to_tree
from webapp.web.tree_url import TreeUrl

blueprint = Blueprint("tree_files", __name__, url_prefix="/t")


@blueprint.get("/<tree_id>.<format_name>")
def file(tree_id: str, format_name: str) -> Response:
    """A picture starts at `node`. With `fit`, it shows only as much as is readable on a page."""
    record = trees.find(site(), tree_id)
    form, tree = find_format(format_name), trees.load(site(), record)
    address = TreeUrl.of_request(tree_id, tree)
    lit = predict_row(tree, address.row)[1] if address.row else frozenset[int]()
    chosen = address.node("chosen") if "chosen" in request.args else None
    view = address.view(
        address.node("node"), PAGE_BUDGET if "fit" in request.args else PICTURE_BUDGET, lit, chosen
    )
    content = exporting.export(site(), record, format_name, view)
    name = exporting.file_name(tree, format_name)
    if "offer" in request.args:
        return _offer(tree_id, format_name, name)
    if "download" in request.args:  # a link's own `download` would hide a refusal
        response = download(content, name, form.media_type)
    else:
        response = Response(content, mimetype=form.media_type)
    # The link is the key, so a page of the user's own may fetch it.
    response.access_control_allow_origin = "*"
    return response


def _offer(tree_id: str, format_name: str, file_name: str) -> Response:
    """The page that a browser comes to once it has waited for the file."""
    query = urlencode({name: text for name, text in own_parameters().items() if name != "offer"})
    page = render_template(
        "job_done.html",
        name=file_name,
        file=f"{tree_id}.{format_name}?{query}".removesuffix("?"),
        at_once=True,
        back=back_to_tree(tree_id),
    )
    return Response(page)


@blueprint.get("/<tree_id>/d3.html")
def d3_example(tree_id: str) -> Response:
    record = trees.find(site(), tree_id)
    page = render_template("d3-example.html", record=record)
    return download(page.encode(), exporting.file_name(trees.load(site(), record), "html"))
