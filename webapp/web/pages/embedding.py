"""A tree inside another site's page. It is the same for every visitor, and changes nothing."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from gaintree.i18n import language
from gaintree.pictures.visible_nodes import PAGE_BUDGET
from webapp.web.forms import status_of
from webapp.web.middleware.security import FRAMED
from webapp.web.tree_access import TreeAccess, page_scene, require_tree
from webapp.web.tree_url import TreeUrl

blueprint = Blueprint("embedding", __name__)


class FramedTreeUrl(TreeUrl):
    """A frame in another site gets no cookie, so each of its links names the language."""

    def query_string(self, **changes: object) -> str:
        return f"{super().query_string(**changes)}&language={language.get()}".removeprefix("&")


def framed(access: TreeAccess) -> TreeUrl:
    shared = access.url.shared()
    return FramedTreeUrl(shared.tree_id, shared.tree, shared.query, shared.row, FRAMED)


@blueprint.get("/t/<tree_id>/embed")
def page(tree_id: str) -> ResponseReturnValue:
    access = require_tree(tree_id)
    address = framed(access)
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
