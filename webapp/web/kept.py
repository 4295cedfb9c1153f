"""Give an answer again without making it again, to whoever it is true for.

An answer follows from its address, its language, and the facts that were asked for while it was made: that
the tree exists, whether this browser may see the rows. So the answers to an address are kept as a decision
tree of those questions, and every request asks them anew.
"""

from collections.abc import Callable
from functools import wraps
from hashlib import blake2b
from typing import NamedTuple, ParamSpec

from flask import Response, g, make_response, request
from flask.typing import ResponseReturnValue

from gaintree.i18n import language
from webapp import ids
from webapp.storage.facts import Grounds, Question, noting
from webapp.web.context import form_token, site

P = ParamSpec("P")
Place = tuple[str, bytes]  # the first id in the address, and a digest of all that is known so far
LARGEST_BYTES = 2_000_000


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    parts: list[bytes]  # of the body; the visitor's form token goes between them

    @property
    def worth_keeping(self) -> bool:
        return self.status in (200, 302, 303) and sum(map(len, self.parts)) <= LARGEST_BYTES

    def response(self) -> Response:
        token = form_token().encode() if len(self.parts) > 1 else b""
        return Response(token.join(self.parts), self.status, self.headers)


def kept(view: Callable[P, ResponseReturnValue]) -> Callable[P, ResponseReturnValue]:
    """For the view of a table or a tree, if it reads no header and no clock, and sets no cookie itself."""

    @wraps(view)
    def answering(*args: P.args, **kwargs: P.kwargs) -> ResponseReturnValue:
        if not _only_reads() or "token_blank" in g:  # or another kept view is calling
            return view(*args, **kwargs)
        root = _root()
        if (answer := _find(root)) is None:
            with noting(grounds := Grounds()):
                answer = _make(lambda: view(*args, **kwargs))
            if grounds.complete and answer.worth_keeping:
                _keep(root, grounds, answer)
        return answer.response()

    return answering


def kept_response() -> Response | None:
    """The answer to this request, if one is kept."""
    answer = _find(_root()) if _only_reads() else None
    return answer.response() if answer else None


def _only_reads() -> bool:
    return request.method == "GET" and not request.form


def _root() -> Place:
    asked = request.scheme, request.host, request.root_path, request.path, request.query_string
    return _below((next(iter(ids.PATTERN.findall(asked[3])), ""), b""), repr((asked, language.get())))


def _below(place: Place, statement: str) -> Place:
    return place[0], blake2b(place[1] + statement.encode(), digest_size=32).digest()


def _find(place: Place) -> Answer | None:
    answers = site().answers
    while isinstance(found := answers.get(place), Question):
        place = _below(place, found.statement(found.ask()))
    return found if isinstance(found, Answer) else None


def _make(view: Callable[[], ResponseReturnValue]) -> Answer:
    """The blank is random and never sent, so no text of a user's can pass for it."""
    g.token_blank = blank = ids.random_id()
    try:
        response = make_response(view())
    finally:
        del g.token_blank
    return Answer(response.status_code, list(response.headers), response.get_data().split(blank.encode()))


def _keep(place: Place, grounds: Grounds, answer: Answer) -> None:
    answers = site().answers
    for statement, question in grounds.facts.items():
        answers.put(place, question)
        place = _below(place, statement)
    answers.put(place, answer)
