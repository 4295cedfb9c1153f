"""Trees in the API."""

from flask import Response

from webapp.actions import batches, tables, trees
from webapp.engine.recipe import Recipe
from webapp.render.gains import NodeGains
from webapp.web.api.jobs import outcome, reply, tree_json
from webapp.web.api.routes import LONG_WORK, REFUSALS, blueprint
from webapp.web.api.schemas import NewTree, Results, RowsToClassify, TreeJson
from webapp.web.context import site


@blueprint.post("/trees")
@blueprint.input(NewTree, arg_name="given")
@blueprint.output(TreeJson, 201)
@blueprint.doc(responses=LONG_WORK)
def add_tree(given: NewTree) -> Response:
    """Grow a tree."""
    recipe = Recipe(**given.model_dump(exclude={"table"}))
    return outcome(trees.grow(site(), tables.find(site(), given.table), recipe))


@blueprint.get("/trees/<tree_id>")
@blueprint.output(TreeJson)
@blueprint.doc(responses=REFUSALS)
def tree(tree_id: str) -> Response:
    """Describe a tree."""
    return reply(tree_json(tree_id))


@blueprint.get("/trees/<tree_id>/nodes/<int:node>")
@blueprint.output(NodeGains)
@blueprint.doc(responses=REFUSALS)
def gains(tree_id: str, node: int) -> Response:
    """Get the gain table of a node."""
    return reply(trees.gains(site(), trees.find(site(), tree_id), node))


@blueprint.post("/trees/<tree_id>/classify")
@blueprint.input(RowsToClassify, arg_name="given")
@blueprint.output(Results)
@blueprint.doc(responses=LONG_WORK)
def classify(tree_id: str, given: RowsToClassify) -> Response:
    """Classify rows."""
    return outcome(*batches.classify_records(site(), trees.find(site(), tree_id), given.rows))
