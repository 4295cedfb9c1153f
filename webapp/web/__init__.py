"""The Flask application factory, for the pages and the API."""

from datetime import timedelta
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from apiflask import APIFlask
from flask import has_request_context
from flask_wtf import CSRFProtect

from webapp.actions.site import Site
from webapp.folders import STATIC, TEMPLATES
from webapp.ids import derived_id
from webapp.web import api, context, homework, templating
from webapp.web.lab import (
    choosing,
    comparing,
    differences,
    evaluations,
    pruning,
    regions,
    steps,
    twenty_questions,
    worked,
)
from webapp.web.middleware import assets, errors, preferences, rate_limit, request_queues, security
from webapp.web.pages import (
    editing,
    front,
    groups,
    importing,
    jobs,
    sharing,
    table_actions,
    tables,
    tree_files,
    trees,
)
from webapp.web.public_address import PublicUrlApp, room_hosts

# The modules that each have a blueprint.
PAGES = front, tables, table_actions, editing, trees, tree_files, groups, sharing, jobs, importing
LAB = evaluations, pruning, worked, steps, choosing, comparing, twenty_questions, regions, differences


def create_app(site: Site) -> APIFlask:
    folders: dict[str, Any] = {"template_folder": str(TEMPLATES), "static_folder": str(STATIC)}
    app = PublicUrlApp(
        __name__, "gaintree", version("gaintree"), spec_path="/api/openapi.json", docs_path=None, **folders
    )
    secret, largest = site.database.secret("cookie"), (site.settings.max_megabytes + 1) * 10**6
    app.settings, public = site.settings, urlsplit(site.settings.public_url or "")
    app.config.update(
        ROOM_HOSTS=[] if public.netloc else room_hosts(site.settings.host),
        SESSION_COOKIE_PATH=public.path or "/",
        SESSION_COOKIE_SECURE=public.scheme == "https",
        SECRET_KEY=secret,
        SESSION_COOKIE_NAME=f"gaintree-{derived_id(secret)[:8]}",  # servers on one host share their cookies
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=largest,
        MAX_FORM_MEMORY_SIZE=largest,
        MAX_FORM_PARTS=4 * site.settings.max_columns + 100,
        OPENAPI_VERSION="3.1.0",
        VALIDATION_ERROR_STATUS_CODE=400,
    )
    app.extensions["gaintree"] = site
    site.visitor = lambda: context.known_browser() if has_request_context() else None
    for module in (*PAGES, *LAB, homework, api):
        app.register_blueprint(module.blueprint)
    queues = app.extensions["queues"] = request_queues.RequestQueues(site)
    app.before_request(queues.admit)
    for concern in (preferences, errors, security, rate_limit, templating, assets):
        concern.install(app)
    CSRFProtect(app).exempt(app.blueprints["api"])
    app.before_request(queues.requeue_if_large)
    app.teardown_request(request_queues.release)
    return app
