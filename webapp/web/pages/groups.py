"""Several trees, one for each target, with one form that answers them all."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from gaintree.classifying import predict_row
from gaintree.errors import Refusal
from gaintree.growing import MOST_TARGETS
from gaintree.wording.predictions import Prediction
from webapp.web.forms import status_of
from webapp.web.tree_access import require_tree

blueprint = Blueprint("groups", __name__)


@blueprint.get("/g/<ids>")
def page(ids: str) -> ResponseReturnValue:
    """The URL is the trees' ids with dots between, so it shows what their own links show."""
    members = [require_tree(tree_id) for tree_id in ids.split(".")[:MOST_TARGETS]]
    inputs = [feature for member in members for feature in member.tree.inputs]
    asked = {f.name: f for f in sorted(inputs, key=lambda f: f.numeric)}  # a number's field takes digits too
    answers: list[Prediction | None] = [None] * len(members)
    refusal, row = None, members[0].url.row
    try:
        if row:
            answers = [predict_row(member.tree, row)[0] for member in members]
    except Refusal as refused:
        refusal = refused
    return render_template(
        "group.html",
        members=list(zip(members, answers, strict=True)),
        features=[
            asked[name] for name in dict.fromkeys([*members[0].tree.model.columns, *asked]) if name in asked
        ],
        row=row,
        refusal=refusal,
    ), status_of(refusal)
