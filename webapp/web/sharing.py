"""The links to a tree, and what each one shows."""

from flask import Blueprint, redirect, render_template
from flask.typing import ResponseReturnValue

from webapp.actions import sharing, tables, trees
from webapp.render.discretion import FEW_ROWS
from webapp.web import endings
from webapp.web.context import browser, site
from webapp.web.safety import serves_one_machine
from webapp.web.seen import seen, seen_with_rows
from webapp.web.tree_address import Address

blueprint = Blueprint("sharing", __name__)


@blueprint.get("/t/<tree_id>/share")
def page(tree_id: str) -> str:
    """The links keep the node and the row that the tree's page showed."""
    found = seen(tree_id)
    return render_template(
        "share.html",
        seen=found,
        address=Address.of_request(tree_id, found.tree),
        one_machine=serves_one_machine(),
        small=sharing.small_leaves(found.tree),
        small_leaf=FEW_ROWS,
    )


@blueprint.get("/d/<table_id>/t/<tree_id>")
def with_table(table_id: str, tree_id: str) -> ResponseReturnValue:
    tables.find(site(), table_id, browser())
    return redirect(Address.of_request(tree_id, seen(tree_id).tree).to())


@blueprint.post("/t/<tree_id>/coarser")
def coarser(tree_id: str) -> ResponseReturnValue:
    found = seen_with_rows(tree_id)
    given = found.recipe() | (sharing.small_leaves(found.tree).remedy or {})
    return endings.follow(trees.grow(site(), found.record.table, given))
