"""The rate limit on new work. Reading is never limited, nor is cancelling or deleting."""

from flask import Flask, request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from gaintree.errors import TooFast
from gaintree.i18n import _
from webapp.web.context import known_browser, site

LARGE_BYTES, LARGE_COST = 100_000, 4  # a request of more bytes counts as this many
BROWSERS_SHARE = 20  # one browser may use this part of its address's allowance
ANSWERS, ANSWERS_ALLOWANCE = "homework.working.send", 5  # autosaves are small and frequent


def install(app: Flask) -> None:
    limiter = FixedWindowRateLimiter(MemoryStorage())

    @app.before_request
    def limit() -> None:
        """A class is behind one IP address. So that one sender cannot shut it out, a browser is stopped at
        its own limit first, and scripts, which have no cookie, are counted apart from the browsers. So are
        students' answers, which no burst of uploads may hold up."""
        if request.method != "POST" or request.path.endswith(("/cancel", "/delete")):
            return
        allowed, visitor = site().settings.requests_per_minute, known_browser()
        cost = LARGE_COST if (request.content_length or 0) > LARGE_BYTES else 1
        counts = [(max(allowed // BROWSERS_SHARE, LARGE_COST), visitor)] if visitor else []
        if visitor and request.endpoint == ANSWERS:
            counts.append((allowed * ANSWERS_ALLOWANCE, f"{request.remote_addr} answers"))
        else:
            counts.append((allowed, f"{request.remote_addr} {'browsers' if visitor else 'scripts'}"))
        if not all(limiter.hit(RateLimitItemPerMinute(most), who, cost=cost) for most, who in counts):
            raise TooFast(_("Too much was sent from here in a short time. Wait a minute, and send it again."))
