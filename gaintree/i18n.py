"""Every string that a user reads passes through here, in the language of the current request or command."""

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
def _catalogue(code: str) -> dict[str, str]:
    """Read from the .po file itself, so that there is nothing to compile. Chinese has one plural form."""
    if code == "en":
        return {}
    import polib

    entries = polib.pofile(str(CATALOGUES / f"{code}.po"), encoding="utf-8").translated_entries()
    return {entry.msgid: entry.msgstr or entry.msgstr_plural[0] for entry in entries}


def _(message: str) -> str:
    return _catalogue(language.get()).get(message, message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language.get()).get(singular, singular if count == 1 else plural)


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
