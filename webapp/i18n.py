"""Every string that a user reads passes through here, in the language of the current request or command."""

from contextvars import ContextVar
from gettext import NullTranslations

translations: ContextVar[NullTranslations] = ContextVar("translations")
_ENGLISH = NullTranslations()


def _(message: str) -> str:
    return translations.get(_ENGLISH).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return translations.get(_ENGLISH).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a constant for the catalogue; `_` translates it where it is shown."""
    return message
