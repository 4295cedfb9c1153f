"""The JSON API. It has no cookie: an id is the key to what it names."""

from webapp.web.api import exercises, jobs, tables, trees
from webapp.web.api.responses import blueprint

__all__ = ["blueprint", "exercises", "jobs", "tables", "trees"]
