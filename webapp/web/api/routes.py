"""The API's calls for jobs, tables and trees, and the bodies that they take."""

from typing import Any

from apiflask.fields import UploadFile
from flask import Response
from pydantic import BaseModel, ConfigDict, Field, model_validator

from gaintree.differences import Diagnosis
from gaintree.engine.evaluation.cross_validation import Trial
from gaintree.engine.recipe import Preset, Recipe
from gaintree.errors import Refusal
from gaintree.fields import fields
from gaintree.i18n import _
from gaintree.tables.options import Reading
from gaintree.wording.evaluation import Evaluation
from gaintree.wording.gain_table import NodeGains
from gaintree.wording.pruning import CurvePoints, Pruning, report
from webapp.actions import attaching, batches, evaluating, importing, pruning, tables, tasks, trees
from webapp.storage.trees import TreeRecord
from webapp.web.api.responses import (
    LONG_WORK,
    REFUSALS,
    GrownJson,
    OwnTableJson,
    OwnTreeJson,
    Results,
    TableJson,
    TreeJson,
    blueprint,
    job_response,
    reply,
    table_json,
    tree_json,
)
from webapp.web.context import owner_key, site
from webapp.web.forms import from_form

STEPS = 200


class NewTable(Reading):
    """A list is sent as one field, with commas between its items."""

    file: UploadFile

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, form: dict[str, Any]) -> dict[str, Any]:
        options = fields(Reading)
        return {k: v for k, v in form.items() if k not in options and v is not None} | from_form(
            options.values(), form
        )


class NewTree(Recipe):
    table: str
    target: str | list[str] | None = Field(  # type: ignore[assignment]
        default=None, description="A list grows a tree for each, with the others left out of its features."
    )


class FromStep(BaseModel):
    at: int = Field(default=0, ge=0, description="The first decision to give.")


class TreeFile(BaseModel):
    file: UploadFile = Field(description="A saved tree, a nested dict, PMML, or another program's printout.")
    table: str | None = Field(default=None, description="A table to attach, for gain tables and evaluations.")
    target: str | None = Field(default=None, description="That table's target, if the tree does not tell.")


class Against(BaseModel):
    preset: Preset | None = Field(default=None, description="By default, the nearest to the tree's maker.")


