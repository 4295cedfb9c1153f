"""Where the browser goes when trees have been grown."""

from flask import redirect, url_for
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.i18n import N_
from gaintree.lab.choosing import follow, is_by_hand, next_open
from webapp.actions import tables, trees
from webapp.ids import masked
from webapp.storage.holders import OF_TREES
from webapp.storage.jobs import Job
from webapp.web import job_results
from webapp.web.context import browser, site
from webapp.web.pages.tables import table_page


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
    node = 0
    if "path" in job.args:  # of a choice by hand; pruning may have numbered the nodes anew
        tree = trees.load(site(), record)
        node = follow(tree, job.args["path"])
        node = next_open(tree, node) if is_by_hand(record.recipe) else node
    page = job.args.get("page") or "trees.page"
    was = masked(was, browser(), record.id) if was and was != record.id else None
    return redirect(url_for(page, tree_id=record.id, node=node or None, was=was), 303)


def _not_grown(job: Job, refusal: Refusal) -> ResponseReturnValue:
    given = {name: value for name, value in job.args["given"].items() if name != "validation"}
    return table_page(tables.find(site(), job.args["table"]), given=given, refusal=refusal)


job_results.ENDINGS["grow_stored"] = job_results.Ending(N_("Growing the tree"), _grown, _not_grown)
job_results.ENDINGS["find_smallest"] = job_results.Ending(N_("Searching for the smallest tree"), _grown)
