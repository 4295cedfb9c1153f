"""Decode the byte strings in a printed dict, as Python 2 prints any string not marked with u."""

import json
import re

from gaintree.formats.nested.parser import LONGEST, QUOTED, unquoted
from gaintree.tables.readers.encoding import to_utf8

_STRING = re.compile(rf"""([bu]?)({QUOTED})|['"].*""")  # an open quote ends the search in its line
_TWO_HIGH_BYTES = re.compile(r"(?:\\x[89a-f][0-9a-f]){2}")


def decode_byte_strings(text: str) -> str:
    """The same dict, with its byte strings as text. They share one encoding, guessed as a table's is."""
    if len(text) > LONGEST:  # it is about to be refused
        return text
    python_2 = text.isascii() and _TWO_HIGH_BYTES.search(text)

    def as_bytes(found: re.Match[str]) -> bytes | None:
        if found[1] == "b" or (python_2 and found[1] == ""):
            letters = unquoted(found[2])
            return letters.encode("latin-1") if max(letters, default="") <= "\xff" else None
        return None

    strings = [content for found in _STRING.finditer(text) if (content := as_bytes(found)) is not None]
    if not strings:
        return text
    encoding = to_utf8(b"\n".join(dict.fromkeys(strings)), None)[1]

    def as_text(found: re.Match[str]) -> str:
        content = as_bytes(found)
        if content is None:
            return found[0]
        return json.dumps(content.decode(encoding, "replace"), ensure_ascii=False)

    return _STRING.sub(as_text, text)
