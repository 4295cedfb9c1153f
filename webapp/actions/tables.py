"""Upload, open and delete tables."""

import secrets
from contextlib import suppress
from pathlib import PureWindowsPath

from gaintree.engine.progress import Progress
from gaintree.errors import Forbidden, Full, NoRoom, NotFound, Refusal
from gaintree.i18n import _, prose
from gaintree.tables.options import Reading
from gaintree.tables.reader import read_table
from gaintree.tables.readers import encoding
from gaintree.tables.table import Table
from gaintree.tables.writer import to_csv, to_xlsx
from webapp.actions.site import Site
from webapp.actions.tasks import Task, is_quick, run_or_enqueue
from webapp.ids import derived_id, random_id
from webapp.jobs.execution import JobOutput
from webapp.storage import tables as stored
from webapp.storage.holders import OF_TABLES
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord, Upload

WRITERS = {"csv": (to_csv, 1_000_000), "xlsx": (to_xlsx, 100_000)}  # and how many cells are quick to write


def no_table() -> NotFound:
    return NotFound(_("There is no table at this link. It was deleted, or a part of the link was lost."))


def receive(site: Site, name: str | None, content: bytes, browser: str | None) -> Upload:
    """Keep a file, whether or not it can be read. Pasted text has no name."""
    shown = "" if name is None else _shown_name(name)
    upload = Upload(random_id(), shown, owner_key=random_id(), browser=browser)
    stored.add_upload(site.database, upload, content)
    return upload


def _shown_name(name: str) -> str:
    return "".join(filter(str.isprintable, PureWindowsPath(name).name))[-120:] or "table"


def read(site: Site, upload: Upload, reading: Reading, owner_key: str | None = None) -> Job:
    """Its result names the `table`."""
    task = ReadUpload(upload=upload.id, reading=reading, browser=upload.browser, owner_key=owner_key)
    return run_or_enqueue(site, task, upload.id)[0]


def read_again(
    site: Site, record: TableRecord, reading: Reading, browser: str | None, form: dict[str, str]
) -> Job:
    """Make another table from the same file. A table's link never opens the other sheets of a workbook."""
    upload = record.upload
    if upload.example:
        upload = receive(site, upload.name, original(site, upload.id), browser)
    elif not owns(upload, browser):
        reading = reading.model_copy(update={"sheet": load(site, record).decided.sheet})
    task = ReadUpload(upload=upload.id, reading=reading, browser=browser, table=record.id, form=form)
    return run_or_enqueue(site, task, upload.id)[0]


def read_now(site: Site, name: str, content: bytes, browser: str | None, field: str) -> str:
    """The id of a second table that comes with a form. A file that is sent again is not kept twice."""
    if known := _sent_before(site, name, content, browser):
        return known.id
    try:
        job = read(site, receive(site, name, content, browser), Reading())
    except NoRoom:
        raise
    except Refusal as refusal:
        message = _("{name}: {cause} To read it another way, upload it on the front page.")
        raise Refusal(message.format(name=name, cause=refusal.message), field) from refusal
    if job.state != "done":
        raise Refusal(
            _("{name} is being read. In a moment you can choose it from the list.").format(name=name), field
        )
    record = find(site, job.result["table"])
    if left_out := load(site, record).left_out:  # nobody would see them, since no page of this table opens
        message = _("{name}: {notes} If that is right, choose it from the list and go on.")
        raise Refusal(message.format(name=name, notes=prose(map(str, left_out))), field)
    return record.id


def _sent_before(site: Site, name: str, content: bytes, browser: str | None) -> TableRecord | None:
    for record, _since in stored.held_tables(site.database, browser or ""):
        same_name = record.upload.name == _shown_name(name) and not record.reading
        if same_name and owns(record.upload, browser) and original(site, record.upload.id) == content:
            return record
    return None


