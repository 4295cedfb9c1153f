"""A tree inside another site's page. It is the same for every visitor, and changes nothing."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from gaintree.i18n import language
from gaintree.pictures.visible_nodes import PAGE_BUDGET
from webapp.web.forms import status_of
from webapp.web.middleware.security import FRAMED
from webapp.web.tree_access import Seen, drawn, seen
from webapp.web.tree_url import Address

blueprint = Blueprint("embedding", __name__)


class FramedAddress(Address):
    """A frame in another site gets no cookie, so each of its links names the language."""

    def query_string(self, **changes: object) -> str:
        return f"{super().query_string(**changes)}&language={language.get()}".removeprefix("&")


def framed(found: Seen) -> Address:
    shared = Address.of_request(found.record.id, found.tree).shared()
    return FramedAddress(shared.tree_id, shared.tree, shared.query, shared.row, FRAMED)


@blueprint.get("/t/<tree_id>/embed")
def page(tree_id: str) -> ResponseReturnValue:
    found = seen(tree_id)
    address = framed(found)
    answer, lit, refusal = address.answer()
    chosen = address.node("node") if "node" in address.query else None
    view = address.view(address.node("start"), PAGE_BUDGET, lit, chosen)
    return render_template(
        "embed.html",
        seen=found,
        address=address,
        view=view,
        scene=drawn(found, view),
        answer=answer,
        refusal=refusal,
    ), status_of(refusal)
