"""Rewrite the quotes of a text as RFC 4180 has them."""

import re

from gaintree.tables.values.strings import fits

QUOTED_ON_A_LINE = rb'"(?:[^"\n]|"")*+"'
_SINGLE = r"'(?:[^'\\\n]|\\.)*'"


def double_escaped_quotes(text: bytes) -> bytes:
    r"""R writes `"5\" disk"`."""
    if b"\\" not in text:
        return text
    escaped = rb'(?<![^ \t,;\n])"[^"\\\n]*+(?:\\"(?![\t,;\n])[^"\\\n]*+)++"(?![^ \t,;\n])'
    return re.sub(escaped, lambda found: found[0].replace(b'\\"', b'""'), text)


def quoted(cell: bytes) -> bytes:
    return b'"' + cell.replace(b'"', b'""') + b'"'


def has_single_quotes(text: bytes) -> bool:
    """Whether every apostrophe helps to enclose a cell between commas, as Weka writes: `'light rain',1`."""
    cell = rf"(?: *{_SINGLE} *|[^'\",\n]*)"
    return b"'" in text and b"," in text and fits(text, rf"{cell}(?:[,\n]{cell})*")


def double_single_quotes(text: bytes) -> bytes:
    r"""From `'it\'s'` to `"it's"`."""
    if b'"' not in text and b"\\" not in text:
        return text.replace(b", '", b",'").replace(b"'", b'"')

    def doubled(found: re.Match[bytes]) -> bytes:
        return found[1] or quoted(re.sub(rb"""\\(['"%\\])""", rb"\1", found[0][1:-1]))

    return re.sub(b"(" + QUOTED_ON_A_LINE + b")|" + _SINGLE.encode(), doubled, text)


def mend_quotes(text: bytes, sign: str) -> bytes:
    """Drop spaces around a quoted cell, and keep as text a quote that opens a cell but does not close it."""
    end = rf"\x{ord(sign):02x}\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^ "{end}][^{end}]*)?)'
    if fits(text, f"{cell}(?:[{end}]{cell})*"):
        return text
    opened = rf'(?<![^{end}]) *+(?:("(?:[^"]++|"")*+") *+(?![^{end}])|("[^{end}]*))'
    mended, done = bytearray(), 0
    for found in re.finditer(opened.encode(), text):
        mended += text[done : found.start()] + (found[1] or quoted(found[2]))
        done = found.end()
    return bytes(mended) + text[done:]
