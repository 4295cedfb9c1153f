"""The host's commands. They work on the store directly; all but `restore` also while it is served."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gaintree.errors import Refusal
from gaintree.formatting import moment
from gaintree.i18n import _
from gaintree.wording.stderr import tell
from webapp.cli.console import emit
from webapp.cli.options import C, build
from webapp.settings import Settings

if TYPE_CHECKING:
    from webapp.actions.site import Site


def store_options(command: C) -> C:
    for name in ("database", "home"):
        command = click.option(f"--{name}", help=Settings.model_fields[name].description)(command)
    return command


@contextmanager
def store(options: dict[str, Any]) -> Iterator["Site"]:
    from webapp.actions.site import Site
    from webapp.storage.database import FILE

    settings = build(Settings, options)
    if not (settings.database or (settings.home / FILE).exists()):
        raise Refusal(_("Nothing is stored in {folder}.").format(folder=settings.home), "home")
    site = Site(settings)
    with closing(site.database):
        site.database.migrate()
        yield site


@click.command()
@click.option("--top", default=20, type=click.IntRange(0), show_default=True, help="How many files to list.")
@store_options
def usage(top: int, **options: Any) -> None:
    """Print how much is stored, and the files that take the most."""
    from webapp.storage import jobs
    from webapp.storage.usage import by_upload, counts, exercises_by_upload

    with store(options) as site, site.database.engine.connect() as connection:
        database = site.database
        heading = _(
            "{used:,.1f} MB. Files: {uploads:,}. Tables: {tables:,}. Trees: {trees:,}. Jobs: {jobs:,}."
        )
        used = database.space.used(connection) / 1e6
        emit(heading.format(used=used, jobs=jobs.count_running(database), **counts(database)) + "\n")
        uses, set_from = by_upload(database), exercises_by_upload(database)
        for use in uses[:top]:
            name = _("Example: {name}").format(name=use.example) if use.example else use.name
            day = moment(use.created)
            homework = _("Exercises: {count:,}.").format(count=set_from[use.id]) if set_from[use.id] else ""
            emit(f"{use.id}  {use.size / 1e6:10,.2f} MB  {day}  {name or _('Pasted table')}  {homework}\n")
        if len(uses) > top:
            tell(_("These are the largest files. --top lists more."))


@click.command()
@click.argument("links", metavar="[LINK]...", nargs=-1)
@click.option("--examples", is_flag=True, help="Remove the trees and evaluations of the examples.")
@click.option("--homework", is_flag=True, help="Also if exercises, with students' work, go with a file.")
@store_options
def remove(links: tuple[str, ...], examples: bool, homework: bool, **options: Any) -> None:
    """Delete a file with its tables and trees. LINK is a link to one of them, or an id from `usage`."""
    from webapp.actions import hosting
    from webapp.storage import usage

    if not (links or examples):
        raise Refusal(_("Give the link of a table or a tree, or --examples."))
    with store(options) as site:
        chosen = {hosting.upload_at(site, link) for link in links}
        if not homework and chosen & usage.exercises_by_upload(site.database).keys():
            raise Refusal(_("Exercises and students' work would go too. Add --homework if they should."))
        trees = usage.delete_example_trees(site.database) if examples else 0
        hosting.remove(site, chosen)
    tell(_("Removed files: {files:,}. Trees of examples: {trees:,}.").format(files=len(chosen), trees=trees))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@store_options
def backup(file: Path, **options: Any) -> None:
    """Write all that is stored, as it is at one moment, to FILE."""
    from webapp.storage.backup import back_up

    with store(options) as site:
        back_up(site.database, file)
    tell(_("The backup is in {name}.").format(name=file))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@store_options
def restore(file: Path, **options: Any) -> None:
    """Fill an empty or a damaged store from the backup FILE. Stop its servers first."""
    from webapp.storage import backup
    from webapp.storage.database import Database

    settings = build(Settings, options)
    with closing(Database(settings.home, settings.database)) as database:
        moved_to = backup.restore(database, file)
    if moved_to:
        tell(_("The damaged database is kept in {folder}.").format(folder=moved_to))
    tell(_("{name} is restored.").format(name=file))


COMMANDS = usage, remove, backup, restore
