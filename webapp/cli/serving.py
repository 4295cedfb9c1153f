"""The command that serves the pages, which is also the default one."""

import webbrowser
from typing import Any

import click

from webapp.cli.console import tell
from webapp.cli.options import build, options_of
from webapp.i18n import _
from webapp.settings import Settings

no_browser = click.option("--no-browser", is_flag=True, help="Do not open the front page.")


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gaintree")
@no_browser
@options_of(Settings)
@click.pass_context
def gaintree(context: click.Context, /, **options: Any) -> None:
    """The decision-tree lab. Without a command, it serves the pages."""
    if context.invoked_subcommand is None:
        context.invoke(serve, **options)
    elif any(options.values()):
        raise click.UsageError(_("Options go after the command."))


@click.command()
@no_browser
@options_of(Settings)
def serve(no_browser: bool, **options: Any) -> None:
    """Serve the pages and the API."""
    from webapp.web import server

    def ready(address: str) -> None:
        tell(_("gaintree is at {address} (Ctrl+C stops it)").format(address=address))
        if not no_browser:
            webbrowser.open(address)

    server.serve(build(Settings, options), ready)
