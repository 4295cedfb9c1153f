"""Share a tree: its links and what each one shows, their QR code, and a frame for another site."""

from urllib.parse import urlsplit

from flask import Blueprint, Response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from gaintree.i18n import language
from gaintree.pictures.visible_nodes import PAGE_BUDGET
from gaintree.wording.privacy import FEW_ROWS
from webapp.actions import exporting, tables, trees
from webapp.web.context import browser, site
from webapp.web.forms import status_of
from webapp.web.middleware.security import FRAMED, serves_one_machine
from webapp.web.pages.growing import grow
from webapp.web.public_address import is_loopback, qr_svg
from webapp.web.tree_access import TreeAccess, page_scene, require_grown, require_tree
from webapp.web.tree_url import TreeUrl

blueprint = Blueprint("sharing", __name__)
LONGEST_QR = 300  # characters; a longer link makes a code too fine to scan from the back of a room


@blueprint.get("/t/<tree_id>/share")
def page(tree_id: str) -> str:
    """The links keep the node and the row that the tree's page showed."""
    access = require_tree(tree_id)
    return render_template(
        "share.html",
        access=access,
        address=access.url.shared(),
        framed=_framed(access),
        small=trees.small_leaves(access.tree),
        small_leaf=FEW_ROWS,
        **_link_warnings(),
    )


def _link_warnings() -> dict[str, bool]:
    """Why others may be unable to follow a link."""
    host = urlsplit(url_for("front.page", _external=True)).hostname or ""
    return {"one_machine": serves_one_machine(), "at_localhost": is_loopback(host)}


def _link_to_scan(access: TreeAccess) -> str:
    link = access.url.link("trees.page")
    return link if len(link) <= LONGEST_QR else link.partition("?")[0]


@blueprint.get("/t/<tree_id>/qr.svg")
def qr(tree_id: str) -> Response:
    return Response(qr_svg(_link_to_scan(require_tree(tree_id))), mimetype="image/svg+xml")


@blueprint.get("/t/<tree_id>/projector")
def projector(tree_id: str) -> str:
    access = require_tree(tree_id)
    return render_template(
        "projector.html",
        access=access,
        address=access.url.shared(),
        link=_link_to_scan(access),
        **_link_warnings(),
    )


@blueprint.get("/t/<tree_id>/preview.png")
def preview(tree_id: str) -> Response:
    return Response(exporting.preview_picture(site(), trees.find(site(), tree_id)), mimetype="image/png")


@blueprint.get("/d/<table_id>/t/<tree_id>")
def with_table(table_id: str, tree_id: str) -> ResponseReturnValue:
    tables.find(site(), table_id, browser())
    return redirect(require_tree(tree_id).url.shared().to())


@blueprint.post("/t/<tree_id>/coarser")
def coarser(tree_id: str) -> ResponseReturnValue:
    access = require_grown(tree_id)
    given = access.recipe() | (trees.small_leaves(access.tree).remedy or {})
    return grow(access.record.table, given)


class FramedTreeUrl(TreeUrl):
    """A frame in another site gets no cookie, so each of its links names the language."""

    def query_string(self, **changes: object) -> str:
        return f"{super().query_string(**changes)}&language={language.get()}".removeprefix("&")


def _framed(access: TreeAccess) -> TreeUrl:
    return FramedTreeUrl(access.record.id, access.tree, access.url.shared().query, access.url.row, FRAMED)


@blueprint.get("/t/<tree_id>/embed")
def embed(tree_id: str) -> ResponseReturnValue:
    """The tree inside another site's page. It is the same for every visitor, and changes nothing."""
    access = require_tree(tree_id)
    address = _framed(access)
    answer, lit, refusal = address.answer
    chosen = address.node("node") if "node" in address.query else None
    view = address.view(address.node("start"), PAGE_BUDGET, lit, chosen)
    return render_template(
        "embed.html",
        access=access,
        address=address,
        view=view,
        scene=page_scene(access, view),
        answer=answer,
        refusal=refusal,
    ), status_of(refusal)
