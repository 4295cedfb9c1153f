"""The page of a tree: the tree, one node's gain table, and the form that classifies."""

from dataclasses import replace
from itertools import islice

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.formats import json_writer
from gaintree.formats.registry import FORMATS
from gaintree.i18n import N_, _
from gaintree.lab.choosing import is_by_hand
from gaintree.pictures.visible_nodes import PAGE_BUDGET
from webapp.actions import batches, trees
from webapp.actions.copies import editable
from webapp.actions.rows import node_rows
from webapp.ids import masked
from webapp.storage.jobs import Job, find_job
from webapp.web.context import browser, site, whole_number
from webapp.web.forms import sent_file, status_of
from webapp.web.job_results import BackLink, ResultHandler
from webapp.web.pages import reading_form
from webapp.web.tree_access import page_scene, require_tree

blueprint = Blueprint("trees", __name__, url_prefix="/t/<tree_id>")
JSON_LINES = 60
PRINTED_NODES = 400
PRINTED_CELLS = 4_000_000  # about half a second's work
CELLS_FOR_A_LINE = 3_000  # writing a line of a gain table takes as long as scoring these


@blueprint.get("")
def page(
    tree_id: str, file_refusal: Refusal | None = None, choice_refusal: Refusal | None = None, node: int = 0
) -> ResponseReturnValue:
    """`was` is the tree from before an edit of the table or a choice by hand. It is masked for this
    browser, since people share the URL that they see, and the edit may have removed something private.

    `job` is the job of a file of rows that failed or was cancelled.
    """
    access, reading = require_tree(tree_id), request.form.to_dict()
    if job := _refused_batch(tree_id):
        file_refusal = job.refusal
        reading = reading_form.fill(batches.ClassifyFile.of(job).reading.model_dump(exclude_defaults=True))
    address = access.url
    node = address.node("node", node or address.node("start"))
    answer, lit, row_refusal = address.answer
    show, view = address.query.get("show"), address.view(address.node("start"), PAGE_BUDGET, lit, node)
    before = request.args.get("was")
    was = trees.look_up(site(), masked(before, browser(), tree_id)) if before else None
    imported = access.record.imported
    was = None if access.record.given or (was and was.given) else was
    return render_template(
        "tree.html",
        access=access,
        address=address,
        show=show if show in ("picture", "json") else "explore",
        view=view,
        scene=page_scene(access, replace(view, chosen=None) if show == "picture" else view),
        json_lines=list(islice(json_writer.pieces(access.tree), JSON_LINES)) if show == "json" else [],
        formats=FORMATS,
        reading=reading,
        reading_options=reading_form.OPTIONS,
        node=node,
        gains=None if imported else access.gains(node),
        was=was and (was, trees.load(site(), was).model, trees.gains(site(), was, 0)),
        rows=node_rows(site(), access.record, node, whole_number("at")) if access.sees_rows else None,
        editable=not access.record.given and editable(access.record.table),
        answer=answer,
        row_refusal=row_refusal,
        file_refusal=file_refusal,
        choice_refusal=choice_refusal,
        by_hand=is_by_hand(access.record.recipe) and access.sees_rows,
    ), status_of(file_refusal or choice_refusal or row_refusal)


@blueprint.post("")
def classify_file(tree_id: str) -> ResponseReturnValue:
    access, file = require_tree(tree_id), sent_file()
    try:
        if file is None:
            raise Refusal(_("Choose a file of rows first."))
        reading, query = reading_form.read(request.form), access.url.shared().query_string()
        return CLASSIFY.respond(*batches.classify_file(site(), access.record, file[1], reading, query))
    except Refusal as refusal:
        return page(tree_id, refusal)


def _refused_batch(tree_id: str) -> Job | None:
    job = find_job(site().database, request.args["job"]) if "job" in request.args else None
    if job and (job.task, job.state, job.context.tree) == (batches.ClassifyFile.name, "refused", tree_id):
        return job
    return None


def _form_of(task: batches.ClassifyFile, *parameters: str) -> str:
    """The URL of the page as it stood when its file of rows was sent."""
    query = "&".join(filter(None, [task.query, *parameters]))
    path = url_for("trees.page", tree_id=task.tree).partition("?")[0]
    return f"{path}?{query}".removesuffix("?") + "#classify"


def _not_classified(task: batches.ClassifyFile, job: Job) -> ResponseReturnValue:
    return redirect(_form_of(task, f"job={job.id}"), 303)


def _back_to_form(job: Job) -> BackLink:
    return BackLink(_("Back to the tree"), _form_of(batches.ClassifyFile.of(job)))


CLASSIFY = ResultHandler(
    batches.ClassifyFile, N_("Classifying the rows"), refused=_not_classified, back=_back_to_form
)


@blueprint.get("/gains")
def printable(tree_id: str) -> str:
    """Every node's gain table. A large tree continues on further pages."""
    access = require_tree(tree_id)
    tree = access.tree
    first, gain_tables, cells = access.url.node("node"), [], 0.0
    for node in range(first, min(first + PRINTED_NODES, len(tree))):
        gain_tables.append(access.gains(node))
        on_the_way = tree.weight[tree.path(node)].sum()  # its rows are found again from the root
        cells += (tree.weight[node] + CELLS_FOR_A_LINE) * len(tree.model.features) + on_the_way
        if cells > PRINTED_CELLS:
            break
    following = first + len(gain_tables)
    more = url_for(".printable", tree_id=tree_id, node=following) if following < len(tree) else None
    return render_template("gains.html", access=access, gain_tables=gain_tables, more=more)
