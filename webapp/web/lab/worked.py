"""The page that works out one row of a gain table."""

import math

import numpy as np
from flask import Blueprint, Response, request, url_for

from gaintree.engine.splits.midpoint import thresholds
from gaintree.formatting import shortest
from gaintree.lab.candidates import Candidates
from gaintree.pictures import plots
from webapp.actions import explaining, trees
from webapp.web.context import site, whole_number
from webapp.web.forms import page_or_chart
from webapp.web.tree_access import TreeAccess, require_tree

blueprint = Blueprint("worked", __name__)
LISTED = 60  # candidates on a page
PLOTTED = 400


@blueprint.get("/t/<tree_id>/nodes/<int:node>/features/<int:position>")
def page(tree_id: str, node: int, position: int) -> Response:
    """`cut` works out another cut, for one who may see the rows."""
    access, cut = require_tree(tree_id), request.args.get("cut", type=float)
    cut = cut if cut is not None and math.isfinite(cut) and access.sees_rows else None
    worked = explaining.explain(site(), access.record, node, position, access.sees_rows, cut)
    feature = access.tree.model.features[position]
    private = feature.numeric or position != access.tree.feature[node]
    tried = (
        explaining.every_candidate(site(), access.record, node, position)
        if access.sees_rows or not private
        else None
    )
    shown = worked.split.threshold
    return page_or_chart(
        "worked.html",
        access=access,
        gains=access.gains(node),
        position=position,
        feature=feature,
        worked=worked,
        other_cut=cut is not None and shown is not None,
        already_made=position == access.tree.feature[node] and shown in (None, access.tree.threshold[node]),
        **(_listed(access, node, position, tried) if tried else {}),
    )


def _listed(access: TreeAccess, node: int, position: int, tried: Candidates) -> dict[str, object]:
    """Cuts in their own order, and subsets from the best down."""
    model, dataset = access.tree.model, trees.dataset(site(), access.record)
    decreases, count = tried.impurity_decreases, len(tried.impurity_decreases)
    start = min(max(whole_number("at"), 0), count - 1)
    parts: dict[str, object] = {"tried": tried, "best": tried.best}
    if tried.first is not None:
        shown = np.argsort(-decreases.round(12), kind="stable")[start : start + LISTED].tolist()
        tests = [tried.values[tried.first[number]].tolist() for number in shown]
    else:

        def cuts(numbers: list[int]) -> list[float]:
            cuts_found: list[float] = thresholds(
                dataset, position, tried.values[numbers], tried.values[1:][numbers]
            ).tolist()
            return cuts_found

        def link(cut: float) -> str:
            return url_for(".page", tree_id=access.record.id, node=node, position=position, cut=shortest(cut))

        shown = list(range(start, min(start + LISTED, count)))
        plotted = sorted(
            {
                *np.linspace(0, count - 1, PLOTTED).astype(int).tolist(),
                int(np.argmax(decreases * tried.allowed)),
            }
        )
        tests, parts["link"] = cuts(shown), link
        parts["chart"] = plots.score_against_cut(
            model, position, cuts(plotted), decreases[plotted], tried.best, link
        )
    pager = {"total": count, "cells": shown, "start": start, "size": LISTED}
    return parts | {"listed": list(zip(shown, tests, strict=True)), "pages": pager}
