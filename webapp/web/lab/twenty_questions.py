"""A tree as a game of twenty questions, or a small expert system."""

from itertools import islice

import numpy as np
from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from gaintree.classifying import encode, predict_row
from gaintree.errors import Refusal
from gaintree.lab.twenty_questions import ask
from gaintree.wording.predictions import another_value
from webapp.web.forms import status_of
from webapp.web.tree_access import require_tree

blueprint = Blueprint("asking", __name__)
blueprint.add_app_template_global(another_value)


@blueprint.get("/t/<tree_id>/ask")
def page(tree_id: str) -> ResponseReturnValue:
    """The answers so far are in the URL, in order. An empty one is "don't know"."""
    access = require_tree(tree_id)
    tree = access.tree
    row = {
        name: text
        for name, text in access.url.row.items()
        if tree.model.positions.get(name) in tree.used_features
    }
    refusal, typed, cells = None, "", encode(tree, [{}])[0]
    for turn, (name, text) in enumerate(row.items()):
        try:
            cells = np.fmin(cells, encode(tree, [{name: text}])[0])
        except Refusal as refused:  # ask this one again
            refusal, typed, row = refused, text, dict(islice(row.items(), turn))
            break
    state = ask(tree, cells, [tree.model.positions[name] for name in row])
    return render_template(
        "ask.html",
        access=access,
        address=access.url,
        row=row,
        unseen=[f.name for f in tree.inputs if f.name in row and row[f.name] == another_value(f)],
        state=state,
        answer=predict_row(tree, row)[0] if state.node is None else None,
        refusal=refusal,
        typed=typed,
    ), status_of(refusal)
