"""The ways in which gaintree says no. Each message names the cause and, where there is one, the way out."""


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
