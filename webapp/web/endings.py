"""Where the browser goes when work has ended: on to its result, or back to the form that started it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from webapp.actions import tables, trees
from webapp.errors import Refusal
from webapp.i18n import N_
from webapp.lab.choosing import is_by_hand, next_open
from webapp.storage.holders import OF_TREES
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord
from webapp.web import reading_form, recipe_form
from webapp.web.context import browser, site
from webapp.web.downloads import download
from webapp.web.tables import table_page, unread_page, usual_roles

LONGEST_CARRIED = 600  # fields of a form that an address carries to the next page


def _raise(_job: Job, refusal: Refusal) -> ResponseReturnValue:
    raise refusal


class Ending(NamedTuple):
    title: str  # while the work goes on
    done: Callable[[Job, bytes], ResponseReturnValue]
    refused: Callable[[Job, Refusal], ResponseReturnValue] = _raise


def follow(job: Job, content: bytes = b"") -> ResponseReturnValue:
    if job.state == "running":
        return redirect(url_for("jobs.page", job_id=job.id), 303)
    ending = ENDINGS[job.task]
    return ending.done(job, content) if job.state == "done" else ending.refused(job, job.refusal)


def go_on(table: TableRecord, form: Mapping[str, str]) -> ResponseReturnValue:
    """With the form of a table's page, once the table is read as the form says."""
    kept = {
        name: text
        for name, text in form.items()
        if name not in reading_form.OPTIONS and not name.startswith(("name", "stay"))
    }
    if "stay" in form:
        carried = {name: text for name, text in kept.items() if text} if len(kept) <= LONGEST_CARRIED else {}
        return redirect(f"{url_for('tables.page', table_id=table.id)}?{urlencode(carried)}", 303)
    try:
        names = [column.name for column in tables.load(site(), table).columns]
        return follow(trees.grow(site(), table, recipe_form.read(names, usual_roles(table), form)))
    except Refusal as refusal:
        return table_page(table, recipe=kept, refusal=refusal)


def _read(job: Job, _content: bytes) -> ResponseReturnValue:
    table = tables.find(site(), job.result["table"])
    if "form" in job.args and table.width == tables.find(site(), job.args["table"]).width:
        return go_on(table, job.args["form"])
    if not job.args.get("like"):
        return redirect(url_for("tables.page", table_id=table.id), 303)
    try:  # an edited copy goes straight to its tree, with the recipe of the tree that it is like
        recipe = trees.recipe_for(site(), trees.find(site(), job.args["like"]), browser())
        return follow(trees.grow(site(), table, recipe, was=job.args["like"]))
    except Refusal as refusal:
        return table_page(table, refusal=refusal)


def _unread(job: Job, refusal: Refusal) -> ResponseReturnValue:
    if form := job.args.get("form"):
        return table_page(tables.find(site(), job.args["table"]), recipe=form, reading=form, refusal=refusal)
    return unread_page(
        tables.find_upload(site(), job.args["upload"]), reading_form.fill(job.args["reading"]), refusal
    )


def _grown(job: Job, _content: bytes) -> ResponseReturnValue:
    ids = job.result["trees"]
    if not job.args.get("example") and (visitor := browser()):
        for tree_id in ids:
            OF_TREES.add(site().database, visitor, tree_id)
    if job.args.get("compare") or "goal" in job.args:
        others = ".".join(ids[1:])
        return redirect(
            url_for("comparing.page", tree_id=ids[0], others=others, fewest=job.args.get("goal")), 303
        )
    was = ids[-1] if job.args.get("against_last") else job.args.get("was")
    if len(ids) > 1 and not was:
        return redirect(url_for("groups.page", ids=".".join(ids)), 303)
    record = trees.find(site(), ids[0])
    node = min(job.args.get("node", 0), record.summary.nodes - 1)
    node = next_open(trees.load(site(), record), node) if is_by_hand(record.recipe) else node
    page, was = job.args.get("page") or "trees.page", None if was == record.id else was
    return redirect(url_for(page, tree_id=record.id, node=node or None, was=was), 303)


def _imported(job: Job, _content: bytes) -> ResponseReturnValue:
    return redirect(url_for("trees.page", tree_id=job.result["tree"]), 303)


def _not_imported(job: Job, refusal: Refusal) -> ResponseReturnValue:
    upload = tables.find_upload(site(), job.args["upload"])
    pasted = "" if upload.name else tables.original(site(), upload.id).decode(errors="replace")
    return render_template("open.html", error=refusal.message, typed=pasted), refusal.form_status


def _not_grown(job: Job, refusal: Refusal) -> ResponseReturnValue:
    given = {name: value for name, value in job.args["given"].items() if name != "validation"}
    return table_page(tables.find(site(), job.args["table"]), given=given, refusal=refusal)


def _file(job: Job, content: bytes) -> ResponseReturnValue:
    return download(content, job.result.get("file", "results.json"))


def _evaluated(job: Job, _content: bytes) -> ResponseReturnValue:
    return redirect(
        url_for("evaluations.result", tree_id=job.args["tree"], name=job.result["evaluation"]), 303
    )


def _curve(job: Job, _content: bytes) -> ResponseReturnValue:
    return redirect(url_for("pruning.page", tree_id=job.args["tree"], _anchor="curve"), 303)


ENDINGS = {
    "read_upload": Ending(N_("Reading the table"), _read, _unread),
    "write_table": Ending(N_("Writing the table"), _file),
    "grow_stored": Ending(N_("Growing the tree"), _grown, _not_grown),
    "import_tree": Ending(N_("Opening the tree"), _imported, _not_imported),
    "answer_file": Ending(N_("Classifying the rows"), _file),
    "answer_records": Ending(N_("Classifying the rows"), _file),
    "evaluate_stored": Ending(N_("Evaluating"), _evaluated),
    "find_smallest": Ending(N_("Searching for the smallest tree"), _grown),
    "find_curve": Ending(N_("Trying trees of every size"), _curve),
}