def other_readings(site: Site, record: TableRecord) -> list[encoding.Preview]:
    """For a file that is not Unicode: how it reads in the other usual encodings."""
    used = load(site, record).decided.encoding
    if used is None or used.startswith("utf"):
        return []
    return site.cache.get(
        (record.id, "encodings"), lambda: encoding.encoding_previews(original(site, record.upload.id), used)
    )


def id_of(upload_id: str, reading: Reading) -> str:
    return derived_id("table", upload_id, reading.model_dump(exclude_defaults=True))


class ReadUpload(Task):
    name = "read_upload"

    upload: str
    reading: Reading
    browser: str | None  # which then has the table's link
    owner_key: str | None = None  # for a caller of the API, whose response shows it
    table: str = ""  # if the file is read again, its table so far
    form: dict[str, str] | None = None  # and the form of that table's page

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        table_id = id_of(self.upload, self.reading)
        if not stored.has_table(site.database, table_id):
            file = original(site, self.upload)
            progress.require_small(is_quick(file))
            try:
                table = site.cache.get(
                    (table_id,), lambda: read_table(file, self.reading, site.settings, progress.listener)
                )
                stored.add_table(site.database, table_id, self.upload, self.reading, table)
            except Refusal:
                # A caller of the API sends the file again, and has no key to delete this one.
                if self.owner_key:
                    stored.blank_upload(site.database, self.upload)
                raise
        if self.browser:
            OF_TABLES.add(site.database, self.browser, table_id)
        return JobOutput({"table": table_id})


def write(site: Site, record: TableRecord, format_name: str) -> tuple[Job, bytes]:
    """Makes a `file`, which its result names."""
    return run_or_enqueue(site, ExportTable(table=record.id, format=format_name), record.upload.id)


class ExportTable(Task):
    name = "write_table"

    table: str
    format: str

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        record, (writer, quick_cells) = find(site, self.table), WRITERS[self.format]
        progress.require_small(record.rows * record.width <= quick_cells)
        name = f"{PureWindowsPath(record.upload.name).stem or 'table'}.{self.format}"
        return JobOutput({"file": name}, writer(load(site, record)))


def find_upload(site: Site, upload_id: str) -> Upload:
    upload = stored.find_upload(site.database, upload_id)
    if upload is None:
        raise no_table()
    return upload


def original(site: Site, upload_id: str) -> bytes:
    content = stored.load_content(site.database, upload_id)
    if content is None:
        raise no_table()
    return content


def look_up(site: Site, table_id: str) -> TableRecord | None:
    if not stored.has_table(site.database, table_id):
        return None
    return site.load((table_id, "record"), stored.find_table, no_table)


def find(site: Site, table_id: str, browser: str | None = None) -> TableRecord:
    """Follow a table's link. The browser that does so sees the rows on that table's trees from then on."""
    record = look_up(site, table_id)
    if record is None:
        raise no_table()
    if browser and not record.upload.example:
        with suppress(Full):  # the table can still be read
            OF_TABLES.add(site.database, browser, table_id)
    return record


def load(site: Site, record: TableRecord) -> Table:
    return site.load((record.id,), stored.load_table, no_table)


def may_see_rows(site: Site, record: TableRecord, browser: str | None) -> bool:
    return bool(record.upload.example or (browser and OF_TABLES.holds(site.database, browser, record.id)))


def owns(upload: Upload, browser: str | None = None, key: str | None = None) -> bool:
    pairs = ((upload.browser, browser), (upload.owner_key, key))
    return any(
        right and given and secrets.compare_digest(right.encode(), given.encode()) for right, given in pairs
    )


def delete(site: Site, upload: Upload, browser: str | None = None, key: str | None = None) -> None:
    """Delete a file, every table that was read from it, and their trees."""
    if not owns(upload, browser, key):
        raise Forbidden(_("Only the browser that uploaded a table, or its owner_key, can delete it."))
    site.cache.evict(stored.delete_upload(site.database, upload.id))
