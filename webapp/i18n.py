"""Every string that a user reads passes through here, in the language of the current request or command."""

import gettext
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "中文"}
language: ContextVar[str] = ContextVar("language", default="en")


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("messages", Path(__file__).parent / "translations", [code], fallback=True)


def _(message: str) -> str:
    return _catalogue(language.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language.get()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a constant for the catalogue; `_` translates it where it is shown."""
    return message
