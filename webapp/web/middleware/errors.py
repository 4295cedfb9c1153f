"""Error handlers: every refusal as a page, or as the API's JSON."""

import errno
from urllib.parse import quote, urlencode

from apiflask import HTTPError
from flask import Flask, Response, jsonify, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError
from werkzeug.exceptions import HTTPException

from gaintree import fields
from gaintree.errors import Busy, Refusal, TooFast, disk_full, out_of_memory
from gaintree.i18n import N_, _
from webapp.actions.tables import no_table
from webapp.actions.tasks import JobPending
from webapp.storage.jobs import find_job
from webapp.web.context import own_parameters, site
from webapp.web.job_results import BackLink, back_to_table, back_to_tree
from webapp.web.pages.jobs import back_link, running_page


def refuse(message: str, status: int, field: str | None = None) -> Response:
    if request.path.startswith("/api/"):
        return make_response(jsonify(message=message, field=field), status)
    typed = request.form.get("text") if status in (400, 429, 503, 507) else None
    back = _back_link() if status not in (500, 503) else None  # then the database may be what failed
    page = render_template("error.html", message=message, status=status, typed=typed, back=back)
    return make_response(page, status)


def _back_link() -> BackLink | None:
    """To the tree or the table that the URL names, or to where its job was started."""
    named = request.view_args or {}
    if "job_id" in named and (job := find_job(site().database, named["job_id"])):
        return back_link(job)
    return back_to_tree(named.get("tree_id", "")) or back_to_table(named.get("table_id", ""))


def refused(refusal: Refusal) -> Response:
    return refuse(refusal.message, refusal.status, refusal.field)


def _say_when_to_retry(response: Response) -> Response:
    if response.status_code in (TooFast.status, Busy.status):
        response.headers["Retry-After"] = "60"
    return response


def _job_pending(pending: JobPending) -> Response:
    """The response leads back to the URL that was asked for. A browser gets a page that waits there."""
    job, is_file = pending.job, request.blueprint == "tree_files"
    here = quote(request.script_root + request.path)
    if not request.path.startswith("/api/") and "text/html" in request.accept_mimetypes.values():
        # A download would leave the waiting page standing, so a file is then offered on a page.
        afterwards = own_parameters() | ({"offer": "1"} if is_file else {})
        page = running_page(job, N_("Working it out"), f"{here}?{urlencode(afterwards)}".removesuffix("?"))
        response = make_response(page, 202)
    else:
        response = make_response(jsonify(progress=job.progress), 202)
    response.location = request.script_root + request.full_path.removesuffix("?")
    response.headers["Retry-After"] = "1"
    if is_file:
        response.access_control_allow_origin = "*"
    return response


def _system_error(error: OSError) -> Response:
    """A large upload passes through a temporary file."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return refused(disk_full())
    raise error


def _invalid(error: HTTPError) -> Response:
    if isinstance(error.__cause__, ValidationError):
        return refused(fields.refusal(error.__cause__))
    return refuse(error.message or "", error.status_code)


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    limit = site().settings.max_megabytes
    wordings = {
        404: _("There is nothing at this address. Check that the whole link was copied."),
        405: _("This address cannot be used in this way."),
        413: _("That is too large. The limit for a file is {limit:,} MB.").format(limit=limit),
        500: _("Something went wrong on our side. The server's log says what."),
    }
    if isinstance(error, CSRFError):
        wordings[400] = _("The form came without its cookie. Allow cookies for this site, and send it again.")
    elif request.path.startswith("/api/"):
        wordings[400] = _("The body of the request is not well formed, or is nested too deeply.")
    response = refuse(wordings.get(status, error.description or error.name), status)
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response


def install(app: Flask) -> None:
    app.after_request(_say_when_to_retry)
    app.register_error_handler(Refusal, refused)
    app.register_error_handler(JobPending, _job_pending)
    app.register_error_handler(OSError, _system_error)
    app.register_error_handler(HTTPError, _invalid)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(MemoryError, lambda _error: refused(out_of_memory()))
    # The only constraint that a request can break is that the table which it adds to still exists.
    app.register_error_handler(IntegrityError, lambda _error: refused(no_table()))
