"""Tables in the API."""

from flask import Response

from gaintree.tables.options import Reading
from webapp.actions import tables
from webapp.web.api.jobs import job_response
from webapp.web.api.responses import LONG_WORK, REFUSALS, blueprint, reply, table_json
from webapp.web.api.schemas import NewTable, OwnTableJson, TableJson
from webapp.web.context import owner_key, site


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
