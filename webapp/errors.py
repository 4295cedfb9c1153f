"""The ways in which gaintree says no. Each message names the cause and, where there is one, the way out."""

from webapp.i18n import _


class Refusal(Exception):
    """The input cannot be used. `field` is the option that would settle it, if one would."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message, field)
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return self.message


class NotFound(Refusal):
    """A link or a node's number leads nowhere."""


class Forbidden(Refusal):
    """The visitor may not do this."""


def out_of_memory() -> Refusal:
    return Refusal(_("There is not enough memory for this. Try fewer rows or columns, or a depth limit."))
