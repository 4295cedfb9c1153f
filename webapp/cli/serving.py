"""`gaintree` itself with its commands, and the default one, which serves the pages."""

import io
from contextlib import suppress
from typing import Any

import click

from gaintree.i18n import _, listed
from gaintree.wording.stderr import tell
from webapp.cli import hosting, trees
from webapp.cli.options import build, options_of
from webapp.settings import Settings

room = click.option("--room", is_flag=True, help="Serve the room, and print its address and QR code.")
no_browser = click.option("--no-browser", is_flag=True, help="Do not open the front page.")


@click.group(
    commands=[*trees.COMMANDS, *hosting.COMMANDS],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="gaintree")
@room
@no_browser
@options_of(Settings)
@click.pass_context
def gaintree(context: click.Context, /, **options: Any) -> None:
    """The decision-tree lab. Without a command, it serves the pages."""
    if context.invoked_subcommand is None:
        context.invoke(serve, **options)
    elif any(options.values()):
        raise click.UsageError(_("Options go after the command."))


@gaintree.command()
@room
@no_browser
@options_of(Settings)
def serve(no_browser: bool, room: bool, **options: Any) -> None:
    """Serve the pages and the API."""
    import webbrowser

    from webapp.web import server

    settings = build(Settings, options | {"host": options["host"] or ("0.0.0.0" if room else None)})

    def ready(address: str, for_others: list[str]) -> None:
        tell(_("gaintree is at {address} (Ctrl+C stops it)").format(address=address))
        if for_others:
            _invite(*for_others)
        elif room:
            tell(_("This computer is on no network, so nobody else can reach it."))
        if not no_browser:
            webbrowser.open(settings.public_url or address)

    server.serve(settings, ready)


def _invite(likeliest: str, *others: str) -> None:
    import segno

    tell(_("Students open {address}").format(address=likeliest))
    picture = io.StringIO()
    segno.make_qr(likeliest).terminal(picture, compact=True)
    # The blocks are the light modules, so the colours are set, whatever the terminal's own are.
    lines = (click.style(line, fg="bright_white", bg="black") for line in picture.getvalue().splitlines())
    with suppress(UnicodeEncodeError):
        click.echo("\n".join(lines), err=True)
    if others:
        tell(_("If that does not answer, try {addresses}").format(addresses=listed(others)))
