"""The ways in which gaintree says no. Each message names the cause and, where there is one, the way out."""

from gaintree.i18n import _


class Refusal(Exception):
    """The input cannot be used. `field` is the option that would settle it, if one would."""

    status = 400

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message, field)
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return self.message

    @property
    def form_status(self) -> int:
        """For a form that comes back with this message: the input is at fault, unless the server is."""
        return self.status if isinstance(self, NoRoom) else 400


class NotFound(Refusal):
    """A link or a node's number leads nowhere."""

    status = 404


class Forbidden(Refusal):
    """The visitor may not do this."""

    status = 403


class TooFast(Refusal):
    """The visitor has sent too much in a short time."""

    status = 429


class NoRoom(Refusal):
    """The input is not at fault: the server cannot take it now."""


class Busy(NoRoom):
    """The queue of long work is full."""

    status = 503


class Full(NoRoom):
    """Nothing more can be stored."""

    status = 507


def queue_full() -> Busy:
    return Busy(_("Too much long work is waiting already. Try again in a minute."))


def disk_full() -> Full:
    return Full(
        _("The server's disk is full, so it takes no new work. All that is stored is safe. Tell the host.")
    )


def missing_extra(extra: str, field: str) -> Refusal:
    return Refusal(
        _("This needs gaintree to be installed with its extra: gaintree[{extra}].").format(extra=extra), field
    )


def out_of_memory() -> Refusal:
    return Refusal(_("There is not enough memory for this. Try fewer rows or columns, or a depth limit."))
