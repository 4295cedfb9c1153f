"""Rewrite the quotes of a text as RFC 4180 has them."""

import re

import pyarrow as pa
import pyarrow.compute as pc

QUOTED_ON_A_LINE = rb'"(?:[^"\n]|"")*+"'


def double_escaped_quotes(text: bytes) -> bytes:
    r"""R writes `"5\" disk"`."""
    if b'\\"' not in text:
        return text
    escaped = rb'(?<![^ \t,;\n])"[^"\\\n]*+(?:\\"(?![\t,;\n])[^"\\\n]*+)++"(?![^ \t,;\n])'
    return re.sub(escaped, lambda found: found[0].replace(b'\\"', b'""'), text)


def quoted(cell: bytes) -> bytes:
    return b'"' + cell.replace(b'"', b'""') + b'"'


def mend_quotes(text: bytes, sign: str) -> bytes:
    """Drop spaces around a quoted cell, and keep as text a quote that opens a cell but does not close it."""
    end = rf"\x{ord(sign):02x}\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^ "{end}][^{end}]*)?)'
    whole = pa.array([text], pa.large_binary())
    if pc.match_substring_regex(whole, rf"\A{cell}(?:[{end}]{cell})*\z")[0].as_py():
        return text
    opened = rf'(?<![^{end}]) *+(?:("(?:[^"]++|"")*+") *+(?![^{end}])|("[^{end}]*))'
    mended, done = bytearray(), 0
    for found in re.finditer(opened.encode(), text):
        mended += text[done : found.start()] + (found[1] or quoted(found[2]))
        done = found.end()
    return bytes(mended) + text[done:]
