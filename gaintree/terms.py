"""What a message calls an option: on a page the words of the form, and elsewhere the code to type."""

from collections.abc import Mapping
from contextvars import ContextVar

from gaintree.i18n import _

# By the code of a field or of a choice. Set for a page and for the jobs that it starts.
form_words: ContextVar[Mapping[str, str] | None] = ContextVar("form_words", default=None)


def on_page() -> bool:
    return form_words.get() is not None


def term(code: str) -> str:
    """`max_depth` or “Greatest depth”; `c45` or “C4.5”."""
    words = (form_words.get() or {}).get(code)
    return _("“{text}”").format(text=_(words)) if words else code
