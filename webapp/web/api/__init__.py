"""The JSON API. It has no cookie: an id is the key to what it names."""

from webapp.web.api import exercises, routes
from webapp.web.api.responses import blueprint

__all__ = ["blueprint", "exercises", "routes"]
