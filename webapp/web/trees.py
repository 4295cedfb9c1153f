"""The page of a tree: the tree, one node's gain table, and the form that classifies."""

from itertools import islice
from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from jinja2.utils import htmlsafe_json_dumps

from webapp.actions import batches, tables, trees
from webapp.actions.classifying import answer_row
from webapp.actions.examples import examples
from webapp.actions.rows import node_rows
from webapp.engine.tree import Tree
from webapp.errors import Refusal
from webapp.i18n import _, language
from webapp.render import document
from webapp.render.formats import FORMATS
from webapp.render.outline import PAGE_BUDGET, View
from webapp.render.scene import scene
from webapp.storage.trees import TreeRecord
from webapp.web import jobs
from webapp.web.context import known_browser, site, whole_number
from webapp.web.tables import editable
from webapp.web.tree_address import Address

blueprint = Blueprint("trees", __name__, url_prefix="/t/<tree_id>")
JSON_LINES = 60
PRINTED_NODES = 400
PRINTED_CELLS = 20_000_000


@blueprint.get("")
def page(tree_id: str, file_refusal: Refusal | None = None) -> ResponseReturnValue:
    record = trees.find(site(), tree_id)
    tree = trees.load(site(), record)
    address = Address.of_request(tree_id, tree)
    node, answer, lit, row_refusal = address.node("node", address.node("start")), None, frozenset[int](), None
    if address.row:
        try:
            answer, lit = answer_row(tree, address.row)
        except Refusal as refusal:
            row_refusal = refusal
    sees_rows = tables.may_see_rows(site(), record.table, known_browser())
    show = address.query.get("show")
    return render_template(
        "tree.html",
        **heading(record, sees_rows),
        tree=tree,
        address=address,
        show=show if show in ("picture", "json") else "explore",
        **_drawn(tree_id, tree, address.view(address.node("start"), PAGE_BUDGET, lit, node)),
        json_lines=list(islice(document.pieces(tree), JSON_LINES)) if show == "json" else [],
        formats=FORMATS,
        gains=trees.gains(site(), record, node),
        rows=node_rows(site(), record, node, whole_number("at")) if sees_rows else None,
        editable=editable(record.table),
        answer=answer,
        row_refusal=row_refusal,
        file_refusal=file_refusal,
    ), 400 if row_refusal or file_refusal else 200


def heading(record: TreeRecord, sees_rows: bool) -> dict[str, Any]:
    """A file's name belongs to its table, so a tree's link alone shows the target in its place."""
    example, upload = examples().get(record.table.upload.example or ""), record.table.upload
    title = _("Tree for {target}").format(target=record.summary.target)
    if sees_rows and upload.name:
        title = example.title if example else upload.name
    return {"record": record, "title": title, "example": example, "sees_rows": sees_rows}


def _drawn(tree_id: str, tree: Tree, view: View) -> dict[str, Any]:
    def draw() -> tuple[Any, ...]:
        drawn = scene(tree, view)
        spots = [(box.node, box.hidden, box.x, box.y, box.width, box.height) for box in drawn.boxes]
        return (
            htmlsafe_json_dumps(drawn.as_json(), ensure_ascii=False),
            drawn.width,
            drawn.height,
            drawn.hidden,
            spots,
        )

    parts = site().remember((tree_id, view, language.get()), draw)
    return {
        "view": view,
        "scene": dict(zip(("json", "width", "height", "hidden", "spots"), parts, strict=True)),
    }


@blueprint.post("")
def classify_file(tree_id: str) -> ResponseReturnValue:
    record, file = trees.find(site(), tree_id), request.files.get("file")
    try:
        if file is None or not file.filename:
            raise Refusal(_("Choose a file of rows first."))
        return jobs.follow(*batches.classify_file(site(), record, file.read()))
    except Refusal as refusal:
        return page(tree_id, refusal)


@blueprint.get("/gains")
def printable(tree_id: str) -> str:
    """Every node's gain table. A large tree continues on further pages."""
    record = trees.find(site(), tree_id)
    tree = trees.load(site(), record)
    first, tables_, cells = Address.of_request(tree_id, tree).node("node"), [], 0.0
    for node in range(first, min(first + PRINTED_NODES, len(tree))):
        tables_.append(trees.gains(site(), record, node))
        cells += (tree.weight[node] + 500) * len(tree.model.features)
        if cells > PRINTED_CELLS:
            break
    following = first + len(tables_)
    return render_template(
        "gains.html",
        **heading(record, tables.may_see_rows(site(), record.table, known_browser())),
        tree=tree,
        gain_tables=tables_,
        more=url_for(".printable", tree_id=tree_id, node=following) if following < len(tree) else None,
    )
