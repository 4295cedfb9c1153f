"""A tree inside another site's page. It is the same for every visitor, and changes nothing."""

from dataclasses import replace

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from webapp.render.outline import PAGE_BUDGET
from webapp.web.errors import status_of
from webapp.web.kept import kept
from webapp.web.safety import FRAMED
from webapp.web.seen import drawn, seen
from webapp.web.tree_address import Address

blueprint = Blueprint("embedding", __name__)


@blueprint.get("/t/<tree_id>/embed")
@kept
def page(tree_id: str) -> ResponseReturnValue:
    found = seen(tree_id)
    address = replace(Address.of_request(tree_id, found.tree).shared(), page=FRAMED)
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
