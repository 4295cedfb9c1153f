"""The commands. Each imports what it needs when it runs, since start-up is most of a small job."""

import sys

import click

from gaintree.errors import Refusal, out_of_memory
from gaintree.wording.stderr import tell


def main() -> None:
    """Bad input gives one line on standard error."""
    try:
        from webapp.cli.serving import gaintree

        gaintree(standalone_mode=False)
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except Refusal as refusal:
        option = f"--{refusal.field.split('.')[0].replace('_', '-')}" if refusal.field else ""
        option = option.replace("--table", "--test")
        _fail(f"{refusal.message} ({option})" if option else refusal.message, 1)
    except MemoryError:
        _fail(out_of_memory().message, 1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)


def _fail(message: str, status: int) -> None:
    tell(f"gaintree: {message}")
    sys.exit(status)
