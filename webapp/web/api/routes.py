"""The API's blueprint, and the answers that its calls have in common."""

from typing import Any

from apiflask import APIBlueprint

from webapp.web.api.schemas import Message, Pending

blueprint = APIBlueprint("api", __name__, url_prefix="/api", tag="gaintree")


def _answer(description: str, schema: type) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


REFUSALS: dict[int | str, Any] = {
    400: _answer("The request cannot be carried out; the message says why.", Message),
    403: _answer("This needs a key that the request does not have.", Message),
    404: _answer("There is nothing with this id.", Message),
}
LONG_WORK: dict[int | str, Any] = REFUSALS | {
    202: _answer(
        "The work goes on. Its Location answers 202 until it ends, and then with the result.", Pending
    ),
    413: _answer("The body is too large.", Message),
    429: _answer("Too much was sent in a short time. Retry-After says how long to wait.", Message),
    503: _answer("The queue of long work is full. Retry-After says how long to wait.", Message),
    507: _answer("The server's storage is full.", Message),
}
