"""Administration: the host's commands, and the periodic cleanup that a server does by itself."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from gaintree.errors import Refusal
from gaintree.i18n import _
from webapp import ids
from webapp.actions.site import Site
from webapp.storage import jobs, tables, usage

RETENTION_SECONDS = 24 * 3600  # for the result of a job, and for a file that could not be read
CLEANUP_SECONDS, CHECKPOINT_SECONDS = 30, 2
log = logging.getLogger(__name__)


def upload_at(site: Site, link: str) -> str:
    """From an id, or from the link of a table, a tree or an exercise."""
    named = ids.PATTERN.search(link)
    upload = named and tables.find_upload(site.database, usage.upload_behind(site.database, named[0]) or "")
    if not upload:
        raise Refusal(_("Nothing was removed, since nothing is stored at {link}.").format(link=link))
    if upload.example:
        raise Refusal(
            _("This is an example. --examples removes the trees that were grown from the examples.")
        )
    return upload.id


def remove(site: Site, upload_ids: Iterable[str]) -> None:
    for upload_id in upload_ids:
        site.cache.evict(tables.delete_upload(site.database, upload_id))


def clean_up(site: Site) -> None:
    """Delete what has expired, and evict from the cache what another server or the host has deleted."""
    database, now = site.database, time.time()
    if days := site.settings.keep_days:
        remove(site, usage.uploaded_before(database, now - days * 24 * 3600))
    jobs.delete_ended(database, now - RETENTION_SECONDS)
    tables.delete_unread(database, now - RETENTION_SECONDS)
    site.cache.evict(usage.deleted_among(database, site.cache.ids()))
    database.truncate_log()
    database.space.set_room_aside()


@contextmanager
def periodic_cleanup(site: Site) -> Iterator[None]:
    _try(cleanup := partial(clean_up, site))
    with _every(CLEANUP_SECONDS, cleanup), _every(CHECKPOINT_SECONDS, site.database.checkpoint):
        yield


def _try(step: Callable[[], None]) -> None:
    try:
        step()
    except Exception:  # a full disk or a lost database may be mended by the next time
        log.exception("The store could not be cleaned up")


@contextmanager
def _every(seconds: float, step: Callable[[], None]) -> Iterator[None]:
    closing = threading.Event()

    def repeat() -> None:
        while not closing.wait(seconds):
            _try(step)

    (thread := threading.Thread(target=repeat, daemon=True)).start()
    try:
        yield
    finally:
        closing.set()
        thread.join()
