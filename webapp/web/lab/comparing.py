"""The pages that compare trees side by side."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gaintree.engine.evaluation.cross_validation import Trial
from gaintree.engine.presets import PRESETS
from gaintree.errors import Refusal
from gaintree.i18n import N_, _
from gaintree.lab.choosing import differ_only_in_splits, same_columns
from gaintree.lab.comparing import difference, expected_questions, filled_leaves
from gaintree.lab.smallest import Finding
from gaintree.wording.evaluation import Evaluation
from webapp import ids
from webapp.actions import comparing, evaluating, trees
from webapp.actions.comparing import find_difference
from webapp.storage.jobs import Job
from webapp.storage.trees import held_trees
from webapp.web.context import known_browser, site
from webapp.web.forms import see_other
from webapp.web.job_results import ResultHandler
from webapp.web.pages.growing import GROW, list_as_own
from webapp.web.tree_access import TreeAccess, require_grown, require_rows, require_tree

blueprint = Blueprint("comparing", __name__, url_prefix="/t/<tree_id>/compare")
MOST_OTHERS = 3


@blueprint.get("")
def choose(tree_id: str) -> ResponseReturnValue:
    """`link` is the link of the other tree."""
    access, link = require_tree(tree_id), request.args.get("link")
    if other := ids.PATTERN.findall((link or "").rpartition("/t/")[2]):
        return redirect(url_for(".page", tree_id=tree_id, others=other[0]))
    held = [pair for pair in held_trees(site().database, known_browser() or "") if pair[0].id != tree_id]
    return render_template(
        "compare_with.html",
        access=access,
        held=sorted(held, key=lambda pair: pair[0].upload.id != access.record.upload.id),
        error=_("That is not the link of a tree.") if link else None,
        no_search=comparing.why_no_search(site(), access.record) if access.may_grow else None,
    )


@blueprint.get("/presets")
def presets(tree_id: str) -> ResponseReturnValue:
    record = require_rows(tree_id).record
    recipes = [same_columns(record.recipe, preset=preset) for preset in PRESETS]
    return GROW.respond(
        trees.grow_several(site(), record.table, recipes, record.recipe, trees.NextPage(compare=True))
    )


@blueprint.get("/smallest/<any(questions, leaves):goal>")
def smallest(tree_id: str, goal: Any) -> ResponseReturnValue:
    return SEARCH.respond(comparing.start_search(site(), require_grown(tree_id).record, goal))


def _found_smallest(task: comparing.FindSmallest, job: Job, _content: bytes) -> ResponseReturnValue:
    list_as_own(job.result["trees"])
    greedy, smallest = job.result["trees"]
    return see_other("comparing.page", tree_id=greedy, others=smallest, fewest=task.goal)


SEARCH = ResultHandler(comparing.FindSmallest, N_("Searching for the smallest tree"), _found_smallest)


@blueprint.get("/<others>")
def page(tree_id: str, others: str) -> str:
    """`others` has up to three ids, with dots between. `fewest` tells of the search that found the last."""
    members = [require_tree(name) for name in [tree_id, *others.split(".")[:MOST_OTHERS]]]
    first = members[0]
    grown = [member for member in members if not member.record.imported]
    same_rows = grown == members and all(
        (m.record.table.id, m.tree.model.target) == (first.record.table.id, first.tree.model.target)
        for m in members
    )
    wanted = all(evaluating.is_small(member.record) for member in grown) or "evaluate" in request.args
    tests = [_cross_validated(m) if wanted and not m.record.given else None for m in members]
    pairs = [find_difference(site(), first.record, member.record) for member in members[1:]]
    return render_template(
        "compare.html",
        access=first,
        members=members,
        questions=[expected_questions(member.tree) for member in members],
        filled=[filled_leaves(member.tree) for member in members],
        tests=tests,
        waiting=wanted and tests.count(None) > sum(member.record.given for member in members),
        same_rows=same_rows,
        first_differences=pairs,
        differences=[
            pair and difference(first.tree, m.tree, *pair) for m, pair in zip(members[1:], pairs, strict=True)
        ],
        finding=_finding(members) if same_rows else None,
    )


def _finding(members: list[TreeAccess]) -> Finding | None:
    """Only where the two trees are the one that a search started from and the one that it found."""
    greedy, last = members[0].record, members[-1].record
    if (
        len(members) != 2
        or "splits" in greedy.recipe
        or not differ_only_in_splits(greedy.recipe, last.recipe)
    ):
        return None
    return comparing.finding(site(), last.id, request.args.get("fewest", ""))


def _cross_validated(member: TreeAccess) -> Evaluation | Refusal | None:
    """None while the work goes on."""
    try:
        job = evaluating.start(site(), member.record, Trial(), retry=False)
    except Refusal as refusal:
        return refusal
    if job.state != "done":
        return job.refusal if job.state == "refused" else None
    return evaluating.find(site(), member.record, job.result["evaluation"]).figures