class RowsToClassify(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    rows: list[dict[str, str | bool | float | None]] = Field(description="By column name; null is missing.")


@blueprint.get("/jobs/<job_id>")
@blueprint.doc(
    responses=LONG_WORK | {200: {"description": "The result."}, 201: {"description": "What was made."}}
)
def job(job_id: str) -> Response:
    """Follow long work."""
    return job_response(*tasks.find(site(), job_id))


@blueprint.delete("/jobs/<job_id>")
@blueprint.doc(responses=REFUSALS | {204: {"description": "The work is stopped."}})
def cancel(job_id: str) -> Response:
    """Cancel long work."""
    tasks.cancel(site(), tasks.find(site(), job_id)[0].id)
    return Response(status=204)


@blueprint.post("/tables")
@blueprint.input(NewTable, "files", "given")
@blueprint.output(OwnTableJson, 201)
@blueprint.doc(responses=LONG_WORK)
def add_table(given: NewTable) -> Response:
    """Upload a table."""
    upload = tables.receive(site(), given.file.filename or "", given.file.read(), None)
    reading = Reading(**given.model_dump(exclude={"file"}))
    return job_response(tables.read(site(), upload, reading, owner_key=upload.owner_key))


@blueprint.get("/tables/<table_id>")
@blueprint.output(TableJson)
@blueprint.doc(responses=REFUSALS)
def table(table_id: str) -> Response:
    """Describe a table."""
    return reply(table_json(table_id))


@blueprint.delete("/tables/<table_id>")
@blueprint.doc(responses=REFUSALS | {204: {"description": "Deleted."}})
def delete_table(table_id: str) -> Response:
    """Delete a table and its trees.

    Send the header `Authorization: Bearer OWNER_KEY`.
    """
    tables.delete(site(), tables.find(site(), table_id).upload, key=owner_key())
    return Response(status=204)


@blueprint.post("/trees")
@blueprint.input(NewTree, arg_name="given")
@blueprint.output(GrownJson, 201)
@blueprint.doc(responses=LONG_WORK)
def add_tree(given: NewTree) -> Response:
    """Grow a tree."""
    recipe = given.model_dump(exclude={"table"}, exclude_defaults=True)
    return job_response(trees.grow(site(), tables.find(site(), given.table), recipe))


@blueprint.post("/trees/import")
@blueprint.input(TreeFile, "files", "given")
@blueprint.output(OwnTreeJson, 201)
@blueprint.doc(responses=LONG_WORK)
def import_tree(given: TreeFile) -> Response:
    """Open a tree that was made elsewhere."""
    content = given.file.read()
    if given.table:
        table = tables.find(site(), given.table)
        return job_response(attaching.to_file(site(), content, table, given.target or None))
    if given.target:
        raise Refusal(_("A target is a column of the table to attach. Give that table too."), "table")
    return job_response(importing.start(site(), given.file.filename or "", content, None))


@blueprint.delete("/trees/<tree_id>")
@blueprint.doc(responses=REFUSALS | {204: {"description": "Deleted."}})
def delete_tree(tree_id: str) -> Response:
    """Delete an imported tree.

    Send the header `Authorization: Bearer OWNER_KEY`.
    """
    importing.delete(site(), trees.find(site(), tree_id), key=owner_key())
    return Response(status=204)


@blueprint.get("/trees/<tree_id>")
@blueprint.output(TreeJson)
@blueprint.doc(responses=REFUSALS)
def tree(tree_id: str) -> Response:
    """Describe a tree."""
    return reply(tree_json(tree_id))


@blueprint.get("/trees/<tree_id>/nodes/<int:node>")
@blueprint.output(NodeGains)
@blueprint.doc(responses=LONG_WORK)
def gains(tree_id: str, node: int) -> Response:
    """Get the gain table of a node."""
    return reply(trees.gains(site(), trees.find(site(), tree_id), node))


@blueprint.post("/trees/<tree_id>/classify")
@blueprint.input(RowsToClassify, arg_name="given")
@blueprint.output(Results)
@blueprint.doc(responses=LONG_WORK)
def classify(tree_id: str, given: RowsToClassify) -> Response:
    """Classify rows."""
    return job_response(*batches.classify_records(site(), trees.find(site(), tree_id), given.rows))


@blueprint.post("/trees/<tree_id>/evaluations")
@blueprint.input(Trial, arg_name="given")
@blueprint.output(Evaluation)
@blueprint.doc(responses=LONG_WORK)
def evaluate(tree_id: str, given: Trial) -> Response:
    """Evaluate a tree's recipe by cross-validation, or the tree itself on a test table."""
    return job_response(evaluating.start(site(), trees.find(site(), tree_id), given))


@blueprint.post("/tables/<table_id>/trees/<tree_id>/evaluations")
@blueprint.input(Trial, arg_name="given")
@blueprint.output(Evaluation)
@blueprint.doc(responses=LONG_WORK)
def evaluate_with_table(table_id: str, tree_id: str, given: Trial) -> Response:
    """Evaluate a tree in any way, also on a held-out share."""
    return job_response(evaluating.start(site(), _with_table(table_id, tree_id), given, sees_rows=True))


def _with_table(table_id: str, tree_id: str) -> TreeRecord:
    record = trees.find(site(), tree_id)
    if record.table.id != table_id:
        raise tables.no_table()
    return record


@blueprint.get("/tables/<table_id>/trees/<tree_id>/why")
@blueprint.input(Against, "query", "given")
@blueprint.output(Diagnosis)
@blueprint.doc(responses=LONG_WORK)
def why_different(table_id: str, tree_id: str, given: Against) -> Response:
    """Explain where and why a tree with an attached table differs from ours."""
    return reply(attaching.why_different(site(), _with_table(table_id, tree_id), given.preset))


@blueprint.get("/tables/<table_id>/trees/<tree_id>/pruning")
@blueprint.input(FromStep, "query", "given")
@blueprint.output(Pruning)
@blueprint.doc(responses=REFUSALS)
def decisions(table_id: str, tree_id: str, given: FromStep) -> Response:
    """Get the decisions that pruned a tree."""
    return reply(report(*pruning.decisions(site(), _with_table(table_id, tree_id)), given.at, STEPS))


@blueprint.get("/tables/<table_id>/trees/<tree_id>/curve")
@blueprint.output(CurvePoints)
@blueprint.doc(responses=LONG_WORK)
def curve(table_id: str, tree_id: str) -> Response:
    """Get the training and held-out error against the size of the tree."""
    return job_response(pruning.start_curve(site(), _with_table(table_id, tree_id)))
