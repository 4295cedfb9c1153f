"""Every string that a user reads passes through here, in the language of the current request or command."""

import gettext
import os
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "中文"}
CATALOGUES = Path(__file__).parent / "translations"

# A command's language. Every request and every job sets its own.
_asked = os.environ.get("GAINTREE_LANGUAGE", "")[:2].lower()
language: ContextVar[str] = ContextVar("language", default=_asked if _asked in LANGUAGES else "en")


@cache
def _translations(code: str) -> gettext.NullTranslations:
    """The catalogues are compiled when gaintree is installed: see `hatch_build.py`."""
    return gettext.NullTranslations() if code == "en" else gettext.translation("messages", CATALOGUES, [code])


def _(message: str) -> str:
    return message and _translations(language.get()).gettext(message)  # for "", gettext gives the header


def ngettext(singular: str, plural: str, count: float) -> str:
    """A weight such as 2.5 rows is worded as a plural."""
    return _translations(language.get()).ngettext(singular, plural, 2 if count % 1 else int(count))


def N_(message: str) -> str:
    """Mark a constant for the catalogue; `_` translates it where it is shown."""
    return message


def prose(sentences: Iterable[str]) -> str:
    """Chinese puts no space between sentences."""
    return ("" if language.get() == "zh" else " ").join(sentences)


def listed(names: Sequence[str], most: int = 8) -> str:
    shown = _(", ").join(names[:most])
    return (
        shown
        if len(names) <= most
        else _("{names} and {count:,} more").format(names=shown, count=len(names) - most)
    )
